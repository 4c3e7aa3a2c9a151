//! A steady tick on one thread allocates nothing.

use allocation_counter::measure;
use surefoot_bench::Workload;
use surefoot_scene::Runner;

/// Ticks for the engine's buffers to reach their sizes, and then ticks that are watched.
const TICKS: usize = 600;

#[test]
fn a_steady_tick_allocates_nothing() {
    let counts = Workload::ALL.iter().map(|&workload| {
        let mut runner: Runner = Runner::new(&workload.scene(2_000, 500).unwrap()).unwrap();
        let mut run = || (0..TICKS).for_each(|_| runner.step().unwrap());
        run();
        (workload, measure(run).count_total)
    });
    let allocating: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
    assert_eq!(allocating, []);
}

#[test]
fn the_counter_counts() {
    assert!(measure(|| drop(Workload::Standard.scene(1, 10))).count_total > 0);
}
