//! Convex polygons.
//!
//! To the kernels a polygon is its bounding box with corners cut off by slanted faces. A slope
//! tile is a box and one face, and the parts of a polygon that lie along the axes are as exact as
//! any box.

use std::hint::select_unpredictable;
use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::{Aabb, Geometry, Point, snap};
use crate::{PolygonFault, Vec2, limits};

/// An edge along neither axis, relative to the top-left corner of the polygon's bounds. It is 32
/// bytes, so that eight transpose into lanes; a face of zeros stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Face {
    pub left: [f32; 2],
    right: [f32; 2],
    /// The outward normal, as long as the edge. It is on the grid, so a point that lies on the
    /// face gives a distance of exactly zero.
    pub outward: [f32; 2],
    per_length: f32,
    /// The change in y for each pixel to the right.
    gradient: f32,
}

impl Face {
    pub const NONE: Self =
        Self { left: [0.0; 2], right: [0.0; 2], outward: [0.0; 2], per_length: 0.0, gradient: 0.0 };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Polygon {
    /// Clockwise on the screen from the leftmost, relative to the top-left corner of its bounds.
    pub corners: ArrayVec<Vec2, { limits::CORNERS }>,
    pub faces: ArrayVec<Face, { limits::CORNERS }>,
    /// For each face: one over its length, as precisely as the solver needs it.
    pub per_lengths: [f64; limits::CORNERS],
}

impl PartialEq for Polygon {
    fn eq(&self, other: &Self) -> bool {
        self.corners == other.corners
    }
}

impl Polygon {
    pub const NONE: Self = Self {
        corners: ArrayVec::new_const(),
        faces: ArrayVec::new_const(),
        per_lengths: [0.0; limits::CORNERS],
    };

    /// Becomes a convex outline, whose corners go clockwise, as rounded to the grid. Returns its bounds.
    pub fn set_corners(&mut self, corners: &[Point], unit: f32) -> Aabb {
        // Most have four, and the loops unroll for a count that is known.
        match <&[Point; 4]>::try_from(corners) {
            Ok(four) => self.set_any_corners(four, unit),
            Err(_) => self.set_any_corners(corners, unit),
        }
    }

    #[inline(always)]
    fn set_any_corners(&mut self, corners: &[Point], unit: f32) -> Aabb {
        // They are listed twice, so that they can be read on from any one.
        let (mut snapped, count) = ([Vec2::ZERO; 2 * limits::CORNERS], corners.len());
        let (mut first, mut leftmost) = (0, Vec2::new(f32::INFINITY, 0.0));
        for (at, &corner) in corners.iter().enumerate() {
            let corner = snap(corner, unit);
            (snapped[at], snapped[count + at]) = (corner, corner);
            let is_first =
                (corner.x < leftmost.x) | (corner.x == leftmost.x) & (corner.y < leftmost.y);
            (first, leftmost) = select_unpredictable(is_first, (at, corner), (first, leftmost));
        }
        if snapped[..count + 2].windows(3).all(|it| turn(it[0], it[1], it[2]) > 0.0) {
            self.set_hull(&snapped[first..][..count])
        } else {
            self.set_hull(&hull(&snapped[..count]))
        }
    }

    /// The same for corners that are on the grid, strictly convex, and in order.
    #[inline(always)]
    fn set_hull(&mut self, hull: &[Vec2]) -> Aabb {
        let bounds = Aabb::around(hull.iter().copied());
        self.corners.clear();
        self.faces.clear();
        for (at, &corner) in hull.iter().enumerate() {
            let [from, to] =
                [corner, *hull.get(at + 1).unwrap_or(&hull[0])].map(|it| it - bounds.position());
            self.corners.push(from);
            let edge = to - from;
            if edge.x != 0.0 && edge.y != 0.0 {
                let (left, right) = if edge.x > 0.0 { (from, to) } else { (to, from) };
                let per_length = 1.0 / length(from, to);
                self.per_lengths[self.faces.len()] = per_length;
                self.faces.push(Face {
                    left: left.into(),
                    right: right.into(),
                    outward: [edge.y, -edge.x],
                    per_length: per_length as f32,
                    gradient: edge.y / edge.x,
                });
            }
        }
        bounds
    }

