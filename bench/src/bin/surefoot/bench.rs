//! `surefoot bench`.

use std::fmt;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;
use surefoot_bench::{
    ActivitySampler, Figures, FileFormat, OutputFile, Shares, TimedRun, Workload,
};
use surefoot_scene::{Engine, Error, Scene};

use crate::options::{EngineKind, Options, parse_threads};
use crate::output::{self, Progress, Stop};

/// Two runs take turns of this many ticks: short enough to meet the same noise on the machine,
/// and long enough that most ticks find their own data in the cache.
const TURN: u64 = 20;
/// The shares are sampled this often, in ticks.
const SAMPLE_INTERVAL: u64 = 30;

/// Time a generated workload
#[derive(Clone, clap::Args)]
pub struct Args {
    /// What to generate
    #[arg(value_enum, default_value_t)]
    workload: Workload,
    /// How many players
    #[arg(long, value_name = "N", default_value_t = Workload::PLAYERS)]
    players: usize,
    /// How many platforms
    #[arg(long, value_name = "N", default_value_t = Workload::PLATFORMS)]
    platforms: usize,
    /// Another seed gives another level and other bots
    #[arg(long, value_name = "N", default_value_t = Workload::SEED)]
    seed: u64,
    #[command(flatten)]
    options: Options,
    /// Also time a second run, in turns with the first, and print the ratio. It differs by each
    /// of: scalar, lanes, a workload, threads=N, players=N, platforms=N
    #[arg(long, value_name = "CHANGE,...", value_delimiter = ',', value_parser = Change::parse)]
    against: Vec<Change>,
    /// Write the workload as a scene, instead of timing it
    #[arg(long, value_name = "FILE", conflicts_with = "against")]
    save: Option<PathBuf>,
    /// Replace the file even if it was edited, or something else wrote it
    #[arg(long, requires = "save")]
    force: bool,
}

/// A way in which the second run differs from the first.
#[derive(Clone, Copy)]
enum Change {
    Engine(EngineKind),
    Workload(Workload),
    Threads(usize),
    Players(usize),
    Platforms(usize),
}

impl Change {
    fn parse(text: &str) -> Result<Self, String> {
        let count = |text: &str| text.parse().map_err(|_| format!("`{text}` is not a count"));
        match text.split_once('=') {
            Some(("threads", threads)) => parse_threads(threads).map(Self::Threads),
            Some(("players", players)) => count(players).map(Self::Players),
            Some(("platforms", platforms)) => count(platforms).map(Self::Platforms),
            _ => (EngineKind::from_str(text, false).ok().map(Self::Engine))
                .or(Workload::from_name(text).map(Self::Workload))
                .ok_or_else(|| {
                    "expected scalar, lanes, a workload, threads=N, players=N or platforms=N".into()
                }),
        }
    }
}

impl Args {
    fn changed(mut self, change: &Change) -> Self {
        match *change {
            Change::Engine(engine) => self.options.engine = engine,
            Change::Workload(workload) => self.workload = workload,
            Change::Threads(threads) => self.options.threads = threads,
            Change::Players(players) => self.players = players,
            Change::Platforms(platforms) => self.platforms = platforms,
        }
        self
    }

    fn ticks(&self) -> u64 {
        self.options.ticks.unwrap_or(Scene::DEFAULT_TICKS)
    }

    fn scene(&self) -> Result<Scene, Error> {
        let mut scene = self.workload.seeded_scene(self.players, self.platforms, self.seed)?;
        scene.ticks = self.ticks();
        Ok(scene)
    }
}

pub fn execute(args: &Args) -> Result<(), Stop> {
    if let Some(path) = &args.save {
        let file = OutputFile { path, format: FileFormat::Scene, force: args.force };
        return Ok(file.write_scene(&args.scene()?)?);
    }

    let mut first = Benchmark::new(args)?;
    let other = args.against.iter().fold(args.clone(), Args::changed);
    let mut second = (!args.against.is_empty()).then(|| Benchmark::new(&other)).transpose()?;
    let mut progress = Progress::new(args.ticks(), !args.options.json);
    for start in (0..args.ticks()).step_by(TURN as usize) {
        let ticks = TURN.min(args.ticks() - start);
        for benchmark in std::iter::once(&mut first).chain(&mut second) {
            benchmark.timed_run.advance(ticks, &mut benchmark.sampler)?;
        }
        progress.reach(start + ticks);
    }
    drop(progress);

    let mut report = first.report();
    if let Some(second) = &second {
        let against = second.report();
        report.ratio = Some(against.figures.median_ms / report.figures.median_ms);
        report.against = Some(Box::new(against));
    }
    if args.options.json { output::print_json(&report) } else { output::print(report) }
}

/// A [`TimedRun`] on either engine.
trait AnyTimedRun {
    fn advance(&mut self, ticks: u64, sampler: &mut ActivitySampler) -> Result<(), Error>;
    fn figures(&self) -> Figures;
}

impl<E: Engine> AnyTimedRun for TimedRun<E> {
    fn advance(&mut self, ticks: u64, sampler: &mut ActivitySampler) -> Result<(), Error> {
        self.run(ticks, |runner, _| {
            sampler.observe(runner);
            Ok(())
        })
    }

    fn figures(&self) -> Figures {
        TimedRun::figures(self)
    }
}

struct Benchmark {
    workload: Workload,
    timed_run: Box<dyn AnyTimedRun>,
    sampler: ActivitySampler,
}

impl Benchmark {
    fn new(args: &Args) -> Result<Self, Error> {
        let (workload, threads) = (args.workload, args.options.usable_threads());
        if args.options.engine == EngineKind::Scalar && !workload.is_boxes_only() {
            let cause =
                format!("the scalar reference runs box scenes only, and `{workload}` is none");
            return Err(Error::new(cause));
        }
        let scene = args.scene()?;
        let timed_run: Box<dyn AnyTimedRun> = match args.options.engine {
            EngineKind::Lanes => Box::new(TimedRun::<surefoot::World>::new(&scene, threads)?),
            EngineKind::Scalar => {
                Box::new(TimedRun::<surefoot_reference::World>::new(&scene, threads)?)
            }
        };
        Ok(Self { workload, timed_run, sampler: ActivitySampler::new(&scene, SAMPLE_INTERVAL) })
    }

    fn report(&self) -> Report<'_> {
        Report {
            workload: self.workload.name(),
            figures: self.timed_run.figures(),
            shares: self.sampler.mean(),
            least_shares: self.sampler.least(),
            sampler: &self.sampler,
            against: None,
            ratio: None,
        }
    }
}

#[derive(Serialize)]
struct Report<'a> {
    workload: &'static str,
    #[serde(flatten)]
    figures: Figures,
    shares: &'a Shares,
    least_shares: &'a Shares,
    #[serde(skip)]
    sampler: &'a ActivitySampler,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Box<Self>>,
    /// The second run's median over the first's.
    #[serde(skip_serializing_if = "Option::is_none")]
    ratio: Option<f32>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}\n{}", self.workload, self.figures, self.sampler)?;
        if let (Some(against), Some(ratio)) = (&self.against, self.ratio) {
            write!(f, "\n\nagainst {against}\n\n")?;
            write!(f, "The second run takes {ratio:.2}× the time of the first, by their medians.")?;
        }
        Ok(())
    }
}
