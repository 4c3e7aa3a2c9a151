//! A scene as plain data. Nothing here is checked until a world is built from it.

mod expect;
mod player;
mod room;
mod thing;
mod tiles;

use surefoot::{Config, CrateDef, PlatformDef, SolidDef, Tuning, ZoneDef};

pub use expect::{Check, EventFilter, Expectation, Quantity, Subject};
pub use player::{Control, InputSpan, Player};
pub use room::{Neighbour, Room, RoomSide};
pub use thing::{Cells, EditorId, Properties, Property, Reference, Thing, ThingShape};
pub use tiles::{Tile, Tiles};

/// A level, its players' inputs and what should happen.
///
/// Things are numbered from 0 in the order of their list. The `parent` of a platform, a ladder or a
/// sensor is [`ObstacleId::nth`](surefoot::ObstacleId::nth) of such a number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// How long a run lasts.
    pub ticks: u64,
    /// The world's settings.
    pub config: Config,
    /// The tuning of every player that has none of its own.
    pub tuning: Tuning,
    /// What the runner does about events, as a game would.
    pub rules: Rules,
    /// The tile map.
    pub tiles: Option<Tiles>,
    /// Fixed boxes and polygons.
    pub solids: Vec<SolidDef>,
    /// Ladders.
    pub ladders: Vec<ZoneDef>,
    /// Sensors.
    pub sensors: Vec<ZoneDef>,
    /// Moving boxes and polygons.
    pub platforms: Vec<Platform>,
    /// Crates.
    pub crates: Vec<CrateDef>,
    /// Players.
    pub players: Vec<Player>,
    /// What should happen.
    pub expectations: Vec<Expectation>,
    /// The rooms that it was imported from.
    pub rooms: Vec<Room>,
    /// The level's own objects, entities and kinds of tile.
    pub things: Vec<Thing>,
}

impl Scene {
    /// How long a run lasts unless the scene says otherwise: ten seconds at 60 Hz.
    pub const DEFAULT_TICKS: u64 = 600;
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            ticks: Self::DEFAULT_TICKS,
            config: Config::default(),
            tuning: Tuning::default(),
            rules: Rules::default(),
            tiles: None,
            solids: Vec::new(),
            ladders: Vec::new(),
            sensors: Vec::new(),
            platforms: Vec::new(),
            crates: Vec::new(),
            players: Vec::new(),
            expectations: Vec::new(),
            rooms: Vec::new(),
            things: Vec::new(),
        }
    }
}

/// The rules of a small game. Each is off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// Sensor tiles with this tag are removed when a player enters them who does not patrol.
    pub coin: Option<u64>,
    /// A player who touches another feet first kills it, and goes up at this speed. One who touches
    /// another in any other way dies.
    pub stomp: Option<f32>,
    /// Players with this tag walk, and turn round at walls and at any ledges that they watch for.
    pub patrol: Option<u64>,
}

/// A platform, and when it joins the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Platform {
    /// Its shape, motion and surface.
    pub def: PlatformDef,
    /// It is added just before this tick; 0 is from the start. A part is never there before its parent.
    pub appear: u64,
}

impl From<PlatformDef> for Platform {
    fn from(def: PlatformDef) -> Self {
        Self { def, appear: 0 }
    }
}
