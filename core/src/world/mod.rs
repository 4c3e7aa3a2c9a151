//! The world and its public methods. They validate, then edit the stores or run the tick.

mod casts;
mod contacts;
mod control;
mod debug_draw;
mod encounters;
mod free_spot;
mod groups;
mod neighbours;
mod obstacle_controls;
mod obstacles;
mod paths;
mod players;
mod queries;
mod resize;
mod search;
mod solid_players;
mod tiles;
mod tunings;
mod unpredictable;
mod validate;

pub use debug_draw::{DebugKind, DebugShape};
pub use neighbours::Neighbours;

use crate::api::Inline;
use crate::api::validate::Validator;
use crate::collide::Rules;
use crate::moves::{TuningEntry, Tunings};
use crate::store::{Encounters, LazyPlayerIndex, Obstacles, Players};
use crate::tick::{self, Options, Scratch, State};
use crate::{Config, Error, Event, Jobs, TickLog, Tuning};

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
    pub(crate) encounters: Encounters,
    pub(crate) events: Vec<Event>,
    pub(crate) scratch: Scratch,
    pub(crate) player_index: LazyPlayerIndex,
    spare_caches: contacts::SpareCaches,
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
            encounters: Encounters::default(),
            events: Vec::new(),
            scratch: Scratch::default(),
            player_index: LazyPlayerIndex::default(),
            spare_caches: contacts::SpareCaches::default(),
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
        self.step_on(&Inline);
    }

    /// Runs one tick on the host's threads, to the same result as [`step`](Self::step). A world of
    /// fewer than 2,048 players is not worth waking a thread for, and never calls `jobs`.
    pub fn step_on(&mut self, jobs: &dyn Jobs) {
        self.run_tick(Options { jobs, log: None, on_phase: &mut |_| {} });
    }

    /// Runs one tick on the calling thread, to the same result as [`step`](Self::step), and
    /// overwrites `log` with the path of each body and the witness of each crush. It is for tests
    /// and tools: every body goes through the solver, so it takes several times as long.
    pub fn step_logged(&mut self, log: &mut TickLog) {
        self.run_tick(Options { jobs: &Inline, log: Some(log), on_phase: &mut |_| {} });
    }

    /// For benchmarks, and not part of the API: a tick that names each phase as it ends.
    #[doc(hidden)]
    pub fn step_in_phases(&mut self, on_phase: &mut dyn FnMut(&'static str)) {
        self.run_tick(Options { jobs: &Inline, log: None, on_phase });
    }

    fn run_tick(&mut self, options: Options) {
        let Self { rules, tunings, players, obstacles, encounters, events, scratch, .. } = self;
        tick::run(
            State { rules, tunings, players, obstacles, encounters, events },
            scratch,
            options,
        );
        self.player_index.forget();
        self.tick += 1;
    }

    /// What happened in the last tick. First come the host's kills; then what happened to players, by
    /// their indices; to obstacles; who entered and left sensors; touches; and whom sensors killed.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn check(&self) -> Validator {
        Validator::new(&self.rules.config)
    }
}
