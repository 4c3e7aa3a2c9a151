//! surefoot's tick for boxes, as plain scalar code: one player at a time, with `if` for every
//! choice. The lanes must match it bit for bit, and it is the baseline for their speed.
//!
//! A player that a platform may push is handed to the engine's solver, which the checker judges.
//! Otherwise it shares only plain data types with the engine. It has a grid of its own and merges
//! tiles in another way, so agreement also shows that neither affects a result. It trusts its
//! numbers, and its handles must be ones that it gave out.

mod engine;
mod gaps;
mod geometry;
mod grid;
mod platform;
mod player;
mod surroundings;
mod tiles;
mod world;

pub use player::Player;
pub use world::{Error, Event, World};
