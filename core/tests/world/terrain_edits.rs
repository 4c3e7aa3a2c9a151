//! Edits to terrain cost what they touch, and leave what a new world would have.

use allocation_counter::measure;
use surefoot::*;

fn reloaded(world: &World) -> World {
    let mut new = World::default();
    new.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    new
}

/// Answers that show each piece, and so how tiles were merged.
fn probes(world: &World) -> Vec<(Option<Closest>, Vec<ObstacleId>)> {
    let filter = Filter::default().with_zones(true);
    let probe = |at: u16| {
        let corner = Vec2::new(f32::from(at % 20) * 29.0, f32::from(at / 20) * 29.0);
        let (shape, mut found) =
            (Collider::from(Rect::new(corner.x, corner.y, 3.0, 3.0)), Vec::new());
        world.overlapping_obstacles(&shape, &filter, &mut found).unwrap();
        (world.closest(&shape, 12.0, &filter).unwrap(), found)
    };
    (0..400).map(probe).collect()
}

#[test]
fn any_mix_of_edits_ticks_and_restores_leaves_what_loading_would() -> Result<(), Error> {
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut world = World::default();
        let map = |kind| TileMapDef::new([8.0; 2], 70, vec![kind; 70 * 67]);
        let mut saved = vec![(world.snapshot(), probes(&world))];
        for round in 0..60 {
            let ids: Vec<_> = world.obstacles().map(|obstacle| obstacle.id).collect();
            let [x, y] = [(); 2].map(|()| rng.u32(0..60));
            let rect = Rect::new(8.0 * x as f32, 8.0 * y as f32, 70.0, 70.0);
            match (rng.u32(0..9), ids.iter().find(|id| id.kind() == ObstacleKind::Tiles)) {
                (_, None) => _ = world.add_tile_map(&map(rng.u8(0..3)))?,
                (0 | 1, Some(&map)) => (0..40).try_for_each(|_| {
                    world.set_tile(map, x + rng.u32(0..10), y + rng.u32(0..7), rng.u8(0..3))
                })?,
                (2, _) => {
                    (0..90).try_for_each(|_| world.add_sensor(&ZoneDef::new(rect)).map(drop))?
                }
                (3, _) => {
                    (0..90).try_for_each(|_| world.add_solid(&SolidDef::new(rect)).map(drop))?
                }
                (4, _) => {
                    let mut doomed = ids.iter().filter(|_| rng.u32(0..4) != 0);
                    doomed.try_for_each(|&id| world.remove_obstacle(id))?;
                }
                (5, _) => _ = world.set_outline(ids[rng.usize(..ids.len())], rect),
                (6, _) => world.step(),
                (7, _) => saved.push((world.snapshot(), probes(&world))),
                _ => {
                    let (snapshot, expected) = &saved[rng.usize(..saved.len())];
                    world.restore(snapshot);
                    assert!(probes(&world) == *expected, "seed {seed}, round {round}");
                }
            }
            assert!(probes(&world) == probes(&reloaded(&world)), "seed {seed}, round {round}");
        }
    }
    Ok(())
}

#[test]
fn a_map_covers_just_its_tiles() -> Result<(), Error> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut tiles: Vec<_> =
        (0..131 * 66).map(|_| [0, 1, 1, 1, 2, 128, 255][rng.usize(..7)]).collect();
    let kinds = Vec::from_iter((1..=255).map(|it| TileKind::full(Surface::SOLID.with_layers(it))));
    let mut world = World::default();
    let map =
        world.add_tile_map(&TileMapDef::new([1.0; 2], 131, tiles.clone()).with_kinds(kinds))?;
    for at in (0..tiles.len()).step_by(37) {
        tiles[at] = rng.u8(0..3);
        world.set_tile(map, at as u32 % 131, at as u32 / 131, tiles[at])?;
    }
    assert_eq!(world.tile_map(map)?.tiles, tiles);
    for (at, &tile) in tiles.iter().enumerate() {
        let spot = Rect::new((at % 131) as f32 + 0.25, (at / 131) as f32 + 0.25, 0.5, 0.5);
        for mask in [1, 2, 128] {
            let found = world.closest(&spot.into(), 0.0, &Filter::SOLID.with_mask(mask))?;
            assert_eq!(found.is_some(), u32::from(tile) & mask != 0, "tile {at}");
        }
    }
    Ok(())
}

#[test]
fn the_first_edits_after_a_save_copy_no_more_in_a_large_level() {
    let bytes = [1, 30].map(|scale: u32| {
        let mut world = World::default();
        let tiles =
            TileMapDef::new([4.0; 2], 64 * scale, vec![1; 64 * 64 * (scale * scale) as usize]);
        let map = world.add_tile_map(&tiles).unwrap();
        let zone =
            |at: u32| ZoneDef::new([(at % 200) as f32 * 99.0, (at / 200) as f32 * 99.0, 8.0, 8.0]);
        let sensors: Vec<_> =
            (0..900 * scale).map(|at| world.add_sensor(&zone(at)).unwrap()).collect();
        world.step();
        let snapshot = world.snapshot();
        let mut edit_and_go_back = || {
            world.remove_obstacle(sensors[0]).unwrap();
            world.set_tile(map, 3, 3, 0).unwrap();
            world.restore(&snapshot);
        };
        // The first time, a buffer may have to grow.
        edit_and_go_back();
        measure(edit_and_go_back).bytes_total
    });
    assert!(bytes[1] < 2 * bytes[0], "{bytes:?}");
}

#[test]
fn a_player_is_in_no_more_sensors_than_the_limit() -> Result<(), Error> {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([0.0, 16.0, 99.0, 8.0]))?;
    let pile = ZoneDef::new([0.0, 0.0, 20.0, 20.0]);
    let sensors: Vec<_> = (0..=limits::SENSORS).map(|_| world.add_sensor(&pile).unwrap()).collect();
    let hero = world.add_player(&PlayerDef::new([0.0, 0.0]))?;
    let mut events_after = |edit: &dyn Fn(&mut World) -> Result<(), Error>| {
        edit(&mut world).unwrap();
        world.step();
        assert!(world.events().iter().all(|event| event.player == Some(hero)));
        Vec::from_iter(world.events().iter().map(|event| (event.kind, event.obstacle)))
    };
    let (too_many, entered) =
        ((EventKind::LimitReached, None), |&id| (EventKind::Entered, Some(id)));
    let first = [too_many].into_iter().chain(sensors[..limits::SENSORS].iter().map(entered));
    assert_eq!(events_after(&|_| Ok(())), Vec::from_iter(first));
    assert_eq!(events_after(&|_| Ok(())), [too_many]);
    assert_eq!(
        events_after(&|world| world.remove_obstacle(sensors[5])),
        [entered(&sensors[limits::SENSORS]), (EventKind::Left, Some(sensors[5]))]
    );
    Ok(())
}
