//! Which obstacle a body stands on.

use super::floor::{Floor, is_over};
use super::leg::PARALLEL;
use super::{Body, Candidates, CastFilter, Hull, Rules, floor_of, normal_of};
use crate::ObstacleKind;
use crate::lanes::{Lanes, Mask, Order, Select, Vector, select_fields};
use crate::store::{FlaggedKeys, Flags, Keys};

/// The ground that bodies stand on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    pub holds: Mask,
    /// How far down to set the body.
    pub rest: Lanes,
    pub gradient: Lanes,
    /// The key and flags of the support.
    pub word: FlaggedKeys,
}
select_fields!(Ground: holds, rest, gradient, word);

impl Ground {
    const NONE: Self = Self {
        holds: Mask::NONE,
        rest: Lanes::INFINITY,
        gradient: Lanes::ZERO,
        word: FlaggedKeys::NONE,
    };

    #[inline(always)]
    pub fn key(&self) -> Keys {
        self.word.key()
    }

    /// Orders the pieces of one tile map.
    #[inline(always)]
    fn then_by_surface(&self, order: Order, other: &Self) -> Order {
        order
            .then_prefer(self.word.has(Flags::HAS_MATERIAL), other.word.has(Flags::HAS_MATERIAL))
            .then(self.gradient.abs(), other.gradient.abs())
            .then(self.gradient, other.gradient)
    }

    /// Out of the ground.
    pub fn normal(&self) -> Vector {
        normal_of(self.gradient)
    }
}

