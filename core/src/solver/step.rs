//! The step: feet go up onto a low edge at once, or as soon as there is room for that.

use super::contact::{Contact, Pair};
use super::fall::Footing;
use super::geometry::Relative;
use super::shove::{Moves, Shove};
use super::vector::DVec2;
use super::{SLACK, Solver, TOUCH};
use crate::api::{LegKind, Side};

impl Solver<'_> {
    /// From the feet to the top of the face that has this normal, if that face is too steep to walk
    /// on, and ends in walkable ground within `step_height`.
    #[inline]
    pub(super) fn low_edge(&self, relative: &Relative, normal: DVec2) -> Option<DVec2> {
        if normal.y > 0.0 || self.settings.is_walkable(normal) {
            return None;
        }
        let up = DVec2::new(normal.y / normal.x, -1.0);
        let (height, ground) = relative.exit(up);
        let is_low = height <= self.settings.step + TOUCH && self.settings.is_walkable(ground);
        is_low.then_some(up * height)
    }

    /// Steps onto a low edge that the body runs into, if the place beyond is free.
    pub(super) fn step(&mut self, index: usize, at: usize) -> bool {
        let (body, Contact { pair, normal, .. }) = (&self.bodies[index], self.contacts[at]);
        let velocity = body.next_velocity;
        let walks_in = || {
            // One who has landed within the tick would be grounded by now in slower ticks.
            let walk = body.def.walk.or(body.def.follows_ground.then_some(0.0));
            walk.is_some_and(|run| (f64::from(run) + velocity.x) * normal.x < 0.0)
                && self.grounds(index).next().is_some()
        };
        // Another body's carry moves nobody, not even by a step.
        let is_only_carried_at = pair
            .body()
            .is_some_and(|other| !self.is_pushed(other, normal) && velocity.x * normal.x >= 0.0);
        let falls_past = self.is_falling(index) && normal.y == 0.0;
        if pair.one_way && !(pair.face == Side::Top && (normal.y < 0.0 || walks_in()))
            || is_only_carried_at
            || falls_past
        {
            return false;
        }
        let lift = self.lift(&pair, &self.relative(index, &pair), normal, velocity);
        let Some((height, lift)) = lift.filter(|it| it.1 > TOUCH) else { return false };
        self.contacts[at].lift_ratio = lift / height;
        let lift_for = |pair: &Pair, relative: &Relative, normal: DVec2| {
            Some(self.lift(pair, relative, normal, velocity)?.1)
        };
        let blocks = |pair: &Pair, face: DVec2| {
            !self.settings.is_walkable(face) && face.dot(velocity - self.velocity_of(pair)) < -SLACK
        };
        let Some(lift) = self.way_round(index, normal, DVec2::UP, lift, blocks, lift_for) else {
            return false;
        };

        let comes_at_it = match pair.body() {
            Some(other) => self.is_pushed(other, normal),
            None => self.velocity_of(&pair).x * normal.x > SLACK,
        };
        let is_pushed = comes_at_it || self.is_pushed(index, -normal);
        let moves = match (is_pushed, self.bodies[index].def.is_solid) {
            (true, _) => Moves::Anybody,
            (false, true) => Moves::Load,
            (false, false) => Moves::Nobody,
        };
        let shove = Shove { moves, ..Shove::new(LegKind::Step, DVec2::UP * lift) };
        let steps = self.shove(index, &shove).is_ok();
        if steps {
            self.bodies[index].has_skin = false;
            self.bodies[index].footing = Footing::Stepping;
            self.count_event(index);
        }
        steps
    }

    /// For a body that heads into a low edge: the height of that edge, and how far the body must rise to
    /// get onto it. The top of a slanted face is still ahead, and the body may sink on its way there.
    fn lift(
        &self,
        pair: &Pair,
        relative: &Relative,
        normal: DVec2,
        velocity: DVec2,
    ) -> Option<(f64, f64)> {
        let (edge, motion) = (self.low_edge(relative, normal)?, velocity - self.velocity_of(pair));
        let heads_in = motion.x * normal.x < -SLACK;
        heads_in.then(|| (-edge.y, motion.y.max(0.0) * edge.x / motion.x - edge.y))
    }

    /// Whether a body goes sideways toward `direction` faster than its carry takes it.
    fn is_pushed(&self, index: usize, direction: DVec2) -> bool {
        let speed = self.bodies[index].next_velocity.x * direction.x;
        speed > (self.wish(index).x * direction.x).max(0.0) + SLACK
    }

    /// For a step that was blocked: how long until something leaves the place that it leads to, or the place
    /// of a body that it would lift.
    pub(super) fn step_clears(&mut self, index: usize, contact: &Contact, edge: f64) -> f64 {
        // The lift grows as the edge rises.
        let growth = self.velocity_of(&contact.pair).y - self.bodies[index].velocity.y;
        let [lift, growth] = [edge, growth].map(|it| DVec2::new(0.0, it * contact.lift_ratio));
        _ = self.plan_shove(index, &Shove::new(LegKind::Step, lift));
        let mut delay = f64::INFINITY;
        while let Some(lifted) = self.moved.pop() {
            let body = &mut self.bodies[lifted];
            let (lift, velocity) = (std::mem::take(&mut body.shoved), body.velocity + growth);
            let is_first_visit = lifted == index || lift != DVec2::ZERO;
            body.blocks_step_of = Some(index).filter(|_| lifted != index).or(body.blocks_step_of);
            self.cover(lifted, lift);
            for pair in &self.pairs[self.bodies[lifted].pairs.range()] {
                let raised = self.relative(lifted, pair).shifted(lift);
                if is_first_visit
                    && !pair.one_way
                    && self.exists(pair)
                    && raised.separation().gap <= TOUCH
                {
                    // A face that it would only just touch there is still in the way.
                    let motion = velocity - self.velocity_of(pair);
                    let margin = self.settings.unit / motion.longest();
                    delay = delay.min(raised.clearance(motion) + margin);
                }
            }
        }
        delay
    }
}
