//! These faults hide at particular values, so each test sweeps its numbers.

use super::*;

#[test]
fn runners_who_differ_only_in_their_start_all_clear_a_gap_or_all_fall_in() {
    let (mut cleared, mut fell) = (0, 0);
    for (speed, gravity) in
        [(1.5, 0.25), (2.0, 0.25), (3.25, 0.125), (7.0, 1.0), (9.0, 4.0), (0.7, 0.02)]
    {
        for (width, lower) in
            (9..40).flat_map(|width| [0.0, -1.0, 5.0].map(|it| (width as f32, it)))
        {
            let tuning =
                edited(Tuning::classic(), |it| (it.run_speed, it.gravity) = (speed, gravity));
            let floors = [[-99.0, 16.0, 99.0, 900.0], [width, 16.0 + lower, 900.0, 900.0]];
            let clears = |start: u8| {
                let at = [-8.0 - speed * f32::from(start) / 6.0, 0.0];
                let mut game = Game::new(&floors, at, SHAPES[usize::from(start % 2)], tuning);
                game.play(Buttons::RIGHT, (70.0 / speed) as u32).position.x > width
            };
            let count = (0..6).filter(|&start| clears(start)).count();
            assert!(count % 6 == 0, "{count} of 6 clear {width} by {lower} at {speed}, {gravity}");
            (cleared, fell) = (cleared + count / 6, fell + 1 - count / 6);
        }
    }
    assert!(cleared > 100 && fell > 100, "{cleared} gaps were cleared, and {fell} not");
}

#[test]
fn a_faller_goes_into_an_opening_that_fits_and_no_other() {
    for (shape, room) in
        SHAPES.into_iter().flat_map(|it| [15.0, 15.9, 16.0, 17.0].map(|room| (it, room)))
    {
        for (drop, max_fall) in
            (0..24).flat_map(|it| [6.0, 60.0].map(|fall| (it as f32 * 13.3, fall)))
        {
            let wall = [[8.0, -900.0, 64.0, 916.0 - room], [8.0, 16.0, 64.0, 9000.0]];
            let tuning = edited(Tuning::classic(), |it| {
                (it.max_fall, it.gravity) = (max_fall, max_fall / 24.0)
            });
            let end = Game::new(&wall, [0.0, -20.0 - drop], shape, tuning).play(Buttons::RIGHT, 90);
            let case = format!("{shape:?}, {room} px, from {drop}: {:?}", end.position);
            assert!(
                if room < 16.0 { end.position.y > 16.0 } else { end.position.x > 8.0 },
                "{case}"
            );
        }
    }
}

#[test]
fn a_jumper_goes_into_an_opening_that_fits() {
    for (shape, sill) in
        SHAPES.into_iter().flat_map(|it| (0..16).map(move |n| (it, -1.3 * n as f32)))
    {
        for tuning in [Tuning::classic(), Tuning::agile()] {
            let solids = [
                [-99.0, 16.0, 400.0, 16.0],
                [8.0, sill, 200.0, 99.0],
                [8.0, sill - 116.0, 200.0, 100.0],
            ];
            let end = Game::new(&solids, [0.0, 0.0], shape, tuning)
                .play(Buttons::JUMP | Buttons::RIGHT, 20);
            assert!(
                end.grounded && end.position.x > 4.0,
                "{shape:?} at {sill}: {:?}",
                end.position
            );
        }
    }
}

#[test]
fn a_weak_jump_leaves_a_sinking_lift() {
    let tuning = edited(Tuning::classic(), |it| it.jump_speed = 2.0);
    let world = with_platform([-50.0, 16.0, 100.0, 8.0], [0.0, 3.0]);
    let end = Game::within(world, [0.0, 0.0], Shape::Box, tuning).play(Buttons::JUMP, 1);
    assert_eq!((end.position.y, end.grounded), (3.0 - 2.0, false));
}

