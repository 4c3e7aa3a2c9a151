//! What a player is, and what it is doing, as bits.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Column, Isa, Mask, Select, Words};

/// A player's flags, and its [`Move`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Status(u32);

bitflags::bitflags! {
    impl Status: u32 {
        /// Every kernel tests it, and the sign bit takes the fewest instructions.
        const ALIVE = 1 << 31;
        const GROUNDED = 1 << 1;
        const CAPSULE = 1 << 2;
        const FACES_LEFT = 1 << 3;
        /// The ground has a conveyor or a grip.
        const ON_MATERIAL = 1 << 4;
        /// It is rising from a jump that a release would cut short.
        const JUMPING = 1 << 5;
        /// It has dashed during this stay in the air.
        const DASH_SPENT = 1 << 6;
        /// It is not in its standing collider.
        const LOW = 1 << 7;
        /// A push from below has landed it in this tick.
        const LIFTED = 1 << 8;
        /// The bits that hold its [`Move`].
        const MOVE = 7 << Move::SHIFT;
        /// The bit of `MOVE` that is set in the holds.
        const HOLDING = 4 << Move::SHIFT;
        /// It touched a wall at the end of the last tick.
        const WALL_LEFT = 1 << 12;
        const WALL_RIGHT = 1 << 13;
        /// Its drift is from a wall jump, so steering takes over from it.
        const WALL_JUMPED = 1 << 14;
        /// It pushed a crate at the end of the last tick.
        const PUSHING = 1 << 26;
        /// A wall or a ceiling stopped its last move.
        const STOPPED_LEFT = 1 << 20;
        const STOPPED_RIGHT = 1 << 21;
        const STOPPED_ABOVE = 1 << 22;
        const STOPPED = 7 << 20;
        /// The ground ends at its feet. Only a player who watches for that has these.
        const LEDGE_LEFT = 1 << 23;
        const LEDGE_RIGHT = 1 << 24;
        const WATCHES_LEDGES = 1 << 25;
        /// The host has put it in its place since the last tick, so its touches there are yet to begin.
        const PLACED = 1 << 29;
        /// It keeps pace with a one-way that it has dropped through, though that sinks too fast.
        const DROPPING = 1 << 15;
        /// It has no gravity in the next tick.
        const SKIPS_GRAVITY = 1 << 16;
        /// The way of its dash, if that is not only the way that it faces.
        const DASH_UP = 1 << 17;
        const DASH_DOWN = 1 << 18;
        const DASH_UPRIGHT = 1 << 19;

        /// It is an obstacle to other bodies.
        const SOLID = 1 << 27;

        /// What outlives a death.
        const LASTING = Self::CAPSULE.bits() | Self::FACES_LEFT.bits() | Self::WATCHES_LEDGES.bits() | Self::SOLID.bits();
    }
}

/// The move that a player is in. The last three are the holds, which share `Status::HOLDING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    /// Standing, running, crouching or in the air.
    None,
    Dash,
    Slide,
    WallSlide,
    WallGrab,
    Ledge,
    Ladder,
}

impl Move {
    const SHIFT: u32 = 9;

    #[inline(always)]
    pub const fn status(self) -> Status {
        Status((self as u32) << Self::SHIFT)
    }
}

impl Status {
    #[inline(always)]
    pub fn current_move(self) -> Move {
        match (self & Self::MOVE).0 >> Move::SHIFT {
            1 => Move::Dash,
            2 => Move::Slide,
            3 => Move::WallSlide,
            4 => Move::WallGrab,
            5 => Move::Ledge,
            6 => Move::Ladder,
            _ => Move::None,
        }
    }
}

impl<I: Isa> Column<Status, I> {
    /// Where all of `flags` are set.
    #[inline(always)]
    pub fn has(self, flags: Status) -> Mask<I> {
        self.words().has(flags.0)
    }

    /// Where none of `flags` is set.
    #[inline(always)]
    pub fn lacks(self, flags: Status) -> Mask<I> {
        self.words().field_is(flags.0, 0)
    }

    /// Where those of the `field` flags that are set are just `flags`.
    #[inline(always)]
    pub fn matches(self, field: Status, flags: Status) -> Mask<I> {
        self.words().field_is(field.0, flags.0)
    }

    #[inline(always)]
    pub fn is_in(self, current: Move) -> Mask<I> {
        self.words().field_is(Status::MOVE.0, current.status().0)
    }

    #[inline(always)]
    pub fn insert(&mut self, lanes: Mask<I>, flags: Status) {
        self.update(lanes, Self::from_words(self.words() | Words::splat(flags.0)));
    }

    #[inline(always)]
    pub fn remove(&mut self, lanes: Mask<I>, flags: Status) {
        self.update(lanes, Self::from_words(self.words() & Words::splat(!flags.0)));
    }

    /// Sets `flags` in `lanes`, and clears them in the rest.
    #[inline(always)]
    pub fn assign(&mut self, flags: Status, lanes: Mask<I>) {
        let mut words = self.words();
        words.assign(flags.0, lanes);
        *self = Self::from_words(words);
    }
}
