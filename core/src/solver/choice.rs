//! The members of an island choose their velocities in turn, within the bounds that `chain` has found.
//! Each choice is passed on to the others as a further bound. The order is:
//!
//! 1. those whom `slanted` faces push;
//! 2. players in the air;
//! 3. the rest.
//!
//! But a body always chooses after those that carry or lift it, and those in its way that it must not push.

use super::body::{Choice, Status};
use super::contact::{Contact, Mode};
use super::island::Change;
use super::limits::{Cause, nearest};
use super::vector::{DVec2, Direction};
use super::{SLACK, Solver};

/// How often the members of an island may choose again in one pass.
const MAX_CLAIMS: u32 = 16;

/// Why the members of an island could not all choose.
enum Failure {
    /// The choices so far leave this body no velocity.
    NoRoom(usize),
    /// One has reached a limit, and is gone.
    Stalled,
}

impl Solver<'_> {
    /// Gives each member its next velocity. The bounds along the axes do not show all that slanted faces
    /// need, so the first choices may leave a later body none. That body then claims the room that it
    /// needs, and all choose again.
    pub(super) fn choose_velocities(&mut self) -> Change {
        let mut claims = 0..MAX_CLAIMS;
        loop {
            match self.choose_in_turn() {
                Ok(()) => {
                    self.relax();
                    return Change::None;
                }
                Err(Failure::NoRoom(index))
                    if claims.next().is_some() && self.claim_room(index) => {}
                Err(Failure::NoRoom(index)) => {
                    self.remove(index, Status::Stalled);
                    return Change::Bodies;
                }
                Err(Failure::Stalled) => return Change::Bodies,
            }
            for member in 0..self.island.len() {
                let body = &mut self.bodies[self.island[member]];
                (body.narrowed, body.choice) = (body.forced, Choice::Open);
                self.enqueue(self.island[member]);
            }
        }
    }

    /// Forces on a body the least speeds that it needs, in the directions in which others have left it
    /// less. Returns whether that is anything new.
    fn claim_room(&mut self, index: usize) -> bool {
        self.load_limits(index, self.bodies[index].forced.limits);
        let Some(velocity) = nearest(self.limits, self.wish_between_walls(index)) else {
            return false;
        };
        let (body, mut is_new) = (&mut self.bodies[index], false);
        for direction in Direction::ALL {
            let speed = direction.vector().dot(velocity);
            let room = -body.narrowed.limits[direction.opposite() as usize].0;
            is_new |= speed > room + SLACK && body.forced.raise(direction, speed, Cause::None);
        }
        is_new
    }

    fn choose_in_turn(&mut self) -> Result<(), Failure> {
        self.pass_on_choices()?;
        for member in 0..self.island.len() {
            self.pass_on_push(self.island[member]);
            self.pass_on_choices()?;
        }
        // A slanted face leaves a choice of how to give way, and the pusher chooses first. Players
        // in the air are next: they are nobody's load, so a crate that rises by its carry stops at
        // them.
        for turn in 0..3 {
            for member in 0..self.island.len() {
                let index = self.island[member];
                let body = &self.bodies[index];
                let is_next = body.choice != Choice::Made
                    && match turn {
                        0 => self.is_alone || self.slanted_pushes(index).next().is_some(),
                        1 => !body.may_be_load(),
                        _ => true,
                    };
                if is_next {
                    self.choose_from(index)?;
                }
            }
        }
        Ok(())
    }

    /// Chooses for a body, after those that carry or lift it, and those that it must not push.
    fn choose_from(&mut self, first: usize) -> Result<(), Failure> {
        self.stack.clear();
        self.stack.push(first);
        while let Some(&index) = self.stack.last() {
            if self.bodies[index].choice == Choice::Made {
                self.stack.pop();
                continue;
            }
            self.bodies[index].choice = Choice::Waiting;
            let is_open = |&other: &usize| {
                self.bodies[other].in_island && self.bodies[other].choice == Choice::Open
            };
            let under = self.holding_contacts(index).filter(|(_, it)| it.normal == DVec2::UP);
            let lifters = under.filter_map(|(_, it)| it.pair.body()).filter(|&under| {
                self.lifts(under, index)
                    || [under, index].iter().all(|&it| self.bodies[it].may_be_load())
            });
            let first = self.bodies[index].carrier.into_iter().chain(lifters).find(is_open);
            if let Some(first) = first {
                self.stack.push(first);
                continue;
            }

            let mut limits = self.bodies[index].narrowed.limits;
            let mut velocity = self.best_velocity(index, limits).ok_or(Failure::NoRoom(index))?;
            self.bodies[index].next_velocity = velocity;
            if self.is_alone {
                self.bodies[index].choice = Choice::Made;
                return Ok(());
            }
            self.pass_on(index, self.pushed_speeds(index, velocity));
            self.pass_on_choices()?;
            let depth = self.stack.len();
            let is_walled = self.find_walls(index, &mut limits);
            if self.stack.len() > depth {
                continue;
            } else if is_walled {
                velocity = self.best_velocity(index, limits).unwrap_or(velocity);
            }

            let body = &mut self.bodies[index];
            (body.next_velocity, body.choice) = (velocity, Choice::Made);
            self.pass_on(index, Direction::ALL.map(|direction| direction.vector().dot(velocity)));
            self.pass_on_choices()?;
        }
        Ok(())
    }

    fn pass_on_choices(&mut self) -> Result<(), Failure> {
        self.propagate().then_some(()).ok_or(Failure::Stalled)
    }

    /// Finds the bodies that this one is heading for and must not push. Those that can choose first
    /// go on the stack. Those that wait for this one become limits, at the speed at which they mean to go
    /// away; so opposed carries both stop. Returns whether there are such.
    fn find_walls(&mut self, index: usize, limits: &mut [(f64, Cause); 4]) -> bool {
        let (velocity, mut is_walled) = (self.bodies[index].next_velocity, false);
        let pushes = self.pushes_on(index, velocity);
        for at in self.bodies[index].contacts.range() {
            let Contact { pair, normal, mode, .. } = self.contacts[at];
            let Some(other) = pair.body().filter(|_| mode == Mode::Holding) else { continue };
            let (toward, body) = (Direction::of(-normal), &self.bodies[other]);
            let moves_it = pushes[toward as usize]
                || toward == Direction::Up && self.lifts(index, other)
                || body.carrier == Some(index);
            if moves_it || body.choice == Choice::Made || normal.dot(velocity) >= -SLACK {
                continue;
            } else if !self.waits(other) {
                self.stack.push(other);
            } else {
                let (least, own) = (body.narrowed.least[toward as usize].0, body.narrowed.limits);
                let is_carry_known = body.carrier.is_none_or(|it| !self.waits(it));
                let meant = self.best_velocity(other, own).filter(|_| is_carry_known);
                let away = meant.map_or(0.0, |it| toward.vector().dot(it)).max(least).max(0.0);
                let limit = &mut limits[toward.opposite() as usize].0;
                *limit = limit.max(-away);
                is_walled = true;
            }
        }
        is_walled
    }

    /// Whether a body's carry takes along another that is on top of it.
    fn lifts(&self, index: usize, other: usize) -> bool {
        self.bodies[index].def.is_solid && self.bodies[other].may_be_load()
    }

    /// Whether a body, or one that it rides, is waiting for another's choice.
    fn waits(&self, index: usize) -> bool {
        let mut next = Some(&self.bodies[index]);
        while let Some(body) = next.filter(|it| it.in_island && it.choice == Choice::Open) {
            next = body.carrier.map(|carrier| &self.bodies[carrier]);
        }
        next.is_some_and(|body| body.choice == Choice::Waiting)
    }

    pub(super) fn best_velocity(
        &mut self,
        index: usize,
        along_axes: [(f64, Cause); 4],
    ) -> Option<DVec2> {
        self.load_limits(index, along_axes);
        let wish = self.wish(index);
        let velocity = nearest(self.limits, wish)?;
        Some(self.follow_ground(index, wish, velocity).unwrap_or(velocity))
    }
}
