//! Joining parts, and what they do in a tick.

use super::*;

#[test]
fn parts_of_parts_turn_with_the_root_unless_one_between_is_upright() -> Outcome {
    let mut world = World::default();
    let bar = world.add_platform(&spinning(BAR, 45.0))?;
    let mast = world.add_platform(&part([32.0, -24.0, 8.0, 20.0], bar))?;
    let flag = world.add_platform(&part([40.0, -24.0, 12.0, 4.0], mast))?;
    let hook = part([-48.0, 0.0, 16.0, 20.0], bar).with_pivot(Vec2::new(-40.0, 0.0));
    let seat = world.add_platform(&hook.with_upright(true))?;
    let step = world.add_platform(&part([-32.0, 16.0, 8.0, 4.0], seat))?;
    let ladder = world.add_ladder(&zone([24.0, -24.0, 8.0, 20.0], mast))?;
    let sensor = world.add_sensor(&zone([-44.0, -8.0, 8.0, 4.0], seat))?;
    run(&mut world, 2);
    for (id, rect, angle, parent, upright) in [
        (bar, [-4.0, -40.0, 8.0, 80.0], 90.0, None, false),
        (mast, [4.0, 32.0, 20.0, 8.0], 90.0, Some(bar), false),
        (flag, [20.0, 40.0, 4.0, 12.0], 90.0, Some(mast), false),
        (seat, [-8.0, -40.0, 16.0, 20.0], 0.0, Some(bar), true),
        (step, [8.0, -24.0, 8.0, 4.0], 0.0, Some(seat), false),
        (ladder, [10.0, 18.0, 8.0, 20.0], 0.0, Some(mast), true),
        (sensor, [-4.0, -48.0, 8.0, 4.0], 0.0, Some(seat), true),
    ] {
        let it = world.obstacle(id)?;
        assert_eq!(
            (it.rect, it.angle, it.parent, it.upright),
            (rect.into(), angle, parent, upright)
        );
    }
    assert_eq!(world.rotation(mast)?, Rotation::NONE);
    Ok(())
}

#[test]
fn a_part_that_joins_in_the_middle_of_a_turn_stays_where_it_was_put() -> Outcome {
    let mut world = World::default();
    let bar = world.add_platform(&spinning(BAR, 15.0))?;
    run(&mut world, 2);
    let rect = [50.0, 10.0, 8.0, 4.0];
    let late = world.add_platform(&part(rect, bar))?;
    run(&mut world, 1);
    let later = world.add_platform(&part(rect, late))?;
    let sensor = world.add_sensor(&zone(rect, late))?;
    assert_eq!([later, sensor].map(|id| bounds(&world, id)), [rect; 2]);
    assert_eq!(found(&world, [57.0, 10.0, 1.0, 1.0]), [sensor, later]);
    run(&mut world, 5);
    assert_eq!(bounds(&world, late), [-14.0, 50.0, 4.0, 8.0]);
    run(&mut world, 19);
    assert_eq!([later, sensor].map(|id| bounds(&world, id)), [rect; 2]);
    Ok(())
}

#[test]
fn a_part_has_no_motion_of_its_own() -> Outcome {
    let world = &mut World::default();
    let bar = world.add_platform(&still(BAR))?;
    let drifting = moving(BAR, [1.0, 0.0]).with_parent(bar);
    let message = Error::MovingPart(bar).to_string();
    assert_eq!(refusal(world, |it| it.add_platform(&drifting)), message);
    assert_eq!(refusal(world, |it| it.add_platform(&spinning(BAR, 1.0).with_parent(bar))), message);
    let mast = world.add_platform(&part(BAR, bar))?;
    assert_eq!(refusal(world, |it| it.set_motion(mast, &drifting.motion)), message);
    assert_eq!(refusal(world, |it| it.set_rotation(mast, Rotation::Spin(1.0))), message);
    assert_eq!(refusal(world, |it| it.teleport_to_angle(mast, 1.0)), message);
    world.set_motion(mast, &Motion::STILL)?;
    world.set_rotation(mast, Rotation::NONE)
}

#[test]
fn a_parent_is_a_platform_of_this_world() -> Outcome {
    let world = &mut World::default();
    let (wall, gone) = (world.add_solid(&SolidDef::new(BAR))?, world.add_platform(&still(BAR))?);
    assert_eq!(
        [wall, gone],
        [ObstacleKind::Solid, ObstacleKind::Platform].map(|kind| ObstacleId::nth(kind, 0))
    );
    world.remove_obstacle(gone)?;
    for (parent, error) in [(wall, Error::WrongKind(wall)), (gone, Error::StaleObstacle(gone))] {
        assert_eq!(refusal(world, |it| it.add_platform(&part(BAR, parent))), error.to_string());
        assert_eq!(refusal(world, |it| it.add_ladder(&zone(BAR, parent))), error.to_string());
        assert_eq!(refusal(world, |it| it.add_sensor(&zone(BAR, parent))), error.to_string());
    }
    Ok(())
}

#[test]
fn a_group_is_blocked_as_one_by_way_of_any_part_that_blocks() -> Outcome {
    for (blocking, x) in [(true, -30.0), (false, -20.0)] {
        let mut world = World::default();
        world.add_platform(&still([14.0, -40.0, 8.0, 20.0]))?;
        let ship = world.add_platform(&moving(BAR, [2.0, 0.0]))?;
        let mast = world.add_platform(&part([-4.0, -40.0, 8.0, 36.0], ship))?;
        world.set_blocking(mast, blocking)?;
        run(&mut world, 10);
        assert_eq!([bounds(&world, ship)[0], bounds(&world, mast)[0]], [x, x + 36.0]);
    }
    Ok(())
}

