//! Snapshot, restore and replay; and snapshot bytes.
#![no_main]

use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::snapshots::{Damage, load_and_run, replays_alike};
use surefoot_properties::try_scene;

surefoot_fuzz::target!(|dice| match dice.count(2) {
    0 => try_scene(scene(dice, Kind::Solids), replays_alike),
    1 => {
        let damage = Damage::new(dice);
        try_scene(scene(dice, Kind::Solids), |scene| damage.does_no_harm(scene))
    }
    _ => load_and_run(dice.rest()),
});
