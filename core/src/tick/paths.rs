//! The paths that players really took in this tick, for sensors and touches.
//!
//! A carry, a push and a player's own move happen one after the other in the tick, but count as
//! simultaneous: the path is their sum, each spread over the whole tick. Nearly all paths are
//! straight, and nothing is stored for those. The ground check is spread evenly along the path.

use std::ops::Range;

use super::workers::Workers;
use crate::api::{Key, LegKind, Vec2};
use crate::collide::{Part, Rules, Waypoint, Waypoints};
use crate::lanes::{Bounds, Lanes, Mask, Vector, WIDTH, set_bits};
use crate::store::{Block, Players, Status};

/// In pixels: a waypoint this near to where it would be on a straight way is no corner. It is far
/// below a grid unit, and above the rounding of any ordinary move.
const STRAIGHT: f32 = 1.0 / 1024.0;

/// A path is a list of these from time 0 to time 1. Two at one time are a jump, such as a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub time: f32,
    /// From where the player began the tick.
    pub shift: Vec2,
}

impl Point {
    const START: Self = Self { time: 0.0, shift: Vec2::ZERO };

    /// Where the way from here to `next` is at `time`.
    #[inline]
    fn toward(self, next: Self, time: f32) -> Vec2 {
        if time >= next.time {
            return next.shift;
        }
        self.shift + (next.shift - self.shift) * ((time - self.time) / (next.time - self.time))
    }
}

#[inline]
pub(super) fn straight(shift: Vec2) -> [Point; 2] {
    [Point::START, Point { time: 1.0, shift }]
}

/// The time, and the shift along each path, at every corner of either.
#[inline]
pub(super) fn side_by_side(paths: [&[Point]; 2]) -> impl Iterator<Item = (f32, [Vec2; 2])> {
    let mut next = [0; 2];
    std::iter::from_fn(move || {
        let time = (0..2).filter_map(|it| Some(paths[it].get(next[it])?.time)).reduce(f32::min)?;
        let shifts = [0, 1].map(|it| {
            let last = paths[it][next[it].max(1) - 1];
            let Some(&ahead) = paths[it].get(next[it]) else { return last.shift };
            next[it] += usize::from(ahead.time == time);
            last.toward(ahead, time)
        });
        Some((time, shifts))
    })
}

/// Keeps what the solver has logged of players. `start` gives where each began the phase.
pub(super) fn note_legs(
    legs: &[(Key, LegKind, f64, [f64; 2])],
    part: Part,
    start: impl Fn(usize) -> Vec2,
    waypoints: &mut Waypoints,
) {
    for &(key, _, time, [x, y]) in legs.iter().filter(|leg| leg.0.is_player()) {
        let start = start(key.index());
        let shift = Vec2::new((x - f64::from(start.x)) as f32, (y - f64::from(start.y)) as f32);
        waypoints.push(key.index() as u32, part, time as f32, shift);
    }
}

/// One straight part of the paths of eight players.
pub(super) struct Leg {
    pub lanes: Mask,
    pub from: Vector,
    pub to: Vector,
    pub times: [Lanes; 2],
}

#[derive(Debug, Default)]
pub(super) struct Paths {
    /// For each block: the lanes whose paths are not straight.
    bent: Vec<u8>,
    /// For each slot that is bent: its part of `points`.
    spans: Vec<Range<u32>>,
    points: Vec<Point>,
    /// Memory that `collect` reuses.
    waypoints: Vec<Waypoint>,
    part: Vec<Point>,
    sum: Vec<Point>,
}

impl Paths {
    /// Takes the workers' waypoints, once all players have moved.
    pub fn collect(&mut self, rules: &Rules, players: &Players, workers: &mut Workers) {
        let mut waypoints = std::mem::take(&mut self.waypoints);
        waypoints.reserve(2 * players.len() + 64);
        for worker in workers.iter_mut() {
            worker.cache.waypoints.players = None;
            waypoints.append(&mut worker.cache.waypoints.list);
        }
        waypoints.sort_unstable_by_key(|it| (it.player, it.part, it.order));
        self.bent.clear();
        self.bent.resize(players.blocks.len(), 0);
        self.spans.resize(players.blocks.len() * WIDTH, 0..0);
        for list in [&mut self.points, &mut self.part, &mut self.sum] {
            list.clear();
            list.reserve(64);
        }
        self.points.reserve(waypoints.capacity());

        for own in waypoints.chunk_by(|a, b| a.player == b.player) {
            let (at, lane) = players.locate(own[0].player as usize);
            let (block, first) = (&players.blocks[at], self.points.len());
            if block.is(Status::ALIVE).get(lane) {
                self.add_path(rules, own, block.position.get(lane) - block.previous.get(lane));
            }
            if self.points.len() > first + 2 {
                self.bent[at] |= 1 << lane;
                self.spans[at * WIDTH + lane] = first as u32..self.points.len() as u32;
            } else {
                self.points.truncate(first);
            }
        }
        waypoints.clear();
        self.waypoints = waypoints;
    }

