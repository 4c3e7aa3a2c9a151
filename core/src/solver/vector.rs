//! Vectors in `f64`, and the four directions along the axes.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use crate::api::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct DVec2 {
    pub x: f64,
    pub y: f64,
}

impl DVec2 {
    pub const ZERO: Self = Self::new(0.0, 0.0);
    pub const UP: Self = Self::new(0.0, -1.0);
    pub const LEFT: Self = Self::new(-1.0, 0.0);
    pub const RIGHT: Self = Self::new(1.0, 0.0);
    pub const DOWN: Self = Self::new(0.0, 1.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// Turned a quarter: an upward normal becomes the direction to the right along its face.
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Its length along the axis on which it is longer.
    pub fn longest(self) -> f64 {
        self.x.abs().max(self.y.abs())
    }

    pub fn clamp(self, min: Self, max: Self) -> Self {
        Self::new(self.x.max(min.x).min(max.x), self.y.max(min.y).min(max.y))
    }

    pub fn is_slanted(self) -> bool {
        self.x != 0.0 && self.y != 0.0
    }

    pub fn to_f32(self) -> Vec2 {
        Vec2::new(self.x as f32 + 0.0, self.y as f32 + 0.0)
    }
}

impl From<Vec2> for DVec2 {
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.into(), vector.y.into())
    }
}

impl From<DVec2> for [f64; 2] {
    fn from(vector: DVec2) -> Self {
        [vector.x, vector.y]
    }
}

impl Add for DVec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for DVec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for DVec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for DVec2 {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for DVec2 {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Left,
    Right,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// The direction nearest `vector`; up or down on a tie.
    pub fn of(vector: DVec2) -> Self {
        match (vector.x.abs() > vector.y.abs(), vector.x < 0.0, vector.y < 0.0) {
            (true, true, _) => Self::Left,
            (true, false, _) => Self::Right,
            (false, _, true) => Self::Up,
            (false, _, false) => Self::Down,
        }
    }

    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    pub fn vector(self) -> DVec2 {
        [DVec2::UP, DVec2::LEFT, DVec2::RIGHT, DVec2::DOWN][self as usize]
    }
}
