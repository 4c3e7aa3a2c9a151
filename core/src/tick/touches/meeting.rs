//! When two moving players first overlap.
//!
//! Each is a box with round corners. So the centre of one overlaps the other while it is inside a
//! larger box with round corners, and its path, as the other sees it, is a list of straight legs.

use crate::api::{Side, Vec2};
use crate::store::{Block, Status};
use crate::tick::paths::{Point, side_by_side};

type Pair = [f64; 2];

fn pair(vector: Vec2) -> Pair {
    [vector.x.into(), vector.y.into()]
}

fn each(value: impl Fn(usize) -> f64) -> Pair {
    [value(0), value(1)]
}

/// A player's collider, at some place.
#[derive(Clone, Copy)]
pub(crate) struct Figure {
    centre: Pair,
    half: Pair,
    radius: f64,
}

impl Figure {
    #[inline]
    pub fn new(block: &Block, lane: usize, corner: Vec2) -> Self {
        let half = pair(block.size.get(lane)).map(|side| side / 2.0);
        let is_capsule = block.status.get(lane).contains(Status::CAPSULE);
        let radius = if is_capsule { half[0].min(half[1]) } else { 0.0 };
        Self { centre: each(|axis| pair(corner)[axis] + half[axis]), half, radius }
    }

    /// For a player that another keeps out of. They meet as boxes, and contact counts as an overlap.
    #[inline]
    pub fn in_contact(self) -> Self {
        /// In pixels: two of these are less than a grid unit.
        const HAIR: f64 = 1.0 / 2048.0;
        Self { half: self.half.map(|half| half + HAIR), radius: 0.0, ..self }
    }

    /// Swollen by `other`, and as that one sees it.
    #[inline]
    fn against(&self, other: &Self) -> Self {
        Self {
            centre: each(|axis| self.centre[axis] - other.centre[axis]),
            half: each(|axis| self.half[axis] + other.half[axis]),
            radius: self.radius + other.radius,
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let sum = self.against(other);
        sum.holds(sum.centre)
    }

    /// How far a point is beyond the centres of the round corners, on each axis.
    #[inline]
    fn past_core(&self, at: Pair) -> Pair {
        each(|axis| at[axis].abs() - (self.half[axis] - self.radius))
    }

    #[inline]
    fn holds(&self, at: Pair) -> bool {
        let [x, y] = self.past_core(at);
        let (wide, high) = (x.max(0.0), y.max(0.0));
        x.max(y) < 0.0 || wide * wide + high * high < self.radius * self.radius
    }

    /// The side of the player that is nearest the other. A corner counts as the top or the bottom.
    fn side(&self, at: Pair) -> Side {
        let [x, y] = self.past_core(at);
        match (x > y, at[0] < 0.0, at[1] <= 0.0) {
            (true, true, _) => Side::Right,
            (true, false, _) => Side::Left,
            (false, _, true) => Side::Bottom,
            (false, _, false) => Side::Top,
        }
    }

    /// The share of a leg at which it enters, and where. It starts outside.
    fn entry(&self, from: Pair, to: Pair) -> Option<(f64, Pair)> {
        let (motion, mut enter, mut exit) = (each(|axis| to[axis] - from[axis]), 0.0_f64, 1.0_f64);
        let mut enters_at = [f64::NEG_INFINITY; 2];
        for axis in 0..2 {
            if motion[axis] == 0.0 {
                (from[axis].abs() < self.half[axis]).then_some(())?;
            } else {
                let edge = self.half[axis].copysign(motion[axis]);
                enters_at[axis] = (-edge - from[axis]) / motion[axis];
                enter = enter.max(enters_at[axis]);
                exit = exit.min((edge - from[axis]) / motion[axis]);
            }
        }
        (enter < exit).then_some(())?;
        let along = |share: f64| each(|axis| from[axis] + motion[axis] * share);
        // On the side that it enters by it is exactly flush, so that a corner is seen as one.
        let flush = |axis: usize| -self.half[axis].copysign(motion[axis]);
        let at =
            each(|axis| if enters_at[axis] == enter { flush(axis) } else { along(enter)[axis] });
        if self.radius == 0.0 || self.past_core(at).iter().any(|&past| past <= 0.0) {
            return Some((enter, at));
        }

        // In a corner's square, the only way in is through its circle.
        let start = each(|axis| from[axis] - (self.half[axis] - self.radius).copysign(at[axis]));
        let dot = |a: Pair, b: Pair| a[0] * b[0] + a[1] * b[1];
        let (speed, closing) = (dot(motion, motion), -dot(start, motion));
        let room = closing * closing - speed * (dot(start, start) - self.radius * self.radius);
        let share = (closing - room.max(0.0).sqrt()) / speed;
        (room > 0.0 && closing > 0.0 && share < 1.0).then(|| (share, along(share)))
    }
}

pub(super) struct Meeting {
    pub time: f32,
    /// Of the first of the two.
    pub side: Side,
    /// They overlap at the end of the tick.
    pub lasts: bool,
}

/// For two players who start as `figures`, and go along `paths`.
#[inline]
pub(super) fn meeting(figures: [Figure; 2], paths: [&[Point]; 2]) -> Option<Meeting> {
    let sum = figures[0].against(&figures[1]);
    let place = |[ours, theirs]: [Vec2; 2]| {
        each(|axis| sum.centre[axis] + (pair(ours)[axis] - pair(theirs)[axis]))
    };
    let lasts = sum.holds(place(paths.map(|path| path[path.len() - 1].shift)));
    let (mut since, mut from) = (0.0, sum.centre);
    if sum.holds(from) {
        return Some(Meeting { time: 0.0, side: sum.side(from), lasts });
    }
    for (time, shifts) in side_by_side(paths).skip(1) {
        let to = place(shifts);
        if let Some((share, at)) = sum.entry(from, to).or(sum.holds(to).then_some((1.0, to))) {
            let time = since + (time - since) * share as f32;
            return Some(Meeting { time, side: sum.side(at), lasts });
        }
        (since, from) = (time, to);
    }
    None
}
