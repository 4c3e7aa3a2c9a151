//! The motion that pays a debt: ahead of the mover, onto it, or out of a wedge.

use super::debt::Debt;
use crate::collide::{Body, Candidates, PARALLEL, Rules, normal_of};
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector};
use crate::store::Keys;

/// What the last pass left a body against.
pub(super) struct Brace {
    normal: Vector,
    /// For a slanted face, the shifts that would take the body clear of its obstacle's bounds.
    clear: Bounds,
}

impl Brace {
    #[inline(always)]
    pub fn new(
        candidates: &mut Candidates,
        body: &Body,
        normal: Vector,
        key: Keys,
        active: Mask,
    ) -> Self {
        let (slanted, mut clear) = (active & normal.is_slanted(), Bounds::EMPTY);
        if slanted.any() {
            let around = body.bounds().grown(Vector::both(candidates.rules.touch));
            candidates.cover(around, slanted);
            for hull in candidates.hulls() {
                let touched = hull.slot.key().eq(key) & hull.slot.bounds.touches(&around);
                clear.update(slanted & touched, clear.union(hull.gaps(body)));
            }
        }
        // The body may have slid off it since.
        Self { normal: normal.only(!slanted | clear.min.x.le(clear.max.x)), clear }
    }
}

/// The motion, and the normal of the face that it leaves the body against.
#[inline(always)]
pub(super) fn way_out(debt: &Debt, lifts: Mask, braced: &Brace, rules: &Rules) -> (Vector, Vector) {
    let brace = braced.normal;
    let normal = lifts.select(normal_of(debt.gradient), debt.normal);
    let mut motion = lifts.select(Vector::vertical(-debt.lift), debt.normal * debt.depth);
    let slanted = normal.is_slanted() | brace.is_slanted();
    if slanted.none() {
        return (motion, normal);
    }

    // A face that is nearer upright than level pushes sideways, so that it gives no height.
    let depth = lifts.select(debt.lift * -normal.y, debt.depth);
    let is_wall = normal.y.is_negative() & normal.x.abs().ge(-normal.y);
    let plain = is_wall.select(Vector::horizontal(depth / normal.x), motion);
    let to_end = debt.to_end + Vector::both(rules.skin);
    let share = (to_end.x / plain.x.abs()).min(to_end.y / plain.y.abs()).min(Lanes::ONE);
    let mut plain = rules.round_clear(plain * share, normal);
    plain.y = plain.y.only(!is_wall);
    motion.update(!lifts & normal.is_slanted(), plain);

    // Pushed into the face that it is braced against, the body is in a wedge. The only way out is
    // along that face, as far as the two take to part; but no farther than past either.
    let along = brace.perpendicular();
    let opening = normal.dot(along);
    let wedged = slanted & motion.dot(brace).is_negative() & opening.abs().gt(PARALLEL);
    let mut escape = along * ((depth + rules.skin) / opening);
    let past = share_within(&debt.clear, escape).min(share_within(&braced.clear, escape));
    let longest = escape.x.abs().max(escape.y.abs());
    escape = rules.round_clear(escape * past.min(Rules::SPEED_LIMIT / longest), brace);
    // A face along an axis keeps no skin: the body may fit exactly between it and another.
    let spare = (escape.dot(normal) - depth).max(Lanes::ZERO).only(!normal.is_slanted());
    motion.update(wedged, escape - normal * spare);
    (motion.map(|length| length.clamp(-rules.range, rules.range)), normal)
}

/// The share of `motion` that takes a body to the edge of `clear`, if it is within that; at most 1.
#[inline(always)]
fn share_within(clear: &Bounds, motion: Vector) -> Lanes {
    let along = |min: Lanes, max: Lanes, motion: Lanes| {
        let share = motion.is_negative().select(min, max) / motion;
        (min.is_negative() & max.is_positive() & !motion.is_zero()).select(share, Lanes::ONE)
    };
    let Bounds { min, max } = *clear;
    along(min.x, max.x, motion.x).min(along(min.y, max.y, motion.y)).min(Lanes::ONE)
}
