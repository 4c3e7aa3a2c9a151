//! A save plus a restore against a tick, on `standard` at the size of the main job.

use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_main};
use surefoot::Snapshot;
use surefoot_bench::Workload;
use surefoot_scene::Runner;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Ticks in a rollback window. A host has a snapshot for each, so the one that it writes is cold.
const WINDOW: usize = 8;
/// A run goes back to its start after this many ticks, so that the load stays the same.
const RUN_LENGTH: u64 = 600;

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn snapshots() {
    let scene = Workload::Standard.scene(Workload::PLAYERS, Workload::PLATFORMS).unwrap();
    let mut runner: Runner = Runner::new(&scene).unwrap();
    let (start, mut ring) = (runner.checkpoint(), <[Snapshot; WINDOW]>::default());

    // Every case does all the work, so that each meets the same caches, and times its own part.
    let mut round = || {
        if runner.tick() == RUN_LENGTH {
            runner.restore(&start);
        }
        runner.think();
        let tick = timed(|| runner.step().unwrap());
        let slot = runner.tick() as usize % WINDOW;
        let save = timed(|| runner.world().save(&mut ring[slot]));

        // The snapshot that is timed is the oldest. The newest then puts the run back.
        let restore = timed(|| runner.world_mut().restore(&ring[(slot + 1) % WINDOW]));
        runner.world_mut().restore(&ring[slot]);
        let checksum = timed(|| _ = std::hint::black_box(runner.world().checksum()));
        [tick, save + restore, checksum]
    };

    let criterion = &mut Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("standard");
    for (part, name) in ["tick", "save_and_restore", "checksum"].into_iter().enumerate() {
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|rounds| (0..rounds).map(|_| round()[part]).sum());
        });
    }
}

criterion_main!(snapshots);
