//! A platform that turns, as one body sees it.
//!
//! The turn goes in short steps. In each, the body meets the outline that the platform has at the end of
//! that step, moving straight, as the platform's point nearest the body does. That motion is corrected
//! so that the two begin the step as far apart as they really are. So the rest of the solver knows only
//! straight motion, and at the end of every step the body is outside the real platform.
//!
//! A step's faces are off by as much as its angle, which can decide between a wedge and a crush. So a body
//! that the platform may push into something else takes the step in substeps, unless it rides that platform.

use super::body::{Body, Outline};
use super::contact::Pair;
use super::geometry::Relative;
use super::vector::DVec2;
use super::{Solver, TOUCH};
use crate::store::{Aabb, Place, Turn};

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

/// A rider whose `carry` ends clear of a turn of one step is clear all the way, so the lanes can carry it alone.
/// This is what that adds to the platform's `motion`. The rider is at its start, and the platform at its end.
fn clear_of_carry(rider: Relative, motion: DVec2, carry: DVec2) -> DVec2 {
    let (start, end) = (rider.shifted(motion), rider.shifted(carry).separation());
    let touches = || start.separation().gap <= TOUCH || start.impact(carry - motion).is_some();
    let shortfall = end.gap.min(4.0 * TOUCH) - end.gap - end.normal.dot(motion - carry);
    if end.gap >= 0.0 && shortfall > 0.0 && touches() {
        end.normal * shortfall
    } else {
        DVec2::ZERO
    }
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

    /// Brings a body's pairs with turning platforms up to the present time.
    pub(super) fn renew_turns(&mut self, index: usize) {
        let mut until = f64::INFINITY;
        for at in self.bodies[index].pairs.range() {
            if self.pairs[at].until <= self.time {
                self.pairs[at] = self.turn_pair(index, self.pairs[at]);
            }
            until = until.min(self.pairs[at].until);
        }
        self.bodies[index].covered_until = until;
    }

    /// The pair of a body with a turning platform, for the present step or substep.
    fn turn_pair(&self, index: usize, mut pair: Pair) -> Pair {
        let Some((place, turn)) = pair.turn(self.obstacles) else { return pair };
        let (start, platform) = (self.bodies[index].def.bounds.position(), (place, turn));
        let start = DVec2::from(start - turn.origin);
        if self.is_escaping {
            let number = if self.time == 0.0 { 0 } else { turn.last_keyframe() };
            let (outline, corner, extent) = self.keyframe(platform, number);
            pair.reshape(outline, start - corner, extent, DVec2::ZERO);
            pair.until = f64::INFINITY;
            return pair;
        }
        let (now, rides) = (keyframe_at(self.time, turn), self.rides_turn(index, &pair));
        let step = now - now % turn.substeps;
        let whole_step = || {
            let way = self.straight(index, platform, &pair, [step, step + turn.substeps]);
            (rides || way.is_missed || !self.is_near_another(index, &pair, turn)).then_some(way)
        };
        let whole = (now >= pair.substeps_until).then(whole_step).flatten();
        if whole.is_none() {
            pair.substeps_until = step + turn.substeps;
        }
        let Straight { outline, corner, extent, velocity, ends, .. } =
            whole.unwrap_or_else(|| self.straight(index, platform, &pair, [now, now + 1]));
        pair.reshape(outline, start - corner + velocity * ends, extent, velocity);
        pair.until = if ends < 1.0 { ends } else { f64::INFINITY };
        pair
    }

    /// Whether anything else comes as near a body as the turning platform of a pair can push it. That is
    /// judged from the start of the tick, so it does not matter when a pair is made.
    fn is_near_another(&self, index: usize, pair: &Pair, turn: &Turn) -> bool {
        let def = &self.bodies[index].def;
        let region = def.bounds.swept(def.motion).swept(turn.moved).grown(turn.swing);
        let mut is_near = false;
        let passes = |bounds: Aabb, motion| bounds.swept(motion).touches(region);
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
    fn keyframe(&self, (place, turn): (Place, &Turn), number: u32) -> (Outline, DVec2, DVec2) {
        let keyframe = (number < turn.last_keyframe()).then_some(number);
        let bounds = self.obstacles.bounds_in_turn(Outline { place, keyframe }, turn);
        let origin = keyframe.map_or(DVec2::ZERO, |number| pivot_at(number, turn));
        (Outline { place, keyframe }, origin + bounds.position().into(), bounds.size().into())
    }

    fn straight(
        &self,
        index: usize,
        platform @ (_, turn): (Place, &Turn),
        pair: &Pair,
        [first, last]: [u32; 2],
    ) -> Straight {
        let (def, [begins, ends]) =
            (&self.bodies[index].def, [first, last].map(|it| time_of(it, turn)));
        let at =
            DVec2::from(def.bounds.position() - turn.origin) + self.shift_before(index, begins);
        let (size, carry) =
            (DVec2::from(def.bounds.size()), DVec2::from(def.motion) * (ends - begins));
        let seen = |(outline, corner, extent): (Outline, DVec2, DVec2)| Relative {
            offset: at - corner,
            size,
            radius: pair.radius_of(def),
            extent,
            polygon: self.obstacles.polygon(outline),
        };
        let [before, after] = [first, last].map(|number| self.keyframe(platform, number));
        let (from, to) = (seen(before), seen(after));
        let real = from.separation();
        let arm = before.1 + from.nearest_point(real.normal) - pivot_at(first, turn);
        let angle = turn.angle.share(last - first, turn.last_keyframe());
        let [x, y] = angle.matrix().turn(arm.into());
        let mut motion = DVec2::new(x, y) - arm + (pivot_at(last, turn) - pivot_at(first, turn));

        let is_passing = pair.one_way && real.gap < -TOUCH;
        let twist = angle.radians().abs() * (size.x + size.y + (motion - carry).length());
        let least_gap = real.gap - real.normal.dot(motion - carry).max(0.0) - twist;
        let is_missed = is_passing || least_gap > self.settings.skin;

        let straight = to.shifted(motion).separation();
        let gap = match real.gap {
            gap if gap > self.settings.skin => straight.gap.max(self.settings.skin),
            gap if is_passing => gap,
            gap => gap.max(0.0),
        };
        motion += straight.normal * (gap - straight.gap);
        if turn.steps == 1 && self.rides_turn(index, pair) {
            motion += clear_of_carry(to, motion, carry);
        }
        let ((outline, corner, extent), velocity) = (after, motion * (1.0 / (ends - begins)));
        Straight { outline, corner, extent, velocity, ends, is_missed }
    }

    /// Whether a body that goes along `motion` comes near the turning platform of a pair.
    pub(super) fn is_in_turn(&self, index: usize, pair: &Pair, motion: DVec2) -> bool {
        let way = self.bodies[index].swept(self.time, motion);
        pair.turn(self.obstacles).is_some_and(|(_, turn)| way.touches(turn.envelope))
    }
}
