//! Casts and distances against an independent oracle.
#![no_main]

use surefoot_properties::queries::{compare, compare_with_a_player};

surefoot_fuzz::target!(|dice| match dice.one_in(4) {
    true => compare_with_a_player(dice),
    false => compare(dice).map(drop),
});
