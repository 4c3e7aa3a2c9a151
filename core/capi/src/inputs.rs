//! What drives players.

use std::mem::MaybeUninit;

use surefoot::{Buttons, Input};

use crate::memory::{self, put};
use crate::status::{Result, SfStatus};
use crate::values::{SfPlayerId, SfVec2, too_high};
use crate::world::{SfWorld, edit, edit_whole, inspect};

/// Combine those that are held with `|`. The engine works out presses and releases.
#[repr(C)]
pub enum SfButton {
    /// Run left. With `RIGHT`, neither counts.
    Left = 1,
    /// Run right.
    Right = 2,
    /// Climb.
    Up = 4,
    /// Crouch, climb down or let go.
    Down = 8,
    /// Jump, on the press.
    Jump = 16,
    /// Dash, on the press.
    Dash = 32,
    /// Hold on to a wall.
    Grab = 64,
}

fn held(bits: u32) -> Result<Buttons> {
    let all = Buttons::from_bits(u8::MAX).bits();
    let known = u8::try_from(bits).ok().filter(|&bits| bits <= all);
    known.map(Buttons::from_bits).ok_or_else(|| too_high("buttons", bits as usize, all.into()))
}

/// Which field of an `SfInput` counts.
#[repr(C)]
pub enum SfInputKind {
    /// See `sf_set_buttons`.
    Buttons = 0,
    /// See `sf_set_velocity`.
    Velocity = 1,
    /// See `sf_set_stick`. The stick is in `velocity`.
    Stick = 2,
}

/// What drives one player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfInput {
    /// Whom it drives.
    pub player: SfPlayerId,
    /// An `SfInputKind`.
    pub kind: u32,
    /// Each `SfButton` that is held.
    pub buttons: u32,
    /// In px/tick; or the stick.
    pub velocity: SfVec2,
}

impl SfInput {
    fn new(player: SfPlayerId, input: Input) -> Self {
        let idle = Self { player, ..Self::default() };
        match input {
            Input::Buttons(buttons) => Self { buttons: buttons.bits().into(), ..idle },
            Input::Velocity(velocity) => {
                Self { kind: SfInputKind::Velocity as u32, velocity: velocity.into(), ..idle }
            }
            Input::Stick(stick, buttons) => {
                let (kind, buttons) = (SfInputKind::Stick as u32, buttons.bits().into());
                Self { player, kind, buttons, velocity: stick.into() }
            }
            _ => unreachable!("an input that the ABI lacks"),
        }
    }

    fn to_rust(self) -> Result<Input> {
        match self.kind {
            0 => held(self.buttons).map(Input::Buttons),
            1 => Ok(Input::Velocity(self.velocity.into())),
            2 => Ok(Input::Stick(self.velocity.into(), held(self.buttons)?)),
            kind => Err(too_high("kind", kind as usize, 2)),
        }
    }
}

/// Sets each `SfButton` that a player holds, tick after tick, until its input is set again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_buttons(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    buttons: u32,
) -> SfStatus {
    edit(world, |world| Ok(world.set_input(id.into(), held(buttons)?)?))
}

/// The same with an analog stick, whose parts are from -1 to 1. It scales running and climbing, and
/// past a half it counts as that button. A button that is held outweighs it on its axis.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_stick(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    stick: SfVec2,
    buttons: u32,
) -> SfStatus {
    edit(world, |world| Ok(world.set_input(id.into(), Input::Stick(stick.into(), held(buttons)?))?))
}

/// Drives a player at the host's own velocity, with no gravity or moves, until its input is set
/// again. Platforms still carry and push. Back on buttons, the player starts from rest.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_velocity(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    velocity: SfVec2,
) -> SfStatus {
    edit(world, |world| Ok(world.set_input(id.into(), Input::Velocity(velocity.into()))?))
}

/// Sets many inputs: all of them, or on an error none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_set_inputs(
    world: Option<&mut SfWorld>,
    inputs: *const SfInput,
    count: usize,
) -> SfStatus {
    edit_whole(world, |world| {
        world.inputs.clear();
        // SAFETY: the crate's contract.
        for input in unsafe { memory::slice("inputs", inputs, count) }? {
            world.inputs.push((input.player.into(), input.to_rust()?));
        }
        Ok(world.engine.set_inputs(&world.inputs)?)
    })
}

/// What drives a player.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_input(
    world: Option<&SfWorld>,
    id: SfPlayerId,
    out: Option<&mut MaybeUninit<SfInput>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, SfInput::new(id, world.input(id.into())?)))
}
