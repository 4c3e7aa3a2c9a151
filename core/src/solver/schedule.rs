//! When a body's velocity must next be worked out: a contact begins, or it slides off a face.

use std::cmp::Reverse;

use super::contact::{Contact, Mode, Pair};
use super::vector::DVec2;
use super::{SLACK, Solver, TOUCH};

impl Solver<'_> {
    /// Gives a body an event at `time`, unless it has an earlier one or the solve is over by then.
    pub(super) fn schedule(&mut self, index: usize, time: f64) {
        let body = &mut self.bodies[index];
        if time < body.next_event.min(1.0) {
            body.next_event = time;
            // Times are never negative, so their bits sort as they do.
            self.events.push(Reverse((time.to_bits(), body.def.key, index)));
        }
    }

    /// An event of two bodies goes to the one with the greater key. That is the player, if there is
    /// one, who may be able to deal with it alone.
    fn schedule_pair(&mut self, index: usize, pair: &Pair, delay: f64) {
        let other = pair.body().filter(|_| pair.key > self.bodies[index].def.key);
        self.schedule(other.unwrap_or(index), self.time + delay);
    }

    pub(super) fn predict(&mut self, index: usize) {
        // A wedge may drive a body very fast, but not for long. So the ends of its contacts come
        // first, and bound the space that is searched.
        for at in self.bodies[index].contacts.range() {
            let contact = self.contacts[at];
            if contact.mode != Mode::Released && self.exists(&contact.pair) {
                let delay = self.contact_ends(index, &contact);
                self.schedule_pair(index, &contact.pair, delay);
            }
        }
        self.schedule(index, self.time + self.time_in_range(index));
        let body = &self.bodies[index];
        let (velocity, duration) = (body.velocity, body.next_event.min(1.0) - self.time);
        self.announce(index, velocity * duration);
        self.cover(index, velocity * duration);

        for at in self.bodies[index].pairs.range() {
            let pair = self.pairs[at];
            if pair.until < 1.0 && self.is_in_turn(index, &pair, velocity * duration) {
                self.schedule(index, pair.until);
            }
            let (relative, rest) = (self.relative(index, &pair), pair.until.min(1.0) - self.time);
            let motion = (velocity - self.velocity_of(&pair)) * rest;
            if let Some((share, _)) = relative.impact(motion).filter(|_| motion != DVec2::ZERO)
                && self.exists(&pair)
                && (share > 0.0 || !pair.one_way)
            {
                self.schedule_pair(index, &pair, share * rest);
            }
        }
    }

    /// How long until a body is a grid unit past the edge of the range.
    pub(super) fn time_in_range(&self, index: usize) -> f64 {
        let (body, edge) = (&self.bodies[index], self.settings.range + self.settings.unit);
        let corners = [body.def.bounds.position(), body.def.bounds.far_corner()];
        let [near, far] = corners.map(|corner| body.shift_at(self.time) + corner.into());
        let DVec2 { x, y } = body.velocity;
        let sides = [(-near.x, -x), (-near.y, -y), (far.x, x), (far.y, y)];
        let time = |(at, speed): (f64, f64)| match edge - at {
            room if room <= TOUCH => 0.0,
            room if room < speed => room / speed,
            _ => f64::INFINITY,
        };
        sides.into_iter().map(time).fold(f64::INFINITY, f64::min)
    }

    /// How long until a body that slides along a face comes to its end, or can step onto it.
    fn contact_ends(&mut self, index: usize, contact: &Contact) -> f64 {
        let motion = self.bodies[index].velocity - self.velocity_of(&contact.pair);
        let leaves = contact.normals().any(|normal| normal.dot(motion) > SLACK);
        if leaves || motion.longest() <= SLACK && contact.normal.x == 0.0 {
            return f64::INFINITY;
        }
        let relative = self.relative(index, &contact.pair);
        let (end, next_face) = relative.exit(motion);
        // Where a corner holds with a face that the body is leaving, it looks again just past the corner.
        let is_leaving = contact.mode == Mode::Holding && relative.radius == 0.0;
        let past_corner = if is_leaving { 32.0 * TOUCH / motion.longest() } else { f64::INFINITY };
        let mut delay = if end > 0.0 { end } else { past_corner };
        if relative.radius > 0.0 {
            // The head goes along a tangent, and is never more than two grid units off its arc.
            let overrun = (4.0 * self.settings.unit * relative.radius).sqrt();
            // Head on, a small turn of the tangent changes the path much, so it goes less far.
            let closing = contact.normal.dot(self.velocity_of(&contact.pair) - self.wish(index));
            let turn = (motion.length() / closing.max(SLACK) / 16.0).clamp(1.0 / 512.0, 0.25);
            let overrun = overrun.min(relative.radius * turn);
            delay = delay.min(relative.roll_off(contact.normal, motion, overrun));
        }

        let is_side = contact.normal.x != 0.0 && !self.settings.is_walkable(contact.normal);
        if !is_side || contact.mode != Mode::Holding {
            return delay;
        }
        let ends_in_ground =
            self.settings.is_walkable(next_face) || contact.pair.body.is_some() && end.is_finite();
        let too_high = end * motion.y.abs() - self.settings.step / contact.lift_ratio;
        if ends_in_ground && too_high > TOUCH {
            delay = delay.min(too_high / motion.y.abs());
        }
        if let Some(edge) = self.low_edge(&relative, contact.normal) {
            delay = delay.min(self.step_clears(index, contact, edge.y));
        }
        delay
    }
}
