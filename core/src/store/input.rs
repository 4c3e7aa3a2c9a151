//! What the host has told a player to do.

use bytemuck::{Pod, Zeroable};

use crate::Buttons;
use crate::lanes::{Column, Mask, Select, Words};

/// The buttons that are held, those that were held in the last tick, and whether the host sets the
/// velocity instead.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct InputState(u32);

impl InputState {
    const HELD: u32 = 0x7fff;
    const DRIVEN: u32 = 1 << 15;
    /// The buttons of the last tick are `HELD`, shifted left by this.
    const WAS_HELD_SHIFT: u32 = 16;
    const WAS_HELD: u32 = Self::HELD << Self::WAS_HELD_SHIFT;

    #[inline(always)]
    pub fn new(held: Buttons, was_held: Buttons, driven: bool) -> Self {
        Self(u32::from(was_held.bits()) << Self::WAS_HELD_SHIFT).with(held, driven)
    }

    /// A new input, after the same last tick.
    #[inline(always)]
    pub fn with(self, held: Buttons, driven: bool) -> Self {
        Self(self.0 & Self::WAS_HELD | u32::from(held.bits()) | (u32::from(driven) * Self::DRIVEN))
    }

    #[inline(always)]
    pub fn held(self) -> Buttons {
        Buttons::from_bits(self.0 as _)
    }

    #[inline(always)]
    pub fn was_held(self) -> Buttons {
        Buttons::from_bits((self.0 >> Self::WAS_HELD_SHIFT) as _)
    }

    #[inline(always)]
    pub fn is_driven(self) -> bool {
        self.0 & Self::DRIVEN != 0
    }
}

impl Column<InputState> {
    /// No input outside `lanes`.
    #[inline(always)]
    pub fn only(self, lanes: Mask) -> Self {
        Self::from_words(self.words() & bytemuck::cast(lanes))
    }

    #[inline(always)]
    pub fn is_driven(self) -> Mask {
        self.words().has(InputState::DRIVEN)
    }

    #[inline(always)]
    pub fn holds(self, button: Buttons) -> Mask {
        self.words().has(button.bits().into())
    }

    /// Where it is held, and was not in the last tick.
    #[inline(always)]
    pub fn presses(self, button: Buttons) -> Mask {
        let now = u32::from(button.bits());
        self.words().field_is(now | now << InputState::WAS_HELD_SHIFT, now)
    }

    /// Makes this tick's buttons the last tick's.
    #[inline(always)]
    pub fn advance(&mut self, lanes: Mask) {
        let held = self.only(lanes).words() & Words::splat(InputState::HELD);
        let rest = self.words() & Words::splat(!InputState::WAS_HELD);
        *self = Self::from_words(rest | held.shift_left(InputState::WAS_HELD_SHIFT));
    }

    /// Forgets the last tick's buttons, so that those which are held count as pressed.
    #[inline(always)]
    pub fn restart(&mut self, lanes: Mask) {
        self.update(lanes, Self::from_words(self.words() & Words::splat(!InputState::WAS_HELD)));
    }
}
