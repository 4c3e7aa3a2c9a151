//! What happened in a tick.

use super::{ObstacleId, PlayerId, TileCell, Vec2};

/// Something that happened in the last tick. [`EventKind`] says which fields are set.
///
/// It has the tag of each thing that it names, even of one that has been removed; and else 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The player it happened to.
    pub player: Option<PlayerId>,
    /// The obstacle that caused it; or, with no player, the one it happened to.
    pub obstacle: Option<ObstacleId>,
    /// A second obstacle.
    pub other: Option<ObstacleId>,
    /// The player that `player` touched, or parted from.
    pub other_player: Option<PlayerId>,
    /// The side of `player` that landed, bumped or touched.
    pub side: Option<Side>,
    /// The speed that a landing, a bounce or a bump took, in px/tick. It is never negative.
    pub speed: f32,
    /// Which tile, if `obstacle` is a tile map: of several, the one that is overlapped most.
    pub tile: Option<TileCell>,
    /// The tag of `player`.
    pub player_tag: u64,
    /// The tag of `obstacle`. That of a tile's kind is in `tile`.
    pub obstacle_tag: u64,
    /// The tag of `other`.
    pub other_tag: u64,
    /// The tag of `other_player`.
    pub other_player_tag: u64,
}

/// Its speed is never NaN.
impl Eq for Event {}

impl Event {
    /// One that names nothing.
    pub(crate) const fn new(kind: EventKind) -> Self {
        Self {
            kind,
            player: None,
            obstacle: None,
            other: None,
            other_player: None,
            side: None,
            speed: 0.0,
            tile: None,
            player_tag: 0,
            obstacle_tag: 0,
            other_tag: 0,
            other_player_tag: 0,
        }
    }
}

/// A side of a player, as it is on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Side {
    /// Its head.
    Top,
    /// Its feet.
    Bottom,
    /// Toward lower x.
    Left,
    /// Toward higher x.
    Right,
}

impl Side {
    /// Every side.
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    /// The name in a scene file, such as `"top"`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Top => "top",
            Self::Bottom => "bottom",
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    /// Of length 1, out of this side of a box.
    pub const fn normal(self) -> Vec2 {
        match self {
            Self::Top => Vec2::new(0.0, -1.0),
            Self::Bottom => Vec2::new(0.0, 1.0),
            Self::Left => Vec2::new(-1.0, 0.0),
            Self::Right => Vec2::new(1.0, 0.0),
        }
    }

    /// The side that is toward a face with this normal.
    pub(crate) fn facing(normal: Vec2) -> Self {
        match (normal.x.abs() > normal.y.abs(), normal.x > 0.0, normal.y > 0.0) {
            (true, true, _) => Self::Left,
            (true, false, _) => Self::Right,
            (false, _, true) => Self::Top,
            (false, _, false) => Self::Bottom,
        }
    }
}

macro_rules! event_kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// What an [`Event`] reports. Each is about `player`, unless it says otherwise.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        pub enum EventKind {
            $($(#[$doc])* $kind,)*
        }

        impl EventKind {
            /// Every kind.
            pub const ALL: &'static [Self] = &[$(Self::$kind),*];

            /// The name in a scene's trace, such as `"left_world"`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

// Snapshots store a kind by its position here, so new ones go at the end.
event_kinds! {
    /// Killed between `obstacle`, which moved or appeared, and `other`, if anything else was in
    /// the way.
    Crushed = "crushed",
    /// Killed at the edge of the range.
    LeftWorld = "left_world",
    /// Came down on `obstacle`, at `speed`.
    Landed = "landed",
    /// Jumped from the ground, a ladder, or in coyote time.
    Jumped = "jumped",
    /// The platform `obstacle` stayed where it was because of the platform `other`; or, with no
    /// `other`, because of the edge of the range. Reported on every such tick.
    PlatformBlocked = "platform_blocked",
    /// The crate `obstacle` was destroyed by `other`.
    CrateCrushed = "crate_crushed",
    /// The crate `obstacle` was destroyed at the edge of the range.
    CrateLeftWorld = "crate_left_world",
    /// Began to overlap the sensor `obstacle`, or a patch of its sensor tiles.
    Entered = "entered",
    /// Ceased to overlap the sensor `obstacle`, by moving or dying.
    Left = "left",
    /// Jumped in the air.
    AirJumped = "air_jumped",
    /// Jumped off the wall `obstacle`.
    WallJumped = "wall_jumped",
    /// Released `jump` while rising, which cut the jump short.
    JumpCut = "jump_cut",
    /// Dropped through the one-way ground `obstacle`.
    DroppedThrough = "dropped_through",
    /// Was nudged past the corner of the ceiling `obstacle`.
    CornerCorrected = "corner_corrected",
    /// Began a dash.
    Dashed = "dashed",
    /// Began a slide.
    Slid = "slid",
    /// Crouched.
    Crouched = "crouched",
    /// Stood up from a crouch or slide.
    StoodUp = "stood_up",
    /// Began to slide down the wall `obstacle`.
    WallSlid = "wall_slid",
    /// Latched onto the wall `obstacle`.
    GrabbedWall = "grabbed_wall",
    /// Caught the ledge of `obstacle`.
    GrabbedLedge = "grabbed_ledge",
    /// Climbed from a ledge or wall onto its top.
    ClimbedLedge = "climbed_ledge",
    /// Got on the ladder `obstacle`.
    GrabbedLadder = "grabbed_ladder",
    /// Left a wall, ledge or ladder, other than by jumping or climbing on top.
    LetGo = "let_go",
    /// Walked into the crate `obstacle`, which feels the push on the next tick.
    PushedCrate = "pushed_crate",
    /// Met more contacts in one tick than the engine follows, and was left at a safe place; or met
    /// too many sensors or players. With no `player`, it is about the crate `obstacle`.
    LimitReached = "limit_reached",
    /// The wall or ceiling `obstacle` began to stop its `side`, and took `speed`.
    Bumped = "bumped",
    /// Began to overlap `other_player`, whose layer it senses, with its own `side` first.
    Touched = "touched",
    /// Ceased to overlap `other_player`, or to sense it; or either of them died or was removed.
    Parted = "parted",
    /// Killed by the sensor `obstacle`; or, with none, by the host before this tick.
    Killed = "killed",
    /// Was thrown up by the surface of `obstacle`, which it met at `speed`.
    Bounced = "bounced",
}
