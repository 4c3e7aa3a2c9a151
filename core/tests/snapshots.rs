//! Saving and restoring, in memory and as bytes.

use allocation_counter::measure;
use surefoot::{
    Config, CrateDef, Error, Motion, ObstacleKind, PlatformDef, PlayerDef, Snapshot, SolidDef,
    Tuning, World, ZoneDef,
};
use surefoot_games::{Game, play};

const FIXTURE: &[u8] = include_bytes!("fixtures/format-1.snapshot");

fn busy_world() -> World {
    let mut world = Game::Crates.world(60);
    (0..60).for_each(|_| play(&mut world));
    world
}

fn restored(snapshot: &Snapshot) -> World {
    let mut world = World::default();
    world.restore(snapshot);
    world
}

/// What a host sees, read without the engine's encoder, so that a field which it forgets shows.
fn view(world: &World) -> impl PartialEq + std::fmt::Debug + use<> {
    let players = world.players().map(|it| (it, world.input(it.id), world.contacts(it.id)));
    let obstacles = world.obstacles().map(|it| (it, world.outline(it.id), world.surface(it.id)));
    let things = (players.collect::<Vec<_>>(), obstacles.collect::<Vec<_>>());
    (world.tick(), world.config(), world.events().to_vec(), things)
}

/// Gives altered bytes the hash that they would have had: 64-bit FNV-1a.
fn repaired(mut bytes: Vec<u8>) -> Vec<u8> {
    let (body, sum) = bytes.split_last_chunk_mut().unwrap();
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    *sum = body.iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes();
    bytes
}

fn with_word(index: usize, word: u32) -> Vec<u8> {
    let mut bytes = FIXTURE.to_vec();
    bytes[4 * index..][..4].copy_from_slice(&word.to_le_bytes());
    repaired(bytes)
}

#[test]
fn a_world_that_is_restored_before_every_tick_plays_as_one_that_never_is() {
    for game in Game::ALL {
        let [mut steady, mut rolled, mut reloaded] = [(); 3].map(|()| game.world(40));
        let mut snapshot = Snapshot::default();
        for tick in 0..150 {
            rolled.save(&mut snapshot);
            (0..tick % 3).for_each(|_| play(&mut rolled));
            rolled.restore(&snapshot);
            reloaded = restored(&Snapshot::from_bytes(&reloaded.snapshot().to_bytes()).unwrap());

            let expected = (steady.checksum(), view(&steady));
            for world in [&mut rolled, &mut reloaded] {
                assert_eq!((world.checksum(), view(world)), expected, "{game:?}, tick {tick}");
                play(world);
            }
            play(&mut steady);
        }
    }
}

#[test]
fn a_snapshot_replaces_a_world_of_other_settings_and_size() {
    let mut config = Config::default();
    (config.cell_size, config.subpixel_bits, config.step_height) = (32.0, 5, 4.0);
    let mut small = World::new(config).unwrap();
    small.add_player(&PlayerDef::new([0.0, 0.0])).unwrap();

    let mut world = Game::Moves.world(200);
    play(&mut world);
    for mut source in [small, busy_world()] {
        world.restore(&source.snapshot());
        for _ in 0..20 {
            assert_eq!(view(&world), view(&source));
            world.step();
            source.step();
        }
    }
}

