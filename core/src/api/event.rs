//! What happened in a tick.

use super::{ObstacleId, PlayerId};

/// Something that happened in the last tick. [`EventKind`] says which fields are set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Came down on `obstacle`.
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
    /// Began to overlap the sensor `obstacle`.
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
    /// too many sensors. With no `player`, it is about the crate `obstacle`.
    LimitReached = "limit_reached",
}
