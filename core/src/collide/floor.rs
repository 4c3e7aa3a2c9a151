//! What is under the feet.
//!
//! Feet are flat, so the height at which a body rests on an obstacle is a plain function of its x:
//! the lowest of the top of the obstacle's bounds and its upward faces.

use super::{Body, Candidates, CastFilter, Hull, overlaps};
use crate::lanes::{Bounds, Lanes, Mask, Order, Select, Vector, select_fields};
use crate::store::Flags;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    /// From the feet down to it; negative if they are below it.
    pub drop: Lanes,
    /// Its change in y for each pixel to the right.
    pub gradient: Lanes,
}
select_fields!(Floor: drop, gradient);

impl Floor {
    #[inline(always)]
    pub fn level(drop: Lanes) -> Self {
        Self { drop, gradient: Lanes::ZERO }
    }
}

/// Whether or not the body is over the obstacle.
#[inline(always)]
pub(crate) fn floor_of(hull: Hull, body: &Body) -> Floor {
    let mut floor = Floor::level(hull.gaps(body).min.y);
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
pub(super) fn is_over(hull: Hull, body: &Body) -> Mask {
    let gaps = hull.gaps(body);
    gaps.min.x.is_negative() & gaps.max.x.is_positive()
}

#[inline(always)]
pub(crate) fn normal_of(gradient: Lanes) -> Vector {
    Vector::new(gradient, -Lanes::ONE) * (Lanes::ONE / (Lanes::ONE + gradient * gradient).sqrt())
}

/// A segment of unbroken ground ahead.
pub(super) struct GroundSegment {
    pub found: Mask,
    pub drop: Lanes,
    pub gradient: Lanes,
    /// How far ahead the gradient may change.
    pub run: Lanes,
}

impl Candidates<'_> {
    /// How far a body must rise to stand on what is at its feet, where that is walkable and
    /// at most `height` above them. Of the one-ways above them, only those count that it has entered since `from`.
    pub fn step_up(
        &mut self,
        [from, body]: [&Body; 2],
        height: Lanes,
        filter: CastFilter,
        active: Mask,
    ) -> (Mask, Lanes) {
        let rules = self.rules;
        let margin = Vector::vertical(height + rules.touch_below);
        self.cover(body.bounds().grown(margin), active);
        let mut highest = Floor::level(Lanes::INFINITY);
        // A body that is lower than a step may have a ceiling within reach. That counts only if
        // its box rises into it.
        let mut rising = active;
        while rising.any() {
            let before = highest.drop;
            let mut overhead = Mask::NONE;
            for hull in self.hulls() {
                let floor = floor_of(hull, body);
                let skin = rules.touch_below.only(!floor.gradient.is_zero());
                let in_reach = floor.drop.ge(-height - skin) & floor.drop.le(skin);
                let order = Order::by(floor.drop, highest.drop)
                    .then(highest.gradient.abs(), floor.gradient.abs());
                let mut higher = rising
                    & filter.accepts(hull.slot)
                    & is_over(hull, body)
                    & in_reach
                    & order.less;
                higher &= !overlaps(hull, from, higher & hull.slot.one_way);
                let above = higher & floor.drop.lt(-body.size.y);
                if above.any() {
                    let lift = Vector::vertical(before.min(Lanes::ZERO).only(!hull.slot.one_way));
                    let risen = Body::player(body.position + lift, body.size, Mask::NONE);
                    higher &= !above | overlaps(hull, &risen, above);
                    overhead |= above & !higher;
                }
                highest.drop.update(higher, floor.drop);
                highest.gradient.update(higher, floor.gradient);
            }
            rising &= overhead & highest.drop.lt(before);
        }
        let found = highest.drop.lt(Lanes::INFINITY) & highest.gradient.abs().le(rules.max_slope);
        let lift = -rules.rest(highest.drop.only(found), highest.gradient.is_zero());
        (found, lift.max(Lanes::ZERO).only(found))
    }

    /// The lanes in which the bounds of a polygon touch `region`, which is covered already.
    #[inline(always)]
    pub fn touches_polygon(&self, region: &Bounds) -> Mask {
        let touches =
            |hull: Hull| hull.slot.word.has(Flags::POLYGON) & hull.slot.bounds.touches(region);
        self.hulls().fold(Mask::NONE, |any, hull| any | touches(hull))
    }

    /// How fast a body would climb the walkable ground that is under it, or that `motion` takes it
    /// into, at the horizontal speed of that.
    pub fn climb_ahead(&mut self, body: &Body, motion: Vector, active: Mask) -> Lanes {
        let below = Vector::vertical(self.rules.snap_distance + self.rules.touch_below);
        self.cover(body.bounds().swept(motion).swept(below), active);
        if !self.has_polygons() {
            return Lanes::ZERO;
        }
        let under = self.segment(body, motion.x, CastFilter::ALL, active);
        let met = self.cast(body, motion, CastFilter::ALL, active).contact;
        let climb = |gradient: Lanes, lanes: Mask| (-gradient * motion.x).only(lanes);
        let is_ground = met.hits & met.is_walkable(self.rules.max_slope);
        climb(under.gradient, under.found).max(climb(met.gradient, is_ground))
    }

    /// The walkable ground that carries on from under the feet, for a body that is to go `run`
    /// pixels sideways. Away from polygons none is found, and the body goes straight.
    pub(super) fn segment(
        &mut self,
        body: &Body,
        run: Lanes,
        filter: CastFilter,
        mut active: Mask,
    ) -> GroundSegment {
        let rules = self.rules;
        let reach = rules.snap_distance + rules.touch_below;
        let way = body.bounds().swept(Vector::new(run, reach));
        let none = GroundSegment {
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
        let (mut steep_run, mut steep_top) = (Lanes::ZERO, Lanes::INFINITY);
        let heading = run.sign();
        for hull in self.hulls() {
            let ahead = segment_of(hull, body, heading);
            let under =
                active & filter.accepts(hull.slot) & ahead.found & !ahead.drop.is_negative();
            let top = ahead.drop + (ahead.gradient * heading).min(Lanes::ZERO) * ahead.run;
            let is_highest = under
                & ahead.gradient.abs().gt(rules.max_slope)
                & top.gt(-rules.unit)
                & Order::by(top, steep_top).then(ahead.run, steep_run).less;
            steep_top.update(is_highest, top);
            steep_run.update(is_highest, ahead.run);
            // Only a slope is reached for across a gap; level ground that low is past an edge.
            let touches = ahead.drop.le(rules.touch * (Lanes::ONE + ahead.gradient.abs()));
            let in_reach = touches | !ahead.gradient.is_zero() & ahead.drop.le(rules.snap_distance);
            let usable = under & in_reach & ahead.gradient.abs().le(rules.max_slope);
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
        // A steep face may be between the feet and that slope, as on a rock. They go level until they are past it.
        let vaults = best.found & best_distance.is_positive() & steep_top.lt(best_distance);
        best.drop = best.drop.only(!vaults);
        best.gradient = best.gradient.only(!vaults);
        best.run.update(vaults, steep_run);
        best
    }
}

/// Like `floor_of`, but where the gradient changes right under the feet it takes the one ahead.
#[inline(always)]
fn segment_of(hull: Hull, body: &Body, heading: Lanes) -> GroundSegment {
    let (gaps, rightward) = (hull.gaps(body), heading.is_positive());
    let along = |left: Lanes, right: Lanes| {
        (rightward.select(left, -right), rightward.select(right, -left))
    };
    let (start, end) = along(gaps.min.x, gaps.max.x);
    let found = !start.is_positive() & end.is_positive();
    let mut segment =
        GroundSegment { found, drop: floor_of(hull, body).drop, gradient: Lanes::ZERO, run: end };
    for face in hull.faces {
        let foot = body.position.x - hull.slot.bounds.min.x
            + body.corner_toward(face.outward, Lanes::ZERO).x;
        let (start, end) = along(face.left.x - foot, face.right.x - foot);
        let ahead = face.outward.y.is_negative() & end.is_positive();
        segment.gradient.update(ahead & !start.is_positive(), face.gradient);
        segment.run.update(ahead, segment.run.min(start.is_positive().select(start, end)));
    }
    segment
}

impl Hull<'_> {
    /// How much of the body's width is over the obstacle's.
    #[inline(always)]
    pub fn shared_width(&self, body: &Body) -> Lanes {
        let (ours, theirs) = (body.bounds(), &self.slot.bounds);
        ours.max.x.min(theirs.max.x) - ours.min.x.max(theirs.min.x)
    }
}
