//! One event: new velocities for a body, and for the bodies that it touches, which form its island.
//!
//! Players who are not solid pass through each other. So one that nobody depends on is first tried
//! alone, with the crates and solid players that it touches going on as they are. A crowd against one
//! crate then costs no more than its size. The island is widened only if that player turns out to matter.

use super::body::Status;
use super::contact::{Contact, Mode, Pair};
use super::limits::Cause;
use super::vector::{DVec2, Direction};
use super::{SLACK, Solver};

/// Events of one body in one solve. Each step or new contact takes one, and each face that ends,
/// so this is enough for the top speed over 4 px stairs.
const MAX_EVENTS: u32 = 4096;

/// An event works out its island again for each contact that changes. After this many passes for
/// each member, every further pass counts as an event, so that none goes on for ever.
const FREE_PASSES: usize = 16;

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
        self.is_alone = !(body.def.is_solid || body.is_depended_on);
        self.find_contacts(index);
        let is_outside = self.time_in_range(index) == 0.0;
        let is_first = !std::mem::replace(&mut self.bodies[index].has_had_event, true);
        if is_first && self.time == 0.0 && !is_outside && self.is_idle(index) {
            let moves = |it: &Pair| !it.is_box() && self.velocity_of(it) != DVec2::ZERO;
            let may_be_hit = self.pairs[self.bodies[index].pairs.range()].iter().any(moves);
            // One that rests a skin above a moving slope has to follow that.
            if !(may_be_hit && self.grounds(index).any(|(pair, _)| moves(pair))) {
                self.bodies[index].may_be_hit |= may_be_hit;
                return self.unscheduled.push(index);
            }
        }

        self.join(index);
        let mut change = if self.count_event(index) { Change::Contacts } else { Change::Bodies };
        if is_outside {
            self.remove(index, Status::Outside);
            change = Change::Bodies;
        }
        if !self.is_alone {
            change = Change::Island;
        }
        let mut passes = 0;
        while change != Change::None {
            passes += 1;
            if passes > FREE_PASSES * self.island.len()
                && let Some(&first) = self.island.first()
                && !self.count_event(first)
            {
                change = change.max(Change::Bodies);
            }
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
            && self.bodies[index].velocity == DVec2::ZERO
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
        // What it touched or carried has to go on without it.
        if body.in_island && !self.is_alone {
            self.join_neighbours(index);
        }
        if let Some(stepper) = self.bodies[index].blocks_step_of {
            self.schedule(stepper, self.time);
        }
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
            self.join_neighbours(index);
        }
        self.island.sort_unstable_by_key(|&index| self.bodies[index].def.key);
    }

    pub(super) fn join_neighbours(&mut self, index: usize) {
        self.for_each_dependant(index, Self::join);
    }

    /// Visits the bodies that this one touches or carries.
    pub(super) fn for_each_dependant(&mut self, index: usize, visit: fn(&mut Self, usize)) {
        for at in self.bodies[index].contacts.range() {
            self.contacts[at].pair.body().into_iter().for_each(|other| visit(self, other));
        }
        let mut rider = self.bodies[index].first_rider;
        while let Some(index) = rider {
            visit(self, index);
            rider = self.bodies[index].next_rider;
        }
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
            let is_met = |it: &Contact| it.mode == Mode::Pending && self.runs_into(index, it);
            if let Some((at, face)) = rounded {
                change = self.meet(index, range.start + at, face, None);
            } else if let Some(at) = contacts.iter().position(is_met) {
                let (face, second) = self.faces_in_order(index, &contacts[at]);
                change = self.meet(index, range.start + at, face, second);
            }
            if change == Change::Bodies {
                return change;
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

    /// Feet land on a corner, but a crate that slides toward one in the air meets its side. Otherwise
    /// the face that turns the body less comes first.
    fn faces_in_order(&self, index: usize, contact: &Contact) -> (DVec2, Option<DVec2>) {
        let &Contact { pair, normal, second, .. } = contact;
        let motion = self.bodies[index].next_velocity - self.velocity_of(&pair);
        let rank = |normal: DVec2| {
            let is_ground = self.settings.is_walkable(normal)
                || pair.body.is_some() && normal.x == 0.0
                || pair.one_way && self.settings.holds(&pair, normal);
            let is_side = self.is_falling(index) && normal.y == 0.0 && motion.y > 0.0;
            (is_side, is_ground, normal.dot(motion), normal.y.abs())
        };
        match second {
            Some(second) if rank(second) > rank(normal) => (second, Some(normal)),
            _ => (normal, second),
        }
    }

    /// A body runs into a face. One of the two steps onto the other, or else the face holds.
    fn meet(&mut self, index: usize, at: usize, face: DVec2, second: Option<DVec2>) -> Change {
        self.hold(index, at, face, second);
        let other = self.contacts[at].pair.body();
        let twin = other.and_then(|other| Some((other, self.contact_between(other, index)?)));
        let steps = self.step(index, at) || twin.is_some_and(|(other, at)| self.step(other, at));
        if steps { Change::Bodies } else { Change::Contacts }
    }

    /// Gives the members their new velocities, and dissolves the island.
    fn commit(&mut self) {
        for member in 0..self.island.len() {
            let index = self.island[member];
            if self.island.len() > 1 && self.bodies[index].def.is_solid {
                let velocity = self.best_velocity(index, self.bodies[index].forced.limits);
                self.bodies[index].unhindered = velocity.unwrap_or_default();
            }
        }
        for member in 0..self.island.len() {
            let index = self.island[member];
            if self.bodies[index].next_velocity != self.bodies[index].velocity {
                self.rebase(index);
            }
            let is_depended_on = !self.is_alone && self.holds_a_solid(index);
            let body = &mut self.bodies[index];
            (body.velocity, body.is_depended_on) = (body.next_velocity, is_depended_on);
            (body.in_island, body.next_event) = (false, f64::INFINITY);
        }
        self.unscheduled.append(self.island);
    }

    /// Whether a player pushes or stops any solid body, or is the reason why one cannot give way.
    fn holds_a_solid(&self, index: usize) -> bool {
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
        !body.def.is_solid && self.contacts[body.contacts.range()].iter().any(holds)
    }
}