#[test]
fn a_walker_who_holds_down_goes_into_a_hole_that_fits() {
    for (speed, width) in
        [0.5, 1.5, 4.0, 30.0].into_iter().flat_map(|it| [8.0, 9.0, 12.0].map(|w| (it, w)))
    {
        for start in 0..8u8 {
            let floors =
                [[-99.0, 16.0, 99.0, 64.0], [width, 16.0, 99.0, 64.0], [0.0, 48.0, width, 8.0]];
            let tuning = edited(Tuning::classic(), |it| it.run_speed = speed);
            let at = [-9.0 - f32::from(start) * 0.75, 0.0];
            let mut game = Game::new(&floors, at, SHAPES[usize::from(start % 2)], tuning);
            let end = game.play(Buttons::RIGHT | Buttons::DOWN, 80);
            assert_eq!(
                end.position,
                Vec2::new(width - 8.0, 32.0),
                "{width} px at {speed} from {at:?}"
            );
        }
    }
}

#[test]
fn neither_a_step_nor_a_low_slot_changes_the_height_of_a_jump() {
    let (floor, apex) = ([-99.0, 16.0, 400.0, 16.0], -42.75);
    for (shape, top) in
        SHAPES.into_iter().flat_map(|it| (0..90).map(move |n| (it, 12.0 - n as f32 * 0.43)))
    {
        let jump = |solids: &[[f32; 4]]| {
            Game::new(solids, [0.0, 0.0], shape, Tuning::classic())
                .apex(Buttons::JUMP | Buttons::RIGHT, 20)
        };
        let sill = [8.0, top, 64.0, 100.0];
        let height = jump(&[floor, sill]);
        assert!((apex..apex + 0.1).contains(&height), "{shape:?} past {top} comes to {height}");
        let lintel = [8.0, top - 115.0, 64.0, 100.0];
        assert_eq!(jump(&[floor, sill, lintel]), apex, "{shape:?} past a slot at {top}");
    }
}

#[test]
fn a_jump_rises_as_high_as_asked_at_any_tick_rate() {
    for rate in [15.0, 20.0, 30.0, 50.0, 60.0, 120.0, 144.0, 240.0] {
        for (height, seconds) in [(8.0, 0.5), (24.0, 0.4), (48.0, 0.33), (100.0, 0.6), (300.0, 1.0)]
        {
            let ticks = f32::round(rate * seconds) as u32;
            let tuning = Tuning::classic().with_jump(height, ticks);
            let rise = -Game::on_floor(tuning).apex(Buttons::JUMP, 2 * ticks);
            assert!((rise - height).abs() <= 1.0, "{height} px in {ticks} ticks rises {rise}");
        }
    }
}

#[test]
fn a_slight_speed_is_not_snapped_to_rest() {
    let tuning = edited(Tuning::classic(), |it| (it.gravity, it.run_speed) = (1e-4, 1e-6));
    let end = Game::new(&[], [0.0, 0.0], Shape::Box, tuning).play(Buttons::LEFT, 2);
    assert_eq!(end.position, Vec2::new(-2.0, 3.0) * (1.0 / 256.0));
}

#[test]
fn a_jump_leaves_any_slope_at_any_speed() {
    for (speed, rise) in
        [2.0, 5.0, 12.0, 40.0].into_iter().flat_map(|it| [0.3, 1.0, 1.25].map(|r| (it, r)))
    {
        for before in 1..8 {
            let mut game = Game::on_floor(edited(Tuning::classic(), |it| it.run_speed = speed));
            let toe = 8.0 + 3.3 * speed;
            let corners = [[toe, 16.0], [toe + 2000.0, 16.0 - 2000.0 * rise], [toe + 2000.0, 16.0]];
            game.world.add_solid(&SolidDef::new(Outline::polygon(corners))).unwrap();
            game.play(Buttons::RIGHT, before);
            let end = game.play(Buttons::RIGHT | Buttons::JUMP, 1);
            assert!(
                game.has(EventKind::Jumped) && !end.grounded,
                "{speed} up {rise} after {before}"
            );
        }
    }
}

#[test]
fn a_jump_under_a_ceiling_waits_for_room() {
    let solids = [[-99.0, 16.0, 400.0, 16.0], [-99.0, -16.0, 105.0, 16.0]];
    let mut game = Game::new(&solids, [0.0, 0.0], Shape::Box, Tuning::agile());
    game.play(Buttons::JUMP | Buttons::RIGHT, 1);
    assert!(!game.has(EventKind::Jumped) && game.player().grounded);
    assert_eq!(game.counters().jump_buffer_ticks, 6);
    // 0.375 + 0.75 + 1.125 + 1.5 leaves its head 2.25 px under the corner, within a nudge.
    game.play(Buttons::JUMP | Buttons::RIGHT, 4);
    assert!(game.has(EventKind::Jumped) && game.has(EventKind::CornerCorrected));
}

