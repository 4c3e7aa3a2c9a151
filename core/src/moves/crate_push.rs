//! Walking into a crate pushes it. The event is the push: crates gather those for the next tick.

use super::{Pad, Turn};
use crate::collide::Walls;
use crate::lanes::Mask;
use crate::store::{key, status};
use crate::{EventKind, ObstacleKind};

impl Turn<'_, '_> {
    pub(super) fn push_crates(&mut self, pad: &Pad, walls: &Walls, agile: Mask) {
        let leftward = self.block.is(status::FACES_LEFT);
        let walks = self.block.is(status::GROUNDED)
            & (pad.steer * self.facing()).is_positive()
            & !self.is_holding();
        let at_wall = !walls.on(leftward).has(key::NONE);
        let pushes = agile & walks & at_wall & self.tuning.push_speed.is_positive();
        if pushes.any() {
            let body = self.block.body();
            for hull in self.scope.hulls() {
                let (left, right) = self.scope.sides_touched(
                    hull,
                    &body,
                    Mask::ALL,
                    pushes & hull.slot.is(ObstacleKind::Crate),
                );
                self.log.note_with(
                    EventKind::PushedCrate,
                    leftward.select(left, right),
                    hull.slot.key(),
                );
            }
        }
    }
}
