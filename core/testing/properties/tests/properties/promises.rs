//! What holds of any one run.

use surefoot_properties::generate::Kind;
use surefoot_properties::properties::{no_state_is_a_trap, nobody_is_stuck, promises_hold};
use surefoot_properties::{calls, queries, seeded, text};

use crate::{for_worlds, world};

#[test]
fn boxes_keep_the_promises() {
    for_worlds(Kind::Boxes, 600, promises_hold);
}

#[test]
fn capsules_and_polygons_keep_the_promises() {
    for_worlds(Kind::Shapes, 400, promises_hold);
}

#[test]
fn moves_keep_the_promises() {
    for_worlds(Kind::Moves, 300, promises_hold);
}

#[test]
fn button_mashing_among_crates_keeps_the_promises() {
    for_worlds(Kind::Crates, 300, promises_hold);
}

#[test]
fn platforms_that_turn_and_have_parts_keep_the_promises() {
    for_worlds(Kind::Groups, 200, promises_hold);
}

#[test]
fn solid_players_keep_the_promises() {
    for_worlds(Kind::Solids, 200, promises_hold);
}

/// These findings have no scene of their own. A change to the generator gives the seeds other worlds.
#[test]
fn worlds_that_once_broke_a_promise_keep_it() {
    let seeds = [
        (Kind::Shapes, &[27_145, 38_675, 2_033_041][..]),
        (Kind::Moves, &[14_474_269, 15_266_375]),
        (Kind::Crates, &[30_547, 63_456, 64_990]),
        (
            Kind::Groups,
            &[
                738, 12_134, 16_336, 18_623, 20_041, 21_303, 21_744, 1_120_994, 2_003_905,
                2_241_404, 15_064_299, 15_115_512, 15_128_383, 17_000_674,
            ],
        ),
        (
            Kind::Solids,
            &[4783, 13_404, 13_967, 15_557, 2_040_308, 3_013_403, 3_033_832, 15_017_473],
        ),
    ];
    for (kind, seeds) in seeds {
        for &seed in seeds {
            let outcome = promises_hold(&world(kind, seed));
            outcome.unwrap_or_else(|failure| panic!("{kind:?} {seed}: {failure}"));
        }
    }
}

#[test]
fn nobody_is_stuck_in_random_worlds() {
    for_worlds(Kind::Shapes, 300, nobody_is_stuck);
}

#[test]
fn no_state_traps_a_player() {
    for_worlds(Kind::Crates, 150, no_state_is_a_trap);
}

#[test]
fn bad_input_changes_nothing() {
    seeded(300, calls::hold);
}

#[test]
fn casts_and_distances_agree_with_the_oracle() {
    const PAIRS_A_SEED: usize = 50;
    seeded(100_000 / PAIRS_A_SEED as u64, |dice| {
        let mut compared = 0;
        while compared < PAIRS_A_SEED {
            compared += usize::from(queries::compare(dice)?);
        }
        Ok(())
    });
}

#[test]
fn damaged_scene_text_is_read_or_refused() {
    seeded(200, |dice| text::is_read_or_refused(&text::damaged(dice)));
}
