//! A run whose ticks are timed.

use std::fmt;
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;
use surefoot::{EventKind, Jobs, Rayon, World};
use surefoot_scene::{Engine, Error, Runner, Scene};

/// A run whose ticks are timed.
///
/// The time of a tick is all that a host would spend in the engine: reviving, sending the inputs
/// that changed, and the step. The bots' thinking is left out.
pub struct TimedRun<E: Engine = World> {
    runner: Runner<E>,
    pool: Option<ThreadPool>,
    milliseconds: Vec<f32>,
    crushed: u64,
}

/// What a [`TimedRun`] measured. It prints as a few lines for people.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// Players in the scene.
    pub players: usize,
    /// Platforms in the scene.
    pub platforms: usize,
    /// Crates in the scene.
    pub crates: usize,
    /// Ticks run.
    pub ticks: u64,
    /// Threads used.
    pub threads: usize,
    /// The instructions used, such as `"avx2"`; `"scalar"` for the reference.
    pub backend: &'static str,
    /// The median time of a tick.
    pub median_ms: f32,
    /// The time that 99% of the ticks keep within.
    pub p99_ms: f32,
    /// The longest tick.
    pub max_ms: f32,
    /// Players alive at the end.
    pub alive: usize,
    /// Players on a platform at the end.
    pub riding: usize,
    /// Deaths by crushing in the whole run.
    pub crushed: u64,
    /// [`Frame::checksum`](surefoot_scene::Frame::checksum) of the last tick, in hexadecimal.
    pub checksum: String,
}

impl<E: Engine> TimedRun<E> {
    /// Builds the scene's world, to run on `threads` threads.
    pub fn new(scene: &Scene, threads: usize) -> Result<Self, Error> {
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        let pool = pool
            .transpose()
            .map_err(|error| Error::new(format_args!("cannot start {threads} threads: {error}")))?;
        Ok(Self { runner: Runner::new(scene)?, pool, milliseconds: Vec::new(), crushed: 0 })
    }

    /// The run.
    pub fn runner(&self) -> &Runner<E> {
        &self.runner
    }

    /// Runs `ticks` more ticks. `after` is called, off the clock, after each of them, with the
    /// threads that it may use; its error ends the run.
    pub fn run<Stop: From<Error> + Send>(
        &mut self,
        ticks: u64,
        mut after: impl FnMut(&mut Runner<E>, Option<&dyn Jobs>) -> Result<(), Stop> + Send,
    ) -> Result<(), Stop> {
        let Self { runner, pool, milliseconds, crushed } = self;
        let mut run = |jobs: Option<&dyn Jobs>| {
            (0..ticks).try_for_each(|_| {
                runner.think();
                let start = Instant::now();
                measured_tick(runner, jobs)?;
                milliseconds.push((start.elapsed().as_nanos() as f64 / 1e6) as f32);
                *crushed += runner.count_events(EventKind::Crushed) as u64;
                after(runner, jobs)
            })
        };
        // The whole loop runs in the pool, as a host's would: entering it costs a thread switch.
        match pool {
            Some(pool) => pool.install(|| run(Some(&Rayon))),
            None => run(None),
        }
    }

    /// The figures so far.
    pub fn figures(&self) -> Figures {
        let mut sorted = self.milliseconds.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let frame = self.runner.frame();
        Figures {
            players: frame.players.len(),
            platforms: frame.platforms.len(),
            crates: frame.crates.len(),
            ticks: frame.tick,
            threads: self.pool.as_ref().map_or(1, ThreadPool::current_num_threads),
            backend: E::BACKEND,
            median_ms: percentile(&sorted, 50),
            p99_ms: percentile(&sorted, 99),
            max_ms: percentile(&sorted, 100),
            alive: frame.players.iter().filter(|player| player.alive).count(),
            riding: frame.players.iter().filter(|player| player.riding).count(),
            crushed: self.crushed,
            checksum: format!("{:016x}", frame.checksum()),
        }
    }
}

/// Out of line, since `.ci/instructions` counts what runs inside a function of this name.
#[inline(never)]
fn measured_tick<E: Engine>(runner: &mut Runner<E>, jobs: Option<&dyn Jobs>) -> Result<(), Error> {
    runner.step_on(jobs)
}

/// By nearest rank; 0 if there are no times.
fn percentile(sorted: &[f32], percent: u64) -> f32 {
    let rank = (sorted.len() as u64 * percent).div_ceil(100) as usize;
    rank.checked_sub(1).map_or(0.0, |index| sorted[index])
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let some =
            |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        write!(f, "  scene       {}, ", some(self.players, "player"))?;
        f.write_str(&some(self.platforms, "platform"))?;
        if self.crates > 0 {
            write!(f, ", {}", some(self.crates, "crate"))?;
        }
        let [ticks, threads] = [some(self.ticks as usize, "tick"), some(self.threads, "thread")];
        writeln!(f, "\n  run         {ticks} on {threads}, {}", self.backend)?;

        let Self { median_ms, p99_ms, max_ms, alive, riding, crushed, .. } = self;
        let digits = if *median_ms < 0.1 { 4 } else { 3 };
        write!(f, "  tick        {median_ms:.digits$} ms median, {p99_ms:.digits$} ms p99, ")?;
        writeln!(f, "{max_ms:.digits$} ms max")?;
        writeln!(f, "  outcome     {alive} alive, {riding} riding, {crushed} crushed")?;
        write!(f, "  checksum    {}", self.checksum)
    }
}

#[cfg(test)]
mod tests {
    use super::percentile;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let times: Vec<f32> = (1..=200u8).map(f32::from).collect();
        assert_eq!([50, 99, 100].map(|percent| percentile(&times, percent)), [100.0, 198.0, 200.0]);
        assert_eq!(percentile(&[7.0], 50), 7.0);
        assert_eq!(percentile(&[], 99), 0.0);
    }
}
