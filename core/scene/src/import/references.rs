//! Finds every file that a level refers to, including those that an import does not read.
//!
//! Any string in a level can be a path: the editors have a dozen keys for one, and a custom
//! property need not say that it holds one. So every string that is the name of a file counts.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::source::{Source, resolve};
use super::{ldtk, tiled};
use crate::file::folder;

/// The keys whose files name others in turn: tilesets, templates and LDtk's level files.
const PART_KEYS: [&str; 3] = ["source", "template", "externalRelPath"];

/// The level at `path`, and each existing file that it reads or names: tilesets, templates,
/// images, files in properties, and an LDtk level's project with all of its other levels.
///
/// A part that cannot be parsed is listed, but what it names is not. A file can be listed under
/// more than one spelling.
pub fn referenced_files(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut files = BTreeSet::new();
    let mut visited = HashSet::new();
    let mut pending = vec![path.as_ref().to_owned()];
    while let Some(path) = pending.pop() {
        if !path.is_file() {
            continue;
        }
        files.insert(path.clone());
        // Names are relative to the folder of a link, not of its target, so each folder counts.
        let place = Path::new(".").join(folder(&path)).canonicalize().ok();
        if !visited.insert((place, path.file_name().map(ToOwned::to_owned))) {
            continue;
        }
        let Ok(source) = Source::read(&path) else { continue };
        let strings = Strings::of(&source);
        let mut owners = vec![path.clone()];
        if strings.is_ldtk_level {
            // LDtk's paths are relative to the project, even in a level's own file.
            owners.extend(ldtk::project_of(&path));
            pending.extend(ldtk::project_of(&path));
        }
        for owner in &owners {
            pending.extend(strings.parts.iter().map(|name| resolve(owner, name)));
            let named = strings.others.iter().map(|name| resolve(owner, name));
            files.extend(named.filter(|file| file.is_file()));
        }
    }
    files.into_iter().collect()
}

/// The distinct strings of one file.
#[derive(Default)]
struct Strings {
    /// Those under one of [`PART_KEYS`].
    parts: HashSet<String>,
    others: HashSet<String>,
    is_ldtk_level: bool,
}

impl Strings {
    fn of(source: &Source) -> Self {
        let mut strings = Self::default();
        if source.is_xml() {
            let document = tiled::xml_document(&source.text);
            for node in document.iter().flat_map(|document| document.descendants()) {
                for attribute in node.attributes() {
                    let key = if node.has_tag_name("image") { "image" } else { attribute.name() };
                    strings.add(key, attribute.value());
                }
            }
        } else if let Ok(root) = source.json::<Value>() {
            strings.is_ldtk_level = root.get("layerInstances").is_some();
            strings.add_json("", &root);
        }
        strings
    }

    /// The JSON parser limits the nesting, which bounds the recursion.
    fn add_json(&mut self, key: &str, value: &Value) {
        match value {
            Value::String(text) => self.add(key, text),
            Value::Array(items) => items.iter().for_each(|item| self.add_json(key, item)),
            Value::Object(fields) => fields.iter().for_each(|(key, it)| self.add_json(key, it)),
            _ => {}
        }
    }

    fn add(&mut self, key: &str, text: &str) {
        let set = if PART_KEYS.contains(&key) { &mut self.parts } else { &mut self.others };
        set.insert(text.to_owned());
    }
}
