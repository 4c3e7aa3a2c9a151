//! The buttons of eight players.

use crate::Buttons;
use crate::lanes::{Lanes, Mask, Words};
use crate::store::{Block, status};

/// Nothing is held for the dead, or for those whom the host drives.
#[derive(Clone, Copy)]
pub(super) struct Pad {
    /// −1 for left, 1 for right.
    pub steer: Lanes,
    pub up: Mask,
    pub down: Mask,
    pub grab: Mask,
    pub jump: Mask,
    pub jump_pressed: Mask,
    pub dash_pressed: Mask,
}

#[inline(always)]
fn holds(block: &Block, button: Buttons) -> Mask {
    block.is(status::ALIVE | u32::from(button.bits()))
}

#[inline(always)]
fn presses(block: &Block, button: Buttons) -> Mask {
    let now = status::ALIVE | u32::from(button.bits());
    block.status.field_is(now | u32::from(button.bits()) << status::WAS_HELD_SHIFT, now)
}

#[inline(always)]
pub(crate) fn presses_jump(block: &Block) -> Mask {
    presses(block, Buttons::JUMP)
}

impl Pad {
    #[inline(always)]
    pub fn read(block: &Block) -> Self {
        let held = |button| holds(block, button);
        Self {
            steer: Lanes::ONE.only(held(Buttons::RIGHT)) - Lanes::ONE.only(held(Buttons::LEFT)),
            up: held(Buttons::UP),
            down: held(Buttons::DOWN),
            grab: held(Buttons::GRAB),
            jump: held(Buttons::JUMP),
            jump_pressed: presses_jump(block),
            dash_pressed: presses(block, Buttons::DASH),
        }
    }

    /// −1 for up, 1 for down.
    #[inline(always)]
    pub fn climb(&self) -> Lanes {
        Lanes::ONE.only(self.down) - Lanes::ONE.only(self.up)
    }

    /// Makes this tick's buttons the last tick's.
    #[inline(always)]
    pub fn remember(block: &mut Block) {
        let held = (block.status & Words::splat(status::HELD)).shift_left(status::WAS_HELD_SHIFT);
        let remembered =
            block.status & Words::splat(!(status::HELD << status::WAS_HELD_SHIFT)) | held;
        block.status = block.is(status::ALIVE).select(remembered, block.status);
    }
}
