//! One body against one obstacle.
//!
//! The places where the body would overlap the obstacle form a convex region. Four planes from the
//! two boxes bound it, and one more for each slanted face. A round head rounds two of its corners.

use super::vector::DVec2;
use super::{SLACK, TOUCH};
use crate::api::Vec2;
use crate::store::Polygon;

/// Conservative advancement takes one round for each plane, and converges fast on a round corner.
const MAX_ADVANCES: usize = 48;

/// In pixels: how deep the lanes' rounding may leave a corner in a small round head.
const ROUND_CORNER: f64 = 1.0 / 16_384.0;

/// A body as seen from an obstacle.
#[derive(Clone, Copy)]
pub(super) struct Relative<'a> {
    /// The body's top-left corner, from that of the obstacle.
    pub offset: DVec2,
    pub size: DVec2,
    /// Of the body's upper corners.
    pub radius: f64,
    /// The size of the obstacle's bounds.
    pub extent: DVec2,
    pub polygon: Option<&'a Polygon>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Separation {
    /// The widest gap across any face. It is negative if the two overlap.
    pub gap: f64,
    /// Of that face, toward the body.
    pub normal: DVec2,
    /// Corner to corner, a second face has the same gap. Keeping outside either is enough.
    pub second: Option<DVec2>,
}

impl Separation {
    pub fn normals(&self) -> impl Iterator<Item = DVec2> + Clone + use<> {
        std::iter::once(self.normal).chain(self.second)
    }
}

