//! Times surefoot beside Rapier's character controller and Box2D's mover. The method is in
//! `docs/peers.md`.

mod audit;
mod comparison;
mod own;
mod peer;
mod report;
#[cfg(test)]
mod tests;
mod tick_inputs;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::RangedU64ValueParser;
use indicatif::ProgressBar;
use surefoot_bench::Workload;
use surefoot_scene::{Error, SceneFile, limits};

use comparison::Comparison;
use report::Report;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MAX_THREADS: u64 = 1024;

/// Times surefoot, Rapier and Box2D on the same scene, in turns.
#[derive(Parser)]
struct Args {
    /// A workload (standard, riders, crowd, crush, fast, slopes) or a scene file
    #[arg(default_value = "standard")]
    workload: String,
    /// How many players a workload has [default: 20000]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// How many platforms a workload has [default: 5000]
    #[arg(long, value_name = "N")]
    platforms: Option<usize>,
    /// How many ticks to run [default: a file's own, or enough for some 200 timer readings]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=limits::TICKS))]
    ticks: Option<u64>,
    /// How many threads each engine may use
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS))]
    threads: usize,
    /// Print only JSON, a line for each engine
    #[arg(long)]
    json: bool,
}

impl Args {
    fn scene(&self) -> Result<SceneFile, Error> {
        let name = &self.workload;
        if let Some(workload) = Workload::from_name(name) {
            let players = self.players.unwrap_or(Workload::PLAYERS);
            let mut scene =
                workload.scene(players, self.platforms.unwrap_or(Workload::PLATFORMS))?;
            scene.ticks = comparison::ample_ticks(&scene);
            Ok(SceneFile::converted(scene, name))
        } else if !Path::new(name).exists() {
            Err(Error::new(format_args!("`{name}` is neither a workload nor a file; see --help")))
        } else if self.players.or(self.platforms).is_some() {
            Err(Error::new("--players and --platforms size a workload, not a scene file"))
        } else {
            SceneFile::open(name)
        }
    }
}

fn run(args: &Args) -> Result<Report, Error> {
    let file = args.scene()?;
    let ticks = args.ticks.unwrap_or(file.scene.ticks);
    let mut comparison =
        Comparison::new(&file.scene, args.threads).map_err(|error| file.locate(error))?;
    if peer::Box2d::has_assertions() {
        eprintln!("warning: Box2D's assertions are slowing it; build with CFLAGS='-DNDEBUG -O3'");
    }

    // In the pool throughout, as a host would be: entering it costs a thread switch.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads).build();
    let pool = pool.map_err(|error| Error::new(format_args!("cannot start threads: {error}")))?;
    let progress = if args.json { ProgressBar::hidden() } else { ProgressBar::new(ticks) };
    let outcomes = pool.install(|| comparison.run(ticks, |tick| progress.set_position(tick)));
    progress.finish_and_clear();
    Ok(Report::new(&args.workload, &file.scene, ticks, outcomes?))
}

fn main() -> ExitCode {
    let args = Args::parse();
    let printed = run(&args).and_then(|report| {
        let text = if args.json { report.json_lines() } else { report.to_string() };
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format_args!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    });
    if let Err(error) = printed {
        eprintln!("error: {error}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
