//! Where a record is kept.

use bytemuck::{Pod, Zeroable};

use super::Keys;
use crate::ObstacleKind;
use crate::lanes::{Column, Compiled, Isa, Words};

/// A table, and an index in it. Grids hold these. Unlike a key, a place depends on how tiles were
/// merged and on how players were sorted, so no result may depend on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Place(u32);

impl Place {
    const TABLE_SHIFT: u32 = 29;
    pub(super) const TABLES: usize = 1 << (u32::BITS - Self::TABLE_SHIFT);
    /// The first piece of terrain, which is no obstacle. It is all zeros.
    pub const NONE: Self = Self::of_piece(0);

    #[inline(always)]
    pub const fn of_piece(piece: u32) -> Self {
        Self(piece)
    }

    #[inline(always)]
    pub const fn of_platform(index: usize) -> Self {
        Self(1 << Self::TABLE_SHIFT | index as u32)
    }

    #[inline(always)]
    pub const fn of_crate(index: usize) -> Self {
        Self(2 << Self::TABLE_SHIFT | index as u32)
    }

    /// The player in this slot, as an obstacle.
    #[inline(always)]
    pub const fn of_player(slot: usize) -> Self {
        Self(3 << Self::TABLE_SHIFT | slot as u32)
    }

    /// A ladder that is a part of a platform.
    #[inline(always)]
    pub const fn of_ladder(index: usize) -> Self {
        Self(4 << Self::TABLE_SHIFT | index as u32)
    }

    #[inline(always)]
    pub const fn of_sensor(index: usize) -> Self {
        Self(5 << Self::TABLE_SHIFT | index as u32)
    }

    #[inline(always)]
    pub(super) const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(super) const fn bits(self) -> u32 {
        self.0
    }

    /// From 0 to 5: terrain, platforms, crates, players, and ladders and sensors that are parts.
    #[inline(always)]
    pub(super) const fn table(self) -> usize {
        (self.0 >> Self::TABLE_SHIFT) as usize
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & ((1 << Self::TABLE_SHIFT) - 1)) as usize
    }

    #[inline(always)]
    pub const fn is_player(self) -> bool {
        self.table() == 3
    }
}

pub(crate) type Places<I = Compiled> = Column<Place, I>;

impl<I: Isa> Places<I> {
    pub const NONE: Self = Self::from_words(Words::ZERO);

    /// `first`, and the seven places after it.
    #[inline(always)]
    pub fn starting_at(first: Place) -> Self {
        Self::from_words(Words::splat(first.0) + Words::from_fn(|lane| lane as u32))
    }

    /// The places of the platforms and crates among `keys`, and `Place::NONE` for the rest.
    #[inline(always)]
    pub fn of_movers(keys: Keys<I>) -> Self {
        let (is_platform, is_crate) =
            (keys.is(ObstacleKind::Platform), keys.is(ObstacleKind::Crate));
        let [platforms, crates] = [Place::of_platform(0).0, Place::of_crate(0).0];
        let first = is_platform.select(Words::splat(platforms), Words::splat(crates));
        Self::from_words((is_platform | is_crate).select(keys.index() | first, Words::ZERO))
    }
}
