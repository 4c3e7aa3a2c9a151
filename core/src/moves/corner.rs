//! Corner correction: a body that only clips an edge is nudged past it. That is a head under a
//! ceiling, a level dash against a wall, or a climber at a hatch.

use super::{PlayerBatch, Steering};
use crate::collide::{Body, CastFilter, overlaps};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Keys, Move};
use crate::{EventKind, LegKind};

pub(super) struct Nudge {
    pub passes: Mask,
    pub shift: Vector,
    /// The part of `shift` that the motion would have made anyway.
    ahead: Lanes,
    clipped: Keys,
}

impl Nudge {
    const NONE: Self =
        Self { passes: Mask::NONE, shift: Vector::ZERO, ahead: Lanes::ZERO, clipped: Keys::NONE };
}

impl PlayerBatch<'_, '_> {
    pub(super) fn correct_corner(&mut self, motion: &mut Vector, steering: &Steering) {
        let reach = self.tuning.corner_correction;
        let free = !self.block.is_driven() & !self.is_holding();
        let corrects = steering.with_moves & free & reach.is_positive();
        let dashes = corrects & self.is_dashing() & motion.y.is_zero();
        if dashes.any() {
            let nudge = self.find_dash_nudge(motion.x, dashes);
            self.nudge(&nudge);
        }

        let climbs = self.block.is_in(Move::Ladder) & (motion.y.is_negative() | steering.descends);
        let body = self.block.body();
        let steers_in = corrects & body.radius.is_positive() & !motion.x.is_zero();
        let enters = self.candidates.rises_to_opening(&body, *motion, steers_in);
        let lanes = corrects & motion.y.is_negative() & !enters | climbs;
        if lanes.any() {
            let mut nudge =
                self.find_nudge(*motion, climbs.select(self.block.size.x, reach), lanes);
            nudge.passes &= !climbs | self.is_at_ladder(nudge.shift, climbs & nudge.passes);
            self.nudge(&nudge);
            let onward = (motion.x * (nudge.shift.x - nudge.ahead)).is_positive();
            motion.x.update(nudge.passes, (motion.x - nudge.ahead).only(onward));
        }
    }

    fn nudge(&mut self, &Nudge { passes, shift, clipped, .. }: &Nudge) {
        let position = self.block.position;
        self.candidates.log(LegKind::Nudge, position, position + shift, passes);
        self.block.position += shift.only(passes);
        self.events.emit_with(EventKind::CornerCorrected, passes, clipped);
    }

    /// The shift of up to `reach` to the side that lets the vertical part of `motion` go on.
    pub(super) fn find_nudge(&mut self, motion: Vector, reach: Lanes, lanes: Mask) -> Nudge {
        if lanes.none() {
            return Nudge::NONE;
        }
        let body = self.block.body();
        let hit = self.candidates.cast(&body, motion, CastFilter::SOLIDS, lanes);
        let bumps = hit.contact.hits & (hit.contact.normal.y * motion.y).is_negative();
        if bumps.none() {
            return Nudge::NONE;
        }

        // All that is in the way of the rest of it, from where the body meets the edge.
        let ahead = self.candidates.rules.snap(motion.x * hit.contact.time.only(bumps));
        let rises = motion.y.is_negative();
        let top = Vector::new(ahead, rises.select(motion.y, body.size.y));
        let size = Vector::new(body.size.x, motion.y.abs() + body.radius.only(rises));
        let nudge = self.way_round(&Body::player(body.position + top, size, Mask::NONE), bumps).x;

        let shift = Vector::horizontal(ahead + nudge);
        let clips = bumps & nudge.abs().le(reach) & !nudge.is_zero();
        let passes = self.candidates.is_clear_aside(&body, shift.x, clips);
        let passes =
            self.candidates.is_clear(&body.shifted(shift), Vector::vertical(motion.y), passes);
        Nudge { passes, shift, ahead, clipped: hit.key() }
    }

    /// The shift up or down that lets a level dash go on. An edge that it can step onto needs none.
    fn find_dash_nudge(&mut self, run: Lanes, lanes: Mask) -> Nudge {
        let (rules, body) = (self.candidates.rules, self.block.body());
        let hit = self.candidates.cast(&body, Vector::horizontal(run), CastFilter::SOLIDS, lanes);
        let bumps = hit.contact.hits & !hit.contact.is_walkable(rules.max_slope);
        if bumps.none() {
            return Nudge::NONE;
        }
        let past = rules.ceil(run.abs() * hit.contact.time.only(bumps)) + rules.unit;
        let past = Vector::horizontal(past * run.sign());
        let beyond = Body::player(body.position + past, body.size, Mask::NONE);
        let shift = Vector::vertical(self.way_round(&beyond, bumps).y);
        let clips = bumps
            & shift.y.abs().le(self.tuning.corner_correction)
            & (shift.y.is_positive() | shift.y.lt(-rules.step_height));
        let passes =
            clips & !self.candidates.cast(&body, shift, CastFilter::ALL, clips).contact.hits;
        let passes = self.candidates.is_clear(&body.shifted(shift), past, passes);
        Nudge { passes, shift, ahead: Lanes::ZERO, clipped: hit.key() }
    }

    /// On each axis, the shorter shift that takes `region` clear of all the solids in it.
    fn way_round(&mut self, region: &Body, lanes: Mask) -> Vector {
        self.candidates.cover(region.bounds(), lanes);
        let (mut back, mut forth) = (Vector::ZERO, Vector::ZERO);
        for hull in self.candidates.hulls() {
            let (in_the_way, gaps) =
                (overlaps(hull, region, lanes & hull.slot.solid), hull.gaps(region));
            back.update(in_the_way, back.min(gaps.min));
            forth.update(in_the_way, forth.max(gaps.max));
        }
        let shorter = |back: Lanes, forth: Lanes| (-back).lt(forth).select(back, forth);
        Vector::new(shorter(back.x, forth.x), shorter(back.y, forth.y))
    }
}
