//! Openings in a wall that moves.
//!
//! Platforms move before players do, so an opening can go past a player who is pressed toward it. Such
//! a player first goes along with the wall, and makes the rest of its move from there.

use super::{Intent, PlayerBatch};
use crate::LegKind;
use crate::collide::{Body, CastFilter, Rules};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Keys, Status};

impl PlayerBatch<'_, '_> {
    #[inline(always)]
    pub fn follow_wall(&mut self, intent: &mut Intent) {
        let flies = self.alive() & !intent.options.grounded & !intent.motion.x.is_zero();
        let start = self.block.body().at(self.block.previous);
        self.candidates.cover(start.bounds().swept(intent.motion), flies);
        let slots = self.candidates.slots().iter();
        let is_near = slots.fold(Mask::NONE, |any, slot| any | slot.solid & !slot.moved.is_zero());
        let presses = flies & is_near;
        if presses.any() {
            self.follow_to_opening(intent, presses & !self.is_holding());
        }
    }

    #[inline(never)]
    fn follow_to_opening(&mut self, intent: &mut Intent, active: Mask) {
        let (rules, body, motion) = (self.candidates.rules, self.block.body(), intent.motion);
        let (heading, ducks) = (motion.x.sign(), intent.options.ducks);
        let (mut wall, mut way, mut is_in_hole) = (Keys::NONE, Vector::ZERO, Mask::NONE);
        for hull in self.candidates.hulls() {
            // Where it would be now, if it had held on to this.
            let (moved, held) = (hull.slot.moved, body.at(self.block.previous + hull.slot.moved));
            let (gaps, shift) = (hull.gaps(&held), held.position - body.position);
            let gap = heading.is_positive().select(gaps.min.x, -gaps.max.x);
            let (depth, fall) = (-gaps.min.y, motion.y - moved.y);
            let is_level =
                gaps.min.y.le(fall.max(Lanes::ZERO)) & gaps.max.y.ge(fall.min(Lanes::ZERO));
            let is_pressed = gap.is_zero() & (shift.x * heading).lt(motion.x.abs());
            // It has only just gone into a hole, and this side of that is about to meet it.
            let behind = heading.is_positive().select(-gaps.max.x, gaps.min.x);
            let closing = moved.x * heading;
            let is_near = !gap.is_negative() & gap.le(motion.x.abs() - closing.min(Lanes::ZERO))
                | !behind.is_negative() & behind.lt(closing);
            let is_low = ducks
                & is_near
                & !(depth.is_negative() | fall.is_negative())
                & depth.le(rules.step_height + moved.y.max(Lanes::ZERO));
            let bounded = shift.max(moved.min(Vector::ZERO)).min(moved.max(Vector::ZERO));
            let follows =
                active & hull.slot.solid & is_level & bounded.eq(shift) & (is_pressed | is_low);
            // A wall that turns, or a player, has no one motion to go along with.
            let is_plain = !(hull.slot.turns | hull.slot.key().is_player());
            let first = follows & is_plain & !shift.is_zero() & hull.slot.key().lt(wall);
            wall.update(first, hull.slot.key());
            way.update(first, shift);
            is_in_hole.update(first, is_low);
        }
        if wall.is_some().none() {
            return;
        }

        let there = Body::player(body.position + way, body.size, Mask::NONE);
        let across = (motion.x - way.x) * heading;
        let rest =
            Vector::new(across.clamp(Lanes::ZERO, motion.x.abs()) * heading, motion.y - way.y);
        let filter = CastFilter { walking: Mask::NONE, ..intent.options.filter };
        let (sideways, upright) = (Vector::horizontal(way.x), Vector::vertical(way.y));
        let (corner, mut lanes) = (body.shifted(sideways), wall.is_some());
        lanes &= !self.candidates.cast(&body, sideways, filter, lanes).contact.hits;
        lanes &= !self.candidates.cast(&corner, upright, filter, lanes).contact.hits;
        let is_at_opening =
            self.candidates.fits(&there.shifted(Vector::horizontal(heading * rules.unit)), lanes);
        let (comes_to_one, _) =
            self.candidates.opening_in_wall(&there, (heading, rest.y), filter, lanes);

        let lanes = lanes & (is_in_hole | is_at_opening | comes_to_one);
        self.candidates.log(LegKind::Follow, body.position, corner.position, lanes);
        self.candidates.log(LegKind::Follow, corner.position, there.position, lanes);
        self.candidates.note_shift(way, lanes);
        self.block.position += way.only(lanes);
        intent.motion.update(lanes, rest + Vector::ZERO);
    }

    /// Those who hold `down` and have walked off `ground` keep pace with it, if it sinks.
    #[inline(never)]
    pub(super) fn sink_with_floor(&mut self, ground: Keys, lanes: Mask) {
        let ground = lanes.select(ground, Keys::NONE);
        let sinking = Rules::limit_speed(self.candidates.motion_of(ground).y);
        let lanes = lanes & sinking.is_positive() & self.block.velocity.y.is_zero();
        self.block.velocity.y.update(lanes, sinking);
        self.set(lanes, Status::DROPPING);
    }
}
