//! The shape that moves.

use crate::lanes::{Bounds, Lanes, Mask, Vector};
use crate::store::{Block, Status};

/// Eight boxes, whose corners may be rounded.
///
/// A capsule player has a round head and, toward obstacles, flat feet. That one convex shape
/// stands on ledges and takes steps as its box does, and rests on every slope at its box's height,
/// so no crest or seam between tiles can become a step. Only queries round the feet too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    /// The top-left corner.
    pub position: Vector,
    pub size: Vector,
    /// Of the upper corners.
    pub radius: Lanes,
    /// Of the lower corners: zero, or `radius`.
    pub foot_radius: Lanes,
}

impl Body {
    #[inline(always)]
    pub fn player(position: Vector, size: Vector, capsule: Mask) -> Self {
        let radius = (size.x.min(size.y) * Lanes::HALF).only(capsule);
        Self { position, size, radius, foot_radius: Lanes::ZERO }
    }

    #[inline(always)]
    pub fn of_bounds(bounds: &Bounds) -> Self {
        Self::player(bounds.min, bounds.max - bounds.min, Mask::NONE)
    }

    #[inline(always)]
    pub fn with_round_feet(&self) -> Self {
        Self { foot_radius: self.radius, ..*self }
    }

    /// The box that, swollen by the radius, gives its round corners.
    pub fn core(&self) -> Self {
        let inset = Vector::both(self.radius);
        Self::player(self.position + inset, self.size - inset - inset, Mask::NONE)
    }

    #[inline(always)]
    pub fn at(&self, position: Vector) -> Self {
        Self { position, ..*self }
    }

    #[inline(always)]
    pub fn shifted(&self, by: Vector) -> Self {
        self.at(self.position + by)
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.position, max: self.position + self.size }
    }

    /// The radius of the corner that faces a surface with this normal.
    #[inline(always)]
    pub fn radius_toward(&self, normal: Vector) -> Lanes {
        normal.y.is_negative().select(self.foot_radius, self.radius)
    }

    /// The centre of that corner, from `position`.
    #[inline(always)]
    pub fn corner_toward(&self, normal: Vector, radius: Lanes) -> Vector {
        let side =
            |outward: Lanes, size: Lanes| outward.is_negative().select(size - radius, radius);
        Vector::new(side(normal.x, self.size.x), side(normal.y, self.size.y))
    }

    /// Whether any of it is outside ±`range`.
    #[inline(always)]
    pub fn is_outside(&self, range: Lanes) -> Mask {
        !Bounds { min: Vector::both(-range), max: Vector::both(range) }.contains(&self.bounds())
    }
}

impl Block {
    #[inline(always)]
    pub fn body(&self) -> Body {
        Body::player(self.position, self.size, self.is(Status::CAPSULE))
    }
}
