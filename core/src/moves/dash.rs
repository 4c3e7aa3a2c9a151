//! The dash, and the slide: a dash along the ground in a collider of its own.

use super::{PlayerBatch, Steering};
use crate::EventKind;
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Move, Status};

/// Each part of a diagonal of length 1.
const DIAGONAL: Lanes = Lanes::splat(std::f32::consts::FRAC_1_SQRT_2);

impl PlayerBatch<'_, '_> {
    #[inline(always)]
    pub(super) fn is_dashing(&self) -> Mask {
        self.block.is_in(Move::Dash) | self.block.is_in(Move::Slide)
    }

    pub(super) fn dash(&mut self, steering: &Steering) {
        let (tuning, buttons) = (self.tuning, &steering.buttons);
        let over = self.is_dashing() & self.move_state.dash.le(tuning.dash_cooldown_ticks);
        // A lift that catches up with a dash takes over its rise.
        let caught = self.is_dashing() & self.block.is(Status::LIFTED | Status::DASH_UP);
        self.end_dash(over | caught & self.block.is(Status::DASH_UPRIGHT));
        self.clear(caught, Status::DASH_UP);

        let ready = steering.with_moves
            & buttons.dash_pressed
            & self.move_state.dash.is_zero()
            & !self.block.is(Status::DASH_SPENT);
        if ready.any() {
            self.start_dash(steering, ready);
        }

        let dashing = self.is_dashing();
        if dashing.any() {
            let is = |flag| Lanes::ONE.only(self.block.is(flag));
            let across = self.facing().only(!self.block.is(Status::DASH_UPRIGHT));
            let way = Vector::new(across, is(Status::DASH_DOWN) - is(Status::DASH_UP));
            let diagonal = self.candidates.rules.snap_speed(tuning.dash_speed * DIAGONAL);
            let speed = way.is_slanted().select(diagonal, tuning.dash_speed);
            self.block.velocity.update(dashing, way * speed + Vector::ZERO);
            self.block.drift = self.block.drift.only(!dashing);
        }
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

        // Of four ways, a held diagonal gives the level one. Nobody dashes into its own ground.
        let (ways, is_upright) = (tuning.dash_directions, buttons.steer.is_zero());
        let aims = dashes & (ways.gt(Lanes::splat(4.0)) | ways.gt(Lanes::splat(2.0)) & is_upright);
        let up = aims & buttons.climb().is_negative();
        let down = aims & buttons.climb().is_positive() & !grounded;
        self.clear(starts, Status::DASH_UP | Status::DASH_DOWN | Status::DASH_UPRIGHT);
        self.set(up, Status::DASH_UP);
        self.set(down, Status::DASH_DOWN);
        self.set((up | down) & is_upright, Status::DASH_UPRIGHT);
        self.set(starts & (!grounded | up), Status::DASH_SPENT);
        self.events.emit(EventKind::Slid, slides);
        self.events.emit(EventKind::Dashed, dashes);
    }

    /// The cooldown starts, and the player comes out at no more than running speed.
    pub(super) fn end_dash(&mut self, lanes: Mask) {
        let (lanes, tuning) = (lanes & self.is_dashing(), self.tuning);
        if lanes.any() {
            let run = self.block.velocity.map(|it| it.clamp(-tuning.run_speed, tuning.run_speed));
            self.block.velocity.update(lanes, run);
            self.move_state
                .dash
                .update(lanes, self.move_state.dash.min(tuning.dash_cooldown_ticks));
            self.enter(lanes, Move::None);
        }
    }
}