#[test]
fn handles_are_valid_again_and_new_ones_repeat() {
    let add_one_of_each = |world: &mut World, y: f32| {
        let obstacles = [
            world.add_solid(&SolidDef::new([0.0, y, 8.0, 8.0])),
            world.add_sensor(&ZoneDef::new([20.0, y, 8.0, 8.0])),
            world.add_platform(&PlatformDef::new([40.0, y, 8.0, 8.0], Motion::STILL)),
            world.add_crate(&CrateDef::new([60.0, y, 8.0, 8.0])),
        ];
        let player = world.add_player(&PlayerDef::new([80.0, y])).unwrap();
        (obstacles.map(Result::unwrap), player, world.add_tuning(&Tuning::agile()).unwrap())
    };
    let remove = |world: &mut World, (obstacles, player, tuning): ([_; 4], _, _)| {
        obstacles.into_iter().for_each(|id| world.remove_obstacle(id).unwrap());
        world.remove_player(player).unwrap();
        world.remove_tuning(tuning).unwrap();
    };

    // At the snapshot, some indices are free and some wait a tick to be.
    let mut world = World::default();
    let [kept, free, waiting] = [0.0, 100.0, 200.0].map(|y| add_one_of_each(&mut world, y));
    remove(&mut world, free);
    world.step();
    remove(&mut world, waiting);
    let snapshot = world.snapshot();
    let go_on = |world: &mut World| {
        remove(world, kept);
        [300.0, 400.0, 500.0, 600.0].map(|y| (add_one_of_each(world, y), world.step()).0)
    };
    let first_time = go_on(&mut world);

    for snapshot in [Snapshot::from_bytes(&snapshot.to_bytes()).unwrap(), snapshot] {
        world.restore(&snapshot);
        for (obstacles, player, tuning) in first_time.into_iter().chain([free, waiting]) {
            assert!(
                obstacles.iter().all(|&id| world.obstacle(id) == Err(Error::StaleObstacle(id)))
            );
            assert_eq!(world.player(player), Err(Error::StalePlayer(player)));
            assert_eq!(world.tuning(tuning), Err(Error::StaleTuning(tuning)));
        }
        assert_eq!(go_on(&mut world), first_time);
    }
}

#[test]
fn rollback_allocates_nothing_once_warm() {
    let (mut world, mut snapshot) = (busy_world(), Snapshot::default());
    let mut roll_back = |world: &mut World| {
        let saving = measure(|| world.save(&mut snapshot));
        (0..3).for_each(|_| world.step());
        let restoring = measure(|| world.restore(&snapshot));
        world.step();
        saving.count_total + restoring.count_total
    };
    let start = world.snapshot();
    assert!((0..100).map(|_| roll_back(&mut world)).sum::<u64>() > 0, "a cold one allocates");
    world.restore(&start);
    assert_eq!((0..100).map(|_| roll_back(&mut world)).sum::<u64>(), 0);
}

#[test]
fn terrain_is_shared_until_it_is_edited() {
    let mut world = World::default();
    let solid = |index: u16| SolidDef::new([f32::from(index), 0.0, 1.0, 1.0]);
    world.add_solid(&solid(0)).unwrap();
    let cost = |world: &mut World| {
        world.step();
        measure(|| drop(restored(&world.snapshot()))).bytes_total
    };
    let with_one = cost(&mut world);
    let last = (1..10_000).map(|index| world.add_solid(&solid(index)).unwrap()).last().unwrap();
    assert_eq!(cost(&mut world), with_one);

    let (snapshot, before) = (world.snapshot(), world.terrain_checksum());
    assert_eq!(measure(|| world.step()).bytes_total, 0, "a tick does not copy it either");
    world.remove_obstacle(last).unwrap();
    assert_ne!(world.terrain_checksum(), before);
    world.restore(&snapshot);
    assert_eq!(world.obstacle(last).unwrap().rect.x, 9999.0);
    assert_eq!(world.terrain_checksum(), before);
}

#[test]
fn a_snapshot_keeps_the_tiles_of_its_moment() {
    let mut world = busy_world();
    let map = world.obstacles().find(|it| it.id.kind() == ObstacleKind::Tiles).unwrap().id;
    let snapshot = world.snapshot();
    world.set_tile(map, 0, 0, 0).unwrap();
    assert_eq!([world.tile(map, 0, 0), restored(&snapshot).tile(map, 0, 0)], [Ok(0), Ok(1)]);
}

