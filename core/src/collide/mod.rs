//! Collision kernels: eight bodies, each against its own candidates.
//!
//! They are pure functions from lanes to lanes, and know nothing of handles, threads or moves.
//! [`Scope`] feeds them candidates, and its methods are what the tick is written in.
//!
//! All of them work with the gaps between a body and an obstacle. Those are differences of grid
//! values, so they are exact, and the same wherever in the world the two are.

mod body;
mod cast;
mod floor;
mod gjk;
mod ground;
mod overlap;
mod scope;
mod slide;
mod slot;
mod sweep;
mod viewer;
mod wall;

pub(crate) use body::Body;
pub(crate) use cast::Sight;
pub(crate) use floor::{Floor, floor_of, normal_of};
pub(crate) use gjk::nearest_points;
pub(crate) use ground::Ground;
pub(crate) use overlap::{overlaps, separation};
pub(crate) use scope::{Nearby, Scope};
pub(crate) use slide::{PARALLEL, Slid, Stride};
pub(crate) use slot::{Faces, Hull, Slot, load_faces};
pub(crate) use sweep::{Meeting, comes_near, sweep};
pub(crate) use viewer::Viewer;
pub(crate) use wall::Walls;
