//! A crate's own motion: its fall, players' pushes and conveyors.
//!
//! It goes through the same solver as platforms' pushes, as a carry would. So a crate stops at
//! whatever is in its way, takes its riders along, and lifts its load up steps and slopes.

mod ground;

pub(crate) use ground::stand_crate;
pub(super) use ground::{Footing, find_ground, notice_edits};

use super::bodies;
use super::workers::Worker;
use crate::api::{EventKind, ObstacleKind, Phase, limits};
use crate::collide::Rules;
use crate::moves::Tunings;
use crate::store::{Crates, Grid, Obstacles, Place, Players, RawEvent, Status};

pub(super) fn fall_and_slide(
    rules: &Rules,
    obstacles: &mut Obstacles,
    players: &mut Players,
    worker: &mut Worker,
    scratch: &mut bodies::Scratch,
) {
    let Obstacles { crates, crate_grid, .. } = obstacles;
    spread_pushes(crates, crate_grid, rules.config.step_height, &mut worker.contested);
    for (index, state) in crates.living_mut() {
        if state.support.is_none() {
            state.fall_speed = (state.fall_speed + rules.config.crate_gravity).min(limits::SPEED);
        }
        state.had_own_motion = [state.fall_speed, state.conveyor, state.push()] != [0.0; 3];
        if state.had_own_motion || worker.log.is_some() {
            worker.contested.push(Place::of_crate(index));
        }
    }
    bodies::solve(Phase::Crates, rules, obstacles, players, worker, scratch);
    obstacles.crates.living_mut().for_each(|(_, state)| state.pushes = [0.0; 2]);
}

/// A push goes on through every crate that is flush with the pushed one, and too high to step onto.
fn spread_pushes(crates: &mut Crates, grid: &Grid, step_height: f32, stack: &mut Vec<Place>) {
    for (index, state) in crates.living_mut().filter(|(_, state)| state.pushes != [0.0; 2]) {
        state.pushes = [(-state.push()).max(0.0), state.push().max(0.0)];
        stack.push(Place::of_crate(index));
    }
    let Crates { arena, table } = crates;
    while let Some(place) = stack.pop() {
        let (ours, pushes) = (table.records[place.index()].bounds, arena[place.index()].pushes);
        grid.query(ours, |other| {
            let theirs = table.records[other.index()].bounds;
            let is_level = theirs.top < ours.bottom - step_height && theirs.bottom > ours.top;
            let side =
                [theirs.right == ours.left, theirs.left == ours.right].iter().position(|&it| it);
            if let Some(side) = side.filter(|_| is_level)
                && arena[other.index()].pushes[side] < pushes[side]
            {
                arena[other.index()].pushes[side] = pushes[side];
                stack.push(other);
            }
        });
    }
}

/// Keeps this tick's pushes for the next. Like ones do not add up: the fastest each way counts.
pub(super) fn record_pushes(
    raw_events: &[RawEvent],
    players: &Players,
    tunings: &Tunings,
    crates: &mut Crates,
) {
    if crates.arena.len() == 0 {
        return;
    }
    let is_push = |raw: &&RawEvent| {
        raw.kind == EventKind::PushedCrate && raw.obstacle.is(ObstacleKind::Crate)
    };
    for raw in raw_events.iter().filter(is_push) {
        let (block, lane) = players.locate(raw.player as usize);
        let block = &players.blocks[block];
        let speed = tunings[block.tuning.get(lane) as usize].tuning.push_speed.unwrap_or(0.0);
        let side = usize::from(!block.is(Status::FACES_LEFT).get(lane));
        let push = &mut crates.arena[raw.obstacle.index()].pushes[side];
        *push = push.max(speed);
    }
}
