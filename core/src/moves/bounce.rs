//! Surfaces that throw a player back up.

use super::PlayerBatch;
use crate::EventKind;
use crate::collide::{Body, Candidates, Rules, SlideResult, floor_of};
use crate::lanes::{Lanes, Mask, Order, Select, Vector};
use crate::store::{Flags, Keys, Move, Status};

impl PlayerBatch<'_, '_> {
    /// For players who have had the ground check after `slid`, and were coming down at `fall`.
    #[inline(always)]
    pub fn bounce(&mut self, slid: &SlideResult, fall: Lanes) {
        if is_near_material(self.candidates).any() {
            self.try_to_bounce(slid, fall);
        }
    }

    #[inline(never)]
    fn try_to_bounce(&mut self, slid: &SlideResult, fall: Lanes) {
        let is_free = self.alive() & !self.block.is_driven() & !self.is_holding();
        let (body, grounded) = (self.block.body(), self.block.is(Status::GROUNDED));
        let (mut speed, mut key) = bounce_under(self.candidates, &body, is_free & grounded);

        // All the level ground that it has gone along counts too.
        let crosses = is_free & speed.is_zero() & slid.touchdown.y.eq(slid.position.y);
        let run = Vector::horizontal((slid.touchdown.x - slid.position.x).only(crosses));
        let way = body.at(slid.position).bounds().swept(run);
        let way = Body::player(way.min, way.max - way.min, Mask::NONE);
        let crossed = bounce_under(self.candidates, &way, crosses & !run.is_zero());
        speed.update(crosses, crossed.0);
        key.update(crosses, crossed.1);
        if speed.is_positive().any() {
            self.bounce_off(key, speed, fall);
        }
    }

    fn bounce_off(&mut self, key: Keys, speed: Lanes, fall: Lanes) {
        let bounces = speed.is_positive();
        self.events.emit_landing(EventKind::Bounced, bounces, key, fall);
        self.end_dash(bounces);
        self.enter(bounces, Move::None);
        let spent = Status::DASH_SPENT | Status::JUMPING | Status::WALL_JUMPED;
        self.clear(bounces, spent | Status::GROUNDED | Status::ON_MATERIAL);
        self.set(bounces, Status::SKIPS_GRAVITY);
        self.move_state.air_jumps_used = self.move_state.air_jumps_used.only(!bounces);
        self.move_state.coyote = self.move_state.coyote.only(!bounces);

        let (block, moved) = (&mut *self.block, self.candidates.motion_of(key));
        block.velocity.y.update(bounces, -speed);
        block.drift.update(bounces, Rules::limit_speed(moved.x).only(self.tuning.inherits));
        block.support.update(bounces, Keys::NONE);
        self.outrun_slope(Lanes::ZERO, speed, bounces);
    }
}

/// The speed at which the surfaces under a body throw it up, and which does. Any part of the feet
/// is enough, and the greatest bounce counts. The body has just had the ground check.
#[inline(always)]
pub(crate) fn bounce_under(
    candidates: &mut Candidates,
    body: &Body,
    active: Mask,
) -> (Lanes, Keys) {
    let near = active & is_near_material(candidates);
    if near.any() { greatest_bounce(candidates, body, near) } else { (Lanes::ZERO, Keys::NONE) }
}

#[inline(always)]
fn is_near_material(candidates: &Candidates) -> Mask {
    candidates.slots().iter().fold(Mask::NONE, |any, slot| any | slot.word.has(Flags::HAS_MATERIAL))
}

#[inline(never)]
fn greatest_bounce(candidates: &mut Candidates, body: &Body, active: Mask) -> (Lanes, Keys) {
    let rules = candidates.rules;
    candidates.cover(body.bounds().swept(Vector::vertical(rules.touch_below)), active);
    let (mut greatest, mut key) = (Lanes::ZERO, Keys::NONE);
    for hull in candidates.hulls() {
        let (slot, drop) = (hull.slot, floor_of(hull, body).drop);
        let under = active
            & slot.word.has(Flags::HAS_MATERIAL)
            & (slot.solid | slot.one_way)
            & hull.shared_width(body).is_positive()
            & !drop.is_negative()
            & drop.le(rules.touch_below);
        let mut bounce = Lanes::ZERO;
        for lane in under.lanes() {
            bounce.set(lane, candidates.view.detail(slot.places.get(lane)).bounce);
        }
        let greater = under & Order::by(greatest, bounce).then_key(slot.key(), key).less;
        greatest.update(greater, bounce);
        key.update(greater, slot.key());
    }
    // A rising surface adds its speed, or it would catch the body again.
    let rise = (-candidates.motion_of(key).y).max(Lanes::ZERO);
    (Rules::limit_speed(greatest + rise).only(greatest.is_positive()), key)
}
