//! The rooms that a file offers, and their places: an LDtk project's levels, a Tiled world's maps,
//! or just one map.

use std::path::{Path, PathBuf};

use kurbo::{Rect, Vec2};

use super::level::Level;
use super::report::{self, Report};
use super::source::{Context, Result, Source, with_file};
use super::tiled::classes::{self, Classes};
use super::{Levels, Options, ldtk, tiled};
use crate::{Error, RoomSide, limits};

pub struct Project {
    pub entries: Vec<Entry>,
    /// The room whose own file was opened.
    opened: Option<usize>,
    format: Format,
}

/// What a project says of a room before it is read.
pub struct Entry {
    pub name: String,
    /// Other names that choose it.
    pub aliases: Vec<String>,
    /// Rooms touch only within one world.
    pub world: usize,
    pub depth: i32,
    /// In the editor's world. A Tiled world may give it no size.
    pub rect: Rect,
}

enum Format {
    Ldtk(ldtk::Project),
    Map(Source, Classes),
    /// With the file name of each map.
    World(PathBuf, Vec<String>, Classes),
}

impl Project {
    pub fn open(
        path: &Path,
        options: &Options,
        context: &mut Context,
        report: &mut Report,
    ) -> Result<Self> {
        let source = context.open(path)?;
        let unknown = |why: &str| {
            Error::new(format!("this is not a Tiled map or world, or an LDtk project: {why}"))
        };
        let header = match source.text.trim_start().chars().next() {
            None => return Err(Error::new("the file is empty")),
            Some('<') => None,
            Some('{') => Some(source.header()?),
            Some(first) => return Err(unknown(&format!("it starts with {first:?}"))),
        };
        let project = match header {
            Some(header) if header.defs.is_some() => {
                let (project, entries) = ldtk::Project::read(&source)?;
                Self { entries, opened: None, format: Format::Ldtk(project) }
            }
            Some(header) if header.layer_instances.is_some() => {
                let (project, entries, index) = ldtk::Project::read_level(&source, context)?;
                Self { entries, opened: Some(index), format: Format::Ldtk(project) }
            }
            Some(header) if header.is_world() => {
                let classes = read_classes(path, options, context, report)?;
                let (files, entries): (_, Vec<_>) =
                    (tiled::world::maps(&source, &mut context.storage)?.into_iter())
                        .map(|(file, rect)| (file.clone(), map_entry(&file, rect)))
                        .unzip();
                if options.levels == Levels::Start {
                    let maps = report::count(entries.len(), "map");
                    let flags = "choose with --level NAME or --all-levels";
                    report.note(format!("this is a Tiled world of {maps}; {flags}"));
                }
                Self { entries, opened: None, format: Format::World(path.into(), files, classes) }
            }
            Some(header) if header.folders.is_some() => {
                return Err(Error::new("this is a Tiled project; open one of its maps or worlds"));
            }
            Some(header) if header.layers.is_none() && header.kind.is_none() => {
                return Err(unknown("it has no `layers`, `maps` or `defs`"));
            }
            _ => {
                let classes = read_classes(path, options, context, report)?;
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                let entries = vec![map_entry(&file, Rect::ZERO)];
                Self { entries, opened: Some(0), format: Format::Map(source, classes) }
            }
        };
        match (project.entries.len(), limits::LEVEL_ROOMS) {
            (0, _) => Err(Error::new("it has no levels")),
            (count, limit) if count > limit => {
                Err(Error::new(format!("it has {count} levels, more than the limit of {limit}")))
            }
            _ => Ok(project),
        }
    }

    /// Reads the room `index`, and puts its origin `at`.
    pub fn read(
        &self,
        index: usize,
        at: Vec2,
        options: &Options,
        context: &mut Context,
    ) -> Result<Level> {
        match &self.format {
            Format::Ldtk(project) => project.level(index, at, context),
            Format::Map(source, classes) => tiled::read(source, at, classes, options, context),
            Format::World(path, files, classes) => {
                let source = context.open_beside(path, &files[index], "map")?;
                tiled::read(&source, at, classes, options, context)
                    .map_err(|error| with_file(error, &source.path))
            }
        }
    }

