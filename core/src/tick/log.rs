//! Events as the tick records them: by index and key, in whatever order the work was done.

use crate::EventKind;
use crate::lanes::{Mask, Words};
use crate::store::key;

/// Sorting these gives the order that the host sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Note {
    /// The player's index, or `NOBODY`.
    pub player: u32,
    pub kind: EventKind,
    pub obstacle: u32,
    pub other: u32,
}

impl Note {
    pub const NOBODY: u32 = u32::MAX;

    pub fn about_obstacle(kind: EventKind, obstacle: u32, other: u32) -> Self {
        Self { player: Self::NOBODY, kind, obstacle, other }
    }
}

/// Takes notes about one block of players.
pub(crate) struct Log<'a> {
    pub notes: &'a mut Vec<Note>,
    pub players: Words,
}

impl Log<'_> {
    const NOTHING: Words = Words::splat(key::NONE);

    #[inline(always)]
    pub fn note(&mut self, kind: EventKind, lanes: Mask) {
        self.note_between(kind, lanes, Self::NOTHING, Self::NOTHING);
    }

    #[inline(always)]
    pub fn note_with(&mut self, kind: EventKind, lanes: Mask, obstacle: Words) {
        self.note_between(kind, lanes, obstacle, Self::NOTHING);
    }

    #[inline(always)]
    pub fn note_between(&mut self, kind: EventKind, lanes: Mask, obstacle: Words, other: Words) {
        for lane in lanes.lanes() {
            let (player, obstacle, other) =
                (self.players.get(lane), obstacle.get(lane), other.get(lane));
            self.notes.push(Note { player, kind, obstacle, other });
        }
    }
}
