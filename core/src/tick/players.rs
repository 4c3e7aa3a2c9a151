//! What players do themselves: steering, the swept move, and the ground check.
//!
//! Most take the fast path. The rest are packed into full blocks and go the general way, after which
//! those that have left their free boxes get new ones.

use bytemuck::{cast_mut, cast_ref};

use super::fast_path::{self, Outcome, Surroundings};
use super::packing::Queue;
use super::workers::{BLOCKS_PER_SHARE, Share, Worker, Workers};
use super::{carry, free_boxes, push};
use crate::api::{Buttons, EventKind, Jobs};
use crate::collide::{Candidates, CollisionFilter, Rules, SlideResult};
use crate::lanes::{
    Bounds, Isa, Kernel, Lanes, Mask, Vector, dispatch, prefetch, prefetch_later, set_bits,
};
use crate::moves::{self, Intent, PlayerBatch, TuningCache, TuningLanes, Tunings, stand};
use crate::store::{Block, EventSink, Keys, MoveState, Obstacles, Players, Status};

/// In a world too large for the cache, blocks are fetched this many ahead.
const LOOK_AHEAD: usize = 3;

/// Unless they `are_pushed` already, platforms first carry and push each player.
pub(super) fn move_all(
    rules: &Rules,
    tunings: &Tunings,
    obstacles: &Obstacles,
    players: &mut Players,
    workers: &mut Workers,
    jobs: &dyn Jobs,
    are_pushed: bool,
) {
    let (keeps_paths, count) = (workers.keeps_paths, players.len());
    let world =
        &Surroundings { rules, obstacles, view: &obstacles.view(), are_pushed, keeps_paths };
    workers.for_each_share(jobs, players, &|worker, mut share| {
        worker.tunings.forget();
        worker.solver.reserve(1);
        if keeps_paths {
            worker.expect_paths(count);
        }
        if worker.log.is_some() {
            let blocks = share.blocks.iter_mut().zip(share.move_states);
            return blocks.for_each(|block| move_block(world, tunings, worker, block));
        }
        move_share(world, tunings, worker, (&mut share, &[]), |worker, share, outcomes| {
            move_the_rest(world, tunings, worker, share, outcomes);
        });
    });
}

/// Tries the fast path, within the `limits` of each block if there are any. `rest` gets what came of it.
pub(super) fn move_share(
    world: &Surroundings,
    tunings: &Tunings,
    worker: &mut Worker,
    (share, limits): (&mut Share, &[Bounds]),
    rest: impl FnOnce(&mut Worker, &mut Share, &[Outcome]),
) {
    let mut list = std::mem::take(&mut worker.outcomes);
    list.resize(BLOCKS_PER_SHARE, Outcome::default());
    let outcomes = &mut list[..share.blocks.len()];
    dispatch(TryFastPath {
        world,
        tunings: (tunings, &mut worker.tunings),
        share,
        limits,
        outcomes,
    });
    rest(worker, share, outcomes);
    renew_boxes(world, worker, share, outcomes);
    worker.outcomes = list;
}

/// The fast path, for each block of a share.
struct TryFastPath<'a, 'share> {
    world: &'a Surroundings<'a>,
    tunings: (&'a Tunings, &'a mut TuningCache),
    share: &'a mut Share<'share>,
    limits: &'a [Bounds],
    outcomes: &'a mut [Outcome],
}

impl Kernel for TryFastPath<'_, '_> {
    /// No branch in here waits for a block's result, so the CPU works on several blocks at once.
    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { world, tunings: (tunings, cache), share, limits, outcomes } = self;
        let &Surroundings { rules, obstacles, view, are_pushed, keeps_paths } = world;
        let rules = &Rules::<I>::new(rules.config);
        let world = &Surroundings { rules, obstacles, view, are_pushed, keeps_paths };