#[test]
fn a_moving_ladder_carries_its_climber() -> Outcome {
    let mut world = World::default();
    world.set_tuning(TuningId::DEFAULT, &Tuning::classic().with_climb_speed(1.0))?;
    let ship = world.add_platform(&still(BAR))?;
    let ladder = world.add_ladder(&zone([0.0, -64.0, 8.0, 60.0], ship))?;
    let hero = world.add_player(&PlayerDef::new([0.0, -20.0]))?;
    world.set_input(hero, Buttons::UP)?;
    let grabs = of_kind(&run(&mut world, 10), EventKind::GrabbedLadder);
    assert_eq!(Vec::from_iter(grabs.iter().map(|it| it.obstacle)), [Some(ladder)]);
    let [x, y] = place(&world, hero);
    world.set_input(hero, Buttons::NONE)?;
    world.set_motion(ship, &Motion::Velocity([3.0, -2.0].into()))?;
    run(&mut world, 10);
    assert_eq!(
        (place(&world, hero), world.player(hero)?.state),
        ([x + 30.0, y - 20.0], State::Ladder)
    );
    world.remove_obstacle(ship)?;
    run(&mut world, 1);
    assert_eq!(world.player(hero)?.state, State::Air);
    Ok(())
}

/// A player on a floor, and far above it a platform whose sensor comes at the player from the left.
fn sweep(speed: f32, kills: bool) -> Result<(World, PlayerId, ObstacleId), Error> {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([-100.0, 16.0, 200.0, 8.0]))?;
    let hero = world.add_player(&PlayerDef::new([0.0, 0.0]))?;
    let crane = world.add_platform(&moving([0.0, -100.0, 8.0, 8.0], [speed, 0.0]))?;
    let sensor =
        world.add_sensor(&zone([-14.0, 4.0, 4.0, 4.0], crane).with_kills(kills).with_tag(7))?;
    Ok((world, hero, sensor))
}

fn kinds(events: Vec<Event>) -> Vec<EventKind> {
    events.iter().map(|event| event.kind).collect()
}

#[test]
fn a_moving_sensor_reports_a_player_who_stands_still() -> Outcome {
    let (mut world, hero, sensor) = sweep(4.0, false)?;
    assert_eq!(run(&mut world, 2), []);
    let [event] = run(&mut world, 1)[..] else { panic!("{:?}", world.events()) };
    assert_eq!((event.kind, event.player), (EventKind::Entered, Some(hero)));
    assert_eq!((event.obstacle, event.obstacle_tag), (Some(sensor), 7));
    assert_eq!(run(&mut world, 2), []);
    assert_eq!(kinds(run(&mut world, 1)), [EventKind::Left]);
    Ok(())
}

#[test]
fn a_sensor_that_passes_within_one_tick_reports_and_kills() -> Outcome {
    let (mut world, ..) = sweep(60.0, false)?;
    assert_eq!(kinds(run(&mut world, 1)), [EventKind::Entered, EventKind::Left]);
    let (mut world, hero, sensor) = sweep(60.0, true)?;
    assert_eq!(world.kills(sensor), Ok(true));
    assert_eq!(of_kind(&run(&mut world, 1), EventKind::Killed)[0].obstacle, Some(sensor));
    assert!(!world.player(hero)?.alive);
    Ok(())
}

#[test]
fn a_sensor_that_is_teleported_past_a_player_reports_nothing() -> Outcome {
    let (mut world, _, sensor) = sweep(1.0, true)?;
    run(&mut world, 1);
    world.teleport_obstacle(sensor, [50.0, 4.0])?;
    assert_eq!(run(&mut world, 2), []);
    Ok(())
}

#[test]
fn a_player_leaves_a_sensor_that_goes_with_its_parent_or_to_other_layers() -> Outcome {
    let edits: [fn(&mut World, ObstacleId) -> Outcome; 3] = [
        |world, sensor| world.remove_obstacle(world.obstacle(sensor)?.parent.unwrap()),
        |world, sensor| world.set_obstacle_layers(sensor, 0),
        |world, sensor| world.set_outline(sensor, [-60.0, 4.0, 4.0, 4.0]),
    ];
    for edit in edits {
        let (mut world, _, sensor) = sweep(4.0, false)?;
        assert_eq!(kinds(run(&mut world, 3)), [EventKind::Entered]);
        edit(&mut world, sensor)?;
        let events = run(&mut world, 1);
        assert_eq!(
            Vec::from_iter(events.iter().map(|it| (it.kind, it.obstacle_tag))),
            [(EventKind::Left, 7)]
        );
    }
    Ok(())
}

#[test]
fn a_rider_stays_in_a_sensor_that_rides_with_it() -> Outcome {
    let mut world = World::default();
    let ship = world.add_platform(&moving(BAR, [50.0, -30.0]))?;
    world.add_sensor(&zone([0.0, -12.0, 4.0, 4.0], ship))?;
    world.add_sensor(&zone([10.0, -12.0, 4.0, 4.0], ship).with_kills(true))?;
    world.add_player(&PlayerDef::new([0.0, -20.0]))?;
    assert_eq!(kinds(run(&mut world, 10)), [EventKind::Entered]);
    Ok(())
}
