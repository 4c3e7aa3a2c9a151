//! When a body that moves along a straight line first meets an obstacle.
//!
//! The places where the body would overlap the obstacle form a convex region, bounded by four
//! planes from the two boxes and one from each slanted face. The line is clipped by each; the
//! plane entered last gives the time and the side. For two boxes that is all, and it is exact.
//!
//! A round corner of the body shaves the region's corner. A line that enters there goes on by
//! conservative advancement: GJK gives a plane that the obstacle is wholly behind, the body
//! advances to that plane, and so on, until it touches or is seen to pass by.

use super::overlap::rounding;
use super::{Body, Hull, nearest_points};
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, select_fields};
use crate::store::Flags;

/// Each round at least halves the way left to a corner, even on a grazing line. Running out counts
/// as a hit, at a place that is still safe.
const MAX_ADVANCES: usize = 24;

/// In pixels: how far rounding may put the near face of a sliver beyond its far one.
const THINNEST: Lanes = Lanes::splat(1.0 / 1024.0);

#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepHit {
    /// A body that starts inside meets nothing.
    pub hits: Mask,
    /// The share of the motion done.
    pub time: Lanes,
    /// The share at which their bounds begin to overlap.
    pub bounds_time: Lanes,
    /// Of the plane that was met, out of the obstacle.
    pub normal: Vector,
    /// From the start to that plane.
    pub gap: Lanes,
    /// The plane's change in y for each pixel to the right; infinite for an upright one.
    pub gradient: Lanes,
    /// It met a corner with a round one of its own, or exactly with a square one. The latter counts
    /// as meeting above or below.
    pub on_corner: Mask,
    /// The top end of the face, from the body's leading lower corner at the start.
    pub edge: Vector,
}
select_fields!(SweepHit: hits, time, bounds_time, normal, gap, gradient, on_corner, edge);

impl SweepHit {
    pub const NONE: Self = Self {
        hits: Mask::NONE,
        time: Lanes::INFINITY,
        bounds_time: Lanes::ZERO,
        normal: Vector::ZERO,
        gap: Lanes::ZERO,
        gradient: Lanes::ZERO,
        on_corner: Mask::NONE,
        edge: Vector::ZERO,
    };

    #[inline(always)]
    pub fn is_walkable(&self, max_slope: Lanes) -> Mask {
        self.normal.y.is_negative() & self.gradient.abs().le(max_slope)
    }
}

/// Whether the body's bounds, swept along `motion`, overlap the obstacle's. Nothing else can be met.
#[inline(always)]
pub(crate) fn comes_near(hull: Hull, body: &Body, motion: Vector) -> Mask {
    let gaps = hull.gaps(body);
    let (back, forth) = (motion.min(Vector::ZERO), motion.max(Vector::ZERO));
    gaps.min.x.lt(forth.x) & gaps.max.x.gt(back.x) & gaps.min.y.lt(forth.y) & gaps.max.y.gt(back.y)
}

/// `None` if no active lane comes near.
#[inline(always)]
pub(crate) fn sweep(hull: Hull, body: &Body, motion: Vector, active: Mask) -> Option<SweepHit> {
    let near = active & comes_near(hull, body, motion);
    if near.none() {
        return None;
    }

    let body = &hull.meets(body);
    let (mut contact, exit) = clip_by_bounds(&hull.gaps(body), motion, near);
    let polygon = near & hull.slot.word.has(Flags::POLYGON);
    if polygon.any() {
        clip_by_faces(hull, body, motion, &mut contact, exit);
    }
    let rounded = contact.hits & body.radius.is_positive();
    if rounded.any() {
        // Flat feet meet whatever is beneath them squarely, and a head cannot slip past a box whose
        // bottom is level with its centre or lower.
        let (inside, time) = (contact.time.is_negative(), contact.time.max(Lanes::ZERO));
        let head_passes = (hull.gaps(body).max.y - motion.y * time).lt(body.radius)
            | polygon & (inside | !contact.normal.y.is_negative());
        let at_corner = rounded & (head_passes | body.foot_radius.is_positive());
        if at_corner.any() {
            advance(hull, body, motion, &mut contact, at_corner);
        }
    }
    contact.hits &= contact.time.ge(Lanes::ZERO);
    Some(contact)
}

