//! Openings that a player only just fits, and gaps that it only just clears.

use surefoot::{Tuning, Vec2};

use crate::geometry::{Area, max, min};
use crate::player::fall;
use crate::surroundings::{CastFilter, Piece, Surroundings};

/// How far it is from `body` to the near side of `piece`, going the way of `run`.
fn ahead(body: Area, run: f32, piece: &Piece) -> f32 {
    if run > 0.0 { piece.area.min.x - body.max.x } else { body.min.x - piece.area.max.x }
}

impl Surroundings<'_> {
    /// The least speed toward `heading` among the walls on that side.
    pub fn wall_speed(&mut self, body: Area, heading: f32) -> f32 {
        self.cover(body);
        let is_level = |it: &Piece| it.area.min.y < body.max.y && it.area.max.y > body.min.y;
        let walls = self.near.iter().filter(|it| !it.one_way && is_level(it));
        let touched = walls.filter(|it| ahead(body, heading, it) == 0.0);
        touched.map(|it| it.moved.x * heading).reduce(min).unwrap_or(0.0)
    }

    /// The way to just inside the first opening that `left` would take a body past.
    pub fn opening_in_wall(&mut self, body: Area, left: Vec2, filter: CastFilter) -> Option<Vec2> {
        if left.x == 0.0 {
            return None;
        }
        let into = Vec2::new(self.rules.unit.copysign(left.x), 0.0);
        let end_of = |&Piece { area, one_way, .. }: &Piece| {
            let distance =
                if left.y > 0.0 { area.min.y - body.max.y } else { body.min.y - area.max.y };
            let is_passed = distance > 0.0 && distance < left.y.abs();
            (!one_way && area.is_over(body.shifted(into)) && is_passed).then_some(distance)
        };
        let shift = self.first_opening(body, Vec2::new(0.0, left.y), into, filter, end_of)?;
        Some(shift + into)
    }

    /// How far a body goes along with a moving wall that has an opening for it, and the rest of its
    /// motion.
    pub fn follow_wall(
        &mut self,
        [start, body]: [Area; 2],
        motion: Vec2,
        filter: CastFilter,
        ducks: bool,
    ) -> Option<(Vec2, Vec2)> {
        if filter.walking || motion.x == 0.0 {
            return None;
        }
        self.cover(start.swept(motion));
        let (heading, step) = (motion.x.signum(), self.rules.step);
        let is_within = |part: f32, whole: f32| min(whole, 0.0) <= part && part <= max(whole, 0.0);
        let walls = self.near.iter().filter(|it| !it.one_way).filter_map(|wall| {
            let held = start.shifted(wall.moved);
            let (way, depth) = (held.min - body.min, held.max.y - wall.area.min.y);
            let (gap, fall) = (ahead(held, heading, wall), motion.y - wall.moved.y);
            let is_in_hole = ducks
                && fall >= 0.0
                && ((0.0..=motion.x.abs() - min(wall.moved.x * heading, 0.0)).contains(&gap)
                    || (0.0..wall.moved.x * heading).contains(&ahead(held, -heading, wall)))
                && (0.0..=step + max(wall.moved.y, 0.0)).contains(&depth);
            let follows = (is_in_hole || gap == 0.0 && way.x * heading < motion.x.abs())
                && wall.area.min.y - held.max.y <= max(fall, 0.0)
                && wall.area.max.y - held.min.y >= min(fall, 0.0)
                && way != Vec2::ZERO
                && is_within(way.x, wall.moved.x)
                && is_within(way.y, wall.moved.y);
            follows.then_some((wall.key, way, is_in_hole))
        });
        let (_, way, is_in_hole) = walls.min_by_key(|wall| wall.0)?;
        let sideways = Vec2::new(way.x, 0.0);
        if self.cast(body, sideways, filter).is_some()
            || self.cast(body.shifted(sideways), way - sideways, filter).is_some()
        {
            return None;
        }
        let across = min(max((motion.x - way.x) * heading, 0.0), motion.x.abs()) * heading;
        let (there, rest) = (body.shifted(way), Vec2::new(across + 0.0, motion.y - way.y));
        let inside = there.shifted(Vec2::new(heading * self.rules.unit, 0.0));
        let is_worth_it = is_in_hole
            || self.overlap(inside).is_none()
            || self.opening_in_wall(there, Vec2::new(heading, rest.y), filter).is_some();
        is_worth_it.then_some((way, rest))
    }

    /// The way to the far side of the first hole that `run` would take a body across.
    pub fn hole_in_floor(&mut self, body: Area, run: f32) -> Option<Vec2> {
        let (step, config) = (self.rules.step, self.rules.config);
        let depth = Vec2::new(0.0, max(step, config.snap_distance) + self.clearance());
        let end_of = |piece: &Piece| {
            let is_level = (0.0..=step).contains(&(body.max.y - piece.area.min.y))
                && piece.area.max.y >= body.max.y;
            Some(ahead(body, run, piece)).filter(|it| is_level && (0.0..=run.abs()).contains(it))
        };
        let filter = CastFilter { one_ways: true, walking: false };
        self.first_opening(body, Vec2::new(run, 0.0), depth, filter, end_of)
    }

    /// Twice the skin of the steepest ground, and a grid unit.
    fn clearance(&self) -> f32 {
        (2.0 * (5.0 * (1.0 + self.rules.config.max_slope)).ceil() + 1.0) * self.rules.unit
    }

    fn first_opening(
        &mut self,
        body: Area,
        way: Vec2,
        into: Vec2,
        filter: CastFilter,
        end_of: impl Fn(&Piece) -> Option<f32>,
    ) -> Option<Vec2> {
        self.cover(body.swept(way).swept(into));
        let sign = |part: f32| f32::from(part > 0.0) - f32::from(part < 0.0);
        let mut tried = -1.0;
        loop {
            let ends = self.near.iter().filter_map(&end_of);
            tried = ends.filter(|&end| end > tried).reduce(min)?;
            let shift = Vec2::new(sign(way.x), sign(way.y)) * tried;
            if self.overlap(body.shifted(shift + into)).is_none()
                && self.cast(body.shifted(shift), into, filter).is_none()
                && self.cast(body, shift, filter).is_none()
            {
                return Some(shift);
            }
        }
    }

    /// For a body that has just run off `ground`: whether a runner who is a whole tick past that edge
    /// makes the far side, and would not if it fell a tick sooner.
    pub fn only_just_clears(&mut self, body: Area, run: f32, ground: u32, tuning: &Tuning) -> bool {
        const MAX_TICKS: f32 = 48.0;
        const MAX_DEPTH: f32 = 24.0;
        let (mut speed, mut depth, mut ticks) = (0.0, 0.0, 1.0);
        let is_near = |depth: f32, ticks: f32| depth <= MAX_DEPTH && run.abs() * ticks <= 128.0;
        while (is_near(depth, ticks) || depth <= self.rules.step) && ticks <= MAX_TICKS {
            speed = fall(tuning, speed);
            (depth, ticks) = (depth + speed, ticks + 1.0);
        }
        self.cover(
            body.swept(Vec2::new(run * ticks, MAX_DEPTH + self.rules.unit))
                .swept(Vec2::new(-run, 0.0)),
        );

        let lowest = body.max.y - self.clearance();
        let is_level = |it: &&Piece| it.area.min.y <= body.max.y && it.area.max.y > lowest;
        let edges = self.near.iter().filter(|it| it.key == ground).filter(is_level);
        let past = edges.map(|it| ahead(body, -run, it)).filter(|&it| it >= 0.0).reduce(min);
        let Some(past) = past.filter(|&past| past < run.abs()) else { return false };
        self.near.iter().any(|piece| {
            let (distance, top) = (ahead(body, run, piece), piece.area.min.y - body.max.y);
            if distance < 0.0 || distance >= run.abs() * ticks || top > MAX_DEPTH {
                return false;
            }
            let deepest = top + if piece.one_way { 0.0 } else { self.rules.step };
            let mut left = max(distance + past - run.abs(), 0.0);
            let (mut speed, mut depth) = (fall(tuning, 0.0), 0.0);
            while left >= run.abs() && depth <= deepest {
                (left, depth, speed) = (left - run.abs(), depth + speed, fall(tuning, speed));
            }
            let there = depth + self.rules.snap(speed * (left / run.abs()));
            let (unit, top) = (self.rules.unit, piece.area.min.y);
            let dots = match run > 0.0 {
                true => [[piece.area.min.x - unit, top], [piece.area.min.x, top - unit]],
                false => [[piece.area.max.x, top], [piece.area.max.x - unit, top - unit]],
            };
            let is_open = |dot: [f32; 2]| {
                let dot = Area::new(dot.into(), Vec2::new(unit, unit));
                !self.near.iter().any(|other| other.area.overlaps(dot))
            };
            there <= deepest
                && there + fall(tuning, speed) > deepest
                && dots.into_iter().all(is_open)
        })
    }
}
