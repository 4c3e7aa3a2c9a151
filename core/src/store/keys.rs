//! Keys in lanes, and keys with flags.

use bytemuck::{Pod, Zeroable};

use crate::ObstacleKind;
use crate::api::Key;
use crate::lanes::{Column, Compiled, Isa, Mask, Words};

pub(crate) type Keys<I = Compiled> = Column<Key, I>;

impl<I: Isa> Keys<I> {
    pub const NONE: Self = Self::from_words(Words::splat(Key::NONE.bits()));

    #[inline(always)]
    pub fn is_none(self) -> Mask<I> {
        self.eq(Self::NONE)
    }

    #[inline(always)]
    pub fn is_some(self) -> Mask<I> {
        self.lt(Self::NONE)
    }

    #[inline(always)]
    pub fn is(self, kind: ObstacleKind) -> Mask<I> {
        self.with_no_flags().is(kind)
    }

    #[inline(always)]
    pub fn of_players(indices: Words<I>) -> Self {
        Self::from_words(indices | Words::splat(Key::player(0).bits()))
    }

    /// Crates and players. It may also hold for no obstacle.
    #[inline(always)]
    pub fn is_body(self) -> Mask<I> {
        Words::splat(Key::new(ObstacleKind::Crate, 0).bits() - 1).lt(self.words())
    }

    #[inline(always)]
    pub fn is_player(self) -> Mask<I> {
        self.words().field_is(Key::KIND_MASK, Key::player(0).bits())
    }

    #[inline(always)]
    pub fn lt(self, other: Self) -> Mask<I> {
        self.words().lt(other.words())
    }

    #[inline(always)]
    pub fn index(self) -> Words<I> {
        self.words() & Words::splat(Key::INDEX_MASK)
    }

    #[inline(always)]
    pub fn with_no_flags(self) -> FlaggedKeys<I> {
        FlaggedKeys::from_words(self.words())
    }
}

bitflags::bitflags! {
    /// What kernels need to know of every candidate. These use the bits above a [`Key`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u32 {
        const ONE_WAY = 1 << 27;
        const POLYGON = 1 << 28;
        /// It has a conveyor, a grip or a bounce.
        const HAS_MATERIAL = 1 << 29;
        const LADDER = 1 << 30;
        const SENSOR = 1 << 31;
        /// A sensor that kills. Sensors have a grid of their own, so no move takes one for a ladder.
        const DEADLY = Self::SENSOR.bits() | Self::LADDER.bits();
    }
}

const _: () = assert!(Flags::all().bits() & Key::NONE.bits() == 0);

/// An obstacle's key and flags, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct FlaggedKey(u32);

impl FlaggedKey {
    pub const NONE: Self = Self::new(Key::NONE, Flags::empty());

    #[inline(always)]
    pub const fn new(key: Key, flags: Flags) -> Self {
        Self(key.bits() | flags.bits())
    }

    #[inline(always)]
    pub const fn key(self) -> Key {
        Key::from_bits(self.0 & Key::NONE.bits())
    }

    #[inline(always)]
    pub const fn with(self, flags: Flags) -> Self {
        Self(self.0 | flags.bits())
    }

    /// With `flags` set or cleared.
    #[inline(always)]
    pub const fn with_only_if(self, flags: Flags, are_set: bool) -> Self {
        Self(if are_set { self.0 | flags.bits() } else { self.0 & !flags.bits() })
    }

    /// Whether all of `flags` are set.
    #[inline(always)]
    pub const fn has(self, flags: Flags) -> bool {
        self.0 & flags.bits() == flags.bits()
    }
}

impl From<Key> for FlaggedKey {
    fn from(key: Key) -> Self {
        Self::new(key, Flags::empty())
    }
}

pub(crate) type FlaggedKeys<I = Compiled> = Column<FlaggedKey, I>;

impl<I: Isa> FlaggedKeys<I> {
    pub const NONE: Self = Self::from_words(Words::splat(FlaggedKey::NONE.0));

    #[inline(always)]
    pub fn key(self) -> Keys<I> {
        Keys::from_words(self.words() & Keys::NONE.words())
    }

    /// Where all of `flags` are set.
    #[inline(always)]
    pub fn has(self, flags: Flags) -> Mask<I> {
        self.words().has(flags.bits())
    }

    /// Where none of `flags` is set.
    #[inline(always)]
    pub fn lacks(self, flags: Flags) -> Mask<I> {
        self.words().field_is(flags.bits(), 0)
    }

    /// No obstacle has no flags either.
    #[inline(always)]
    pub fn is_none(self) -> Mask<I> {
        self.eq(Self::NONE)
    }

    #[inline(always)]
    pub fn is_some(self) -> Mask<I> {
        !self.is_none()
    }

    #[inline(always)]
    pub fn is(self, kind: ObstacleKind) -> Mask<I> {
        self.words().field_is(Key::KIND_MASK, Key::new(kind, 0).bits())
    }
}
