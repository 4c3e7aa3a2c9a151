//! A crate's own motion: its fall, a throw, players' pushes and conveyors.
//!
//! It goes through the same solver as platforms' pushes, as a carry would, unless it only `slides`
//! along a free floor. So a crate stops at whatever is in its way, takes its riders along,
//! and lifts its load up steps and slopes.

mod batch;
mod ground;
mod pushes;
mod slides;

pub(crate) use ground::stand_crate;
pub(super) use ground::{Footing, find_ground, notice_edits};
pub(super) use pushes::record_pushes;

use super::bodies;
use super::workers::Worker;
use crate::api::{Phase, limits};
use crate::collide::Rules;
use crate::store::{Obstacles, Place, Players};

pub(super) fn fall_and_slide(
    rules: &Rules,
    obstacles: &mut Obstacles,
    players: &mut Players,
    worker: &mut Worker,
    scratch: &mut bodies::Scratch,
) {
    pushes::spread(rules, obstacles, worker);
    for (index, state) in obstacles.crates.living_mut() {
        let was_thrown = state.is_thrown();
        if state.support.is_none() {
            state.fall_speed = (state.fall_speed + rules.config.crate_gravity).min(limits::SPEED);
        }
        state.had_own_motion =
            was_thrown || [state.fall_speed, state.conveyor, state.push()] != [0.0; 3];
        if state.had_own_motion || worker.log.is_some() {
            worker.contested.push(Place::of_crate(index));
        }
    }
    if worker.log.is_none() {
        slides::find(rules, obstacles, players, worker, scratch);
    }
    bodies::solve(Phase::Crates, rules, obstacles, players, worker, scratch);
    pushes::use_up(&mut obstacles.crates);
}
