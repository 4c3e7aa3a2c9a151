//! One thing's state, and the snapshot without terrain.

use std::collections::HashSet;

use surefoot::*;
use surefoot_games::{Game, steer};

type Outcome = Result<(), Error>;

const FLOOR: [f32; 4] = [0.0, 100.0, 400.0, 16.0];

fn sent(state: PlayerState) -> Result<PlayerState, Error> {
    let bytes = state.to_bytes();
    assert!(bytes.len() <= 160);
    PlayerState::from_bytes(&bytes)
}

/// Less its touches, since a client lacks the other players.
fn events_of(world: &World, player: PlayerId) -> Vec<Event> {
    let is_its_own = |event: &Event| event.player == Some(player) && event.other_player.is_none();
    world.events().iter().copied().filter(is_its_own).collect()
}

#[test]
fn a_client_predicts_in_every_move_state() -> Outcome {
    let mut server = Game::Moves.world(101);
    let level = server.clone();
    let mut unseen: HashSet<_> = State::ALL.iter().copied().collect();
    for _ in 0..600 {
        steer(&mut server);
        server.step();
        let Some(hero) = server.players().find(|it| it.alive && unseen.remove(&it.state)) else {
            continue;
        };
        let (mut ahead, mut client) = (server.clone(), level.clone());
        for other in level.players().filter(|player| player.id != hero.id) {
            client.remove_player(other.id)?;
        }
        for platform in level.obstacles().filter(|it| it.id.kind() == ObstacleKind::Platform) {
            client.set_obstacle_state(platform.id, &ahead.obstacle_state(platform.id)?)?;
        }
        client.set_player_state(hero.id, &sent(ahead.player_state(hero.id)?)?)?;
        for _ in 0..40 {
            steer(&mut ahead);
            client.set_input(hero.id, ahead.input(hero.id)?)?;
            ahead.step();
            client.step();
            assert_eq!(client.player(hero.id), ahead.player(hero.id), "from {:?}", hero.state);
            assert_eq!(events_of(&client, hero.id), events_of(&ahead, hero.id));
        }
    }
    assert!(unseen.is_empty(), "nobody was in {unseen:?}");
    Ok(())
}

#[test]
fn a_player_crouched_in_a_tunnel_stands_up_where_it_would_have() -> Outcome {
    let mut server = World::default();
    server.set_tuning(TuningId::DEFAULT, &Tuning::agile())?;
    server.add_solid(&SolidDef::new(FLOOR))?;
    server.add_solid(&SolidDef::new([30.0, 60.0, 40.0, 29.0]))?;
    let hero = server.add_player(&PlayerDef::new([10.0, 84.0]))?;
    let mut client = server.clone();
    server.set_input(hero, Buttons::RIGHT | Buttons::DOWN)?;
    (0..40).for_each(|_| server.step());
    server.set_input(hero, Buttons::RIGHT)?;
    server.step();
    assert_eq!(server.player(hero)?.state, State::Crouch);

    client.set_player_state(hero, &sent(server.player_state(hero)?)?)?;
    for _ in 0..60 {
        server.step();
        client.step();
        assert_eq!((client.player(hero), client.events()), (server.player(hero), server.events()));
    }
    assert_eq!(client.player(hero)?.size.y, 16.0);
    Ok(())
}

