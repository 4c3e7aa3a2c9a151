//! Paths that flow, ease and wait, under the host's controls. Scenes show them left alone.

use surefoot::{
    Error, Motion, ObstacleId, ObstacleState, PathMode, PathProgress, PlatformDef, Snapshot, Vec2,
    World, limits,
};

use crate::progress;

fn platform(motion: Motion) -> Result<(World, ObstacleId), Error> {
    let mut world = World::default();
    let id = world.add_platform(&PlatformDef::new([0.0, 0.0, 16.0, 4.0], motion))?;
    Ok((world, id))
}

/// Each leg takes 4 ticks, after which 10, 32, 54 and 64 px of it are covered.
fn eased(mode: PathMode) -> Motion {
    Motion::path([[64.0, 0.0], [128.0, 0.0]], 16.0, mode).with_ease(true)
}

/// Where it is along x after each tick. Before each, the world and its state go through bytes.
fn places<const N: usize>(world: &mut World, id: ObstacleId) -> [f32; N] {
    [(); N].map(|()| {
        let (checksum, state) = (world.checksum(), world.obstacle_state(id).unwrap().to_bytes());
        world.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
        assert_eq!(world.checksum(), checksum);
        world.set_obstacle_state(id, &ObstacleState::from_bytes(&state).unwrap()).unwrap();
        world.step();
        world.obstacle(id).unwrap().rect.x
    })
}

#[test]
fn a_pause_holds_an_ease_and_a_wait() -> Result<(), Error> {
    let (mut world, id) = platform(eased(PathMode::PingPong).with_wait(3))?;
    assert_eq!(places(&mut world, id), [10.0]);
    world.pause_path(id)?;
    assert_eq!(places(&mut world, id), [10.0; 5]);
    world.resume_path(id)?;
    assert_eq!(places(&mut world, id), [32.0, 54.0, 64.0, 64.0]);
    world.pause_path(id)?;
    assert_eq!(places(&mut world, id), [64.0; 5]);
    let PathProgress { flow, ease, wait, waiting, leg, distance, .. } = progress(&world, id);
    assert_eq!((flow, ease, wait, waiting, leg, distance), (false, true, 3, 2, 0, 64.0));
    world.resume_path(id)?;
    assert_eq!(places(&mut world, id), [64.0, 64.0, 74.0]);
    Ok(())
}

#[test]
fn a_reversed_ease_goes_back_through_the_same_places() -> Result<(), Error> {
    let (mut world, id) = platform(eased(PathMode::PingPong))?;
    assert_eq!(places(&mut world, id), [10.0, 32.0, 54.0, 64.0, 74.0, 96.0, 118.0]);
    world.reverse_path(id)?;
    assert!(progress(&world, id).backward);
    assert_eq!(places(&mut world, id), [96.0, 74.0, 64.0, 54.0, 32.0, 10.0, 0.0, 10.0]);
    Ok(())
}

