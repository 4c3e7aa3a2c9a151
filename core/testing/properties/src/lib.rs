//! Troublesome worlds, and the properties that surefoot's tests and fuzz targets share.
//!
//! Every choice comes from [`Dice`], which read bytes. A test gets them from [`seeded`], and a fuzz
//! target from the fuzzer. A scene that fails goes through [`try_scene`], which shrinks it and
//! gives it back as a scene file.

pub mod calls;
mod dice;
pub mod encounters;
mod failure;
pub mod games;
pub mod generate;
pub mod neighbours;
pub mod properties;
pub mod queries;
pub mod sameness;
mod seeded;
mod shift;
mod shrink;
pub mod snapshots;
pub mod squeezes;
pub mod states;
pub mod text;

pub use dice::Dice;
pub use failure::{Failure, Outcome};
pub use seeded::{bytes_of, seeded, try_scene};
pub use shrink::shrink;