impl Relative<'_> {
    pub fn shifted(self, by: DVec2) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    /// Calls `visit` with the normal of each plane, and the body's gap from it.
    #[inline(always)]
    fn for_each_plane(&self, mut visit: impl FnMut(DVec2, f64)) {
        let Self { offset, size, extent, .. } = *self;
        visit(DVec2::UP, -(offset.y + size.y));
        visit(DVec2::DOWN, offset.y - extent.y);
        visit(DVec2::LEFT, -(offset.x + size.x));
        visit(DVec2::RIGHT, offset.x - extent.x);
        let Some(polygon) = self.polygon else { return };
        for (face, &per_length) in polygon.faces.iter().zip(&polygon.per_lengths) {
            let outward = DVec2::from(Vec2::from(face.outward));
            let radius = self.radius_toward(outward);
            let corner = self.corner_toward(outward) - Vec2::from(face.left).into();
            // The product comes before the division, so on the grid its sign is exact.
            visit(outward * per_length, outward.dot(corner) * per_length - radius);
        }
    }

    fn radius_toward(&self, normal: DVec2) -> f64 {
        if normal.y < 0.0 { 0.0 } else { self.radius }
    }

    /// The centre of the body's corner that faces a surface with this normal.
    fn corner_toward(&self, normal: DVec2) -> DVec2 {
        let radius = self.radius_toward(normal);
        let side = |outward: f64, size: f64| if outward < 0.0 { size - radius } else { radius };
        self.offset + DVec2::new(side(normal.x, self.size.x), side(normal.y, self.size.y))
    }

    /// The obstacle's corner that lies farthest along `direction`.
    fn support(&self, direction: DVec2) -> DVec2 {
        let Some(polygon) = self.polygon else {
            let side = |along: f64, extent: f64| if along > 0.0 { extent } else { 0.0 };
            return DVec2::new(side(direction.x, self.extent.x), side(direction.y, self.extent.y));
        };
        let corners = polygon.corners.iter().map(|&corner| DVec2::from(corner));
        let farther = |a: DVec2, b: DVec2| if direction.dot(b - a) > 0.0 { b } else { a };
        corners.reduce(farther).unwrap_or_default()
    }

    /// A point within the obstacle's bounds near where the two would touch across the face with this normal.
    pub fn nearest_point(&self, normal: DVec2) -> DVec2 {
        let near = if normal.is_slanted() {
            self.corner_toward(normal) - normal * self.radius_toward(normal)
        } else {
            self.support(normal)
        };
        near.clamp(self.offset, self.offset + self.size).clamp(DVec2::ZERO, self.extent)
    }

    /// The normal and the gap, if a corner of the obstacle is nearest a round corner of the body.
    fn round_corner(&self) -> Option<(DVec2, f64)> {
        let bottom = [DVec2::new(0.0, self.extent.y), self.extent].map(DVec2::to_f32);
        let corners = self.polygon.map_or(&bottom[..], |polygon| &polygon.corners);
        [1.0, -1.0].into_iter().find_map(|side| {
            let centre = self.corner_toward(DVec2::new(side, 1.0));
            corners.iter().find_map(|&corner| {
                let apart = centre - corner.into();
                let faces = apart.x * side > 0.0 && apart.y > 0.0;
                let distance = apart.length();
                (faces && self.support(apart) == corner.into())
                    .then(|| (apart * (1.0 / distance), distance - self.radius))
            })
        })
    }

    #[inline]
    pub fn separation(&self) -> Separation {
        let (mut best, mut next) = ((DVec2::UP, f64::MIN), (DVec2::UP, f64::MIN));
        let mut consider = |normal: DVec2, gap: f64| {
            if gap > best.1 {
                (best, next) = ((normal, gap), best);
            } else if gap > next.1 {
                next = (normal, gap);
            }
        };
        self.for_each_plane(&mut consider);
        if self.radius > 0.0
            && let Some((normal, gap)) = self.round_corner()
        {
            consider(normal, gap);
        }
        let touching = if best.1.abs() <= TOUCH { best.1.min(0.0) } else { best.1 };
        let second = (next.1 >= touching - TOUCH).then_some(next.0);
        Separation { gap: best.1, normal: best.0, second }
    }

    /// How far the lanes' `f32` may misjudge the gap between a round head and a slanted face.
    pub fn round_head_error(&self, normal: DVec2) -> f64 {
        let is_round = self.radius_toward(normal) > 0.0 && normal.is_slanted();
        if is_round { (self.offset.longest() + self.extent.longest()) / 2_097_152.0 } else { 0.0 }
    }

    /// Whether the two overlap by more than the lanes could have left them.
    pub fn is_inside(&self) -> bool {
        let Separation { gap, normal, .. } = self.separation();
        let is_round = self.round_head_error(normal) > 0.0;
        gap < -if is_round { ROUND_CORNER + self.radius / 1_048_576.0 } else { TOUCH }
    }

    /// The share of `motion` after which the body runs into the obstacle, and how they then touch.
    /// Sliding along it, or only just reaching it, is no impact.
    #[inline]
    pub fn impact(&self, motion: DVec2) -> Option<(f64, Separation)> {
        let mut stays_outside = false;
        self.for_each_plane(|normal, gap| {
            stays_outside |= gap >= -TOUCH && gap.max(0.0) + normal.dot(motion) >= -TOUCH;
        });
        if stays_outside { None } else { self.advance(motion) }
    }

    /// Conservative advancement: the body goes up to the face with the widest gap, and looks again.
    fn advance(&self, motion: DVec2) -> Option<(f64, Separation)> {
        let (mut share, mut separation) = (0.0, self.separation());
        for _ in 0..MAX_ADVANCES {
            let gap = separation.gap.max(0.0);
            let falls_short = |normal: DVec2| -normal.dot(motion) * (1.0 - share) <= gap + TOUCH;
            if separation.normals().any(falls_short) {
                return None;
            } else if gap <= TOUCH {
                break;
            }
            share += gap / -separation.normal.dot(motion);
            separation = self.shifted(motion * share).separation();
        }
        Some((share, separation))
    }

    /// For a body that touches the obstacle or is inside it: the multiple of `motion` that takes it
    /// out past a plane, and that plane's normal. A round head counts as its box.
    #[inline]
    pub fn exit(&self, motion: DVec2) -> (f64, DVec2) {
        let mut first = (f64::INFINITY, DVec2::ZERO);
        self.for_each_plane(|normal, gap| {
            let rate = normal.dot(motion);
            if rate > SLACK {
                let time = if gap < -TOUCH { -gap / rate } else { 0.0 };
                first = if time < first.0 { (time, normal) } else { first };
            }
        });
        first
    }

    /// The multiple of `motion` after which a body is clear. A round head is out sooner than its box.
    pub fn clearance(&self, motion: DVec2) -> f64 {
        let time = self.exit(motion).0;
        let out = if time.is_finite() { motion * time } else { DVec2::ZERO };
        time * (1.0 - self.shifted(out).impact(-out).map_or(0.0, |impact| impact.0))
    }

    /// Whether a round head touches a level ceiling with its very top, at the end toward `along`.
    pub fn is_at_end(&self, normal: DVec2, along: DVec2) -> bool {
        normal == DVec2::DOWN && self.roll_off(normal, along, 0.0) <= TOUCH
    }

    /// For a body that slides along the face with this normal: the multiple of `motion` that takes
    /// its round head `overrun` past the end of that face.
    pub fn roll_off(&self, normal: DVec2, motion: DVec2, overrun: f64) -> f64 {
        /// Enough to tell the two ends of a face apart, and too little to reach the next face.
        const TILT: f64 = 1e-7;
        let across = normal.perpendicular();
        let along = if across.dot(motion) < 0.0 { -across } else { across };
        let (ahead, speed) = (normal + along * TILT, along.dot(motion));
        if self.radius_toward(ahead) == 0.0 || speed <= SLACK {
            return f64::INFINITY;
        }
        (along.dot(self.support(ahead) - self.corner_toward(ahead)).max(0.0) + overrun) / speed
    }
}
