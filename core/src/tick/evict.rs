//! The rest of step 4: an obstacle that appears on a body came from no side.
//!
//! The body steps up if its feet allow, and else leaves by the nearer side, which for a box is the
//! side that its centre is on. The move is swept, so it never passes through anything else.

use super::push::Shoved;
use crate::collide::{Body, Candidates, CastFilter, Hull, SlideOptions, floor_of, overlaps};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::Keys;

/// Each pass gets the body out of one obstacle.
const MAX_PASSES: usize = 4;

#[inline(always)]
pub(super) fn evict(candidates: &mut Candidates, body: &Body, shoved: &mut Shoved, active: Mask) {
    let inside = candidates.overlap(&body.at(shoved.position), active);
    if (inside.is_some()).any() {
        leave(candidates, body, shoved, inside);
    }
}

#[cold]
fn leave(candidates: &mut Candidates, body: &Body, shoved: &mut Shoved, mut inside: Keys) {
    let rules = candidates.rules;
    let mut active = inside.is_some();
    for _ in 0..MAX_PASSES {
        let body = body.at(shoved.position);
        // The pieces of a tile map are one obstacle.
        let (mut up, mut left, mut right) = (Lanes::ZERO, Lanes::ZERO, Lanes::ZERO);
        let mut reach = rules.step_height;
        for hull in candidates.hulls() {
            let part = overlaps(hull, &body, active & hull.slot.solid & hull.slot.key().eq(inside));
            let floor = floor_of(hull, &body);
            let level = floor.gradient.is_zero();
            up.update(part, up.max(-rules.rest(floor.drop, level)));
            reach.update(part & !level, rules.step_height + rules.touch);
            let (to_left, to_right) = sideways_exits(hull, &body, rules.unit);
            left.update(part, left.max(rules.ceil(to_left)));
            right.update(part, right.max(rules.ceil(to_right)));
        }

        let steps = candidates.is_clear(&body, Vector::vertical(-up), active & up.le(reach));
        let sideways = Vector::horizontal(left.lt(right).select(-left, right));
        let options = SlideOptions::new(CastFilter::ALL, rules);
        let slid =
            candidates.slide(&body, steps.select(Vector::vertical(-up), sideways), options, active);
        let left_it = Shoved { by: inside, against: slid.blocker, ..Shoved::at(slid.position) };
        shoved.update(active, left_it);

        inside = candidates.overlap(&body.at(shoved.position), active);
        active = inside.is_some();
        if active.none() {
            return;
        }
    }
    shoved.stuck |= active;
}

/// How far a body that is inside must go to be out, to the left and to the right.
fn sideways_exits(hull: Hull, body: &Body, unit: Lanes) -> (Lanes, Lanes) {
    let gaps = hull.gaps(body);
    let (mut left, mut right) = (-gaps.min.x, gaps.max.x);
    for face in hull.faces {
        let depth = unit * Lanes::HALF - face.distance(body, body.position - hull.slot.bounds.min);
        let way = depth / face.normal().x.abs();
        left.update(face.outward.x.is_negative(), left.min(way));
        right.update(face.outward.x.is_positive(), right.min(way));
    }
    (left, right)
}
