//! The C ABI of surefoot. `include/surefoot.h` is generated from this crate, comments included.
//!
//! Each function checks and converts its arguments, then makes one call to [`surefoot`].
//!
//! # Safety
//!
//! All functions share one contract, the rules for pointers and threads at the top of the header.
//! Where a reference can stand for a pointer, it does, as `Option<&T>`, and needs no `unsafe`.

#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "one contract, above, holds for every function")]

mod memory;
mod rounding;

// In the order of the header.
pub mod status;

pub mod values;

pub mod world;

pub mod jobs;

pub mod tunings;

pub mod players;

pub mod inputs;

pub mod obstacles;

pub mod rotations;

pub mod platforms;

pub mod obstacle_controls;

pub mod tiles;

pub mod encounters;

pub mod events;

pub mod queries;

pub mod neighbours;

pub mod snapshots;

pub mod states;

pub mod control;
pub mod debug_draw;

#[cfg(feature = "levels")]
pub mod levels;

#[cfg(test)]
mod tests;
