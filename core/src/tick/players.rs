//! What players do themselves: steering, the swept move, and the ground check.

use super::sensors;
use super::workers::{BLOCKS_PER_GROUP, Worker, Workers};
use crate::api::{EventKind, Jobs, ObstacleKind};
use crate::collide::{CandidateCache, Candidates, CollisionFilter, Rules};
use crate::lanes::{Bounds, Lanes, Mask, Vector};
use crate::moves::{self, PlayerBatch, TuningLanes, Tunings, stand};
use crate::store::{Block, EventSink, MoveState, Obstacles, Players, Status, View};

pub(super) fn move_all(
    rules: &Rules,
    tunings: &Tunings,
    obstacles: &Obstacles,
    players: &mut Players,
    workers: &mut Workers,
    jobs: &dyn Jobs,
) {
    let has_sensors = obstacles.terrain.arena(ObstacleKind::Sensor).len() != 0;
    let surroundings = Surroundings { rules, tunings, view: obstacles.view(), has_sensors };
    workers.for_each_share(jobs, players, &|worker, share| {
        worker.tunings.forget();
        let blocks = share.blocks.chunks_mut(BLOCKS_PER_GROUP);
        for (blocks, move_states) in blocks.zip(share.move_states.chunks_mut(BLOCKS_PER_GROUP)) {
            move_group(&surroundings, blocks, move_states, worker);
        }
    });
}

/// What all blocks read.
struct Surroundings<'a> {
    rules: &'a Rules,
    tunings: &'a Tunings,
    view: View<'a>,
    has_sensors: bool,
}

fn move_group(
    Surroundings { rules, tunings, view, has_sensors }: &Surroundings,
    blocks: &mut [Block],
    move_states: &mut [MoveState],
    worker: &mut Worker,
) {
    let caches = &mut worker.caches[..blocks.len()];
    for ((block, move_state), cache) in blocks.iter().zip(&*move_states).zip(&mut *caches) {
        let region =
            usual_reach(rules, block, move_state, worker.tunings.get(tunings, block.tuning));
        let start = block.body().at(block.previous);
        let filter = CollisionFilter::player(block.mask, &start, block.is(Status::GROUNDED));
        cache.ask(filter, block.is(Status::ALIVE).select(region, Bounds::EMPTY));
    }
    CandidateCache::gather(caches, view, rules);
    for ((block, move_state), cache) in blocks.iter_mut().zip(move_states).zip(caches) {
        let batch = &mut PlayerBatch {
            candidates: &mut Candidates::gathered(rules, view, cache),
            tuning: worker.tunings.get(tunings, block.tuning),
            events: EventSink { raw_events: &mut worker.raw_events, players: block.index },
            block,
            move_state,
        };
        let on_one_ways = walk(batch);
        settle(batch, on_one_ways);
        if *has_sensors {
            sensors::sense(batch.candidates, batch.block, &mut batch.events);
        }
    }
}

/// A guess at all that players will look at. No result depends on it.
#[inline(always)]
fn usual_reach(rules: &Rules, block: &Block, state: &MoveState, tuning: &TuningLanes) -> Bounds {
    let run = block.velocity.x.abs().max(tuning.run_speed) + block.drift.abs() + rules.touch_below;
    let slope = (run * rules.max_slope).only(block.is(Status::GROUNDED)) + rules.touch_below;
    let rise = (-block.velocity.y).max(tuning.jump_speed.only(moves::presses_jump(block)));
    let fall = (block.velocity.y + tuning.gravity).max(Lanes::ZERO);
    let mut bounds = block.body().bounds();
    bounds.min -= Vector::new(run, rise + rules.step_height + slope);
    bounds.max += Vector::new(run, fall + rules.snap_distance + slope);
    if tuning.has_moves.any() {
        bounds = moves::reach(bounds, block, state, tuning);
    }
    let driven = block.is_driven();
    if driven.any() {
        bounds = bounds.swept(state.command.only(driven));
    }
    bounds
}

/// Input, and the swept move. Returns the lanes that one-ways hold.
#[inline(never)]
fn walk(batch: &mut PlayerBatch) -> Mask {
    // A platform that stays within the range can still carry its rider out.
    leave_world(batch);
    let intent = batch.steer();
    let alive = batch.block.is(Status::ALIVE);
    let slid = batch.candidates.slide(&batch.block.body(), intent.motion, intent.options, alive);
    batch.events.emit(EventKind::LimitReached, slid.out_of_legs);
    batch.block.position = slid.position;
    batch.after_move(&slid);
    leave_world(batch);
    intent.options.filter.one_ways
}

/// The ground check, and the holds that it leaves players free to take.
#[inline(never)]
fn settle(batch: &mut PlayerBatch, on_one_ways: Mask) {
    let (reach, checked) = batch.ground_reach(on_one_ways);
    let landed = stand(batch.candidates, batch.block, reach, checked);
    batch.events.emit_with(EventKind::Landed, landed, batch.block.support);
    batch.after_ground();
}

#[inline(always)]
fn leave_world(PlayerBatch { block, candidates, events, .. }: &mut PlayerBatch) {
    let outside = block.is(Status::ALIVE) & block.body().is_outside(candidates.rules.range);
    if outside.any() {
        events.emit(EventKind::LeftWorld, outside);
        block.kill(outside);
    }
}
