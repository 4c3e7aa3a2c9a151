//! Steps 3 to 8, for one block of players.

use super::push::{Shove, Shoved};
use super::{Log, evict, sensors, shove};
use crate::EventKind;
use crate::collide::{Scope, Sight, Stride};
use crate::lanes::{Lanes, Mask, Select, Vector, Words};
use crate::moves::Turn;
use crate::store::{Block, Crates, View, flag, key, status};

impl Turn<'_, '_> {
    /// What platforms do to players: carry, push, evict and crush. Crates are no part of it, but
    /// before a player is crushed it looks `with_crates`: one may have taken it out of the way.
    #[inline(never)]
    pub(super) fn be_moved(&mut self, carry: Vector, with_crates: Option<&View>) {
        let block = &mut *self.block;
        let alive = block.is(status::ALIVE);
        let start = Shove::new(block.body(), block.is(status::GROUNDED), block.velocity.x);
        let mut shoved = shove(self.scope, &start, carry, alive);
        if let Some(view) = with_crates.filter(|_| shoved.stuck.any()) {
            let stuck = shoved.stuck;
            let helped = self.scope.in_view(view, |scope| shove(scope, &start, carry, stuck));
            shoved.update(stuck & !helped.stuck, helped);
        }
        accept(block, &shoved, self.scope.rules.range, &mut self.log);
    }

    /// After the crates have moved: riding them, and getting out of any that has appeared.
    pub(super) fn ride_crates(&mut self, crates: &Crates) {
        let block = &mut *self.block;
        let (alive, body) = (block.is(status::ALIVE), block.body());
        let mut motion = Vector::ZERO;
        let on_crate = block.support.field_is(key::KIND, key::new(crate::ObstacleKind::Crate, 0));
        for lane in (alive & on_crate).lanes() {
            motion.set(lane, crates.ride(block.support.get(lane)));
        }
        let mut shoved = Shoved::at(body.position);
        if (!motion.is_zero()).any() {
            let stride = Stride::new(Sight::ALL, self.scope.rules);
            shoved.position = self.scope.slide(&body, motion, stride, alive).position;
        }
        evict::evict(self.scope, &body, &mut shoved, alive);
        accept(block, &shoved, self.scope.rules.range, &mut self.log);
    }

    /// What players do themselves: input, and the swept move. Returns the lanes that one-ways hold.
    #[inline(never)]
    pub(super) fn walk(&mut self) -> Mask {
        let intent = self.steer();
        let alive = self.block.is(status::ALIVE);
        let slid = self.scope.slide(&self.block.body(), intent.motion, intent.stride, alive);
        self.log.note(EventKind::LimitReached, slid.out_of_legs);
        self.block.position = slid.position;
        self.after_move(&slid);
        leave_world(self.block, self.scope.rules.range, &mut self.log);
        intent.stride.sight.one_ways
    }

    /// The ground check, and what follows from where players end up.
    #[inline(never)]
    pub(super) fn settle(&mut self, on_one_ways: Mask, has_sensors: bool) {
        let (reach, checked) = self.ground_reach(on_one_ways);
        let landed = stand(self.scope, self.block, reach, checked);
        self.log.note_with(EventKind::Landed, landed, self.block.support);
        self.after_ground();
        if has_sensors {
            sensors::sense(self.scope, self.block, &mut self.log);
        }
    }
}

/// Takes the outcome of carries and pushes into a block.
#[inline(always)]
pub(super) fn accept(block: &mut Block, shoved: &Shoved, range: Lanes, log: &mut Log) {
    block.position = shoved.position;
    if (shoved.stuck | !shoved.lifter.has(key::NONE)).any() {
        log.note_between(EventKind::Crushed, shoved.stuck, shoved.by, shoved.against);
        block.kill(shoved.stuck);

        // A push from below lands a player there and then, unless it is the faster of the two.
        let caught = block.velocity.y.ge(shoved.lifter_fall.min(Lanes::ZERO));
        let lifted = block.is(status::ALIVE) & !shoved.lifter.has(key::NONE) & caught;
        let lands = lifted & !block.is(status::GROUNDED);
        block.support.update(lifted, shoved.lifter & Words::splat(key::NONE));
        block.velocity.y = block.velocity.y.only(!lifted);
        block.status.update(lands, block.status | Words::splat(status::GROUNDED | status::LIFTED));
        log.note_with(EventKind::Landed, lands, block.support);
    }
    leave_world(block, range, log);
}

#[inline(always)]
fn leave_world(block: &mut Block, range: Lanes, log: &mut Log) {
    let outside = block.is(status::ALIVE) & block.body().is_outside(range);
    if outside.any() {
        log.note(EventKind::LeftWorld, outside);
        block.kill(outside);
    }
}

/// Step 8, the ground check. Returns the lanes that were in the air and have landed.
#[inline(always)]
pub(crate) fn stand(scope: &mut Scope, block: &mut Block, reach: Lanes, active: Mask) -> Mask {
    let body = block.body();
    let ground = scope.ground(&body, reach, block.velocity.y, block.support, active);
    let landed = ground.holds & !block.is(status::GROUNDED);
    block.position.y += ground.rest;
    block.velocity.y = block.velocity.y.only(!ground.holds);
    block.drift = block.drift.only(!landed);
    block.support.update(active, ground.key());
    block.status.assign(status::GROUNDED, ground.holds);
    block.status.assign(status::ON_TEXTURE, ground.word.has(flag::TEXTURED));
    landed
}
