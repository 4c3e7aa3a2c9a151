//! The host's part of a tick. It keeps no state: its dice are seeded by the tick.

use fastrand::Rng;
use surefoot::{Buttons, Error, Input, ObstacleKind, PlayerDef, PlayerId, Shape, Vec2, World};

use crate::level::{COLUMNS, STOREY, free_spot, number};

/// A player holds the same input for this many ticks.
const HOLD_TICKS: u64 = 18;
/// The level is edited once in this many ticks.
const EDIT_TICKS: u64 = 25;

/// A whole tick, on this thread.
pub fn play(world: &mut World) {
    edit(world);
    steer(world);
    world.step();
}

/// Gives every player its input for the next tick.
pub fn steer(world: &mut World) {
    let input = |id: PlayerId| {
        let index = id.index() as u64;
        let rng = &mut Rng::with_seed(((world.tick() + index) / HOLD_TICKS) << 32 | index);
        if index % 20 == 19 {
            return Input::Velocity(Vec2::new(number(rng, -30.0, 30.0), number(rng, -9.0, 20.0)));
        }
        let run = if rng.u32(0..2) == 0 { Buttons::LEFT } else { Buttons::RIGHT };
        let extras = [Buttons::JUMP, Buttons::DASH, Buttons::UP, Buttons::DOWN, Buttons::GRAB];
        let held = extras.into_iter().filter(|_| rng.u32(0..3) == 0);
        held.fold(run, |all, button| all | button).into()
    };
    let inputs: Vec<_> = world.players().map(|player| (player.id, input(player.id))).collect();
    world.set_inputs(&inputs).expect("the inputs are valid");
}

/// Now and then: revives the dead, replaces a player, kicks another and changes a tile.
pub fn edit(world: &mut World) {
    if world.tick().is_multiple_of(EDIT_TICKS) {
        edit_now(world, &mut Rng::with_seed(world.tick())).expect("the edits are valid");
    }
}

fn edit_now(world: &mut World, rng: &mut Rng) -> Result<(), Error> {
    /// Room for the largest player or crate.
    const ROOM: Vec2 = Vec2::new(20.0, 20.0);
    let players: Vec<_> = world.players().collect();
    for dead in players.iter().filter(|player| !player.alive) {
        world.revive_player(dead.id, free_spot(world, rng, ROOM, Shape::Box))?;
    }
    let [kicked, leaver] = [(); 2].map(|()| players[rng.u32(..players.len() as u32) as usize]);
    world.add_impulse(kicked.id, [number(rng, -9.0, 9.0), -7.0])?;
    world.remove_player(leaver.id)?;
    let mut newcomer = PlayerDef::new(free_spot(world, rng, ROOM, Shape::Box));
    (newcomer.shape, newcomer.tuning, newcomer.solid) = (leaver.shape, leaver.tuning, leaver.solid);
    world.add_player(&newcomer)?;

    for obstacle in world.obstacles().collect::<Vec<_>>() {
        if obstacle.id.kind() == ObstacleKind::Tiles {
            let (column, row) = (rng.u32(1..COLUMNS - 1), STOREY * rng.u32(1..3) - 1);
            let flipped = u8::from(world.tile(obstacle.id, column, row)? == 0);
            world.set_tile(obstacle.id, column, row, flipped)?;
        } else if !obstacle.alive {
            world.teleport_obstacle(obstacle.id, free_spot(world, rng, ROOM, Shape::Box))?;
        }
    }
    Ok(())
}
