//! What is under the feet.
//!
//! Feet are flat, so the height at which a body rests on an obstacle is a plain function of its x:
//! the lowest of the top of the obstacle's bounds and its upward faces.

use super::{Body, Hull, Scope, Sight};
use crate::lanes::{Bounds, Lanes, Mask, Order, Select, Vector, Words, select_fields};
use crate::store::{flag, key};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    /// From the feet down to it; negative if they are below it.
    pub drop: Lanes,
    /// Its change in y for each pixel to the right.
    pub gradient: Lanes,
}

/// Whether or not the body is over the obstacle.
#[inline(always)]
pub(crate) fn floor_of(hull: Hull, body: &Body) -> Floor {
    let mut floor = Floor { drop: hull.gaps(body).min.y, gradient: Lanes::ZERO };
    for face in hull.faces {
        let offset = body.position - hull.slot.bounds.min;
        let foot = offset - face.left + body.corner_toward(face.outward, Lanes::ZERO);
        let drop = face.outward.dot(foot) / -face.outward.y;
        // Right on a corner, the feet are on the steeper face: the other is not under them yet.
        let lower = Order::by(floor.drop, drop).then(floor.gradient.abs(), face.gradient.abs());
        let lower = face.outward.y.is_negative() & lower.less;
        floor.drop.update(lower, drop);
        floor.gradient.update(lower, face.gradient);
    }
    floor
}

#[inline(always)]
fn is_over(hull: Hull, body: &Body) -> Mask {
    let gaps = hull.gaps(body);
    gaps.min.x.is_negative() & gaps.max.x.is_positive()
}

/// The ground that bodies stand on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    pub holds: Mask,
    /// How far down to set the body.
    pub rest: Lanes,
    pub gradient: Lanes,
    /// The key and flags of the support.
    pub word: Words,
}
select_fields!(Ground: holds, rest, gradient, word);

impl Ground {
    const NONE: Self = Self {
        holds: Mask::NONE,
        rest: Lanes::INFINITY,
        gradient: Lanes::ZERO,
        word: Words::splat(key::NONE),
    };

    #[inline(always)]
    pub fn key(&self) -> Words {
        self.word & Words::splat(key::NONE)
    }

    /// Orders the pieces of one tile map.
    #[inline(always)]
    fn then_by_surface(&self, order: Order, other: &Self) -> Order {
        order
            .then_prefer(self.word.has(flag::TEXTURED), other.word.has(flag::TEXTURED))
            .then(self.gradient.abs(), other.gradient.abs())
            .then(self.gradient, other.gradient)
    }

    /// Out of the ground.
    pub fn normal(&self) -> Vector {
        normal_of(self.gradient)
    }
}

#[inline(always)]
pub(crate) fn normal_of(gradient: Lanes) -> Vector {
    Vector::new(gradient, -Lanes::ONE) * (Lanes::ONE / (Lanes::ONE + gradient * gradient).sqrt())
}

/// A stretch of unbroken ground ahead.
pub(super) struct Stretch {
    pub found: Mask,
    pub drop: Lanes,
    pub gradient: Lanes,
    /// How far ahead the gradient may change.
    pub run: Lanes,
}

