//! The lanes' part of what platforms do to bodies.
//!
//! Each body is moved by what the platform under it really moved. That is all there is to do, unless
//! something else is near its way. Such a body is *contested*, and the solver has the last word.

use super::workers::Worker;
use crate::api::{Key, ObstacleKind};
use crate::collide::{
    Body, Candidates, CollisionFilter, Rules, Slot, carries, overlaps, separation,
};
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, WIDTH, Words};
use crate::store::{Block, Flags, Keys, Obstacles, Place, Records, Status, View};

/// More than the gap to a slanted face is off by in `f32`, as a share of the two sizes.
const ROUNDING: Lanes = Lanes::splat(1.0 / 1_048_576.0);

/// Carries a block of players.
#[inline(always)]
pub(super) fn players(rules: &Rules, view: &View, block: &mut Block) {
    let filter = CollisionFilter::of_players(block, block.position);
    let carry = carry_of(
        rules,
        view,
        (&filter, block.is(Status::SOLID)),
        &block.body(),
        &mut block.support,
    );
    block.previous = block.position;
    block.position += carry;
}

/// All that players who have been carried may have met on the way.
#[inline(always)]
pub(super) fn way(rules: &Rules, block: &Block) -> Bounds {
    block
        .body()
        .bounds()
        .swept(block.previous - block.position)
        .grown(Vector::both(rules.clearance))
}

/// The players who have been carried, and whom an obstacle moves against or has appeared on.
#[inline(always)]
pub(super) fn contested(candidates: &Candidates, block: &Block) -> Mask {
    let mut contested = appeared_on(candidates, block);
    for slot in candidates.slots() {
        contested |= !slot.turns & may_meet(candidates.rules, slot, block, Vector::ZERO);
    }
    if candidates.view.needs_details {
        contested |= near_turns(candidates, block);
    }
    contested & block.is(Status::ALIVE)
}

/// The players whom a turning platform may have come near. A turn of one step does nothing to a rider whose
/// carry ends clear of it.
#[inline(never)]
fn near_turns(candidates: &Candidates, block: &Block) -> Mask {
    let (Candidates { rules, view, .. }, mut near) = (candidates, Mask::NONE);
    let (whole, carry) = (Body::of_bounds(&block.bounds()), block.position - block.previous);
    for hull in candidates.hulls().filter(|hull| hull.slot.turns.any()) {
        let slot = hull.slot;
        let (mut moved, mut swing, mut steps) = (Vector::ZERO, Lanes::ZERO, Lanes::ZERO);
        for lane in slot.turns.lanes() {
            let Some(turn) = view.turn(slot.places.get(lane)) else { continue };
            moved.set(lane, turn.moved);
            swing.set(lane, turn.swing);
            steps.set(lane, turn.steps as f32);
        }
        let (gap, normal) = separation(hull, &whole, slot.turns);
        let rides = slot.key().eq(block.support) & !carry.is_zero() & steps.eq(Lanes::ONE);
        let sizes = slot.bounds.max - slot.bounds.min + whole.size;
        let is_clear = gap.ge(((sizes.x + sizes.y) * ROUNDING).only(normal.is_slanted()));
        let opening = normal.dot(carry - moved).max(Lanes::ZERO);
        near |= slot.turns & !(rides & is_clear) & gap.le(swing + opening + rules.clearance);
    }
    near
}

/// The lanes in which a slot may get in the way of players who are carried, and also `pushed`.
#[inline(always)]
pub(super) fn may_meet(rules: &Rules, slot: &Slot, block: &Block, pushed: Vector) -> Mask {
    // As the obstacle sees it, from where that ends.
    let start = block.body().at(block.previous + slot.moved).bounds();
    let carry = block.position - block.previous - slot.moved;
    let way = start.swept(carry).union(start.swept(carry + pushed));
    let skin = Vector::both(rules.clearance.only(slot.word.has(Flags::POLYGON)));
    let moves = !(carry.is_zero() & pushed.is_zero());
    (slot.solid | slot.one_way | slot.sided) & moves & way.grown(skin).overlaps(&slot.bounds)
}

