//! Printing that survives a closed pipe, and the ways in which a subcommand stops.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// A run shorter than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

/// Why a subcommand did not end in plain success.
#[derive(Debug)]
pub enum Stop {
    /// A check failed, and has been reported.
    Failed,
    /// The input is bad, or the output cannot be written.
    Refused(String),
    /// Whoever read the output has had enough, as `head` does.
    PipeClosed,
}

impl Stop {
    pub fn report(self) -> ExitCode {
        match self {
            Self::Failed => ExitCode::from(1),
            Self::Refused(message) => {
                warn(format_args!("error: {message}"));
                ExitCode::from(2)
            }
            Self::PipeClosed => ExitCode::SUCCESS,
        }
    }
}

impl From<surefoot_scene::Error> for Stop {
    fn from(error: surefoot_scene::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

/// Prints a line on standard output, in one write.
pub fn print(line: impl Display) -> Result<(), Stop> {
    io::stdout().write_all(format!("{line}\n").as_bytes()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Stop::PipeClosed,
        _ => Stop::Refused(format!("cannot write the output: {error}")),
    })
}

pub fn print_json(value: &impl Serialize) -> Result<(), Stop> {
    print(serde_json::to_string(value).map_err(|error| Stop::Refused(error.to_string()))?)
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn warn(line: impl Display) {
    drop(writeln!(io::stderr(), "{line}"));
}

/// A bar on a terminal's standard error, once a run has proved long.
pub struct Progress {
    bar: ProgressBar,
    is_waiting: bool,
}

impl Progress {
    pub fn new(ticks: u64, is_wanted: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} tick {pos} of {len}, {eta} left")
            .expect("the template is well formed");
        let bar = ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear);
        bar.set_length(ticks);
        Self { bar, is_waiting: is_wanted }
    }

    pub fn reach(&mut self, tick: u64) {
        if self.is_waiting && self.bar.elapsed() > PROGRESS_DELAY {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.is_waiting = false;
        }
        self.bar.set_position(tick);
    }
}
