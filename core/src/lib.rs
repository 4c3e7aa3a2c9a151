//! Movement for 2D platformers, made to be embedded in your own engine.
//!
//! A [`World`] moves thousands of players among tiles, slopes, moving platforms and crates, eight
//! at a time in SIMD lanes. It promises that:
//!
//! - after every tick, no living player is inside anything;
//! - at any legal speed, nothing passes through what should stop it;
//! - a player dies only where a platform or an edit leaves it no room, or at the edge of the world;
//! - the same calls give the same bits on any CPU and any number of threads;
//! - bad input gets an [`Error`] that names the value, and changes nothing;
//! - one fast tick pushes as many slow ticks would.
//!
//! ```
//! use surefoot::{Buttons, EventKind, Motion, PathMode, PlatformDef, PlayerDef, SolidDef, World};
//!
//! let mut world = World::default();
//! world.add_solid(&SolidDef::new([0.0, 100.0, 400.0, 16.0]))?;
//! let up_and_down = Motion::path([[70.0, 40.0]], 0.25, PathMode::PingPong);
//! let lift = world.add_platform(&PlatformDef::new([70.0, 90.0, 48.0, 8.0], up_and_down))?;
//! let hero = world.add_player(&PlayerDef::new([20.0, 84.0]))?;
//!
//! for tick in 0..120 {
//!     let buttons = match tick {
//!         0..15 => Buttons::RIGHT,
//!         15..45 => Buttons::RIGHT | Buttons::JUMP,
//!         _ => Buttons::NONE,
//!     };
//!     world.set_input(hero, buttons)?;
//!     world.step();
//!
//!     if world.events().iter().any(|event| event.kind == EventKind::Crushed) {
//!         world.revive_player(hero, [20.0, 84.0])?;
//!     }
//!     let player = world.player(hero)?;
//!     println!("draw {} at {:?}", player.state.name(), player.position);
//! }
//! assert_eq!(world.player(hero)?.support, Some(lift));
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! Units are pixels and ticks, y points down, and a position is the top-left corner of a bounding
//! box. Every length and speed is snapped to 1/256 px on entry.
//!
//! On x86-64 the hottest kernel uses AVX2 if the CPU has it. `-C target-cpu=x86-64-v3` builds all of
//! it for AVX2; see [`BACKEND`].

// A module imports only from those before it here.
mod api;

mod lanes;

#[macro_use]
mod store;

mod collide;

mod moves;

mod solver;

mod tick;

mod world;

mod snapshot;

pub use api::*;
pub use lanes::BACKEND;
pub use snapshot::{ObstacleState, PlayerState, Snapshot};
#[doc(hidden)]
pub use solver::boxes;
pub use world::{DebugKind, DebugShape, Neighbours, World};
