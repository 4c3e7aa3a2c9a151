//! A platform that turns, as one body sees it.
//!
//! The turn goes in short steps. In each, the body meets the outline that the platform has at the end of
//! that step, moving straight, as the platform's point nearest the body does. That motion is corrected
//! so that the two begin the step as far apart as they really are. So the rest of the solver knows only
//! straight motion, and at the end of every step the body is outside the real platform.
//!
//! A step's faces are off by as much as its angle, which can decide between a wedge and a crush. So a body
//! that the platform may push into something else takes the step in substeps, unless it rides that platform.

use super::body::{Body, ObstacleDef, Outline};
use super::contact::Pair;
use super::geometry::Relative;
use super::vector::DVec2;
use super::{Solver, TOUCH};
use crate::store::{Aabb, Turn};

/// A steady leg that a body has ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct PastLeg {
    since: f64,
    shift: DVec2,
    velocity: DVec2,
    /// The index of the one before it.
    earlier: Option<u32>,
}

/// A platform that moves straight from one keyframe to another. Places are relative to where the pivot of
/// its root began the tick.
struct Straight {
    outline: Outline,
    /// The top-left corner and the size of that outline, at the end.
    corner: DVec2,
    extent: DVec2,
    velocity: DVec2,
    ends: f64,
    /// Whether a body that keeps to its carry surely stays clear of the real platform, or passes through it.
    is_missed: bool,
}

fn time_of(keyframe: u32, turn: &Turn) -> f64 {
    f64::from(keyframe) / f64::from(turn.last_keyframe())
}

fn pivot_at(keyframe: u32, turn: &Turn) -> DVec2 {
    DVec2::from(turn.moved) * time_of(keyframe, turn)
}