        let blocks = share.blocks.iter_mut().zip(&mut *share.move_states);
        let mut limits = limits.iter();
        for (((block, state), boxes), outcome) in blocks.zip(&*share.boxes).zip(outcomes) {
            let limits = limits.next().map(cast_ref);
            prefetch_later(block, LOOK_AHEAD);
            prefetch_later(boxes, LOOK_AHEAD);
            let (block, boxes) = (cast_mut::<_, Block<I>>(block), cast_ref(boxes));
            *outcome = if let Some(lanes) = fast_path::eligible(boxes, block) {
                let tuning = cache.get(tunings, block.tuning);
                if tuning.has_moves.any() {
                    prefetch_later(state, LOOK_AHEAD);
                }
                fast_path::run(world, tuning, boxes, (block, lanes, limits), cast_mut(state))
            } else {
                Outcome::default()
            };
        }
    }
}

#[inline(never)]
fn move_the_rest(
    world: &Surroundings,
    tunings: &Tunings,
    worker: &mut Worker,
    share: &mut Share,
    outcomes: &[Outcome],
) {
    let mut queue = Queue::default();
    for (index, outcome @ &Outcome { done, .. }) in outcomes.iter().enumerate() {
        if let Some(soon) = outcomes.get(index + LOOK_AHEAD).filter(|it| it.done != u8::MAX) {
            prefetch_pages(world, &share.blocks[index + LOOK_AHEAD], soon.done);
            prefetch(&share.backoffs[index + LOOK_AHEAD]);
        }
        let block = &mut share.blocks[index];
        outcome.report(block, &mut worker.raw_events);
        if done == 0 {
            move_block(world, tunings, worker, (block, &mut share.move_states[index]));
        } else if done != u8::MAX {
            for lane in set_bits(block.is(Status::ALIVE).bits() & !u32::from(done)) {
                if let Some(full) = queue.push((index, lane)) {
                    move_packed(world, tunings, worker, share, &full);
                }
            }
        }
    }
    if queue.lanes().any() {
        move_packed(world, tunings, worker, share, &queue);
    }
}

/// The general way mostly waits for the grids' pages. The fast path has read those of the movers, if it ran.
#[inline(always)]
fn prefetch_pages(&Surroundings { rules, view, .. }: &Surroundings, block: &Block, done: u8) {
    let way = block.bounds().swept(block.velocity).grown(Vector::both(rules.step_height));
    let grids = view.grids().iter().take(if done == 0 { usize::MAX } else { 1 });
    grids.for_each(|grid| grid.prefetch(&way, !Mask::from_bits(done.into())));
}

#[inline(never)]
fn move_packed(
    world: &Surroundings,
    tunings: &Tunings,
    worker: &mut Worker,
    share: &mut Share,
    queue: &Queue,
) {
    let mut block = queue.pack(share.blocks);
    let has_moves = worker.tunings.get(tunings, block.tuning).has_moves;
    let has_state =
        has_moves | block.is_in_any_move() | block.is_driven() | block.input.has_stick();
    let mut move_state = queue.pack_states(share.move_states, has_state);
    move_block(world, tunings, worker, (&mut block, &mut move_state));
    queue.unpack(&block, Mask::ALL, share.blocks);
    queue.unpack(&move_state, has_state, share.move_states);
}

#[inline(never)]
fn renew_boxes(world: &Surroundings, worker: &mut Worker, share: &mut Share, outcomes: &[Outcome]) {
    let mut renew = |queue: &Queue, share: &mut Share| {
        let boxes = (&mut *share.boxes, &mut *share.backoffs);
        free_boxes::renew((world.rules, world.view), &mut worker.cache, queue, share.blocks, boxes);
    };
    let mut queue = Queue::default();
    for (index, outcome) in outcomes.iter().enumerate().filter(|(_, it)| it.done != u8::MAX) {
        let moved = !Mask::from_bits(outcome.done.into());
        let due = share.backoffs[index].due(&share.boxes[index], &share.blocks[index], moved);
        for lane in due.lanes() {
            if let Some(full) = queue.push((index, lane)) {
                renew(&full, share);
            }
        }
    }
    if queue.lanes().any() {
        renew(&queue, share);
    }
}

