//! `surefoot import`, and the opening of a level where a scene is expected.

use std::path::{Path, PathBuf};

use surefoot_bench::LevelFlags;
use surefoot_scene::SceneFile;
use surefoot_scene::import::import;

use crate::output::{self, Stop};

/// Turn a Tiled or LDtk level into a scene
#[derive(clap::Args)]
pub struct Args {
    /// A Tiled map (.tmx, .tmj, .json) or an LDtk project (.ldtk, .ldtkl)
    #[arg(value_name = "LEVEL")]
    file: PathBuf,
    /// The scene to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    level: LevelFlags,
}

pub fn execute(args: &Args) -> Result<(), Stop> {
    refuse_to_overwrite(&args.file, &args.output)?;
    let level = import(&args.file, &args.level.options())?;
    level.scene.save(&args.output)?;
    output::print(format_args!("{}{:<8}{}", level.report, "wrote", args.output.display()))
}

/// Opens a scene or a level. What an import picked goes to standard error.
pub fn open(path: &Path, flags: &LevelFlags) -> Result<SceneFile, Stop> {
    let (file, report) = flags.open(path)?;
    if let Some(report) = report {
        output::warn(report.to_string().trim_end());
    }
    Ok(file)
}

pub fn refuse_to_overwrite(input: &Path, output: &Path) -> Result<(), Stop> {
    match (input.canonicalize(), output.canonicalize()) {
        (Ok(input), Ok(same)) if input == same => {
            Err(Stop::Refused(format!("{}: the output would replace the input", output.display())))
        }
        _ => Ok(()),
    }
}