#[test]
fn a_wall_slide_is_steady_and_relative_to_the_wall() {
    for velocity in [[0.5, 0.0], [1.75, 2.0], [0.0, -3.0], [-1.0, 4.0]] {
        for shape in SHAPES {
            let world = with_platform([8.0, -2000.0, 64.0, 4000.0], velocity);
            let mut game = Game::within(world, [0.0, 0.0], shape, Tuning::agile());
            game.play(Buttons::RIGHT, 90);
            for _ in 0..20 {
                let now = game.play(Buttons::RIGHT, 1);
                assert_eq!((now.state, now.velocity.y), (State::WallSlide, velocity[1] + 1.25));
                assert!(!game.has(EventKind::WallSlid), "{shape:?} on {velocity:?}");
            }
        }
    }
}

#[test]
fn a_wall_jump_takes_the_speed_of_a_wall_that_comes_its_way() {
    for (wall, gain) in [(-3.0, -3.0), (0.0, 0.0), (0.5, 0.0)] {
        let world = with_platform([8.0, -500.0, 64.0, 1000.0], [wall, 0.0]);
        let mut game = Game::within(world, [0.0, 0.0], Shape::Box, Tuning::agile());
        let before = game.play(Buttons::RIGHT, 30);
        let after = game.play(Buttons::RIGHT | Buttons::JUMP, 1);
        assert_eq!(after.velocity, Vec2::new(gain - 2.25, -4.5));
        assert_eq!(after.position.x - before.position.x, gain - 2.25);
    }
}

#[test]
fn a_drop_keeps_pace_with_a_one_way_that_sinks_faster_than_a_fall() {
    let mut world = World::default();
    let def =
        PlatformDef::new(Rect::new(-50.0, 16.0, 100.0, 8.0), Motion::Velocity([0.0, 10.0].into()));
    world.add_platform(&def.with_surface(Surface::ONE_WAY)).unwrap();
    let mut game = Game::within(world, [0.0, 0.0], Shape::Box, Tuning::classic());
    let end = game.play(Buttons::DOWN | Buttons::JUMP, 30);
    assert_eq!((end.velocity.y, end.grounded), (10.0, false));
}

#[test]
fn a_held_jump_does_not_fire_again_after_a_revival() {
    let mut game = Game::on_floor(Tuning::classic());
    game.play(Buttons::JUMP, 3);
    game.world.revive_player(game.hero, [0.0, 0.0]).unwrap();
    assert!(game.play(Buttons::JUMP, 1).grounded);
    game.play(Buttons::NONE, 1);
    assert!(!game.play(Buttons::JUMP, 1).grounded);
}

#[test]
fn a_climber_is_drawn_into_a_hatch_from_below_and_from_above() {
    for (shape, x) in SHAPES.into_iter().flat_map(|it| [-4.0, -0.1, 8.5, 12.0].map(|x| (it, x))) {
        let solids =
            [[-99.0, 16.0, 99.0, 16.0], [16.0, 16.0, 99.0, 16.0], [-99.0, 96.0, 200.0, 16.0]];
        for (from, button, to) in [(80.0, Buttons::UP, 0.0), (0.0, Buttons::DOWN, 80.0)] {
            let tuning = edited(Tuning::classic(), |it| it.climb_speed = Some(1.25));
            let mut game = Game::new(&solids, [x, from], shape, tuning);
            game.world.add_ladder(&ZoneDef::new(Rect::new(0.0, 16.0, 16.0, 80.0))).unwrap();
            assert_eq!(game.play(button, 90).position.y, to, "{shape:?} from [{x}, {from}]");
        }
    }
}

#[test]
fn a_level_dash_is_nudged_past_an_edge_within_reach() {
    for (wall, end) in
        [([20.0, 13.0], [50.0, -3.0]), ([20.0, -29.5], [50.0, 2.5]), ([20.0, 12.5], [12.0, 0.0])]
    {
        let mut game =
            Game::new(&[[wall[0], wall[1], 64.0, 32.0]], [0.0, 0.0], Shape::Box, Tuning::agile());
        assert_eq!(game.play(Buttons::DASH, 10).position, end.into());
    }
}