#[test]
fn truncated_padded_and_flipped_bytes_are_damaged() {
    let is_damaged =
        |bytes: &[u8]| matches!(Snapshot::from_bytes(bytes), Err(Error::DamagedSnapshot(_)));
    for length in 0..FIXTURE.len() {
        assert!(is_damaged(&FIXTURE[..length]), "cut at {length}");
    }
    for length in (20..FIXTURE.len()).chain([FIXTURE.len() + 1, FIXTURE.len() + 4]) {
        let mut bytes = FIXTURE[..FIXTURE.len() - 8].to_vec();
        bytes.resize(length, 0);
        assert!(is_damaged(&repaired(bytes)), "{length} long, with a good hash");
    }
    // Bytes 8 to 11 are the format.
    for at in (0..8).chain(12..FIXTURE.len()) {
        let mut bytes = FIXTURE.to_vec();
        bytes[at] ^= 1 << (at % 8);
        assert!(is_damaged(&bytes), "flipped at {at}");
    }
    assert!(is_damaged(&with_word(2, 0)), "there is no format 0");
}

#[test]
fn a_newer_format_is_told_from_damage() {
    for bytes in [&with_word(2, 3)[..], b"surefoot\x03\0\0\0 and then anything"] {
        assert_eq!(Snapshot::from_bytes(bytes).unwrap_err(), Error::NewerSnapshot(3));
    }
}

#[test]
fn impossible_values_are_refused_even_with_a_good_hash() {
    assert_eq!(repaired(FIXTURE.to_vec()), FIXTURE);
    let cases = [
        (3, f32::NAN.to_bits(), "a number is out of range"),
        (7, 9, "a number is out of range"),
        (10, 1 << 31, "a counter is about to wrap"),
        (12, 0, "a handle is impossible"),
        (13, 2, "a choice is unknown"),
    ];
    for (index, word, cause) in cases {
        let error = Snapshot::from_bytes(&with_word(index, word)).unwrap_err();
        assert_eq!(error, Error::DamagedSnapshot(cause), "word {index}");
    }
}

#[test]
fn any_altered_word_is_refused_or_gives_a_world_that_works() {
    let numbers = [-1.0, 0.3, 5000.0, -32_768.0, 1e30, f32::NAN].map(f32::to_bits);
    let (mut refused, mut accepted) = (0, 0);
    for (index, old) in FIXTURE[..FIXTURE.len() - 8].as_chunks().0.iter().enumerate().skip(3) {
        let old = u32::from_le_bytes(*old);
        for word in [0, 1, 2, old ^ 1, old ^ 1 << 24, u32::MAX].into_iter().chain(numbers) {
            let (bytes, mut outcome) = (with_word(index, word), None);
            let memory = measure(|| outcome = Snapshot::from_bytes(&bytes).ok()).bytes_max;
            assert!(memory < 8 << 20, "word {index} as {word:#x} takes {memory} bytes");
            let Some(snapshot) = outcome else {
                refused += 1;
                continue;
            };
            accepted += 1;
            let mut world = restored(&snapshot);
            (0..3).for_each(|_| world.step());
            drop(view(&world));
            let again = Snapshot::from_bytes(&world.snapshot().to_bytes());
            assert_eq!(again.err(), None, "word {index} as {word:#x}");
        }
    }
    assert!(refused > 1000 && accepted > 1000, "{refused} refused, {accepted} accepted");
}

#[test]
fn a_failed_load_leaves_the_world_untouched() {
    let mut world = busy_world();
    let mut twin = world.clone();
    // The last is refused only after all of it has been read.
    for bytes in [FIXTURE[..100].to_vec(), with_word(2, 7), with_word(10, 1 << 31)] {
        assert!(Snapshot::from_bytes(&bytes).map(|snapshot| world.restore(&snapshot)).is_err());
        play(&mut world);
        play(&mut twin);
        assert_eq!((world.checksum(), view(&world)), (twin.checksum(), view(&twin)));
    }
}
