//! Collision kernels: eight bodies, each against its own candidates.
//!
//! They are pure functions from lanes to lanes, and know nothing of handles, threads or moves.
//! [`Candidates`] feeds them obstacles, and its methods are what the tick is written in.
//!
//! All of them work with the gaps between a body and an obstacle. Those are differences of grid
//! values, so they are exact, and the same wherever in the world the two are.

mod body;
mod candidates;
mod cast;
mod clamp;
mod filter;
mod floor;
mod free_box;
mod gjk;
mod ground;
mod leg;
mod opening;
mod overlap;
mod pushed;
mod rules;
mod slide;
mod slot;
mod stop;
mod support;
mod sweep;
mod trace;
mod turning;
mod wall;
mod waypoints;

pub(crate) use body::Body;
pub(crate) use candidates::{CandidateCache, Candidates, Neighbourhood};
pub(crate) use cast::CastFilter;
pub(crate) use clamp::clamp_by;
pub(crate) use filter::CollisionFilter;
pub(crate) use floor::{floor_of, normal_of};
pub(crate) use free_box::FreeBoxes;
pub(crate) use gjk::nearest_points;
pub(crate) use overlap::{overlaps, separation};
pub(crate) use pushed::Pushers;
pub(crate) use rules::Rules;
pub(crate) use slide::{SlideOptions, SlideResult};
pub(crate) use slot::{Faces, Hull, Slot, load_faces};
pub(crate) use support::carries;
pub(crate) use sweep::{SweepHit, comes_near, sweep};
pub(crate) use trace::Trace;
pub(crate) use wall::Walls;
pub(crate) use waypoints::{Part, Waypoint, Waypoints};
