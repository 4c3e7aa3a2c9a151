//! Holding toward a wall caps the fall.

use super::{ButtonState, PlayerBatch, Steering};
use crate::EventKind;
use crate::collide::Walls;
use crate::lanes::{Lanes, Mask, Select};
use crate::store::{Move, Status};

impl PlayerBatch<'_, '_> {
    fn leans_on_wall(&self, buttons: &ButtonState) -> Mask {
        let block = &*self.block;
        let toward = buttons.steer.is_negative() & block.is(Status::WALL_LEFT)
            | buttons.steer.is_positive() & block.is(Status::WALL_RIGHT);
        let free = block.is_in(Move::None) | block.is_in(Move::WallSlide);
        toward
            & free
            & !block.is(Status::GROUNDED)
            & self.tuning.wall_slide_speed.lt(Lanes::INFINITY)
    }

    pub(super) fn slide_down_wall(&mut self, steering: &Steering) {
        let slides = steering.with_moves & self.leans_on_wall(&steering.buttons);
        let capped = self.block.velocity.y.min(self.tuning.wall_slide_speed);
        self.block.velocity.y.update(slides, capped);
    }

    pub(super) fn start_wall_slide(
        &mut self,
        buttons: &ButtonState,
        walls: &Walls,
        with_moves: Mask,
    ) {
        let was_sliding = self.block.is_in(Move::WallSlide);
        let slides =
            with_moves & self.leans_on_wall(buttons) & !self.block.velocity.y.is_negative();
        self.enter(was_sliding & !slides, Move::None);
        self.enter(slides, Move::WallSlide);
        let capped = self.block.velocity.y.min(self.tuning.wall_slide_speed);
        self.block.velocity.y.update(slides, capped);
        self.events.emit_with(
            EventKind::WallSlid,
            slides & !was_sliding,
            walls.on(buttons.steer.is_negative()),
        );
    }
}
