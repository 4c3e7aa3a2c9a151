//! Scenes for surefoot: a level, its players' inputs and what should happen.

mod model;

pub use model::*;
