//! Staying on ground that goes downhill.

use super::contact::{Mode, Pair};
use super::geometry::Separation;
use super::limits::clamp_on_line;
use super::shove::{Moves, Shove};
use super::vector::DVec2;
use super::{SLACK, Solver, TOUCH};
use crate::api::{LegKind, Side, Vec2};

impl Solver<'_> {
    /// The walkable ground that a body touches, or is no more than a skin above.
    pub(super) fn grounds(&self, index: usize) -> impl Iterator<Item = (&Pair, Separation)> {
        let pairs = self.pairs[self.bodies[index].pairs.range()].iter();
        let near = pairs.map(move |pair| (pair, self.relative(index, pair).separation()));
        near.filter(|(pair, separation)| {
            pair.face == Side::Top
                && (-TOUCH..=self.settings.skin).contains(&separation.gap)
                && separation.normals().any(|normal| self.settings.is_walkable(normal))
        })
    }

    /// Whether a body that goes at `velocity` stays on this ground where it slopes away. It may have landed
    /// on it within the tick. Ground that sinks takes along only those whom it carries.
    fn follows(&self, index: usize, ground: &Pair, velocity: DVec2) -> bool {
        // A carry is straight, and may leave the arc of ground that turns.
        let keeps_up =
            self.rides_turn(index, ground) || velocity.y >= self.velocity_of(ground).y - SLACK;
        let is_ground = ground.body.is_none() && ground.face == Side::Top;
        self.bodies[index].def.follows_ground && keeps_up && is_ground
    }

    /// Whether the other of a pair is a turning platform that carries the body.
    pub(super) fn rides_turn(&self, index: usize, pair: &Pair) -> bool {
        let def = &self.bodies[index].def;
        pair.turns && pair.key == def.support && def.motion != Vec2::ZERO
    }

    /// The velocity that keeps a body on ground that goes downhill, unless that would need a
    /// harder push sideways than leaving the ground does.
    pub(super) fn follow_ground(
        &self,
        index: usize,
        wish: DVec2,
        velocity: DVec2,
    ) -> Option<DVec2> {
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

    /// A body rests a skin above a slope. Before it can follow that slope it is set down on it.
    pub(super) fn close_skin(&mut self, index: usize) -> bool {
        let body = &self.bodies[index];
        if !body.has_skin {
            return false;
        }
        let (mut drop, mut slides) = (f64::INFINITY, false);
        for (pair, separation) in self.grounds(index) {
            if separation.gap <= TOUCH {
                return false;
            }
            // The carry of a turning platform follows its ground already.
            let along = if self.rides_turn(index, pair) {
                self.wish(index)
            } else {
                self.velocity_of(pair)
            };
            slides |= !pair.is_box()
                && self.follows(index, pair, body.next_velocity)
                && (body.next_velocity.x - along.x).abs() > SLACK;
            let tops = separation.normals().filter(|&normal| self.settings.is_walkable(normal));
            drop = tops.fold(drop, |drop, normal| drop.min(separation.gap / -normal.y));
        }
        self.bodies[index].has_skin = !slides;
        slides && self.set_down(index, drop)
    }

    /// Lowers a body, and then its riders from the lowest up, unless something else holds them up.
    fn set_down(&mut self, first: usize, drop: f64) -> bool {
        let down = Shove::new(LegKind::Snap, DVec2::DOWN * drop);
        let down = Shove { moves: Moves::Nobody, one_ways: true, ..down };
        let mut has_moved = false;
        self.stack.clear();
        self.stack.push(first);
        while let Some(index) = self.stack.pop() {
            let body = &self.bodies[index];
            let rides = |carrier: usize| {
                let contact = self.contact_between(index, carrier);
                contact.is_some_and(|at| self.contacts[at].normal == DVec2::UP)
            };
            // One who grabs a crate's side is carried by it too, and may be standing on another.
            let is_down = body.def.walk.is_some() && body.def.follows_ground;
            let stands = is_down && body.carrier.is_some_and(rides);
            if (index == first || body.is_active() && stands) && self.shove(index, &down).is_ok() {
                has_moved = true;
                if self.bodies[index].first_rider.is_none() {
                    continue;
                }
                let next = |&rider: &usize| self.bodies[rider].next_rider;
                self.stack.extend(std::iter::successors(self.bodies[index].first_rider, next));
                self.stack.sort_unstable_by(|&a, &b| {
                    let [a, b] = [a, b].map(|index| &self.bodies[index].def);
                    a.bounds.bottom.total_cmp(&b.bounds.bottom).then(b.key.cmp(&a.key))
                });
            }
        }
        has_moved
    }
}
