//! What one tick must remember for the next one's events. Each entry has the tags that its event
//! will need, since the things that it names may be gone by then.

use crate::{ObstacleId, PlayerId, TileCell};

/// A player, with its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tagged {
    pub id: PlayerId,
    pub tag: u64,
}

/// A player in a sensor, or in one sensor tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occupant {
    pub player: Tagged,
    pub sensor: ObstacleId,
    pub tag: u64,
    pub tile: Option<TileCell>,
}

impl Occupant {
    /// What a player's entries are sorted by: the sensor, then a tile's kind, row and column.
    #[inline]
    pub fn place(&self) -> (ObstacleId, u8, u32, u32) {
        let (kind, row, column) = self.tile.map_or((0, 0, 0), |it| (it.kind, it.row, it.column));
        (self.sensor, kind, row, column)
    }
}

/// A player who overlaps another that it senses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touch {
    pub player: Tagged,
    pub other: Tagged,
}

impl Touch {
    #[inline]
    pub fn ids(&self) -> (PlayerId, PlayerId) {
        (self.player.id, self.other.id)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Encounters {
    /// By player, and then by `place`.
    pub occupants: Vec<Occupant>,
    /// By `ids`.
    pub touches: Vec<Touch>,
    /// Those whom the host has killed since the last tick.
    pub killed: Vec<Tagged>,
}
clone_in_place!(Encounters: occupants, touches, killed);
