//! Definitions of everything that is not a player.

use super::{ObstacleId, Outline, Rect, Rotation, Side, Vec2};

/// How a solid, tile or platform meets players.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Surface {
    /// It holds only bodies that come at its `face`.
    pub one_way: bool,
    /// The side of a one-way that holds. Default: the top.
    pub face: Side,
    /// It meets players whose `mask` shares a bit with this. Default 1.
    pub layers: u32,
    /// Moves whoever stands on it to the right, in px/tick.
    pub conveyor: f32,
    /// Multiplies the `ground_accel` of whoever stands on it: ice is below 1. At most 1,024.
    pub grip: f32,
    /// Whatever lands or walks on it leaves upward at this speed, in px/tick. Default 0, for none.
    pub bounce: f32,
}

impl Surface {
    /// Blocks from every side. The default.
    pub const SOLID: Self =
        Self { one_way: false, face: Side::Top, layers: 1, conveyor: 0.0, grip: 1.0, bounce: 0.0 };
    /// Holds only from above.
    pub const ONE_WAY: Self = Self { one_way: true, ..Self::SOLID };

    /// Holds only bodies that come at this side of it.
    pub const fn one_way(face: Side) -> Self {
        Self { face, ..Self::ONE_WAY }
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self::SOLID
    }
}

/// A fixed box or polygon.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct SolidDef {
    /// Its shape and place.
    pub outline: Outline,
    /// How it meets players.
    pub surface: Surface,
    /// Anything the host likes.
    pub tag: u64,
}

impl SolidDef {
    /// A solid with the default surface.
    pub fn new(outline: impl Into<Outline>) -> Self {
        Self { outline: outline.into(), surface: Surface::SOLID, tag: 0 }
    }
}

/// What a platform does at the end of its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PathMode {
    /// Goes back the way it came.
    #[default]
    PingPong,
    /// Goes straight on to its start.
    Loop,
    /// Stops.
    Once,
}

/// What a platform does when another is in its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum OnBlocked {
    /// Tries the same step on the next tick.
    #[default]
    Wait,
    /// Turns round.
    Reverse,
}

/// How a platform moves. Places are those of its [`position`](Obstacle::position).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Motion {
    /// By this much each tick.
    Velocity(Vec2),
    /// To this place in one step, carrying and pushing, and then it stays. It must be within the
    /// speed limit. A host that animates a platform sets one each tick.
    Target(Vec2),
    /// Along a path: see [`Motion::path`].
    #[non_exhaustive]
    Path {
        /// Where it goes after the place where it is now.
        points: Vec<Vec2>,
        /// In px/tick. A step that reaches a point ends there, unless the path flows.
        speed: f32,
        /// What it does at the last point.
        mode: PathMode,
        /// See [`Motion::with_flow`].
        #[cfg_attr(feature = "serde", serde(default))]
        flow: bool,
        /// See [`Motion::with_ease`].
        #[cfg_attr(feature = "serde", serde(default))]
        ease: bool,
        /// See [`Motion::with_wait`].
        #[cfg_attr(feature = "serde", serde(default))]
        wait: u32,
    },
}

impl Motion {
    /// No motion.
    pub const STILL: Self = Self::Velocity(Vec2::ZERO);

    /// From where the platform is, through `points`, at `speed` px/tick.
    pub fn path<P: Into<Vec2>>(
        points: impl IntoIterator<Item = P>,
        speed: f32,
        mode: PathMode,
    ) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self::Path { points, speed, mode, flow: false, ease: false, wait: 0 }
    }

    /// The same path, on which what is left of a step goes on past a point. If it also eases or
    /// waits, it does so only at its ends, which for a loop is its start. Any other motion stays as
    /// it is.
    #[must_use]
    pub fn with_flow(mut self, flows: bool) -> Self {
        if let Self::Path { flow, .. } = &mut self {
            *flow = flows;
        }
        self
    }

    /// The same path, which eases in and out between the points where it stops. The way takes
    /// ⌈length / speed⌉ ticks, and after a share t of them 3t² − 2t³ of it is covered. Its speed may
    /// be at most [`EASED_SPEED`](crate::limits::EASED_SPEED). Any other motion stays as it is.
    #[must_use]
    pub fn with_ease(mut self, eases: bool) -> Self {
        if let Self::Path { ease, .. } = &mut self {
            *ease = eases;
        }
        self
    }

    /// The same path, which stays for `ticks` at each point where it stops, but not before its first
    /// leg. Any other motion stays as it is.
    #[must_use]
    pub fn with_wait(mut self, ticks: u32) -> Self {
        if let Self::Path { wait, .. } = &mut self {
            *wait = ticks;
        }
        self
    }
}

