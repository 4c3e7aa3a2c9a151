//! Draws scenes in software, for `surefoot render` and the playground.
//!
//! A [`Canvas`] holds pixels, and a [`Painter`] draws on one in world coordinates through a
//! [`View`]. A picture is [`level`], then [`coins`] and [`bodies`], then perhaps [`debug`].

mod canvas;
mod character;
mod moving;
mod one_ways;
mod overlay;
mod painter;
pub mod palette;
mod platforms;
mod scenery;
mod tile_kinds;
mod view;

pub use canvas::{Canvas, Color, Font};
pub use moving::{bodies, crush_mark, interpolate};
pub use overlay::debug;
pub use painter::Painter;
pub use scenery::{level, tile};
pub use tile_kinds::coins;
pub use view::{View, bounds, centre, extent, grow, start_bounds, turned, union};
