//! The state of a run after a tick, in the scene's order: one line of the trace.

use std::fmt::{self, Display, Formatter};

use surefoot::{EventKind, ObstacleKind, Side, State, Vec2};

use super::bot::mix;

/// The state of a run after a tick. It prints as one line of JSON, with exact numbers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The tick; 0 is the state as loaded.
    pub tick: u64,
    /// The players, dead ones too.
    pub players: Vec<PlayerFrame>,
    /// The top-left corner of each platform that has appeared, before it is turned.
    pub platforms: Vec<Option<Vec2>>,
    /// How far each platform is turned, in degrees.
    pub angles: Vec<f32>,
    /// The crates, destroyed ones too.
    pub crates: Vec<CrateFrame>,
    /// What happened in the tick.
    pub events: Vec<EventFrame>,
}

/// A player in a [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerFrame {
    /// The top-left corner of its bounding box.
    pub position: Vec2,
    /// The size of its present collider.
    pub size: Vec2,
    /// Its own velocity.
    pub velocity: Vec2,
    /// Whether it is alive.
    pub alive: bool,
    /// Whether it stands on something.
    pub grounded: bool,
    /// What it is doing.
    pub state: State,
    /// Whether a platform holds it. The trace and the checksum leave this out.
    pub riding: bool,
}

impl Default for PlayerFrame {
    /// A player that is no longer in the world.
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            size: Vec2::ZERO,
            velocity: Vec2::ZERO,
            alive: false,
            grounded: false,
            state: State::Air,
            riding: false,
        }
    }
}

/// A crate in a [`Frame`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CrateFrame {
    /// Its top-left corner.
    pub position: Vec2,
    /// False once it is destroyed.
    pub alive: bool,
}

/// An [`Event`](surefoot::Event), with its things named as in the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EventFrame {
    /// What happened.
    pub kind: EventKind,
    /// The index of the player it happened to.
    pub player: Option<usize>,
    /// The obstacle that caused it; or, with no player, the one it happened to.
    pub obstacle: Option<ObstacleName>,
    /// A second obstacle.
    pub other: Option<ObstacleName>,
    /// The index of a second player.
    pub other_player: Option<usize>,
    /// The player's own side.
    pub side: Option<Side>,
    /// The speed that was lost, for the kinds that have one.
    pub speed: Option<f32>,
    /// The column and row, on a tile map.
    pub tile: Option<[u32; 2]>,
}

/// Its speed is never NaN.
impl Eq for EventFrame {}

impl EventFrame {
    /// Its side, speed, tile and other player, each as JSON after a comma.
    pub(super) fn write_details(&self, f: &mut impl fmt::Write) -> fmt::Result {
        self.side.iter().try_for_each(|side| write!(f, r#","side":"{}""#, side.name()))?;
        self.speed.iter().try_for_each(|&speed| write!(f, r#","speed":{}"#, exact(speed)))?;
        self.tile.iter().try_for_each(|[column, row]| write!(f, r#","tile":[{column},{row}]"#))?;
        self.other_player.iter().try_for_each(|index| write!(f, r#","other_player":{index}"#))
    }
}

/// An obstacle by its place in a scene. It prints as its key: `platform[2]`, or `tiles`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ObstacleName {
    /// Which list it is in.
    pub kind: ObstacleKind,
    /// Its place in that list.
    pub index: usize,
}

impl Frame {
    /// A hash of all that the trace shows of players, platforms and crates. Unlike
    /// [`World::checksum`](surefoot::World::checksum), it is the same for every engine.
    pub fn checksum(&self) -> u64 {
        let bits =
            |Vec2 { x, y }| u64::from((x + 0.0).to_bits()) << 32 | u64::from((y + 0.0).to_bits());
        let players = self.players.iter().flat_map(|player| {
            let state =
                player.state.name().bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
            let flags = u64::from(player.alive) << 1 | u64::from(player.grounded);
            [bits(player.position), bits(player.size), bits(player.velocity), state, flags]
        });
        let platforms = self.platforms.iter().map(|position| position.map_or(u64::MAX, bits));
        let crates = self.crates.iter().flat_map(|it| [bits(it.position), u64::from(it.alive)]);
        let turned = (0u64..).zip(&self.angles).filter(|(_, angle)| **angle != 0.0);
        let angles = turned.map(|(index, angle)| index << 32 | u64::from(angle.to_bits()));
        players.chain(platforms).chain(crates).chain(angles).fold(0, |hash, word| mix(hash ^ word))
    }
}

/// An `f32` in full, so that it is exact for a reader of doubles. Adding 0 turns -0 into 0.
pub(super) fn exact(number: f32) -> f64 {
    f64::from(number) + 0.0
}

fn array<T>(
    f: &mut Formatter<'_>,
    key: &str,
    items: &[T],
    write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    write!(f, r#","{key}":["#)?;
    for (index, item) in items.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { "," })?;
        write(f, item)?;
    }
    f.write_str("]")
}

impl Display for Frame {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"tick":{}"#, self.tick)?;
        array(f, "players", &self.players, |f, player| {
            let PlayerFrame { position, size, velocity, alive, grounded, state, .. } = *player;
            let [x, y, w, h, vx, vy] =
                [position.x, position.y, size.x, size.y, velocity.x, velocity.y].map(exact);
            write!(f, r#"{{"x":{x},"y":{y},"w":{w},"h":{h},"vx":{vx},"vy":{vy},"#)?;
            write!(f, r#""alive":{alive},"grounded":{grounded},"state":"{}"}}"#, state.name())
        })?;
        let angles = self.angles.iter().copied().chain(std::iter::repeat(0.0));
        let platforms: Vec<_> = self.platforms.iter().zip(angles).collect();
        array(f, "platforms", &platforms, |f, &(position, angle)| {
            let Some(Vec2 { x, y }) = position else { return f.write_str("null") };
            write!(f, r#"{{"x":{},"y":{}"#, exact(*x), exact(*y))?;
            if angle != 0.0 {
                write!(f, r#","angle":{}"#, exact(angle))?;
            }
            f.write_str("}")
        })?;
        array(f, "crates", &self.crates, |f, &CrateFrame { position: Vec2 { x, y }, alive }| {
            write!(f, r#"{{"x":{},"y":{},"alive":{alive}}}"#, exact(x), exact(y))
        })?;
        array(f, "events", &self.events, |f, event| {
            write!(f, r#"{{"kind":"{}""#, event.kind.name())?;
            event.player.iter().try_for_each(|player| write!(f, r#","player":{player}"#))?;
            event.obstacle.iter().try_for_each(|name| write!(f, r#","obstacle":"{name}""#))?;
            event.other.iter().try_for_each(|name| write!(f, r#","other":"{name}""#))?;
            event.write_details(f)?;
            f.write_str("}")
        })?;
        f.write_str("}")
    }
}

impl Display for ObstacleName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let key = match self.kind {
            ObstacleKind::Tiles => return f.write_str("tiles"),
            ObstacleKind::Solid => "solid",
            ObstacleKind::Ladder => "ladder",
            ObstacleKind::Sensor => "sensor",
            ObstacleKind::Platform => "platform",
            ObstacleKind::Crate => "crate",
            _ => "obstacle",
        };
        write!(f, "{key}[{}]", self.index)
    }
}
