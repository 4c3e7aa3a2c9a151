//! What a [`Runner`](super::Runner) needs of a world, and [`World`] as such a world.
//!
//! Only code that implements [`Engine`] needs this module. The trait gains methods as scenes gain
//! keys, so such code has to follow each release.

use surefoot::{
    Config, CrateDef, EventKind, Input, Jobs, ObstacleId, ObstacleKind, PlatformDef, PlayerDef,
    PlayerId, Side, SolidDef, TileMapDef, Tuning, TuningId, Vec2, World, ZoneDef,
};

use super::{CrateFrame, PlayerFrame};
use crate::Rules;

/// Why an engine refused a call. The runner turns a [`surefoot::Error`] into the scene's key.
pub type EngineError = Box<dyn std::error::Error>;

/// The parts of an [`Event`](surefoot::Event) that every engine reports.
#[derive(Clone, Copy, Debug)]
pub struct EngineEvent {
    /// What happened.
    pub kind: EventKind,
    /// The player that it happened to.
    pub player: Option<PlayerId>,
    /// The obstacle that took part.
    pub obstacle: Option<ObstacleId>,
    /// A second obstacle, as in a crush.
    pub other: Option<ObstacleId>,
    /// A second player, as in a touch.
    pub other_player: Option<PlayerId>,
    /// The player's own side.
    pub side: Option<Side>,
    /// The speed that was lost, or 0.
    pub speed: f32,
    /// The column and row, on a tile map.
    pub tile: Option<[u32; 2]>,
}

