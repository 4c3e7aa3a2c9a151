//! Velocities for bodies that touch each other.
//!
//! Bodies meet as boxes, so a contact between two ties their velocities along one axis. First the
//! speeds that obstacles force on each body are passed along the contacts, both ways, until nothing
//! changes. That is all of a push, and shows whether there is room. Then the bodies make a `choice`
//! within those bounds.

use super::body::{Choice, Status};
use super::contact::{Contact, Mode};
use super::island::Change;
use super::limits::{Cause, Limit, least_speed};
use super::vector::{DVec2, Direction};
use super::{SLACK, Solver};

/// A bound only grows when a faster push arrives. A body that has seen this many in one pass is in
/// a loop of wedges, each of which drives the next a little faster.
const MAX_UPDATES_PER_BODY: usize = 256;

/// What is known of a body's speed in each direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    /// The least that its contacts along that axis allow.
    pub limits: [(f64, Cause); 4],
    /// The least that all its contacts allow together, and the one or two that decide it.
    pub least: [(f64, [Cause; 2]); 4],
}

impl Bounds {
    pub const NONE: Self = Self {
        limits: [(f64::NEG_INFINITY, Cause::None); 4],
        least: [(f64::NEG_INFINITY, [Cause::None; 2]); 4],
    };

    /// Returns whether the limit is stricter than before.
    pub(super) fn raise(&mut self, direction: Direction, speed: f64, cause: Cause) -> bool {
        let limit = &mut self.limits[direction as usize];
        let is_stricter = speed > limit.0 + SLACK;
        if is_stricter {
            *limit = (speed, cause);
        }
        is_stricter
    }
}

