//! Whether one obstacle runs into another, in exact arithmetic, for the few pairs that are settled
//! one at a time.

use crate::Vec2;
use crate::store::{Aabb, Polygon};

pub(super) struct Shape<'a> {
    pub bounds: Aabb,
    pub polygon: Option<&'a Polygon>,
}

impl Shape<'_> {
    /// The least and the most of its points along `axis`.
    fn shadow(&self, axis: [f32; 2]) -> (f64, f64) {
        let Vec2 { x: width, y: height } = self.bounds.size();
        let of_box = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]].map(Vec2::from);
        let corners = self.polygon.map_or(&of_box[..], |polygon| &polygon.corners);
        let along = corners.iter().map(|&corner| dot(axis, corner + self.bounds.position()));
        along.fold((f64::MAX, f64::MIN), |(least, most), at| (least.min(at), most.max(at)))
    }

    fn slanted_axes(&self) -> impl Iterator<Item = [f32; 2]> {
        self.polygon.iter().flat_map(|polygon| &polygon.faces).map(|face| face.outward)
    }
}

/// Exact: each product of two grid values has at most 48 bits.
fn dot(axis: [f32; 2], point: Vec2) -> f64 {
    f64::from(axis[0]) * f64::from(point.x) + f64::from(axis[1]) * f64::from(point.y)
}

/// Whether `mover`, clear of `other` at first, overlaps it at some point of `step`.
pub(super) fn runs_into(mover: &Shape, step: Vec2, other: &Shape) -> bool {
    let boxes = mover.polygon.is_none() && other.polygon.is_none();
    let way = mover.bounds.swept(step);
    if !way.overlaps(other.bounds) || boxes && mover.bounds.overlaps(other.bounds) {
        return false;
    }
    let (mut enter, mut exit) = (f64::NEG_INFINITY, 1.0f64);
    for axis in
        [[1.0, 0.0], [0.0, 1.0]].into_iter().chain(mover.slanted_axes()).chain(other.slanted_axes())
    {
        let (ours, theirs, speed) = (mover.shadow(axis), other.shadow(axis), dot(axis, step));
        let (min, max) = (theirs.0 - ours.1, theirs.1 - ours.0);
        if min >= speed.max(0.0) || max <= speed.min(0.0) {
            return false;
        }
        if speed != 0.0 {
            let (first, last) = if speed > 0.0 { (min, max) } else { (max, min) };
            (enter, exit) = (enter.max(first / speed), exit.min(last / speed));
        }
    }
    (0.0..exit).contains(&enter)
}
