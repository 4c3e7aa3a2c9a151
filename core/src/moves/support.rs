//! What a player takes from the platform or the conveyor that it leaves.

use super::{PlayerBatch, Steering, TuningLanes};
use crate::collide::Rules;
use crate::lanes::{Isa, Lanes, Mask, Select, Vector};
use crate::store::{Keys, MoveState, Status};

/// Runs coyote time and lift grace, for players whose ground, if they have any, moves at `velocity`.
#[inline(always)]
pub(crate) fn remember_ground<I: Isa>(
    state: &mut MoveState<I>,
    tuning: &TuningLanes<I>,
    lanes: Mask<I>,
    grounded: Mask<I>,
    velocity: Vector<I>,
) {
    let stands = lanes & grounded;
    let left = (state.coyote - Lanes::ONE.only(lanes)).max(Lanes::ZERO);
    state.coyote = stands.select(tuning.coyote_ticks, left);

    let earlier = state.ground_velocity;
    // A fall is never worth remembering, and a lift that turns back has slowed its rise.
    let is_slower =
        velocity.x.abs().lt(earlier.x.abs()) | earlier.y.lt(velocity.y.min(Lanes::ZERO));
    let has_slowed = state.lift_grace.is_positive() & is_slower;
    let grace = has_slowed.select(state.lift_grace - Lanes::ONE, tuning.lift_grace_ticks);
    state.lift_grace.update(lanes, grace.only(grounded));
    state.ground_velocity.update(stands & !has_slowed, velocity);
}

impl PlayerBatch<'_, '_> {
    /// The velocity of what each player stands on or hangs from.
    pub(super) fn support_velocity(&self, steering: &Steering) -> Vector {
        self.candidates.motion_of(self.block.support) + Vector::horizontal(steering.conveyor)
    }

    /// Those whom the host has thrown off a support since the last tick.
    #[inline(always)]
    pub(super) fn are_thrown(&self) -> Mask {
        let is_loose = self.block.status.lacks(Status::GROUNDED | Status::HOLDING);
        self.alive() & is_loose & self.block.support.is_some()
    }

    /// Adds the support's velocity, or the one that it `remembers`. This tick's share has been made
    /// already, by the carry and the conveyor, and is not made twice.
    pub(super) fn leave_support(&mut self, steering: &mut Steering, lanes: Mask, remembers: Mask) {
        let tuning = self.tuning;
        let inherited = |velocity: Vector| {
            let fall = tuning.inherits_fall.select(velocity.y, velocity.y.min(Lanes::ZERO));
            Vector::new(velocity.x, fall).only(lanes & tuning.inherits)
        };
        let made = inherited(self.support_velocity(steering));
        let taken = remembers.select(inherited(self.move_state.ground_velocity), made);

        let block = &mut *self.block;
        let before = Vector::new(block.drift, block.velocity.y);
        block.drift = Rules::limit_speed(before.x + taken.x);
        block.velocity.y =
            Rules::limit_speed(before.y + taken.y).min(tuning.max_fall.max(before.y));
        let gained = Vector::new(block.drift, block.velocity.y) - before;
        steering.extra -= made.eq(taken).select(gained, made);
        block.support.update(lanes, Keys::NONE);
        self.clear(lanes, Status::GROUNDED);
        steering.descends &= !lanes;
    }
}
