//! The states of groups, and snapshots of them. [`run`] tests whole snapshots everywhere else.

use super::*;

fn sent(state: ObstacleState) -> Result<ObstacleState, Error> {
    let bytes = state.to_bytes();
    assert!(bytes.len() <= 160, "{}", bytes.len());
    ObstacleState::from_bytes(&bytes)
}

/// A ship that swings and eases along a path, which has the longest state; and its parts.
fn ship(by: Vec2) -> Result<(World, [ObstacleId; 3]), Error> {
    let at = |rect: [f32; 4]| [rect[0] + by.x, rect[1] + by.y, rect[2], rect[3]];
    let mut world = World::default();
    let path = Motion::path([by + Vec2::new(60.0, -30.0)], 1.5, PathMode::PingPong)
        .with_ease(true)
        .with_wait(3);
    let swing = Rotation::Swing { degrees: 12.0, ticks: 70 };
    let hull = world.add_platform(&PlatformDef::new(at(BAR), path).with_rotation(swing))?;
    let deck = world.add_platform(&part(at([0.0, -12.0, 40.0, 8.0]), hull))?;
    let sensor = world.add_sensor(&zone(at([10.0, -20.0, 8.0, 8.0]), deck))?;
    Ok((world, [hull, deck, sensor]))
}

#[test]
fn the_state_of_any_platform_of_a_group_places_all_of_it() -> Outcome {
    let (level, [hull, deck, sensor]) = ship(Vec2::ZERO)?;
    for id in [hull, deck] {
        let (mut server, mut client) = (level.clone(), level.clone());
        let rider = server.add_player(&PlayerDef::new([12.0, -28.0]))?;
        run(&mut server, 25);
        let state = sent(server.obstacle_state(id)?)?;
        assert_eq!(state.position(), server.obstacle(hull)?.position);
        client.set_obstacle_state(id, &state)?;
        let copy = client.add_player_from_state(&server.player_state(rider)?, 0)?;
        assert_eq!(client.obstacle_state(id)?, state);
        for _ in 0..100 {
            assert_eq!(Vec::from_iter(client.obstacles()), Vec::from_iter(server.obstacles()));
            assert_eq!(client.player(copy)?, server.player(rider)?);
            server.step();
            assert_eq!(run(&mut client, 1), server.events());
        }
    }
    assert_eq!(level.obstacle_state(sensor), Err(Error::WrongKind(sensor)));
    Ok(())
}

#[test]
fn a_shifted_state_fits_the_same_group_in_another_place() -> Outcome {
    let by = Vec2::new(1000.0, -300.0);
    let ((mut here, [_, deck, _]), (mut there, _)) = (ship(Vec2::ZERO)?, ship(by)?);
    run(&mut here, 25);
    there.set_obstacle_state(deck, &here.obstacle_state(deck)?.shifted(by))?;
    run(&mut here, 60);
    run(&mut there, 60);
    for (near, far) in here.obstacles().zip(there.obstacles()) {
        assert_eq!((far.rect, far.angle), (near.rect.at(near.rect.position() + by), near.angle));
    }
    let far_away = here.obstacle_state(deck)?.shifted([0.0, 40_000.0]);
    refusal(&mut here, |it| it.set_obstacle_state(deck, &far_away));
    Ok(())
}

#[test]
fn a_part_has_its_own_surface_in_its_state() -> Outcome {
    let (mut server, [hull, deck, _]) = ship(Vec2::ZERO)?;
    let mut client = server.clone();
    server.set_surface(deck, Surface::one_way(Side::Right))?;
    server.set_blocking(deck, false)?;
    client.set_obstacle_state(deck, &sent(server.obstacle_state(deck)?)?)?;
    let read = |id| Ok::<_, Error>((client.surface(id)?, client.obstacle(id)?.blocking));
    assert_eq!(
        [read(hull)?, read(deck)?],
        [(Surface::SOLID, true), (Surface::one_way(Side::Right), false)]
    );
    Ok(())
}

#[test]
fn a_state_starts_and_undoes_a_turn() -> Outcome {
    let mut server = World::default();
    let bar = server.add_platform(&moving(BAR, [1.0, 0.0]))?;
    run(&mut server, 1);
    let (mut client, before) = (server.clone(), server.clone());
    server.set_rotation(bar, Rotation::Spin(7.0))?;
    run(&mut server, 5);
    for mut source in [server, before] {
        client.set_obstacle_state(bar, &sent(source.obstacle_state(bar)?)?)?;
        assert_eq!(client.obstacle(bar)?, source.obstacle(bar)?);
        run(&mut client, 3);
        run(&mut source, 3);
        assert_eq!(
            (client.obstacle(bar)?, client.rotation(bar)?),
            (source.obstacle(bar)?, source.rotation(bar)?)
        );
    }
    Ok(())
}

