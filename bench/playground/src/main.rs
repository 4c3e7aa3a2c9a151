//! The playground: surefoot's character in a window, on a built-in level or your own.

mod app;
mod camera;
mod controls;
mod editor;
mod effects;
mod files;
mod game;
mod hud;
mod playthrough;
mod showcase;
mod sound;
#[cfg(any(test, feature = "sound"))]
mod synth;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use surefoot_bench::LevelFlags;
use surefoot_scene::import::Options;

use app::App;
use files::Destination;
use game::Game;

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
    let mut game = match &args.file {
        None if args.level.options() != Options::default() => {
            return Err("the flags for levels need a level to open".into());
        }
        None => showcase::game()?,
        Some(path) => {
            let (file, report) = args.level.open(path)?;
            report.iter().for_each(|report| eprint!("{report}"));
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let mut game = Game::new(file.scene, &name).map_err(|error| error.in_file(path))?;
            if report.is_some() {
                // A level has no tuning of its own, so it starts with every move on.
                game.preset = 0;
                game.restart(true)?;
            }
            game
        }
    };
    if let Some(path) = args.output {
        game.destination = Destination::choose(path, args.file.as_deref(), args.force)?;
    }
    let mut app = App::new(game);
    if args.crowd {
        app.toggle_crowd()?;
    }
    let shown = window::run(&mut app);
    app.close()?;
    shown
}
