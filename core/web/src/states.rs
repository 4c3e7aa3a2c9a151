//! States, which are their bytes in JavaScript.

use serde::Serialize;
use surefoot::{ObstacleId, ObstacleState, PlayerId, PlayerState, TuningId, Vec2};

use crate::arrays::Uint8Array;
use crate::results::Void;
use crate::world::World;

methods! { World, |world|
    /// All that a player's future depends on, in at most 160 bytes that any build can read.
    playerState(id: PlayerId) -> Uint8Array => Uint8Array(world.player_state(id)?.to_bytes());
    /// Overwrites all of a player but its handle and tag.
    setPlayerState(id: PlayerId, state: Uint8Array) -> Void =>
        world.set_player_state(id, &PlayerState::from_bytes(&state.0)?)?;
    /// Adds a player that has this state, such as one who comes in from another room.
    addPlayerFromState(state: Uint8Array; tag: u64) -> PlayerId =>
        world.add_player_from_state(&PlayerState::from_bytes(&state.0)?, tag)?;
    /// The state of a platform or crate.
    obstacleState(id: ObstacleId) -> Uint8Array => Uint8Array(world.obstacle_state(id)?.to_bytes());
    /// Overwrites the state of a platform or crate.
    setObstacleState(id: ObstacleId, state: Uint8Array) -> Void =>
        world.set_obstacle_state(id, &ObstacleState::from_bytes(&state.0)?)?;
    /// The platforms and crates whose states a server must send after the last tick.
    unpredictableObstacles() -> Vec<ObstacleId> => {
        let mut found = Vec::new();
        world.unpredictable_obstacles(&mut found);
        found
    };
}

/// What a state says of the world that it came from.
#[derive(Serialize)]
pub struct StateSummary {
    /// The top-left corner of its bounding box.
    pub position: Vec2,
    /// The obstacle that it stands on or hangs from.
    pub support: Option<ObstacleId>,
    /// The solid player that it stands on or hangs from.
    pub support_player: Option<PlayerId>,
    /// A player's tuning.
    pub tuning: Option<TuningId>,
}

functions! {
    /// The place and the handles in a player's state.
    readPlayerState(state: Uint8Array) -> StateSummary => {
        let state = PlayerState::from_bytes(&state.0)?;
        let (support, support_player) = (state.support(), state.support_player());
        let tuning = Some(state.tuning());
        StateSummary { position: state.position(), support, support_player, tuning }
    };
    /// The place and the support in the state of a platform or crate.
    readObstacleState(state: Uint8Array) -> StateSummary => {
        let state = ObstacleState::from_bytes(&state.0)?;
        let (support, support_player) = (state.support(), state.support_player());
        StateSummary { position: state.position(), support, support_player, tuning: None }
    };
    /// A player's state for another world: shifted, with the handles that its support and tuning
    /// have there. A support that is a player goes last.
    movePlayerState(
        state: Uint8Array, shift: Vec2, support: Option<ObstacleId>, tuning: TuningId;
        supportPlayer: Option<PlayerId>
    ) -> Uint8Array => {
        let state = PlayerState::from_bytes(&state.0)?;
        let state = state.shifted(shift).with_support(support).with_tuning(tuning);
        Uint8Array(supportPlayer.map_or(state, |id| state.with_support_player(id)).to_bytes())
    };
    /// The same for the state of a platform or crate.
    moveObstacleState(
        state: Uint8Array, shift: Vec2, support: Option<ObstacleId>;
        supportPlayer: Option<PlayerId>
    ) -> Uint8Array => {
        let state = ObstacleState::from_bytes(&state.0)?.shifted(shift).with_support(support);
        Uint8Array(supportPlayer.map_or(state, |id| state.with_support_player(id)).to_bytes())
    };
}
