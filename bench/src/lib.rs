//! The workloads that surefoot is measured on, and the measuring.
//!
//! ```
//! use surefoot_bench::{TimedRun, Workload};
//!
//! let scene = Workload::Standard.scene(200, 50)?;
//! let mut run: TimedRun = TimedRun::new(&scene, 1)?;
//! run.run(60, |_, _| Ok::<(), surefoot_scene::Error>(()))?;
//! println!("{} ms a tick", run.figures().median_ms);
//! # Ok::<(), surefoot_scene::Error>(())
//! ```

#[cfg(not(target_arch = "wasm32"))]
mod level_flags;
#[cfg(not(target_arch = "wasm32"))]
mod output_file;
#[cfg(not(target_arch = "wasm32"))]
mod sampler;
#[cfg(not(target_arch = "wasm32"))]
mod stress;
#[cfg(not(target_arch = "wasm32"))]
mod timed_run;
mod workload;

#[cfg(not(target_arch = "wasm32"))]
pub use level_flags::{LevelFlags, parse_size};
#[cfg(not(target_arch = "wasm32"))]
pub use output_file::{FileFormat, OutputFile};
#[cfg(not(target_arch = "wasm32"))]
pub use sampler::{ActivitySampler, Shares};
#[cfg(not(target_arch = "wasm32"))]
pub use stress::{StressCase, StressWorld};
#[cfg(not(target_arch = "wasm32"))]
pub use timed_run::{Figures, TimedRun};
pub use workload::Workload;
