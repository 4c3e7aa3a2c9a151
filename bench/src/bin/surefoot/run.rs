//! `surefoot run`.

use std::path::PathBuf;

use serde::Serialize;
use surefoot_bench::{Figures, LevelFlags, TimedRun};
use surefoot_check::{Checker, Tally};
use surefoot_scene::{Engine, Error, Judge, Rollback, Runner, SceneFile};

use crate::options::{EngineKind, Options};
use crate::output::{self, Progress, Stop};

/// Run a scene and check its expectations
#[derive(clap::Args)]
pub struct Args {
    /// The scene, or a Tiled or LDtk level
    file: PathBuf,
    #[command(flatten)]
    options: Options,
    /// Print only JSON Lines, one line a tick, from tick 0
    #[arg(long, conflicts_with = "json")]
    trace: bool,
    /// After every tick, restore the snapshot of N ticks before and replay
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    rollback: usize,
    /// Also judge every tick against the promises: never inside, never through, killed only when
    /// crushed
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    level: LevelFlags,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    figures: Figures,
    passed: usize,
    failed: usize,
    not_reached: usize,
}

/// Why the ticks ended early.
enum Halt {
    Scene(Error),
    Output(Stop),
    Diverged,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Scene(error)
    }
}

pub fn execute(args: &Args) -> Result<(), Stop> {
    let file = crate::import::open(&args.file, &args.level)?;
    match args.options.engine {
        EngineKind::Lanes => run::<surefoot::World>(args, &file),
        EngineKind::Scalar if args.check => {
            Err(Error::new("--check judges the engine, so it cannot go with --engine scalar")
                .into())
        }
        EngineKind::Scalar => run::<surefoot_reference::World>(args, &file),
    }
}

fn run<E: Engine>(args: &Args, file: &SceneFile) -> Result<(), Stop> {
    let locate = |error| file.locate(error);
    let mut timed_run =
        TimedRun::<E>::new(&file.scene, args.options.usable_threads()).map_err(locate)?;
    let mut judge = Judge::new(&file.scene).map_err(locate)?;
    let ticks = args.options.ticks.unwrap_or(file.scene.ticks);
    let ended = play(args, &mut timed_run, &mut judge, ticks);

    let mut failures = failures(file, &judge);
    let mut promises = String::new();
    if args.check && ended.is_ok() {
        let (broken, tally) = broken_promises(args, file, ticks).map_err(locate)?;
        let Tally { crushes, abstentions, .. } = tally;
        let verdict = if broken.is_empty() { "kept" } else { "broken" };
        promises = format!(
            "\n  checked     crushes: {crushes}, abstentions: {abstentions}\n  promises    {verdict}"
        );
        failures.extend(broken);
    }
    let printed = match ended {
        Err(Halt::Scene(error)) => return Err(locate(error).into()),
        Err(Halt::Output(stop)) => Err(stop),
        Err(Halt::Diverged) => {
            let (name, tick) = (file.path().display(), timed_run.runner().tick());
            failures.push(format!("{name}: tick {tick} came out differently after a rollback"));
            Ok(())
        }
        Ok(()) if args.trace => Ok(()),
        Ok(()) if args.options.json => {
            let (passed, failed) = (judge.passed(), judge.failures().len());
            let (figures, not_reached) = (timed_run.figures(), judge.undecided());
            output::print_json(&Report { figures, passed, failed, not_reached })
        }
        Ok(()) => {
            let (name, figures) = (file.path().display(), timed_run.figures());
            let verdict = verdict(&judge);
            output::print(format_args!("{name}\n{figures}\n  expected    {verdict}{promises}"))
        }
    };

    // Programs get nothing but JSON on standard output.
    for failure in &failures {
        if args.is_for_people() { drop(output::print(failure)) } else { output::warn(failure) }
    }
    match printed {
        Ok(()) | Err(Stop::PipeClosed) if !failures.is_empty() => Err(Stop::Failed),
        printed => printed,
    }
}

impl Args {
    fn is_for_people(&self) -> bool {
        !self.trace && !self.options.json
    }
}

fn play<E: Engine>(
    args: &Args,
    timed_run: &mut TimedRun<E>,
    judge: &mut Judge,
    ticks: u64,
) -> Result<(), Halt> {
    let mut progress = Progress::new(ticks, args.is_for_people());
    let mut rollback = Rollback::new(timed_run.runner(), args.rollback);
    let mut observe = |runner: &_| {
        judge.observe::<E>(runner);
        progress.reach(runner.tick());
        if args.trace { output::print(runner.frame()).map_err(Halt::Output) } else { Ok(()) }
    };
    observe(timed_run.runner())?;
    timed_run.run(ticks, |runner, jobs| {
        if rollback.replay(runner, jobs)? { observe(runner) } else { Err(Halt::Diverged) }
    })
}

/// What is wrong with the first tick that breaks a promise. This is a run of its own, with the same
/// bits, so that the checker does not disturb the times.
fn broken_promises(
    args: &Args,
    file: &SceneFile,
    ticks: u64,
) -> Result<(Vec<String>, Tally), Error> {
    let mut runner: Runner = Runner::new(&file.scene)?;
    let (mut checker, mut violations) = (Checker::new(), Vec::new());
    let mut progress = Progress::new(ticks, args.is_for_people());
    while runner.tick() < ticks && violations.is_empty() {
        runner.prepare()?;
        let watch = checker.before(runner.world());
        runner.step()?;
        violations = watch.after(runner.world());
        progress.reach(runner.tick());
    }
    let broken = violations.iter().map(|it| format!("{}: {it}", file.path().display()));
    Ok((broken.collect(), checker.tally()))
}

fn failures(file: &SceneFile, judge: &Judge) -> Vec<String> {
    let failures = judge.failures().iter().map(|failure| {
        let line = file.expectation_line(failure.expectation);
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: failed at {failure}", file.path().display())
    });
    failures.collect()
}

fn verdict(judge: &Judge) -> String {
    match (judge.passed(), judge.failures().len(), judge.undecided()) {
        (0, 0, 0) => "nothing".to_owned(),
        (passed, failed, 0) => format!("{passed} passed, {failed} failed"),
        (passed, failed, left) => format!("{passed} passed, {failed} failed, {left} not reached"),
    }
}
