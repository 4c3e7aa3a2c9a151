//! The plain values that cross the public API.

mod config;
mod error;
mod event;
mod geometry;
mod id;
mod input;
mod obstacle;
mod player;
mod query;
mod tuning;

pub use config::{Config, limits};
pub use error::{Error, PolygonFault};
pub use event::{Event, EventKind};
pub use geometry::{Collider, Outline, Rect, Shape, Vec2};
pub(crate) use id::INDEX_BITS;
pub use id::{ObstacleId, ObstacleKind, PlayerId, TuningId};
pub use input::{Buttons, Input};
pub use obstacle::{
    CrateDef, Motion, Obstacle, OnBlocked, PathMode, PlatformDef, SolidDef, Surface, TileKind,
    TileMapDef, ZoneDef,
};
pub use player::{Contact, Contacts, Player, PlayerDef, State};
pub use query::{Cast, Closest, Filter, Hit};
pub use tuning::{PlatformJump, SlopeSpeed, Tuning};
