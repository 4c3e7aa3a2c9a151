//! The members of an island choose their velocities in turn, within the bounds that `chain` has found.
//! Each choice is passed on to the others as a further bound.

use super::body::{Choice, Status};
use super::contact::{Contact, Mode, Pair};
use super::island::Change;
use super::limits::{Cause, clamp_on_line, nearest};
use super::vector::{DVec2, Direction};
use super::{SLACK, Solver};
use crate::api::Side;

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
