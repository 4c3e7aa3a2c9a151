//! Scenes for surefoot: a level, its players' inputs and what should happen, in one TOML file.
//!
//! A [`Scene`] is plain data, read from a file or built in code. A [`Runner`] plays it on an
//! [`Engine`], and a [`Judge`] checks its expectations.
//!
//! ```
//! use surefoot_scene::{Judge, Runner, Scene};
//!
//! let scene = Scene::from_toml(
//!     r#"
//!     solid = [{ rect = [0, 100, 200, 16] }]
//!     player = [{ position = [20, 84], input = [{ from = 1, to = 60, hold = ["right"] }] }]
//!     expect = [{ tick = 60, x = 110, grounded = true }]
//!     "#,
//! )?;
//! let mut runner: Runner = Runner::new(&scene)?;
//! let mut judge = Judge::new(&scene)?;
//! judge.observe(&runner);
//! while runner.tick() < scene.ticks {
//!     runner.step()?;
//!     judge.observe(&runner);
//! }
//! assert_eq!((judge.passed(), judge.failures()), (1, &[][..]));
//! # Ok::<(), surefoot_scene::Error>(())
//! ```

mod error;
mod file;
#[cfg(feature = "import")]
pub mod import;
pub mod limits;
mod model;
mod names;
mod read;
mod run;
mod write;

pub use error::Error;
pub use file::write_file;
pub use model::*;
pub use read::SceneFile;
pub use run::*;
