//! The workloads that surefoot is measured on, and the measuring.
//!
//! ```
//! use surefoot_bench::{Trial, Workload};
//!
//! let scene = Workload::Standard.scene(200, 50)?;
//! let mut trial: Trial = Trial::new(&scene, 1)?;
//! trial.run(60, |_, _| Ok::<(), surefoot_scene::Error>(()))?;
//! println!("{} ms a tick", trial.figures().median_ms);
//! # Ok::<(), surefoot_scene::Error>(())
//! ```

mod census;
mod level_flags;
mod output_file;
mod strain;
mod trial;
mod workload;

pub use census::{Census, Shares};
pub use level_flags::{LevelFlags, parse_size};
pub use output_file::{FileFormat, OutputFile};
pub use strain::{Strain, Strained};
pub use trial::{Figures, Trial};
pub use workload::Workload;

/// Runs the program on the page, which is outside the engine's package.
#[cfg(doctest)]
#[doc = include_str!("../../docs/getting-started.md")]
struct GettingStarted;
