//! The worst tick of a press on many bodies, at one size and at ten times that.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_main};
use surefoot::{CrateDef, Error, EventKind, Motion, PlatformDef, PlayerDef, SolidDef, World};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The side of a crate: small enough that a stack of 3,000 is within the range.
const CRATE: f32 = 8.0;
/// The press closes by this much each tick, and starts a little more than that from its victims.
const SPEED: f32 = 2.0;
const GAP: f32 = 3.0;
/// Long enough to close the gap, and then to crush a second layer of crates.
const TICKS: usize = 8;

/// A lift takes crates into a roof. In a pile, every other row is shifted by half a crate, so that
/// each rests on two and all are one chain.
fn lift(crates: usize, columns: usize) -> Result<World, Error> {
    let mut world = World::default();
    let (width, height) = ((columns + 3) as f32 * CRATE, crates.div_ceil(columns) as f32 * CRATE);
    world.add_solid(&SolidDef::new([-CRATE, -height - GAP - 16.0, width, 16.0]))?;
    let rising = Motion::Velocity([0.0, -SPEED].into());
    world.add_platform(&PlatformDef::new([-CRATE, 0.0, width, 16.0], rising))?;
    for (row, column) in (0..crates).map(|index| (index / columns, index % columns)) {
        let shift = if columns > 1 && row % 2 == 1 { CRATE / 2.0 } else { 0.0 };
        let (x, y) = (column as f32 * CRATE + shift, -((row + 1) as f32) * CRATE);
        world.add_crate(&CrateDef::new([x, y, CRATE, CRATE]))?;
    }
    Ok(world)
}

/// A wall sweeps a crowd into another. The crates stand in a row between it and the crowd.
fn press(players: usize, crates: usize) -> Result<World, Error> {
    let mut world = World::default();
    let behind = -(crates as f32) * 16.0;
    world.add_solid(&SolidDef::new([-200.0, 16.0, 400.0, 16.0]))?;
    world.add_solid(&SolidDef::new([8.0 + GAP, -48.0, 16.0, 64.0]))?;
    let closing = Motion::Velocity([SPEED, 0.0].into());
    world.add_platform(&PlatformDef::new([behind - 16.0, -48.0, 16.0, 64.0], closing))?;
    for index in 0..crates {
        world.add_crate(&CrateDef::new([behind + index as f32 * 16.0, 0.0, 16.0, 16.0]))?;
    }
    for index in 0..players {
        // At every place on the grid that the gap holds, so that they are not all met at once.
        world
            .add_player(&PlayerDef::new([(index % (GAP * 256.0) as usize) as f32 / 256.0, 0.0]))?;
    }
    Ok(world)
}

/// The same two presses on solid players, who stand on each other or side by side.
fn solid_players(count: usize, is_tower: bool) -> Result<World, Error> {
    let mut world = World::default();
    let length = count as f32 * CRATE;
    let (end, press, velocity) = if is_tower {
        ([-8.0, -length - GAP - 16.0, 24.0, 16.0], [-8.0, 0.0, 24.0, 16.0], [0.0, -SPEED])
    } else {
        world.add_solid(&SolidDef::new([-32.0, 0.0, length + 64.0, 16.0]))?;
        ([length + GAP, -48.0, 16.0, 48.0], [-16.0, -48.0, 16.0, 48.0], [SPEED, 0.0])
    };
    world.add_solid(&SolidDef::new(end))?;
    world.add_platform(&PlatformDef::new(press, Motion::Velocity(velocity.into())))?;
    for along in (0..count).map(|index| index as f32 * CRATE) {
        let mut def =
            PlayerDef::new(if is_tower { [0.0, -CRATE - along] } else { [along, -CRATE] });
        (def.size, def.solid) = ([CRATE; 2].into(), true);
        world.add_player(&def)?;
    }
    Ok(world)
}

/// Runs `world` from `start`. It is restored rather than cloned, so that its buffers stay grown.
fn worst_tick(world: &mut World, start: &surefoot::Snapshot) -> Duration {
    world.restore(start);
    let (mut worst, mut crushed) = (Duration::ZERO, false);
    for _ in 0..TICKS {
        let begun = Instant::now();
        world.step();
        worst = worst.max(begun.elapsed());
        let mut kinds = world.events().iter().map(|event| event.kind);
        crushed |= kinds.any(|kind| matches!(kind, EventKind::Crushed | EventKind::CrateCrushed));
    }
    assert!(crushed, "the press never closed");
    worst
}

fn presses() {
    type Build = fn(usize) -> Result<World, Error>;
    let cases: [(&str, usize, Build); 6] = [
        ("stack", 300, |crates| lift(crates, 1)),
        ("pile", 300, |crates| lift(crates, crates.isqrt().next_multiple_of(10))),
        ("crowd", 2_000, |players| press(players, 0)),
        ("crowd_and_crates", 2_000, |players| press(players, 4)),
        ("tower", 300, |players| solid_players(players, true)),
        ("row", 300, |players| solid_players(players, false)),
    ];
    let criterion = &mut Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("worst_tick");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    for (name, small, build) in cases {
        for count in [small, 10 * small] {
            let (mut world, mut start) = (build(count).unwrap(), surefoot::Snapshot::default());
            world.save(&mut start);
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                bencher.iter_custom(|runs| (0..runs).map(|_| worst_tick(&mut world, &start)).sum());
            });
        }
    }
}

criterion_main!(presses);
