//! The host's controls over paths, crates, tags, layers and blocking.

use surefoot::{
    CrateDef, Error, EventKind, Motion, ObstacleId, ObstacleState, PathMode, PathProgress,
    PlatformDef, PlatformMotion, PlayerDef, Snapshot, SolidDef, Vec2, World, ZoneDef,
};

use crate::progress;

/// A platform that goes 10 px right and then 10 px down, at 2 px a tick.
fn lift(mode: PathMode) -> Result<(World, ObstacleId), Error> {
    let (mut world, path) =
        (World::default(), Motion::path([[10.0, 0.0], [10.0, 10.0]], 2.0, mode));
    let id = world.add_platform(&PlatformDef::new([0.0, 0.0, 16.0, 4.0], path))?;
    Ok((world, id))
}

/// Where an obstacle is after `ticks`. The world goes through bytes first, and so does its state.
fn after(ticks: u32, world: &mut World, id: ObstacleId) -> Result<[f32; 2], Error> {
    world.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes())?);
    world.set_obstacle_state(
        id,
        &ObstacleState::from_bytes(&world.obstacle_state(id)?.to_bytes())?,
    )?;
    (0..ticks).for_each(|_| world.step());
    Ok(world.obstacle(id)?.rect.position().into())
}

#[test]
fn a_paused_path_keeps_its_place_and_heading() -> Result<(), Error> {
    let (mut world, id) = lift(PathMode::PingPong)?;
    assert_eq!(after(12, &mut world, id)?, [10.0, 6.0]);
    world.pause_path(id)?;
    world.set_path_speed(id, 0.0)?;
    world.set_path_speed(id, 3.0)?;
    assert_eq!(after(5, &mut world, id)?, [10.0, 6.0]);
    let PathProgress { points, speed, leg, distance, backward, paused, .. } = progress(&world, id);
    assert_eq!(
        (points.len(), speed, leg, distance, backward, paused),
        (3, 3.0, 1, 6.0, true, true)
    );
    world.resume_path(id)?;
    assert_eq!(after(3, &mut world, id)?, [7.0, 0.0]);
    Ok(())
}

#[test]
fn a_reversed_loop_goes_round_the_other_way() -> Result<(), Error> {
    let (mut world, id) = lift(PathMode::Loop)?;
    after(1, &mut world, id)?;
    world.reverse_path(id)?;
    assert_eq!(after(1, &mut world, id)?, [0.0, 0.0]);
    // The diagonal takes 8 ticks.
    assert_eq!(after(9, &mut world, id)?, [10.0, 8.0]);
    Ok(())
}

#[test]
fn a_door_opens_and_closes() -> Result<(), Error> {
    let (mut world, id) = lift(PathMode::Once)?;
    for end in [[10.0, 10.0], [0.0, 0.0], [10.0, 10.0]] {
        after(9, &mut world, id)?;
        assert!(!progress(&world, id).finished);
        assert_eq!(after(1, &mut world, id)?, end);
        assert!(progress(&world, id).finished);
        after(2, &mut world, id)?;
        world.resume_path(id)?;
        assert_eq!(after(7, &mut world, id)?, end);
        world.reverse_path(id)?;
    }
    Ok(())
}

#[test]
fn controls_refuse_what_they_do_not_apply_to() -> Result<(), Error> {
    let (mut world, id) = lift(PathMode::Once)?;
    let solid = world.add_solid(&SolidDef::new([0.0, 50.0, 8.0, 8.0]))?;
    let message = world.set_path_speed(id, -1.0).unwrap_err().to_string();
    assert!(message.starts_with("speed is -1"), "{message}");
    world.set_motion(id, &Motion::Target(Vec2::new(1.0, 2.0)))?;
    assert_eq!(world.platform_motion(id)?, PlatformMotion::Target(Vec2::new(1.0, 2.0)));
    assert_eq!(world.pause_path(id), Err(Error::NoPath(id)));
    assert_eq!(world.reverse_path(solid), Err(Error::WrongKind(solid)));
    assert_eq!(world.set_blocking(solid, true), Err(Error::WrongKind(solid)));
    assert_eq!(world.set_crate_velocity(id, [1.0, 0.0]), Err(Error::WrongKind(id)));
    Ok(())
}

