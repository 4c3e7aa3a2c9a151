//! A jump in the air beside a wall goes up and away.

use super::{Plan, Turn};
use crate::EventKind;
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::rules::Rules;
use crate::store::{key, status};

impl Turn<'_, '_> {
    /// Returns the lanes that jump. From a ledge, only one who steers away does.
    pub(super) fn jump_off_wall(&mut self, plan: &mut Plan, wants: Mask) -> Mask {
        let steers_away = (plan.pad.steer * self.facing()).is_negative();
        let stays =
            self.block.is_in(status::LADDER) | self.block.is_in(status::LEDGE) & !steers_away;
        let wants = wants & plan.agile & !stays & !self.tuning.wall_jump.x.is_negative();
        if wants.none() {
            return wants;
        }

        // A wall that has just moved off still counts.
        let walls = self.scope.walls(&self.block.body(), Mask::NONE, wants);
        let left = self.block.is(status::WALL_LEFT) | !walls.left.has(key::NONE);
        let right = self.block.is(status::WALL_RIGHT) | !walls.right.has(key::NONE);
        let jumps = wants & (left | right);
        let off_left = left & (!right | self.block.is(status::FACES_LEFT));

        let Vector { x: away, y: up } = self.tuning.wall_jump;
        self.block.velocity.update(jumps, Vector::vertical(-up));
        self.block.drift.update(jumps, off_left.select(away, -away));
        plan.extra = plan.extra.only(!jumps);
        self.memory.steering_lock.update(jumps, self.tuning.wall_jump_lock_ticks + Lanes::ONE);
        self.face(jumps, !off_left);
        self.set(jumps, status::WALL_JUMPED);
        self.log.note_with(EventKind::WallJumped, jumps, walls.on(off_left));
        jumps
    }

    /// Steering is ignored during the lock; after it, it takes over from the jump's speed.
    pub(super) fn steer_after_wall_jump(&mut self, plan: &mut Plan) {
        let flying = plan.agile & self.block.is(status::WALL_JUMPED);
        let locked = flying & self.memory.steering_lock.is_positive() & !self.block.drift.is_zero();
        plan.pad.steer = plan.pad.steer.only(!locked);
        let takes_over = flying & !plan.pad.steer.is_zero();
        let block = &mut *self.block;
        block.velocity.x = Rules::limit_speed(block.velocity.x + block.drift.only(takes_over));
        block.drift = block.drift.only(!takes_over);
        self.clear(takes_over, status::WALL_JUMPED);
    }
}
