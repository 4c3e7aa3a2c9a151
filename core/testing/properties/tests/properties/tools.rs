//! The generator and the shrinker do their jobs; else the other tests would pass for nothing.

use std::collections::BTreeSet;

use surefoot::{EventKind, State};
use surefoot_properties::generate::Kind;
use surefoot_properties::{Outcome, ensure, try_scene};
use surefoot_scene::{Runner, Scene};

fn worlds(kind: Kind) -> impl Iterator<Item = Scene> {
    (0..1200).map(move |seed| crate::world(kind, seed))
}

#[test]
fn worlds_have_every_count_of_players() {
    let counts: BTreeSet<_> = worlds(Kind::Boxes).map(|scene| scene.players.len()).collect();
    assert_eq!(counts, (0..=25).collect());
}

#[test]
fn worlds_reach_every_state_and_every_death() {
    use EventKind::{CrateCrushed, Crushed, LeftWorld, PlatformBlocked, PushedCrate};
    let mut seen = BTreeSet::new();
    for scene in worlds(Kind::Crates).take(150) {
        let mut runner: Runner = Runner::new(&scene).unwrap();
        while runner.tick() < scene.ticks {
            runner.step().unwrap();
            seen.extend(runner.events().map(|event| event.kind.name()));
            seen.extend(runner.world().players().map(|player| player.state.name()));
        }
    }
    let events = [Crushed, LeftWorld, CrateCrushed, PlatformBlocked, PushedCrate];
    let wanted = State::ALL.iter().map(|state| state.name()).chain(events.map(EventKind::name));
    assert_eq!(wanted.filter(|name| !seen.contains(name)).collect::<Vec<_>>(), [""; 0]);
}

fn nobody_is_crushed(scene: &Scene) -> Outcome {
    let mut runner: Runner = Runner::new(scene)?;
    while runner.tick() < scene.ticks {
        runner.step()?;
        ensure!(
            runner.events().all(|event| event.kind != EventKind::Crushed),
            "crushed",
            "someone"
        );
    }
    Ok(())
}

#[test]
fn a_failure_prints_as_a_small_scene_that_still_fails() {
    let crowded = worlds(Kind::Boxes).filter(|scene| scene.players.len() > 15);
    let failure = crowded.filter_map(|scene| try_scene(scene, nobody_is_crushed).err()).next();
    let small = Scene::from_toml(&failure.unwrap().to_string()).unwrap();
    assert_eq!(nobody_is_crushed(&small).unwrap_err().kind, "crushed");
    assert_eq!(small.players.len(), 1);
    assert!(small.solids.len() + small.platforms.len() <= 3, "{}", small.to_toml());
}
