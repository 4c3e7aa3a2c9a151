//! Players, one at a time.

use surefoot::{Contacts, Counters, Input, Player, PlayerDef, PlayerId, Shape, TuningId, Vec2};

use super::World;
use crate::arguments::Control;
use crate::results::Void;

methods! { World, |world|
    /// Adds a player, and sets it down on ground that is within `snap_distance` below.
    addPlayer(def: PlayerDef) -> PlayerId => world.add_player(&def)?;
    /// Removes a player, living or dead.
    removePlayer(id: PlayerId) -> Void => world.remove_player(id)?;
    /// A player as it is now.
    player(id: PlayerId) -> Player => world.player(id)?;
    /// Every player, living or dead, by index. For a crowd, use `positions`.
    players() -> Vec<Player> => world.players().collect();
    /// What a player touches.
    contacts(id: PlayerId) -> Contacts => world.contacts(id)?;
    /// How far a player's moves have got.
    counters(id: PlayerId) -> Counters => world.counters(id)?;

    /// Sets what drives a player, until it is set again: `Buttons`, a stick or a velocity.
    setInput(id: PlayerId, input: Control) -> Void => world.set_input(id, input.0)?;
    /// What drives a player.
    input(id: PlayerId) -> Input => world.input(id)?;
    /// Adds to a living player's velocity, as a spring or a blow does.
    addImpulse(id: PlayerId, impulse: Vec2) -> Void => world.add_impulse(id, impulse)?;
    /// Replaces the whole of a living player's velocity.
    setPlayerVelocity(id: PlayerId, velocity: Vec2) -> Void =>
        world.set_player_velocity(id, velocity)?;
    /// Sends a living player up as a jump of this speed would.
    launchPlayer(id: PlayerId, speed: f32) -> Void => world.launch_player(id, speed)?;
    /// Gives a player back its air jumps and its dash.
    restoreAirMoves(id: PlayerId) -> Void => world.restore_air_moves(id)?;

    /// Puts a living player somewhere else. It keeps its velocity.
    teleportPlayer(id: PlayerId, position: Vec2) -> Void => world.teleport_player(id, position)?;
    /// Starts a player afresh, whether or not it was dead.
    revivePlayer(id: PlayerId, position: Vec2) -> Void => world.revive_player(id, position)?;
    /// Kills a living player. The next tick reports it.
    killPlayer(id: PlayerId) -> Void => world.kill_player(id)?;

    /// Gives a player a new standing collider, and shifts it by as little as makes that fit.
    setPlayerCollider(id: PlayerId, size: Vec2, shape: Shape) -> Void =>
        world.set_player_collider(id, size, shape)?;
    /// Gives a player another tuning.
    setPlayerTuning(id: PlayerId, tuning: TuningId) -> Void => world.set_player_tuning(id, tuning)?;
    /// Changes the layers that a player meets.
    setPlayerMask(id: PlayerId, mask: u32) -> Void => world.set_player_mask(id, mask)?;
    /// Changes the layers that a player is on.
    setPlayerLayers(id: PlayerId, layers: u32) -> Void => world.set_player_layers(id, layers)?;
    /// Changes the layers of the players whose touch a player reports.
    setPlayerSenses(id: PlayerId, senses: u32) -> Void => world.set_player_senses(id, senses)?;
    /// Changes whether the ticks keep a player's `ledge_left` and `ledge_right`.
    setPlayerWatchesLedges(id: PlayerId, watches: bool) -> Void =>
        world.set_player_watches_ledges(id, watches)?;
    /// Makes a player an obstacle to the bodies whose masks have its layers, or no longer one.
    setPlayerSolid(id: PlayerId, solid: bool) -> Void => world.set_player_solid(id, solid)?;
    /// Gives a player another tag.
    setPlayerTag(id: PlayerId, tag: u64) -> Void => world.set_player_tag(id, tag)?;
}
