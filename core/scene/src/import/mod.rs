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
//! A game calls [`Level::open`] instead, which also builds the world.
//!
//! Each editor's reader gives the same plain layers. Their tiles and objects then get roles, by the
//! options, their properties and their names. Every room of a project is read that far, to settle
//! the hero. In the rooms that are taken, the roles become obstacles, and last the players are
//! placed. `docs/import.md` has the conventions.

mod bodies;
mod budget;
mod build;
mod convex;
mod counts;
mod extent;
mod files;
mod labels;
mod ldtk;
mod level;
mod motion;
mod movers;
mod names;
mod nearest;
mod options;
mod project;
mod references;
mod report;
mod roles;
mod source;
mod stated;
mod survey;
mod terrain;
mod things;
mod tiled;
mod turning;

use std::collections::BTreeSet;
use std::path::Path;

use crate::{Error, Level, Players, Scene};
pub use bodies::scale_tuning;
use budget::Budget;
pub use files::Files;
use files::Storage;
pub use options::{LayerChoice, Levels, Options, SpeedUnit};
use project::Project;
pub use references::referenced_files;
pub use report::Report;
use source::Context;
use survey::Survey;

/// A level as a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The level's geometry, things and rooms and, if there is room, a player. It passes
    /// [`Scene::check`].
    pub scene: Scene,
    /// What was picked, skipped and guessed.
    pub report: Report,
    /// The name of every room of the project, for [`Levels::Named`].
    pub levels: Vec<String>,
}

/// Whether `path` is named as a level is: `.tmx`, `.tmj`, `.json`, `.world`, `.ldtk` and the like.
pub fn is_level(path: impl AsRef<Path>) -> bool {
    let known = "tmx tmj tsx tsj tx tj xml json world tiled-project ldtk ldtkl";
    let extension = path.as_ref().extension();
    extension.is_some_and(|found| known.split(' ').any(|known| found.eq_ignore_ascii_case(known)))
}

/// Reads a Tiled map or world, an LDtk project or an LDtk level file, whatever its name, and the
/// files that it refers to. It reads no images.
pub fn import(path: impl AsRef<Path>, options: &Options) -> Result<Imported, Error> {
    convert(path.as_ref(), options, Storage::Disk)
}

/// [`import`], with every file taken from `files`, the level's own too.
pub fn import_from(
    path: impl AsRef<Path>,
    options: &Options,
    mut files: impl Files,
) -> Result<Imported, Error> {
    convert(path.as_ref(), options, Storage::Host(&mut files))
}

impl Level {
    /// Imports a level, or reads a scene file, by its extension; and builds its world.
    ///
    /// ```no_run
    /// use surefoot_scene::{Level, Players, import::Options};
    ///
    /// let mut level = Level::open("cave.tmx", &Options::default(), Players::Included)?;
    /// eprint!("{}", level.report);
    /// for (thing, handles) in level.things() {
    ///     println!("{} at {:?} became {:?}", thing.class, thing.shape.bounds(), handles.obstacles);
    /// }
    /// level.world.step();
    /// # Ok::<(), surefoot_scene::Error>(())
    /// ```
    pub fn open(
        path: impl AsRef<Path>,
        options: &Options,
        players: Players,
    ) -> Result<Self, Error> {
        open(path.as_ref(), options, players, Storage::Disk)
    }

    /// [`open`](Self::open), with every file taken from `files`, the level's own too.
    ///
    /// ```
    /// use std::{io, path::Path};
    ///
    /// use surefoot_scene::{Level, Players, import::Options};
    ///
    /// const CAVE: &str = r#"<map tilewidth="16" tileheight="16" width="20" height="10">
    ///   <objectgroup name="Collision"><object y="144" width="320" height="16"/></objectgroup>
    ///   <objectgroup name="Things"><object type="Coin" x="96" y="128"/></objectgroup>
    /// </map>"#;
    ///
    /// let files = |path: &Path| match path.to_str() {
    ///     Some("cave.tmx") => Ok(CAVE.into()),
    ///     _ => Err(io::ErrorKind::NotFound.into()),
    /// };
    /// let level = Level::open_from("cave.tmx", &Options::default(), Players::Included, files)?;
    /// let coins = level.scene.things.iter().filter(|thing| thing.class == "Coin");
    /// assert_eq!((coins.count(), level.players.len()), (1, 1));
    /// # Ok::<(), surefoot_scene::Error>(())
    /// ```
    pub fn open_from(
        path: impl AsRef<Path>,
        options: &Options,
        players: Players,
        mut files: impl Files,
    ) -> Result<Self, Error> {
        open(path.as_ref(), options, players, Storage::Host(&mut files))
    }
}

