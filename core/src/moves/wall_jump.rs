//! A jump in the air beside a wall goes up and away.

use super::{PlayerBatch, Steering};
use crate::EventKind;
use crate::collide::Rules;
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Move, Status};

impl PlayerBatch<'_, '_> {
    /// Returns the lanes that jump. From a ledge, only one who steers away does.
    pub(super) fn jump_off_wall(&mut self, steering: &mut Steering, wants: Mask) -> Mask {
        let steers_away = (steering.buttons.steer * self.facing()).is_negative();
        let stays = self.block.is_in(Move::Ladder) | self.block.is_in(Move::Ledge) & !steers_away;
        let wants = wants & steering.with_moves & !stays & !self.tuning.wall_jump.x.is_negative();
        if wants.none() {
            return wants;
        }

        // A wall that has just moved off still counts.
        let walls = self.candidates.walls(&self.block.body(), Mask::NONE, wants);
        let left = self.block.is(Status::WALL_LEFT) | walls.left.is_some();
        let right = self.block.is(Status::WALL_RIGHT) | walls.right.is_some();
        let jumps = wants & (left | right);
        let off_left = left & (!right | self.block.is(Status::FACES_LEFT));

        // A wall that comes the jump's way adds its speed, and has pushed by this tick's share of it.
        // One that is held is a support instead.
        let (way, wall) = (off_left.select(Lanes::ONE, -Lanes::ONE), walls.on(off_left));
        let is_pushed = jumps & self.tuning.inherits & self.block.support.is_none();
        let push = (self.candidates.motion_of(wall).x * way).max(Lanes::ZERO).only(is_pushed);
        let Vector { x: away, y: up } = self.tuning.wall_jump;
        let speed = Rules::limit_speed(away + push);
        self.block.velocity.update(jumps, Vector::vertical(-up));
        self.block.drift.update(jumps, speed * way + Lanes::ZERO);
        steering.extra.update(jumps, Vector::horizontal((away - speed) * way));
        self.move_state.steering_lock.update(jumps, self.tuning.wall_jump_lock_ticks + Lanes::ONE);
        self.face(jumps, !off_left);
        self.set(jumps, Status::WALL_JUMPED);
        let (start, is_gone) = (self.block.body().at(self.block.previous), jumps & wall.is_none());
        let earlier = self.candidates.walls_before(&start, is_gone).on(off_left);
        self.events.emit_with(EventKind::WallJumped, jumps, is_gone.select(earlier, wall));
        jumps
    }

    /// Steering is ignored during the lock; after it, it takes over from the jump's speed.
    pub(super) fn steer_after_wall_jump(&mut self, steering: &mut Steering) {
        let flying = steering.with_moves & self.block.is(Status::WALL_JUMPED);
        let locked =
            flying & self.move_state.steering_lock.is_positive() & !self.block.drift.is_zero();
        steering.buttons.steer = steering.buttons.steer.only(!locked);
        steering.buttons.stick.x = steering.buttons.stick.x.only(!locked);
        let takes_over = flying & !steering.buttons.stick.x.is_zero();
        let block = &mut *self.block;
        block.velocity.x = Rules::limit_speed(block.velocity.x + block.drift.only(takes_over));
        block.drift = block.drift.only(!takes_over);
        self.clear(takes_over, Status::WALL_JUMPED);
    }
}
