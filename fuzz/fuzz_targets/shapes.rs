//! Worlds with capsules, polygons, moves, crates, groups and solid players: the promises, judged in
//! `f64`.
#![no_main]

use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::{properties, sameness, try_scene};

surefoot_fuzz::target!(|dice| {
    let kinds = [Kind::Shapes, Kind::Moves, Kind::Crates, Kind::Groups, Kind::Solids];
    let (kind, other_run) = (dice.pick(&kinds), dice.count(3));
    try_scene(scene(dice, kind), |scene| {
        properties::promises_hold(scene)?;
        sameness::one_of(other_run, scene)
    })
});
