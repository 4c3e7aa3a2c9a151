//! The scalar reference as a world for a runner.

use surefoot::{
    Config, Input, Jobs, ObstacleId, ObstacleKind, PlayerDef, PlayerId, State, Tuning, TuningId,
    Vec2,
};
use surefoot_scene::engine::{EngineError, EngineEvent, ObstacleDef};
use surefoot_scene::{CrateFrame, Engine, PlayerFrame};

use crate::{Player, World};

fn lacks<T>(what: &str) -> Result<T, EngineError> {
    Err(format!("the scalar reference runs box scenes only, and has no {what}").into())
}

impl Engine for World {
    const BACKEND: &'static str = "scalar";
    type Snapshot = Option<Self>;

    fn new(config: Config) -> Result<Self, EngineError> {
        Ok(Self::new(config)?)
    }

    fn add_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, EngineError> {
        Ok(self.add_tuning(tuning)?)
    }

    fn add_obstacle(&mut self, def: ObstacleDef<'_>) -> Result<ObstacleId, EngineError> {
        match def {
            ObstacleDef::Tiles(def) => Ok(self.add_tile_map(def)?),
            ObstacleDef::Solid(def) => Ok(self.add_solid(def)?),
            ObstacleDef::Platform(def) => Ok(self.add_platform(def)?),
            ObstacleDef::Ladder(_) => lacks("ladders"),
            ObstacleDef::Sensor(_) => lacks("sensors"),
            ObstacleDef::Crate(_) => lacks("crates"),
        }
    }

    fn add_player(&mut self, def: &PlayerDef) -> Result<PlayerId, EngineError> {
        Ok(self.add_player(def)?)
    }

    fn try_revive_player(&mut self, id: PlayerId, position: Vec2) -> bool {
        self.revive_player(id, position).is_ok()
    }

    fn set_inputs(&mut self, inputs: &[(PlayerId, Input)]) -> Result<(), EngineError> {
        Ok(self.set_inputs(inputs)?)
    }

    fn check_control_support() -> Result<(), EngineError> {
        lacks("impulses, sticks or `set_velocity`")
    }

    fn add_impulse(&mut self, _: PlayerId, _: Vec2) -> Result<(), EngineError> {
        Self::check_control_support()
    }

    fn set_player_velocity(&mut self, _: PlayerId, _: Vec2) -> Result<(), EngineError> {
        Self::check_control_support()
    }

    fn step_with(&mut self, _: Option<&dyn Jobs>) {
        self.step();
    }

    fn player_frame(&self, id: PlayerId) -> Option<PlayerFrame> {
        let Player { position, size, velocity, alive, grounded, support, .. } = *self.player(id);
        let state = if grounded { State::Ground } else { State::Air };
        let riding = alive && support.is_some_and(|id| id.kind() == ObstacleKind::Platform);
        let mut frame = PlayerFrame::default();
        (frame.position, frame.size, frame.velocity) = (position, size, velocity);
        (frame.alive, frame.grounded, frame.state, frame.riding) = (alive, grounded, state, riding);
        Some(frame)
    }

    fn obstacle_frame(&self, id: ObstacleId) -> Option<CrateFrame> {
        let mut frame = CrateFrame::default();
        (frame.position, frame.alive) = (self.position(id), true);
        Some(frame)
    }

    fn stands_on_slope(&self, _: PlayerId) -> bool {
        false
    }

    fn engine_events(&self) -> impl Iterator<Item = EngineEvent> {
        self.events().iter().map(|event| EngineEvent {
            kind: event.kind,
            player: event.player,
            obstacle: event.obstacle,
            other: event.other,
            other_player: None,
            side: event.side,
            speed: event.speed,
            tile: event.tile,
        })
    }

    fn save(&self, into: &mut Self::Snapshot) {
        *into = Some(self.clone());
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        snapshot.iter().for_each(|saved| self.clone_from(saved));
    }
}
