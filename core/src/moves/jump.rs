//! Jumps: from the ground, in coyote time, buffered, in the air, and cut short.

use super::{PlayerBatch, Steering};
use crate::EventKind;
use crate::collide::Rules;
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Keys, Move, Status};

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
            self.move_state.time_coyote(with_moves, grounded, tuning.coyote_ticks, velocity);
        }

        let mut jumps = Mask::NONE;
        if wants.any() {
            // A dash in the air is seen through.
            let may = wants & (grounded | late | !self.is_dashing());
            let off_wall = self.jump_off_wall(steering, may & !grounded & !late);
            let off_support = may & (grounded | holding | late) & !off_wall;
            let mut in_air = Mask::NONE;
            if with_moves.any() {
                in_air = may
                    & with_moves
                    & pressed
                    & !(off_wall | off_support)
                    & self.move_state.air_jumps_used.lt(tuning.air_jumps);
                self.move_state.air_jumps_used += Lanes::ONE.only(in_air);
            }
            self.events.emit(EventKind::Jumped, off_support);
            self.events.emit(EventKind::AirJumped, in_air);
            self.block.velocity.y.update(off_support | in_air, -tuning.jump_speed);
            jumps = off_wall | off_support | in_air;
            self.leave_support(steering, jumps, late & off_support);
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
            self.end_dash(jumps);
            self.enter(jumps, Move::None);
            self.set(with_moves & jumps, Status::JUMPING);
        }
    }

    /// Adds the support's velocity. This tick's share of it has been made already, by the carry and
    /// the conveyor, and is not made twice; except in coyote time, when the support is long gone.
    fn leave_support(&mut self, steering: &mut Steering, jumps: Mask, late: Mask) {
        let tuning = self.tuning;
        let mut taken = self.support_velocity(steering);
        if late.any() {
            taken.update(late, self.move_state.ground_velocity);
        }
        taken = taken.only(jumps & tuning.inherits);
        taken.y.update(!tuning.inherits_fall, taken.y.min(Lanes::ZERO));

        let block = &mut *self.block;
        let before = Vector::new(block.drift, block.velocity.y);
        block.drift = Rules::limit_speed(before.x + taken.x);
        block.velocity.y.update(jumps, Rules::limit_speed(before.y + taken.y).min(tuning.max_fall));
        steering.extra -= (Vector::new(block.drift, block.velocity.y) - before).only(!late);
        block.support.update(jumps, Keys::NONE);
        self.clear(jumps, Status::GROUNDED);
        steering.descends &= !jumps;
    }

    pub(super) fn cut_jump(&mut self, steering: &Steering) {
        let jumping = steering.with_moves & self.block.is(Status::JUMPING);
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
