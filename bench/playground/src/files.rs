//! Where scenes are saved. No file is replaced unless the user named it or this run wrote it.

use std::path::{Path, PathBuf};

use surefoot_scene::{Error, Scene};

pub enum Destination {
    /// The first of `stem.toml`, `stem-2.toml`, … that does not exist.
    Fresh(PathBuf),
    Chosen(PathBuf),
}

impl Destination {
    /// Saves `scene`, whole or not at all. Later saves go to the same file.
    pub fn save(&mut self, scene: &Scene) -> Result<PathBuf, Error> {
        let path = match self {
            Self::Fresh(stem) => free_name(stem),
            Self::Chosen(path) => path.clone(),
        };
        scene.check()?;
        scene.save(&path)?;
        *self = Self::Chosen(path.clone());
        Ok(path)
    }
}

fn free_name(stem: &Path) -> PathBuf {
    let name = |number: u64| {
        let mut name = stem.as_os_str().to_owned();
        name.push(if number == 1 { ".toml".into() } else { format!("-{number}.toml") });
        PathBuf::from(name)
    };
    let taken = (1..).take_while(|&number| name(number).symlink_metadata().is_ok()).count();
    name(taken as u64 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_file_is_left_alone_and_the_new_one_is_reused() {
        let folder = tempfile::tempdir().unwrap();
        let old = folder.path().join("cave.v2.toml");
        std::fs::write(&old, "# mine").unwrap();
        let mut destination = Destination::Fresh(folder.path().join("cave.v2"));
        for _ in 0..2 {
            let saved = destination.save(&Scene::default()).unwrap();
            assert_eq!(saved, folder.path().join("cave.v2-2.toml"));
        }
        assert_eq!(std::fs::read_to_string(old).unwrap(), "# mine");
    }
}
