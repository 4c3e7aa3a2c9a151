//! The stable id of an obstacle.

use bytemuck::{Pod, Zeroable};

use super::ObstacleKind;

/// An obstacle's kind and then its index: a handle without its generation. Ties, events and the
/// checksum go by the order of keys, which is by kind and then by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Key(u32);

impl Key {
    const KIND_SHIFT: u32 = 24;
    pub const INDEX_MASK: u32 = (1 << Self::KIND_SHIFT) - 1;
    pub const KIND_MASK: u32 = 7 << Self::KIND_SHIFT;
    /// No obstacle. It sorts after every other key.
    pub const NONE: Self = Self(Self::KIND_MASK | Self::INDEX_MASK);

    #[inline(always)]
    pub const fn new(kind: ObstacleKind, index: u32) -> Self {
        Self((kind as u32) << Self::KIND_SHIFT | index)
    }

    /// A player, as an obstacle. Players sort after every kind of obstacle.
    #[inline(always)]
    pub const fn player(index: u32) -> Self {
        Self((ObstacleKind::ALL.len() as u32) << Self::KIND_SHIFT | index)
    }

    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & Self::INDEX_MASK) as usize
    }

    /// `None` for a player, and for no obstacle.
    #[inline(always)]
    pub fn kind(self) -> Option<ObstacleKind> {
        ObstacleKind::ALL.get(self.kind_number()).copied()
    }

    #[inline(always)]
    pub(super) const fn kind_number(self) -> usize {
        (self.0 >> Self::KIND_SHIFT) as usize
    }

    #[inline(always)]
    pub const fn is(self, kind: ObstacleKind) -> bool {
        self.kind_number() == kind as usize
    }

    #[inline(always)]
    pub const fn is_player(self) -> bool {
        self.kind_number() == ObstacleKind::ALL.len()
    }

    #[inline(always)]
    pub const fn is_none(self) -> bool {
        self.0 == Self::NONE.0
    }

    #[inline(always)]
    pub const fn is_some(self) -> bool {
        !self.is_none()
    }
}
