//! Running and falling.

use super::{PlayerBatch, Steering};
use crate::collide::Rules;
use crate::lanes::{Lanes, Mask, Select};
use crate::store::Status;

impl PlayerBatch<'_, '_> {
    #[inline(always)]
    pub(super) fn run_and_fall(&mut self, steering: &mut Steering, grip: Lanes) {
        let free = self.alive() & !(self.is_holding() | self.is_dashing());
        let (buttons, rules) = (&steering.buttons, self.candidates.rules);
        self.face(free & !buttons.stick.x.is_zero(), buttons.stick.x.is_negative());
        let (block, tuning) = (&mut *self.block, self.tuning);
        let grounded = block.is(Status::GROUNDED);

        let speed =
            (grounded & block.is(Status::LOW)).select(tuning.crouch_speed, tuning.run_speed);
        let gripped = rules.snap_speed(tuning.ground_accel * grip).min(Lanes::INFINITY);
        let accel = grounded.select(gripped, tuning.air_accel);
        let change = rules.snap_speed(buttons.stick.x * speed) - block.velocity.x;
        block.velocity.x += change.clamp(-accel, accel).only(free);

        let (speed, in_air) = (block.velocity.y, free & !grounded);
        let keeps_pace = block.is(Status::DROPPING) & speed.gt(tuning.top_fall(buttons));
        let falls = in_air & !keeps_pace & !block.is(Status::SKIPS_GRAVITY);
        block.velocity.y.update(falls, tuning.fall(buttons, speed));
        block.drift.update(in_air, tuning.brake(buttons, block.drift));
        block.status.assign(Status::DROPPING, keeps_pace);

        // Drift ends on the ground. One who was landed by a platform has not been carried by it
        // yet, and still needs this tick's share; after an impulse, it is speed to be run off.
        let drift = block.drift.only(grounded & !block.is_driven());
        let lifted = block.is(Status::LIFTED);
        block.drift -= drift;
        steering.extra.x += drift.only(lifted);
        block.velocity.x = Rules::limit_speed(block.velocity.x + drift.only(!lifted));
        block.status.assign(Status::LIFTED | Status::SKIPS_GRAVITY, Mask::NONE);
    }
}