    /// Checks corners that were snapped to `unit`. Snapping may have bent a straight edge by up to
    /// a unit, so that much is forgiven, and the result is their hull.
    pub fn geometry(corners: &[Vec2], unit: f32) -> Result<Geometry, PolygonFault> {
        let tolerance = f64::from(unit) * std::f64::consts::SQRT_2;
        let mut hull = hull(corners);
        if hull.len() < 3 {
            return Err(PolygonFault::Flat);
        }
        check_convex(corners, &hull, tolerance)?;
        straighten(&mut hull, tolerance);
        if hull.len() > limits::CORNERS {
            return Err(PolygonFault::TooManyCorners(hull.len()));
        }

        let mut polygon = Self::NONE;
        let bounds = polygon.set_hull(&hull);
        Ok(Geometry { bounds, polygon: (!polygon.faces.is_empty()).then(|| Arc::new(polygon)) })
    }
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn length(from: Vec2, to: Vec2) -> f64 {
    let [x, y] = [to.x - from.x, to.y - from.y].map(f64::from);
    (x * x + y * y).sqrt()
}

/// Twice the area of the triangle, positive if it is clockwise on the screen. Exact.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let (first, second) = (b - a, c - a);
    f64::from(first.x) * f64::from(second.y) - f64::from(first.y) * f64::from(second.x)
}

/// Andrew's monotone chain.
fn hull(points: &[Vec2]) -> Vec<Vec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _half in 0..2 {
        let start = hull.len();
        for &point in &sorted {
            while matches!(hull[start..], [.., a, b] if turn(a, b, point) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        sorted.reverse();
    }
    hull
}

/// A convex outline meets the corners of its hull in order, once round, and stays on the hull's
/// edges between them.
fn check_convex(corners: &[Vec2], hull: &[Vec2], tolerance: f64) -> Result<(), PolygonFault> {
    let bits = |point: Vec2| (point.x.to_bits(), point.y.to_bits());
    let places: std::collections::BTreeMap<_, _> =
        hull.iter().map(|&at| bits(at)).zip(0..).collect();
    let on_hull = |(index, &corner)| Some((index, *places.get(&bits(corner))?));
    let visits: Vec<(usize, usize)> = corners.iter().enumerate().filter_map(on_hull).collect();
    let legs = || visits.iter().zip(visits.iter().cycle().skip(1));

    let strides = legs().map(|(from, to)| (to.1 + hull.len() - from.1) % hull.len());
    let strides: Vec<_> = strides.filter(|&stride| stride != 0).collect();
    if strides.len() != hull.len()
        || ![1, hull.len() - 1].iter().any(|one| strides.iter().all(|stride| stride == one))
    {
        return Err(PolygonFault::SelfCrossing);
    }
    for (&(first, from), &(last, to)) in legs() {
        let (from, to) = (hull[from], hull[to]);
        let between = (1..).map(|step| (first + step) % corners.len());
        for index in between.take_while(|&index| index != last) {
            let off_edge = turn(from, to, corners[index]).abs() > tolerance * length(from, to);
            if off_edge || from == to && length(from, corners[index]) > tolerance {
                return Err(PolygonFault::Concave(index));
            }
        }
    }
    Ok(())
}

/// While there are too many corners, drops those that only snapping has made.
fn straighten(hull: &mut Vec<Vec2>, tolerance: f64) {
    if hull.len() <= limits::CORNERS {
        return;
    }
    let mut kept = vec![hull[0]];
    for (corner, next) in edges(hull).skip(1) {
        let previous = kept[kept.len() - 1];
        if turn(previous, corner, next) > tolerance * length(previous, next) {
            kept.push(corner);
        }
    }
    if kept.len() >= 3 {
        *hull = kept;
    }
}
