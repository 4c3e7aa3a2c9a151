//! The scalar reference as a world for a runner.

use surefoot::{
    Config, Input, Jobs, ObstacleId, PlayerDef, PlayerId, State, Tuning, TuningId, Vec2,
};
use surefoot_reference::{Player, World};

use super::engine::{Def, Drive, RawEvent, Refusal, is_platform};
use super::{CrateFrame, Engine, PlayerFrame};

fn lacks<T>(what: &str) -> Result<T, Refusal> {
    Err(format!("the scalar reference runs box scenes only, and has no {what}").into())
}

impl Engine for World {
    const BACKEND: &'static str = "scalar";
}

impl Drive for World {
    type Snapshot = Option<Self>;

    fn create(config: Config) -> Result<Self, Refusal> {
        Ok(Self::new(config)?)
    }

    fn define_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, Refusal> {
        Ok(self.add_tuning(tuning)?)
    }

    fn place(&mut self, def: Def<'_>) -> Result<ObstacleId, Refusal> {
        match def {
            Def::Tiles(def) => Ok(self.add_tile_map(def)?),
            Def::Solid(def) => Ok(self.add_solid(def)?),
            Def::Platform(def) => Ok(self.add_platform(def)?),
            Def::Ladder(_) => lacks("ladders"),
            Def::Sensor(_) => lacks("sensors"),
            Def::Crate(_) => lacks("crates"),
        }
    }

    fn spawn(&mut self, def: &PlayerDef) -> Result<PlayerId, Refusal> {
        Ok(self.add_player(def)?)
    }

    fn try_revive(&mut self, id: PlayerId, position: Vec2) -> bool {
        self.revive_player(id, position).is_ok()
    }

    fn send(&mut self, inputs: &[(PlayerId, Input)]) -> Result<(), Refusal> {
        Ok(self.set_inputs(inputs)?)
    }

    fn allows_impulses() -> Result<(), Refusal> {
        lacks("impulses")
    }

    fn kick(&mut self, _: PlayerId, _: Vec2) -> Result<(), Refusal> {
        Self::allows_impulses()
    }

    fn advance(&mut self, _: Option<&dyn Jobs>) {
        self.step();
    }

    fn player_frame(&self, id: PlayerId) -> Option<PlayerFrame> {
        let Player { position, size, velocity, alive, grounded, support, .. } = *self.player(id);
        let state = if grounded { State::Ground } else { State::Air };
        let riding = alive && is_platform(support);
        Some(PlayerFrame { position, size, velocity, alive, grounded, state, riding })
    }

    fn obstacle_frame(&self, id: ObstacleId) -> Option<CrateFrame> {
        Some(CrateFrame { position: self.position(id), alive: true })
    }

    fn stands_on_slope(&self, _: PlayerId) -> bool {
        false
    }

    fn raw_events(&self) -> impl Iterator<Item = RawEvent> {
        self.events().iter().map(|event| (event.kind, event.player, event.obstacle, event.other))
    }

    fn store(&self, into: &mut Self::Snapshot) {
        *into = Some(self.clone());
    }

    fn recall(&mut self, snapshot: &Self::Snapshot) {
        snapshot.iter().for_each(|saved| self.clone_from(saved));
    }
}
