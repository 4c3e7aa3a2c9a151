//! What drives a player.

use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub, SubAssign,
};

use super::Vec2;

/// The buttons that are held. They are a set, with `|`, `&`, `^`, `-` and `!`. The engine works out
/// presses and releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Buttons(u8);

impl Buttons {
    /// Nothing held.
    pub const NONE: Self = Self(0);
    /// Run left. With `RIGHT`, neither counts.
    pub const LEFT: Self = Self(1);
    /// Run right.
    pub const RIGHT: Self = Self(2);
    /// Climb.
    pub const UP: Self = Self(4);
    /// Crouch, climb down or let go.
    pub const DOWN: Self = Self(8);
    /// Jump, on the press.
    pub const JUMP: Self = Self(16);
    /// Dash, on the press.
    pub const DASH: Self = Self(32);
    /// Hold on to a wall.
    pub const GRAB: Self = Self(64);

    /// The buttons as a bit set, to store or send.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// The inverse of [`bits`](Self::bits). Bits that name no button are dropped.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 127)
    }

    /// Whether all of `buttons` are held.
    pub const fn contains(self, buttons: Self) -> bool {
        self.0 & buttons.0 == buttons.0
    }

    /// Whether any of `buttons` is held.
    pub const fn intersects(self, buttons: Self) -> bool {
        self.0 & buttons.0 != 0
    }

    /// Whether none is held.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

#[cfg(feature = "serde")]
super::serde_as_bits!(Buttons: u8, bits);

macro_rules! set_operators {
    ($($trait:ident $method:ident, $assign_trait:ident $assign:ident: $bits:expr;)*) => {$(
        impl $trait for Buttons {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                let combine: fn(u8, u8) -> u8 = $bits;
                Self(combine(self.0, other.0))
            }
        }

        impl $assign_trait for Buttons {
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

set_operators! {
    BitOr bitor, BitOrAssign bitor_assign: |a, b| a | b;
    BitAnd bitand, BitAndAssign bitand_assign: |a, b| a & b;
    BitXor bitxor, BitXorAssign bitxor_assign: |a, b| a ^ b;
    Sub sub, SubAssign sub_assign: |a, b| a & !b;
}

impl Not for Buttons {
    type Output = Self;
    fn not(self) -> Self {
        Self::from_bits(!self.0)
    }
}

/// What drives a player. It holds, tick after tick, until the host sets another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Input {
    /// The player's tuning turns these into velocity.
    Buttons(Buttons),
    /// The host's own velocity, with no gravity or moves. Platforms still carry and push. None of
    /// it lingers: back on buttons, the player starts from rest.
    Velocity(Vec2),
    /// An analog stick, with each part from −1 to 1, and buttons. It scales running and climbing, and
    /// past a half it counts as that button. A button that is held outweighs it on its axis.
    Stick(Vec2, Buttons),
}

impl Default for Input {
    fn default() -> Self {
        Self::Buttons(Buttons::NONE)
    }
}

impl From<Buttons> for Input {
    fn from(buttons: Buttons) -> Self {
        Self::Buttons(buttons)
    }
}
