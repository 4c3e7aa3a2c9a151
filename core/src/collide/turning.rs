//! How far a platform that has turned takes a body along.
//!
//! Bodies stay upright, so the platform rolls under a rider's sole without slipping. The distance along
//! its outline to the point of contact, less the distance along the sole, then never changes. That
//! number is rounded to a lattice which is coarser than any error of the grid. So a rider at rest reads
//! the same one on every tick, and cannot creep.

use super::Rules;
use crate::Vec2;
use crate::store::{Aabb, Corners, Member, Point, Polygon, point, snap};

/// In grid units: how far from a slanted face one who holds on to it is kept. It is half of a touch.
const GRIP_GAP: f64 = 2.5;

/// Rounding its corners can make ground of a face that is this much steeper than `max_slope`.
const STEEPNESS_MARGIN: f64 = 1.01;

/// The motion of the platform's point that was at the centre of `body` before the tick.
pub(super) fn point_motion(rules: &Rules, member: &Member, body: Aabb) -> Vec2 {
    let centre = point(body.position() - member.previous.origin + body.size() * 0.5);
    with_origin(rules, member, displacement(member, centre))
}

/// The same for a body that stands on it or holds on to it.
pub(super) fn carry(rules: &Rules, member: &Member, body: Aabb) -> Vec2 {
    let (at, size) = (point(body.position() - member.previous.origin), point(body.size()));
    let outlines = [&member.previous, &member.pose].map(|pose| member.corners(pose));
    let kept = rolled(rules, member, &outlines, [at[0], at[1] + size[1]], size[0]);
    let kept = kept.or_else(|| held(rules, member, &outlines, at, size));
    kept.map_or_else(|| point_motion(rules, member, body), |it| with_origin(rules, member, it))
}

fn with_origin(rules: &Rules, member: &Member, shift: Point) -> Vec2 {
    snap(shift, rules.unit.get(0)) + (member.pose.origin - member.previous.origin)
}

fn displacement(member: &Member, from: Point) -> Point {
    let to = member.step().matrix().turn(from);
    [to[0] - from[0], to[1] - from[1]]
}

/// An outline, with a corner for every whole number: they go round and round.
struct Rim<'a> {
    corners: &'a Corners,
    /// Along the outline from its first corner to each, and then to the first again.
    distances: &'a [f64],
}

impl Rim<'_> {
    fn corner(&self, number: isize) -> Point {
        self.corners[number.rem_euclid(self.corners.len() as isize) as usize]
    }

    fn distance(&self, number: isize) -> f64 {
        let count = self.corners.len() as isize;
        let whole = self.distances[count as usize];
        self.distances[number.rem_euclid(count) as usize] + whole * number.div_euclid(count) as f64
    }

    /// The highest corner, which is this one or further `way` round.
    fn top(&self, mut number: isize, way: isize) -> isize {
        while self.corner(number + way)[1] < self.corner(number)[1] {
            number += way;
        }
        number
    }

    /// The distance along the outline of its upper point at `x`, and that point's y; unless it is
    /// steeper there than `max_slope`.
    fn above(&self, top: isize, x: f64, max_slope: f64) -> Option<(f64, f64)> {
        let way = if x < self.corner(top)[0] { -1 } else { 1 };
        let edges = (0..).map(|count| [top + way * count, top + way * (count + 1)]);
        let ends = |edge: &[isize; 2]| edge.map(|number| self.corner(number));
        let mut upper = edges.take_while(|it| (ends(it)[1][0] - ends(it)[0][0]) * way as f64 > 0.0);
        let edge = upper.find(|it| (ends(it)[1][0] - x) * way as f64 >= 0.0)?;
        let ([from, to], [near, far]) = (ends(&edge), edge.map(|number| self.distance(number)));
        let share = (x - from[0]) / (to[0] - from[0]);
        ((to[1] - from[1]).abs() <= (to[0] - from[0]).abs() * max_slope * STEEPNESS_MARGIN)
            .then(|| (near + (far - near) * share, from[1] + (to[1] - from[1]) * share))
    }

    /// The point at a distance along the outline.
    fn point_at(&self, mut number: isize, distance: f64) -> Point {
        while self.distance(number) > distance {
            number -= 1;
        }
        while self.distance(number + 1) < distance {
            number += 1;
        }
        let (near, [from, to]) =
            (self.distance(number), [number, number + 1].map(|it| self.corner(it)));
        let share = (distance - near) / (self.distance(number + 1) - near);
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
    }
}

