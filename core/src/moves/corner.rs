//! Corner correction: a head that only clips a ceiling is nudged past it.

use super::Turn;
use crate::EventKind;
use crate::collide::{Sight, overlaps};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::status;

impl Turn<'_, '_> {
    pub(super) fn correct_corner(&mut self, motion: &mut Vector, agile: Mask) {
        let (reach, body) = (self.tuning.corner_correction, self.block.body());
        let free = !self.block.is(status::DRIVEN) & !self.is_holding();
        let rising = agile & free & reach.is_positive() & motion.y.is_negative();
        if rising.none() {
            return;
        }
        let hit = self.scope.cast(&body, *motion, Sight::SOLIDS, rising);
        let bumps = hit.meeting.hits & hit.meeting.normal.y.is_positive();
        if bumps.none() {
            return;
        }

        // All that is in the way of the rest of the rise, from where the head meets the ceiling.
        let ahead = self.scope.rules.snap(motion.x * hit.meeting.time.only(bumps));
        let mut way_up = body.shifted(Vector::new(ahead, motion.y));
        (way_up.size.y, way_up.radius) = (-motion.y + body.radius, Lanes::ZERO);
        self.scope.cover(way_up.bounds(), bumps);
        let (mut left, mut right) = (Lanes::ZERO, Lanes::ZERO);
        for hull in self.scope.hulls() {
            let (in_the_way, gaps) =
                (overlaps(hull, &way_up, bumps & hull.slot.solid), hull.gaps(&way_up));
            left.update(in_the_way, left.min(gaps.min.x));
            right.update(in_the_way, right.max(gaps.max.x));
        }

        let nudge = (-left).lt(right).select(left, right);
        let aside = Vector::horizontal(ahead + nudge);
        let clips = bumps & nudge.abs().le(reach) & !nudge.is_zero();
        let mut passes = self.scope.is_clear_aside(&body, aside.x, clips);
        passes = self.scope.is_clear(&body.shifted(aside), Vector::vertical(motion.y), passes);
        self.block.position += aside.only(passes);
        motion.x.update(passes, (motion.x - ahead).only((motion.x * nudge).is_positive()));
        self.log.note_with(EventKind::CornerCorrected, passes, hit.key());
    }
}
