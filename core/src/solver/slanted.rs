//! The push that slanted faces give a body. It passes on to other bodies along its larger axis.

use super::SLACK;
use super::Solver;
use super::vector::{DVec2, Direction};

impl Solver<'_> {
    /// The normal and the speed of each slanted face that comes toward a body.
    pub(super) fn slanted_pushes(&self, index: usize) -> impl Iterator<Item = (DVec2, f64)> {
        let faces = self.holding_contacts(index).filter(|(_, it)| it.normal.is_slanted());
        faces.filter_map(|(_, it)| {
            let speed = it.normal.dot(self.velocity_of(&it.pair));
            (speed > SLACK).then_some((it.normal, speed))
        })
    }

    /// Passes on the push that slanted faces give a body, before those whom it pushes can choose.
    pub(super) fn pass_on_push(&mut self, index: usize) {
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
    pub(super) fn pushes_on(&self, index: usize, velocity: DVec2) -> [bool; 4] {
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
    pub(super) fn pushed_speeds(&self, index: usize, velocity: DVec2) -> [f64; 4] {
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
    pub(super) fn wish_between_walls(&self, index: usize) -> DVec2 {
        let ([up, left, right, down], wish) =
            (self.bodies[index].narrowed.limits, self.wish(index));
        DVec2::new(wish.x.max(right.0).min(-left.0), wish.y.max(down.0).min(-up.0))
    }
}