#[inline(always)]
pub(super) fn appeared_on(candidates: &Candidates, block: &Block) -> Mask {
    let mut inside = Mask::NONE;
    if candidates.view.edited {
        for hull in candidates.hulls() {
            let start = block.body().at(block.previous + hull.slot.moved);
            inside |= overlaps(hull, &start, block.is(Status::ALIVE) & hull.slot.solid);
        }
    }
    inside
}

/// Carries the crates, and lists those that are contested. A crate that moves always is, since
/// only the solver knows which players are near it.
pub(super) fn crates(rules: &Rules, obstacles: &mut Obstacles, worker: &mut Worker) {
    obstacles.forget_recent();
    for first in (0..obstacles.crates.table.records.len()).step_by(WIDTH) {
        let (view, crates) = (obstacles.view_without_crates(), &obstacles.crates);
        let mut records = Records::from_rows(crates.table.records.as_chunks().0[first / WIDTH]);
        let exists = records.exists();
        let state = |lane: usize| exists.get(lane).then(|| &crates.arena[first + lane]);
        let mut support = Keys::from_fn(|lane| state(lane).map_or(Key::NONE, |it| it.support));
        let mask = Words::from_fn(|lane| state(lane).map_or(0, |it| it.mask));
        let filter = CollisionFilter::of_crates(mask, records.key(), records.bounds);
        let start = Body::of_bounds(&records.bounds);

        records.moved = carry_of(rules, &view, (&filter, Mask::ALL), &start, &mut support);
        let way = records.bounds.grown(Vector::both(rules.touch_below));
        let mut contested = !records.moved.is_zero() | Mask::splat(worker.log.is_some());
        contested |= near_other_platforms(obstacles, &way, support);
        if view.edited {
            let mut candidates = Candidates::new(rules, &view, &mut worker.cache, filter);
            contested |= candidates.overlap(&start, exists).is_some();
        }
        worker.contested.extend((contested & exists).lanes().map(|it| Place::of_crate(first + it)));

        records.bounds.min += records.moved;
        records.bounds.max += records.moved;
        obstacles.crates.table.records.as_chunks_mut().0[first / WIDTH] = records.to_rows();
        for lane in (exists & support.is_none()).lanes() {
            obstacles.crates.arena[first + lane].support = support.get(lane);
        }
    }
    obstacles.rebuild_crate_grid();
}

/// How far their platforms carry the bodies at `start`. They lose a support that an edit has taken
/// from under them, or put on layers that they do not meet. A solid body may rest on any other.
#[inline(always)]
fn carry_of(
    rules: &Rules,
    view: &View,
    (filter, is_solid): (&CollisionFilter, Mask),
    start: &Body,
    support: &mut Keys,
) -> Vector {
    let Some(records) = carries(rules, view, *support, &start.bounds()) else {
        return Vector::ZERO;
    };
    let moved = records.moved.only(!support.is_body());
    let reach = start.shifted(moved).bounds().grown(Vector::both(rules.touch_below));
    let mut lost = !moved.is_zero() & !records.bounds.touches(&reach);
    if view.edited {
        lost |= records.exists() & !filter.meets(&records) & !(is_solid & support.is_body());
    }
    support.update(lost, Keys::NONE);
    moved.only(!lost)
}

/// The lanes in which a platform may come into `way`, other than one that carries the body as it
/// did in the last tick.
#[inline(always)]
fn near_other_platforms(obstacles: &Obstacles, way: &Bounds, support: Keys) -> Mask {
    let is_plain = obstacles.edited.is_empty() && obstacles.turns.list.is_empty();
    let is_carried = support.is(ObstacleKind::Platform) & Mask::splat(is_plain);
    obstacles.platform_grid.may_touch_more(way, is_carried, Mask::ALL)
        | obstacles.ladder_grid.may_touch_more(way, Mask::NONE, Mask::ALL)
}
