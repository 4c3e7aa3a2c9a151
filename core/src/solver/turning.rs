//! A platform that turns, as one body sees it.
//!
//! The turn goes in short steps. In each, the body meets the outline that the platform has at the end of
//! that step, moving straight, as the platform's point nearest the body does. That motion is corrected
//! so that the two begin the step as far apart as they really are. So the rest of the solver knows only
//! straight motion, and at the end of every step the body is outside the real platform.

use super::body::{Body, ObstacleDef, Outline};
use super::contact::Pair;
use super::geometry::Relative;
use super::vector::DVec2;
use super::{Solver, TOUCH};
use crate::store::Turn;

/// A steady leg that a body has ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct PastLeg {
    since: f64,
    shift: DVec2,
    velocity: DVec2,
    /// The index of the one before it.
    earlier: Option<u32>,
}

fn start_of(step: u32, turn: &Turn) -> f64 {
    f64::from(step) / f64::from(turn.steps)
}

/// The step that is under way just after `time`.
fn step_at(time: f64, turn: &Turn) -> u32 {
    let guess = (time * f64::from(turn.steps)) as u32 + 1;
    (0..=guess.min(turn.steps - 1)).rev().find(|&step| start_of(step, turn) <= time).unwrap_or(0)
}

impl Solver<'_> {
    /// Keeps the leg that a body is about to end.
    pub(super) fn remember_leg(&mut self, index: usize) {
        let body = &mut self.bodies[index];
        let Body { since, shift, velocity, last_leg: earlier, .. } = *body;
        body.last_leg = Some(self.past_legs.len() as u32);
        self.past_legs.push(PastLeg { since, shift, velocity, earlier });
    }

    /// Where a body was as `time` came. That never changes, so it does not matter when a pair is made.
    fn shift_before(&self, index: usize, time: f64) -> DVec2 {
        let body = &self.bodies[index];
        let Body { since, shift, velocity, last_leg: earlier, .. } = *body;
        let now = PastLeg { since, shift, velocity, earlier };
        let mut legs =
            std::iter::successors(Some(now), |it| Some(self.past_legs[it.earlier? as usize]));
        let leg = legs.find(|leg| leg.since < time);
        leg.map_or(body.escape, |leg| leg.shift + leg.velocity * (time - leg.since))
    }

    /// Makes `pair` that of a body with a turning platform, for the present step.
    pub(super) fn turn_pair(
        &self,
        index: usize,
        obstacle: &ObstacleDef,
        turn: &Turn,
        pair: &mut Pair,
    ) {
        let (def, step) = (&self.bodies[index].def, step_at(self.time, turn));
        let times = [step, step + 1].map(|step| start_of(step, turn));
        let origins = times.map(|time| DVec2::from(turn.moved) * time);
        // All that follows is relative to where the root's pivot began the tick.
        let start = DVec2::from(def.bounds.position() - turn.origin);
        let shape = |step: u32, origin: DVec2| {
            let outline =
                Outline { place: obstacle.place, step: (step < turn.steps).then_some(step) };
            let (bounds, origin) = match outline.step {
                Some(step) => (self.obstacles.keyframe_bounds(obstacle.place, step), origin),
                None => (obstacle.bounds.shifted(-turn.origin), DVec2::ZERO),
            };
            (outline, origin + bounds.position().into(), DVec2::from(bounds.size()))
        };
        let [before, after] = [shape(step, origins[0]), shape(step + 1, origins[1])];
        if self.is_escaping {
            let (outline, corner, extent) = if self.time == 0.0 { before } else { after };
            return pair.reshape(outline, start - corner, extent, DVec2::ZERO);
        }

        let (at, radius) = (start + self.shift_before(index, times[0]), pair.radius_of(def));
        let seen = |(outline, corner, extent): (Outline, DVec2, DVec2)| Relative {
            offset: at - corner,
            size: def.bounds.size().into(),
            radius,
            extent,
            polygon: self.obstacles.polygon(outline),
        };
        let real = seen(before).separation();
        let arm = before.1 + seen(before).nearest_point(real.normal) - origins[0];
        let angle =
            turn.angle.share(step + 1, turn.steps).minus(turn.angle.share(step, turn.steps));
        let [x, y] = angle.matrix().turn(arm.into());
        let mut motion = DVec2::new(x, y) - arm + (origins[1] - origins[0]);

        let straight = seen(after).shifted(motion).separation();
        let gap = match real.gap {
            gap if gap > self.settings.skin => straight.gap.max(self.settings.skin),
            gap if pair.one_way && gap < -TOUCH => gap,
            gap => gap.max(0.0),
        };
        motion += straight.normal * (gap - straight.gap);
        let velocity = motion * f64::from(turn.steps);
        pair.reshape(after.0, start - after.1 + velocity * times[1], after.2, velocity);
        pair.until = if step + 1 < turn.steps { times[1] } else { f64::INFINITY };
    }

    /// Whether a body that goes along `motion` comes near the turning platform of a pair.
    pub(super) fn is_in_turn(&self, index: usize, pair: &Pair, motion: DVec2) -> bool {
        let way = self.bodies[index].swept(self.time, motion);
        pair.turn(self.obstacles).is_some_and(|turn| way.touches(turn.envelope))
    }
}
