//! `grab` latches onto a wall, which then carries the player; `up` and `down` climb it.

use super::{ButtonState, PlayerBatch, Steering};
use crate::collide::{Body, SlideOptions, Walls};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Move, Status};
use crate::{EventKind, LegKind};

impl PlayerBatch<'_, '_> {
    pub(super) fn grab_wall(&mut self, buttons: &ButtonState, walls: &Walls, with_moves: Mask) {
        let (left, right) = (walls.left.is_some(), walls.right.is_some());
        let holds = self.block.is_in(Move::WallGrab);
        let free = !self.is_holding() & self.may_hold();
        let grabs = with_moves & self.tuning.wall_grab & buttons.grab & (left | right) & free;
        if (grabs | holds).none() {
            return;
        }
        self.face(grabs, left & (!right | self.block.is(Status::FACES_LEFT)));
        self.take_hold(grabs, Move::WallGrab);
        let wall = walls.on(self.block.is(Status::FACES_LEFT));
        self.block.support.update((grabs | holds) & wall.is_some(), wall);
        self.events.emit_with(EventKind::GrabbedWall, grabs, wall);
    }

    pub(super) fn climb_wall(&mut self, steering: &mut Steering) {
        let holds = self.block.is_in(Move::WallGrab);
        if holds.any() {
            let keeps = steering.buttons.grab & self.tuning.wall_grab;
            self.let_go(holds & !keeps);
            self.let_go_if_torn_off(holds & keeps);
            let holds = self.block.is_in(Move::WallGrab);
            let speed = steering.buttons.stick.y * self.tuning.climb_speed;
            let speed = self.candidates.rules.snap_speed(speed) + Lanes::ZERO;
            self.block.velocity.update(holds, Vector::vertical(speed));
            steering.extra = steering.extra.only(!holds);
        }
    }

    /// Leaning in keeps a climber on a slanted wall.
    #[inline(always)]
    pub(super) fn lean(&self) -> Lanes {
        (self.facing() * self.block.velocity.y.abs()).only(self.block.is_in(Move::WallGrab))
    }

    /// A wall lets go of a player rather than drag it into something.
    pub(super) fn let_go_if_torn_off(&mut self, lanes: Mask) {
        let block = &*self.block;
        let carried = block.previous + self.candidates.motion_of(block.support);
        let torn_off = lanes & !block.position.eq(carried);
        self.let_go(torn_off);
        self.lock_holds(torn_off);
    }

    /// Ends the holds whose wall has run out, or is no longer there. At the top, a climber steps on.
    pub(super) fn keep_wall_or_ledge(&mut self, stopped_rising: Mask) {
        let hangs = self.block.is_in(Move::Ledge);
        let holds = hangs | self.block.is_in(Move::WallGrab);
        if holds.none() {
            return;
        }
        // A round head does not touch the corner that the hands hold.
        let body = self.block.body();
        let holder = Body { radius: body.radius.only(!hangs), ..body };
        let walls = self.candidates.walls(&holder, Mask::NONE, holds);
        let lost = holds & walls.on(self.block.is(Status::FACES_LEFT)).is_none();
        let on_top = lost & self.block.velocity.y.is_negative();
        if on_top.any() {
            let forward = Vector::horizontal(self.facing() * -self.block.velocity.y);
            let options = SlideOptions { kind: LegKind::Mantle, ..SlideOptions::IN_AIR };
            self.block.position = self.candidates.slide(&body, forward, options, on_top).position;
        }
        self.events.emit(EventKind::ClimbedLedge, on_top);
        self.take_hold(on_top, Move::None);
        self.let_go((lost | hangs & stopped_rising) & !on_top);
    }
}