/// How far a sole of this width goes, whose left end is at `[x, y]`. `None` unless it stands on the outline.
fn rolled(
    rules: &Rules,
    member: &Member,
    [before, after]: &[Corners; 2],
    [x, y]: Point,
    width: f64,
) -> Option<Point> {
    // An error in x grows with the gradient, on its way to the outline.
    let steepest = (2.0 + rules.config.max_slope) as u32;
    let pitch = f64::from(rules.unit.get(0)) * f64::from(steepest.next_power_of_two().max(4));
    let on_lattice = |distance: f64| (distance / pitch).round_ties_even() * pitch;
    let (local, mut distances) = (member.local_corners(), [0.0; crate::limits::CORNERS + 1]);
    for (at, from) in local.iter().enumerate() {
        let to = local[(at + 1) % local.len()];
        let [x, y] = [to[0] - from[0], to[1] - from[1]];
        distances[at + 1] = distances[at] + on_lattice((x * x + y * y).sqrt()).max(pitch);
    }
    let [before, after] = [before, after].map(|corners| Rim { corners, distances: &distances });

    let highest =
        (0..local.len()).min_by(|&a, &b| before.corners[a][1].total_cmp(&before.corners[b][1]))?;
    let top = highest as isize;
    let contact = before.corner(top)[0].clamp(x, x + width);
    let (distance, ground) =
        before.above(top, contact, rules.config.max_slope.into()).or_else(|| {
            // A level top has no upper edge to one side of its corner.
            (contact == before.corner(top)[0])
                .then(|| (before.distance(top), before.corner(top)[1]))
        })?;
    ((ground - y).abs() <= f64::from(rules.clearance.get(0))).then_some(())?;
    let place = on_lattice(distance - (contact - x));

    let top = after.top(top, -member.step().0.signum() as isize);
    let distance = after.distance(top).clamp(place, place + width);
    let contact = after.point_at(top, distance);
    Some([contact[0] - (distance - place) - x, contact[1] - ground])
}

/// How far a box goes that keeps touching the outline. `None` if it does not touch.
fn held(
    rules: &Rules,
    member: &Member,
    outlines: &[Corners; 2],
    at: Point,
    size: Point,
) -> Option<Point> {
    let unit = rules.unit.get(0);
    let [before, after] = outlines.map(|corners| corners.map(|it| point(snap(it, unit))));
    let (gap, _, contact) = widest_gap(&before, at, size);
    (gap.abs() <= f64::from(rules.clearance.get(0))).then_some(())?;
    let shift = displacement(member, contact);
    let (gap, normal, _) = widest_gap(&after, [at[0] + shift[0], at[1] + shift[1]], size);
    let wanted = if normal[0] * normal[1] == 0.0 { 0.0 } else { GRIP_GAP * f64::from(unit) };
    Some([0, 1].map(|axis| shift[axis] + normal[axis] * (wanted - gap)))
}

/// Between a box and an outline: the gap, its normal toward the box, and where on the box it is.
fn widest_gap(corners: &[Point], at: Point, size: Point) -> (f64, Point, Point) {
    let dot = |a: Point, b: Point| a[0] * b[0] + a[1] * b[1];
    let of_box = |normal: Point| {
        [0, 1].map(|axis| at[axis] + if normal[axis] < 0.0 { size[axis] } else { 0.0 })
    };
    let sides = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].map(|normal| {
        let farther = |a: Point, b: Point| if dot(b, normal) > dot(a, normal) { b } else { a };
        let corner = corners.iter().copied().fold(corners[0], farther);
        // A face along the side of the box may have its corners far from it.
        let contact = [0, 1].map(|axis| corner[axis].clamp(at[axis], at[axis] + size[axis]));
        (dot(of_box(normal), normal) - dot(corner, normal), normal, contact)
    });
    let edges = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from != to);
    let faces = edges.map(|(from, to)| {
        let outward = [to[1] - from[1], from[0] - to[0]];
        let normal = outward.map(|part| part / dot(outward, outward).sqrt());
        (dot(of_box(normal), normal) - dot(*from, normal), normal, of_box(normal))
    });
    sides.into_iter().chain(faces).fold(sides[0], |a, b| if b.0 > a.0 { b } else { a })
}

/// From the feet of `body` down to an obstacle, as [`floor_of`](super::floor_of) has it.
pub(super) fn drop_to(bounds: Aabb, polygon: &Polygon, body: Aabb) -> f64 {
    let (feet, size) = (point(body.far_corner() - bounds.position()), point(body.size()));
    let upward = polygon.faces.iter().filter(|face| face.outward[1] < 0.0);
    upward.fold(-feet[1], |drop, face| {
        let (outward, left) = (point(face.outward.into()), point(face.left.into()));
        let x = if outward[0] < 0.0 { feet[0] } else { feet[0] - size[0] };
        drop.max((outward[0] * (x - left[0]) + outward[1] * (feet[1] - left[1])) / -outward[1])
    })
}
