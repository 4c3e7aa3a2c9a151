//! Whether the ground ends at a player's feet, for the players who watch for that.

use super::packing::Queue;
use super::workers::{Share, Workers};
use crate::api::Jobs;
use crate::collide::{Body, CandidateCache, Candidates, CollisionFilter, FreeBoxes, Rules};
use crate::collide::{floor_of, overlaps};
use crate::lanes::{Bounds, Lanes, Mask, Vector, Words};
use crate::store::{Block, Keys, Obstacles, Players, Status, View};

pub(super) fn watch(
    rules: &Rules,
    obstacles: &Obstacles,
    players: &mut Players,
    workers: &mut Workers,
    jobs: &dyn Jobs,
) {
    let watches = |block: &Block| block.is(Status::WATCHES_LEDGES).any();
    players.may_watch = players.may_watch && players.blocks.iter().any(watches);
    if !players.may_watch {
        return;
    }
    let view = &obstacles.view().with_players();
    workers.for_each_share(jobs, players, &|worker, mut share| {
        let mut queue = Queue::default();
        for at in 0..share.blocks.len() {
            let block = &mut share.blocks[at];
            block.status.remove(Mask::ALL, Status::LEDGE_LEFT | Status::LEDGE_RIGHT);
            let standing = block.is(Status::WATCHES_LEDGES | Status::GROUNDED);
            for lane in (standing & !is_far_from_edges(rules, &share.boxes[at], block)).lanes() {
                if let Some(full) = queue.push((at, lane)) {
                    look(rules, view, &mut worker.cache, &full, &mut share);
                }
            }
        }
        if queue.lanes().any() {
            look(rules, view, &mut worker.cache, &queue, &mut share);
        }
    });
}

/// A body is over the floor of its free box wherever it is in that box.
#[inline(always)]
fn is_far_from_edges(rules: &Rules, boxes: &FreeBoxes, block: &Block) -> Mask {
    let place = Bounds { min: block.position, max: block.position };
    let around = place.grown(Vector::horizontal(block.size.x + rules.unit));
    let is_on_floor = block.position.y.eq(boxes.floor) & !boxes.slope.exists();
    boxes.hold(block) & is_on_floor & boxes.places.contains(&around)
}

/// Feels for ground just beyond each corner of the feet.
#[inline(never)]
fn look(rules: &Rules, view: &View, cache: &mut CandidateCache, queue: &Queue, share: &mut Share) {
    let (mut position, mut size, mut mask) = (Vector::ZERO, Vector::ZERO, Words::ZERO);
    let mut indices = Words::ZERO;
    for (lane, (at, home)) in queue.homes() {
        let block = &share.blocks[at];
        position.set(lane, block.position.get(home));
        size.set(lane, block.size.get(home));
        mask.set(lane, block.mask.get(home));
        indices.set(lane, block.index.get(home));
    }
    let feet = Bounds { min: position + Vector::vertical(size.y), max: position + size };
    let (level_reach, hover) = (rules.snap_distance + rules.unit, size.x * rules.max_slope);
    let slope_reach = level_reach + rules.ceil(hover) + rules.touch_below;
    let around = feet.grown(Vector::both(rules.touch_below));
    let filter =
        CollisionFilter { keys: Keys::of_players(indices), ..CollisionFilter::by_mask(mask) };
    let mut candidates = Candidates::new(rules, view, cache, filter);
    candidates.expect(around.swept(Vector::vertical(slope_reach)), queue.lanes());
    // On a slope, the lower corner of the feet is in the air.
    let reach = candidates.touches_polygon(&around).select(slope_reach, level_reach);

    for (x, flag) in
        [(feet.min.x - rules.unit, Status::LEDGE_LEFT), (feet.max.x, Status::LEDGE_RIGHT)]
    {
        let corner = Vector::new(x, feet.max.y);
        let probe = Body::player(corner, Vector::new(rules.unit, reach), Mask::NONE);
        let sole = Body::player(corner, Vector::new(rules.unit, Lanes::ZERO), Mask::NONE);
        let mut found = Mask::NONE;
        for hull in candidates.hulls() {
            let is_low = floor_of(hull, &sole).drop.ge(-rules.step_height - rules.touch_below);
            found |= overlaps(hull, &probe, hull.slot.solid | hull.slot.one_way & is_low);
        }
        for (_, (at, home)) in queue.homes().filter(|&(lane, _)| !found.get(lane)) {
            share.blocks[at].edit_status(home, Status::empty(), flag);
        }
    }
}
