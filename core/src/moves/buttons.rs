//! The buttons of eight players.

use crate::Buttons;
use crate::lanes::{Compiled, Isa, Lanes, Mask, Select, Vector};
use crate::store::{Block, MoveState, Status};

/// Nothing is held for the dead, or for those whom the host drives.
#[derive(Clone, Copy)]
pub(crate) struct ButtonState<I = Compiled> {
    /// How hard it runs and climbs, from −1 for left and up to 1.
    pub stick: Vector<I>,
    /// −1 for left, 1 for right.
    pub steer: Lanes<I>,
    pub up: Mask<I>,
    pub down: Mask<I>,
    pub grab: Mask<I>,
    pub jump: Mask<I>,
    pub jump_pressed: Mask<I>,
    pub dash_pressed: Mask<I>,
}

#[inline(always)]
pub(crate) fn presses(block: &Block, button: Buttons) -> Mask {
    block.input.only(block.is(Status::ALIVE)).presses(button)
}

impl<I: Isa> ButtonState<I> {
    #[inline(always)]
    pub fn read(block: &Block<I>, move_state: &MoveState<I>) -> Self {
        let input = block.input.only(block.is(Status::ALIVE));
        let steer = Lanes::ONE.only(input.holds(Buttons::RIGHT))
            - Lanes::ONE.only(input.holds(Buttons::LEFT));
        let mut buttons = Self {
            stick: Vector::horizontal(steer),
            steer,
            up: input.holds(Buttons::UP),
            down: input.holds(Buttons::DOWN),
            grab: input.holds(Buttons::GRAB),
            jump: input.holds(Buttons::JUMP),
            jump_pressed: input.presses(Buttons::JUMP),
            dash_pressed: input.presses(Buttons::DASH),
        };
        buttons.stick.y = buttons.climb();
        if input.has_stick().any() {
            let Vector { x, y } = move_state.command.only(input.has_stick());
            buttons.stick.x.update(steer.is_zero(), x);
            buttons.stick.y.update(buttons.stick.y.is_zero(), y);
            buttons.steer = buttons.stick.x.sign().only(buttons.stick.x.abs().gt(Lanes::HALF));
            buttons.up |= buttons.stick.y.lt(-Lanes::HALF);
            buttons.down |= buttons.stick.y.gt(Lanes::HALF);
        }
        buttons
    }

    /// −1 for up, 1 for down.
    #[inline(always)]
    pub fn climb(&self) -> Lanes<I> {
        Lanes::ONE.only(self.down) - Lanes::ONE.only(self.up)
    }
}