impl Solver<'_> {
    /// The velocity that a body would have if nothing were in its way.
    pub(super) fn wish(&self, index: usize) -> DVec2 {
        let body = &self.bodies[index];
        let mut ride = body.carrier.map_or(DVec2::ZERO, |at| self.bodies[at].next_velocity);
        let push = f64::from(body.def.push);
        ride.x += push - ride.x.clamp(push.min(0.0), push.max(0.0));
        ride + body.def.motion.into() + self.new_fall(index)
    }

    /// Works out what is forced on each member, and relieves any that has no velocity left.
    pub(super) fn pass_bounds(&mut self) -> Change {
        if !self.pass_bounds_among(true) {
            return Change::Bodies;
        } else if !self.find_conflicts(true) {
            return Change::None;
        }
        // Chains with no player go first: a lost crate may leave room for the players.
        let count = self.island.iter().filter(|&&index| self.bodies[index].def.is_crate()).count();
        if 0 < count && count < self.island.len() {
            if !self.pass_bounds_among(false) {
                return Change::Bodies;
            } else if !self.find_conflicts(false) {
                self.pass_bounds_among(true);
                self.find_conflicts(true);
            }
        }
        self.relieve()
    }

    /// Returns false if a body has stalled.
    fn pass_bounds_among(&mut self, players_too: bool) -> bool {
        for member in 0..self.island.len() {
            let index = self.island[member];
            let bounds = self.own_bounds(index);
            let body = &mut self.bodies[index];
            let takes_part = players_too || body.def.is_crate();
            body.narrowed = bounds;
            body.choice = if takes_part { Choice::Open } else { Choice::Made };
            if takes_part && !self.is_alone {
                self.enqueue(index);
            }
        }
        let has_settled = self.propagate();
        for &index in self.island.iter() {
            self.bodies[index].forced = self.bodies[index].narrowed;
        }
        has_settled
    }

    /// The limits along the axes from terrain, platforms, and crates outside the island that are
    /// forced to move as they do.
    fn own_bounds(&self, index: usize) -> Bounds {
        let mut bounds = Bounds::NONE;
        for (at, contact) in self.holding_contacts(index) {
            let direction = Direction::of(contact.normal);
            let speed = contact.normal.dot(self.velocity_of(&contact.pair));
            match contact.pair.body() {
                None if !contact.normal.is_slanted() => {
                    bounds.raise(direction, speed, Cause::Obstacle(at));
                }
                Some(other)
                    if !self.bodies[other].in_island
                        && self.bodies[other].forced.least[direction as usize].0
                            >= speed - SLACK =>
                {
                    bounds.raise(direction, speed, Cause::Body(other as u32, direction));
                }
                _ => {}
            }
        }
        bounds
    }

    /// Each with its index in the list of contacts.
    pub(super) fn holding_contacts(&self, index: usize) -> impl Iterator<Item = (u32, &Contact)> {
        let range = self.bodies[index].contacts.range();
        let contacts = (range.start as u32..).zip(&self.contacts[range]);
        contacts.filter(|(_, contact)| contact.mode == Mode::Holding)
    }

    /// Fills `self.limits` with all that holds a body, given the limits along the axes.
    pub(super) fn load_limits(&mut self, index: usize, along_axes: [(f64, Cause); 4]) {
        let mut limits = std::mem::take(self.limits);
        limits.clear();
        for (direction, (speed, cause)) in Direction::ALL.into_iter().zip(along_axes) {
            if speed > f64::NEG_INFINITY {
                limits.push(Limit::along(direction, speed, cause));
            }
        }
        let slanted = self.holding_contacts(index).filter(|(_, it)| it.normal.is_slanted());
        limits.extend(slanted.map(|(at, &Contact { pair, normal, .. })| {
            let velocity = self.velocity_of(&pair);
            // A one-way pushes only toward its own side, however steep it is. But one that turns comes to be
            // upright, and would throw a body along its whole face.
            let is_straight = pair.one_way && !pair.turns && velocity != DVec2::ZERO;
            let push = match is_straight {
                true => pair.face.normal().into(),
                false => self.settings.push_direction(normal),
            };
            Limit { normal, speed: normal.dot(velocity), push, cause: Cause::Obstacle(at) }
        }));
        *self.limits = limits;
    }

    pub(super) fn enqueue(&mut self, index: usize) {
        if !std::mem::replace(&mut self.bodies[index].is_queued, true) {
            self.queue.push_back(index);
        }
    }

    /// Passes bounds on from the bodies in the queue. Returns false if one has stalled.
    pub(super) fn propagate(&mut self) -> bool {
        let mut budget = MAX_UPDATES_PER_BODY * self.island.len();
        while let Some(index) = self.queue.pop_front() {
            self.bodies[index].is_queued = false;
            if budget == 0 {
                self.queue.drain(..).for_each(|other| self.bodies[other].is_queued = false);
                self.remove(index, Status::Stalled);
                return false;
            }
            budget -= 1;
            self.load_limits(index, self.bodies[index].narrowed.limits);
            // Limits that conflict would feed each other without end, so then only plain pushes pass.
            let is_slanted = self.limits.last().is_some_and(|limit| limit.normal.is_slanted());
            if is_slanted && super::limits::conflict(self.limits).is_some() {
                self.limits.retain(|limit| !limit.normal.is_slanted());
            }
            let least = Direction::ALL.map(|direction| least_speed(self.limits, direction));
            let known = &mut self.bodies[index].narrowed.least;
            for (known, least) in known.iter_mut().zip(least) {
                *known = if least.0 > known.0 + SLACK { least } else { *known };
            }
            let speeds = known.map(|(speed, _)| speed);
            self.pass_on(index, speeds);
        }
        true
    }

    /// Tells the bodies that this one touches how fast it comes toward them at the least.
    pub(super) fn pass_on(&mut self, index: usize, speeds: [f64; 4]) {
        for at in self.bodies[index].contacts.range() {
            let Contact { pair, normal, mode, .. } = self.contacts[at];
            let Some(other) = pair.body().filter(|_| mode == Mode::Holding) else { continue };
            let (direction, body) = (Direction::of(-normal), &mut self.bodies[other]);
            let cause = Cause::Body(index as u32, direction);
            if body.in_island
                && body.choice != Choice::Made
                && body.narrowed.raise(direction, speeds[direction as usize], cause)
            {
                self.enqueue(other);
            }
        }
    }
}
