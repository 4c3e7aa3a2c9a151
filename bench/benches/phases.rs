//! A tick of `standard` up to and including each phase. A phase's own time is the difference from
//! the line before.

use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_main};
use surefoot::World;
use surefoot_bench::Workload;
use surefoot_scene::Runner;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The middle of a default run of `surefoot bench`.
const TICK: u64 = 300;

fn phases() {
    let scene = Workload::Standard.scene(Workload::PLAYERS, Workload::PLATFORMS).unwrap();
    let mut runner: Runner<World> = Runner::new(&scene).unwrap();
    (0..TICK).for_each(|_| runner.step().unwrap());
    let mut world = runner.world().clone();
    let snapshot = world.snapshot();

    let criterion = &mut Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("through");
    for (before, name) in World::PHASES.into_iter().enumerate() {
        let mut tick = || {
            // The whole tick in between leaves the caches as a run does.
            world.restore(&snapshot);
            world.step();
            let start = Instant::now();
            world.step_through(before + 1);
            start.elapsed()
        };
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|ticks| (0..ticks).map(|_| tick()).sum::<Duration>());
        });
    }
}

criterion_main!(phases);
