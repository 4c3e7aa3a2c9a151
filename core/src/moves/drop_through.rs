//! `down` with a press of `jump` drops through one-way ground.
//!
//! The feet are put just inside it. A one-way holds nobody who is inside, so that lets the player
//! through all those at foot level and no lower ones, with nothing to remember.

use super::{PlayerBatch, Steering};
use crate::collide::Rules;
use crate::lanes::{Lanes, Select, Vector};
use crate::store::{Keys, Status};
use crate::{EventKind, LegKind};

impl PlayerBatch<'_, '_> {
    #[inline(always)]
    pub(super) fn drop_through(&mut self, steering: &mut Steering) {
        if (steering.buttons.jump_pressed & steering.buttons.down).any() {
            self.try_to_drop(steering);
        }
    }

    fn try_to_drop(&mut self, steering: &mut Steering) {
        let (rules, body) = (self.candidates.rules, self.block.body());
        let wants =
            steering.buttons.jump_pressed & steering.buttons.down & self.block.is(Status::GROUNDED);
        let ground = self.candidates.ground_at_rest(&body, Lanes::ZERO, self.block.support, wants);
        let on_slope = ground.holds & !ground.gradient.is_zero();
        let sink = Vector::vertical(rules.unit + (rules.touch_below + rules.touch).only(on_slope));
        let drops = self.candidates.is_clear(&body, sink, ground.holds);

        // Keeping pace with ground that sinks or slopes away stops it catching the player again.
        let ground_velocity = self.candidates.motion_of(self.block.support);
        let sinking = ground_velocity.y.max(Lanes::ZERO);
        let across = self.block.velocity.x + steering.extra.x - ground_velocity.x;
        let gradient = ground.gradient.clamp(-rules.max_slope, rules.max_slope);
        let downhill = rules.ceil(gradient * across).max(Lanes::ZERO);
        self.end_dash(drops);
        self.candidates.log(LegKind::Drop, body.position, body.position + sink, drops);
        self.block.position += sink.only(drops);
        self.block.velocity.y.update(drops, Rules::limit_speed(sinking + downhill));
        steering.extra.y -= sinking.only(drops);

        self.events.emit_with(EventKind::DroppedThrough, drops, ground.key());
        self.block.support.update(drops, Keys::NONE);
        self.clear(drops, Status::GROUNDED);
        self.set(drops & sinking.is_positive(), Status::DROPPING);
        self.move_state.coyote = self.move_state.coyote.only(!(drops & steering.with_moves));
        steering.buttons.jump_pressed &= !drops;
    }
}