/// A definition of any obstacle.
#[derive(Clone, Copy, Debug)]
pub enum ObstacleDef<'a> {
    /// A tile map.
    Tiles(&'a TileMapDef),
    /// A solid.
    Solid(&'a SolidDef),
    /// A ladder.
    Ladder(&'a ZoneDef),
    /// A sensor.
    Sensor(&'a ZoneDef),
    /// A platform.
    Platform(&'a PlatformDef),
    /// A crate.
    Crate(&'a CrateDef),
}

/// A world that a [`Runner`](super::Runner) can run: [`World`], or another implementation of its
/// rules, such as the scalar reference in surefoot's tests.
///
/// A method with the name of one of [`World`]'s does what that one does.
pub trait Engine: Sized + Send {
    /// The instructions that it runs on, such as `"avx2"` or `"scalar"`.
    const BACKEND: &'static str;
    /// A saved state.
    type Snapshot: Default + Send;

    /// An empty world.
    fn new(config: Config) -> Result<Self, EngineError>;
    /// Adds a tuning for players to share.
    fn add_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, EngineError>;
    /// Adds an obstacle of any kind.
    fn add_obstacle(&mut self, def: ObstacleDef<'_>) -> Result<ObstacleId, EngineError>;
    /// Adds a player.
    fn add_player(&mut self, def: &PlayerDef) -> Result<PlayerId, EngineError>;
    /// Revives a player at `position`. Returns whether there was room.
    fn try_revive_player(&mut self, id: PlayerId, position: Vec2) -> bool;
    /// Sets the inputs of these players, until they are set again.
    fn set_inputs(&mut self, inputs: &[(PlayerId, Input)]) -> Result<(), EngineError>;
    /// Fails if the engine has no impulses, sticks or `set_velocity`, so that a scene with one is
    /// refused before it runs.
    fn check_control_support() -> Result<(), EngineError>;
    /// Replaces a player's velocity.
    fn set_player_velocity(&mut self, id: PlayerId, velocity: Vec2) -> Result<(), EngineError>;
    /// Adds to a player's velocity.
    fn add_impulse(&mut self, id: PlayerId, impulse: Vec2) -> Result<(), EngineError>;
    /// Answers the last tick's events by a scene's rules. It is called only if any is on.
    fn play_rules(&mut self, _: &Rules) -> Result<(), EngineError> {
        Err("this engine plays no rules".into())
    }
    /// Runs one tick, spread over `jobs` if there are any and the engine can use them.
    fn step_with(&mut self, jobs: Option<&dyn Jobs>);

    /// A player as it is now, unless it was removed.
    fn player_frame(&self, id: PlayerId) -> Option<PlayerFrame>;
    /// A platform or crate as it is now, unless it was removed.
    fn obstacle_frame(&self, id: ObstacleId) -> Option<CrateFrame>;
    /// Whether a player stands on ground that is not level.
    fn stands_on_slope(&self, id: PlayerId) -> bool;
    /// How far a platform is turned, in degrees.
    fn angle(&self, _: ObstacleId) -> f32 {
        0.0
    }
    /// What happened in the last tick.
    fn engine_events(&self) -> impl Iterator<Item = EngineEvent>;

    /// Overwrites `into` with the present state.
    fn save(&self, into: &mut Self::Snapshot);
    /// Goes back to a saved state.
    fn restore(&mut self, snapshot: &Self::Snapshot);
}

impl Engine for World {
    const BACKEND: &'static str = surefoot::BACKEND;
    type Snapshot = surefoot::Snapshot;

    fn new(config: Config) -> Result<Self, EngineError> {
        Ok(Self::new(config)?)
    }

    fn add_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, EngineError> {
        Ok(self.add_tuning(tuning)?)
    }

    fn add_obstacle(&mut self, def: ObstacleDef<'_>) -> Result<ObstacleId, EngineError> {
        Ok(match def {
            ObstacleDef::Tiles(def) => self.add_tile_map(def),
            ObstacleDef::Solid(def) => self.add_solid(def),
            ObstacleDef::Ladder(def) => self.add_ladder(def),
            ObstacleDef::Sensor(def) => self.add_sensor(def),
            ObstacleDef::Platform(def) => self.add_platform(def),
            ObstacleDef::Crate(def) => self.add_crate(def),
        }?)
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
        Ok(())
    }

    fn set_player_velocity(&mut self, id: PlayerId, velocity: Vec2) -> Result<(), EngineError> {
        Ok(self.set_player_velocity(id, velocity)?)
    }

    fn add_impulse(&mut self, id: PlayerId, impulse: Vec2) -> Result<(), EngineError> {
        Ok(self.add_impulse(id, impulse)?)
    }

    fn play_rules(&mut self, rules: &Rules) -> Result<(), EngineError> {
        Ok(super::rules::play(rules, self)?)
    }

    fn step_with(&mut self, jobs: Option<&dyn Jobs>) {
        match jobs {
            Some(jobs) => self.step_on(jobs),
            None => self.step(),
        }
    }

    fn player_frame(&self, id: PlayerId) -> Option<PlayerFrame> {
        let surefoot::Player { position, size, velocity, alive, grounded, state, support, .. } =
            self.player(id).ok()?;
        let riding = alive && support.is_some_and(|id| id.kind() == ObstacleKind::Platform);
        Some(PlayerFrame { position, size, velocity, alive, grounded, state, riding })
    }

    fn obstacle_frame(&self, id: ObstacleId) -> Option<CrateFrame> {
        let obstacle = self.obstacle(id).ok()?;
        Some(CrateFrame { position: obstacle.position, alive: obstacle.alive })
    }

    fn angle(&self, id: ObstacleId) -> f32 {
        self.obstacle(id).map_or(0.0, |obstacle| obstacle.angle)
    }

    fn stands_on_slope(&self, id: PlayerId) -> bool {
        let ground = self.contacts(id).ok().and_then(|contacts| contacts.ground);
        ground.is_some_and(|ground| ground.normal.x != 0.0)
    }

    fn engine_events(&self) -> impl Iterator<Item = EngineEvent> {
        self.events().iter().map(|event| EngineEvent {
            kind: event.kind,
            player: event.player,
            obstacle: event.obstacle,
            other: event.other,
            other_player: event.other_player,
            side: event.side,
            speed: event.speed,
            tile: event.tile.map(|tile| [tile.column, tile.row]),
        })
    }

    fn save(&self, into: &mut Self::Snapshot) {
        self.save(into);
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        self.restore(snapshot);
    }
}
