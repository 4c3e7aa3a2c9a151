//! Events as the tick records them: by index and key, in whatever order the work was done.

use super::{Key, Keys};
use crate::EventKind;
use crate::lanes::{Mask, Words};

/// Sorting these gives the order that the host sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RawEvent {
    /// The player's index, or `NOBODY`.
    pub player: u32,
    pub kind: EventKind,
    pub obstacle: Key,
    pub other: Key,
}

impl RawEvent {
    pub const NOBODY: u32 = u32::MAX;

    pub fn about_obstacle(kind: EventKind, obstacle: Key, other: Key) -> Self {
        Self { player: Self::NOBODY, kind, obstacle, other }
    }
}

/// Collects the events of one block of players.
pub(crate) struct EventSink<'a> {
    pub raw_events: &'a mut Vec<RawEvent>,
    pub players: Words,
}

impl EventSink<'_> {
    #[inline(always)]
    pub fn emit(&mut self, kind: EventKind, lanes: Mask) {
        self.emit_between(kind, lanes, Keys::NONE, Keys::NONE);
    }

    #[inline(always)]
    pub fn emit_with(&mut self, kind: EventKind, lanes: Mask, obstacle: Keys) {
        self.emit_between(kind, lanes, obstacle, Keys::NONE);
    }

    #[inline(always)]
    pub fn emit_between(&mut self, kind: EventKind, lanes: Mask, obstacle: Keys, other: Keys) {
        for lane in lanes.lanes() {
            let (player, obstacle, other) =
                (self.players.get(lane), obstacle.get(lane), other.get(lane));
            self.raw_events.push(RawEvent { player, kind, obstacle, other });
        }
    }
}
