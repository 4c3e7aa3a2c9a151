//! Convex polygons.
//!
//! To the kernels a polygon is its bounding box with corners cut off by slanted faces. A slope
//! tile is a box and one face, and the parts of a polygon that lie along the axes are as exact as
//! any box.

use std::sync::Arc;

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

#[derive(Debug, PartialEq)]
pub(crate) struct Polygon {
    /// Clockwise on the screen from the leftmost, relative to the top-left corner of its bounds.
    pub corners: Vec<Vec2>,
    pub faces: Vec<Face>,
}
clone_in_place!(Polygon: corners, faces);

impl Default for Polygon {
    /// No shape, with room for any.
    fn default() -> Self {
        Self {
            corners: Vec::with_capacity(limits::CORNERS),
            faces: Vec::with_capacity(limits::CORNERS),
        }
    }
}

impl Polygon {
    /// Becomes a convex outline, whose corners go clockwise, as rounded to the grid. Returns its bounds.
    pub fn set_corners(&mut self, corners: &[Point], unit: f32) -> Aabb {
        let own = &mut self.corners;
        own.clear();
        let (mut snapped, count) = ([Vec2::ZERO; limits::CORNERS + 2], corners.len());
        let mut first = 0;
        for (at, &corner) in corners.iter().enumerate() {
            snapped[at] = snap(corner, unit);
            let (ours, theirs) = (snapped[at], snapped[first]);
            first = if (ours.x, ours.y) < (theirs.x, theirs.y) { at } else { first };
        }
        [snapped[count], snapped[count + 1]] = [snapped[0], snapped[1]];
        if snapped[..count + 2].windows(3).all(|it| turn(it[0], it[1], it[2]) > 0.0) {
            own.extend(
                (first..first + count).map(|at| snapped[if at < count { at } else { at - count }]),
            );
        } else {
            own.extend(hull(&snapped[..count]));
        }
        let bounds = Aabb::around(own.iter().copied());
        own.iter_mut().for_each(|corner| *corner -= bounds.position());
        self.faces.clear();
        for (at, &from) in own.iter().enumerate() {
            if let Some(face) = face(from, *own.get(at + 1).unwrap_or(&own[0])) {
                self.faces.push(face);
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

        let bounds = Aabb::around(hull.iter().copied());
        let corners: Vec<_> = hull.iter().map(|&corner| corner - bounds.position()).collect();
        let faces: Vec<_> = edges(&corners).filter_map(|(from, to)| face(from, to)).collect();
        let polygon = (!faces.is_empty()).then(|| Arc::new(Self { corners, faces }));
        Ok(Geometry { bounds, polygon })
    }
}

fn face(from: Vec2, to: Vec2) -> Option<Face> {
    let edge = to - from;
    let (left, right) = if edge.x > 0.0 { (from, to) } else { (to, from) };
    (edge.x != 0.0 && edge.y != 0.0).then(|| Face {
        left: left.into(),
        right: right.into(),
        outward: [edge.y, -edge.x],
        per_length: (1.0 / length(from, to)) as f32,
        gradient: edge.y / edge.x,
    })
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
