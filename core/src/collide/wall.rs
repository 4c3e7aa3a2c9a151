//! What is beside a body.

use super::{Body, Candidates, Hull, floor_of, separation};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Flags, Keys};

/// A face is a wall if its normal has at least this much x: it is within 26° of upright.
const UPRIGHT: Lanes = Lanes::splat(0.9);

/// The keys of the walls that bodies touch, or `Key::NONE`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walls {
    pub left: Keys,
    pub right: Keys,
}

impl Walls {
    pub const NONE: Self = Self { left: Keys::NONE, right: Keys::NONE };

    #[inline(always)]
    pub fn on(&self, left: Mask) -> Keys {
        left.select(self.left, self.right)
    }
}

impl Candidates<'_> {
    /// To a `grounded` body, an edge that it would step onto is no wall.
    pub fn walls(&mut self, body: &Body, grounded: Mask, active: Mask) -> Walls {
        self.walls_at(body, |_| *body, grounded, active)
    }

    /// The walls that a body in the air touched before the platforms moved.
    pub fn walls_before(&mut self, body: &Body, active: Mask) -> Walls {
        self.walls_at(body, |hull| body.shifted(hull.slot.moved), Mask::NONE, active)
    }

    /// The least speed toward `heading` among the walls on that side; zero if there are none.
    pub fn wall_speed(&mut self, body: &Body, heading: Lanes, active: Mask) -> Lanes {
        self.cover(body.bounds().grown(Vector::both(self.rules.touch)), active);
        let mut least = Lanes::INFINITY;
        for hull in self.hulls() {
            let (left, right) = self.sides_touched(hull, body, Mask::NONE, active);
            let touches = heading.is_negative().select(left, right);
            least.update(touches, least.min(hull.slot.moved.x * heading));
        }
        least.only(least.lt(Lanes::INFINITY))
    }

    #[inline(always)]
    fn walls_at(
        &mut self,
        body: &Body,
        as_seen_by: impl Fn(Hull) -> Body,
        grounded: Mask,
        active: Mask,
    ) -> Walls {
        self.cover(body.bounds().grown(Vector::both(self.rules.touch)), active);
        let mut walls = Walls::NONE;
        for hull in self.hulls() {
            let (left, right) = self.sides_touched(hull, &as_seen_by(hull), grounded, active);
            let key = hull.slot.key();
            walls.left.update(left & key.lt(walls.left), key);
            walls.right.update(right & key.lt(walls.right), key);
        }
        walls
    }

    /// The lanes in which a slot is a wall to the left, and to the right.
    #[inline(always)]
    pub fn sides_touched(
        &self,
        hull: Hull,
        body: &Body,
        grounded: Mask,
        active: Mask,
    ) -> (Mask, Mask) {
        let gaps = hull.gaps(body);
        let low = -self.rules.step_height.only(grounded);
        let level = active
            & (hull.slot.solid | hull.slot.sided)
            & gaps.min.y.lt(low)
            & gaps.max.y.is_positive();
        let (mut left, mut right) = (level & gaps.max.x.is_zero(), level & gaps.min.x.is_zero());
        if !hull.faces.is_empty() {
            let touch = self.rules.touch;
            let near = level
                & hull.slot.word.has(Flags::POLYGON)
                & gaps.min.x.le(touch)
                & gaps.max.x.ge(-touch);
            if near.any() {
                let (gap, normal) = separation(hull, body, near);
                let high = normal.is_slanted() | floor_of(hull, body).drop.lt(low);
                let touches = gap.le(touch) & high;
                left.update(near, touches & normal.x.ge(UPRIGHT));
                right.update(near, touches & normal.x.le(-UPRIGHT));
            }
        }
        if hull.slot.sided.any() {
            let (is_solid, face) = (hull.slot.solid, hull.slot.face.x);
            let is_outside = self.is_in_front(hull, body);
            left &= is_solid | face.is_positive() & is_outside;
            right &= is_solid | face.is_negative() & is_outside;
        }
        (left, right)
    }
}
