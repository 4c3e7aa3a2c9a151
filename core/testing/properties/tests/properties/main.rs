//! The seeded property tests. `SUREFOOT_SEEDS=10` runs ten times as many seeds.

mod crates;
mod encounters;
mod levels;
mod neighbours;
mod pins;
mod promises;
mod pushes;
mod sameness;
mod snapshots;
mod states;
mod tools;
mod wedges;

use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::{Dice, Outcome, bytes_of, seeded, try_scene};
use surefoot_scene::Scene;

/// The world that `SUREFOOT_SEED` gives.
fn world(kind: Kind, seed: u64) -> Scene {
    scene(&mut Dice::new(&bytes_of(seed)), kind)
}

/// Asserts `property` of `count` worlds of this kind.
fn for_worlds(kind: Kind, count: u64, property: impl Fn(&Scene) -> Outcome) {
    seeded(count, |dice| try_scene(scene(dice, kind), &property));
}
