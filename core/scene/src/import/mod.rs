//! Turns a level from [Tiled](https://www.mapeditor.org) or [LDtk](https://ldtk.io) into a scene.
//!
//! ```no_run
//! use surefoot_scene::import::{Options, import};
//!
//! let mut options = Options::default();
//! options.one_way.push("Clouds=4-7".parse()?);
//! let level = import("cave.tmx", &options)?;
//! print!("{}", level.report);
//! level.scene.save("cave.toml")?;
//! # Ok::<(), surefoot_scene::Error>(())
//! ```
//!
//! Each editor's reader gives the same plain layers. Their tiles and objects then get roles, by
//! the options and by conventional names; the roles become obstacles; and last the players are
//! placed. `docs/import.md` has the conventions.

mod bodies;
mod build;
mod convex;
mod counts;
mod ldtk;
mod level;
mod motion;
mod names;
mod options;
mod references;
mod report;
mod roles;
mod source;
mod terrain;
mod tiled;

use std::path::Path;

use crate::{Error, Scene};
pub use bodies::scale_tuning;
pub use options::{LayerChoice, Levels, Options};
pub use references::referenced_files;
pub use report::Report;
use source::Source;

/// A level as a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The level's geometry and, if there is room, a player. It passes [`Scene::check`].
    pub scene: Scene,
    /// What was picked and what was skipped.
    pub report: Report,
}

/// Whether `path` is named as a level is: `.tmx`, `.tmj`, `.json`, `.ldtk` and the like.
pub fn is_level(path: impl AsRef<Path>) -> bool {
    let known = ["tmx", "tmj", "tsx", "tsj", "xml", "json", "ldtk", "ldtkl"];
    let extension = path.as_ref().extension();
    extension.is_some_and(|found| known.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Reads a Tiled map, an LDtk project or an LDtk level file, whatever its name, and the tilesets,
/// templates and level files that it refers to. It reads no images.
pub fn import(path: impl AsRef<Path>, options: &Options) -> Result<Imported, Error> {
    let path = path.as_ref();
    convert(path, options).map_err(|error| source::with_file(error, path))
}

fn convert(path: &Path, options: &Options) -> Result<Imported, Error> {
    let mut report = Report::default();
    let level = read(&Source::read(path)?, &options.levels, &mut report)?;
    let roles = roles::assign(&level, options, &mut report)?;
    let built = build::build(&level, &roles, &mut report)?;
    let scene = bodies::populate(built, &level, options, &mut report)?;
    scene.check()?;
    Ok(Imported { scene, report })
}

fn read(source: &Source, levels: &Levels, report: &mut Report) -> Result<level::Level, Error> {
    let unknown = || Error::new("this is not a Tiled map (TMX or JSON) or an LDtk project");
    if source.text.trim().is_empty() {
        return Err(Error::new("the file is empty"));
    }
    if !source.is_xml() {
        if !source.text.trim_start().starts_with('{') {
            return Err(unknown());
        }
        let header = source.header()?;
        if header.defs.is_some() {
            return ldtk::read_project(source, levels, report);
        } else if header.layer_instances.is_some() {
            return ldtk::read_level(source, levels, report);
        } else if header.layers.is_none() && header.kind.is_none() {
            return Err(unknown());
        }
    }
    if let Levels::Named(name) = levels {
        return Err(Error::new(format!("it has no level `{name}`: a Tiled map is one level")));
    }
    tiled::read(source)
}
