//! The gap between two convex shapes, from separating axes.
//!
//! A place is given as an `offset`: the first shape's top-left corner, from that of the second.

use std::borrow::Cow;

use crate::geometry::{AXES, Bounds, CONTACT, Point, TOUCH, edges, least, point};
use crate::path::Moment;
use crate::thing::{Polygon, Thing};

/// How deep a corner may be in a round head from the rounding of `f32` alone: a 64th of a unit.
const ROUND_CORNER: f64 = 1.0 / 16_384.0;

/// A sweep passes a flat face in each round, and at least halves the way to a round corner.
const MAX_ADVANCES: usize = 96;

/// A line that the second shape is wholly behind.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// Toward the first shape.
    pub normal: Point,
    /// How far the first shape is in front of the line.
    pub gap: f64,
    /// Whether it is a tangent of a round head at a corner.
    pub is_tangent: bool,
}

pub struct Pair<'a> {
    sizes: [Point; 2],
    polygons: [Option<Cow<'a, Polygon>>; 2],
    /// Of the first shape's upper corners. Its feet are flat.
    pub radius: f64,
    /// While the second shape turns: how far from it the engine's may be, in pixels and in radians.
    pub error: f64,
    pub twist: f64,
}

impl<'a> Pair<'a> {
    /// `thing`, at this size, against `other` as it is at `moment`. A body is a box to other bodies, and to
    /// one-ways that hold with a side or the bottom.
    pub fn new(thing: &'a Thing, size: Point, other: &'a Thing, moment: Moment) -> Self {
        let round = thing.body.as_ref().is_some_and(|body| body.round)
            && other.body.is_none()
            && !other.is_sided();
        let mut pair = Self {
            sizes: [size, other.size_at(moment)],
            polygons: [thing, other].map(|it| it.polygon.as_deref().map(Cow::Borrowed)),
            radius: if round { size.x.min(size.y) / 2.0 } else { 0.0 },
            error: 0.0,
            twist: 0.0,
        };
        if let Some(turn) = other.turn.as_deref() {
            let polygon = Polygon::new(&turn.outline(moment.time()), other.path.place(moment));
            pair.polygons[1] = Some(Cow::Owned(polygon));
            if moment.time() < 1.0 {
                (pair.error, pair.twist) = (turn.error(thing.swept().size().length()), turn.step());
            }
        }
        pair
    }

    /// The same for the outlines alone, before anything has moved.
    pub fn at_start(thing: &'a Thing, size: Point, other: &'a Thing) -> Self {
        let polygons = [thing, other].map(|it| it.polygon.as_deref().map(Cow::Borrowed));
        Self {
            polygons,
            error: 0.0,
            twist: 0.0,
            ..Self::new(thing, size, other, Moment::Before(0.0))
        }
    }

    /// Of the second shape, if it is a polygon.
    pub fn shortest_edge(&self) -> f64 {
        let corners = self.polygons[1].as_ref().map_or(&[][..], |polygon| &polygon.corners);
        edges(corners).map(|(from, to)| (to - from).length()).fold(f64::INFINITY, f64::min)
    }

    pub fn is_boxes(&self) -> bool {
        self.radius == 0.0 && self.polygons.iter().all(Option::is_none)
    }

    /// How far apart they are along any unit vector.
    pub fn gap(&self, offset: Point, normal: Point) -> f64 {
        let radius = if normal.y > 0.0 { self.radius } else { 0.0 };
        let nearest = |which: usize, axis: Point, radius: f64| {
            let Point { x: width, y: height } = self.sizes[which];
            let x = if axis.x < 0.0 { width - radius } else { radius };
            let y = if axis.y < 0.0 { height - radius } else { radius };
            let of_box = point(x, y).dot(axis) - radius;
            self.polygons[which].as_ref().map_or(of_box, |polygon| least(&polygon.corners, axis))
        };
        offset.dot(normal) + nearest(0, normal, radius) + nearest(1, -normal, 0.0)
    }

    /// Calls `visit` with every line that may separate them.
    fn each_face(&self, offset: Point, mut visit: impl FnMut(Face)) {
        let mut face =
            |normal, is_tangent| visit(Face { normal, gap: self.gap(offset, normal), is_tangent });
        AXES.into_iter().for_each(|axis| face(axis, false));
        for (polygon, sign) in self.polygons.iter().zip([-1.0, 1.0]) {
            for &normal in polygon.as_ref().map_or(&[][..], |polygon| &polygon.normals) {
                face(normal * sign, false);
            }
        }
        if self.radius > 0.0 {
            let of_box = Bounds::up_to(self.sizes[1]).corners();
            for &corner in self.polygons[1].as_ref().map_or(&of_box[..], |polygon| &polygon.corners)
            {
                for (centre, inward) in [(self.radius, 1.0), (self.sizes[0].x - self.radius, -1.0)]
                {
                    let arm = offset + point(centre, self.radius) - corner;
                    if arm.y > 0.0 && arm.x * inward > 0.0 {
                        face(arm * (1.0 / arm.length()), true);
                    }
                }
            }
        }
    }

    /// The faces that the first shape is at most `depth` behind.
    pub fn faces(&self, offset: Point, depth: f64) -> Vec<Face> {
        let mut faces = Vec::new();
        self.each_face(offset, |face| faces.extend((face.gap >= -depth).then_some(face)));
        faces
    }

    /// Whether the first shape is in front of a face that looks toward `way`, or of the line that it lies on.
    pub fn is_in_front(&self, offset: Point, way: Point) -> bool {
        self.faces(offset, CONTACT).iter().any(|face| face.normal.dot(way) > 0.0)
    }

    /// The face with the widest gap. That is negative only if they overlap.
    pub fn separation(&self, offset: Point) -> Face {
        let mut widest = Face { normal: Point::ZERO, gap: f64::NEG_INFINITY, is_tangent: false };
        self.each_face(offset, |face| widest = if face.gap > widest.gap { face } else { widest });
        widest
    }

    /// For places on the grid.
    pub fn overlaps(&self, offset: Point) -> bool {
        let Face { normal, gap, .. } = self.separation(offset);
        let is_on_head = self.radius > 0.0 && normal.y > 0.0 && normal.is_slanted();
        let rounding = ROUND_CORNER + self.radius * f64::from(f32::EPSILON) * 8.0;
        gap < -if is_on_head { rounding } else { TOUCH }
    }

    /// The share of the way at which they first overlap by more than `depth`, if they do.
    ///
    /// This is conservative advancement: nothing is met before the line that separates them now.
    pub fn sweep(&self, from: Point, to: Point, depth: f64) -> Option<f64> {
        let mut share = 0.0;
        for _ in 0..MAX_ADVANCES {
            let Face { normal, gap, .. } = self.separation(from.toward(to, share));
            if gap < -depth {
                return Some(share);
            }
            let (room, closing) = (gap + depth + TOUCH, (from - to).dot(normal));
            if closing * (1.0 - share) <= room {
                return None;
            }
            share += room / closing;
        }
        Some(share)
    }
}
