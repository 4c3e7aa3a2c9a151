//! Holding toward a wall caps the fall, as the wall sees it.

use super::{ButtonState, PlayerBatch, Steering};
use crate::EventKind;
use crate::collide::{Rules, Walls};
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
        if slides.any() {
            let walls =
                self.candidates.walls_before(&self.block.body().at(self.block.previous), slides);
            let wall = self.candidates.motion_of(walls.on(steering.buttons.steer.is_negative()));
            self.cap_fall(slides, wall.y);
        }
    }

    fn cap_fall(&mut self, lanes: Mask, wall_fall: Lanes) {
        let cap = Rules::limit_speed(self.tuning.wall_slide_speed + wall_fall);
        self.block.velocity.y.update(lanes, self.block.velocity.y.min(cap));
    }

    pub(super) fn start_wall_slide(
        &mut self,
        buttons: &ButtonState,
        walls: &Walls,
        with_moves: Mask,
    ) {
        let was_sliding = self.block.is_in(Move::WallSlide);
        let leans = with_moves & self.leans_on_wall(buttons);
        if (leans | was_sliding).none() {
            return;
        }
        let wall = walls.on(buttons.steer.is_negative());
        let wall_fall = self.candidates.motion_of(wall).y;
        let slides = leans & self.block.velocity.y.ge(wall_fall);
        self.enter(was_sliding & !slides, Move::None);
        self.enter(slides, Move::WallSlide);
        self.cap_fall(slides, wall_fall);
        self.events.emit_with(EventKind::WallSlid, slides & !was_sliding, wall);
    }
}
