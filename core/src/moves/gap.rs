//! Whether a runner clears a gap does not depend on where in a tick it reached the edge.
//!
//! One who runs far past the edge before its first tick of gravity gets farther than one who only
//! just leaves it. So where the luckiest runner would only just make the far side, every runner
//! begins its fall a tick late, and none is less lucky than that.

use super::{ButtonState, PlayerBatch};
use crate::collide::{Body, floor_of, overlaps};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Keys, Status};

/// The longest flight that is looked at, in ticks. Below a step's height it is looked at only this
/// far down and ahead, in pixels.
const MAX_TICKS: usize = 48;
const MAX_DEPTH: Lanes = Lanes::splat(24.0);
const MAX_RUN: Lanes = Lanes::splat(128.0);

impl PlayerBatch<'_, '_> {
    /// For players who have just gone off the edge of `support`.
    #[inline(never)]
    pub(super) fn look_across_gap(&mut self, support: Keys, lanes: Mask) {
        let (buttons, tuning) = (&ButtonState::read(self.block, self.move_state), self.tuning);
        let (rules, body, run) = (self.candidates.rules, self.block.body(), self.block.velocity.x);
        let mut lanes = lanes & !run.is_zero() & self.block.velocity.y.is_zero();
        lanes &= !(buttons.down | self.block.is_driven() | self.is_dashing() | self.is_holding());
        if lanes.none() {
            return;
        }
        let (mut fall, mut depth, mut ticks) = (Lanes::ZERO, Lanes::ZERO, Lanes::ONE);
        for _ in 0..MAX_TICKS {
            let is_near = depth.le(MAX_DEPTH) & (run * ticks).abs().le(MAX_RUN);
            let flies = lanes & (is_near | depth.le(rules.step_height));
            if flies.none() {
                break;
            }
            fall = tuning.fall(buttons, fall);
            (depth, ticks) = (depth + fall.only(flies), ticks + Lanes::ONE.only(flies));
        }
        let flight = body.bounds().swept(Vector::new(run * ticks, MAX_DEPTH + rules.unit));
        self.candidates.expect(flight.swept(Vector::horizontal(-run)), lanes);

        let (speed, leftward) = (run.abs(), run.is_negative());
        let mut past_edge = Lanes::INFINITY;
        for hull in self.candidates.hulls() {
            let gaps = hull.gaps(&body);
            let past = leftward.select(gaps.min.x, -gaps.max.x);
            let is_edge = hull.slot.key().eq(support) & !past.is_negative();
            let is_level = !gaps.min.y.is_positive() & gaps.max.y.gt(body.size.y - rules.clearance);
            past_edge.update(is_edge & is_level, past_edge.min(past));
        }
        lanes &= past_edge.lt(speed);

        let mut is_close = Mask::NONE;
        for hull in self.candidates.hulls() {
            let (slot, gaps) = (hull.slot, hull.gaps(&body));
            let ahead = leftward.select(-gaps.max.x, gaps.min.x);
            let mut flies = lanes & (slot.solid | slot.one_way) & !ahead.is_negative();
            if flies.none() {
                continue;
            }
            let top = floor_of(hull, &body.shifted(Vector::horizontal(ahead * run.sign()))).drop;
            let deepest = top + rules.step_height.only(slot.solid);
            flies &= top.le(MAX_DEPTH) & ahead.lt(speed * ticks);
            // The luckiest runner is a whole tick past the edge.
            let mut left = (ahead + past_edge - speed).max(Lanes::ZERO);
            let (mut fall, mut depth, mut makes_it) = (Lanes::ZERO, Lanes::ZERO, Mask::NONE);
            while flies.any() {
                fall = tuning.fall(buttons, fall);
                let arrives = flies & left.lt(speed);
                let there = depth + rules.snap(fall * (left / speed));
                let a_tick_later = there + tuning.fall(buttons, fall).max(fall);
                makes_it |= arrives & there.le(deepest) & a_tick_later.gt(deepest);
                (left, depth) = (left - speed, depth + fall);
                flies &= !arrives & depth.le(deepest);
            }
            if makes_it.any() {
                let side = leftward.select(slot.bounds.max.x, slot.bounds.min.x);
                let corner = Vector::new(side, body.position.y + body.size.y + top);
                is_close |= self.is_edge(corner, leftward, makes_it);
            }
        }
        self.set(is_close, Status::SKIPS_GRAVITY);
    }

    /// Whether a corner is open toward the runner and above, as that of a tile among others is not.
    fn is_edge(&self, corner: Vector, leftward: Mask, mut lanes: Mask) -> Mask {
        let unit = self.candidates.rules.unit;
        let before = Vector::horizontal(-unit.only(!leftward));
        let above = Vector::new(-unit.only(leftward), -unit);
        for hull in self.candidates.hulls() {
            for offset in [before, above] {
                let dot = Body::player(corner + offset, Vector::both(unit), Mask::NONE);
                lanes &= !overlaps(hull, &dot, lanes & (hull.slot.solid | hull.slot.one_way));
            }
        }
        lanes
    }
}
