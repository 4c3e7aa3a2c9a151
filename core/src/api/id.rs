//! Generational handles. One that outlives its thing is refused, never mistaken for another.

use std::fmt;

use bytemuck::must_cast;

use super::Key;

/// What an [`ObstacleId`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ObstacleKind {
    /// A fixed box or polygon.
    Solid,
    /// A whole tile map.
    Tiles,
    /// A climbable box whose top is one-way ground.
    Ladder,
    /// A box that stops nobody, and reports who enters and leaves it.
    Sensor,
    /// A moving box or polygon.
    Platform,
    /// A box that falls, rides and is pushed.
    Crate,
}

impl ObstacleKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Solid, Self::Tiles, Self::Ladder, Self::Sensor, Self::Platform, Self::Crate];
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($key:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            /// The stable id: ties, events and the checksum go by it.
            pub(crate) key: $key,
            pub(crate) generation: u32,
        }

        #[cfg(feature = "serde")]
        super::serde_as_bits!($name: u64, to_bits);

        impl $name {
            /// The handle as a number, to store or send. A world never gives out 0.
            pub const fn to_bits(self) -> u64 {
                (self.generation as u64) << 32 | must_cast::<_, u32>(self.key) as u64
            }

            /// The inverse of [`to_bits`](Self::to_bits). Any other number gives a stale handle.
            pub const fn from_bits(bits: u64) -> Self {
                Self { key: must_cast(bits as u32), generation: (bits >> 32) as u32 }
            }

            /// A small number that no other thing of its kind has while this one exists, for
            /// indexing the host's own arrays. Until something is removed, it counts up from 0.
            pub const fn index(self) -> usize {
                (self.to_bits() as u32 & Key::INDEX_MASK) as usize
            }
        }
    };
}

handle! {
    /// A player in a world.
    PlayerId(u32)
}
handle! {
    /// A [`Tuning`](crate::Tuning) in a world, which any number of players may share.
    TuningId(u32)
}
handle! {
    /// Anything in a world that is not a player: see [`ObstacleKind`].
    ObstacleId(Key)
}

impl TuningId {
    /// The tuning that every world starts with, [`Tuning::classic`](crate::Tuning::classic).
    pub const DEFAULT: Self = Self { key: 0, generation: 1 };
}

impl ObstacleId {
    /// No obstacle: what a result has in its place when it names a player. It is always stale.
    pub const NONE: Self = Self::from_bits(0);

    /// The handle that a new world gives to the obstacle of this kind that is added after `index` others.
    pub const fn nth(kind: ObstacleKind, index: u32) -> Self {
        Self { key: Key::new(kind, index & Key::INDEX_MASK), generation: 1 }
    }

    /// A player as a support, in a state.
    pub(crate) fn of_player(id: PlayerId) -> Self {
        Self { key: Key::player(id.key & Key::INDEX_MASK), generation: id.generation }
    }

    pub(crate) fn player(self) -> Option<PlayerId> {
        self.key
            .is_player()
            .then(|| PlayerId { key: self.index() as u32, generation: self.generation })
    }

    /// What it stands for. A handle made from arbitrary bits reads as some kind, and is stale.
    pub fn kind(self) -> ObstacleKind {
        ObstacleKind::ALL[self.key.kind_number() % ObstacleKind::ALL.len()]
    }
}

impl fmt::Debug for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Player({}v{})", self.key, self.generation)
    }
}

impl fmt::Debug for TuningId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tuning({}v{})", self.key, self.generation)
    }
}

impl fmt::Debug for ObstacleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({}v{})", self.kind(), self.index(), self.generation)
    }
}
