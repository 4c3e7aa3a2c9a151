//! Real levels, which other people made. They are not in the repository: the test runs those in
//! the folder `SUREFOOT_LEVELS`, by default `../shared/levels/scenes`, if it is there.

use std::path::{Path, PathBuf};

use surefoot_scene::Scene;
use surefoot_trials::properties::{nobody_is_stuck, promises_hold};
use surefoot_trials::try_scene;

#[test]
fn real_levels_keep_the_promises_and_nobody_is_stuck() {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/levels/scenes");
    let chosen = std::env::var_os("SUREFOOT_LEVELS").map(PathBuf::from);
    let Some(folder) = chosen.or_else(|| Some(beside()).filter(|folder| folder.is_dir())) else {
        return eprintln!("skipped: no folder of levels");
    };
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let both = |scene: &Scene| promises_hold(scene).and_then(|()| nobody_is_stuck(scene));
        if let Err(failure) = try_scene(Scene::load(&path).unwrap(), both) {
            panic!("{}:\n{failure}", path.display());
        }
    }
}
