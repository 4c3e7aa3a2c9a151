//! What happened in a tick.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use surefoot::{Event, EventKind};

use crate::memory::{Room, name_of};
use crate::status::SfStatus;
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
    /// Came down on `obstacle`.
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
    /// Began to overlap the sensor `obstacle`.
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
}

/// Something that happened in the last tick. Handles that its kind does not use are 0.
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
}

impl From<&Event> for SfEvent {
    fn from(event: &Event) -> Self {
        Self {
            kind: event.kind as u32,
            player: event.player.into(),
            obstacle: event.obstacle.into(),
            other: event.other.into(),
        }
    }
}

/// Lists what happened in the last tick: to players, by their indices; then to obstacles; then who
/// entered and left sensors.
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
