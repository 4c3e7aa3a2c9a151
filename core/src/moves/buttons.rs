//! The buttons of eight players.

use crate::Buttons;
use crate::lanes::{Lanes, Mask};
use crate::store::{Block, Status};

/// Nothing is held for the dead, or for those whom the host drives.
#[derive(Clone, Copy)]
pub(crate) struct ButtonState {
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
pub(crate) fn presses_jump(block: &Block) -> Mask {
    block.input.only(block.is(Status::ALIVE)).presses(Buttons::JUMP)
}

impl ButtonState {
    #[inline(always)]
    pub fn read(block: &Block) -> Self {
        let input = block.input.only(block.is(Status::ALIVE));
        let held = |button| input.holds(button);
        Self {
            steer: Lanes::ONE.only(held(Buttons::RIGHT)) - Lanes::ONE.only(held(Buttons::LEFT)),
            up: held(Buttons::UP),
            down: held(Buttons::DOWN),
            grab: held(Buttons::GRAB),
            jump: held(Buttons::JUMP),
            jump_pressed: input.presses(Buttons::JUMP),
            dash_pressed: input.presses(Buttons::DASH),
        }
    }

    /// −1 for up, 1 for down.
    #[inline(always)]
    pub fn climb(&self) -> Lanes {
        Lanes::ONE.only(self.down) - Lanes::ONE.only(self.up)
    }
}
