//! Box worlds: the promises, and the lanes against the scalar reference.
#![no_main]

use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::{properties, sameness, try_scene};

surefoot_fuzz::target!(|dice| {
    let other_run = dice.count(3);
    try_scene(scene(dice, Kind::Boxes), |scene| {
        properties::promises_hold(scene)?;
        sameness::matches_the_reference(scene)?;
        sameness::one_of(other_run, scene)
    })
});
