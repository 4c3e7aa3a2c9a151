//! Gravity, and the air brake.

use super::{ButtonState, TuningLanes};
use crate::lanes::{Isa, Lanes, Select};

impl<I: Isa> TuningLanes<I> {
    /// The fall that gravity tends to.
    #[inline(always)]
    pub fn top_fall(&self, buttons: &ButtonState<I>) -> Lanes<I> {
        buttons.down.select(self.fast_fall, self.max_fall)
    }

    /// A vertical speed after one more tick in the air. A fall that is too fast slows by `gravity`.
    #[inline(always)]
    pub fn fall(&self, buttons: &ButtonState<I>, speed: Lanes<I>) -> Lanes<I> {
        let (mut gravity, mut top) = (self.gravity, self.max_fall);
        if self.has_moves.any() {
            gravity.update(!speed.is_negative(), self.fall_gravity);
            gravity.update(buttons.jump & speed.abs().lt(self.apex_speed), self.apex_gravity);
            top = self.top_fall(buttons);
        }
        (speed + gravity).min(top).max(speed - self.gravity)
    }

    /// What is left of a drift after one more tick in the air.
    #[inline(always)]
    pub fn brake(&self, buttons: &ButtonState<I>, drift: Lanes<I>) -> Lanes<I> {
        let brake = self.air_brake.only((buttons.stick.x * drift).is_negative());
        drift - drift.clamp(-brake, brake)
    }

    /// The upward speed that has `less` px less of its rise still to come than `speed` has.
    pub fn with_less_rise(&self, speed: Lanes<I>, less: Lanes<I>) -> Lanes<I> {
        // The speeds to come are speed − gravity, speed − 2·gravity, and so on while they are positive.
        let ceil = |value: Lanes<I>| -(-value).floor();
        let (gravity, quarter) = (self.gravity, Lanes::HALF * Lanes::HALF);
        let mean_loss = |ticks: Lanes<I>| gravity * (ticks + Lanes::ONE) * Lanes::HALF;
        let ticks = (speed / gravity).floor();
        let rise = ticks * (speed - mean_loss(ticks)) - less;
        let ticks = ceil((quarter + (rise + rise) / gravity).sqrt() - Lanes::HALF).max(Lanes::ONE);
        let slower = (rise / ticks + mean_loss(ticks)).only(rise.is_positive());
        gravity.is_zero().select(speed, slower.min(speed))
    }
}