impl Scope<'_> {
    /// The ground at most `reach` below, for a body that moves down at `fall_speed`. It keeps
    /// `support` while that still holds it, and else takes what it overlaps most.
    #[inline(always)]
    pub fn ground(
        &mut self,
        body: &Body,
        reach: Lanes,
        fall_speed: Lanes,
        support: Words,
        active: Mask,
    ) -> Ground {
        let rules = self.rules;
        self.cover(body.bounds().swept(Vector::vertical(reach + rules.touch_below)), active);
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
            let on_steep = steep.holds & !best.holds;
            if on_steep.any() {
                let wedged = self.is_wedged(body, &steep, on_steep);
                best.update(wedged, Ground { rest: Lanes::ZERO, ..steep });
            }
        }
        best.holds.select(best, Ground { rest: Lanes::ZERO, ..Ground::NONE })
    }

    /// The ground that a body at rest touches, or is at most `reach` above.
    #[inline(never)]
    pub fn ground_at_rest(
        &mut self,
        body: &Body,
        reach: Lanes,
        support: Words,
        active: Mask,
    ) -> Ground {
        self.ground(body, reach, Lanes::ZERO, support, active)
    }

    /// One slot as ground; an infinite `rest` where it is out of reach. A steep floor's `rest` is
    /// its whole drop, since nobody is set down on it.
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
        let mut near = active & (slot.solid | slot.one_way) & is_over(hull, body);
        let Floor { drop, gradient } = floor_of(hull, body);
        let mut rest = drop;
        if hull.faces.is_empty() {
            near &= !drop.is_negative() & drop.le(reach);
        } else {
            let level = gradient.is_zero();
            let skin = (rules.touch * (Lanes::ONE + gradient.abs())).only(!level);
            near &= !drop.is_negative()
                & drop.le(reach + skin)
                & hull.gaps(body).min.y.le(reach + rules.touch_below);
            let walkable = gradient.abs().le(rules.max_slope);
            rest.update(walkable, rules.rest(drop, level).max(Lanes::ZERO));
        }
        near.any().then(|| Ground {
            holds: near & fall_speed.ge(slot.moved.y.min(Lanes::ZERO)),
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
            let is_tile = ground.word.field_is(key::KIND, key::new(crate::ObstacleKind::Tiles, 0));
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
        let other = self.cast(body, rules.round_clear(probe, normal), Sight::ALL, touches).meeting;
        let converges = other.normal.dot(downhill).lt(-super::slide::PARALLEL);
        other.hits & converges & !other.normal.x.is_zero()
    }

    /// How far a body must rise to stand on what is at its feet, where that is walkable and
    /// at most `height` above them.
    pub fn step_up(
        &mut self,
        body: &Body,
        height: Lanes,
        sight: Sight,
        active: Mask,
    ) -> (Mask, Lanes) {
        let rules = self.rules;
        let margin = Vector::vertical(height + rules.touch_below);
        self.cover(body.bounds().grown(margin), active);
        let mut highest = Floor { drop: Lanes::INFINITY, gradient: Lanes::ZERO };
        for hull in self.hulls() {
            let floor = floor_of(hull, body);
            let skin = rules.touch_below.only(!floor.gradient.is_zero());
            let in_reach = floor.drop.ge(-height - skin) & floor.drop.le(skin);
            let order = Order::by(floor.drop, highest.drop)
                .then(highest.gradient.abs(), floor.gradient.abs());
            let higher =
                active & sight.sees(hull.slot) & is_over(hull, body) & in_reach & order.less;
            highest.drop.update(higher, floor.drop);
            highest.gradient.update(higher, floor.gradient);
        }
        let found = highest.drop.lt(Lanes::INFINITY) & highest.gradient.abs().le(rules.max_slope);
        let lift = -rules.rest(highest.drop.only(found), highest.gradient.is_zero());
        (found, lift.max(Lanes::ZERO).only(found))
    }

    /// The lanes in which the bounds of a polygon touch `region`, which is covered already.
    #[inline(always)]
    pub fn touches_polygon(&self, region: &Bounds) -> Mask {
        let touches =
            |hull: Hull| hull.slot.word.has(flag::POLYGON) & hull.slot.bounds.touches(region);
        self.hulls().fold(Mask::NONE, |any, hull| any | touches(hull))
    }

    /// The walkable ground that carries on from under the feet, for a body that is to go `run`
    /// pixels sideways. Away from polygons none is found, and the body goes straight.
    pub(super) fn stretch(
        &mut self,
        body: &Body,
        run: Lanes,
        sight: Sight,
        mut active: Mask,
    ) -> Stretch {
        let rules = self.rules;
        let reach = rules.snap_distance + rules.touch_below;
        let way = body.bounds().swept(Vector::new(run, reach));
        let none = Stretch {
            found: Mask::NONE,
            drop: Lanes::INFINITY,
            gradient: Lanes::ZERO,
            run: Lanes::ZERO,
        };
        active &= self.touches_polygon(&way);
        if active.none() {
            return none;
        }

        let (mut best, mut best_distance) = (none, Lanes::INFINITY);
        let heading = run.sign();
        for hull in self.hulls() {
            let ahead = stretch_of(hull, body, heading);
            // Only a slope is reached for across a gap; level ground that low is past an edge.
            let touches = ahead.drop.le(rules.touch * (Lanes::ONE + ahead.gradient.abs()));
            let in_reach = touches | !ahead.gradient.is_zero() & ahead.drop.le(rules.snap_distance);
            let usable = active
                & sight.sees(hull.slot)
                & ahead.found
                & in_reach
                & !ahead.drop.is_negative()
                & ahead.gradient.abs().le(rules.max_slope);
            // Of those it touches, the one that rises most hides the rest.
            let distance = ahead.drop.only(!touches);
            let better = usable
                & Order::by(distance, best_distance)
                    .then(ahead.gradient * heading, best.gradient * heading)
                    .then(best.run, ahead.run)
                    .less;
            best.found |= usable;
            best.drop.update(usable, best.drop.min(ahead.drop));
            best.gradient.update(better, ahead.gradient);
            best.run.update(better, ahead.run);
            best_distance.update(better, distance);
        }
        best
    }
}

/// Like `floor_of`, but where the gradient changes right under the feet it takes the one ahead.
#[inline(always)]
fn stretch_of(hull: Hull, body: &Body, heading: Lanes) -> Stretch {
    let (gaps, rightward) = (hull.gaps(body), heading.is_positive());
    let along = |left: Lanes, right: Lanes| {
        (rightward.select(left, -right), rightward.select(right, -left))
    };
    let (start, end) = along(gaps.min.x, gaps.max.x);
    let found = !start.is_positive() & end.is_positive();
    let mut stretch =
        Stretch { found, drop: floor_of(hull, body).drop, gradient: Lanes::ZERO, run: end };
    for face in hull.faces {
        let foot = body.position.x - hull.slot.bounds.min.x
            + body.corner_toward(face.outward, Lanes::ZERO).x;
        let (start, end) = along(face.left.x - foot, face.right.x - foot);
        let ahead = face.outward.y.is_negative() & end.is_positive();
        stretch.gradient.update(ahead & !start.is_positive(), face.gradient);
        stretch.run.update(ahead, stretch.run.min(start.is_positive().select(start, end)));
    }
    stretch
}

impl Hull<'_> {
    /// How much of the body's width is over the obstacle's.
    #[inline(always)]
    pub fn shared_width(&self, body: &Body) -> Lanes {
        let (ours, theirs) = (body.bounds(), &self.slot.bounds);
        ours.max.x.min(theirs.max.x) - ours.min.x.max(theirs.min.x)
    }
}
