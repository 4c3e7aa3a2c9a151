//! The parallel-for hook.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

use surefoot::Jobs;

use crate::memory::{self, Definition, required};
use crate::rounding;
use crate::status::SfStatus;
use crate::world::{SfWorld, edit};

/// One job. Call it with the `context` that came with it.
pub type SfJob = unsafe extern "C" fn(context: *mut c_void, index: usize);

/// Calls `job(context, index)` once for each `index` below `count`, in any order and on any
/// threads, and returns when all those calls have returned. Jobs never wait for each other. On
/// a thread that does not round to nearest a job does nothing, and the thread that steps runs it.
///
/// It must not use the world that is being stepped, throw, or `longjmp`.
pub type SfParallelFor = Option<
    unsafe extern "C" fn(user_data: *mut c_void, count: usize, job: SfJob, context: *mut c_void),
>;

/// The host's job system. Results never depend on how the jobs are run.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfJobs {
    /// Set by `sf_jobs_init`.
    pub struct_size: u32,
    /// How many jobs are worth running at once. Default 1.
    pub threads: u32,
    /// Called on the thread that steps, up to a few times in a tick.
    pub parallel_for: SfParallelFor,
    /// Passed to `parallel_for`.
    pub user_data: *mut c_void,
}

// SAFETY: it starts with its size, and is numbers and nullable pointers that leave no padding.
unsafe impl Definition for SfJobs {}

impl Default for SfJobs {
    fn default() -> Self {
        Self { struct_size: 0, threads: 1, parallel_for: None, user_data: std::ptr::null_mut() }
    }
}

/// Only made from a hook that the host has vouched for.
pub(crate) struct Hook(pub SfJobs);

/// What the jobs of one parallel-for share.
struct Batch<'a> {
    job: &'a (dyn Fn(usize) + Sync),
    /// A panic must not unwind through the host's frames, so it waits here for the way back.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    /// The jobs whose threads would have rounded otherwise. The tick is under way, so it is too
    /// late to refuse it.
    declined: Mutex<Vec<usize>>,
}

unsafe extern "C" fn run_job(context: *mut c_void, index: usize) {
    // SAFETY: `context` is the batch, which lives until the host's parallel-for returns.
    let batch = unsafe { &*context.cast::<Batch>() };
    if !rounding::is_to_nearest() {
        batch.declined.lock().unwrap_or_else(PoisonError::into_inner).push(index);
    } else if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (batch.job)(index))) {
        *batch.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}

impl Jobs for Hook {
    fn threads(&self) -> usize {
        self.0.threads as usize
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let batch = Batch { job, panic: Mutex::default(), declined: Mutex::default() };
        if let Some(parallel_for) = self.0.parallel_for {
            let context = (&raw const batch).cast_mut().cast();
            // SAFETY: the host's function keeps the contract of `SfParallelFor`.
            unsafe { parallel_for(self.0.user_data, count, run_job, context) };
        }
        if let Some(panic) = batch.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
        batch
            .declined
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .into_iter()
            .for_each(job);
    }
}

/// One thread, and no `parallel_for` yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_jobs_init(out: *mut SfJobs, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Runs one tick on the host's threads, to the same result as `sf_step`. A small world is not
/// worth waking a thread for, and never calls `parallel_for`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_step_on(world: Option<&mut SfWorld>, jobs: *const SfJobs) -> SfStatus {
    edit(world, |world| {
        // SAFETY: the crate's contract.
        let jobs = unsafe { memory::read("jobs", jobs) }?;
        required("parallel_for", jobs.parallel_for)?;
        rounding::check()?;
        world.step_on(&Hook(jobs));
        Ok(())
    })
}
