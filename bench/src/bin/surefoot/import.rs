//! `surefoot import`, and the opening of a level where a scene is expected.

use std::path::{Path, PathBuf};

use surefoot_bench::{FileFormat, LevelFlags, OutputFile};
use surefoot_scene::SceneFile;
use surefoot_scene::import::import;

use crate::output::{self, Stop};

/// Turn a Tiled or LDtk level into a scene
#[derive(clap::Args)]
pub struct Args {
    /// A Tiled map (.tmx, .tmj, .json) or world (.world), or an LDtk project (.ldtk, .ldtkl)
    #[arg(value_name = "LEVEL")]
    file: PathBuf,
    /// The scene to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file even if it was edited, or something else wrote it
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    level: LevelFlags,
}

pub fn execute(args: &Args) -> Result<(), Stop> {
    let level = import(&args.file, &args.level.options())?;
    let file = OutputFile { path: &args.output, format: FileFormat::Scene, force: args.force };
    args.level.inputs(&args.file).try_for_each(|input| file.check_against_input(input))?;
    file.write_scene(&level.scene)?;
    let report = format!("{}{:<8}{}", level.report, "wrote", args.output.display());
    if file.is_stdout() {
        output::warn(report);
        return Ok(());
    }
    output::print(report)
}

/// Opens a scene or a level. What an import picked goes to standard error.
pub fn open(path: &Path, flags: &LevelFlags) -> Result<SceneFile, Stop> {
    let (file, report) = flags.open(path)?;
    if let Some(report) = report {
        output::warn(report.to_string().trim_end());
    }
    Ok(file)
}
