//! Engines take turns on the same inputs, and each turn is timed.

use std::time::Instant;

use serde::Serialize;
use surefoot_scene::{Error, Scene};

use crate::audit::{Auditor, Faults, Figure, Shares, TickState};
use crate::own::Own;
use crate::peer::{self, Box2d, Host, Rapier};
use crate::tick_inputs::{InputRecorder, TickInput};

/// Timer readings in a turn: few enough that all engines meet the same noise on the machine, and
/// enough that most ticks find their own data in the cache.
const READINGS_PER_TURN: usize = 20;
/// A reading covers about this many updates of a player or platform, so that the timer's own cost
/// is lost in it.
const UPDATES_PER_READING: usize = 1024;
/// The last ticks of each turn are inspected one by one, and not timed.
const INSPECTED_TICKS: usize = 2;
/// How many turns a workload gets by default.
const TURNS: usize = 10;

/// An engine with a scene loaded.
pub trait TimedEngine: Send {
    fn name(&self) -> &'static str;
    fn threads(&self) -> usize;
    /// One whole tick.
    fn tick(&mut self, tick_input: &TickInput) -> Result<(), Error>;
    /// Upkeep before each turn, off the clock.
    fn tidy(&mut self) {}
    /// The players in the scene's order; `None` for the dead.
    fn figures(&self) -> Vec<Option<Figure>>;
    /// That of an engine which must match `surefoot run` bit for bit.
    fn checksum(&self) -> Option<u64> {
        None
    }
}

/// How one engine did.
#[derive(Debug, Serialize)]
pub struct Outcome {
    pub engine: &'static str,
    pub threads: usize,
    pub median_ms: f64,
    pub max_ms: f64,
    #[serde(flatten)]
    pub faults: Faults,
    pub shares: Shares,
}

struct Entry {
    timed_engine: Box<dyn TimedEngine>,
    /// The mean tick of each reading.
    milliseconds: Vec<f64>,
    /// One for each turn.
    shares: Vec<Shares>,
    faults: Faults,
}

pub struct Comparison<'a> {
    scene: &'a Scene,
    recorder: InputRecorder,
    entries: Vec<Entry>,
}

pub fn ticks_per_reading(scene: &Scene) -> usize {
    (UPDATES_PER_READING / (scene.players.len() + scene.platforms.len()).max(1)).max(1)
}

fn ticks_per_turn(scene: &Scene) -> usize {
    READINGS_PER_TURN * ticks_per_reading(scene) + INSPECTED_TICKS
}

/// Enough for a steady median.
pub fn ample_ticks(scene: &Scene) -> u64 {
    (TURNS * ticks_per_turn(scene)) as u64
}

/// surefoot, the peers, and the scalar reference if it can run the scene.
pub fn timed_engines(scene: &Scene, threads: usize) -> Result<Vec<Box<dyn TimedEngine>>, Error> {
    // First, so that the peers get only scenes that the engine has validated.
    let mut all: Vec<Box<dyn TimedEngine>> =
        vec![Box::new(Own::<surefoot::World>::new(scene, threads)?)];
    peer::check(scene)?;
    all.push(Box::new(Host::<Rapier>::new(scene, threads)));
    all.push(Box::new(Host::<Box2d>::new(scene, threads)));
    if let Ok(scalar) = Own::<surefoot_reference::World>::new(scene, 1) {
        all.push(Box::new(scalar));
    }
    Ok(all)
}

impl<'a> Comparison<'a> {
    /// With more than one thread, [`run`](Self::run) uses the `rayon` pool that it is called in.
    pub fn new(scene: &'a Scene, threads: usize) -> Result<Self, Error> {
        let recorder = InputRecorder::new(scene)?;
        let entries = timed_engines(scene, threads)?.into_iter().map(|timed_engine| Entry {
            timed_engine,
            milliseconds: Vec::new(),
            shares: Vec::new(),
            faults: Faults::default(),
        });
        Ok(Self { scene, recorder, entries: entries.collect() })
    }

    /// Calls `progress` with the ticks done after each turn.
    pub fn run(&mut self, ticks: u64, progress: impl Fn(u64)) -> Result<Vec<Outcome>, Error> {
        if ticks <= INSPECTED_TICKS as u64 {
            let least = INSPECTED_TICKS + 1;
            return Err(Error::new(format_args!(
                "a run takes at least {least} ticks, not {ticks}"
            )));
        }
        // Equal turns, so that the last is not too short to be inspected.
        let turns = ticks.div_ceil(ticks_per_turn(self.scene) as u64);
        for turn in 1..=turns {
            let end = ticks * turn / turns;
            self.turn((end - self.recorder.runner().tick()) as usize, end == ticks)?;
            progress(end);
        }
        let checksum = self.recorder.runner().frame().checksum();
        self.entries.iter_mut().map(|entry| entry.outcome(checksum)).collect()
    }

    fn turn(&mut self, ticks: usize, is_last: bool) -> Result<(), Error> {
        let recorder = &mut self.recorder;
        let timed = (INSPECTED_TICKS..ticks).map(|_| recorder.next_tick_input());
        let timed = timed.collect::<Result<Vec<_>, _>>()?;
        let (mut inspected, mut moments) = (Vec::new(), vec![TickState::of(recorder)]);
        for _ in 0..INSPECTED_TICKS {
            inspected.push(recorder.next_tick_input()?);
            moments.push(TickState::of(recorder));
        }
        let auditor = is_last.then(|| Auditor::new(self.scene, moments));

        for Entry { timed_engine, milliseconds, shares, faults } in &mut self.entries {
            timed_engine.tidy();
            for tick_inputs in timed.chunks(ticks_per_reading(self.scene)) {
                let start = Instant::now();
                tick_inputs.iter().try_for_each(|tick_input| timed_engine.tick(tick_input))?;
                milliseconds.push(1e3 * start.elapsed().as_secs_f64() / tick_inputs.len() as f64);
            }

            let mut film = vec![timed_engine.figures()];
            for tick_input in &inspected {
                timed_engine.tick(tick_input)?;
                film.push(timed_engine.figures());
            }
            shares.push(Shares::between(&film[0], &film[1]));
            if let Some(auditor) = &auditor {
                *faults = auditor.faults(&film);
            }
        }
        Ok(())
    }
}

impl Entry {
    fn outcome(&mut self, checksum: u64) -> Result<Outcome, Error> {
        let engine = self.timed_engine.name();
        if self.timed_engine.checksum().is_some_and(|own| own != checksum) {
            return Err(Error::new(format_args!("{engine} ended unlike a plain run of the scene")));
        }
        let times = &mut self.milliseconds;
        times.sort_unstable_by(f64::total_cmp);
        Ok(Outcome {
            engine,
            threads: self.timed_engine.threads(),
            median_ms: times[(times.len() - 1) / 2],
            max_ms: times[times.len() - 1],
            faults: self.faults,
            shares: Shares::mean(&self.shares),
        })
    }
}
