//! Platforms carry and push bodies: in lanes where that is all, and in the solver where it is not.

use super::bodies::{self, PlatformsAndTerrain};
use super::packing::Queue;
use super::workers::{Worker, Workers};
use super::{carry, paths, solids};
use crate::api::{EventKind, Jobs, Phase};
use crate::collide::{Candidates, CastFilter, CollisionFilter, Part, Rules, clamp_by};
use crate::lanes::{Lanes, Mask, Select, Vector, WIDTH};
use crate::solver::{self, RawLog, Solver};
use crate::store::{
    Block, EventSink, Flags, Keys, Obstacles, Place, Places, Players, RawEvent, Status, View,
};

/// Pushes a block of players who have been carried, in a world in which they cannot affect each other.
#[inline(always)]
pub(super) fn alone(
    candidates: &mut Candidates,
    obstacles: &Obstacles,
    block: &mut Block,
    (scratch, legs): (&mut solver::Scratch, &mut RawLog),
    raw_events: &mut Vec<RawEvent>,
) {
    let mut contested = carry::contested(candidates, block);
    // Only the solver knows when a push begins and ends.
    if contested.any() && candidates.waypoints().is_none() {
        let events = &mut EventSink { raw_events, players: block.index };
        contested = clamp(candidates, block, contested, events);
    }
    if contested.any() {
        solve(candidates, obstacles, (block, contested), (scratch, legs), raw_events);
    }
}

/// One box that meets a player squarely only limits its carry on one axis. That is the solver's
/// result too, if nothing else is in the way. Returns the lanes that need the solver.
#[inline(never)]
fn clamp(
    candidates: &mut Candidates,
    block: &mut Block,
    active: Mask,
    events: &mut EventSink,
) -> Mask {
    let (rules, grounded) = (candidates.rules, block.is(Status::GROUNDED));
    let filter = CastFilter { one_ways: Mask::ALL, walking: grounded };
    let mut unsettled = carry::appeared_on(candidates, block);
    let (mut push, mut moved, mut key) = (Vector::ZERO, Vector::ZERO, Keys::NONE);
    let mut pusher = Places::NONE;
    for slot in candidates.slots() {
        let meets = active & carry::may_meet(rules, slot, block, Vector::ZERO);
        if meets.any() {
            let start = block.body().at(block.previous + slot.moved);
            let carry = block.position - block.previous - slot.moved;
            let mut clamped = carry;
            let is_oblique = clamp_by(rules, slot, (&start, carry), filter, &mut clamped);
            unsettled |= meets & (is_oblique | slot.word.has(Flags::POLYGON) | key.is_some());
            push.update(meets, clamped - carry);
            moved.update(meets, slot.moved);
            key.update(meets, slot.key());
            pusher.update(meets, slot.places);
        }
    }

    let end = block.body().shifted(push);
    let way = carry::way(rules, block).union(end.bounds().grown(Vector::both(rules.clearance)));
    unsettled |= end.is_outside(rules.range);
    candidates.cover(way, active & !unsettled);
    let lifts = push.y.is_negative();
    for slot in candidates.slots() {
        let may_lift = lifts & !slot.moved.is_zero() & slot.bounds.touches(&end.bounds());
        unsettled |= slot.turns
            | !slot.places.eq(pusher) & (may_lift | carry::may_meet(rules, slot, block, push));
    }

    let settled = active & !unsettled;
    block.position += push.only(settled);
    let lands = settled & lifts & !moved.is_zero() & block.velocity.y.ge(moved.y.min(Lanes::ZERO));
    let fall = block.velocity.y;
    events.emit_landing(EventKind::Landed, block.lift(lands, key), key, fall);
    active & unsettled
}

#[inline(never)]
fn solve(
    candidates: &mut Candidates,
    obstacles: &Obstacles,
    (block, contested): (&mut Block, Mask),
    (scratch, legs): (&mut solver::Scratch, &mut RawLog),
    raw_events: &mut Vec<RawEvent>,
) {
    let source = PlatformsAndTerrain::new(obstacles, Phase::Platforms);
    let (rules, log) = (candidates.rules, candidates.waypoints().map(|_| &mut *legs));
    let mut solver = Solver::new(&rules.config, &source, None, log, scratch);
    for place in contested.lanes().map(Place::of_player) {
        let def = bodies::player_def(block, place, |_, _| None, Phase::Platforms);
        solver.solve(def, !obstacles.edited.is_empty(), |outcome| {
            bodies::accept_for_player(rules, block, &outcome, raw_events);
        });
    }
    if let Some(waypoints) = candidates.waypoints() {
        let lane = |index| contested.lanes().find(|&lane| block.index.get(lane) as usize == index);
        let start = |index| block.previous.get(lane(index).unwrap_or(0));
        paths::note_legs(&legs.legs, Part::Platforms, start, waypoints);
        legs.legs.clear();
    }
}

/// Carries all players. Then solves the contested bodies together, with whichever others they come to.
pub(super) fn together(
    rules: &Rules,
    obstacles: &mut Obstacles,
    players: &mut Players,
    workers: &mut Workers,
    scratch: &mut bodies::Scratch,
    jobs: &dyn Jobs,
) {
    let view = obstacles.view();
    workers.for_each_share(jobs, players, &|worker, share| {
        let (first, blocks, mut queue) = (share.first_slot, share.blocks, Queue::default());
        for at in 0..blocks.len() {
            let block = &mut blocks[at];
            carry::players(rules, &view, block);
            let mut near = block.is(Status::ALIVE);
            // A crate or the terrain matters only to one who is carried, or after an edit.
            if worker.log.is_none() && !view.edited {
                let way = carry::way(rules, block);
                near &= obstacles.platform_grid.may_touch_more(&way, Mask::NONE, near)
                    | obstacles.ladder_grid.may_touch_more(&way, Mask::NONE, near)
                    | !block.position.eq(block.previous);
            }
            for full in near.lanes().filter_map(|lane| queue.push((at, lane))) {
                list_contested((rules, &view), worker, (blocks, first), &full);
            }
        }
        list_contested((rules, &view), worker, (blocks, first), &queue);
    });
    let worker = workers.merged();
    if players.may_be_solid && worker.log.is_none() {
        let search = &mut scratch.search;
        solids::find_contested(rules, obstacles, players, &mut worker.contested, search);
    }
    bodies::solve(Phase::Platforms, rules, obstacles, players, worker, scratch);
}

/// Lists those of a queue that the solver has to see. `blocks` begin at the slot `first`.
fn list_contested(
    (rules, view): (&Rules, &View),
    worker: &mut Worker,
    (blocks, first): (&[Block], usize),
    queue: &Queue,
) {
    let mut contested = queue.lanes();
    if worker.log.is_none() && contested.any() {
        let block = &queue.pack(blocks);
        let filter = CollisionFilter::of_players(block, block.previous);
        let mut candidates = Candidates::new(rules, view, &mut worker.cache, filter);
        candidates.expect(carry::way(rules, block), contested);
        contested &= carry::contested(&candidates, block);
    }
    let homes = queue.homes().filter(|&(lane, _)| contested.get(lane));
    worker
        .contested
        .extend(homes.map(|(_, (at, lane))| Place::of_player(first + at * WIDTH + lane)));
}
