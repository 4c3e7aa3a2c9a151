//! Running and falling.

use super::{PlayerBatch, Steering};
use crate::collide::Rules;
use crate::lanes::{Lanes, Mask, Select};
use crate::store::Status;

impl PlayerBatch<'_, '_> {
    #[inline(always)]
    pub(super) fn run_and_fall(&mut self, steering: &mut Steering, grip: Lanes) {
        let free = self.alive() & !(self.is_holding() | self.is_dashing());
        self.face(free & !steering.buttons.steer.is_zero(), steering.buttons.steer.is_negative());
        let (block, tuning) = (&mut *self.block, self.tuning);
        let grounded = block.is(Status::GROUNDED);

        let speed =
            (grounded & block.is(Status::LOW)).select(tuning.crouch_speed, tuning.run_speed);
        let gripped = self.candidates.rules.snap(tuning.ground_accel * grip).min(Lanes::INFINITY);
        let accel = grounded.select(gripped, tuning.air_accel);
        let change = (steering.buttons.steer * speed - block.velocity.x).clamp(-accel, accel);
        block.velocity.x += change.only(free);

        // Gravity never slows a fall that an impulse has made faster than `max_fall`.
        let fall = (block.velocity.y + tuning.gravity).min(tuning.max_fall).max(block.velocity.y);
        block.velocity.y.update(free & !grounded, fall);

        // Drift ends on the ground. One who was landed by a platform has not been carried by it
        // yet, and still needs this tick's share; after an impulse, it is speed to be run off.
        let drift = block.drift.only(grounded & !block.is_driven());
        let lifted = block.is(Status::LIFTED);
        block.drift -= drift;
        steering.extra.x += drift.only(lifted);
        block.velocity.x = Rules::limit_speed(block.velocity.x + drift.only(!lifted));
        block.status.assign(Status::LIFTED, Mask::NONE);
    }
}
