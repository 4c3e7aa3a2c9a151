//! Keeps players' free boxes true, and makes new ones where that is likely to pay.

use super::packing::Queue;
use crate::api::ObstacleKind;
use crate::collide::{Body, CandidateCache, Candidates, CollisionFilter, FreeBoxes, Rules};
use crate::lanes::{Bounds, Lanes, Mask, Vector, Words};
use crate::store::{Block, Keys, Pieces, Status, View};

/// In pixels: how far a new box reaches to each side, among boxes and among slopes. A wider one
/// lasts longer, but has more pieces to be cut back from.
const WIDTHS: [Lanes; 2] = [Lanes::splat(144.0), Lanes::splat(32.0)];
/// And how far above, and below a player who does not stand on terrain.
const RISE: Lanes = Lanes::splat(64.0);
const FALL: Lanes = Lanes::splat(112.0);

/// In px/tick: a faster player would leave its box before that has paid for itself.
const MAX_SPEED: Lanes = Lanes::splat(12.0);

/// In ticks: the longest wait for another box, after some that were of no use.
const MAX_WAIT: Lanes = Lanes::splat(32.0);

/// When eight players may have new boxes. A player on ice or a ladder has no use for any.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Backoff {
    /// Ticks that it is to wait; and how long it waited for the last, if that was of no use.
    wait: Lanes,
    last_wait: Lanes,
}

impl Backoff {
    /// For players who have just been moved the general way: those that get a new box now.
    #[inline(always)]
    pub fn due(&mut self, boxes: &FreeBoxes, block: &Block, moved: Mask) -> Mask {
        let has_none = !boxes.hold(block) | boxes.is_under_floor(block.position);
        let is_slow = (block.velocity.x + block.drift).abs().le(MAX_SPEED);
        let wants = moved & has_none & is_slow & block.is(Status::ALIVE);
        if wants.none() {
            return wants;
        }
        self.wait -= Lanes::ONE.only(wants);
        let due = wants & self.wait.is_negative();
        self.wait = self.wait.only(!due);
        due
    }

    fn note(&mut self, lane: usize, is_useful: bool) {
        let longer = (2.0 * self.last_wait.get(lane) + 0.5).min(MAX_WAIT.get(0));
        let wait = if is_useful { 0.0 } else { longer };
        self.last_wait.set(lane, wait);
        self.wait.set(lane, wait.floor());
    }
}

/// One entry for each block of players.
#[derive(Debug, Default)]
pub(super) struct BoxCache {
    pub boxes: Vec<FreeBoxes>,
    pub backoffs: Vec<Backoff>,
    /// The boxes are true as of this count of changes to the terrain.
    changes_seen: u64,
}

impl BoxCache {
    /// Makes room for `blocks`, and drops the boxes that edits have made untrue.
    pub fn update(&mut self, rules: &Rules, terrain: &Pieces, blocks: usize) {
        let seen = std::mem::replace(&mut self.changes_seen, terrain.changes.count);
        match terrain.changes.since(seen) {
            _ if seen == self.changes_seen => {}
            Some(changes) => {
                for boxes in &mut self.boxes {
                    changes.clone().for_each(|changed| boxes.forget(rules, changed));
                }
            }
            None => self.clear(),
        }
        self.boxes.resize_with(blocks, FreeBoxes::default);
        self.backoffs.resize_with(blocks, Backoff::default);
    }

    pub fn clear(&mut self) {
        self.boxes.clear();
    }
}

/// Makes boxes for the players in `queue`.
#[inline(never)]
pub(super) fn renew(
    (rules, view): (&Rules, &View),
    cache: &mut CandidateCache,
    queue: &Queue,
    blocks: &[Block],
    (boxes, backoffs): (&mut [FreeBoxes], &mut [Backoff]),
) {
    let (mut position, mut size) = (Vector::ZERO, Vector::ZERO);
    let (mut mask, mut support, mut was_plain) = (Words::ZERO, Keys::NONE, 0);
    for (lane, (index, home)) in queue.homes() {
        let block = &blocks[index];
        position.set(lane, block.position.get(home));
        size.set(lane, block.size.get(home));
        mask.set(lane, block.mask.get(home));
        support.set(lane, block.support.get(home));
        was_plain |= u32::from(boxes[index].is_among_boxes.get(home)) << lane;
    }
    let body = Body::player(position, size, Mask::NONE);
    let width = Mask::from_bits(was_plain).select(WIDTHS[0], WIDTHS[1]);
    let stands = support.is(ObstacleKind::Solid) | support.is(ObstacleKind::Tiles);
    let fall = stands.select(WIDTHS[1], FALL).min(width + width);
    let reach = Bounds { min: Vector::new(-width, -RISE), max: Vector::new(width, fall) };
    let region = Bounds { min: position + reach.min, max: position + size + reach.max };

    let mut candidates = Candidates::new(rules, view, cache, CollisionFilter::by_mask(mask));
    let region = region.grown(Vector::both(rules.clearance));
    candidates.expect_only(&view.terrain.grid, region, queue.lanes());
    let made = candidates.free_boxes(&body, mask, support, reach);
    queue.unpack(&made, Mask::ALL, boxes);

    let is_useful = made.places.contains(&Bounds { min: position, max: position });
    for (lane, (index, home)) in queue.homes() {
        backoffs[index].note(home, is_useful.get(lane));
    }
}