#[test]
fn a_state_does_not_fit_a_group_with_another_root() -> Outcome {
    let (mut world, [hull, deck, _]) = ship(Vec2::ZERO)?;
    let lone = world.add_platform(&still([0.0, -12.0, 40.0, 8.0]))?;
    let state = world.obstacle_state(lone)?;
    for id in [hull, deck] {
        let message = refusal(&mut world, |it| it.set_obstacle_state(id, &state));
        assert!(message.ends_with("its size differs"), "{message}");
    }
    Ok(())
}

#[test]
fn a_change_to_a_root_makes_its_parts_and_their_loads_unpredictable() -> Outcome {
    let mut world = World::default();
    let hull = world.add_platform(&moving(BAR, [1.0, 0.0]))?;
    let deck = world.add_platform(&part([0.0, -12.0, 40.0, 8.0], hull))?;
    let cargo = world.add_crate(&CrateDef::new([10.0, -20.0, 8.0, 8.0]))?;
    let mut listed = Vec::new();
    run(&mut world, 3);
    world.unpredictable_obstacles(&mut listed);
    assert_eq!(listed, []);
    world.set_rotation(hull, Rotation::Spin(0.5))?;
    run(&mut world, 1);
    world.unpredictable_obstacles(&mut listed);
    assert_eq!(listed, [hull, deck, cargo]);
    Ok(())
}

#[test]
fn moving_zones_are_in_a_snapshot_without_terrain() -> Outcome {
    let (level, [.., sensor]) = ship(Vec2::ZERO)?;
    let (mut server, mut client) = (level.clone(), World::default());
    server.set_outline(sensor, [0.0, -40.0, 4.0, 4.0])?;
    server.set_obstacle_layers(sensor, 2)?;
    run(&mut server, 25);
    assert_eq!(server.terrain_checksum(), level.terrain_checksum());
    let bytes = server.snapshot().to_bytes_without_terrain();
    client.restore(&Snapshot::from_bytes_with_terrain(&bytes, &level)?);
    assert_same(&client, &server);
    assert_eq!(found(&client, bounds(&server, sensor)), [sensor]);
    Ok(())
}

#[test]
fn a_restore_brings_back_a_group_and_takes_away_another() -> Outcome {
    let (mut world, [hull, ..]) = ship(Vec2::ZERO)?;
    run(&mut world, 10);
    let (snapshot, mut twin) = (world.snapshot(), world.clone());
    world.remove_obstacle(hull)?;
    let other = world.add_platform(&spinning([500.0, 0.0, 40.0, 8.0], 3.0))?;
    world.add_ladder(&zone([500.0, -20.0, 8.0, 20.0], other))?;
    run(&mut world, 3);
    world.restore(&snapshot);
    assert_eq!(found(&world, [400.0, -100.0, 200.0, 200.0]), []);
    assert_eq!(found(&world, [-100.0, -100.0, 200.0, 200.0]).len(), 3);
    run(&mut world, 10);
    run(&mut twin, 10);
    assert_same(&world, &twin);
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn serde_keeps_the_new_fields_and_gives_defaults_without_them() {
    use serde_json::{Value, from_value, to_value};

    fn without<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T, keys: &[&str]) -> T {
        let Ok(Value::Object(mut fields)) = to_value(value) else { panic!("no struct") };
        keys.iter().for_each(|&key| assert!(fields.remove(key).is_some(), "{key}"));
        from_value(fields.into()).unwrap()
    }
    let parent = ObstacleId::nth(ObstacleKind::Platform, 3);
    for rotation in
        [Rotation::Spin(0.1), Rotation::Swing { degrees: 9.0, ticks: 50 }, Rotation::Target(5.0)]
    {
        let def = part(BAR, parent).with_pivot(Vec2::new(1.0, 2.0)).with_angle(30.0);
        let def = def.with_rotation(rotation).with_upright(true);
        assert_eq!(without(&def, &[]), def);
        assert_eq!(without(&def, &["pivot", "angle", "rotation", "parent", "upright"]), still(BAR));
    }
    let defs =
        (zone(BAR, parent), Surface::one_way(Side::Left), PlayerDef::default().with_solid(true));
    assert_eq!((without(&defs.0, &[]), without(&defs.1, &[]), without(&defs.2, &[])), defs);
    assert_eq!(without(&defs.0, &["parent"]), ZoneDef::new(BAR));
    assert_eq!(without(&defs.1, &["face"]), Surface::ONE_WAY);
    assert_eq!(without(&defs.2, &["solid"]), PlayerDef::default());
}
