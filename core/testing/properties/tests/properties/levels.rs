//! Scene files: real levels, and the findings of earlier runs.

use std::path::{Path, PathBuf};

use surefoot_properties::generate::nearby;
use surefoot_properties::properties::{nobody_is_stuck, promises_hold};
use surefoot_properties::{seeded, try_scene};
use surefoot_scene::{Judge, Runner, Scene};

fn scenes_in(folder: &Path) -> impl Iterator<Item = (PathBuf, Scene)> + use<> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), Scene::load(path).unwrap()))
}

fn regressions() -> impl Iterator<Item = (PathBuf, Scene)> {
    scenes_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("regressions"))
}

/// Other people made these levels, and they are not in the repository: this runs those in `scenes`
/// under the folder `SUREFOOT_LEVELS`, by default `../shared/levels`, if it is there.
#[test]
fn real_levels_keep_the_promises_and_nobody_is_stuck() {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/levels");
    let chosen = std::env::var_os("SUREFOOT_LEVELS").map(PathBuf::from);
    let Some(folder) = chosen.or_else(|| Some(beside()).filter(|folder| folder.is_dir())) else {
        return eprintln!("skipped: no folder of levels");
    };
    for (path, scene) in scenes_in(&folder.join("scenes")) {
        let both = |scene: &Scene| promises_hold(scene).and_then(|()| nobody_is_stuck(scene));
        if let Err(failure) = try_scene(scene, both) {
            panic!("{}:\n{failure}", path.display());
        }
    }
}

#[test]
fn findings_stay_fixed() {
    for (path, scene) in regressions() {
        promises_hold(&scene).unwrap_or_else(|failure| panic!("{}:\n{failure}", path.display()));
        let mut runner: Runner = Runner::new(&scene).unwrap();
        let mut judge = Judge::new(&scene).unwrap();
        judge.observe(&runner);
        while runner.tick() < scene.ticks {
            runner.step().unwrap();
            judge.observe(&runner);
        }
        assert_eq!(judge.failures(), [], "{}", path.display());
    }
}

#[test]
fn scenes_near_the_findings_keep_the_promises() {
    let scenes: Vec<_> = regressions().map(|(_, scene)| scene).collect();
    seeded(3000, |dice| {
        let scene = &scenes[dice.count(scenes.len() - 1)];
        try_scene(nearby(dice, scene), promises_hold)
    });
}
