//! What happened in a tick.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use surefoot::{Event, EventKind};

use crate::memory::{Room, name_of};
use crate::status::SfStatus;
use crate::tiles::SfTileCell;
use crate::values::{SfObstacleId, SfPlayerId};
use crate::world::{SfWorld, inspect};

/// What an `SfEvent` reports. Each is about `player`, unless it says otherwise. Later releases may
/// add kinds.
#[repr(C)]
pub enum SfEventKind {
    /// Killed between `obstacle`, which moved or appeared, and `other`, if anything else was in
    /// the way.
    Crushed = 0,
    /// Killed at the edge of the range.
    LeftWorld = 1,
    /// Came down on `obstacle`, at `speed`.
    Landed = 2,
    /// Jumped from the ground, a ladder, or in coyote time.
    Jumped = 3,
    /// The platform `obstacle` stayed where it was because of the platform `other`; or, with no
    /// `other`, because of the edge of the range. Reported on every such tick.
    PlatformBlocked = 4,
    /// The crate `obstacle` was destroyed by `other`.
    CrateCrushed = 5,
    /// The crate `obstacle` was destroyed at the edge of the range.
    CrateLeftWorld = 6,
    /// Began to overlap the sensor `obstacle`, or a patch of its sensor tiles.
    Entered = 7,
    /// Ceased to overlap the sensor `obstacle`, by moving or dying.
    Left = 8,
    /// Jumped in the air.
    AirJumped = 9,
    /// Jumped off the wall `obstacle`.
    WallJumped = 10,
    /// Released `jump` while rising, which cut the jump short.
    JumpCut = 11,
    /// Dropped through the one-way ground `obstacle`.
    DroppedThrough = 12,
    /// Was nudged past the corner of the ceiling `obstacle`.
    CornerCorrected = 13,
    /// Began a dash.
    Dashed = 14,
    /// Began a slide.
    Slid = 15,
    /// Crouched.
    Crouched = 16,
    /// Stood up from a crouch or slide.
    StoodUp = 17,
    /// Began to slide down the wall `obstacle`.
    WallSlid = 18,
    /// Latched onto the wall `obstacle`.
    GrabbedWall = 19,
    /// Caught the ledge of `obstacle`.
    GrabbedLedge = 20,
    /// Climbed from a ledge or wall onto its top.
    ClimbedLedge = 21,
    /// Got on the ladder `obstacle`.
    GrabbedLadder = 22,
    /// Left a wall, ledge or ladder, other than by jumping or climbing on top.
    LetGo = 23,
    /// Walked into the crate `obstacle`, which feels the push on the next tick.
    PushedCrate = 24,
    /// Met more contacts in one move than the engine follows, and stopped at the last safe place.
    LimitReached = 25,
    /// The wall or ceiling `obstacle` began to stop its `side`, and took `speed`.
    Bumped = 26,
    /// Began to overlap `other_player`, whose layer it senses, with its own `side` first.
    Touched = 27,
    /// Ceased to overlap `other_player`, or to sense it; or either of them died or was removed.
    Parted = 28,
    /// Killed by the sensor `obstacle`; or, with none, by the host before this tick.
    Killed = 29,
    /// Was thrown up by the surface of `obstacle`, which it met at `speed`.
    Bounced = 30,
}

/// A side of a player, as it is on the screen.
#[repr(C)]
pub enum SfSide {
    /// The event has no side.
    None = 0,
    /// Its head.
    Top = 1,
    /// Its feet.
    Bottom = 2,
    /// Toward lower x.
    Left = 3,
    /// Toward higher x.
    Right = 4,
}

/// Something that happened in the last tick. Handles that its kind does not use are 0. It has the
/// tag of each thing that it names, even of one that has been removed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfEvent {
    /// An `SfEventKind`.
    pub kind: u32,
    /// The player it happened to.
    pub player: SfPlayerId,
    /// The obstacle that caused it; or, with no player, the one it happened to.
    pub obstacle: SfObstacleId,
    /// A second obstacle.
    pub other: SfObstacleId,
    /// The player that `player` touched or parted from; or a solid one, in place of an obstacle.
    pub other_player: SfPlayerId,
    /// An `SfSide`: that of `player` which landed, bumped or touched.
    pub side: u32,
    /// The speed that a landing, a bounce or a bump took, in px/tick.
    pub speed: f32,
    /// Which tile, if `obstacle` is a tile map.
    pub tile: SfTileCell,
    /// The tag of `player`.
    pub player_tag: u64,
    /// The tag of `obstacle`. That of a tile's kind is in `tile`.
    pub obstacle_tag: u64,
    /// The tag of `other`.
    pub other_tag: u64,
    /// The tag of `other_player`.
    pub other_player_tag: u64,
}

impl From<&Event> for SfEvent {
    fn from(event: &Event) -> Self {
        Self {
            kind: event.kind as u32,
            player: event.player.into(),
            obstacle: event.obstacle.into(),
            other: event.other.into(),
            other_player: event.other_player.into(),
            side: event.side.map_or(SfSide::None as u32, |side| SfSide::Top as u32 + side as u32),
            speed: event.speed,
            tile: event.tile.into(),
            player_tag: event.player_tag,
            obstacle_tag: event.obstacle_tag,
            other_tag: event.other_tag,
            other_player_tag: event.other_player_tag,
        }
    }
}

/// Lists what happened in the last tick. First come the host's kills; then what happened to players,
/// by their indices; to obstacles; who entered and left sensors; touches; and whom sensors killed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_events(
    world: Option<&SfWorld>,
    out: *mut SfEvent,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { Room::new(out, size, capacity) }?.list(world.events(), count))
}

/// The name of an `SfEventKind`, such as `"left_world"`; empty for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn sf_event_kind_name(kind: u32) -> *const c_char {
    name_of!(EventKind, kind)
}
