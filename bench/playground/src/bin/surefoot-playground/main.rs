//! The playground: surefoot's character in a window, on a built-in level or your own.

mod desktop;
mod files;
mod sound;
#[cfg(any(test, feature = "sound"))]
mod synth;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use surefoot_bench::LevelFlags;
use surefoot_playground::{App, Game};
use surefoot_scene::import::Options;

use desktop::Desktop;
use files::Destination;

/// Play surefoot's character. The keys are shown in the window.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A scene, or a Tiled or LDtk level [default: the built-in level]
    file: Option<PathBuf>,
    /// Where the editor saves [default: a new file in the working directory]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file even if it was edited, or something else wrote it
    #[arg(long, requires = "output")]
    force: bool,
    /// Start among 20,000 bots and 5,000 platforms
    #[arg(long)]
    crowd: bool,
    #[command(flatten)]
    level: LevelFlags,
}

fn main() -> ExitCode {
    match play(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn play(args: Args) -> Result<(), Box<dyn std::error::Error>> {
    let game = match &args.file {
        None if args.level.options() != Options::default() => {
            return Err("the flags for levels need a level to open".into());
        }
        None => Game::built_in()?,
        Some(path) => {
            let (file, report) = args.level.open(path)?;
            report.iter().for_each(|report| eprint!("{report}"));
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let open = if report.is_some() { Game::imported } else { Game::new };
            open(file.scene, &name).map_err(|error| error.in_file(path))?
        }
    };
    let destination = match args.output {
        Some(path) => Destination::choose(path, args.file.as_deref(), args.force)?,
        None => Destination::Fresh(format!("{}-edited", game.name()).into()),
    };
    let mut app = App::new(game, Desktop::new(destination));
    if cfg!(feature = "sound") {
        app.toggle_sound();
    }
    if args.crowd {
        app.toggle_crowd()?;
    }
    let shown = window::run(&mut app);
    let (mut desktop, unsaved) = app.close();
    unsaved.iter().try_for_each(|game| desktop.rescue(game))?;
    shown
}
