//! What the host has told a player to do.

use bytemuck::{Pod, Zeroable};

use crate::Buttons;
use crate::lanes::{Column, Isa, Mask, Select, Words};

/// The buttons that are held, those that were held in the last tick, and whether there is also a
/// stick, or the host sets the velocity instead.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct InputState(u32);

impl InputState {
    /// The low byte is left out: the compiler tests its end bits in narrower lanes, which is slower.
    const HELD_SHIFT: u32 = 8;
    const WAS_HELD_SHIFT: u32 = 16;
    const HELD: u32 = 0xff << Self::HELD_SHIFT;
    const WAS_HELD: u32 = 0xff << Self::WAS_HELD_SHIFT;
    const STICK: u32 = 1 << 30;
    const DRIVEN: u32 = 1 << 31;

    #[inline(always)]
    pub fn new(held: Buttons, was_held: Buttons, driven: bool) -> Self {
        Self(u32::from(was_held.bits()) << Self::WAS_HELD_SHIFT).with(held, driven)
    }

    /// A new input, after the same last tick.
    #[inline(always)]
    pub fn with(self, held: Buttons, driven: bool) -> Self {
        let held = u32::from(held.bits()) << Self::HELD_SHIFT;
        Self(self.0 & Self::WAS_HELD | held | (u32::from(driven) * Self::DRIVEN))
    }

    #[inline(always)]
    pub fn with_stick(self, has_stick: bool) -> Self {
        Self(self.0 | (u32::from(has_stick) * Self::STICK))
    }

    /// For a player whose ticks do not run: a button that is let go counts as released at once.
    pub fn released(self) -> Self {
        let held = (self.0 & Self::HELD) << (Self::WAS_HELD_SHIFT - Self::HELD_SHIFT);
        Self(self.0 & (held | !Self::WAS_HELD))
    }

    #[inline(always)]
    pub fn has_stick(self) -> bool {
        self.0 & Self::STICK != 0
    }

    #[inline(always)]
    pub fn held(self) -> Buttons {
        Buttons::from_bits((self.0 >> Self::HELD_SHIFT) as _)
    }

    #[inline(always)]
    pub fn is_driven(self) -> bool {
        self.0 & Self::DRIVEN != 0
    }
}

impl<I: Isa> Column<InputState, I> {
    /// No input outside `lanes`.
    #[inline(always)]
    pub fn only(self, lanes: Mask<I>) -> Self {
        Self::from_words(self.words() & bytemuck::cast(lanes))
    }

    #[inline(always)]
    pub fn is_driven(self) -> Mask<I> {
        self.words().has(InputState::DRIVEN)
    }

    #[inline(always)]
    pub fn has_stick(self) -> Mask<I> {
        self.words().has(InputState::STICK)
    }

    #[inline(always)]
    pub fn holds(self, button: Buttons) -> Mask<I> {
        self.words().has(u32::from(button.bits()) << InputState::HELD_SHIFT)
    }

    /// Where it was held in the last tick.
    #[inline(always)]
    pub fn held_before(self, button: Buttons) -> Mask<I> {
        self.words().has(u32::from(button.bits()) << InputState::WAS_HELD_SHIFT)
    }

    /// Where it is held, and was not in the last tick.
    #[inline(always)]
    pub fn presses(self, button: Buttons) -> Mask<I> {
        let bits = u32::from(button.bits());
        let (now, before) = (bits << InputState::HELD_SHIFT, bits << InputState::WAS_HELD_SHIFT);
        self.words().field_is(now | before, now)
    }

    /// Makes this tick's buttons the last tick's.
    #[inline(always)]
    pub fn advance(&mut self, lanes: Mask<I>) {
        let held = self.words() & Words::splat(InputState::HELD);
        let rest = self.words() & Words::splat(!InputState::WAS_HELD);
        let was_held = held.shift_left(InputState::WAS_HELD_SHIFT - InputState::HELD_SHIFT);
        self.update(lanes, Self::from_words(rest | was_held));
    }
}
