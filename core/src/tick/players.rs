//! Steps 3 to 8, for one block of players.

use super::push::{Shove, Shoved};
use super::{evict, sensors, shove};
use crate::EventKind;
use crate::collide::{CastFilter, SlideOptions};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::moves::{PlayerBatch, stand};
use crate::store::{Block, Crates, EventSink, Status, View};

impl PlayerBatch<'_, '_> {
    /// What platforms do to players: carry, push, evict and crush. Crates are no part of it, but
    /// before a player is crushed it looks `with_crates`: one may have taken it out of the way.
    #[inline(never)]
    pub(super) fn be_moved(&mut self, carry: Vector, with_crates: Option<&View>) {
        let block = &mut *self.block;
        let alive = block.is(Status::ALIVE);
        let start = Shove::new(block.body(), block.is(Status::GROUNDED), block.velocity.x);
        let mut shoved = shove(self.candidates, &start, carry, alive);
        if let Some(view) = with_crates.filter(|_| shoved.stuck.any()) {
            let stuck = shoved.stuck;
            let helped =
                self.candidates.in_view(view, |candidates| shove(candidates, &start, carry, stuck));
            shoved.update(stuck & !helped.stuck, helped);
        }
        accept(block, &shoved, self.candidates.rules.range, &mut self.events);
    }

    /// After the crates have moved: riding them, and getting out of any that has appeared.
    pub(super) fn ride_crates(&mut self, crates: &Crates) {
        let block = &mut *self.block;
        let (alive, body) = (block.is(Status::ALIVE), block.body());
        let mut motion = Vector::ZERO;
        let on_crate = block.support.is(crate::ObstacleKind::Crate);
        for lane in (alive & on_crate).lanes() {
            motion.set(lane, crates.ride(block.support.get(lane)));
        }
        let mut shoved = Shoved::at(body.position);
        if (!motion.is_zero()).any() {
            let options = SlideOptions::new(CastFilter::ALL, self.candidates.rules);
            shoved.position = self.candidates.slide(&body, motion, options, alive).position;
        }
        evict::evict(self.candidates, &body, &mut shoved, alive);
        accept(block, &shoved, self.candidates.rules.range, &mut self.events);
    }

    /// What players do themselves: input, and the swept move. Returns the lanes that one-ways hold.
    #[inline(never)]
    pub(super) fn walk(&mut self) -> Mask {
        let intent = self.steer();
        let alive = self.block.is(Status::ALIVE);
        let slid = self.candidates.slide(&self.block.body(), intent.motion, intent.options, alive);
        self.events.emit(EventKind::LimitReached, slid.out_of_legs);
        self.block.position = slid.position;
        self.after_move(&slid);
        leave_world(self.block, self.candidates.rules.range, &mut self.events);
        intent.options.filter.one_ways
    }

    /// The ground check, and what follows from where players end up.
    #[inline(never)]
    pub(super) fn settle(&mut self, on_one_ways: Mask, has_sensors: bool) {
        let (reach, checked) = self.ground_reach(on_one_ways);
        let landed = stand(self.candidates, self.block, reach, checked);
        self.events.emit_with(EventKind::Landed, landed, self.block.support);
        self.after_ground();
        if has_sensors {
            sensors::sense(self.candidates, self.block, &mut self.events);
        }
    }
}

/// Takes the outcome of carries and pushes into a block.
#[inline(always)]
pub(super) fn accept(block: &mut Block, shoved: &Shoved, range: Lanes, events: &mut EventSink) {
    block.position = shoved.position;
    if (shoved.stuck | shoved.lifter.is_some()).any() {
        events.emit_between(EventKind::Crushed, shoved.stuck, shoved.by, shoved.against);
        block.kill(shoved.stuck);

        // A push from below lands a player there and then, unless it is the faster of the two.
        let caught = block.velocity.y.ge(shoved.lifter_fall.min(Lanes::ZERO));
        let lifted = block.is(Status::ALIVE) & shoved.lifter.is_some() & caught;
        let lands = lifted & !block.is(Status::GROUNDED);
        block.support.update(lifted, shoved.lifter.key());
        block.velocity.y = block.velocity.y.only(!lifted);
        block.status.insert(lands, Status::GROUNDED | Status::LIFTED);
        events.emit_with(EventKind::Landed, lands, block.support);
    }
    leave_world(block, range, events);
}

#[inline(always)]
fn leave_world(block: &mut Block, range: Lanes, events: &mut EventSink) {
    let outside = block.is(Status::ALIVE) & block.body().is_outside(range);
    if outside.any() {
        events.emit(EventKind::LeftWorld, outside);
        block.kill(outside);
    }
}