/// The slab test. `time` is negative for a start inside; the second result is when it leaves.
#[inline(always)]
fn clip_by_bounds(gaps: &Bounds, motion: Vector, near: Mask) -> (SweepHit, Lanes) {
    let slab = |min: Lanes, max: Lanes, motion: Lanes| {
        let (forward, speed) = (motion.is_positive(), motion.abs());
        let (gap, far) = (forward.select(min, -max), forward.select(max, -min));
        // With no speed, `near` has made the gap negative and `far` positive: always inside.
        (gap, gap / speed, far / speed, forward.select(-Lanes::ONE, Lanes::ONE))
    };
    let (gap_x, enter_x, exit_x, outward_x) = slab(gaps.min.x, gaps.max.x, motion.x);
    let (gap_y, enter_y, exit_y, outward_y) = slab(gaps.min.y, gaps.max.y, motion.y);
    let (time, exit) = (enter_x.max(enter_y), exit_x.min(exit_y));
    let on_side = enter_x.gt(enter_y);
    let contact = SweepHit {
        hits: near & time.lt(exit),
        time,
        bounds_time: time,
        normal: Vector::new(outward_x.only(on_side), outward_y.only(!on_side)),
        gap: on_side.select(gap_x, gap_y),
        gradient: Lanes::INFINITY.only(on_side),
        on_corner: enter_x.eq(enter_y),
        edge: Vector::new(-outward_x * gap_x, gaps.min.y),
    };
    (contact, exit)
}

#[inline(never)]
fn clip_by_faces(hull: Hull, body: &Body, motion: Vector, contact: &mut SweepHit, mut exit: Lanes) {
    let offset = body.position - hull.slot.bounds.min;
    for face in hull.faces {
        let (start, end) = (face.distance(body, offset), face.distance(body, offset + motion));
        let starts_outside = face.exists() & !start.is_negative();
        let ends_outside = face.exists() & !end.is_negative();
        let time = start / (start - end);
        contact.hits &= !(starts_outside & ends_outside);
        if contact.hits.none() {
            return;
        }
        exit.update(ends_outside & !starts_outside & time.lt(exit), time);

        let top = face.gradient.is_negative().select(face.right, face.left);
        let entered = SweepHit {
            hits: contact.hits,
            time,
            bounds_time: contact.bounds_time,
            normal: face.normal(),
            gap: start,
            gradient: face.gradient,
            on_corner: Mask::NONE,
            edge: top - offset - body.corner_toward(face.outward, Lanes::ZERO),
        };
        contact.update(starts_outside & !ends_outside & time.ge(contact.time), entered);
    }
    // A ray or a flat shape can be inside a sliver for so short a way that it seems to leave first.
    let apart = (contact.time - exit) * motion.x.abs().max(motion.y.abs());
    let is_flat = body.size.x.min(body.size.y).is_zero() & contact.time.is_positive();
    contact.hits &= contact.time.lt(exit) | is_flat & apart.le(THINNEST);
}

/// Conservative advancement, from where the line enters the region's squared-off corner.
#[inline(never)]
fn advance(hull: Hull, body: &Body, motion: Vector, contact: &mut SweepHit, mut active: Mask) {
    let tolerance = rounding(body);
    let mut time = contact.time.max(Lanes::ZERO);
    for round in 0..MAX_ADVANCES {
        let nearest = nearest_points(hull, body, motion * time, active);
        let (normal, clearance) = (nearest.normal, nearest.distance - body.radius);
        if round == 0 {
            // Elsewhere than at a round corner the planes were right already.
            let round_corner =
                nearest.at_corners & normal.is_slanted() & body.radius_toward(normal).is_positive();
            let core_is_clear = super::separation(hull, &body.core(), active).0.is_positive();
            let clear = !contact.time.is_negative() | core_is_clear & clearance.ge(-tolerance);
            active &= round_corner & clear;
        }
        let (clearance, closing) = (clearance.max(Lanes::ZERO), -normal.dot(motion));
        let passes = (closing * (Lanes::ONE - time)).le(clearance);
        let touch = SweepHit {
            hits: !passes,
            time,
            bounds_time: contact.bounds_time,
            normal,
            gap: clearance + closing * time,
            gradient: -normal.x / normal.y,
            on_corner: Mask::ALL,
            edge: contact.edge,
        };
        contact.update(active, touch);
        let later = time + clearance / closing;
        active &= !passes & clearance.gt(tolerance) & later.gt(time);
        if active.none() {
            return;
        }
        time.update(active, later);
    }
}
