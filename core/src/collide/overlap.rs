//! Whether a body is inside an obstacle, and by how much, from separating axes.

use super::{Body, Candidates, Hull, floor_of, nearest_points};
use crate::lanes::{Lanes, Mask, Order, Select, Vector};
use crate::store::{Flags, Keys};

/// How deep a corner may seem to be in a round body from rounding alone, in pixels, and as a share
/// of the radius. A sweep keeps the depth at zero by a different sum, whose last bits differ.
const ROUNDING: Lanes = Lanes::splat(1.0 / 16_384.0);
const ROUNDING_PER_RADIUS: Lanes = Lanes::splat(1.0 / 1_048_576.0);

#[inline(always)]
pub(super) fn rounding(body: &Body) -> Lanes {
    ROUNDING + ROUNDING_PER_RADIUS * body.radius
}

/// Touching is not overlapping.
#[inline(always)]
pub(crate) fn overlaps(hull: Hull, body: &Body, active: Mask) -> Mask {
    let gaps = hull.gaps(body);
    let inside = active
        & gaps.min.x.max(gaps.min.y).is_negative()
        & gaps.max.x.min(gaps.max.y).is_positive();
    if inside.none() {
        return inside;
    }
    inside & separation(hull, body, inside).0.is_negative()
}

/// The widest gap along any axis of the two, and that axis, pointing out of the obstacle. Where
/// the gap is negative they overlap, and it is the shortest way out.
#[inline(never)]
pub(crate) fn separation(hull: Hull, body: &Body, active: Mask) -> (Lanes, Vector) {
    let (gaps, body) = (hull.gaps(body), &hull.meets(body));
    let (mut widest, mut axis) = (gaps.min.y, Vector::vertical(-Lanes::ONE));
    let mut try_axis = |gap: Lanes, normal: Vector, exists: Mask| {
        let wider = exists & gap.gt(widest);
        widest.update(wider, gap);
        axis.update(wider, normal);
    };
    try_axis(gaps.min.x, Vector::horizontal(-Lanes::ONE), Mask::ALL);
    try_axis(-gaps.max.x, Vector::horizontal(Lanes::ONE), Mask::ALL);
    try_axis(-gaps.max.y, Vector::vertical(Lanes::ONE), Mask::ALL);
    let offset = body.position - hull.slot.bounds.min;
    for face in hull.faces {
        try_axis(face.distance(body, offset), face.normal(), face.exists());
    }

    // A round corner adds one more axis: from the obstacle's nearest corner to its centre.
    let near_corner = active & widest.is_negative() & widest.gt(-body.radius);
    if near_corner.any() {
        let nearest = nearest_points(hull, body, Vector::ZERO, near_corner);
        let round =
            near_corner & nearest.at_corners & body.radius_toward(nearest.normal).is_positive();
        let gap = nearest.distance - body.radius + rounding(body);
        let wider = round & gap.gt(widest);
        widest.update(wider, gap);
        axis.update(wider, nearest.normal);
    }
    (widest, axis)
}

/// The deepest of the overlaps that a move has caused.
pub(super) struct Intrusion {
    pub any: Mask,
    pub depth: Lanes,
    pub normal: Vector,
}

impl Candidates<'_> {
    /// The least key among the solids that the body is inside, or `Key::NONE`.
    #[inline(always)]
    pub fn overlap(&mut self, body: &Body, active: Mask) -> Keys {
        self.cover(body.bounds(), active);
        let mut least = Keys::NONE;
        for hull in self.hulls() {
            let inside = overlaps(hull, body, active & hull.slot.solid);
            if inside.any() {
                least.update(inside & hull.slot.key().lt(least), hull.slot.key());
            }
        }
        least
    }

    /// The lanes in which the body is inside no solid.
    #[inline(always)]
    pub fn fits(&mut self, body: &Body, active: Mask) -> Mask {
        active & self.overlap(body, active).is_none()
    }

    /// The lanes in which a body is outside a face that holds, of a one-way of another side than its top.
    pub fn is_in_front(&self, hull: Hull, body: &Body) -> Mask {
        let (gaps, slot) = (hull.gaps(body), hull.slot);
        let beyond =
            slot.face.max(Vector::ZERO).dot(-gaps.max) + slot.face.min(Vector::ZERO).dot(-gaps.min);
        let (gap, normal) = separation(hull, body, slot.sided);
        slot.sided & !beyond.is_negative()
            | slot.faces(normal, self.rules.max_slope) & !gap.is_negative()
    }

    /// The least key among those one-ways, of those that `to` is inside and `from` is in front of.
    pub fn side_entered(&mut self, from: &Body, to: &Body, active: Mask) -> Keys {
        self.cover(to.bounds(), active);
        let mut least = Keys::NONE;
        for hull in self.hulls().filter(|hull| hull.slot.sided.any()) {
            let enters = overlaps(hull, to, active & self.is_in_front(hull, from));
            least.update(enters & hull.slot.key().lt(least), hull.slot.key());
        }
        least
    }

    /// What `to` is inside and `from` was not. A one-way polygon counts only if the feet have sunk
    /// into it by no more than rounding explains.
    pub(super) fn intrusion(
        &mut self,
        from: &Body,
        to: &Body,
        filter: super::CastFilter,
        active: Mask,
    ) -> Intrusion {
        self.cover(to.bounds(), active);
        let mut worst = Intrusion { any: Mask::NONE, depth: Lanes::ZERO, normal: Vector::ZERO };
        for hull in self.hulls() {
            let seen = active
                & (filter.accepts(hull.slot) | hull.slot.sided)
                & hull.slot.bounds.touches(&to.bounds());
            if seen.none() {
                continue;
            }
            let (gap, normal) = separation(hull, to, seen);
            let mut sunk = hull.slot.word.has(Flags::POLYGON) & !hull.slot.solid;
            if sunk.any() {
                let was_above = !floor_of(hull, from).drop.is_negative();
                sunk &= was_above & normal.y.is_negative() & gap.ge(-self.rules.touch);
            }
            if hull.slot.sided.any() {
                let holds =
                    hull.slot.faces(normal, self.rules.max_slope) & gap.ge(-self.rules.touch);
                sunk.update(hull.slot.sided, holds & self.is_in_front(hull, from));
            }
            let inside = seen & gap.is_negative() & (hull.slot.solid | sunk);
            if inside.any() {
                let order = Order::by(gap, -worst.depth).then(normal.x, worst.normal.x);
                let deeper = inside
                    & !overlaps(hull, from, inside)
                    & order.then(normal.y, worst.normal.y).less;
                worst.any |= deeper;
                worst.depth.update(deeper, -gap);
                worst.normal.update(deeper, normal);
            }
        }
        worst
    }
}
