//! Teleporting a tile map.

use surefoot::{
    Buttons, CrateDef, Error, EventKind, ObstacleId, PlayerDef, Snapshot, SolidDef, State,
    TileKind, TileMapDef, TileRole, Tuning, Vec2, World,
};

/// Tiles of 16 px at the origin: `#` is solid, `H` a ladder, `~` a sensor and `^` deadly.
fn map(rows: &[&str]) -> TileMapDef {
    let tiles = rows.concat().chars().map(|it| ".#H~^".find(it).unwrap() as u8).collect();
    let kinds = TileRole::ALL.iter().map(|&role| TileKind::default().with_role(role));
    TileMapDef::new([16.0; 2], rows[0].len() as u32, tiles).with_kinds(Vec::from_iter(kinds))
}

fn world_with(rows: &[&str]) -> Result<(World, ObstacleId), Error> {
    let mut world = World::default();
    let id = world.add_tile_map(&map(rows))?;
    Ok((world, id))
}

fn step(world: &mut World) -> Vec<EventKind> {
    world.step();
    world.events().iter().map(|event| event.kind).collect()
}

#[test]
fn it_lifts_what_it_appears_in_and_carries_nothing() -> Result<(), Error> {
    let (mut world, id) = world_with(&["####"])?;
    let hero = world.add_player(&PlayerDef::new([30.0, -16.0]))?;
    let left_behind = world.add_crate(&CrateDef::new([0.0, -8.0, 8.0, 8.0]))?;
    world.step();
    world.teleport_obstacle(id, [20.0, -1.5])?;
    assert_eq!(world.tile_map(id)?.origin, Vec2::new(20.0, -1.5));
    (0..5).for_each(|_| world.step());
    let hero = world.player(hero)?;
    assert_eq!((hero.position, hero.support), (Vec2::new(30.0, -17.5), Some(id)));
    let rect = world.obstacle(left_behind)?.rect;
    assert!(rect.x == 0.0 && rect.y > -8.0, "{rect:?}");
    Ok(())
}

#[test]
fn it_appears_as_a_map_that_is_added_there_does() -> Result<(), Error> {
    for x in (-60..20).map(|x| x as f32) {
        let (mut moved, id) = world_with(&["#.#", "##."])?;
        let (mut added, to) = (World::default(), Vec2::new(x, 190.0));
        for world in [&mut moved, &mut added] {
            world.add_player(&PlayerDef::new([0.0, 200.0]))?;
            world.add_crate(&CrateDef::new([10.0, 200.0, 8.0, 8.0]))?;
            world.step();
        }
        moved.set_tile(id, 1, 0, 1)?;
        moved.teleport_obstacle(id, to)?;
        added.add_tile_map(&map(&["###", "##."]).with_origin(to))?;
        assert_eq!(step(&mut moved), step(&mut added));
        assert_eq!(moved.checksum(), added.checksum(), "at {x}");
    }
    Ok(())
}

#[test]
fn its_sensors_are_entered_and_left() -> Result<(), Error> {
    let (mut world, id) = world_with(&["~~.^"])?;
    world.add_solid(&SolidDef::new([0.0, 116.0, 16.0, 8.0]))?;
    world.add_player(&PlayerDef::new([4.0, 100.0]))?;
    world.step();
    use EventKind::{Entered, Killed, Left};
    for (x, events) in
        [(0.0, &[Entered][..]), (-16.0, &[]), (-32.0, &[Left]), (-48.0, &[Entered, Left, Killed])]
    {
        world.teleport_obstacle(id, [x, 100.0])?;
        assert_eq!(step(&mut world), events, "at {x}");
    }
    Ok(())
}

#[test]
fn its_ladders_go_with_it() -> Result<(), Error> {
    let (mut world, id) = world_with(&["H", "H", "H", "#"])?;
    let tuning = world.add_tuning(&Tuning::agile())?;
    world.add_solid(&SolidDef::new([0.0, 48.0, 200.0, 8.0]))?;
    let mut climbers = Vec::new();
    for x in [4.0, 104.0] {
        climbers.push(world.add_player(&PlayerDef::new([x, 32.0]).with_tuning(tuning))?);
    }
    for (x, on_ladder) in [(0.0, [true, false]), (100.0, [false, true])] {
        world.teleport_obstacle(id, [x, 0.0])?;
        climbers.iter().try_for_each(|&it| world.set_input(it, Buttons::UP))?;
        (0..4).for_each(|_| world.step());
        let climbs = |index: usize| world.player(climbers[index]).unwrap().state == State::Ladder;
        assert_eq!([0, 1].map(climbs), on_ladder);
    }
    Ok(())
}

#[test]
fn a_restore_puts_it_back_and_forth() -> Result<(), Error> {
    let (mut world, id) = world_with(&["####"])?;
    let hero = world.add_player(&PlayerDef::new([8.0, -30.0]))?;
    let before = world.snapshot();
    world.teleport_obstacle(id, [0.0, 10.0])?;
    let after = world.snapshot();
    let from_bytes = Snapshot::from_bytes(&after.to_bytes())?;
    for (snapshot, y) in [(&before, -16.0), (&after, -6.0), (&before, -16.0), (&from_bytes, -6.0)] {
        world.restore(snapshot);
        (0..60).for_each(|_| world.step());
        assert_eq!(world.player(hero)?.position.y, y);
    }
    Ok(())
}

#[test]
fn it_may_not_leave_the_range() -> Result<(), Error> {
    let (mut world, id) = world_with(&["####"])?;
    let checksum = world.checksum();
    for x in [32_768.0 - 63.0, f32::NAN] {
        let message = world.teleport_obstacle(id, [x, 0.0]).unwrap_err().to_string();
        assert!(message.starts_with(&format!("position.x is {x}")), "{message}");
    }
    assert_eq!(world.checksum(), checksum);
    world.remove_obstacle(id)?;
    assert_eq!(world.teleport_obstacle(id, [0.0; 2]), Err(Error::StaleObstacle(id)));
    Ok(())
}
