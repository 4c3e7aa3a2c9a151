//! Where scenes are saved. No file is replaced unless the user named it or this run wrote it.

use std::path::{Path, PathBuf};

use surefoot_bench::{FileFormat, OutputFile};
use surefoot_scene::import::is_level;
use surefoot_scene::{Error, Scene};

pub enum Destination {
    /// The first of `stem.toml`, `stem-2.toml`, … that does not exist.
    Fresh(PathBuf),
    Chosen(PathBuf),
}

impl Destination {
    /// The file that the user named, if the commands would replace it too, or if it is the scene
    /// that was `opened`: an editor may save in place.
    pub fn choose(path: PathBuf, opened: Option<&Path>, force: bool) -> Result<Self, Error> {
        if is_level(&path) {
            return Err(Error::new("the editor saves a scene, not a level").in_file(path));
        }
        let file = OutputFile { path: &path, format: FileFormat::Scene, force };
        if !opened.is_some_and(|opened| !is_level(opened) && file.is(opened)) {
            opened.map_or(Ok(()), |opened| file.check_against_input(opened))?;
            file.check_replaceable()?;
        }
        Ok(Self::Chosen(path))
    }

    /// Saves `scene`, whole or not at all. Later saves go to the same file. The scene is somebody's
    /// work, so it gets no signature that would let an import replace it.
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
    fn only_the_opened_scene_is_replaced_without_force() {
        let folder = tempfile::tempdir().unwrap();
        let [level, image, scene] = ["a.tmx", "a.png", "a.toml"].map(|it| folder.path().join(it));
        for path in [&level, &image, &scene] {
            std::fs::write(path, "<map><image source='a.png'/></map>").unwrap();
        }
        let allows = |path: &Path, opened: &Path, force| {
            Destination::choose(path.to_owned(), Some(opened), force).is_ok()
        };
        assert!(allows(&scene, &scene, false));
        assert!(!allows(&scene, &level, false) && allows(&scene, &level, true));
        assert!(!allows(&image, &level, true) && !allows(&level, &level, true));
    }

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
