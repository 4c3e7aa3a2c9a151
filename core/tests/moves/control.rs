//! What the host does to a player.

use super::*;

#[test]
fn a_launch_rises_and_is_cut_as_a_jump_is() {
    for held in [Buttons::JUMP, Buttons::NONE] {
        let tuning = edited(Tuning::agile(), |it| it.air_jumps = 0);
        let on_lift = || {
            Game::within(
                with_platform([-50.0, 16.0, 100.0, 8.0], [1.0, -2.0]),
                [0.0, 0.0],
                Shape::Box,
                tuning,
            )
        };
        let (mut jumper, mut launched) = (on_lift(), on_lift());
        launched.world.launch_player(launched.hero, 5.0).unwrap();
        for buttons in [Buttons::JUMP].into_iter().chain([held; 30]) {
            let [ours, theirs] = [&mut launched, &mut jumper].map(|game| game.play(buttons, 1));
            assert_eq!([ours.position, ours.velocity], [theirs.position, theirs.velocity]);
            if ours.grounded {
                break;
            }
        }
    }
}

#[test]
fn a_set_velocity_is_whole_even_on_a_platform() {
    let world = with_platform([-50.0, 16.0, 100.0, 8.0], [3.0, 1.0]);
    let mut game = Game::within(world, [0.0, 0.0], Shape::Box, Tuning::agile());
    game.world.set_player_velocity(game.hero, [2.0, -4.0]).unwrap();
    assert_eq!(game.player().velocity, Vec2::new(2.0, -4.0));
    assert_eq!(game.play(Buttons::RIGHT, 1).position, Vec2::new(2.0, -3.75));
    assert!(game.world.set_player_velocity(game.hero, [f32::NAN, 0.0]).is_err());
}

#[test]
fn counters_follow_the_moves_and_can_be_restored() {
    let mut game = Game::new(&[], [0.0, 0.0], Shape::Box, Tuning::agile());
    assert_eq!((game.counters().air_jumps, game.counters().can_dash), (1, true));
    game.play(Buttons::JUMP, 1);
    assert_eq!((game.counters().air_jumps, game.counters().is_jumping), (0, true));
    game.play(Buttons::DASH, 4);
    assert_eq!((game.counters().dash_ticks, game.counters().dash_cooldown_ticks), (6, 12));
    game.play(Buttons::NONE, 18);
    assert_eq!((game.counters().dash_cooldown_ticks, game.counters().can_dash), (0, false));

    game.world.restore_air_moves(game.hero).unwrap();
    assert_eq!((game.counters().air_jumps, game.counters().can_dash), (1, true));
    assert_eq!(game.play(Buttons::DASH, 1).state, State::Dash);
}

#[test]
fn a_stick_scales_a_climb_and_counts_as_a_button_past_a_half() {
    let mut game = Game::on_floor(Tuning::agile());
    game.world.add_ladder(&ZoneDef::new(Rect::new(-4.0, -200.0, 16.0, 216.0))).unwrap();
    let stick = |y: f32| Input::Stick(Vec2::new(0.0, y), Buttons::NONE);
    assert_eq!(game.play(stick(-0.5), 2).state, State::Ground);
    assert_eq!(game.play(stick(-0.75), 4).position.y, -3.75);
    assert_eq!(game.play(stick(-0.25), 4).position.y, -5.0);
    assert_eq!(game.world.input(game.hero), Ok(stick(-0.25)));
    let refusal = game.world.set_input(game.hero, stick(1.5)).unwrap_err();
    assert_eq!(refusal.to_string(), "stick.y is 1.5, but must be from -1 to 1");
}

#[test]
fn a_new_size_shifts_a_player_by_as_little_as_fits() {
    let (floor, wall, roof) =
        ([-99.0, 16.0, 200.0, 1.0], [9.0, -99.0, 1.0, 200.0], [-99.0, -5.0, 200.0, 1.0]);
    for (solids, place) in [
        (&[floor, wall][..], Some([-7.0, -16.0])),
        (&[roof, wall], Some([-7.0, -4.0])),
        (&[floor, roof], None),
    ] {
        let mut game = Game::new(solids, [0.0, 0.0], Shape::Box, Tuning::classic());
        let outcome = game.world.set_player_collider(game.hero, [16.0, 32.0], Shape::Box);
        assert_eq!(outcome.is_ok(), place.is_some());
        assert_eq!(game.player().position, place.unwrap_or([0.0, 0.0]).into());
    }
}

#[test]
fn the_dead_can_change_size_and_are_revived_in_it() {
    let mut game = Game::new(&[], [0.0, 32_740.0], Shape::Box, Tuning::classic());
    assert!(!game.play(Buttons::NONE, 30).alive);
    game.world.set_player_collider(game.hero, [4.0, 6.0], Shape::Capsule).unwrap();
    game.world.revive_player(game.hero, [0.0, 0.0]).unwrap();
    assert_eq!((game.player().size, game.player().shape), (Vec2::new(4.0, 6.0), Shape::Capsule));
}