/// How a platform is moving now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PlatformMotion<'a> {
    /// By this much each tick.
    Velocity(Vec2),
    /// To this place, where it may be already.
    Target(Vec2),
    /// Along a path.
    Path(PathProgress<'a>),
}

/// A platform's path, and its place on that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PathProgress<'a> {
    /// All of it, from where the platform started, without repeated points.
    pub points: &'a [Vec2],
    /// What it does at the last point.
    pub mode: PathMode,
    /// In px/tick, even while it is paused or finished.
    pub speed: f32,
    /// The platform is between the point with this index and the next.
    pub leg: u32,
    /// How far it is past that point.
    pub distance: f32,
    /// It is headed for the points with lower indices.
    pub backward: bool,
    /// The host has paused it.
    pub paused: bool,
    /// Its mode is [`Once`](PathMode::Once), and it is at the end where it stops.
    pub finished: bool,
    /// What is left of a step goes on past a point.
    pub flow: bool,
    /// It eases in and out between the points where it stops.
    pub ease: bool,
    /// The ticks that it stays at each point where it stops.
    pub wait: u32,
    /// How many of those are left.
    pub waiting: u32,
}

/// A moving box or polygon. It ignores terrain and players, and stops only for other platforms.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct PlatformDef {
    /// Its shape, and where it starts.
    pub outline: Outline,
    /// How it moves.
    pub motion: Motion,
    /// How it meets players.
    pub surface: Surface,
    /// Whether it blocks other platforms and is blocked by them. Default true.
    pub blocking: bool,
    /// What it does when blocked.
    pub on_blocked: OnBlocked,
    /// What it turns about, and moves with it. Default: the centre of its bounds.
    #[cfg_attr(feature = "serde", serde(default))]
    pub pivot: Option<Vec2>,
    /// How far its outline is turned at the start, in degrees, clockwise on the screen.
    #[cfg_attr(feature = "serde", serde(default))]
    pub angle: f32,
    /// How it turns.
    #[cfg_attr(feature = "serde", serde(default))]
    pub rotation: Rotation,
    /// The platform that it is a part of. It then has no motion or rotation of its own, and is joined
    /// to that platform as they both are now.
    #[cfg_attr(feature = "serde", serde(default))]
    pub parent: Option<ObstacleId>,
    /// As a part, it follows its own pivot and does not turn, like a wheel's gondola.
    #[cfg_attr(feature = "serde", serde(default))]
    pub upright: bool,
    /// Anything the host likes.
    pub tag: u64,
}

impl PlatformDef {
    /// A solid platform that waits when blocked.
    pub fn new(outline: impl Into<Outline>, motion: Motion) -> Self {
        Self {
            outline: outline.into(),
            motion,
            surface: Surface::SOLID,
            blocking: true,
            on_blocked: OnBlocked::Wait,
            pivot: None,
            angle: 0.0,
            rotation: Rotation::NONE,
            parent: None,
            upright: false,
            tag: 0,
        }
    }
}

/// What a kind of tile does to players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum TileRole {
    /// It stops them, as its surface says.
    #[default]
    Solid,
    /// It is a ladder, of the bounds of its outline. Those in a column join, with one top.
    Ladder,
    /// It is a sensor. Tiles of one kind whose outlines adjoin are entered and left as one.
    Sensor,
    /// It is a sensor that kills.
    Deadly,
}

impl TileRole {
    /// Every role.
    pub const ALL: &'static [Self] = &[Self::Solid, Self::Ladder, Self::Sensor, Self::Deadly];

    /// Whether it is a sensor, deadly or not.
    pub const fn is_sensor(self) -> bool {
        matches!(self, Self::Sensor | Self::Deadly)
    }
}

/// One tile of a map, as an event, a contact or a hit names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TileCell {
    /// From the left, counting from 0.
    pub column: u32,
    /// From the top, counting from 0.
    pub row: u32,
    /// Its number in the map: `n` is `kinds[n - 1]`.
    pub kind: u8,
    /// The tag of that kind.
    pub tag: u64,
}

