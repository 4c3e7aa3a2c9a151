//! What the players of a run are busy with, so that a light load cannot pass for a fast engine.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use surefoot::{Outline, State, Vec2};
use surefoot_scene::{Engine, Runner, Scene, Tile};

/// Parts of all the players, each from 0 to 1. The dead count toward none.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shares {
    /// Not where they were a tick before.
    pub moving: f64,
    /// Standing on nothing.
    pub in_air: f64,
    /// Held by a platform.
    pub riding: f64,
    /// Standing on ground that is not level.
    pub on_slopes: f64,
    /// In each state, by its name.
    pub states: BTreeMap<&'static str, f64>,
}

impl Shares {
    fn combine(&self, other: &Self, with: impl Fn(f64, f64) -> f64) -> Self {
        let states = self.states.iter().zip(other.states.values());
        Self {
            moving: with(self.moving, other.moving),
            in_air: with(self.in_air, other.in_air),
            riding: with(self.riding, other.riding),
            on_slopes: with(self.on_slopes, other.on_slopes),
            states: states.map(|((&name, &a), &b)| (name, with(a, b))).collect(),
        }
    }
}

/// Takes [`Shares`] now and then. It prints as a few lines for people.
#[derive(Clone, Debug)]
pub struct ActivitySampler {
    interval: u64,
    last_tick: u64,
    has_slopes: bool,
    /// The players' places on the tick before a sample.
    before: Vec<Vec2>,
    samples: u32,
    mean: Shares,
    least: Shares,
}

impl ActivitySampler {
    /// Samples a run of `scene` every `interval` ticks, and at its end.
    pub fn new(scene: &Scene, interval: u64) -> Self {
        let solids = scene.solids.iter().map(|solid| &solid.outline);
        let mut outlines = solids.chain(scene.platforms.iter().map(|it| &it.def.outline));
        let mut cells = scene.tiles.iter().flat_map(|tiles| &tiles.cells);
        Self {
            interval: interval.max(1),
            last_tick: scene.ticks,
            has_slopes: outlines.any(|outline| !matches!(outline, Outline::Rect(_)))
                || cells.any(|tile| matches!(tile, Tile::Rising | Tile::Falling)),
            before: scene.players.iter().map(|player| player.position).collect(),
            samples: 0,
            mean: Shares::default(),
            least: Shares::default(),
        }
    }

    /// Call it after every tick.
    pub fn observe<E: Engine>(&mut self, runner: &Runner<E>) {
        if self.is_due(runner.tick()) {
            let shares = self.sample(runner);
            self.samples += 1;
            if self.samples == 1 {
                (self.mean, self.least) = (shares.clone(), shares.clone());
            }
            let samples = f64::from(self.samples);
            self.mean = self.mean.combine(&shares, |mean, new| mean + (new - mean) / samples);
            self.least = self.least.combine(&shares, f64::min);
        }
        if self.is_due(runner.tick() + 1) {
            for (index, before) in self.before.iter_mut().enumerate() {
                *before = runner.player(index).unwrap_or_default().position;
            }
        }
    }

    /// The mean of the samples.
    pub fn mean(&self) -> &Shares {
        &self.mean
    }

    /// The least that each share has been in a sample.
    pub fn least(&self) -> &Shares {
        &self.least
    }

    fn is_due(&self, tick: u64) -> bool {
        tick.is_multiple_of(self.interval) || tick == self.last_tick
    }

    fn sample<E: Engine>(&self, runner: &Runner<E>) -> Shares {
        let mut counts = Shares::default();
        let mut states = vec![0.0; State::ALL.len()];
        for (index, &before) in self.before.iter().enumerate() {
            let Some(player) = runner.player(index).filter(|player| player.alive) else { continue };
            counts.moving += f64::from(player.position != before);
            counts.in_air += f64::from(!player.grounded);
            counts.riding += f64::from(player.riding);
            counts.on_slopes +=
                f64::from(self.has_slopes && player.grounded && runner.stands_on_slope(index));
            for (count, &state) in states.iter_mut().zip(State::ALL) {
                *count += f64::from(player.state == state);
            }
        }
        counts.states = State::ALL.iter().map(|state| state.name()).zip(states).collect();
        counts.combine(&counts, |count, _| count / self.before.len().max(1) as f64)
    }
}

impl fmt::Display for ActivitySampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |share: f64| {
            format!("{:.*}%", if share > 0.0 && share < 0.01 { 2 } else { 0 }, 100.0 * share)
        };
        for (label, shares) in [("on average", &self.mean), ("at least", &self.least)] {
            let [moving, in_air, riding, on_slopes] =
                [shares.moving, shares.in_air, shares.riding, shares.on_slopes].map(percent);
            write!(f, "  {label:<12}{moving} moving, {in_air} in the air, {riding} riding, ")?;
            writeln!(f, "{on_slopes} on slopes")?;
        }
        let states = State::ALL.iter().filter_map(|state| {
            let share = *self.mean.states.get(state.name())?;
            (share > 0.0).then(|| format!("{} {}", percent(share), state.name()))
        });
        write!(f, "  states      {}", states.collect::<Vec<_>>().join(", "))
    }
}
