//! Finds every file that a level refers to, including those that an import does not read.
//!
//! Any string in a level can be a path: the editors have a dozen keys for one, and a custom
//! property need not say that it holds one. So every string that is the name of a file counts.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::files::Storage;
use super::source::{Context, Source, resolve};
use super::{ldtk, tiled};
use crate::file::folder;

/// The keys whose files name others in turn: tilesets, templates, LDtk's level files and the
/// maps of a world.
const PART_KEYS: [&str; 4] = ["source", "template", "externalRelPath", "fileName"];

/// The level at `path`, and each existing file that it reads or names: tilesets, templates,
/// images, files in properties, a world's maps, a map's project, and an LDtk level's project
/// with all of its other levels.
///
/// A part that cannot be parsed is listed, but what it names is not. A file can be listed under
/// more than one spelling.
pub fn referenced_files(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut files = BTreeSet::new();
    let mut visited = HashSet::new();
    let mut pending = vec![path.as_ref().to_owned()];
    if super::is_level(&path) {
        pending.extend(tiled::classes::find_project(path.as_ref(), &mut Storage::Disk));
    }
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
        let Ok(source) = Context::new(Storage::Disk).open(&path) else { continue };
        let strings = Strings::of(&source);
        let mut owners = vec![path.clone()];
        if strings.is_ldtk_level {
            // LDtk's paths are relative to the project, even in a level's own file.
            owners.extend(ldtk::projects_of(&path));
            pending.extend(ldtk::projects_of(&path));
        }
        if strings.is_world {
            let maps = tiled::world::maps(&source, &mut Storage::Disk).unwrap_or_default();
            pending.extend(maps.iter().map(|(name, _)| resolve(&path, name)));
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
    is_world: bool,
}

impl Strings {
    fn of(source: &Source) -> Self {
        let mut strings = Self::default();
        if source.is_xml() {
            let document = tiled::xml_document(source);
            for node in document.iter().flat_map(|document| document.descendants()) {
                for attribute in node.attributes() {
                    let key = if node.has_tag_name("image") { "image" } else { attribute.name() };
                    strings.add(key, attribute.value());
                }
            }
        } else if let Ok(header) = source.header() {
            strings.is_ldtk_level = header.layer_instances.is_some();
            strings.is_world = header.is_world();
            let mut parser = serde_json::Deserializer::from_str(&source.text);
            // The header was read, so only nesting past the parser's limit can stop this.
            JsonStrings { strings: &mut strings, key: "" }.deserialize(&mut parser).ok();
        }
        strings
    }

    fn add(&mut self, key: &str, text: &str) {
        let set = if PART_KEYS.contains(&key) { &mut self.parts } else { &mut self.others };
        set.insert(text.to_owned());
    }
}

/// Collects the strings of the JSON value under `key` as it is parsed. A tree of values would take
/// 32 bytes for each tile.
struct JsonStrings<'a> {
    strings: &'a mut Strings,
    key: &'a str,
}

impl<'de> DeserializeSeed<'de> for JsonStrings<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for JsonStrings<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.strings.add(self.key, text);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { strings, key } = self;
        while items.next_element_seed(JsonStrings { strings, key })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            fields.next_value_seed(JsonStrings { strings: self.strings, key: &key })?;
        }
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
