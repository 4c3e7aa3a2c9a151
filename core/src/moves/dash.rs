//! The dash, and the slide: a dash along the ground in a collider of its own.

use super::{Plan, Turn};
use crate::EventKind;
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::status;

impl Turn<'_, '_> {
    #[inline(always)]
    pub(super) fn is_dashing(&self) -> Mask {
        self.block.is_in(status::DASH) | self.block.is_in(status::SLIDE)
    }

    pub(super) fn dash(&mut self, plan: &Plan) {
        let (tuning, pad) = (self.tuning, &plan.pad);
        let over = self.is_dashing() & self.memory.dash.le(tuning.dash_cooldown_ticks);
        self.end_dash(over);

        let ready = plan.agile
            & pad.dash_pressed
            & self.memory.dash.is_zero()
            & !self.block.is(status::DASH_SPENT);
        if ready.any() {
            self.start_dash(plan, ready);
        }

        let dashing = self.is_dashing();
        let velocity = Vector::horizontal(self.facing() * tuning.dash_speed + Lanes::ZERO);
        self.block.velocity.update(dashing, velocity);
        self.block.drift = self.block.drift.only(!dashing);
    }

    fn start_dash(&mut self, plan: &Plan, ready: Mask) {
        let (tuning, pad) = (self.tuning, &plan.pad);
        let grounded = self.block.is(status::GROUNDED);
        let low = ready & grounded & pad.down & tuning.slide_size.x.is_positive();
        let slides = self.lower_to(tuning.slide_size, low);
        let dashes = ready & tuning.dashes & !slides;
        let starts = slides | dashes;

        self.let_go(starts & self.is_holding());
        self.face(starts & !pad.steer.is_zero(), pad.steer.is_negative());
        self.memory.dash.update(starts, tuning.dash_ticks + tuning.dash_cooldown_ticks);
        self.enter(slides, status::SLIDE);
        self.enter(dashes, status::DASH);
        self.set(starts & !grounded, status::DASH_SPENT);
        self.log.note(EventKind::Slid, slides);
        self.log.note(EventKind::Dashed, dashes);
    }

    /// The cooldown starts, and the player comes out at no more than running speed.
    pub(super) fn end_dash(&mut self, lanes: Mask) {
        let (lanes, tuning) = (lanes & self.is_dashing(), self.tuning);
        if lanes.any() {
            let run = self.block.velocity.x.clamp(-tuning.run_speed, tuning.run_speed);
            self.block.velocity.x.update(lanes, run);
            self.memory.dash.update(lanes, self.memory.dash.min(tuning.dash_cooldown_ticks));
            self.enter(lanes, 0);
        }
    }
}
