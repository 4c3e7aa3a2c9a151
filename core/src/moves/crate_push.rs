//! Walking into a crate pushes it. The event is the push: crates gather those for the next tick.
//!
//! A pusher then goes at its crate's speed, whatever its acceleration, and so stays right behind it.

use super::{ButtonState, PlayerBatch, Steering, TuningLanes};
use crate::collide::{Pushers, Rules, Walls};
use crate::lanes::{Lanes, Mask, Select};
use crate::store::{Block, MoveState, Status};
use crate::{EventKind, ObstacleKind};

/// Nobody pushes faster than it walks, or the crate would get away and move by fits.
pub(crate) fn push_speed(
    rules: &Rules,
    block: &Block,
    move_state: &MoveState,
    tuning: &TuningLanes,
) -> Lanes {
    let buttons = ButtonState::read(block, move_state);
    tuning.push_speed.min(walk_speed(rules, block, &buttons, tuning))
}

fn walk_speed(rules: &Rules, block: &Block, buttons: &ButtonState, tuning: &TuningLanes) -> Lanes {
    let speed = block.is(Status::LOW).select(tuning.crouch_speed, tuning.run_speed);
    rules.snap_speed(buttons.stick.x * speed).abs()
}

impl PlayerBatch<'_, '_> {
    /// Gives pushers the speed that takes them up to their crates, if they can keep up.
    #[inline(always)]
    pub(super) fn follow_crate(&mut self, steering: &Steering) {
        let pushing = self.block.is(Status::PUSHING);
        if pushing.none() {
            return;
        }
        let (facing, velocity) = (self.facing(), self.block.velocity);
        let is_free = !velocity.y.is_negative() & !(velocity.x * facing).is_negative();
        let follows = pushing & self.may_push(&steering.buttons) & is_free;
        let conveyed = steering.extra.x * facing;
        let walk = walk_speed(self.candidates.rules, self.block, &steering.buttons, self.tuning);
        let reach = (walk + conveyed).max(Lanes::ZERO);
        let ahead = self.candidates.crate_ahead(&self.pushers(), reach, follows);
        let keeps_up = ahead.key.is_some();
        self.block.velocity.x.update(keeps_up, (ahead.gap - conveyed).max(Lanes::ZERO) * facing);
        self.block.status.assign(Status::PUSHING, keeps_up);
    }

    pub(super) fn push_crates(&mut self, buttons: &ButtonState, walls: &Walls, with_moves: Mask) {
        let (leftward, walks) =
            (self.block.is(Status::FACES_LEFT), with_moves & self.may_push(buttons));
        let (at_wall, mut pushes) = (walks & walls.on(leftward).is_some(), Mask::NONE);
        if at_wall.any() {
            let body = self.block.body();
            for hull in self.candidates.hulls() {
                let at_crate = at_wall & hull.slot.is(ObstacleKind::Crate);
                let (left, right) = self.candidates.sides_touched(hull, &body, Mask::ALL, at_crate);
                let touches = leftward.select(left, right);
                self.events.emit_with(EventKind::PushedCrate, touches, hull.slot.key());
                pushes |= touches;
            }
        }
        let is_apart = walks & self.block.is(Status::PUSHING) & !pushes;
        if is_apart.any() {
            let ahead = self.candidates.crate_ahead(&self.pushers(), Lanes::ZERO, is_apart);
            self.events.emit_with(EventKind::PushedCrate, ahead.key.is_some(), ahead.key);
            pushes |= ahead.key.is_some();
        }
        self.block.status.assign(Status::PUSHING, pushes);
    }

    #[inline(always)]
    fn may_push(&self, buttons: &ButtonState) -> Mask {
        self.block.is(Status::GROUNDED)
            & (buttons.steer * self.facing()).is_positive()
            & !self.is_holding()
            & self.tuning.push_speed.is_positive()
    }

    fn pushers(&self) -> Pushers {
        let (body, support) = (self.block.body(), self.block.support);
        Pushers { body, support, leftward: self.block.is(Status::FACES_LEFT) }
    }
}