    /// The rooms that `choice` asks for, each with the place of its origin in the scene.
    pub fn choose(
        &self,
        choice: &Levels,
        start: usize,
        report: &mut Report,
    ) -> Result<Vec<(usize, Vec2)>> {
        let main = match choice {
            Levels::Named(name) => self.find(name)?,
            Levels::Start | Levels::All => self.opened.unwrap_or(start),
        };
        let Entry { world, depth, .. } = self.entries[main];
        let is_taken = |&(index, entry): &(usize, &Entry)| match choice {
            Levels::All => (entry.world, entry.depth) == (world, depth),
            _ => index == main,
        };
        let (taken, left): (Vec<_>, Vec<_>) = self.entries.iter().enumerate().partition(is_taken);
        if !matches!(self.format, Format::Map(..)) {
            let names = |of: &[(_, &Entry)]| report::list(of.iter().map(|(_, it)| it.name.clone()));
            report.pick(format!("level {}", names(&taken)));
            if !left.is_empty() {
                report.skip(format!("level {}", names(&left)));
            }
        }
        let place = |entry: &Entry| match choice {
            Levels::All => entry.rect.origin().to_vec2(),
            _ => Vec2::ZERO,
        };
        Ok(taken.into_iter().map(|(index, entry)| (index, place(entry))).collect())
    }

    fn find(&self, wanted: &str) -> Result<usize> {
        let is_wanted = |name: &String| name.eq_ignore_ascii_case(wanted);
        let by_name = self.entries.iter().position(|entry| is_wanted(&entry.name));
        let by_alias = || self.entries.iter().position(|it| it.aliases.iter().any(is_wanted));
        by_name.or_else(by_alias).ok_or_else(|| {
            if let Format::Map(..) = self.format {
                return Error::new(format!("it has no level `{wanted}`: a Tiled map is one level"));
            }
            let names = report::list(self.entries.iter().map(|entry| entry.name.clone()));
            Error::new(format!("it has no level `{wanted}`; its levels are {names}"))
        })
    }
}

/// A map goes by its file name without the extension.
fn map_entry(file: &str, rect: Rect) -> Entry {
    let file = file.replace('\\', "/");
    let path = Path::new(&file);
    let name = path.with_extension("").to_string_lossy().into_owned();
    let short = [path.file_name(), path.file_stem()].into_iter().flatten();
    let aliases = short.map(|name| name.to_string_lossy().into_owned()).chain([file.clone()]);
    Entry { name, aliases: aliases.collect(), world: 0, depth: 0, rect }
}

fn read_classes(
    map: &Path,
    options: &Options,
    context: &mut Context,
    report: &mut Report,
) -> Result<Classes> {
    let chosen = options.project.clone();
    let Some(path) = chosen.or_else(|| classes::find_project(map, &mut context.storage)) else {
        return Ok(Classes::default());
    };
    match Classes::read(&path, context) {
        Ok(classes) => {
            if !classes.is_empty() {
                report.pick(format!("the classes of `{}`", path.display()));
            }
            Ok(classes)
        }
        Err(error) if options.project.is_some() => Err(error),
        Err(error) => {
            let instead = "classes have no properties; name another project with --project FILE";
            report.note(format!("{error}; so {instead}"));
            Ok(Classes::default())
        }
    }
}

/// Where the room with the edges `other` lies from the one with the edges `own`, if they touch.
pub fn side(own: Rect, other: Rect, depths_in_front: i64) -> Option<RoomSide> {
    let shared_width = own.x1.min(other.x1) - own.x0.max(other.x0);
    let shared_height = own.y1.min(other.y1) - own.y0.max(other.y0);
    if shared_width < 0.0 || shared_height < 0.0 {
        return None;
    }
    Some(match (shared_width > 0.0, shared_height > 0.0, depths_in_front) {
        (true, true, 0) => RoomSide::Overlap,
        (true, true, 1) => RoomSide::Front,
        (true, true, -1) => RoomSide::Behind,
        (false, true, 0) if other.x0 < own.x0 => RoomSide::Left,
        (false, true, 0) => RoomSide::Right,
        (true, false, 0) if other.y0 < own.y0 => RoomSide::Top,
        (true, false, 0) => RoomSide::Bottom,
        (false, false, 0) => RoomSide::Corner,
        _ => return None,
    })
}