    /// Each part that bends takes the place of its own chord in the chord of the `whole`.
    fn add_path(&mut self, rules: &Rules, waypoints: &[Waypoint], whole: Vec2) {
        let first = self.points.len();
        self.points.extend(straight(whole));
        for part in waypoints.chunk_by(|a, b| a.part == b.part) {
            let total = part[part.len() - 1].shift;
            let points = part.iter().map(|it| Point { time: it.time, shift: it.shift });
            keep_corners(points.chain([Point { time: 1.0, shift: total }]), &mut self.part);
            if self.part.len() > 2 {
                let add = |(time, [a, b]): (f32, [Vec2; 2])| Point {
                    time,
                    shift: a + (b - total * time),
                };
                self.sum.extend(side_by_side([&self.points[first..], &self.part]).map(add));
                self.points.truncate(first);
                self.points.append(&mut self.sum);
            }
        }
        for point in &mut self.points[first..] {
            point.shift = Vector::splat(point.shift).map(|length| rules.snap(length)).get(0);
        }
    }

    /// The path of the player in `slot`, unless it is straight.
    #[inline]
    pub fn bent(&self, slot: usize) -> Option<&[Point]> {
        let is_bent = self.bent[slot / WIDTH] >> (slot % WIDTH) & 1 != 0;
        is_bent
            .then(|| &self.points[self.spans[slot].start as usize..self.spans[slot].end as usize])
    }

    #[inline(always)]
    fn bent_lanes(&self, at: usize) -> impl Iterator<Item = (usize, &[Point])> {
        let lanes = set_bits(self.bent[at].into());
        lanes.filter_map(move |lane| Some((lane, self.bent(at * WIDTH + lane)?)))
    }

    /// All that the block with index `at` has covered.
    #[inline(always)]
    pub fn covered(&self, at: usize, block: &Block) -> Bounds {
        let (mut min, mut max) =
            (block.previous.min(block.position), block.previous.max(block.position));
        for (lane, points) in self.bent_lanes(at) {
            for point in points {
                let (place, low, high) =
                    (block.previous.get(lane) + point.shift, min.get(lane), max.get(lane));
                min.set(lane, Vec2::new(low.x.min(place.x), low.y.min(place.y)));
                max.set(lane, Vec2::new(high.x.max(place.x), high.y.max(place.y)));
            }
        }
        Bounds { min, max: max + block.size }
    }

    /// The first leg of each lane, then the second of those that have one, and so on.
    #[inline(always)]
    pub fn legs(&self, at: usize, block: &Block) -> impl Iterator<Item = Leg> {
        (0..).map_while(move |number| {
            let (mut lanes, from, to) = (0, block.previous, block.position);
            let mut leg = Leg { lanes: Mask::ALL, from, to, times: [Lanes::ZERO, Lanes::ONE] };
            for (lane, points) in self.bent_lanes(at) {
                if let Some([start, end]) = points.get(number..number + 2) {
                    lanes |= 1 << lane;
                    leg.from.set(lane, from.get(lane) + start.shift);
                    leg.to.set(lane, from.get(lane) + end.shift);
                    leg.times[0].set(lane, start.time);
                    leg.times[1].set(lane, end.time);
                }
            }
            if number > 0 {
                leg.lanes = Mask::from_bits(lanes);
            }
            leg.lanes.any().then_some(leg)
        })
    }
}

/// Makes `path` of the start and those `points` at which the velocity changes. How a straight way
/// was divided depends on which code moved the player, and must not show.
fn keep_corners(points: impl Iterator<Item = Point>, path: &mut Vec<Point>) {
    path.clear();
    path.push(Point::START);
    for point in points {
        if let [.., before, last] = path[..] {
            let is_near = |other: Vec2| {
                let off = last.shift - other;
                off.x.abs().max(off.y.abs()) <= STRAIGHT
            };
            let repeats = last.time == before.time && is_near(before.shift);
            if repeats || is_near(before.toward(point, last.time)) {
                path.pop();
            }
        }
        path.push(point);
    }
}
