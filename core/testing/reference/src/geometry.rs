//! Boxes, and one moving against another.

use surefoot::{Config, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

impl Area {
    pub fn new(position: Vec2, size: Vec2) -> Self {
        Self { min: position, max: position + size }
    }

    pub fn shifted(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn grown(self, by: Vec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec2::new(min(self.min.x, other.min.x), min(self.min.y, other.min.y)),
            max: Vec2::new(max(self.max.x, other.max.x), max(self.max.y, other.max.y)),
        }
    }

    pub fn swept(self, motion: Vec2) -> Self {
        self.union(self.shifted(motion))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.min.x <= other.min.x)
            & (other.max.x <= self.max.x)
            & (self.min.y <= other.min.y)
            & (other.max.y <= self.max.y)
    }

    pub fn touches(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub fn is_over(self, other: Self) -> bool {
        (self.min.x < other.max.x) & (other.min.x < self.max.x)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.is_over(other) & (self.min.y < other.max.y) & (other.min.y < self.max.y)
    }

    /// Where this box, moving by `motion`, first meets `other`. One that starts inside meets nothing.
    pub fn meet(self, motion: Vec2, other: Self) -> Option<Contact> {
        if !self.swept(motion).overlaps(other) {
            return None;
        }
        let axis = |near: f32, far: f32, speed: f32| match speed {
            0.0 => (0.0, f32::NEG_INFINITY, f32::INFINITY),
            _ if speed > 0.0 => (near, near / speed, far / speed),
            _ => (far, far / speed, near / speed),
        };
        let (way_x, enter_x, exit_x) =
            axis(other.min.x - self.max.x, other.max.x - self.min.x, motion.x);
        let (way_y, enter_y, exit_y) =
            axis(other.min.y - self.max.y, other.max.y - self.min.y, motion.y);
        let time = max(enter_x, enter_y);
        if time < 0.0 || time >= min(exit_x, exit_y) {
            return None;
        }
        let (face, way) = match enter_x > enter_y {
            true => (if motion.x > 0.0 { Face::Left } else { Face::Right }, way_x),
            false => (if motion.y > 0.0 { Face::Top } else { Face::Bottom }, way_y),
        };
        Some(Contact { time, on_corner: enter_x == enter_y, face, way })
    }
}

/// A side of an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Face {
    Top,
    Bottom,
    Left,
    Right,
}

impl Face {
    pub fn is_side(self) -> bool {
        self >= Self::Left
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub time: f32,
    pub on_corner: bool,
    pub face: Face,
    /// The motion across that face, up to it.
    pub way: f32,
}

/// A world's settings, snapped.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub config: Config,
    pub unit: f32,
    per_unit: f32,
    pub step: f32,
    pub snap_distance: f32,
    pub range: Area,
}

impl Rules {
    pub fn new(mut config: Config) -> Self {
        let (per_unit, range) = ((1 << config.subpixel_bits) as f32, config.range());
        let range = Area { min: Vec2::new(-range, -range), max: Vec2::new(range, range) };
        let rules =
            Self { config, unit: 1.0 / per_unit, per_unit, step: 0.0, snap_distance: 0.0, range };
        config.step_height = rules.snap(config.step_height);
        Self {
            config,
            step: config.step_height,
            snap_distance: rules.snap(config.snap_distance),
            ..rules
        }
    }

    pub fn snap(&self, value: f32) -> f32 {
        (value * self.per_unit).round_ties_even() * self.unit + 0.0
    }

    /// What moves never snaps to rest.
    pub fn snap_speed(&self, value: f32) -> f32 {
        if value == 0.0 { 0.0 } else { max(self.snap(value.abs()), self.unit).copysign(value) }
    }

    pub fn snap_velocity(&self, Vec2 { x, y }: Vec2) -> Vec2 {
        match x.abs() >= y.abs() {
            true => Vec2::new(self.snap_speed(x), self.snap(y)),
            false => Vec2::new(self.snap(x), self.snap_speed(y)),
        }
    }

    pub fn snap_vector(&self, value: Vec2) -> Vec2 {
        Vec2::new(self.snap(value.x), self.snap(value.y))
    }
}

// There is no NaN here, so these need not pay for the care that `f32::min` takes over it.
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
