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

mod level_flags;
mod output_file;
mod sampler;
mod stress;
mod timed_run;
mod workload;

pub use level_flags::{LevelFlags, parse_size};
pub use output_file::{FileFormat, OutputFile};
pub use sampler::{ActivitySampler, Shares};
pub use stress::{StressCase, StressWorld};
pub use timed_run::{Figures, TimedRun};
pub use workload::Workload;
