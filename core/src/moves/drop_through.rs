//! `down` with a press of `jump` drops through one-way ground.
//!
//! The feet are put just inside it. A one-way holds nobody who is inside, so that lets the player
//! through all those at foot level and no lower ones, with nothing to remember.

use super::{Plan, Turn};
use crate::EventKind;
use crate::lanes::{Lanes, Select, Vector, Words};
use crate::rules::Rules;
use crate::store::{key, status};
use crate::tick::motion_of;

impl Turn<'_, '_> {
    #[inline(always)]
    pub(super) fn drop_through(&mut self, plan: &mut Plan) {
        if (plan.pad.jump_pressed & plan.pad.down).any() {
            self.try_to_drop(plan);
        }
    }

    fn try_to_drop(&mut self, plan: &mut Plan) {
        let (rules, body) = (self.scope.rules, self.block.body());
        let wants = plan.pad.jump_pressed & plan.pad.down & self.block.is(status::GROUNDED);
        let ground = self.scope.ground_at_rest(&body, Lanes::ZERO, self.block.support, wants);
        let on_slope = ground.holds & !ground.gradient.is_zero();
        let sink = Vector::vertical(rules.unit + (rules.touch_below + rules.touch).only(on_slope));
        let drops = self.scope.is_clear(&body, sink, ground.holds);

        // Keeping pace with ground that sinks or slopes away stops it catching the player again.
        let ground_velocity = motion_of(self.scope.view, self.block.support);
        let sinking = ground_velocity.y.max(Lanes::ZERO);
        let across = self.block.velocity.x + plan.extra.x - ground_velocity.x;
        let gradient = ground.gradient.clamp(-rules.max_slope, rules.max_slope);
        let downhill = rules.ceil(gradient * across).max(Lanes::ZERO);
        self.block.position += sink.only(drops);
        self.block.velocity.y.update(drops, Rules::limit_speed(sinking + downhill));
        plan.extra.y -= sinking.only(drops);

        self.log.note_with(EventKind::DroppedThrough, drops, ground.key());
        self.block.support.update(drops, Words::splat(key::NONE));
        self.clear(drops, status::GROUNDED);
        self.end_dash(drops);
        self.memory.coyote = self.memory.coyote.only(!(drops & plan.agile));
        plan.pad.jump_pressed &= !drops;
    }
}