#[test]
fn a_rider_is_handed_to_a_world_with_other_handles_and_another_origin() -> Outcome {
    let shift = Vec2::new(-5000.0, 123.5);
    let build = |origin: Vec2, spares: usize| -> Result<_, Error> {
        let mut world = World::default();
        for _ in 0..spares {
            world.add_tuning(&Tuning::classic())?;
            world.add_platform(&PlatformDef::new([0.0, -900.0, 1.0, 1.0], Motion::STILL))?;
        }
        let path = Motion::path([origin + Vec2::new(90.0, 60.0)], 1.25, PathMode::PingPong);
        let deck = Rect::new(origin.x, origin.y + 100.0, 200.0, 8.0);
        let lift = world.add_platform(&PlatformDef::new(deck, path))?;
        let mut def = PlayerDef::new(origin + Vec2::new(20.0, 84.0));
        (def.tuning, def.tag) = (world.add_tuning(&Tuning::agile())?, spares as u64);
        let hero = world.add_player(&def)?;
        Ok((world, lift, def.tuning, hero))
    };
    let (mut old, old_lift, _, leaver) = build(Vec2::ZERO, 0)?;
    let (mut new, lift, tuning, hero) = build(shift, 2)?;
    old.set_input(leaver, Buttons::RIGHT)?;
    old.set_player_layers(leaver, 6)?;
    (0..9).for_each(|_| old.step());

    let state = sent(old.player_state(leaver)?)?;
    assert_eq!((state.support(), state.position()), (Some(old_lift), old.player(leaver)?.position));
    new.set_obstacle_state(lift, &old.obstacle_state(old_lift)?.shifted(shift))?;
    let state = state.shifted(shift).with_support(Some(lift)).with_tuning(tuning);
    new.set_player_state(hero, &state)?;
    for tick in 0..120 {
        let buttons = if tick % 50 > 20 { Buttons::JUMP } else { Buttons::RIGHT };
        old.set_input(leaver, buttons)?;
        new.set_input(hero, buttons)?;
        old.step();
        new.step();
        let (ours, theirs) = (new.player(hero)?, old.player(leaver)?);
        assert_eq!((ours.position, ours.velocity), (theirs.position + shift, theirs.velocity));
        assert_eq!((ours.layers, ours.tag), (6, 2));
    }
    Ok(())
}

#[test]
fn a_state_that_does_not_fit_is_refused_and_changes_nothing() -> Outcome {
    let mut world = World::default();
    let floor = world.add_solid(&SolidDef::new(FLOOR))?;
    let sensor = world.add_sensor(&ZoneDef::new(FLOOR))?;
    let mut platform =
        |width, motion| world.add_platform(&PlatformDef::new([0.0, -50.0, width, 8.0], motion));
    let path = |x| Motion::path([[x, -50.0]], 4.0, PathMode::PingPong);
    let (left, right) = (platform(32.0, path(-90.0))?, platform(32.0, path(90.0))?);
    let (still, wide) = (platform(32.0, Motion::STILL)?, platform(48.0, Motion::STILL)?);
    let loose = world.add_crate(&CrateDef::new([100.0, 84.0, 16.0, 16.0]))?;
    let hero = world.add_player(&PlayerDef::new([20.0, 84.0]))?;
    (0..5).for_each(|_| world.step());
    let (before, state) = (world.checksum(), world.player_state(hero)?);

    let (gone, no_tuning) = (ObstacleId::from_bits(floor.to_bits() + 9), TuningId::from_bits(7));
    for (state, message) in [
        (state.shifted([0.0, 1.0]), "position [20, 85] is inside Solid(0v1)"),
        (state.shifted([40_000.0, 0.0]), "position.x is 40020, but must be from -32768 to 32760"),
        (state.shifted([0.0, f32::NAN]), "position.y is NaN, but must be from -65536 to 65536"),
        (state.with_support(Some(gone)), "Solid(9v1) is not in this world"),
        (state.with_support(Some(sensor)), "this call does not apply to Sensor(0v1)"),
        (state.with_tuning(no_tuning), "Tuning(7v0) is not in this world"),
    ] {
        assert_eq!(world.set_player_state(hero, &state).unwrap_err().to_string(), message);
    }
    let [on_path, of_crate] = [world.obstacle_state(left)?, world.obstacle_state(loose)?];
    for (id, state, ending) in [
        (right, on_path, "the platform is off its path"),
        (still, on_path, "the platform has no path"),
        (wide, on_path, "its size differs"),
        (
            left,
            on_path.shifted([-32_700.0, 0.0]),
            "path.x is -32790, but must be from -32768 to 32768",
        ),
        (loose, on_path, "does not apply to Crate(0v1)"),
        (floor, of_crate, "does not apply to Solid(0v1)"),
        (loose, of_crate.shifted([0.0, 1.0]), "is inside Solid(0v1)"),
        (loose, of_crate.with_support(Some(gone)), "is not in this world"),
    ] {
        let message = world.set_obstacle_state(id, &state).unwrap_err().to_string();
        assert!(message.ends_with(ending), "{message}");
    }
    assert_eq!(world.obstacle_state(floor), Err(Error::WrongKind(floor)));
    assert_eq!(world.checksum(), before);

    let bytes = state.to_bytes();
    let is_damaged =
        |bytes| matches!(PlayerState::from_bytes(bytes), Err(Error::DamagedSnapshot(_)));
    assert!((0..bytes.len()).all(|length| is_damaged(&bytes[..length])));
    assert!(ObstacleState::from_bytes(&bytes).is_err());
    assert_eq!(PlayerState::from_bytes(b"sfp\x03"), Err(Error::NewerSnapshot(3)));
    Ok(())
}

