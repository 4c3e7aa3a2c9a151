//! Openings that a body only just fits, which a move would otherwise skip or wedge into.

use super::{Body, Candidates, CastFilter, Hull, floor_of, overlaps};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::Flags;

impl Candidates<'_> {
    /// For a body that is against a wall on the side of `toward`, and is to go `fall` down along it:
    /// how far that is from the end of the first opening that it would pass.
    pub fn opening_in_wall(
        &mut self,
        body: &Body,
        (toward, fall): (Lanes, Lanes),
        filter: CastFilter,
        active: Mask,
    ) -> (Mask, Vector) {
        let (rules, into) = (self.rules, Vector::horizontal(toward * self.rules.unit));
        let inside = body.shifted(into);
        let end_of = |hull: Hull| {
            let (floor, gaps) = (floor_of(hull, &inside), hull.gaps(&inside));
            let sill = rules.rest(floor.drop, floor.gradient.is_zero());
            let distance = fall.is_positive().select(sill, -gaps.max.y);
            let is_beside = gaps.min.x.is_negative() & gaps.max.x.is_positive();
            let mut is_end =
                hull.slot.solid & is_beside & distance.is_positive() & distance.lt(fall.abs());
            // The bottom of a polygon's bounds is a lintel only where the polygon reaches it.
            let may_miss = is_end & fall.is_negative() & hull.slot.word.has(Flags::POLYGON);
            if may_miss.any() {
                let higher = inside.position - Vector::vertical(distance + rules.unit);
                let higher = Body::player(higher, inside.size, Mask::NONE);
                is_end &= !may_miss | overlaps(hull, &higher, may_miss);
            }
            (is_end, distance)
        };
        self.first_opening(body, [Vector::vertical(fall), into], end_of, filter, active)
    }

    /// The same for a body that is to `run` along level ground, and a hole that is deeper than a step.
    pub(super) fn hole_in_floor(
        &mut self,
        body: &Body,
        run: Lanes,
        active: Mask,
    ) -> (Mask, Vector) {
        let rules = self.rules;
        let end_of = |hull: Hull| {
            let gaps = hull.gaps(body);
            let distance = run.is_positive().select(gaps.min.x, -gaps.max.x);
            let is_level = !gaps.min.y.is_positive()
                & gaps.min.y.ge(-rules.step_height)
                & gaps.max.y.ge(body.size.y);
            (
                (hull.slot.solid | hull.slot.one_way)
                    & is_level
                    & !distance.is_negative()
                    & distance.le(run.abs()),
                distance,
            )
        };
        let depth = Vector::vertical(rules.step_height.max(rules.snap_distance) + rules.clearance);
        let filter = CastFilter { walking: active, ..CastFilter::ALL };
        self.first_opening(body, [Vector::horizontal(run), depth], end_of, filter, active)
    }

    /// Tries the places that `end_of` gives along `way`, nearest first, until the body's box can go
    /// `into` one.
    #[inline(always)]
    fn first_opening(
        &mut self,
        body: &Body,
        [way, into]: [Vector; 2],
        end_of: impl Fn(Hull) -> (Mask, Lanes),
        filter: CastFilter,
        mut active: Mask,
    ) -> (Mask, Vector) {
        self.cover(body.bounds().swept(way).swept(into), active);
        let (mut found, mut place, mut tried) = (Mask::NONE, Vector::ZERO, -Lanes::ONE);
        loop {
            let mut nearest = Lanes::INFINITY;
            for hull in self.hulls() {
                let (is_end, distance) = end_of(hull);
                nearest.update(is_end & distance.gt(tried), nearest.min(distance));
            }
            active &= nearest.lt(Lanes::INFINITY);
            if active.none() {
                return (found, place);
            }
            tried = nearest.only(active);
            let shift = way.map(Lanes::sign) * tried;
            let there = Body::player(body.position + shift, body.size, Mask::NONE);
            let mut enters = self.fits(&there.shifted(into), active);
            if enters.any() {
                enters &= !self.cast(&body.shifted(shift), into, filter, enters).contact.hits;
                enters &= !self.cast(body, shift, filter, enters).contact.hits;
                place.update(enters, shift);
                (found, active) = (found | enters, active & !enters);
            }
        }
    }

    /// The capsules that rise along a wall to an opening that fits. They go in as boxes, since a round
    /// head would only glance off the lintel.
    #[inline(always)]
    pub fn rises_to_opening(&mut self, body: &Body, motion: Vector, active: Mask) -> Mask {
        let whole = Body::player(body.position, body.size, Mask::NONE);
        let into = Vector::horizontal(motion.x.sign() * self.rules.unit);
        let mut lanes = active & motion.y.is_negative();
        if lanes.any() {
            // The wall under the opening is beside its feet, or just below them.
            let lower = whole.shifted(Vector::vertical(self.rules.step_height + self.rules.unit));
            let mut is_beside =
                |it: &Body| self.fits(it, lanes) & !self.fits(&it.shifted(into), lanes);
            lanes = is_beside(&whole) | is_beside(&lower);
        }
        if lanes.none() {
            return lanes;
        }
        lanes = self.fits(&whole, lanes);
        lanes &= self.side_entered(body, &whole, lanes).is_none();
        // Its box would meet a slanted face that its head does not.
        let way = whole.bounds().swept(motion);
        self.cover(way, lanes);
        lanes &= !self.touches_polygon(&way);
        let (inside, up) = (whole.shifted(into), Vector::vertical(-self.rules.unit));
        let is_at_lintel = self.fits(&inside, lanes) & !self.fits(&inside.shifted(up), lanes);
        is_at_lintel
            | self.opening_in_wall(&whole, (motion.x.sign(), motion.y), CastFilter::ALL, lanes).0
    }

    /// A capsule's feet go over a sill only where its whole box has headroom. Returns the lanes in
    /// which `motion` would take them over another, and how far it is to that sill's side.
    #[inline(never)]
    pub(super) fn low_slot(&mut self, body: &Body, motion: Vector, active: Mask) -> (Mask, Lanes) {
        let (rules, speed) = (self.rules, motion.x.abs());
        self.cover(body.bounds().swept(motion).swept(Vector::vertical(body.radius)), active);
        let (mut side, mut top) = (Lanes::INFINITY, Lanes::ZERO);
        for hull in self.hulls() {
            let gaps = hull.gaps(body);
            let ahead = motion.x.is_positive().select(gaps.min.x, -gaps.max.x);
            let below = gaps.min.y - rules.snap(motion.y * (ahead / speed));
            let is_sill = hull.slot.solid
                & !ahead.is_negative()
                & ahead.lt(speed)
                & !below.is_negative()
                & below.le(body.radius);
            let nearer = is_sill & (ahead.lt(side) | ahead.eq(side) & gaps.min.y.lt(top));
            side.update(nearer, ahead);
            top.update(nearer, gaps.min.y);
        }
        let mut lanes = active & side.lt(Lanes::INFINITY);
        let (side, heading) = (side.only(lanes), motion.x.sign());
        if lanes.any() {
            let whole = Body::player(body.position, body.size, Mask::NONE);
            let head = Vector::vertical(body.radius);
            let trunk = Body::player(body.position + head, body.size - head, Mask::NONE);
            let over = (side + rules.unit) * heading;
            let passing = Vector::new(over, rules.snap(motion.y * (side / speed)));
            // Only the head is in the way, it would be on the sill too, and the sill is no mere seam.
            lanes &= !self.fits(&whole.shifted(passing), lanes);
            lanes = self.fits(&trunk.shifted(passing), lanes);
            lanes &= !self.fits(&whole.shifted(Vector::new(over, top)), lanes);
            lanes = self.fits(&trunk.shifted(Vector::new(side * heading, top + rules.unit)), lanes);
        }
        (lanes, side * heading)
    }
}
