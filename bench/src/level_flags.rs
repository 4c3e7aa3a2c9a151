//! The flags of every program that opens a Tiled or LDtk level.

use std::path::{Path, PathBuf};

use surefoot::Vec2;
use surefoot_scene::import::{self, LayerChoice, Levels, Options, Report, SpeedUnit};
use surefoot_scene::{Error, SceneFile};

use crate::Workload;

/// How to import a level, as a command line says it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "For Tiled and LDtk levels", about = None, long_about = None)]
pub struct LevelFlags {
    /// A solid layer; LAYER=1,3 or LAYER=0-25 takes only those ids, and LAYER=door that class or name
    #[arg(long, value_name = "LAYER")]
    solid: Vec<LayerChoice>,
    /// A layer that holds only from above
    #[arg(long, value_name = "LAYER")]
    one_way: Vec<LayerChoice>,
    /// A layer of ladders
    #[arg(long, value_name = "LAYER")]
    ladder: Vec<LayerChoice>,
    /// A layer of sensors
    #[arg(long, value_name = "LAYER")]
    sensor: Vec<LayerChoice>,
    /// A layer to leave out
    #[arg(long, value_name = "LAYER")]
    skip: Vec<LayerChoice>,
    /// The LDtk level, or the map of a Tiled world, to take [default: the first with a spawn point]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Take the whole world, each level in its place
    #[arg(long, conflicts_with = "level")]
    all_levels: bool,
    /// The Tiled project that gives classes their properties [default: the nearest]
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Whether platforms' speeds are px a `tick` or a `second` [default: a second if above 16]
    #[arg(long, value_name = "UNIT")]
    speed_unit: Option<SpeedUnit>,
    /// The size of a player in pixels, such as 12x24
    #[arg(long, value_name = "WxH", value_parser = parse_size::<f32>)]
    player_size: Option<[f32; 2]>,
    /// Spread this many bots over the ground
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=Workload::MAX_PLAYERS as i64))]
    bots: Option<u32>,
}

impl LevelFlags {
    /// The same, as the library takes it.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.solid.clone_from(&self.solid);
        options.one_way.clone_from(&self.one_way);
        options.ladder.clone_from(&self.ladder);
        options.sensor.clone_from(&self.sensor);
        options.project.clone_from(&self.project);
        options.speed_unit = self.speed_unit;
        options.skip.clone_from(&self.skip);
        options.levels = match &self.level {
            Some(name) => Levels::Named(name.clone()),
            None if self.all_levels => Levels::All,
            None => Levels::Start,
        };
        options.player_size = self.player_size.map(Vec2::from);
        options.bots = self.bots.unwrap_or(0) as usize;
        options
    }

    /// The file `path`, and any that the flags name.
    pub fn inputs<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        [path].into_iter().chain(self.project.as_deref())
    }

    /// Opens a scene; or, by its extension, a level, which also gives a report.
    pub fn open(&self, path: &Path) -> Result<(SceneFile, Option<Report>), Error> {
        let options = self.options();
        if import::is_level(path) {
            let level = import::import(path, &options)?;
            Ok((SceneFile::converted(level.scene, path), Some(level.report)))
        } else if options == Options::default() {
            Ok((SceneFile::open(path)?, None))
        } else {
            Err(Error::new("this is a scene, and the flags for levels do not apply").in_file(path))
        }
    }
}

/// Parses `WIDTHxHEIGHT`.
pub fn parse_size<T: std::str::FromStr>(text: &str) -> Result<[T; 2], String> {
    let sides = text.split_once(['x', 'X', ',']);
    let parsed = sides.and_then(|(w, h)| Some([w.trim().parse().ok()?, h.trim().parse().ok()?]));
    parsed.ok_or_else(|| "a size is a width and a height, such as 640x360".to_owned())
}
