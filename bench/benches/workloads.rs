//! One tick of each workload at the size of the main job, on one thread.

use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput, criterion_main};
use surefoot_bench::Workload;
use surefoot_scene::{Engine, Runner};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A run starts afresh after this many ticks. Bots drift to the lower floors, and a faster engine
/// would otherwise be timed on a later, different load.
const RUN_LENGTH: u64 = 600;

fn bench<E: Engine>(criterion: &mut Criterion, engine: &str, workload: Workload) {
    let mut group = criterion.benchmark_group(engine);
    group.throughput(Throughput::Elements(Workload::PLAYERS as u64));
    let mut runner: Option<Runner<E>> = None;
    let mut tick = || {
        runner.take_if(|runner| runner.tick() == RUN_LENGTH);
        let runner = runner.get_or_insert_with(|| {
            Runner::new(&workload.scene(Workload::PLAYERS, Workload::PLATFORMS).unwrap()).unwrap()
        });
        runner.think();
        let start = Instant::now();
        runner.step().unwrap();
        start.elapsed()
    };
    group.bench_function(workload.name(), |bencher| {
        bencher.iter_custom(|ticks| (0..ticks).map(|_| tick()).sum::<Duration>());
    });
}

fn workloads() {
    let criterion = &mut Criterion::default().configure_from_args();
    for &workload in Workload::ALL {
        bench::<surefoot::World>(criterion, "lanes", workload);
        if workload.is_boxes_only() {
            bench::<surefoot_reference::World>(criterion, "scalar", workload);
        }
    }
}

criterion_main!(workloads);
