//! One event: new velocities for a body, and for the bodies that it touches, which form its island.
//!
//! Players pass through each other, so one that nobody depends on is first tried alone, with the
//! crates that it touches going on as they are. A crowd against one crate then costs no more than
//! its size. The island is widened only if that player turns out to matter to a crate.

use super::body::Status;
use super::contact::{Contact, Mode};
use super::limits::Cause;
use super::vector::{DVec2, Direction};
use super::{SLACK, Solver};

/// Events of one body in one solve. Each step or new contact takes one, and each face that ends,
/// so this is enough for the top speed over 4 px stairs.
const MAX_EVENTS: u32 = 4096;

/// What has changed in an island, and so how much must be worked out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    None,
    /// A contact holds in another way.
    Contacts,
    /// A body has moved, or is gone.
    Bodies,
    /// A player that was tried alone needs the bodies that it touches.
    Island,
}

impl Solver<'_> {
    pub(super) fn handle_event(&mut self, index: usize) {
        let body = &mut self.bodies[index];
        body.next_event = f64::INFINITY;
        self.is_alone = !(body.def.is_crate() || body.is_depended_on);
        self.find_contacts(index);
        if self.time == 0.0 && self.is_idle(index) {
            return self.unscheduled.push(index);
        }

        self.join(index);
        let mut change = if self.count_event(index) { Change::Contacts } else { Change::Bodies };
        if !self.is_alone {
            change = Change::Island;
        }
        while change != Change::None {
            self.is_alone &= change != Change::Island && self.island.len() == 1;
            if change >= Change::Bodies {
                self.find_island();
            }
            change = self.pass_bounds();
            if change == Change::None {
                change = self.choose_velocities();
            }
            if change == Change::None {
                change = self.meet_pending_contacts();
            }
        }
        self.jumps.clear();
        self.commit();
    }

    /// Nothing moves it yet. Skipping such a body makes it the same whether or not it was given.
    fn is_idle(&self, index: usize) -> bool {
        let is_still = |contact: &Contact| {
            contact.pair.body.is_some() || self.velocity_of(&contact.pair) == DVec2::ZERO
        };
        self.wish(index) == DVec2::ZERO
            && self.contacts[self.bodies[index].contacts.range()].iter().all(is_still)
    }

    /// Returns whether the body had an event to spare. If not, it stalls.
    pub(super) fn count_event(&mut self, index: usize) -> bool {
        self.bodies[index].events += 1;
        let has_more = self.bodies[index].events <= MAX_EVENTS;
        if !has_more {
            self.remove(index, Status::Stalled);
        }
        has_more
    }

    /// Takes a body out of the solve, where it is now.
    pub(super) fn remove(&mut self, index: usize, status: Status) {
        self.rebase(index);
        let body = &mut self.bodies[index];
        (body.status, body.velocity, body.next_velocity) = (status, DVec2::ZERO, DVec2::ZERO);
    }

    pub(super) fn join(&mut self, index: usize) {
        let body = &mut self.bodies[index];
        if !body.in_island && body.is_active() {
            (body.in_island, body.is_involved) = (true, true);
            self.island.push(index);
        }
    }

    /// Finds the members' contacts anew. Those that they touch or carry join them.
    fn find_island(&mut self) {
        self.island.retain(|&index| {
            let body = &mut self.bodies[index];
            body.in_island = body.is_active();
            body.in_island
        });
        let mut next = 0;
        while let Some(&index) = self.island.get(next) {
            next += 1;
            self.find_contacts(index);
            if self.is_alone {
                return;
            }
            for at in self.bodies[index].contacts.range() {
                self.contacts[at].pair.body().into_iter().for_each(|other| self.join(other));
            }
            let mut rider = self.bodies[index].first_rider;
            while let Some(index) = rider {
                self.join(index);
                rider = self.bodies[index].next_rider;
            }
        }
        self.island.sort_unstable_by_key(|&index| self.bodies[index].def.key);
    }

    /// Whether the velocities as chosen take a body into what it touches.
    fn runs_into(&self, index: usize, contact: &Contact) -> bool {
        let motion = self.bodies[index].next_velocity - self.velocity_of(&contact.pair);
        contact.normals().all(|normal| normal.dot(motion) < -SLACK)
    }

    /// Looks at the contacts that were left out. Of those that a body runs into, the first becomes
    /// a step or holds; that may well turn it away from the others.
    fn meet_pending_contacts(&mut self) -> Change {
        let mut change = Change::None;
        for member in 0..self.island.len() {
            let index = self.island[member];
            let range = self.bodies[index].contacts.range();
            let is_outsider = |contact: &Contact| {
                contact.pair.body().is_some_and(|other| !self.bodies[other].in_island)
            };
            let contacts = &self.contacts[range.clone()];
            if contacts.iter().any(|it| is_outsider(it) && self.runs_into(index, it)) {
                return Change::Island;
            }
            // A corner does not hold with a face that the body is being pushed off the end of.
            let rounded = contacts.iter().enumerate().find_map(|(at, it)| {
                let motion = self.bodies[index].next_velocity - self.velocity_of(&it.pair);
                let is_pressed = it.mode == Mode::Holding && it.normal.dot(motion) <= SLACK;
                Some((at, it.second.filter(|face| is_pressed && face.dot(motion) > SLACK)?))
            });
            if let Some((at, face)) = rounded {
                self.hold(index, range.start + at, face, None);
                change = Change::Contacts;
                continue;
            }
            let is_met = |it: &Contact| it.mode == Mode::Pending && self.runs_into(index, it);
            if let Some(at) = contacts.iter().position(is_met) {
                change = self.meet(index, range.start + at);
                if change == Change::Bodies {
                    return change;
                }
            }
        }
        if change == Change::None {
            for member in 0..self.island.len() {
                if self.close_skin(self.island[member]) {
                    change = Change::Bodies;
                }
            }
        }
        change
    }

    fn meet(&mut self, index: usize, at: usize) -> Change {
        let contact @ Contact { pair, normal, .. } = self.contacts[at];
        if let Some(second) = contact.second {
            // Feet land on a corner. Otherwise the face holds that turns the body less.
            let motion = self.bodies[index].next_velocity - self.velocity_of(&pair);
            let rank = |normal: DVec2| {
                let is_ground = self.settings.is_walkable(normal)
                    || pair.body.is_some() && normal.x == 0.0
                    || pair.one_way && normal.y < 0.0;
                (is_ground, normal.dot(motion), normal.y.abs())
            };
            let (first, second) =
                if rank(second) > rank(normal) { (second, normal) } else { (normal, second) };
            self.hold(index, at, first, Some(second));
            return Change::Contacts;
        }

        let twin = pair.body().and_then(|other| Some((other, self.contact_between(other, index)?)));
        if self.step(index, at) || twin.is_some_and(|(other, at)| self.step(other, at)) {
            return Change::Bodies;
        }
        self.hold(index, at, normal, None);
        Change::Contacts
    }

    /// Gives the members their new velocities, and dissolves the island.
    fn commit(&mut self) {
        for member in 0..self.island.len() {
            let index = self.island[member];
            if self.island.len() > 1 && self.bodies[index].def.is_crate() {
                let velocity = self.best_velocity(index, self.bodies[index].forced.limits);
                self.bodies[index].unhindered = velocity.unwrap_or_default();
            }
        }
        for member in 0..self.island.len() {
            let index = self.island[member];
            if self.bodies[index].next_velocity != self.bodies[index].velocity {
                self.rebase(index);
            }
            let is_depended_on = !self.is_alone && self.holds_a_crate(index);
            let body = &mut self.bodies[index];
            (body.velocity, body.is_depended_on) = (body.next_velocity, is_depended_on);
            (body.in_island, body.next_event) = (false, f64::INFINITY);
        }
        self.unscheduled.append(self.island);
    }

    /// Whether a player pushes or stops any crate, or is the reason why one cannot give way.
    fn holds_a_crate(&self, index: usize) -> bool {
        let body = &self.bodies[index];
        let holds = |contact: &Contact| {
            let Some(other) = contact.pair.body() else { return false };
            let (theirs, away) = (&self.bodies[other], -contact.normal);
            let direction = Direction::of(away);
            let cause = theirs.forced.limits[direction as usize].1;
            contact.mode == Mode::Holding
                && away.dot(theirs.next_velocity - body.next_velocity) <= SLACK
                && (away.dot(theirs.next_velocity - theirs.unhindered) > SLACK
                    || away.dot(theirs.next_velocity - self.wish(other)) > SLACK
                    || cause == Cause::Body(index as u32, direction))
        };
        !body.def.is_crate() && self.contacts[body.contacts.range()].iter().any(holds)
    }
}
