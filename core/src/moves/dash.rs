//! The dash, and the slide: a dash along the ground in a collider of its own.

use super::{PlayerBatch, Steering};
use crate::EventKind;
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Move, Status};

impl PlayerBatch<'_, '_> {
    #[inline(always)]
    pub(super) fn is_dashing(&self) -> Mask {
        self.block.is_in(Move::Dash) | self.block.is_in(Move::Slide)
    }

    pub(super) fn dash(&mut self, steering: &Steering) {
        let (tuning, buttons) = (self.tuning, &steering.buttons);
        let over = self.is_dashing() & self.move_state.dash.le(tuning.dash_cooldown_ticks);
        self.end_dash(over);

        let ready = steering.with_moves
            & buttons.dash_pressed
            & self.move_state.dash.is_zero()
            & !self.block.is(Status::DASH_SPENT);
        if ready.any() {
            self.start_dash(steering, ready);
        }

        let dashing = self.is_dashing();
        let velocity = Vector::horizontal(self.facing() * tuning.dash_speed + Lanes::ZERO);
        self.block.velocity.update(dashing, velocity);
        self.block.drift = self.block.drift.only(!dashing);
    }

    fn start_dash(&mut self, steering: &Steering, ready: Mask) {
        let (tuning, buttons) = (self.tuning, &steering.buttons);
        let grounded = self.block.is(Status::GROUNDED);
        let low = ready & grounded & buttons.down & tuning.slide_size.x.is_positive();
        let slides = self.lower_to(tuning.slide_size, low);
        let dashes = ready & tuning.dashes & !slides;
        let starts = slides | dashes;

        self.let_go(starts & self.is_holding());
        self.face(starts & !buttons.steer.is_zero(), buttons.steer.is_negative());
        self.move_state.dash.update(starts, tuning.dash_ticks + tuning.dash_cooldown_ticks);
        self.enter(slides, Move::Slide);
        self.enter(dashes, Move::Dash);
        self.set(starts & !grounded, Status::DASH_SPENT);
        self.events.emit(EventKind::Slid, slides);
        self.events.emit(EventKind::Dashed, dashes);
    }

    /// The cooldown starts, and the player comes out at no more than running speed.
    pub(super) fn end_dash(&mut self, lanes: Mask) {
        let (lanes, tuning) = (lanes & self.is_dashing(), self.tuning);
        if lanes.any() {
            let run = self.block.velocity.x.clamp(-tuning.run_speed, tuning.run_speed);
            self.block.velocity.x.update(lanes, run);
            self.move_state
                .dash
                .update(lanes, self.move_state.dash.min(tuning.dash_cooldown_ticks));
            self.enter(lanes, Move::None);
        }
    }
}
