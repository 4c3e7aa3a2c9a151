//! The plain values that cross the public API, and the checks on them.

mod config;
mod counters;
mod error;
mod event;
mod geometry;
mod id;
mod input;
mod jobs;
mod key;
mod log;
mod obstacle;
mod player;
mod query;
mod rotation;
mod setters;
mod tuning;
mod tuning_keys;
pub(crate) mod validate;

/// To serde, a value is the number that its `from_bits` takes.
#[cfg(feature = "serde")]
macro_rules! serde_as_bits {
    ($type:ident: $bits:ty, $to_bits:ident) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.$to_bits().serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                <$bits>::deserialize(from).map(Self::from_bits)
            }
        }
    };
}
#[cfg(feature = "serde")]
use serde_as_bits;

pub use config::{Config, limits};
pub use counters::Counters;
pub use error::{Error, PolygonFault};
pub use event::{Event, EventKind, Side};
pub use geometry::{Collider, Outline, Rect, Shape, Vec2};
pub use id::{ObstacleId, ObstacleKind, PlayerId, TuningId};
pub use input::{Buttons, Input};
pub use jobs::Jobs;
#[cfg(feature = "rayon")]
pub use jobs::Rayon;
pub(crate) use jobs::{Inline, lock, share_out};
pub(crate) use key::Key;
pub use log::{
    BodyId, CrushCause, Intent, Leg, LegKind, Phase, Presser, TickLog, Witness, WitnessContact,
};
pub use obstacle::{
    CrateDef, Motion, Obstacle, OnBlocked, PathMode, PathProgress, PlatformDef, PlatformMotion,
    SolidDef, Surface, TileCell, TileKind, TileMapDef, TileRole, ZoneDef,
};
pub use player::{Contact, Contacts, Player, PlayerDef, State};
pub use query::{Cast, Closest, Filter, Hit};
pub use rotation::Rotation;
pub use tuning::{PlatformJump, SlopeSpeed, Tuning};
pub use tuning_keys::TuningValue;
