//! A snapshot of format 1, with every kind of thing in it, opens whole and goes on. Release 0.1.0
//! wrote it.

use surefoot::*;

const FIXTURE: &[u8] = include_bytes!("fixtures/format-1.snapshot");

const FLOOR: [f32; 4] = [0.0, 100.0, 1000.0, 16.0];
const RAMP: [[f32; 2]; 3] = [[900.0, 100.0], [964.0, 68.0], [964.0, 100.0]];

fn config() -> Config {
    let mut config = Config::default();
    (config.step_height, config.snap_distance, config.max_slope) = (3.0, 4.0, 1.5);
    (config.subpixel_bits, config.crate_gravity, config.cell_size) = (7, 0.5, 128.0);
    config
}

fn belt() -> Surface {
    let mut surface = Surface::ONE_WAY;
    (surface.layers, surface.conveyor, surface.grip) = (3, -1.0, 0.5);
    surface
}

fn tiles(last: u8) -> TileMapDef {
    let mut map = TileMapDef::new([16.0, 8.0], 3, vec![0, 1, 2, 3, 0, last]);
    map.kinds.push(TileKind::shaped([0.0, 4.0, 16.0, 4.0], belt()));
    (map.origin, map.tag) = (Vec2::new(-100.0, -50.0), 3);
    map
}

fn open() -> World {
    let mut world = World::default();
    world.restore(&Snapshot::from_bytes(FIXTURE).unwrap());
    world
}

fn obstacle(world: &World, tag: u64) -> Obstacle {
    world.obstacles().find(|obstacle| obstacle.tag == tag).unwrap()
}

fn player(world: &World, tag: u64) -> Player {
    world.players().find(|player| player.tag == tag).unwrap()
}

#[test]
fn its_obstacles_are_all_there() {
    use ObstacleKind::*;
    let world = open();
    assert_eq!((world.tick(), world.config()), (12, config()));
    let expected = [
        (1, Solid, FLOOR),
        (2, Solid, [900.0, 68.0, 64.0, 32.0]),
        (3, Tiles, [-100.0, -50.0, 48.0, 16.0]),
        (4, Ladder, [96.0, 0.0, 16.0, 100.0]),
        (5, Sensor, [0.0, 60.0, 45.0, 40.0]),
        (6, Platform, [212.0, 50.0, 32.0, 8.0]),
        (7, Platform, [300.0, 94.0, 32.0, 8.0]),
        (8, Platform, [400.0, 0.0, 16.0, 8.0]),
        (9, Crate, [500.0, 39.0, 16.0, 16.0]),
        (10, Crate, [316.0, 84.0, 16.0, 16.0]),
    ];
    let found: Vec<_> = world.obstacles().map(|it| (it.tag, it.id.kind(), it.rect)).collect();
    assert_eq!(found, expected.map(|(tag, kind, rect)| (tag, kind, rect.into())));

    let [ramp, map, sensor, circuit, press, falling, wreck] =
        [2, 3, 5, 6, 7, 9, 10].map(|tag| obstacle(&world, tag));
    let Ok(Outline::Polygon(corners)) = world.outline(ramp.id) else { panic!("it is a box") };
    assert!(corners.len() == 3 && RAMP.iter().all(|&corner| corners.contains(&corner.into())));
    assert_eq!(world.surface(ramp.id), Ok(belt()));
    assert_eq!(world.tile_map(map.id), Ok(tiles(1)));
    assert_eq!([sensor, falling].map(|it| world.surface(it.id).unwrap().layers), [5, 2]);
    assert_eq!([circuit.blocking, press.blocking], [true, false]);
    assert_eq!(press.previous_position, Vec2::new(300.0, 92.0));
    assert_eq!((falling.alive, falling.mask, wreck.alive), (true, 7, false));
}

#[test]
fn its_players_are_all_there() {
    let world = open();
    let expected = [
        (11, [38.0, 84.0], true),
        (12, [100.0, 69.0], true),
        (13, [222.0, 34.0], true),
        (14, [302.0, 84.0], false),
        (15, [576.0, 6.0], true),
        (u64::MAX, [698.5, 79.5], true),
    ];
    let found: Vec<_> = world.players().map(|it| (it.tag, it.position.into(), it.alive)).collect();
    assert_eq!(found, expected);

    let [runner, climber, rider, _, flier, jumper] = expected.map(|(tag, ..)| player(&world, tag));
    assert_eq!((runner.mask, runner.previous_position.x, runner.grounded), (9, 36.5, true));
    assert_eq!(world.input(runner.id), Ok(Buttons::RIGHT.into()));
    assert_eq!((climber.state, world.tuning(climber.tuning)), (State::Ladder, Ok(Tuning::agile())));
    assert_eq!((rider.shape, rider.support), (Shape::Capsule, Some(obstacle(&world, 6).id)));
    assert_eq!(flier.size, Vec2::new(6.0, 6.0));
    assert_eq!(world.input(flier.id), Ok(Input::Velocity([-2.0, 0.5].into())));
    assert_eq!((jumper.velocity, jumper.faces_left), (Vec2::new(-1.5, -4.5), true));
    let events: Vec<_> = world.events().iter().map(|event| (event.kind, event.player)).collect();
    assert_eq!(events, [(EventKind::Jumped, Some(jumper.id))]);
}

#[test]
fn it_goes_on() {
    let mut world = open();
    let mut sensed = Vec::new();
    for _ in 0..18 {
        world.step();
        let at_sensor = |event: &&Event| event.obstacle == Some(obstacle(&world, 5).id);
        sensed.extend(world.events().iter().filter(at_sensor).map(|event| event.kind));
    }
    assert_eq!(sensed, [EventKind::Left], "the runner was known to be inside");

    let obstacles = [6, 7, 8, 9].map(|tag| obstacle(&world, tag).rect.position().into());
    assert_eq!(
        [[220.0, 40.0], [300.0, 130.0], [410.0, 5.0], [500.0, 84.0]],
        obstacles as [[f32; 2]; 4]
    );
    let players: [[f32; 2]; 5] =
        [11, 12, 13, 15, u64::MAX].map(|tag| player(&world, tag).position.into());
    assert_eq!(
        players,
        [[65.0, 84.0], [100.0, 46.5], [230.0, 24.0], [540.0, 15.0], [671.5, 41.25]]
    );

    // Each takes the index that was freed, in its second generation.
    let platform = world.add_platform(&PlatformDef::new([0.0, -9.0, 1.0, 1.0], Motion::STILL));
    assert_eq!(format!("{:?}", platform.unwrap()), "Platform(0v2)");
    assert_eq!(world.add_player(&PlayerDef::default()).unwrap().to_bits(), 2 << 32);
    assert_eq!(world.add_tuning(&Tuning::classic()).unwrap().to_bits(), 2 << 32 | 1);
}

#[test]
fn nothing_is_lost_when_it_is_saved_again() {
    let (old, mut new) = (open(), World::default());
    new.restore(&Snapshot::from_bytes(&old.snapshot().to_bytes()).unwrap());
    assert!(old.players().eq(new.players()) && old.obstacles().eq(new.obstacles()));
    assert_eq!((old.checksum(), old.events()), (new.checksum(), new.events()));
    assert!(old.players().all(|player| player.layers == 1));
}