/// The keyframe that begins the substep which is under way just after `time`.
fn keyframe_at(time: f64, turn: &Turn) -> u32 {
    let guess = (time * f64::from(turn.last_keyframe())) as u32 + 1;
    let mut earlier = (0..=guess.min(turn.last_keyframe() - 1)).rev();
    earlier.find(|&keyframe| time_of(keyframe, turn) <= time).unwrap_or(0)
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

    /// Makes `pair` that of a body with a turning platform, for the present step or substep.
    pub(super) fn turn_pair(
        &self,
        index: usize,
        obstacle: &ObstacleDef,
        turn: &Turn,
        pair: &mut Pair,
    ) {
        let start = DVec2::from(self.bodies[index].def.bounds.position() - turn.origin);
        if self.is_escaping {
            let number = if self.time == 0.0 { 0 } else { turn.last_keyframe() };
            let (outline, corner, extent) = self.keyframe(obstacle, turn, number);
            return pair.reshape(outline, start - corner, extent, DVec2::ZERO);
        }
        let (now, rides) = (keyframe_at(self.time, turn), self.rides_turn(index, pair));
        let step = now - now % turn.substeps;
        let between = |keyframes| self.straight(index, (obstacle, turn, pair), keyframes);
        let whole =
            (rides && turn.steps == 1).then(|| self.with_rider(index, obstacle, turn, pair));
        let mut way = whole.flatten().unwrap_or_else(|| between([step, step + turn.substeps]));
        if !(rides || way.is_missed) && self.is_near_another(index, pair, turn) {
            way = between([now, now + 1]);
        }
        let Straight { outline, corner, extent, velocity, ends, .. } = way;
        pair.reshape(outline, start - corner + velocity * ends, extent, velocity);
        pair.until = if ends < 1.0 { ends } else { f64::INFINITY };
    }

    /// Whether anything else comes as near a body as the turning platform of a pair can push it. That is
    /// judged from the start of the tick, so it does not matter when a pair is made.
    fn is_near_another(&self, index: usize, pair: &Pair, turn: &Turn) -> bool {
        let def = &self.bodies[index].def;
        let way = def.bounds.union(def.bounds.shifted(def.motion));
        let (region, mut is_near) = (way.union(way.shifted(turn.moved)).grown(turn.swing), false);
        let passes = |bounds: Aabb, motion| bounds.union(bounds.shifted(motion)).touches(region);
        self.obstacles.find(def, region, &mut |other| {
            is_near |= other.key != pair.key && (other.turns || passes(other.bounds, other.motion));
        });
        if let Some(others) = self.others.as_ref().filter(|_| !is_near) {
            others.find(def, region, &mut |place| {
                let other = others.body(place);
                is_near |= other.key != def.key && passes(other.bounds, other.motion);
            });
        }
        is_near
    }

    /// An outline, its top-left corner and its size.
    fn keyframe(
        &self,
        obstacle: &ObstacleDef,
        turn: &Turn,
        number: u32,
    ) -> (Outline, DVec2, DVec2) {
        let (place, keyframe) = (obstacle.place, (number < turn.last_keyframe()).then_some(number));
        let (bounds, origin) = match keyframe {
            Some(_) => (self.obstacles.keyframe_bounds(place, number), pivot_at(number, turn)),
            None => (obstacle.bounds.shifted(-turn.origin), DVec2::ZERO),
        };
        (Outline { place, keyframe }, origin + bounds.position().into(), bounds.size().into())
    }

    /// A body that has this `shift`, as seen from a keyframe.
    fn seen_from(
        &self,
        (outline, corner, extent): (Outline, DVec2, DVec2),
        (index, shift): (usize, DVec2),
        (turn, pair): (&Turn, &Pair),
    ) -> Relative<'_> {
        let def = &self.bodies[index].def;
        Relative {
            offset: DVec2::from(def.bounds.position() - turn.origin) + shift - corner,
            size: def.bounds.size().into(),
            radius: pair.radius_of(def),
            extent,
            polygon: self.obstacles.polygon(outline),
        }
    }

    /// In a turn of one step, a platform moves as its rider's carry does, if that ends clear of it. So the
    /// lanes can carry such a rider alone.
    fn with_rider(
        &self,
        index: usize,
        obstacle: &ObstacleDef,
        turn: &Turn,
        pair: &Pair,
    ) -> Option<Straight> {
        let (body, last) = (&self.bodies[index], self.keyframe(obstacle, turn, turn.substeps));
        let ((outline, corner, extent), velocity) = (last, DVec2::from(body.def.motion));
        let gap =
            self.seen_from(last, (index, body.escape + velocity), (turn, pair)).separation().gap;
        (gap >= 0.0).then_some(Straight {
            outline,
            corner,
            extent,
            velocity,
            ends: 1.0,
            is_missed: true,
        })
    }

    fn straight(
        &self,
        index: usize,
        (obstacle, turn, pair): (&ObstacleDef, &Turn, &Pair),
        [first, last]: [u32; 2],
    ) -> Straight {
        let [begins, ends] = [first, last].map(|number| time_of(number, turn));
        let body = (index, self.shift_before(index, begins));
        let [before, after] = [first, last].map(|number| self.keyframe(obstacle, turn, number));
        let seen = self.seen_from(before, body, (turn, pair));
        let real = seen.separation();
        let arm = before.1 + seen.nearest_point(real.normal) - pivot_at(first, turn);
        let angle = turn.angle.share(last - first, turn.last_keyframe());
        let [x, y] = angle.matrix().turn(arm.into());
        let mut motion = DVec2::new(x, y) - arm + (pivot_at(last, turn) - pivot_at(first, turn));

        let closing = motion - DVec2::from(self.bodies[index].def.motion) * (ends - begins);
        let twist = angle.radians().abs() * (seen.size.x + seen.size.y + closing.length());
        let is_passing = pair.one_way && real.gap < -TOUCH;
        let least_gap = real.gap - real.normal.dot(closing).max(0.0) - twist;
        let is_missed = is_passing || least_gap > self.settings.skin;

        let straight = self.seen_from(after, body, (turn, pair)).shifted(motion).separation();
        let gap = match real.gap {
            gap if gap > self.settings.skin => straight.gap.max(self.settings.skin),
            gap if is_passing => gap,
            gap => gap.max(0.0),
        };
        motion += straight.normal * (gap - straight.gap);
        let ((outline, corner, extent), velocity) = (after, motion * (1.0 / (ends - begins)));
        Straight { outline, corner, extent, velocity, ends, is_missed }
    }

    /// Whether a body that goes along `motion` comes near the turning platform of a pair.
    pub(super) fn is_in_turn(&self, index: usize, pair: &Pair, motion: DVec2) -> bool {
        let way = self.bodies[index].swept(self.time, motion);
        pair.turn(self.obstacles).is_some_and(|turn| way.touches(turn.envelope))
    }
}
