//! Walking into a crate pushes it. The event is the push: crates gather those for the next tick.

use super::{ButtonState, PlayerBatch};
use crate::collide::Walls;
use crate::lanes::Mask;
use crate::store::Status;
use crate::{EventKind, ObstacleKind};

impl PlayerBatch<'_, '_> {
    pub(super) fn push_crates(&mut self, buttons: &ButtonState, walls: &Walls, with_moves: Mask) {
        let leftward = self.block.is(Status::FACES_LEFT);
        let walks = self.block.is(Status::GROUNDED)
            & (buttons.steer * self.facing()).is_positive()
            & !self.is_holding();
        let at_wall = walls.on(leftward).is_some();
        let pushes = with_moves & walks & at_wall & self.tuning.push_speed.is_positive();
        if pushes.any() {
            let body = self.block.body();
            for hull in self.candidates.hulls() {
                let (left, right) = self.candidates.sides_touched(
                    hull,
                    &body,
                    Mask::ALL,
                    pushes & hull.slot.is(ObstacleKind::Crate),
                );
                self.events.emit_with(
                    EventKind::PushedCrate,
                    leftward.select(left, right),
                    hull.slot.key(),
                );
            }
        }
    }
}
