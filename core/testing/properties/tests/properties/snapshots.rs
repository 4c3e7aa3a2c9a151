//! Restore and replay.

use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::snapshots::{Damage, replays_alike};
use surefoot_properties::{seeded, try_scene};

use crate::for_worlds;

#[test]
fn a_replay_ends_as_the_first_run_did() {
    for_worlds(Kind::Crates, 60, replays_alike);
    for_worlds(Kind::Solids, 60, replays_alike);
}

#[test]
fn damaged_snapshots_do_no_harm() {
    seeded(200, |dice| {
        let damage = Damage::new(dice);
        try_scene(scene(dice, Kind::Solids), |scene| damage.does_no_harm(scene))
    });
}
