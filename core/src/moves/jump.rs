//! Jumps: from the ground, in coyote time, buffered, in the air, and cut short.

use super::{Plan, Turn};
use crate::EventKind;
use crate::lanes::{Lanes, Mask, Select, Vector, Words};
use crate::rules::Rules;
use crate::store::{key, status};

impl Turn<'_, '_> {
    pub(super) fn jump(&mut self, plan: &mut Plan) {
        let (tuning, agile, pressed) = (self.tuning, plan.agile, plan.pad.jump_pressed);
        let (grounded, holding) = (self.block.is(status::GROUNDED), self.is_holding());
        let (mut wants, mut late) = (pressed, Mask::NONE);
        if agile.any() {
            wants |= agile & self.memory.jump_buffer.is_positive() & !self.block.is(status::DRIVEN);
            late = agile & !(grounded | holding) & self.memory.coyote.is_positive();
            self.time_coyote(plan, grounded);
        }

        let mut jumps = Mask::NONE;
        if wants.any() {
            // A dash in the air is seen through.
            let may = wants & (grounded | late | !self.is_dashing());
            let kicks = self.jump_off_wall(plan, may & !grounded & !late);
            let leaps = may & (grounded | holding | late) & !kicks;
            let mut flaps = Mask::NONE;
            if agile.any() {
                flaps = may
                    & agile
                    & pressed
                    & !(kicks | leaps)
                    & self.memory.air_jumps_used.lt(tuning.air_jumps);
                self.memory.air_jumps_used += Lanes::ONE.only(flaps);
            }
            self.log.note(EventKind::Jumped, leaps);
            self.log.note(EventKind::AirJumped, flaps);
            self.block.velocity.y.update(leaps | flaps, -tuning.jump_speed);
            jumps = kicks | leaps | flaps;
            self.leave_support(plan, jumps, late & leaps);
        }

        if agile.any() {
            let memory = &mut *self.memory;
            let waiting = pressed.select(
                tuning.jump_buffer_ticks,
                (memory.jump_buffer - Lanes::ONE).max(Lanes::ZERO),
            );
            memory.jump_buffer.update(agile, waiting.only(!jumps));
            memory.coyote = memory.coyote.only(!(agile & jumps));
            self.lock_holds(jumps & holding);
            self.end_dash(jumps);
            self.enter(jumps, 0);
            self.set(agile & jumps, status::JUMPING);
        }
    }

    fn time_coyote(&mut self, plan: &Plan, grounded: Mask) {
        let left = grounded
            .select(self.tuning.coyote_ticks, (self.memory.coyote - Lanes::ONE).max(Lanes::ZERO));
        self.memory.coyote.update(plan.agile, left);
        let velocity = self.support_velocity(plan);
        self.memory.ground_velocity.update(plan.agile & grounded, velocity);
    }

    /// Adds the support's velocity. This tick's share of it has been made already, by the carry and
    /// the conveyor, and is not made twice; except in coyote time, when the support is long gone.
    fn leave_support(&mut self, plan: &mut Plan, jumps: Mask, late: Mask) {
        let tuning = self.tuning;
        let mut taken = self.support_velocity(plan);
        if late.any() {
            taken.update(late, self.memory.ground_velocity);
        }
        taken = taken.only(jumps & tuning.inherits);
        taken.y.update(!tuning.inherits_fall, taken.y.min(Lanes::ZERO));

        let block = &mut *self.block;
        let before = Vector::new(block.drift, block.velocity.y);
        block.drift = Rules::limit_speed(before.x + taken.x);
        block.velocity.y.update(jumps, Rules::limit_speed(before.y + taken.y).min(tuning.max_fall));
        plan.extra -= (Vector::new(block.drift, block.velocity.y) - before).only(!late);
        block.support.update(jumps, Words::splat(key::NONE));
        self.clear(jumps, status::GROUNDED);
        plan.descends &= !jumps;
    }

    pub(super) fn cut_jump(&mut self, plan: &Plan) {
        let jumping = plan.agile & self.block.is(status::JUMPING);
        let rising = self.block.velocity.y.is_negative();
        let cuts = jumping
            & rising
            & !plan.pad.jump
            & self.tuning.jump_cut.lt(Lanes::ONE)
            & !self.block.is(status::DRIVEN);
        let cut = self.scope.rules.snap(self.block.velocity.y * self.tuning.jump_cut);
        self.block.velocity.y.update(cuts, cut);
        self.log.note(EventKind::JumpCut, cuts);
        self.clear(jumping & !(rising & plan.pad.jump), status::JUMPING);
    }
}
