//! Runs each file under `tests/scenes` as a test of its own, such as `box::fall_and_land`.
//!
//! So do real levels, if there are any: those in `scenes` under the folder `SUREFOOT_LEVELS`, by
//! default `../shared/levels` beside the repository.

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use surefoot::EventKind;
use surefoot_scene::{Judge, Rollback, Runner, Scene, SceneFile};

type Reference = Runner<surefoot_reference::World>;

/// Every scene is also replayed from this many ticks back.
const ROLLBACK: usize = 3;

fn main() {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut trials = Vec::new();
    for (name, path) in scenes(&manifest.join("tests/scenes"), "") {
        let is_boxes = name.starts_with("box::");
        trials.push(Trial::test(name, move || meets_expectations(&path, is_boxes)));
    }
    assert!(!trials.is_empty(), "no scenes were found");

    let levels = std::env::var_os("SUREFOOT_LEVELS").map(PathBuf::from);
    let levels = levels.unwrap_or_else(|| manifest.join("../../../shared/levels")).join("scenes");
    if levels.is_dir() {
        for (name, path) in scenes(&levels, "levels::") {
            trials.push(Trial::test(name, move || level_is_played(&path)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// The scene files under `folder`, each with its test's name.
fn scenes(folder: &Path, prefix: &str) -> Vec<(String, PathBuf)> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = format!("{prefix}{}", path.file_stem().unwrap().display());
        if path.is_dir() {
            found.extend(scenes(&path, &format!("{name}::")));
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            found.push((name, path));
        }
    }
    found.sort();
    found
}

fn meets_expectations(path: &Path, is_boxes: bool) -> Result<(), Failed> {
    let file = SceneFile::open(path)?;
    let scene = &file.scene;
    assert!(!scene.expectations.is_empty(), "the scene expects nothing");
    let mut judge = Judge::new(scene)?;
    let reference = is_boxes.then(|| Reference::new(scene)).transpose()?;
    let agreement = play(scene, reference, |runner| judge.observe(runner));

    let failures = judge.failures().iter().map(|failure| {
        let line = file.expectation_line(failure.expectation).unwrap();
        format!("{}:{line}: {failure}", path.display())
    });
    let disagreement = agreement.err().map(|failed| failed.message().unwrap_or("").to_owned());
    let faults: Vec<_> = failures.chain(disagreement).collect();
    if !faults.is_empty() {
        return Err(faults.join("\n").into());
    }
    assert_eq!(judge.passed(), scene.expectations.len());
    Ok(())
}

/// These levels have borders and no platforms to crush with, so every bot lives, and gets about.
fn level_is_played(path: &Path) -> Result<(), Failed> {
    let scene = Scene::load(path)?;
    let mut has_moved = vec![false; scene.players.len()];
    play(&scene, Reference::new(&scene).ok(), |runner| {
        assert_eq!(runner.count_events(EventKind::LeftWorld), 0, "on tick {}", runner.tick());
        for (index, start) in scene.players.iter().enumerate() {
            has_moved[index] |= runner.player(index).unwrap().position.x != start.position.x;
        }
    })?;
    assert!(has_moved.iter().all(|&moved| moved), "some bots never moved: {has_moved:?}");
    Ok(())
}

/// Shows `observe` every tick. The scene must read back from the writer, and give the same trace
/// on the reference and after rollbacks.
fn play(
    scene: &Scene,
    mut reference: Option<Reference>,
    mut observe: impl FnMut(&Runner),
) -> Result<(), Failed> {
    assert_eq!(&Scene::from_toml(&scene.to_toml())?, scene);
    let mut runner: Runner = Runner::new(scene)?;
    let mut rollback = Rollback::new(&runner, ROLLBACK);
    let mut disagreement = None;
    loop {
        observe(&runner);
        if let Some(frame) = reference.as_ref().map(Reference::frame)
            && frame != runner.frame()
        {
            disagreement = Some(format!("   engine: {}\nreference: {frame}", runner.frame()));
            reference = None;
        }
        if runner.tick() == scene.ticks {
            return disagreement.map_or(Ok(()), |traces| Err(traces.into()));
        }
        reference.iter_mut().try_for_each(Reference::step)?;
        runner.step()?;
        let is_same = rollback.replay(&mut runner, None)?;
        assert!(is_same, "tick {} differs after a rollback", runner.tick());
    }
}
