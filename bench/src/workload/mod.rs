//! Generated scenes that keep the engine busy.
//!
//! Each is a building of storeys, centred on the origin, whose size follows from the counts so
//! that the density stays the same. Things are dealt out along its corridors, storey by storey.

mod game;
mod level;
mod platforms;
mod players;
mod rooms;
mod terrain;

use std::fmt;

use fastrand::Rng;
use surefoot::Tuning;
use surefoot_scene::{Error, Scene};

use level::Level;

/// How many of the platforms of `crowd` are among its players.
const CROWD_PLATFORMS: usize = 300;
/// `moves` has one crate for this many players.
const PLAYERS_PER_CRATE: usize = 10;

/// A kind of generated scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Workload {
    /// Bots run and jump on floors with gaps, walls and bumps, among platforms on paths.
    #[default]
    Standard,
    /// Nearly everyone rides a platform.
    Riders,
    /// Everyone is within 1,024 px square, among 300 of the platforms.
    Crowd,
    /// Rooms of 96 px square, each with a platform in it.
    Dense,
    /// The lifts are presses that come down to the floor.
    Crush,
    /// Platforms and players move at 20 to 60 px a tick.
    Fast,
    /// Capsules, on floors that are mostly slopes.
    Slopes,
    /// Bots use every move, among ladders and crates.
    Moves,
    /// A tenth are heroes, who sense the rest, among coins and spikes that are tiles.
    Game,
    /// A fifth of the platforms spin or swing as they go.
    Turning,
    /// Every player is solid.
    Solid,
}

impl Workload {
    /// Every workload.
    pub const ALL: &'static [Self] = &[
        Self::Standard,
        Self::Riders,
        Self::Crowd,
        Self::Dense,
        Self::Crush,
        Self::Fast,
        Self::Slopes,
        Self::Moves,
        Self::Game,
        Self::Turning,
        Self::Solid,
    ];
    /// The players of the main job.
    pub const PLAYERS: usize = 20_000;
    /// The platforms of the main job.
    pub const PLATFORMS: usize = 5_000;
    /// The most players: a hundred times the main job.
    pub const MAX_PLAYERS: usize = 100 * Self::PLAYERS;
    /// The most platforms: a hundred times the main job.
    pub const MAX_PLATFORMS: usize = 100 * Self::PLATFORMS;
    /// The seed of [`scene`](Self::scene).
    pub const SEED: u64 = 1;

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Riders => "riders",
            Self::Crowd => "crowd",
            Self::Dense => "dense",
            Self::Crush => "crush",
            Self::Fast => "fast",
            Self::Slopes => "slopes",
            Self::Moves => "moves",
            Self::Game => "game",
            Self::Turning => "turning",
            Self::Solid => "solid",
        }
    }

    /// The workload with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|workload| workload.name() == name)
    }

    /// Whether the scalar reference can run it.
    pub const fn is_boxes_only(self) -> bool {
        !matches!(self, Self::Slopes | Self::Moves | Self::Game | Self::Turning | Self::Solid)
    }

    /// The scene, with this many players and platforms.
    pub fn scene(self, players: usize, platforms: usize) -> Result<Scene, Error> {
        self.seeded_scene(players, platforms, Self::SEED)
    }

    /// Another scene of the same kind for each `seed`.
    pub fn seeded_scene(self, players: usize, platforms: usize, seed: u64) -> Result<Scene, Error> {
        let counts = [
            ("players", players, Self::MAX_PLAYERS),
            ("platforms", platforms, Self::MAX_PLATFORMS),
        ];
        if let Some((what, count, most)) = counts.into_iter().find(|(_, count, most)| count > most)
        {
            return Err(Error::new(format!("a workload has at most {most} {what}, not {count}")));
        }

        let rng = &mut Rng::with_seed(seed);
        if self == Self::Dense {
            return Ok(rooms::scene(players, platforms, rng));
        }
        let scale = f64::max(
            players as f64 / Self::PLAYERS as f64,
            platforms as f64 / Self::PLATFORMS as f64,
        );
        let mut level = Level::new(scale, self == Self::Crowd);
        terrain::build(&mut level, self, rng);

        // The players' part of the building is all of it, but for a crowd.
        let (home, elsewhere) = level.corridors();
        let at_home = if self == Self::Crowd { platforms.min(CROWD_PLATFORMS) } else { platforms };
        let decks = platforms::place(&mut level, &home, at_home, self, rng);
        platforms::place(&mut level, &elsewhere, platforms - at_home, self, rng);
        if self == Self::Moves {
            level.scene.tuning = Tuning::agile();
            players::place_crates(&mut level, &home, players / PLAYERS_PER_CRATE, rng);
        }
        players::place(&mut level, &home, &decks, players, self, rng);
        if self == Self::Game {
            game::furnish(&mut level, &home, rng);
        }
        Ok(level.finish())
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