#[test]
fn a_wait_outlasts_a_turn_and_a_new_speed() -> Result<(), Error> {
    let (mut world, id) = platform(eased(PathMode::PingPong).with_wait(3))?;
    assert_eq!(places(&mut world, id), [10.0, 32.0, 54.0, 64.0, 64.0]);
    world.reverse_path(id)?;
    world.set_path_speed(id, 32.0)?;
    assert_eq!(places(&mut world, id), [64.0, 64.0, 32.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn a_new_speed_goes_on_from_the_same_share_of_the_time() -> Result<(), Error> {
    let (mut world, id) = platform(eased(PathMode::PingPong))?;
    assert_eq!(places(&mut world, id), [10.0, 32.0]);
    world.set_path_speed(id, 0.0)?;
    assert_eq!(places(&mut world, id), [32.0; 3]);
    world.set_path_speed(id, 8.0)?;
    assert_eq!(places(&mut world, id), [43.75, 54.0, 61.25, 64.0, 66.75]);
    Ok(())
}

#[test]
fn a_door_that_has_finished_closes_with_no_wait() -> Result<(), Error> {
    let (mut world, id) = platform(eased(PathMode::Once).with_flow(true).with_wait(9))?;
    world.set_path_speed(id, 32.0)?;
    for way in [[20.0, 64.0, 108.0, 128.0], [108.0, 64.0, 20.0, 0.0], [20.0, 64.0, 108.0, 128.0]] {
        assert!(!progress(&world, id).finished);
        assert_eq!(places(&mut world, id), way);
        assert!(progress(&world, id).finished);
        assert_eq!(places(&mut world, id), [way[3]; 2]);
        world.reverse_path(id)?;
    }
    Ok(())
}

#[test]
fn a_teleport_and_a_shifted_state_take_the_path_along() -> Result<(), Error> {
    let (mut world, id) = platform(eased(PathMode::PingPong))?;
    assert_eq!(places(&mut world, id), [10.0]);
    world.teleport_obstacle(id, [110.0, 7.0])?;
    assert_eq!(places(&mut world, id), [132.0]);
    let (mut other, twin) = platform(eased(PathMode::PingPong))?;
    other.set_obstacle_state(twin, &world.obstacle_state(id)?.shifted([1000.0, 0.0]))?;
    assert_eq!(places(&mut other, twin), [1154.0, 1164.0, 1174.0]);
    Ok(())
}

#[test]
fn a_state_fits_only_a_path_that_is_timed_alike() -> Result<(), Error> {
    let motion = eased(PathMode::PingPong);
    let motions = [motion.clone().with_ease(false), motion.clone().with_flow(true), motion];
    let worlds = motions.map(|motion| {
        let (mut world, id) = platform(motion).unwrap();
        places::<5>(&mut world, id);
        (world, id)
    });
    for (from, (source, id)) in worlds.iter().enumerate() {
        for (to, (mut world, _)) in worlds.clone().into_iter().enumerate() {
            let result = world.set_obstacle_state(*id, &source.obstacle_state(*id)?);
            assert_eq!(matches!(result, Err(Error::StateMisfit { .. })), from != to, "{from} {to}");
        }
    }
    Ok(())
}

#[test]
fn an_ease_takes_just_its_ticks_and_keeps_to_the_speed_limit() -> Result<(), Error> {
    let fastest = limits::EASED_SPEED;
    for (length, speed) in [(1.0, 5.0), (100.0, 3.0), (7.0, 1.0 / 256.0), (11.0 * fastest, fastest)]
    {
        let motion = Motion::path([[length, 0.0]], speed, PathMode::Once).with_ease(true);
        let (mut world, id) = platform(motion)?;
        for _ in 0..(length / speed).ceil() as u32 {
            assert!(!progress(&world, id).finished);
            world.step();
            let now = world.obstacle(id)?;
            assert!((0.0..=limits::SPEED).contains(&(now.rect.x - now.previous_position.x)));
        }
        assert!(progress(&world, id).finished);
        assert_eq!(world.obstacle(id)?.rect.x, length);
    }
    Ok(())
}

#[test]
fn too_much_speed_or_wait_is_refused() -> Result<(), Error> {
    let (mut world, id) = platform(eased(PathMode::Loop))?;
    let (checksum, fast) = (world.checksum(), Motion::path([[9.0, 0.0]], 2731.0, PathMode::Loop));
    for (result, start) in [
        (world.set_path_speed(id, 2731.0), "speed is 2731"),
        (world.set_motion(id, &fast.clone().with_ease(true)), "speed is 2731"),
        (world.set_motion(id, &fast.with_wait(65_537)), "wait is 65537"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
    assert_eq!(world.checksum(), checksum);
    Ok(())
}

/// Were the points passed one by one, this would take ten billion steps.
#[test]
fn a_step_flows_past_a_million_points() -> Result<(), Error> {
    const LEGS: u32 = 100_003;
    let points = (1..=LEGS).map(|it| Vec2::new(it as f32 / 256.0, 0.0));
    let motion = Motion::path(points, limits::SPEED, PathMode::PingPong).with_flow(true);
    let (mut world, id) = platform(motion)?;
    for tick in 1..=10_000u64 {
        world.step();
        let done = ((tick << 20) % u64::from(2 * LEGS)) as u32;
        let along = done.min(2 * LEGS - done);
        assert_eq!(world.obstacle(id)?.rect.x, along as f32 / 256.0);
        assert_eq!(progress(&world, id).leg, along.min(LEGS - 1));
    }
    Ok(())
}
