//! Pushes and crushes.

use std::cell::Cell;
use std::collections::BTreeMap;

use surefoot_check::Tally;
use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::properties::{judged, promises_hold};
use surefoot_properties::squeezes::{self, Squeeze};
use surefoot_properties::{Dice, Failure, games, seeded, try_scene};

#[test]
fn one_fast_tick_pushes_as_64_slow_ones() {
    let (mut counts, mut all) = (BTreeMap::new(), 0);
    seeded(1500, |dice| {
        let squeeze = Cell::new(Squeeze::Missed);
        try_scene(squeezes::scene(dice), |it| squeezes::compare(it).map(|it| squeeze.set(it)))?;
        *counts.entry(squeeze.get()).or_insert(0) += 1;
        all += 1;
        Ok(())
    });
    println!("{counts:?}");
    let percent = |squeeze| f64::from(*counts.get(&squeeze).unwrap_or(&0)) * 100.0 / f64::from(all);
    assert!(percent(Squeeze::Pushed) > 30.0 && percent(Squeeze::Crushed) > 15.0, "{counts:?}");
    assert!(percent(Squeeze::CloseCall) < 1.0, "{counts:?}");
}

#[test]
fn so_it_does_among_solid_players_and_turns() {
    let compare = |scene| try_scene(scene, |it| squeezes::compare(it).map(drop));
    seeded(300, |dice| compare(squeezes::solid_scene(dice)));
    seeded(500, |dice| compare(squeezes::turning_scene(dice)));
}

#[test]
fn squeezes_keep_the_promises() {
    seeded(3000, |dice| try_scene(squeezes::scene(dice), promises_hold));
    seeded(500, |dice| try_scene(squeezes::solid_scene(dice), promises_hold));
    seeded(200, |dice| try_scene(squeezes::turning_scene(dice), promises_hold));
}

/// Runs `trial` on so many seeds. There are crushes, and under one abstention for 1,000 of them.
fn is_judged(count: u64, trial: impl Fn(&mut Dice) -> Result<Tally, Failure>) {
    let (mut crushes, mut abstentions) = (0, 0);
    seeded(count, |dice| {
        let tally = trial(dice)?;
        (crushes, abstentions) = (crushes + tally.crushes, abstentions + tally.abstentions);
        Ok(())
    });
    println!("{crushes} crushes, {abstentions} abstentions");
    assert!(abstentions * 1000 < crushes, "{crushes} crushes, {abstentions} abstentions");
}

#[test]
fn games_with_edits_keep_the_promises_and_reach_no_limit() {
    is_judged(60, games::play);
}

#[test]
fn so_do_games_with_turns_and_solid_players() {
    is_judged(20, games::play_with_turns);
}

#[test]
fn the_checker_seldom_abstains() {
    is_judged(600, |dice| {
        let kind = dice.pick(&[Kind::Boxes, Kind::Shapes, Kind::Moves, Kind::Crates]);
        judged(&scene(dice, kind))
    });
}
