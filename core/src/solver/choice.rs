//! The members of an island choose their velocities in turn, within the bounds that `chain` has found.
//! Each choice is passed on to the others as a further bound. A bound may prove stricter than the
//! velocities that are chosen later, so at the end each body takes up the room that is left.

use super::body::{Choice, Status};
use super::chain::Bounds;
use super::contact::{Contact, Mode, Pair};
use super::island::Change;
use super::limits::{Cause, clamp_on_line, nearest};
use super::vector::{DVec2, Direction};
use super::{SLACK, Solver, TOUCH};
use crate::api::{Side, Vec2};

/// How often the members of an island may choose again in one pass.
const MAX_CLAIMS: u32 = 16;

/// How often, on average, a member may take up room. The velocities are allowed ones wherever that stops.
const MAX_RELAXATIONS: usize = 64;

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

    /// Gauss-Seidel: each member chooses again with its neighbours' velocities as they are, until none
    /// changes. Only a real contact then keeps a body from its wish.
    fn relax(&mut self) {
        if self.island.len() < 2 {
            return;
        }
        (0..self.island.len()).for_each(|member| self.enqueue(self.island[member]));
        let mut budget = MAX_RELAXATIONS * self.island.len();
        while let Some(index) = self.queue.pop_front() {
            self.bodies[index].is_queued = false;
            let before = self.bodies[index].next_velocity;
            if budget == 0 || !self.bodies[index].in_island {
                continue;
            }
            budget -= 1;
            let is_held = self.hold_again(index);
            if before == self.wish(index) && !is_held {
                continue;
            }
            let velocity = self.velocity_among_others(index).unwrap_or(before);
            if (velocity - before).longest() > TOUCH {
                self.bodies[index].next_velocity = velocity;
                self.for_each_dependant(index, Self::enqueue);
            }
        }
    }

    /// The best for a body, if the others keep the velocities that they have chosen.
    fn velocity_among_others(&mut self, index: usize) -> Option<DVec2> {
        let mut bounds = Bounds::NONE;
        for (_, &Contact { pair, normal, .. }) in self.holding_contacts(index) {
            if !normal.is_slanted() {
                let speed = normal.dot(self.velocity_of(&pair));
                bounds.raise(Direction::of(normal), speed, Cause::None);
            }
        }
        self.best_velocity(index, bounds.limits)
    }

    /// A one-way that let a body go holds it after all, if the others now leave room for that. Returns
    /// whether any does.
    fn hold_again(&mut self, index: usize) -> bool {
        let mut is_held = false;
        for at in self.bodies[index].contacts.range() {
            let Contact { pair, normal, mode, .. } = self.contacts[at];
            if mode == Mode::Released && self.settings.holds(&pair, normal) {
                self.contacts[at].mode = Mode::Holding;
                match self.velocity_among_others(index) {
                    Some(_) => is_held = true,
                    None => self.contacts[at].mode = Mode::Released,
                }
            }
        }
        is_held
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

    /// The normal and the speed of each slanted face that comes toward a body.
    fn slanted_pushes(&self, index: usize) -> impl Iterator<Item = (DVec2, f64)> {
        let faces = self.holding_contacts(index).filter(|(_, it)| it.normal.is_slanted());
        faces.filter_map(|(_, it)| {
            let speed = it.normal.dot(self.velocity_of(&it.pair));
            (speed > SLACK).then_some((it.normal, speed))
        })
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

    /// Passes on the push that slanted faces give a body, before those whom it pushes can choose.
    fn pass_on_push(&mut self, index: usize) {
        if self.is_alone || self.slanted_pushes(index).next().is_none() {
            return;
        }
        // Its wish depends on its carriers'. States that the host sets can make a ring of those.
        let carrier_of =
            |at: &usize| self.bodies[*at].carrier.filter(|&it| self.bodies[it].in_island);
        let carriers = std::iter::successors(carrier_of(&index), carrier_of);
        self.stack.clear();
        self.stack.extend(carriers.take(self.island.len()));
        while let Some(carrier) = self.stack.pop() {
            let ride = self.best_velocity(carrier, self.bodies[carrier].narrowed.limits);
            self.bodies[carrier].next_velocity = ride.unwrap_or_default();
        }
        if let Some(velocity) = self.best_velocity(index, self.bodies[index].narrowed.limits) {
            self.pass_on(index, self.pushed_speeds(index, velocity));
        }
    }

    /// The directions in which slanted faces push a body at this velocity: the larger axis of each one's
    /// push, and that of their sum.
    fn pushes_on(&self, index: usize, velocity: DVec2) -> [bool; 4] {
        let mut ways = [false; 4];
        for (normal, _) in
            self.slanted_pushes(index).filter(|it| it.0.dot(velocity) <= it.1 + SLACK)
        {
            ways[Direction::of(self.settings.push_direction(normal)) as usize] = true;
            // What level faces and walls add is no part of it.
            let sum = velocity - self.wish_between_walls(index);
            ways[Direction::of(sum) as usize] |= sum.longest() > SLACK;
        }
        ways
    }

    /// How fast slanted faces push a body in each direction. One that its carry outruns would push it as soon
    /// as another body held it back, so that counts too.
    fn pushed_speeds(&self, index: usize, velocity: DVec2) -> [f64; 4] {
        let pushes = self.pushes_on(index, velocity);
        let mut speeds = Direction::ALL.map(|way| match pushes[way as usize] {
            true => way.vector().dot(velocity),
            false => f64::NEG_INFINITY,
        });
        for (normal, speed) in self.slanted_pushes(index) {
            let way = Direction::of(self.settings.push_direction(normal));
            let lead = (normal.dot(velocity) - speed) / normal.dot(way.vector());
            if lead > SLACK {
                speeds[way as usize] = speeds[way as usize].max(way.vector().dot(velocity) - lead);
            }
        }
        speeds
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

    /// Whether a body that goes at `velocity` stays on this ground where it slopes away. It may have landed
    /// on it within the tick. Ground that sinks takes along only those whom it carries.
    pub(super) fn follows(&self, index: usize, ground: &Pair, velocity: DVec2) -> bool {
        let def = &self.bodies[index].def;
        // A carry is straight, and may leave the arc of ground that turns.
        let is_ridden = ground.turns && ground.key == def.support && def.motion != Vec2::ZERO;
        let keeps_up = is_ridden || velocity.y >= self.velocity_of(ground).y - SLACK;
        let is_ground = ground.body.is_none() && ground.face == Side::Top;
        def.follows_ground && keeps_up && is_ground
    }

    /// The velocity that keeps a body on ground that goes downhill, unless that would need a
    /// harder push sideways than leaving the ground does.
    fn follow_ground(&self, index: usize, wish: DVec2, velocity: DVec2) -> Option<DVec2> {
        let body = &self.bodies[index];
        let mut highest = None::<(f64, DVec2, DVec2)>;
        for contact in self.contacts[body.contacts.range()].iter() {
            let ground = self.velocity_of(&contact.pair);
            for normal in contact.normals().filter(|&normal| self.settings.is_walkable(normal)) {
                let along = DVec2::new(1.0, normal.x / -normal.y) * (velocity.x - ground.x);
                // At a corner, a face is ahead if going along it does not go round the other.
                let is_ahead = contact.normals().all(|other| other.dot(along) <= SLACK);
                let counts =
                    contact.mode != Mode::Released && self.follows(index, &contact.pair, velocity);
                let fall = ground.y + along.y;
                if is_ahead && counts && highest.is_none_or(|highest| fall < highest.0) {
                    highest = Some((fall, normal, ground));
                }
            }
        }
        let (fall, normal, ground) = highest?;
        if fall <= velocity.y + SLACK {
            return None;
        }
        let on_ground = ground + DVec2::new(1.0, normal.x / -normal.y) * (wish.x - ground.x);
        let followed = clamp_on_line(self.limits, on_ground, normal).ok()?;
        let keeps_pace = (followed.x - wish.x).abs() <= (velocity.x - wish.x).abs() + SLACK;
        let keeps_heading = (followed.x - ground.x) * (velocity.x - ground.x) >= 0.0;
        (keeps_pace && keeps_heading).then_some(followed)
    }
}