fn open(
    path: &Path,
    options: &Options,
    players: Players,
    storage: Storage,
) -> Result<Level, Error> {
    let (scene, report) = if is_level(path) {
        let Imported { scene, report, .. } = convert(path, options, storage)?;
        (scene, report)
    } else if *options == Options::default() {
        let text = Context::new(storage).open(path)?.text;
        (Scene::from_toml(&text).map_err(|error| error.in_file(path))?, Report::default())
    } else {
        return Err(Error::new("this is a scene, and the options do not apply").in_file(path));
    };
    let mut level = Level::new(scene, players)?;
    level.report = report;
    Ok(level)
}

/// A room that has been read, with the roles of its things.
struct Area {
    /// Among the project's entries.
    index: usize,
    /// Where its origin is in the scene.
    at: kurbo::Vec2,
    level: level::Level,
    decisions: roles::Decisions,
}

impl Area {
    /// Each layer, with a decision for each of its things.
    fn layers(&self) -> impl Iterator<Item = (&level::Layer, &[roles::Decision])> + Clone {
        self.level.layers.iter().zip(self.decisions.iter().map(Vec::as_slice))
    }
}

fn convert(path: &Path, options: &Options, storage: Storage) -> Result<Imported, Error> {
    run(path, options, &mut Context::new(storage)).map_err(|error| source::with_file(error, path))
}

fn run(path: &Path, options: &Options, context: &mut Context) -> Result<Imported, Error> {
    let mut report = Report::default();
    let project = Project::open(path, options, context, &mut report)?;
    let (mut areas, survey) = read_rooms(&project, options, context, &mut report)?;
    let missing: BTreeSet<_> = areas.iter().flat_map(|area| area.level.notes.clone()).collect();
    missing.into_iter().for_each(|note| report.note(note));
    survey.check(options, &areas).map_err(|error| {
        // A missing file may be why nothing is solid.
        let notes = areas.iter().flat_map(|area| &area.level.notes);
        Error::new(notes.fold(error.cause().to_owned(), |all, note| format!("{all}\nnote: {note}")))
    })?;
    roles::keep_surest_spawns(&mut areas);
    counts::describe(&areas, &mut report);
    roles::explain(&areas, &mut report);

    let budget = &mut context.budget;
    let (things, tags) = things::collect(&project, &areas, budget)?;
    let built = build::build(&areas, &tags, options, budget, &mut report)?;
    let mut scene = bodies::populate(built, &areas, &survey, options, &mut report)?;
    scene.things = things;
    scene.rooms = things::rooms(&project, &areas, &survey, budget)?;
    things::resolve_references(&mut scene);
    scene.check()?;
    let levels = project.entries.into_iter().map(|entry| entry.name).collect();
    Ok(Imported { scene, report, levels })
}

/// The rooms that the options take, and a survey of all.
fn read_rooms(
    project: &Project,
    options: &Options,
    context: &mut Context,
    report: &mut Report,
) -> Result<(Vec<Area>, Survey), Error> {
    let read = |(index, at), context: &mut Context| {
        let level = project.read(index, at, options, context)?;
        let decisions = roles::assign(&level, options);
        Ok::<_, Error>(Area { index, at, level, decisions })
    };
    let count = project.entries.len();
    let mut survey = Survey::new(count, options);
    // A lone room is surveyed as it is taken, to read it only once.
    if count > 1 {
        let mut unread = report::SharedNotes::default();
        for (index, entry) in project.entries.iter().enumerate() {
            match read((index, kurbo::Vec2::ZERO), context) {
                Ok(area) => survey.add(&area, options),
                Err(error) => unread.add(
                    || format!("level `{}`", entry.name),
                    format!("it has no say in the hero or the tuning, since {error}"),
                ),
            }
        }
        unread.finish(report);
        context.budget = Budget::default();
    }
    let chosen = project.choose(&options.levels, survey.start().0, report)?;
    let areas: Vec<_> = chosen.into_iter().map(|it| read(it, context)).collect::<Result<_, _>>()?;
    if count == 1 {
        survey.add(&areas[0], options);
    }
    Ok((areas, survey))
}
