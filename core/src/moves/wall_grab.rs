//! `grab` latches onto a wall, which then carries the player; `up` and `down` climb it.

use super::{Pad, Plan, Turn};
use crate::EventKind;
use crate::collide::{Body, Sight, Stride, Walls};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{key, status};
use crate::tick::motion_of;

impl Turn<'_, '_> {
    pub(super) fn grab_wall(&mut self, pad: &Pad, walls: &Walls, agile: Mask) {
        let (left, right) = (!walls.left.has(key::NONE), !walls.right.has(key::NONE));
        let holds = self.block.is_in(status::WALL_GRAB);
        let free = !self.is_holding() & self.may_hold();
        let grabs = agile & self.tuning.wall_grab & pad.grab & (left | right) & free;
        if (grabs | holds).none() {
            return;
        }
        self.face(grabs, left & (!right | self.block.is(status::FACES_LEFT)));
        self.take_hold(grabs, status::WALL_GRAB);
        let wall = walls.on(self.block.is(status::FACES_LEFT));
        self.block.support.update((grabs | holds) & !wall.has(key::NONE), wall);
        self.log.note_with(EventKind::GrabbedWall, grabs, wall);
    }

    pub(super) fn climb_wall(&mut self, plan: &mut Plan) {
        let holds = self.block.is_in(status::WALL_GRAB);
        if holds.any() {
            let keeps = plan.pad.grab & self.tuning.wall_grab;
            self.let_go(holds & !keeps);
            self.let_go_if_torn_off(holds & keeps);
            let holds = self.block.is_in(status::WALL_GRAB);
            let speed = plan.pad.climb() * self.tuning.climb_speed + Lanes::ZERO;
            self.block.velocity.update(holds, Vector::vertical(speed));
            plan.extra = plan.extra.only(!holds);
        }
    }

    /// Leaning in keeps a climber on a slanted wall.
    #[inline(always)]
    pub(super) fn lean(&self) -> Lanes {
        (self.facing() * self.block.velocity.y.abs()).only(self.block.is_in(status::WALL_GRAB))
    }

    /// A wall lets go of a player rather than drag it into something.
    pub(super) fn let_go_if_torn_off(&mut self, lanes: Mask) {
        let block = &*self.block;
        let carried = block.previous + motion_of(self.scope.view, block.support);
        let torn_off = lanes & !block.position.eq(carried);
        self.let_go(torn_off);
        self.lock_holds(torn_off);
    }

    /// Ends the holds whose wall has run out, or is no longer there. At the top, a climber steps on.
    pub(super) fn keep_wall_or_ledge(&mut self, stopped_rising: Mask) {
        let hangs = self.block.is_in(status::LEDGE);
        let holds = hangs | self.block.is_in(status::WALL_GRAB);
        if holds.none() {
            return;
        }
        // A round head does not touch the corner that the hands hold.
        let body = self.block.body();
        let holder = Body { radius: body.radius.only(!hangs), ..body };
        let walls = self.scope.walls(&holder, Mask::NONE, holds);
        let lost = holds & walls.on(self.block.is(status::FACES_LEFT)).has(key::NONE);
        let on_top = lost & self.block.velocity.y.is_negative();
        if on_top.any() {
            let forward = Vector::horizontal(self.facing() * -self.block.velocity.y);
            let stride = Stride::new(Sight::ALL, self.scope.rules);
            self.block.position = self.scope.slide(&body, forward, stride, on_top).position;
        }
        self.log.note(EventKind::ClimbedLedge, on_top);
        self.take_hold(on_top, 0);
        self.let_go((lost | hangs & stopped_rising) & !on_top);
    }
}
