//! The slip: a body goes round an edge, in no time, where that saves it from a crush.

use super::contact::{Contact, Pair};
use super::geometry::Relative;
use super::island::Change;
use super::shove::Shove;
use super::vector::{DVec2, Direction};
use super::{SLACK, Solver, TOUCH};
use crate::api::LegKind;

/// One way for a body of a witness to go round the edge of a contact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slip {
    body: usize,
    contact: usize,
    /// Zero if it is at the edge already, so that the other face can hold instead.
    motion: DVec2,
}

/// An instant move, as it is needed to take it back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jump {
    pub body: usize,
    /// Set if it is a slip.
    pub slip: Option<Direction>,
    /// The body's `shift` and `slipped` before it.
    pub before: [DVec2; 2],
}

impl Solver<'_> {
    /// How far along `direction` a body must go for the place beyond a face to be free, given that
    /// `distance` takes it to the end of that face. Where another face `blocks` it there, as at a
    /// seam, it must go `farther`. All that may come to no more than `step_height`.
    pub(super) fn way_round(
        &self,
        index: usize,
        normal: DVec2,
        direction: DVec2,
        mut distance: f64,
        blocks: impl Fn(&Pair, DVec2) -> bool,
        farther: impl Fn(&Pair, &Relative, DVec2) -> Option<f64>,
    ) -> Option<f64> {
        while distance <= self.settings.step + TOUCH {
            let mut more = 0f64;
            for pair in self.pairs[self.bodies[index].pairs.range()].iter() {
                let relative = self.relative(index, pair).shifted(direction * distance);
                let separation = relative.separation();
                let is_beyond = |face: DVec2| face.dot(normal) > 0.0 && blocks(pair, face);
                if separation.gap.abs() <= TOUCH
                    && !pair.one_way
                    && self.exists(pair)
                    && separation.normals().all(is_beyond)
                {
                    more = more.max(farther(pair, &relative, separation.normal)?);
                }
            }
            if more <= TOUCH {
                return Some(distance);
            }
            distance += more;
        }
        None
    }

    /// Makes the shortest slip that any body of the witness is free to make.
    pub(super) fn slip(&mut self, pass: u32) -> Change {
        self.slips.clear();
        for link in 0..self.witness.len() {
            let (body, at) = (self.witness[link].body, self.witness[link].contact);
            self.find_slips(body, at);
            let Some(other) = self.contacts[at].pair.body() else { continue };
            if let Some(twin) = self.contact_between(other, body) {
                self.find_slips(other, twin);
            } else if !self.bodies[other].in_island && self.is_near_an_end(body, at) {
                // The other does not know of a player that is tried alone, and may be the one that can slip.
                return Change::Island;
            }
        }
        if self.slips.iter().any(|slip| !self.bodies[slip.body].in_island) {
            return Change::Island;
        }
        self.slips.sort_unstable_by(|a, b| {
            let rank = |Slip { body, motion, contact }: &Slip| {
                // Lengths that differ by rounding alone are a tie: up goes first, then left.
                let length = (motion.longest() / TOUCH).round() as u64;
                (length, Direction::of(*motion) as u8, self.bodies[*body].def.key, *contact)
            };
            rank(a).cmp(&rank(b))
        });

        for at in 0..self.slips.len() {
            let Slip { body, contact, motion } = self.slips[at];
            if let Some(second) = self.contacts[contact].second.filter(|_| motion == DVec2::ZERO) {
                self.hold(body, contact, second, None);
                self.bodies[body].changed_in = pass;
                return Change::Contacts;
            }
            let shove = Shove { pass, ..Shove::new(LegKind::Slip, motion) };
            if self.shove(body, &shove).is_ok() {
                return Change::Bodies;
            }
        }
        Change::None
    }

    /// Whether a body is within `step_height` of either end of a face along an axis.
    fn is_near_an_end(&self, index: usize, at: usize) -> bool {
        let Contact { pair, normal, .. } = self.contacts[at];
        let (relative, along) = (self.relative(index, &pair), normal.perpendicular());
        relative.exit(along).0.min(relative.exit(-along).0) <= self.settings.step + TOUCH
    }

    /// A witness remains, so the last slip among its bodies was in vain. Returns whether there is one.
    pub(super) fn rule_out_last_slip(&mut self, pass: u32) -> bool {
        let slips = self.witness.iter().filter_map(|link| {
            let at = self.bodies[link.body].last_slip;
            let jump = self.jumps.get(at).filter(|jump| jump.body == link.body)?;
            Some((at, link.body, jump.slip?))
        });
        let Some((_, index, direction)) = slips.max_by_key(|slip| slip.0) else { return false };
        let body = &mut self.bodies[index];
        (body.failed_slips[direction as usize], body.changed_in) = (true, pass);
        true
    }

    /// Puts the island back as it was before the first slip of this event.
    pub(super) fn take_back_slips(&mut self) {
        if let Some(log) = &mut self.log {
            let mut left = self.jumps.len();
            for at in (0..log.legs.len()).rev() {
                if left > 0 && log.legs[at].1 != LegKind::Steady {
                    log.legs.remove(at);
                    left -= 1;
                }
            }
        }
        while let Some(Jump { body: index, before, .. }) = self.jumps.pop() {
            let body = &mut self.bodies[index];
            [body.shift, body.slipped] = before;
            self.announce(index, DVec2::ZERO);
        }
    }

    fn find_slips(&mut self, body: usize, at: usize) {
        let Contact { pair, normal, second, .. } = self.contacts[at];
        if second.is_some() {
            self.slips.push(Slip { body, contact: at, motion: DVec2::ZERO });
        }
        // At a corner that has changed its face already, the first face still leads round an edge.
        let faces = self.relative(body, &pair).separation();
        let first = faces.normals().find(|&it| it != normal).filter(|_| second.is_none());
        for face in std::iter::once(normal).chain(faces.second.and(first)) {
            self.find_slips_along(body, at, face);
        }
    }

    fn find_slips_along(&mut self, body: usize, at: usize, normal: DVec2) {
        let (pair, along) =
            (self.contacts[at].pair, normal.perpendicular() * (1.0 / normal.longest()));
        for direction in [along, -along] {
            let relative = self.relative(body, &pair);
            let distance = relative.exit(direction).0;
            // A round head whose very top is under a corner rolls off it, once it is past at all.
            if relative.is_at_end(normal, direction) {
                let motion = direction * self.settings.unit;
                let is_new = self.may_slip(body, motion);
                self.slips.extend(is_new.then_some(Slip { body, contact: at, motion }));
            }
            if distance > 0.0 && distance <= self.settings.step + TOUCH {
                let motion = self.slip_motion(body, (pair, normal), direction, distance);
                self.slips.extend(motion.map(|motion| Slip { body, contact: at, motion }));
            }
        }
    }

    fn slip_motion(
        &mut self,
        index: usize,
        (pair, normal): (Pair, DVec2),
        along: DVec2,
        edge: f64,
    ) -> Option<DVec2> {
        let own_speed = match pair.body() {
            Some(other) => self.bodies[other].forced.least[Direction::of(normal) as usize].0,
            None => normal.dot(self.velocity_of(&pair)),
        } - 2.0 * SLACK;
        // Beyond the edge, a face is in the way if it comes on faster than the body can give way. Whether a
        // body there gives way shows only after the slip.
        self.cover(index, DVec2::ZERO);
        self.load_limits(index, self.bodies[index].forced.limits);
        let opposite = self.limits.iter().filter(|limit| (limit.normal + normal).longest() < TOUCH);
        let bearable = opposite.fold(own_speed, |least, limit| least.min(-limit.speed));
        let blocks = |pair: &Pair, face: DVec2| {
            pair.body.is_none() && face.dot(self.velocity_of(pair)) > bearable + SLACK
        };
        let farther = |_: &Pair, relative: &Relative, _| Some(relative.exit(along).0);
        let motion = along * self.way_round(index, normal, along, edge, blocks, farther)?;
        self.may_slip(index, motion).then_some(motion)
    }

    /// The sum of a body's slips at this moment.
    pub(super) fn slipped(&self, index: usize) -> DVec2 {
        let body = &self.bodies[index];
        if body.since == self.time { body.slipped } else { DVec2::ZERO }
    }

    /// The slips of one moment never turn back, and add up to no more than one.
    fn may_slip(&self, index: usize, motion: DVec2) -> bool {
        let (body, before) = (&self.bodies[index], self.slipped(index));
        let has_failed =
            body.since == self.time && body.failed_slips[Direction::of(motion) as usize];
        let is_short = (before + motion).longest() <= self.settings.step + TOUCH;
        is_short && before.dot(motion) >= 0.0 && !has_failed
    }
}