/// One entry in the palette of a tile map.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct TileKind {
    /// The part of the tile that is filled, in pixels from its top-left corner; `None` for all.
    pub outline: Option<Outline>,
    /// How it meets players. Of a ladder or a sensor, only the `layers` count.
    pub surface: Surface,
    /// Whether it is solid, a ladder or a sensor.
    pub role: TileRole,
    /// Anything the host likes.
    pub tag: u64,
}

impl TileKind {
    /// A full tile.
    pub fn full(surface: Surface) -> Self {
        Self { surface, ..Self::default() }
    }

    /// A slope of any gradient, a half tile, or any other part of a tile.
    pub fn shaped(outline: impl Into<Outline>, surface: Surface) -> Self {
        Self { outline: Some(outline.into()), ..Self::full(surface) }
    }
}

/// A grid of tiles. To players it is one obstacle, with no seams.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct TileMapDef {
    /// The top-left corner of the first tile.
    pub origin: Vec2,
    /// The size of each tile.
    pub tile_size: Vec2,
    /// Tiles in each row.
    pub columns: u32,
    /// Row after row, from the top: 0 is empty, and `n` is `kinds[n - 1]`.
    pub tiles: Vec<u8>,
    /// The palette. By default 1 is solid and 2 is one-way.
    pub kinds: Vec<TileKind>,
    /// Anything the host likes.
    pub tag: u64,
}

impl TileMapDef {
    /// A map at the origin, with the default palette.
    pub fn new(tile_size: impl Into<Vec2>, columns: u32, tiles: Vec<u8>) -> Self {
        Self {
            origin: Vec2::ZERO,
            tile_size: tile_size.into(),
            columns,
            tiles,
            kinds: vec![TileKind::full(Surface::SOLID), TileKind::full(Surface::ONE_WAY)],
            tag: 0,
        }
    }
}

/// A box that falls, rides, stacks and is pushed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct CrateDef {
    /// Its size, and where it starts.
    pub rect: Rect,
    /// It meets players whose `mask` shares a bit with this, and all other crates. Default 1.
    pub layers: u32,
    /// It meets terrain and platforms whose `layers` share a bit with this. Default: all.
    pub mask: u32,
    /// What it starts with: see [`World::set_crate_velocity`](crate::World::set_crate_velocity).
    pub velocity: Vec2,
    /// Anything the host likes.
    pub tag: u64,
}

impl CrateDef {
    /// A crate that meets everything.
    pub fn new(rect: impl Into<Rect>) -> Self {
        Self { rect: rect.into(), layers: 1, mask: u32::MAX, velocity: Vec2::ZERO, tag: 0 }
    }
}

/// A ladder or a sensor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct ZoneDef {
    /// Its size and place.
    pub rect: Rect,
    /// It exists for players whose `mask` shares a bit with this. Default 1.
    pub layers: u32,
    /// Anything the host likes.
    pub tag: u64,
    /// A player who enters this sensor dies. A ladder ignores it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub kills: bool,
    /// The platform that it is a part of. It stays upright, and its centre goes with that platform.
    #[cfg_attr(feature = "serde", serde(default))]
    pub parent: Option<ObstacleId>,
}

impl ZoneDef {
    /// A zone on layer 1.
    pub fn new(rect: impl Into<Rect>) -> Self {
        Self { rect: rect.into(), layers: 1, tag: 0, kills: false, parent: None }
    }
}

/// An obstacle as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Obstacle {
    /// Its handle.
    pub id: ObstacleId,
    /// Its bounding box.
    pub rect: Rect,
    /// Its top-left corner before it is turned about its pivot. Unless it is turned, that is the
    /// corner of `rect`.
    pub position: Vec2,
    /// Its position before the last tick, for render interpolation. A teleport sets both.
    pub previous_position: Vec2,
    /// What it turns about.
    pub pivot: Vec2,
    /// How far it is turned, clockwise on the screen: more than −180 degrees, and at most 180.
    pub angle: f32,
    /// Its angle before the last tick. It is within 45 degrees of `angle`, even past ±180.
    pub previous_angle: f32,
    /// The platform that it is a part of.
    pub parent: Option<ObstacleId>,
    /// Whether it is a part that does not turn with its parent.
    pub upright: bool,
    /// False only for a crate that was destroyed; it keeps its handle until it is removed.
    pub alive: bool,
    /// Whether it is a platform that blocks others.
    pub blocking: bool,
    /// The layers that a crate meets; 0 for any other kind.
    pub mask: u32,
    /// The tag it was given.
    pub tag: u64,
}
