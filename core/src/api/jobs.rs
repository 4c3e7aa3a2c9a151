//! The host owns the threads. The engine only says what can be done side by side.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A parallel-for on the host's job system, for [`World::step_on`](crate::World::step_on).
///
/// Results never depend on how the jobs are run.
pub trait Jobs {
    /// How many jobs are worth running at once.
    fn threads(&self) -> usize;

    /// Calls `job` once with each number below `count`, in any order and on any threads, and
    /// returns when all those calls have returned. Jobs never wait for each other.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// Runs jobs in the current rayon pool: the global one, or the one whose `install` this is in.
#[cfg(feature = "rayon")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rayon;

#[cfg(feature = "rayon")]
impl Jobs for Rayon {
    fn threads(&self) -> usize {
        rayon::current_num_threads()
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        use rayon::prelude::*;
        (0..count).into_par_iter().for_each(job);
    }
}

/// Calls `work` with each of `shares`, on `count` jobs, and tells it the number of its job.
pub(crate) fn share_out<T>(
    jobs: &dyn Jobs,
    count: usize,
    shares: impl Iterator<Item = T> + Send,
    work: impl Fn(usize, T) + Sync,
) {
    if count <= 1 {
        return shares.for_each(|share| work(0, share));
    }
    let shares = Mutex::new(shares);
    let next_share = || lock(&shares).next();
    let job = |job: usize| std::iter::from_fn(next_share).for_each(|it| work(job % count, it));
    jobs.run(count, &job);
    // A host that skipped its jobs must not leave the work half done.
    job(0);
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs jobs on the calling thread.
pub(crate) struct Inline;

impl Jobs for Inline {
    fn threads(&self) -> usize {
        1
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}
