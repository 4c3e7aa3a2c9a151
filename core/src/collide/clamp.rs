//! The common case of a straight move: a body among boxes that it meets squarely.
//!
//! A floor, a ceiling or a wall that spans the whole of the body's way limits one axis of the move,
//! whatever else is met first. So the move is a clamp. This gives the same bits as `leg.rs` and the
//! solver, to which it leaves every edge, step and slanted face. A logged tick does without it, and
//! the tests compare the two.

use super::{Body, Candidates, CastFilter, Hull, Rules, Slot, comes_near};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::Flags;

/// Limits `clamped`, which is what is left of `motion`, by the bounds of one slot. Returns the lanes
/// for which that is not the answer.
#[inline(always)]
pub(crate) fn clamp_by(
    rules: &Rules,
    slot: &Slot,
    (body, motion): (&Body, Vector),
    filter: CastFilter,
    clamped: &mut Vector,
) -> Mask {
    let hull = Hull { slot, faces: &[] };
    let near = comes_near(hull, body, motion) & (filter.accepts(slot) | slot.sided);
    if near.none() {
        return near;
    }
    let (gaps, back, forth) = (hull.gaps(body), motion.min(Vector::ZERO), motion.max(Vector::ZERO));
    let across = gaps.min.x.lt(back.x) & gaps.max.x.gt(forth.x);
    let is_high = (back.y - gaps.min.y).gt(rules.step_height);
    let is_deep = (gaps.max.y - forth.y).gt(body.radius);
    let is_under = !gaps.min.y.is_negative();

    let floor = near & across & is_under & !slot.sided;
    let solid = near & slot.solid;
    let covers_head = (back.x - gaps.min.x).min(gaps.max.x - forth.x).gt(body.radius);
    let ceiling = solid & covers_head & !gaps.max.y.is_positive();
    let right = solid & is_high & is_deep & !gaps.min.x.is_negative();
    let left = solid & is_high & is_deep & !gaps.max.x.is_positive();
    let is_within = gaps.min.x.is_negative() & gaps.max.x.is_positive();
    let passed = !(slot.solid | slot.word.has(Flags::POLYGON) | is_under)
        & (!filter.walking | is_within | is_high);

    clamped.y = clamped.y.min(floor.select(gaps.min.y, Lanes::INFINITY));
    clamped.y.update(ceiling, clamped.y.max(gaps.max.y));
    clamped.x = clamped.x.min(right.select(gaps.min.x, Lanes::INFINITY));
    clamped.x.update(left, clamped.x.max(gaps.max.x));
    near & (slot.sided | !(floor | ceiling | right | left | passed))
}

impl Candidates<'_> {
    /// What is left of `motion`, and the lanes for which that is not the answer. It takes each
    /// polygon for its bounds.
    #[inline(always)]
    pub(super) fn clamp(&self, body: &Body, motion: Vector, filter: CastFilter) -> (Vector, Mask) {
        let (mut clamped, mut unsettled) = (motion, Mask::NONE);
        for slot in self.slots() {
            unsettled |= clamp_by(self.rules, slot, (body, motion), filter, &mut clamped);
        }
        (clamped, unsettled)
    }
}
