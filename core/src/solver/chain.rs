//! Velocities for bodies that touch each other.
//!
//! Bodies meet as boxes, so a contact between two ties their velocities along one axis. First the
//! speeds that obstacles force on each body are passed along the contacts, both ways, until nothing
//! changes. That is all of a push, and shows whether there is room. Then the bodies choose in turn
//! within those bounds, and each choice is passed on in the same way.

use super::body::{Choice, Status};
use super::contact::{Contact, Mode, Pair};
use super::island::Change;
use super::limits::{Cause, Limit, clamp_on_line, least_speed, nearest};
use super::vector::{DVec2, Direction};
use super::{SLACK, Solver};
use crate::api::Side;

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
    fn raise(&mut self, direction: Direction, speed: f64, cause: Cause) -> bool {
        let limit = &mut self.limits[direction as usize];
        let is_stricter = speed > limit.0 + SLACK;
        if is_stricter {
            *limit = (speed, cause);
        }
        is_stricter
    }
}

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
    fn holding_contacts(&self, index: usize) -> impl Iterator<Item = (u32, &Contact)> {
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
            // A one-way pushes only toward its own side, however steep it is.
            let is_straight = pair.one_way && velocity != DVec2::ZERO;
            let push = if is_straight {
                pair.face.normal().into()
            } else {
                self.settings.push_direction(normal)
            };
            Limit { normal, speed: normal.dot(velocity), push, cause: Cause::Obstacle(at) }
        }));
        *self.limits = limits;
    }

    fn enqueue(&mut self, index: usize) {
        if !std::mem::replace(&mut self.bodies[index].is_queued, true) {
            self.queue.push_back(index);
        }
    }

    /// Passes bounds on from the bodies in the queue. Returns false if one has stalled.
    fn propagate(&mut self) -> bool {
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
    fn pass_on(&mut self, index: usize, speeds: [f64; 4]) {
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

    /// Gives each member its next velocity. The bounds along the axes do not show all that slanted faces
    /// need, so the first choices may leave a later body none. That body then claims the room that it
    /// needs, and all choose again.
    pub(super) fn choose_velocities(&mut self) -> Change {
        let mut claims = 0..MAX_CLAIMS;
        loop {
            match self.choose_in_turn() {
                Ok(()) => return Change::None,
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
        (0..self.island.len()).for_each(|member| self.press_on_carrier(self.island[member]));
        if !self.propagate() {
            return Err(Failure::Stalled);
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

    /// The normal of each slanted face that comes toward a body, and the greatest speed that it keeps up
    /// with. A carry is rounded to the grid, so on a platform that turns it may be a little the faster.
    fn slanted_pushes(&self, index: usize) -> impl Iterator<Item = (DVec2, f64)> {
        let faces = self.holding_contacts(index).filter(|(_, it)| it.normal.is_slanted());
        faces.filter_map(|(_, it)| {
            let speed = it.normal.dot(self.velocity_of(&it.pair));
            let rounding = if it.pair.turns { self.settings.skin } else { SLACK };
            (speed > SLACK).then_some((it.normal, speed + rounding))
        })
    }

    /// Chooses for a body, after its carrier and the bodies that it must not push.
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
            if let Some(carrier) = self.bodies[index].carrier.filter(is_open) {
                self.stack.push(carrier);
                continue;
            }

            let mut limits = self.bodies[index].narrowed.limits;
            let mut velocity = self.best_velocity(index, limits).ok_or(Failure::NoRoom(index))?;
            self.bodies[index].next_velocity = velocity;
            if self.is_alone {
                self.bodies[index].choice = Choice::Made;
                return Ok(());
            }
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
            if !self.propagate() {
                return Err(Failure::Stalled);
            }
        }
        Ok(())
    }

    /// A carrier chooses before its riders, so a push down on a rider is passed on to it first.
    fn press_on_carrier(&mut self, index: usize) {
        let is_pressed = self.slanted_pushes(index).any(|(normal, _)| normal.y > 0.0);
        let carrier_of =
            |at: &usize| self.bodies[*at].carrier.filter(|&it| self.bodies[it].in_island);
        let Some(carrier) = carrier_of(&index).filter(|_| is_pressed) else { return };
        self.stack.clear();
        // States that the host sets can make a ring of carriers.
        self.stack.extend(std::iter::successors(Some(carrier), carrier_of).take(self.island.len()));
        while let Some(carrier) = self.stack.pop() {
            let ride = self.best_velocity(carrier, self.bodies[carrier].forced.limits);
            self.bodies[carrier].next_velocity = ride.unwrap_or_default();
        }
        if let Some(velocity) = self.best_velocity(index, self.bodies[index].forced.limits)
            && self.push_on(index, velocity) == Some(Direction::Down)
            && self.bodies[index].narrowed.raise(Direction::Down, velocity.y, Cause::None)
        {
            self.enqueue(index);
        }
    }

    /// The larger axis of the push that slanted faces give a body at this velocity. A face that
    /// only keeps up with the body would push as soon as anything held the body back.
    fn push_on(&self, index: usize, velocity: DVec2) -> Option<Direction> {
        let (normal, _) = self.slanted_pushes(index).find(|it| it.0.dot(velocity) <= it.1)?;
        // What level faces and walls add is no part of it.
        let change = velocity - self.wish_between_walls(index);
        let push =
            if change.longest() > SLACK { change } else { self.settings.push_direction(normal) };
        Some(Direction::of(push))
    }

    /// Its wish, within its limits along the axes.
    fn wish_between_walls(&self, index: usize) -> DVec2 {
        let ([up, left, right, down], wish) =
            (self.bodies[index].narrowed.limits, self.wish(index));
        DVec2::new(wish.x.max(right.0).min(-left.0), wish.y.max(down.0).min(-up.0))
    }

    /// Finds the bodies that this one is heading for and must not push. Those that can choose first
    /// go on the stack. Those that wait for this one become limits, at the speed at which they mean to go
    /// away; so opposed carries both stop. Returns whether there are such.
    fn find_walls(&mut self, index: usize, limits: &mut [(f64, Cause); 4]) -> bool {
        let (velocity, mut is_walled) = (self.bodies[index].next_velocity, false);
        let push = self.push_on(index, velocity);
        let lift = self.bodies[index].def.is_solid.then_some(Direction::Up);
        for at in self.bodies[index].contacts.range() {
            let Contact { pair, normal, mode, .. } = self.contacts[at];
            let Some(other) = pair.body().filter(|_| mode == Mode::Holding) else { continue };
            let (toward, body) = (Direction::of(-normal), &self.bodies[other]);
            let moves_it = [push, lift].contains(&Some(toward)) || body.carrier == Some(index);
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

    /// Whether a body stays on this ground where it falls away. One that began in the air is left
    /// where a moving crest lifted it.
    pub(super) fn follows(&self, index: usize, ground: &Pair) -> bool {
        let def = &self.bodies[index].def;
        let has_landed = def.walk.is_some() || self.velocity_of(ground) == DVec2::ZERO;
        def.follows_ground && has_landed && ground.body.is_none() && ground.face == Side::Top
    }

    /// The velocity that keeps a body on ground that goes downhill, unless that would need a
    /// harder push sideways than leaving the ground does.
    fn follow_ground(&self, index: usize, wish: DVec2, velocity: DVec2) -> Option<DVec2> {
        let body = &self.bodies[index];
        let mut highest = None::<(f64, DVec2, DVec2, f64)>;
        for contact in self.contacts[body.contacts.range()].iter() {
            let ground = self.velocity_of(&contact.pair);
            for normal in contact.normals().filter(|&normal| self.settings.is_walkable(normal)) {
                let along = DVec2::new(1.0, normal.x / -normal.y) * (velocity.x - ground.x);
                // At a corner, a face is ahead if going along it does not go round the other.
                let is_ahead = contact.normals().all(|other| other.dot(along) <= SLACK);
                let counts = contact.mode != Mode::Released && self.follows(index, &contact.pair);
                let fall = ground.y + along.y;
                // A carry is straight, and may leave the arc of ground that turns.
                let is_ridden = contact.pair.turns && body.def.walk.is_some();
                let least = if is_ridden { f64::MIN } else { ground.y };
                if is_ahead && counts && highest.is_none_or(|highest| fall < highest.0) {
                    highest = Some((fall, normal, ground, least));
                }
            }
        }
        let (fall, normal, ground, least) = highest?;
        if fall <= velocity.y.max(least) + SLACK {
            return None;
        }
        let on_ground = ground + DVec2::new(1.0, normal.x / -normal.y) * (wish.x - ground.x);
        let followed = clamp_on_line(self.limits, on_ground, normal).ok()?;
        let keeps_pace = (followed.x - wish.x).abs() <= (velocity.x - wish.x).abs() + SLACK;
        let keeps_heading = (followed.x - ground.x) * (velocity.x - ground.x) >= 0.0;
        (keeps_pace && keeps_heading).then_some(followed)
    }
}
