//! Many players in one call, as typed arrays.

use surefoot::{Buttons, Input, PlayerId, Vec2};

use super::World;
use crate::Result;
use crate::arrays::{BigUint64Array, Float32Array, PlayerIds, Uint8Array};
use crate::results::Void;

methods! { World, |world|
    /// The handles of all players, living or dead, by index.
    playerIds() -> BigUint64Array =>
        BigUint64Array(world.players().map(|player| player.id.to_bits()).collect());
    /// The `x` and then the `y` of each of these players.
    positions(ids: PlayerIds) -> Float32Array => gather(&ids, |ids, out| world.positions(ids, out))?;
    /// The same from before the last tick, for interpolation.
    previousPositions(ids: PlayerIds) -> Float32Array =>
        gather(&ids, |ids, out| world.previous_positions(ids, out))?;

    /// Sets the `Buttons` of each of these players: of all of them, or on an error of none.
    setInputs(ids: PlayerIds, buttons: Uint8Array) -> Void => {
        ids.check_length("buttons", &buttons.0, 1)?;
        send(world, &ids, held(&buttons).map(Input::Buttons))?
    };
    /// The same with the `x` and then the `y` of each one's stick.
    setStickInputs(ids: PlayerIds, sticks: Float32Array, buttons: Uint8Array) -> Void => {
        ids.check_length("sticks", &sticks.0, 2)?;
        ids.check_length("buttons", &buttons.0, 1)?;
        let pairs = sticks.vectors().zip(held(&buttons));
        send(world, &ids, pairs.map(|(stick, buttons)| Input::Stick(stick, buttons)))?
    };
    /// Drives each of these players by a velocity, with no gravity or moves: its `x`, then its `y`.
    setVelocityInputs(ids: PlayerIds, velocities: Float32Array) -> Void => {
        ids.check_length("velocities", &velocities.0, 2)?;
        send(world, &ids, velocities.vectors().map(Input::Velocity))?
    };
}

fn held(buttons: &Uint8Array) -> impl Iterator<Item = Buttons> {
    buttons.0.iter().copied().map(Buttons::from_bits)
}

fn send(
    world: &mut surefoot::World,
    ids: &PlayerIds,
    inputs: impl Iterator<Item = Input>,
) -> Result<Void> {
    Ok(world.set_inputs(&ids.0.iter().copied().zip(inputs).collect::<Vec<_>>())?)
}

fn gather(
    ids: &PlayerIds,
    read: impl FnOnce(&[PlayerId], &mut [Vec2]) -> std::result::Result<(), surefoot::Error>,
) -> Result<Float32Array> {
    let mut positions = vec![Vec2::ZERO; ids.0.len()];
    read(&ids.0, &mut positions)?;
    Ok(Float32Array::from_vectors(&positions))
}
