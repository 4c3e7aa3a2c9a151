//! Tuning keys.

use super::*;

fn in_air(tuning: Tuning) -> Game {
    Game::new(&[], [0.0, 0.0], Shape::Box, tuning)
}

#[test]
fn a_dash_goes_the_held_way_of_those_that_it_has() {
    let (left, up, down) = (Buttons::LEFT, Buttons::UP, Buttons::DOWN);
    // 5 / √2 is 905/256.
    let diagonal = 10.0 * 905.0 / 256.0;
    for (ways, held, end) in [
        (2, up, [50.0, 0.0]),
        (4, up, [0.0, -50.0]),
        (4, down, [0.0, 50.0]),
        (4, left | up, [-50.0, 0.0]),
        (8, left | down, [-diagonal, diagonal]),
        (8, Buttons::NONE, [50.0, 0.0]),
    ] {
        let mut game = in_air(edited(Tuning::agile(), |it| it.dash_directions = ways));
        game.play(held | Buttons::DASH, 1);
        assert_eq!(game.play(Buttons::NONE, 9).position, end.into(), "{held:?} of {ways}");
        assert!(game.play(Buttons::NONE, 1).velocity.y >= -2.0);
    }
    let three = edited(Tuning::agile(), |it| it.dash_directions = 3);
    let refusal = World::default().add_tuning(&three).unwrap_err();
    assert_eq!(refusal.to_string(), "dash_directions is 3, but must be one of [2, 4, 8]");
}

#[test]
fn gravity_differs_at_the_apex_and_on_the_way_down() {
    let tuning = edited(Tuning::classic(), |it| {
        (it.jump_speed, it.fall_gravity) = (1.0, Some(0.5));
        (it.apex_speed, it.apex_gravity) = (Some(0.5), Some(0.125));
    });
    let speeds = |held| {
        let mut game = in_air(tuning);
        game.world.set_player_velocity(game.hero, [0.0, -0.75]).unwrap();
        [(); 5].map(|()| game.play(held, 1).velocity.y)
    };
    assert_eq!(speeds(Buttons::NONE), [-0.5, -0.25, 0.0, 0.5, 1.0]);
    assert_eq!(speeds(Buttons::JUMP), [-0.5, -0.25, -0.125, 0.0, 0.125]);
}

#[test]
fn lift_grace_ends_on_time() {
    for (wait, speed) in [(0, -4.0), (5, -4.0), (6, 0.0)] {
        let mut world = World::default();
        let path = Motion::path([[0.0, -24.0]], 4.0, PathMode::Once);
        world.add_platform(&PlatformDef::new(Rect::new(0.0, 16.0, 48.0, 8.0), path)).unwrap();
        let tuning = edited(Tuning::classic(), |it| it.lift_grace_ticks = 6);
        let mut game = Game::within(world, [8.0, 0.0], Shape::Box, tuning);
        game.play(Buttons::NONE, 10 + wait);
        let end = game.play(Buttons::JUMP, 1);
        assert_eq!([end.velocity.y, end.position.y], [speed - 4.5, speed - 44.5], "after {wait}");
    }
}

#[test]
fn lift_grace_keeps_the_rise_of_a_lift_that_turns_back() {
    let mut world = World::default();
    let path = Motion::path([[0.0, -14.0]], 3.0, PathMode::PingPong);
    world.add_platform(&PlatformDef::new(Rect::new(0.0, 16.0, 48.0, 8.0), path)).unwrap();
    let tuning = edited(Tuning::classic(), |it| it.lift_grace_ticks = 6);
    let mut game = Game::within(world, [8.0, 0.0], Shape::Box, tuning);
    game.play(Buttons::NONE, 11);
    assert_eq!(game.play(Buttons::JUMP, 1).velocity.y, -7.5);
}

#[test]
fn a_rescaled_tuning_runs_jumps_and_dashes_as_far() {
    for rate in [15u32, 30, 120, 240] {
        let tuning = Tuning::agile().rescaled(60.0, rate as f32);
        let rise = -Game::on_floor(tuning).apex(Buttons::JUMP, rate);
        // 5 + 4.75 + … + 0.25.
        assert!((rise - 52.5).abs() < 0.5, "it rises {rise} at {rate}");
        let dash = Game::on_floor(tuning).play(Buttons::DASH, tuning.dash_ticks).position.x;
        assert!((dash - 50.0).abs() < 0.1, "it dashes {dash} at {rate}");
        let speed = Game::on_floor(tuning).play(Buttons::RIGHT, rate).velocity.x;
        assert_eq!((speed * rate as f32, tuning.air_jumps), (120.0, 1));
    }
}
