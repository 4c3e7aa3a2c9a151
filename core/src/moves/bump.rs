//! Walls and ceilings that stop a player: its flags, and an event when a stop begins.

use super::PlayerBatch;
use crate::collide::{Body, SlideResult};
use crate::lanes::{Lanes, Mask, Vector};
use crate::store::{Impact, Move, RawEvent, Status};
use crate::{EventKind, Side};

/// A swept move as it began.
pub(crate) struct Attempt {
    pub body: Body,
    pub motion: Vector,
    /// With the drift.
    pub velocity: Vector,
}

impl PlayerBatch<'_, '_> {
    #[inline(always)]
    pub fn attempt(&self, motion: Vector) -> Attempt {
        Attempt { body: self.block.body(), motion, velocity: self.whole_velocity() }
    }

    #[inline(always)]
    fn whole_velocity(&self) -> Vector {
        self.block.velocity + Vector::horizontal(self.block.drift)
    }

    /// For when the move has taken its toll of the velocity.
    #[inline(always)]
    pub fn notice_bumps(&mut self, attempt: &Attempt, slid: &SlideResult) {
        let (motion, before) = (attempt.motion, self.block.status);
        let at_wall = slid.kept.x.is_zero();
        let (left, right) = (at_wall & motion.x.is_negative(), at_wall & motion.x.is_positive());
        let head = slid.kept.y.lt(Lanes::ONE) & motion.y.is_negative();
        self.block.status.remove(Mask::ALL, Status::PLACED);
        self.block.status.assign(Status::STOPPED_LEFT, left);
        self.block.status.assign(Status::STOPPED_RIGHT, right);
        self.block.status.assign(Status::STOPPED_ABOVE, head);

        let side =
            left & before.lacks(Status::STOPPED_LEFT) | right & before.lacks(Status::STOPPED_RIGHT);
        let head = head & before.lacks(Status::STOPPED_ABOVE);
        let has_gone_on = (left | right) & !side & !slid.position.x.eq(self.block.previous.x);
        if (side | head | has_gone_on).any() {
            let side = side | self.meets_another_wall(attempt, slid, has_gone_on);
            // One who holds on to a wall leans on it, which is no bump.
            let on_wall = self.is_holding() & !self.block.is_in(Move::Ladder);
            self.report_bumps(attempt, slid, true, side & !on_wall);
            self.report_bumps(attempt, slid, false, head);
        }
    }

    /// Those whom an upright wall has stopped that they were not against before.
    #[inline(never)]
    fn meets_another_wall(&self, attempt: &Attempt, slid: &SlideResult, lanes: Mask) -> Mask {
        if lanes.none() {
            return lanes;
        }
        let stop = self.candidates.stop_of((&attempt.body, attempt.motion), slid, true, lanes);
        let along_with_it = self.block.previous.x + self.candidates.motion_of(stop.key).x;
        lanes & stop.normal.y.is_zero() & !stop.at.x.eq(along_with_it)
    }

    #[inline(never)]
    fn report_bumps(&mut self, attempt: &Attempt, slid: &SlideResult, is_side: bool, lanes: Mask) {
        if lanes.none() {
            return;
        }
        let stop = self.candidates.stop_of((&attempt.body, attempt.motion), slid, is_side, lanes);
        let lost = attempt.velocity - self.whole_velocity();
        for lane in (lanes & stop.key.is_some()).lanes() {
            let (motion, lost) = (attempt.motion.get(lane), lost.get(lane));
            let (side, motion, lost) = match is_side {
                true if motion.x < 0.0 => (Side::Left, -motion.x, -lost.x),
                true => (Side::Right, motion.x, lost.x),
                false => (Side::Top, -motion.y, -lost.y),
            };
            // A conveyor can bring a player to a wall with no velocity of its own to lose.
            let speed = if lost > 0.0 { lost } else { motion };
            let face = Side::facing(stop.normal.get(lane));
            let impact = Impact::Bump { side, face, at: stop.at.get(lane) };
            let player = self.events.players.get(lane);
            let event = RawEvent::new(player, EventKind::Bumped, stop.key.get(lane));
            self.events.raw_events.push(RawEvent { speed, impact, ..event });
        }
    }
}