/// The general way, for one block.
#[inline(never)]
pub(super) fn move_block(
    world: &Surroundings,
    tunings: &Tunings,
    worker: &mut Worker,
    (block, move_state): (&mut Block, &mut MoveState),
) {
    let &Surroundings { rules, obstacles, view, are_pushed, keeps_paths } = world;
    let Worker { tunings: tuning_cache, cache, solver, legs, raw_events, .. } = worker;
    cache.waypoints.players = keeps_paths.then_some(block.index);
    let tuning = tuning_cache.get(tunings, block.tuning);
    if !are_pushed {
        carry::players(rules, view, block);
    }
    let filter = CollisionFilter::of_players(block, block.previous);
    let candidates = &mut Candidates::new(rules, view, cache, filter);
    let reach = usual_reach(world, block, move_state, tuning);
    candidates.expect(reach.swept(block.previous - block.position), block.is(Status::ALIVE));
    if !are_pushed {
        push::alone(candidates, obstacles, block, (solver, legs), raw_events);
    }
    candidates.begin_moves(block.is(Status::GROUNDED));

    let events = EventSink { raw_events, players: block.index };
    let batch = &mut PlayerBatch { candidates, tuning, events, block, move_state };
    walk(batch);
}

/// A guess at all that players will look at. No result depends on it.
#[inline(always)]
fn usual_reach(
    Surroundings { rules, view, .. }: &Surroundings,
    block: &Block,
    state: &MoveState,
    tuning: &TuningLanes,
) -> Bounds {
    /// In pixels: how far behind itself a player is expected to look.
    const MAX_TURN: Lanes = Lanes::splat(4.0);
    let run = block.velocity.x.abs().max(tuning.run_speed) + block.drift.abs() + rules.clearance;
    let along = |button, velocity: Lanes| {
        let may_go = block.input.holds(button) | block.input.has_stick() | velocity.is_positive();
        (may_go | !block.drift.is_zero()).select(run, run.min(MAX_TURN))
    };
    let left = along(Buttons::LEFT, -block.velocity.x);
    let right = along(Buttons::RIGHT, block.velocity.x);
    let on_slopes = block.is(Status::GROUNDED) & Mask::splat(view.terrain.has_had_polygons);
    let slope = (run * rules.max_slope).only(on_slopes) + rules.clearance;
    let rise =
        (-block.velocity.y).max(tuning.jump_speed.only(moves::presses(block, Buttons::JUMP)));
    let fall = (block.velocity.y + tuning.gravity).max(Lanes::ZERO);
    let mut bounds = block.body().bounds();
    bounds.min -= Vector::new(left, rise + rules.step_height + slope);
    bounds.max += Vector::new(right, fall + rules.snap_distance + slope);
    if tuning.has_moves.any() {
        bounds = moves::reach(bounds, block, state, tuning);
    }
    let driven = block.is_driven();
    if driven.any() {
        bounds = bounds.swept(state.command.only(driven));
    }
    bounds
}

/// Input, the swept move, and then the ground.
#[inline(never)]
fn walk(batch: &mut PlayerBatch) {
    // A platform that stays within the range can still carry its rider out.
    leave_world(batch);
    let mut intent = batch.steer();
    batch.follow_wall(&mut intent);
    let alive = batch.block.is(Status::ALIVE);
    let attempt = batch.attempt(intent.motion);
    let slid = batch.candidates.slide(&attempt.body, intent.motion, intent.options, alive);
    batch.events.emit(EventKind::LimitReached, slid.out_of_legs);
    batch.block.position = slid.position;
    batch.after_move(&intent, &slid);
    batch.notice_bumps(&attempt, &slid);
    leave_world(batch);
    settle(batch, &intent, &slid, attempt.velocity.y);
}

/// The ground check, and the holds that it leaves players free to take.
#[inline(never)]
fn settle(batch: &mut PlayerBatch, intent: &Intent, slid: &SlideResult, fall: Lanes) {
    let (reach, checked) = batch.ground_reach(intent);
    let ground = batch.block.is(Status::GROUNDED).select(batch.block.support, Keys::NONE);
    let landed = stand(batch.candidates, batch.block, reach, checked);
    let landed = batch.without_overtaken(landed);
    batch.events.emit_landing(EventKind::Landed, landed, batch.block.support, fall);
    batch.bounce(slid, fall);
    batch.after_ground(intent, ground);
}

#[inline(always)]
fn leave_world(PlayerBatch { block, candidates, events, .. }: &mut PlayerBatch) {
    let outside = block.is(Status::ALIVE) & block.body().is_outside(candidates.rules.range);
    if outside.any() {
        events.emit(EventKind::LeftWorld, outside);
        block.kill(outside);
    }
}
