//! Platformer movement for engines to embed.

mod api;

pub use api::*;
