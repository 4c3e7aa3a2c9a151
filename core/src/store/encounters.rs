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

impl Encounters {
    pub fn retag_player(&mut self, id: PlayerId, tag: u64) {
        let inside = self.occupants.iter_mut().map(|it| &mut it.player);
        let touching = self.touches.iter_mut().flat_map(|it| [&mut it.player, &mut it.other]);
        let all = inside.chain(touching).chain(&mut self.killed);
        all.filter(|it| it.id == id).for_each(|it| it.tag = tag);
    }

    pub fn retag_sensor(&mut self, id: ObstacleId, tag: u64) {
        self.occupants.iter_mut().filter(|it| it.sensor == id).for_each(|it| it.tag = tag);
    }
}