#[test]
fn a_platform_that_stops_blocking_lets_another_through() -> Result<(), Error> {
    let (mut world, id) = lift(PathMode::Once)?;
    let post = world.add_platform(&PlatformDef::new([20.0, 0.0, 4.0, 4.0], Motion::STILL))?;
    assert_eq!(after(4, &mut world, id)?, [4.0, 0.0]);
    world.set_blocking(post, false)?;
    assert_eq!(after(3, &mut world, id)?, [10.0, 0.0]);
    Ok(())
}

#[test]
fn tags_and_layers_are_edited() -> Result<(), Error> {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([0.0, 32.0, 64.0, 8.0]))?;
    let loose = world.add_crate(&CrateDef::new([0.0, 16.0, 16.0, 16.0]))?;
    let sensor = world.add_sensor(&ZoneDef::new([0.0, 0.0, 64.0, 32.0]).with_layers(2))?;
    let hero = world.add_player(&PlayerDef::new([4.0, 0.0]).with_mask(1))?;
    world.step();
    let before = world.snapshot();

    world.set_player_tag(hero, 7)?;
    for id in [loose, sensor] {
        world.set_obstacle_tag(id, 8)?;
        assert_eq!(world.obstacle(id)?.tag, 8);
    }
    world.set_obstacle_layers(loose, 2)?;
    world.set_obstacle_layers(sensor, 1)?;
    world.step();
    assert!(world.events().iter().any(|event| event.kind == EventKind::Entered));
    (0..20).for_each(|_| world.step());
    assert_eq!((world.player(hero)?.position.y, world.player(hero)?.tag), (16.0, 7));

    // An event has the tags as they last were, though the hero came in with others.
    world.set_obstacle_tag(sensor, 9)?;
    world.set_player_tag(hero, 10)?;
    world.remove_obstacle(sensor)?;
    world.step();
    let left = world.events().iter().find(|event| event.kind == EventKind::Left);
    assert_eq!(left.map(|event| (event.obstacle_tag, event.player_tag)), Some((9, 10)));

    world.restore(&before);
    assert_eq!((world.obstacle(sensor)?.tag, world.surface(loose)?.layers), (0, 1));
    Ok(())
}

#[test]
fn a_crate_is_carried_and_thrown() -> Result<(), Error> {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([-200.0, 0.0, 400.0, 8.0]))?;
    let held = world.add_crate(&CrateDef::new([16.0, -8.0, 8.0, 8.0]))?;
    let hero = world.add_player(&PlayerDef::new([0.0, -16.0]))?;

    // On each tick that it is carried. Where it does not fit, it stays behind.
    let player = world.player(hero)?;
    match world.teleport_obstacle(held, player.position - Vec2::new(0.0, 12.0)) {
        Ok(()) | Err(Error::Blocked { .. }) => world.set_obstacle_layers(held, 0)?,
        Err(error) => return Err(error),
    }

    // To throw it:
    let forward = if player.faces_left { -3.0 } else { 3.0 };
    world.set_obstacle_layers(held, 1)?;
    world.set_crate_velocity(held, player.velocity + Vec2::new(forward, -2.0))?;

    assert_eq!(after(8, &mut world, held)?, [24.0, -35.0]);
    assert_eq!(world.crate_velocity(held)?, Vec2::new(3.0, 0.0));
    // It falls 27 px, and is within `snap_distance` of the floor after 14 ticks.
    assert_eq!(after(30, &mut world, held)?, [66.0, -8.0]);
    assert_eq!(world.crate_velocity(held)?, Vec2::ZERO);
    Ok(())
}
