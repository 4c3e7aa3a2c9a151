//! LDtk projects, and the level files of a project that saves its levels separately.

mod document;
mod layers;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kurbo::{Point, Rect, Vec2};

use self::document::{Definitions, World};
use super::level::Level;
use super::project::Entry;
use super::source::{Context, Result, Source};
use crate::file::folder;

/// A project's definitions, and its levels in the order of their entries.
pub struct Project {
    path: PathBuf,
    defs: Definitions,
    levels: Vec<document::Level>,
    /// The name of each level, by its iid.
    names: HashMap<String, String>,
    notes: Vec<String>,
}

/// Where the project of a level file may be: it is named after the level's folder.
pub fn projects_of(level: &Path) -> Vec<PathBuf> {
    let folder = folder(level);
    // A folder that is spelled as `.` or with a final `..` shows its name only once it is resolved.
    let folder: Option<PathBuf> = match folder.file_name() {
        Some(_) => Some(folder.components().collect()),
        None => Path::new(".").join(folder).canonicalize().ok(),
    };
    let with = |extension| {
        let mut name = folder.clone()?.into_os_string();
        name.push(extension);
        Some(PathBuf::from(name))
    };
    [".ldtk", ".json"].into_iter().filter_map(with).collect()
}

impl Project {
    pub fn read(source: &Source) -> Result<(Self, Vec<Entry>)> {
        let document::Project { defs, world_layout, levels, mut worlds } = source.json()?;
        if worlds.is_empty() {
            worlds.push(World { identifier: String::new(), world_layout, levels });
        }
        Ok(Self::new(&source.path, defs, worlds))
    }

    /// Reads a level file as a level of its project, and also gives its index there.
    pub fn read_level(source: &Source, context: &mut Context) -> Result<(Self, Vec<Entry>, usize)> {
        let level: document::Level = source.json()?;
        let found = projects_of(&source.path).iter().find_map(|path| context.open(path).ok());
        let (mut project, mut entries) = match found {
            Some(found) => Self::read(&found)?,
            None => {
                let (mut project, entries) =
                    Self::new(&source.path, Definitions::default(), vec![]);
                let note = "its project is not beside its folder, so IntGrid values and tiles \
                            have no names, and the hero may differ from other levels'";
                project.notes.push(note.into());
                (project, entries)
            }
        };
        let is_it = |other: &document::Level| {
            other.identifier == level.identifier && (other.iid == level.iid || other.iid.is_none())
        };
        let index = project.levels.iter().position(is_it).unwrap_or(entries.len());
        if index < entries.len() {
            project.levels[index] = level;
        } else {
            let corner = Point::new(level.world_x, level.world_y);
            entries.push(entry(&level, level.identifier.clone(), usize::MAX, corner));
            project.levels.push(level);
        }
        Ok((project, entries, index))
    }

    fn new(path: &Path, defs: Definitions, worlds: Vec<World>) -> (Self, Vec<Entry>) {
        let (mut entries, mut levels, mut names) = (Vec::new(), Vec::new(), HashMap::new());
        let has_one_world = worlds.len() == 1;
        for (index, world) in worlds.into_iter().enumerate() {
            // The linear layouts store no places.
            let mut next = Point::ZERO;
            for level in world.levels {
                let mut corner = next;
                match world.world_layout.as_deref() {
                    Some("Free" | "GridVania") => corner = Point::new(level.world_x, level.world_y),
                    Some("LinearVertical") => next.y += level.px_hei,
                    _ => next.x += level.px_wid,
                }
                let name = match has_one_world {
                    true => level.identifier.clone(),
                    false => format!("{}/{}", world.identifier, level.identifier),
                };
                names.extend(level.iid.clone().map(|iid| (iid, name.clone())));
                entries.push(entry(&level, name, index, corner));
                levels.push(level);
            }
        }
        (Self { path: path.to_owned(), defs, levels, names, notes: Vec::new() }, entries)
    }

    /// The level `index`, with its top-left corner `at`.
    pub fn level(&self, index: usize, at: Vec2, context: &mut Context) -> Result<Level> {
        let external;
        let mut stored = &self.levels[index];
        if let (None, Some(name)) = (&stored.layer_instances, &stored.external_rel_path) {
            external = context.open_beside(&self.path, name, "level file")?.json()?;
            stored = &external;
        }
        let mut level = layers::read(self, stored, at, &mut context.budget)?;
        level.notes.clone_from(&self.notes);
        Ok(level)
    }
}

fn entry(level: &document::Level, name: String, world: usize, corner: Point) -> Entry {
    Entry {
        name,
        aliases: vec![level.identifier.clone()],
        world,
        depth: level.world_depth,
        rect: Rect::from_origin_size(corner, (level.px_wid, level.px_hei)),
    }
}