impl Candidates<'_> {
    /// The ground at most `reach` below, for a body that moves down at `fall_speed`. It keeps
    /// `support` while that still holds it, and else takes what it overlaps most.
    #[inline(always)]
    pub fn ground(
        &mut self,
        body: &Body,
        reach: Lanes,
        fall_speed: Lanes,
        support: Keys,
        active: Mask,
    ) -> Ground {
        let rules = self.rules;
        self.cover(body.bounds().swept(Vector::vertical(reach + rules.touch_below)), active);
        if !self.has_polygons()
            && self.trace().is_none()
            && let Some(ground) = self.level_ground(body, reach, fall_speed, active)
        {
            return ground;
        }
        self.any_ground(body, reach, fall_speed, support, active)
    }

    /// The common case: among boxes, the nearest is the ground. `None` if two are as near.
    #[inline(always)]
    fn level_ground(
        &self,
        body: &Body,
        reach: Lanes,
        fall_speed: Lanes,
        active: Mask,
    ) -> Option<Ground> {
        let (mut nearest, mut word) = (Lanes::INFINITY, FlaggedKeys::NONE);
        let (mut rise, mut tied) = (Lanes::ZERO, Mask::NONE);
        for slot in self.slots() {
            let hull = Hull { slot, faces: &[] };
            let drop = hull.gaps(body).min.y;
            let near = (slot.solid | slot.one_way)
                & is_over(hull, body)
                & !drop.is_negative()
                & drop.le(reach);
            let nearer = near & drop.lt(nearest);
            tied |= near & drop.eq(nearest);
            nearest.update(nearer, drop);
            word.update(nearer, slot.word);
            rise.update(nearer, slot.moved.y);
        }
        let holds = active & word.is_some() & fall_speed.ge(rise.min(Lanes::ZERO));
        let word = holds.select(word, FlaggedKeys::NONE);
        let ground = Ground { holds, rest: nearest.only(holds), gradient: Lanes::ZERO, word };
        (tied & active).none().then_some(ground)
    }

    #[inline(never)]
    fn any_ground(
        &mut self,
        body: &Body,
        reach: Lanes,
        fall_speed: Lanes,
        support: Keys,
        active: Mask,
    ) -> Ground {
        let rules = self.rules;
        let (mut best, mut steep) = (Ground::NONE, Ground::NONE);
        let (mut kept, mut contested) = (Mask::NONE, Mask::NONE);
        for hull in self.hulls() {
            let Some(mut ground) = self.ground_of(hull, body, reach, fall_speed, active) else {
                continue;
            };
            if !hull.faces.is_empty() {
                let is_steep = ground.gradient.abs().gt(rules.max_slope);
                let order =
                    Order::by(ground.rest, steep.rest).then(ground.gradient, steep.gradient);
                ground.holds &= !is_steep | hull.gaps(body).min.y.le(rules.touch_below);
                steep.update(is_steep & order.then_key(ground.key(), steep.key()).less, ground);
                ground.update(is_steep, Ground::NONE);
            }
            let is_support = ground.key().eq(support);
            let mut order = Order::by(ground.rest, best.rest)
                .then_prefer(ground.holds, best.holds)
                .then_prefer(is_support, kept);
            contested &= !order.less;
            if (order.tied & ground.holds).any() {
                contested |= order.tied & ground.holds & !ground.key().eq(best.key());
                order = ground.then_by_surface(order, &best);
            }
            kept.update(order.less, is_support);
            best.update(order.less, ground);
        }
        if contested.any() {
            best = self.most_overlapped(body, reach, fall_speed, best, kept, contested);
        }
        if self.has_polygons() {
            best.holds &= best.rest.le(steep.rest);
            // The drop to a long face is rounded, so it cannot settle a tie.
            let ties =
                best.holds & best.rest.is_positive() & (steep.rest - best.rest).lt(rules.unit);
            if ties.any() {
                let down = body.shifted(Vector::vertical(best.rest.only(ties)));
                best.holds &= !ties | self.fits(&down, ties);
            }
            let on_steep = steep.holds & !best.holds;
            if on_steep.any() {
                let wedged = self.is_wedged(body, &steep, on_steep);
                best.update(wedged, Ground { rest: Lanes::ZERO, ..steep });
            }
        }
        best.holds.select(best, Ground { rest: Lanes::ZERO, ..Ground::NONE })
    }

    /// `snap_distance`; but at least the skin, for a grounded body that may have just left a slope.
    #[inline(always)]
    pub fn snap_reach(&mut self, body: &Body, grounded: Mask) -> Lanes {
        let Rules { snap_distance, touch, touch_below, .. } = *self.rules;
        if snap_distance.ge(touch).any() {
            return snap_distance;
        }
        let around = body.bounds().grown(Vector::both(touch_below));
        self.cover(around, grounded);
        (grounded & self.touches_polygon(&around)).select(touch, snap_distance)
    }

    /// The ground that a body at rest touches, or is at most `reach` above.
    #[inline(never)]
    pub fn ground_at_rest(
        &mut self,
        body: &Body,
        reach: Lanes,
        support: Keys,
        active: Mask,
    ) -> Ground {
        self.ground(body, reach, Lanes::ZERO, support, active)
    }

    /// One slot as ground; an infinite `rest` where it is far away. A steep floor's `rest` is its
    /// whole drop, since nobody is set down on it.
    ///
    /// A slope's skin adds to the reach. A floor that is just out of reach holds nobody, but is
    /// still in the way of such a slope.
    #[inline(always)]
    fn ground_of(
        &self,
        hull: Hull,
        body: &Body,
        reach: Lanes,
        fall_speed: Lanes,
        active: Mask,
    ) -> Option<Ground> {
        let (rules, slot) = (self.rules, hull.slot);
        let (Floor { drop, gradient }, mut holds) =
            (floor_of(hull, body), slot.solid | slot.one_way);
        if !hull.faces.is_empty() && slot.sided.any() {
            holds |= slot.faces(normal_of(gradient), rules.max_slope)
                & gradient.abs().gt(rules.max_slope);
        }
        let mut near = active & holds & is_over(hull, body);
        let (mut rest, mut skin, farthest) = (drop, Lanes::ZERO, reach + rules.touch_below);
        near &= !drop.is_negative() & hull.gaps(body).min.y.le(farthest);
        if !hull.faces.is_empty() {
            let level = gradient.is_zero();
            skin = (rules.touch * (Lanes::ONE + gradient.abs())).only(!level);
            let walkable = gradient.abs().le(rules.max_slope);
            rest.update(walkable, rules.rest(drop, level).max(Lanes::ZERO));
        }
        near.any().then(|| Ground {
            holds: near & drop.le(reach + skin) & fall_speed.ge(slot.moved.y.min(Lanes::ZERO)),
            rest: near.select(rest, Lanes::INFINITY),
            gradient,
            word: slot.word,
        })
    }

    /// Chooses among grounds that hold a body equally. The pieces of a tile map count together, so
    /// that it does not matter how they were merged.
    #[inline(never)]
    fn most_overlapped(
        &self,
        body: &Body,
        reach: Lanes,
        fall_speed: Lanes,
        mut best: Ground,
        kept: Mask,
        active: Mask,
    ) -> Ground {
        let tied = best;
        let rivals = || {
            self.hulls().filter_map(move |hull| {
                let mut ground = self.ground_of(hull, body, reach, fall_speed, active)?;
                ground.holds &= ground.rest.eq(tied.rest)
                    & ground.gradient.abs().le(self.rules.max_slope)
                    & (!kept | ground.key().eq(tied.key()));
                Some((ground, hull.shared_width(body).only(ground.holds)))
            })
        };
        let mut widest = Lanes::ZERO;
        for (ground, mut width) in rivals() {
            let is_tile = ground.word.is(ObstacleKind::Tiles);
            if (is_tile & ground.holds).any() {
                let of_map =
                    |(other, width): (Ground, Lanes)| width.only(other.key().eq(ground.key()));
                width.update(is_tile, rivals().map(of_map).fold(Lanes::ZERO, |sum, one| sum + one));
            }
            let better = ground.then_by_surface(
                Order::by(widest, width).then_key(ground.key(), best.key()),
                &best,
            );
            widest.update(ground.holds & better.less, width);
            best.update(ground.holds & better.less, ground);
        }
        best
    }

    /// Whether a body that touches a steep face also touches one that stops it sliding down.
    #[inline(never)]
    fn is_wedged(&mut self, body: &Body, steep: &Ground, active: Mask) -> Mask {
        let (rules, normal) = (self.rules, steep.normal());
        let touches = active & (steep.rest * -normal.y).le(rules.touch);
        let away = normal.x.sign();
        let downhill = normal.perpendicular() * away;
        let probe = (downhill + Vector::horizontal(away)) * (rules.touch + rules.touch);
        let other =
            self.cast(body, rules.round_clear(probe, normal), CastFilter::ALL, touches).contact;
        let converges = other.normal.dot(downhill).lt(-PARALLEL);
        other.hits & converges & !other.normal.x.is_zero()
    }
}
