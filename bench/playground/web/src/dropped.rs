//! Files that were dropped on the page, and the level among them.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use surefoot_playground::Game;
use surefoot_scene::import::{Files, Options, is_level};
use surefoot_scene::{Error, Level, Players, limits};
use wasm_bindgen::prelude::*;

/// What to open, most wanted first. A file of any other kind is opened only if it comes alone.
const EXTENSIONS: [&str; 8] = ["world", "ldtk", "tmx", "tmj", "toml", "json", "xml", "ldtkl"];

/// Files that were dropped together.
#[wasm_bindgen]
#[derive(Default)]
pub struct Dropped(BTreeMap<PathBuf, Vec<u8>>);

#[wasm_bindgen]
impl Dropped {
    /// None yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a file of this name may be a scene or a part of a level. Images are not.
    pub fn wants(path: &str) -> bool {
        is_level(path) || rank(Path::new(path)).is_some()
    }

    /// The most bytes that a file may have.
    #[wasm_bindgen(js_name = sizeLimit)]
    pub fn size_limit() -> usize {
        limits::FILE_SIZE
    }

    /// Adds one.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.insert(path.into(), bytes);
    }
}

impl Dropped {
    /// The game, and the import's report.
    pub(crate) fn open(mut self) -> Result<(Game, String), Error> {
        let best = self.0.keys().filter_map(|path| rank(path)).min();
        let is_chosen =
            |path: &&PathBuf| rank(path) == best && (best.is_some() || self.0.len() == 1);
        let chosen: Vec<_> = self.0.keys().filter(is_chosen).cloned().collect();
        // A map and its tilesets may all be `.json`, so each is tried.
        let mut errors = Vec::new();
        for path in chosen {
            match self.open_one(&path) {
                Ok(opened) => return Ok(opened),
                Err(error) => errors.push(error.to_string()),
            }
        }
        if errors.is_empty() {
            errors.push(format!("none of the files is a .{}", EXTENSIONS.join(", .")));
        }
        Err(Error::new(errors.join("\n")))
    }

    fn open_one(&mut self, path: &Path) -> Result<(Game, String), Error> {
        let level = Level::open_from(path, &Options::default(), Players::Included, ByName(self))?;
        let open = if is_level(path) { Game::imported } else { Game::new };
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let game = open(level.scene, &name).map_err(|error| error.in_file(path))?;
        Ok((game, level.report.to_string()))
    }
}

fn rank(path: &Path) -> Option<usize> {
    let extension = path.extension()?;
    EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known))
}

/// Loose files lose their folders when they are dropped, so a name alone will do.
struct ByName<'a>(&'a mut Dropped);

impl Files for ByName<'_> {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let files = &mut self.0.0;
        let loose = Path::new(path.file_name().unwrap_or_default());
        files.read(path).or_else(|_| files.read(loose)).map_err(|error| {
            io::Error::new(error.kind(), "drop it together with the level, or drop their folder")
        })
    }

    fn list(&mut self, folder: &Path) -> Vec<String> {
        self.0.0.list(folder)
    }
}
