//! Jumps: from the ground, in coyote time, buffered, in the air, and cut short.

use super::{PlayerBatch, Steering};
use crate::EventKind;
use crate::collide::{CastFilter, Rules};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Move, Status};

impl PlayerBatch<'_, '_> {
    pub(super) fn jump(&mut self, steering: &mut Steering) {
        let (tuning, with_moves, pressed) =
            (self.tuning, steering.with_moves, steering.buttons.jump_pressed);
        let (grounded, holding) = (self.block.is(Status::GROUNDED), self.is_holding());
        let (mut wants, mut late) = (pressed, Mask::NONE);
        if with_moves.any() {
            wants |=
                with_moves & self.move_state.jump_buffer.is_positive() & !self.block.is_driven();
            late = with_moves & !(grounded | holding) & self.move_state.coyote.is_positive();
            let velocity = self.support_velocity(steering);
            super::remember_ground(self.move_state, tuning, with_moves, grounded, velocity);
        }

        let (mut jumps, mut is_faster) = (Mask::NONE, Mask::NONE);
        if wants.any() {
            // A dash in the air is seen through.
            let mut may = wants & (grounded | late | !self.is_dashing());
            let before = self.block.velocity.y;
            let off_wall = self.jump_off_wall(steering, may & !grounded & !late);
            let has_support = grounded | holding | late;
            let has_air_jump =
                with_moves & pressed & self.move_state.air_jumps_used.lt(tuning.air_jumps);
            may = self.may_rise(may & !off_wall & (has_support | has_air_jump));
            let (off_support, in_air) = (may & has_support, may & !has_support);
            self.move_state.air_jumps_used += Lanes::ONE.only(in_air);
            self.events.emit(EventKind::Jumped, off_support);
            self.events.emit(EventKind::AirJumped, in_air);

            jumps = off_wall | may;
            self.end_dash(jumps);
            self.block.velocity.y.update(may, -tuning.jump_speed);
            self.outrun_slope(steering.extra.x, tuning.jump_speed, may & grounded);
            self.leave_support(steering, jumps, off_support & (late | with_moves & grounded));
            let speed = self.block.velocity.y;
            is_faster = jumps & !holding & before.is_negative() & before.lt(speed);
            self.block.velocity.y.update(is_faster, before);
        }

        if with_moves.any() {
            let move_state = &mut *self.move_state;
            let waiting = pressed.select(
                tuning.jump_buffer_ticks,
                (move_state.jump_buffer - Lanes::ONE).max(Lanes::ZERO),
            );
            move_state.jump_buffer.update(with_moves, waiting.only(!jumps));
            move_state.coyote = move_state.coyote.only(!(with_moves & jumps));
            self.lock_holds(jumps & holding);
            self.enter(jumps, Move::None);
            self.set(with_moves & jumps & !is_faster, Status::JUMPING);
        }
    }

    /// All but those who are flush under a level ceiling, and would not be nudged past it.
    #[inline(always)]
    fn may_rise(&mut self, lanes: Mask) -> Mask {
        if lanes.none() {
            return lanes;
        }
        let (body, up) = (self.block.body(), Vector::vertical(-self.candidates.rules.unit));
        let above = self.candidates.cast(&body, up, CastFilter::SOLIDS, lanes).contact;
        let blocked = above.hits & above.normal.x.is_zero();
        let reach = self.tuning.corner_correction;
        let may_pass = blocked & reach.is_positive() & !self.is_holding();
        let motion = Vector::vertical(-self.tuning.jump_speed);
        lanes & (!blocked | self.find_nudge(motion, reach, may_pass).passes)
    }

    /// A take-off at `speed`, from ground that the run climbs faster than half of that, gains the excess.
    #[inline(always)]
    pub(super) fn outrun_slope(&mut self, conveyor: Lanes, speed: Lanes, lanes: Mask) {
        if lanes.any() {
            let motion = Vector::new(self.block.velocity.x + conveyor, self.block.velocity.y);
            let climb = self.candidates.climb_ahead(&self.block.body(), motion, lanes);
            let excess = self.candidates.rules.ceil(climb - speed * Lanes::HALF);
            let speed = self.block.velocity.y - excess.max(Lanes::ZERO).only(lanes);
            self.block.velocity.y = Rules::limit_speed(speed);
        }
    }

    pub(super) fn cut_jump(&mut self, steering: &Steering) {
        // A launch gets its first tick whole, as a jump does.
        let jumping = steering.with_moves
            & self.block.status.matches(Status::JUMPING | Status::SKIPS_GRAVITY, Status::JUMPING);
        let rising = self.block.velocity.y.is_negative();
        let cuts = jumping
            & rising
            & !steering.buttons.jump
            & self.tuning.jump_cut.lt(Lanes::ONE)
            & !self.block.is_driven();
        let cut = self.candidates.rules.snap(self.block.velocity.y * self.tuning.jump_cut);
        self.block.velocity.y.update(cuts, cut);
        self.events.emit(EventKind::JumpCut, cuts);
        self.clear(jumping & !(rising & steering.buttons.jump), Status::JUMPING);
    }
}
