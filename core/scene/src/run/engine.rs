//! What a runner needs of a world, and the engine as such a world.

use surefoot::{
    Config, CrateDef, EventKind, Input, Jobs, ObstacleId, ObstacleKind, PlatformDef, PlayerDef,
    PlayerId, SolidDef, TileMapDef, Tuning, TuningId, Vec2, World, ZoneDef,
};

use super::{CrateFrame, PlayerFrame};

/// An engine's reason to refuse a call.
pub type Refusal = Box<dyn std::error::Error>;

/// An event's kind, player, obstacle and other obstacle.
pub type RawEvent = (EventKind, Option<PlayerId>, Option<ObstacleId>, Option<ObstacleId>);

/// A definition of any obstacle.
#[derive(Clone, Copy, Debug)]
pub enum Def<'a> {
    Tiles(&'a TileMapDef),
    Solid(&'a SolidDef),
    Ladder(&'a ZoneDef),
    Sensor(&'a ZoneDef),
    Platform(&'a PlatformDef),
    Crate(&'a CrateDef),
}

/// A world that a [`Runner`](super::Runner) can drive: [`World`], or the scalar reference,
/// [`surefoot_reference::World`].
pub trait Engine: Drive {
    /// The instructions that it runs on, such as `"avx2"` or `"scalar"`.
    const BACKEND: &'static str;
}

/// The calls behind [`Engine`]. Its module is private, so the list can grow.
pub trait Drive: Sized + Send {
    type Snapshot: Default + Send;

    fn create(config: Config) -> Result<Self, Refusal>;
    fn define_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, Refusal>;
    fn place(&mut self, def: Def<'_>) -> Result<ObstacleId, Refusal>;
    fn spawn(&mut self, def: &PlayerDef) -> Result<PlayerId, Refusal>;
    /// Whether there was room.
    fn try_revive(&mut self, id: PlayerId, position: Vec2) -> bool;
    fn send(&mut self, inputs: &[(PlayerId, Input)]) -> Result<(), Refusal>;
    fn allows_impulses() -> Result<(), Refusal>;
    fn kick(&mut self, id: PlayerId, impulse: Vec2) -> Result<(), Refusal>;
    fn advance(&mut self, jobs: Option<&dyn Jobs>);

    fn player_frame(&self, id: PlayerId) -> Option<PlayerFrame>;
    fn obstacle_frame(&self, id: ObstacleId) -> Option<CrateFrame>;
    fn stands_on_slope(&self, id: PlayerId) -> bool;
    fn raw_events(&self) -> impl Iterator<Item = RawEvent>;

    fn store(&self, into: &mut Self::Snapshot);
    fn recall(&mut self, snapshot: &Self::Snapshot);
}

pub(super) fn is_platform(support: Option<ObstacleId>) -> bool {
    support.is_some_and(|id| id.kind() == ObstacleKind::Platform)
}

impl Engine for World {
    const BACKEND: &'static str = surefoot::BACKEND;
}

impl Drive for World {
    type Snapshot = surefoot::Snapshot;

    fn create(config: Config) -> Result<Self, Refusal> {
        Ok(Self::new(config)?)
    }

    fn define_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, Refusal> {
        Ok(self.add_tuning(tuning)?)
    }

    fn place(&mut self, def: Def<'_>) -> Result<ObstacleId, Refusal> {
        Ok(match def {
            Def::Tiles(def) => self.add_tile_map(def),
            Def::Solid(def) => self.add_solid(def),
            Def::Ladder(def) => self.add_ladder(def),
            Def::Sensor(def) => self.add_sensor(def),
            Def::Platform(def) => self.add_platform(def),
            Def::Crate(def) => self.add_crate(def),
        }?)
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
        Ok(())
    }

    fn kick(&mut self, id: PlayerId, impulse: Vec2) -> Result<(), Refusal> {
        Ok(self.add_impulse(id, impulse)?)
    }

    fn advance(&mut self, jobs: Option<&dyn Jobs>) {
        match jobs {
            Some(jobs) => self.step_on(jobs),
            None => self.step(),
        }
    }

    fn player_frame(&self, id: PlayerId) -> Option<PlayerFrame> {
        let surefoot::Player { position, size, velocity, alive, grounded, state, support, .. } =
            self.player(id).ok()?;
        let riding = alive && is_platform(support);
        Some(PlayerFrame { position, size, velocity, alive, grounded, state, riding })
    }

    fn obstacle_frame(&self, id: ObstacleId) -> Option<CrateFrame> {
        let obstacle = self.obstacle(id).ok()?;
        Some(CrateFrame { position: obstacle.rect.position(), alive: obstacle.alive })
    }

    fn stands_on_slope(&self, id: PlayerId) -> bool {
        let ground = self.contacts(id).ok().and_then(|contacts| contacts.ground);
        ground.is_some_and(|ground| ground.normal.x != 0.0)
    }

    fn raw_events(&self) -> impl Iterator<Item = RawEvent> {
        self.events().iter().map(|event| (event.kind, event.player, event.obstacle, event.other))
    }

    fn store(&self, into: &mut Self::Snapshot) {
        self.save(into);
    }

    fn recall(&mut self, snapshot: &Self::Snapshot) {
        self.restore(snapshot);
    }
}