#[test]
fn only_what_was_changed_blocked_or_stirred_is_unpredictable() -> Outcome {
    let mut world = World::default();
    world.set_tuning(TuningId::DEFAULT, &Tuning::agile())?;
    world.add_solid(&SolidDef::new(FLOOR))?;
    let drift = Motion::Velocity([1.0, 0.0].into());
    let ferry = world.add_platform(&PlatformDef::new([0.0, -50.0, 32.0, 8.0], drift))?;
    world.add_platform(&PlatformDef::new([42.0, -50.0, 32.0, 8.0], Motion::STILL))?;
    let cargo = world.add_crate(&CrateDef::new([0.0, -58.0, 8.0, 8.0]))?;
    let pushed = world.add_crate(&CrateDef::new([28.0, 84.0, 16.0, 16.0]))?;
    let hero = world.add_player(&PlayerDef::new([20.0, 84.0]))?;
    let listed_after = |world: &mut World, ticks| {
        (0..ticks).for_each(|_| world.step());
        let mut listed = Vec::new();
        world.unpredictable_obstacles(&mut listed);
        listed
    };
    assert_eq!(listed_after(&mut world, 1).len(), 4, "all were just added");
    assert_eq!(listed_after(&mut world, 1), []);
    assert_eq!(listed_after(&mut world, 9), [ferry, cargo], "it is blocked");
    world.set_motion(ferry, &Motion::STILL)?;
    assert_eq!(listed_after(&mut world, 1), [ferry, cargo]);
    world.set_input(hero, Buttons::RIGHT)?;
    assert_eq!(listed_after(&mut world, 3), [pushed]);
    Ok(())
}

#[test]
fn a_snapshot_without_terrain_needs_the_same_terrain() -> Outcome {
    let (mut server, mut joiner) = (Game::Crates.world(30), Game::Crates.world(0));
    for _ in 0..50 {
        steer(&mut server);
        server.step();
    }
    let (whole, bytes) =
        (server.snapshot().to_bytes(), server.snapshot().to_bytes_without_terrain());
    assert!(bytes.len() < whole.len());
    assert_eq!(Snapshot::from_bytes(&bytes).unwrap_err(), Error::NoTerrain);
    joiner.restore(&Snapshot::from_bytes_with_terrain(&bytes, &joiner)?);
    assert!(joiner.snapshot().to_bytes() == whole);
    for world in [&mut server, &mut joiner] {
        (0..20).for_each(|_| world.step());
    }
    assert_eq!(joiner.checksum(), server.checksum());

    joiner.add_solid(&SolidDef::new(FLOOR))?;
    let error = Snapshot::from_bytes_with_terrain(&bytes, &joiner).unwrap_err();
    assert!(
        matches!(error, Error::OtherTerrain { found, .. } if found == joiner.terrain_checksum())
    );
    Ok(())
}

#[test]
fn a_player_that_is_added_from_a_state_goes_on_with_its_jump() -> Outcome {
    let mut here = World::default();
    here.add_solid(&SolidDef::new(FLOOR))?;
    let mut there = here.clone();
    let hero = here.add_player(&PlayerDef::new([20.0, 84.0]))?;
    here.set_input(hero, Buttons::RIGHT | Buttons::JUMP)?;
    here.step();
    let (state, before) = (here.player_state(hero)?, there.checksum());

    let in_floor = there.add_player_from_state(&state.shifted([0.0, 16.0]), 7);
    assert!(matches!(in_floor, Err(Error::Blocked { .. })) && there.checksum() == before);

    let twin = there.add_player_from_state(&state, 7)?;
    for _ in 0..50 {
        here.step();
        there.step();
        assert_eq!(here.player_state(hero)?, there.player_state(twin)?);
    }
    let mut found = Vec::new();
    there.overlapping_players(&here.player(hero)?.collider(), &mut found)?;
    assert_eq!((found, there.player(twin)?.tag), (vec![twin], 7));
    Ok(())
}