#[test]
fn a_wall_jump_names_a_wall_that_has_just_moved_off() {
    let world = with_platform([8.0, -500.0, 16.0, 1000.0], [0.5, 0.0]);
    let mut game = Game::within(world, [0.0, 0.0], Shape::Box, Tuning::agile());
    game.play(Buttons::RIGHT, 20);
    game.play(Buttons::JUMP, 1);
    let jump = game.world.events().iter().find(|it| it.kind == EventKind::WallJumped).unwrap();
    assert_eq!(jump.obstacle.map(|it| it.kind()), Some(ObstacleKind::Platform));
}

#[test]
fn a_bounce_leaves_any_slope_at_any_speed() {
    for (shape, speed) in SHAPES.into_iter().flat_map(|it| [1.5, 4.0, 9.0].map(|speed| (it, speed)))
    {
        let mut world = World::default();
        let slope = Outline::polygon([[8.0, 16.0], [908.0, -884.0], [908.0, 16.0]]);
        world
            .add_solid(&SolidDef::new(slope).with_surface(Surface::SOLID.with_bounce(3.0)))
            .unwrap();
        let tuning = edited(Tuning::classic(), |it| it.run_speed = speed);
        let mut game = Game::within(world, [20.0, -30.0], shape, tuning);
        let bounces = (0..60).filter(|_| {
            game.play(Buttons::RIGHT, 1);
            game.has(EventKind::Bounced)
        });
        let count = bounces.count();
        assert!((1..=8).contains(&count), "{shape:?} at {speed} bounces {count} times");
    }
}

#[test]
fn an_upward_dash_on_a_rising_lift_lands_at_most_once() {
    for rise in (1..24).map(|it| it as f32 * 0.25) {
        let world = with_platform([-500.0, 16.0, 1000.0, 8.0], [0.0, -rise]);
        let tuning = edited(Tuning::agile(), |it| it.dash_directions = 8);
        let mut game = Game::within(world, [0.0, 0.0], Shape::Box, tuning);
        let landings = (0..12).filter(|_| {
            game.play(Buttons::DASH | Buttons::UP | Buttons::RIGHT, 1);
            game.has(EventKind::Landed)
        });
        let count = landings.count();
        assert!(count <= 1, "{count} landings on a lift that rises at {rise}");
    }
}

#[test]
fn a_spring_throws_whoever_is_on_it_for_a_part_of_a_tick() {
    for (shape, speed) in SHAPES.into_iter().flat_map(|it| [3.0, 9.0, 40.0].map(|run| (it, run))) {
        for (start, height) in (0..12u8).flat_map(|it| [0.0, 1.5, 9.0].map(|height| (it, height))) {
            let mut world = World::default();
            world.add_solid(&SolidDef::new([-900.0, 16.0, 900.0, 8.0])).unwrap();
            let spring = SolidDef::new([0.0, 16.0, 2.0, 8.0]);
            world.add_solid(&spring.with_surface(Surface::SOLID.with_bounce(5.0))).unwrap();
            let tuning = edited(Tuning::classic(), |it| (it.run_speed, it.gravity) = (speed, 6.0));
            let at = [-speed * (2.0 + f32::from(start) / 12.0), -height];
            let mut game = Game::within(world, at, shape, tuning);
            let bounces = (0..4).any(|_| {
                game.play(Buttons::RIGHT, 1);
                game.has(EventKind::Bounced)
            });
            assert!(bounces, "{shape:?} at {speed} from {at:?}");
        }
    }
}

#[test]
fn each_of_two_walls_in_turn_gives_a_bump() {
    for top in (0..12).map(|it| 40.0 + it as f32 * 0.7) {
        let walls = [[8.0, -99.0, 99.0, 99.0 + top], [8.25, top, 99.0, 999.0]];
        let mut game = Game::new(&walls, [0.0, 0.0], Shape::Box, Tuning::classic());
        let bumps = (0..60).filter(|_| {
            game.play(Buttons::RIGHT, 1);
            game.has(EventKind::Bumped)
        });
        assert_eq!(bumps.count(), 2, "with the second from {top}");
    }
}
