//! The nearest points of a body and an obstacle, by GJK.
//!
//! A body is a box-shaped core, swollen by its radius. The nearest points of core and obstacle
//! are where the set of all differences between their points comes nearest the origin. GJK keeps a
//! segment between two corners of that set, asks for the corner that lies farthest toward the
//! origin, and swaps it in, until it has seen that corner before.

use super::{Body, Hull};
use crate::lanes::{Lanes, Mask, Select, Vector, select_fields};

/// The set of differences has at most twelve corners, and each round finds a new one.
const MAX_ROUNDS: usize = 12;

pub(crate) struct Nearest {
    /// Between the core and the obstacle.
    pub distance: Lanes,
    /// From the obstacle toward the core.
    pub normal: Vector,
    /// From the body's position.
    pub on_obstacle: Vector,
    /// Both points are corners.
    pub at_corners: Mask,
}

/// A corner of the set of differences.
#[derive(Clone, Copy)]
struct Corner {
    difference: Vector,
    on_obstacle: Vector,
}
select_fields!(Corner: difference, on_obstacle);

#[derive(Clone, Copy)]
struct Segment {
    start: Corner,
    end: Corner,
    /// The share of the way from start to end at which it is nearest the origin.
    along: Lanes,
    distance: Lanes,
    normal: Vector,
}
select_fields!(Segment: start, end, along, distance, normal);

impl Segment {
    #[inline]
    fn new(start: Corner, end: Corner) -> Self {
        let edge = end.difference - start.difference;
        let (before, after) = (-edge.dot(start.difference), edge.dot(end.difference));
        let inside = before.is_positive() & after.is_positive();
        let at_end = before.is_positive() & !inside;

        // Along an edge, its perpendicular is far more precise than the nearest point itself.
        let nearer = before.lt(after).select(start.difference, end.difference);
        let across = edge.perpendicular();
        let across = across.dot(nearer).is_negative().select(-across, across);
        let point = inside.select(nearer, at_end.select(end.difference, start.difference));
        let direction = inside.select(across, point);
        let length = direction.dot(direction).sqrt();
        let normal = (direction * (Lanes::ONE / length)).only(length.is_positive());
        let along = inside.select(before / (before + after), Lanes::ONE.only(at_end));
        Self { start, end, along, distance: normal.dot(point), normal }
    }
}

/// For a body that is moved by `shift`, in lanes where its core is clear of the obstacle.
pub(crate) fn nearest_points(hull: Hull, body: &Body, shift: Vector, mut active: Mask) -> Nearest {
    let origin = hull.slot.bounds.min - body.position;
    let far = hull.slot.bounds.max - body.position;
    let support = |normal: Vector| {
        let on_obstacle = farthest_corner(hull, origin, far, normal);
        let on_core = body.corner_toward(normal, body.radius) + shift;
        Corner { difference: on_core - on_obstacle, on_obstacle }
    };

    let first = support(body.size - origin - far);
    let mut segment = Segment::new(first, first);
    for _ in 0..MAX_ROUNDS {
        let next = support(segment.normal);
        active &= !(next.difference.eq(segment.start.difference)
            | next.difference.eq(segment.end.difference));
        if active.none() {
            break;
        }
        // The right segment has the corner that it drops behind it. That is a sharper test than
        // comparing two distances that may differ only in their last bits.
        let [one, other] = [segment.start, segment.end].map(|kept| Segment::new(kept, next));
        let margin = |ours: &Segment, theirs: &Segment| {
            ours.normal.dot(theirs.start.difference - ours.point())
        };
        let best = margin(&one, &other).ge(margin(&other, &one)).select(one, other);
        segment.update(active, best);
    }

    let Segment { start, end, along, distance, normal } = segment;
    Nearest {
        distance,
        normal,
        on_obstacle: start.on_obstacle + (end.on_obstacle - start.on_obstacle) * along,
        at_corners: along.is_zero() | along.eq(Lanes::ONE),
    }
}

impl Segment {
    /// A point of the segment that is as far along its normal as the nearest one.
    #[inline]
    fn point(&self) -> Vector {
        self.along.lt(Lanes::HALF).select(self.start.difference, self.end.difference)
    }
}

/// The obstacle's corner that lies farthest along `direction`. That is the corner of its bounds on
/// that side, unless faces have cut it off; then it is an end of one of those.
#[inline]
fn farthest_corner(hull: Hull, origin: Vector, far: Vector, direction: Vector) -> Vector {
    let (left, up) = (direction.x.is_negative(), direction.y.is_negative());
    let mut best = Vector::new(left.select(origin.x, far.x), up.select(origin.y, far.y));
    let mut uncut = Mask::ALL;
    for face in hull.faces {
        let other_side =
            (face.outward.x.is_negative() ^ left) | (face.outward.y.is_negative() ^ up);
        let cuts = face.exists() & !other_side;
        for end in [face.left, face.right] {
            let corner = origin + end;
            best.update(cuts & (uncut | direction.dot(corner - best).is_positive()), corner);
            uncut &= !cuts;
        }
    }
    best
}
