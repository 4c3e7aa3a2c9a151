//! One thing's state, given to another world.

use surefoot::Vec2;
use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::states::{Damage, goes_on_from_states, the_rest_is_predictable};
use surefoot_properties::{seeded, try_scene};

use crate::{for_worlds, world};

#[test]
fn a_client_that_is_given_states_gets_the_servers_bits_and_events() {
    for kind in [Kind::Crates, Kind::Solids] {
        for_worlds(kind, 60, |scene| goes_on_from_states(scene, Vec2::ZERO));
    }
}

/// A head holds the crate a skin above a slope. Setting states is an edit, which made the slope its support.
#[test]
fn an_edit_gives_no_crate_a_support_that_the_tick_denied_it() {
    goes_on_from_states(&world(Kind::Groups, 7_271_112), Vec2::ZERO).unwrap();
}

#[test]
fn a_world_with_another_origin_goes_on_from_shifted_states() {
    for kind in [Kind::Crates, Kind::Solids] {
        for_worlds(kind, 60, |scene| goes_on_from_states(scene, Vec2::new(9_000.5, -7_999.25)));
    }
}

#[test]
fn obstacles_that_are_not_listed_are_predictable() {
    for_worlds(Kind::Crates, 300, the_rest_is_predictable);
    for_worlds(Kind::Solids, 100, the_rest_is_predictable);
}

#[test]
fn damaged_states_do_no_harm() {
    seeded(200, |dice| {
        let damage = Damage::new(dice);
        try_scene(scene(dice, Kind::Solids), |scene| damage.does_no_harm(scene))
    });
}
