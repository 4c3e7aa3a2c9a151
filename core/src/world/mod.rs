//! The world and its public methods. They validate, then edit the stores or run the tick.

mod debug_draw;
mod free_spot;
mod obstacles;
mod players;
mod queries;
mod tiles;
mod tunings;
mod validate;

pub use debug_draw::{DebugKind, DebugShape};

use crate::api::Inline;
use crate::api::validate::Validator;
use crate::collide::Rules;
use crate::moves::{TuningEntry, Tunings};
use crate::store::{Obstacles, Players};
use crate::tick::{Occupants, Scratch};
use crate::{Config, Error, Event, Jobs, Tuning};

/// Players and obstacles, and the tick that moves them.
///
/// A world has no threads, I/O or global state, so any number can run side by side. Every method
/// that takes `&self` can be called from many threads at once. A method that returns an error has
/// changed nothing.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) rules: Rules,
    pub(crate) tick: u64,
    pub(crate) tunings: Tunings,
    pub(crate) players: Players,
    pub(crate) obstacles: Obstacles,
    pub(crate) occupants: Occupants,
    pub(crate) events: Vec<Event>,
    pub(crate) scratch: Scratch,
}

impl Default for World {
    fn default() -> Self {
        Self::with_valid(Config::default())
    }
}

impl World {
    /// An empty world.
    pub fn new(config: Config) -> Result<Self, Error> {
        crate::api::validate::config(config).map(Self::with_valid)
    }

    fn with_valid(config: Config) -> Self {
        let mut tunings = Tunings::default();
        tunings.insert(TuningEntry::new(Tuning::classic(), 0));
        Self {
            rules: Rules::new(config),
            tick: 0,
            tunings,
            players: Players::default(),
            obstacles: Obstacles::new(&config),
            occupants: Occupants::new(),
            events: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// Its settings, as snapped to its grid.
    pub fn config(&self) -> Config {
        self.rules.config
    }

    /// How many ticks it has run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Runs one tick on the calling thread. Once its buffers have grown, it allocates nothing.
    pub fn step(&mut self) {
        self.run_tick(&Inline);
    }

    /// Runs one tick on the host's threads, to the same result as [`step`](Self::step). A world of
    /// fewer than 2,048 players is not worth waking a thread for, and never calls `jobs`.
    pub fn step_on(&mut self, jobs: &dyn Jobs) {
        self.run_tick(jobs);
    }

    /// What happened in the last tick: to players, by their indices; then to obstacles; then who
    /// entered and left sensors.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn check(&self) -> Validator {
        Validator::new(&self.rules.config)
    }
}
