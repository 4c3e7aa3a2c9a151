//! Running and falling.

use super::{Plan, Turn};
use crate::lanes::{Lanes, Mask, Select};
use crate::rules::Rules;
use crate::store::status;

impl Turn<'_, '_> {
    #[inline(always)]
    pub(super) fn run_and_fall(&mut self, plan: &mut Plan, grip: Lanes) {
        let free = self.alive() & !(self.is_holding() | self.is_dashing());
        self.face(free & !plan.pad.steer.is_zero(), plan.pad.steer.is_negative());
        let (block, tuning) = (&mut *self.block, self.tuning);
        let grounded = block.is(status::GROUNDED);

        let speed =
            (grounded & block.is(status::LOW)).select(tuning.crouch_speed, tuning.run_speed);
        let gripped = self.scope.rules.snap(tuning.ground_accel * grip).min(Lanes::INFINITY);
        let accel = grounded.select(gripped, tuning.air_accel);
        let change = (plan.pad.steer * speed - block.velocity.x).clamp(-accel, accel);
        block.velocity.x += change.only(free);

        // Gravity never slows a fall that an impulse has made faster than `max_fall`.
        let fall = (block.velocity.y + tuning.gravity).min(tuning.max_fall).max(block.velocity.y);
        block.velocity.y.update(free & !grounded, fall);

        // Drift ends on the ground. One who was landed by a platform has not been carried by it
        // yet, and still needs this tick's share; after an impulse, it is speed to be run off.
        let drift = block.drift.only(grounded & !block.is(status::DRIVEN));
        let lifted = block.is(status::LIFTED);
        block.drift -= drift;
        plan.extra.x += drift.only(lifted);
        block.velocity.x = Rules::limit_speed(block.velocity.x + drift.only(!lifted));
        block.status.assign(status::LIFTED, Mask::NONE);
    }
}
