//! A steady tick on one thread allocates nothing, and edits leak nothing.

use allocation_counter::measure;
use surefoot_bench::{StressCase, StressWorld, Workload};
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
fn memory_stays_flat_when_a_hundredth_of_everything_is_replaced_each_tick() {
    let mut churn = StressWorld::new(StressCase::Churn, 100).unwrap();
    let mut run = |ticks| measure(|| (0..ticks).for_each(|_| churn.step().unwrap()));
    run(5_000);
    // Less than a byte for each tick, in which nine things come and go.
    let growth = run(20_000).bytes_current;
    assert!(growth < 16_000, "{growth} bytes");
    assert_eq!(churn.world().players().filter(|player| player.alive).count(), 400);
}

#[test]
fn the_counter_counts() {
    assert!(measure(|| drop(Workload::Standard.scene(1, 10))).count_total > 0);
}
