//! Holding toward a wall caps the fall.

use super::{Pad, Plan, Turn};
use crate::EventKind;
use crate::collide::Walls;
use crate::lanes::{Lanes, Mask, Select};
use crate::store::status;

impl Turn<'_, '_> {
    fn leans_on_wall(&self, pad: &Pad) -> Mask {
        let block = &*self.block;
        let toward = pad.steer.is_negative() & block.is(status::WALL_LEFT)
            | pad.steer.is_positive() & block.is(status::WALL_RIGHT);
        let free = block.is_in(0) | block.is_in(status::WALL_SLIDE);
        toward
            & free
            & !block.is(status::GROUNDED)
            & self.tuning.wall_slide_speed.lt(Lanes::INFINITY)
    }

    pub(super) fn slide_down_wall(&mut self, plan: &Plan) {
        let slides = plan.agile & self.leans_on_wall(&plan.pad);
        let capped = self.block.velocity.y.min(self.tuning.wall_slide_speed);
        self.block.velocity.y.update(slides, capped);
    }

    pub(super) fn start_wall_slide(&mut self, pad: &Pad, walls: &Walls, agile: Mask) {
        let was_sliding = self.block.is_in(status::WALL_SLIDE);
        let slides = agile & self.leans_on_wall(pad) & !self.block.velocity.y.is_negative();
        self.enter(was_sliding & !slides, 0);
        self.enter(slides, status::WALL_SLIDE);
        let capped = self.block.velocity.y.min(self.tuning.wall_slide_speed);
        self.block.velocity.y.update(slides, capped);
        self.log.note_with(
            EventKind::WallSlid,
            slides & !was_sliding,
            walls.on(pad.steer.is_negative()),
        );
    }
}
