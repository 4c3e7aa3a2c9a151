//! Corner correction: a head that only clips a ceiling is nudged past it.

use super::PlayerBatch;
use crate::collide::{CastFilter, overlaps};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::{EventKind, LegKind};

impl PlayerBatch<'_, '_> {
    pub(super) fn correct_corner(&mut self, motion: &mut Vector, with_moves: Mask) {
        let (reach, body) = (self.tuning.corner_correction, self.block.body());
        let free = !self.block.is_driven() & !self.is_holding();
        let rising = with_moves & free & reach.is_positive() & motion.y.is_negative();
        if rising.none() {
            return;
        }
        let hit = self.candidates.cast(&body, *motion, CastFilter::SOLIDS, rising);
        let bumps = hit.contact.hits & hit.contact.normal.y.is_positive();
        if bumps.none() {
            return;
        }

        // All that is in the way of the rest of the rise, from where the head meets the ceiling.
        let ahead = self.candidates.rules.snap(motion.x * hit.contact.time.only(bumps));
        let mut way_up = body.shifted(Vector::new(ahead, motion.y));
        (way_up.size.y, way_up.radius) = (-motion.y + body.radius, Lanes::ZERO);
        self.candidates.cover(way_up.bounds(), bumps);
        let (mut left, mut right) = (Lanes::ZERO, Lanes::ZERO);
        for hull in self.candidates.hulls() {
            let (in_the_way, gaps) =
                (overlaps(hull, &way_up, bumps & hull.slot.solid), hull.gaps(&way_up));
            left.update(in_the_way, left.min(gaps.min.x));
            right.update(in_the_way, right.max(gaps.max.x));
        }

        let nudge = (-left).lt(right).select(left, right);
        let aside = Vector::horizontal(ahead + nudge);
        let clips = bumps & nudge.abs().le(reach) & !nudge.is_zero();
        let mut passes = self.candidates.is_clear_aside(&body, aside.x, clips);
        passes = self.candidates.is_clear(&body.shifted(aside), Vector::vertical(motion.y), passes);
        self.candidates.log(LegKind::Nudge, body.position, body.position + aside, passes);
        self.block.position += aside.only(passes);
        motion.x.update(passes, (motion.x - ahead).only((motion.x * nudge).is_positive()));
        self.events.emit_with(EventKind::CornerCorrected, passes, hit.key());
    }
}
