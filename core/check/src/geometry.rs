//! Plane geometry in `f64`. The engine's numbers are exact in it, with 29 bits to spare.

use std::ops::{Add, Mul, Neg, Sub};

use surefoot::{Rect, Vec2};

/// Between places on the grid, an overlap of at most this many pixels is a touch. It is far above
/// the rounding of `f64`, and far below the engine's finest unit.
pub const TOUCH: f64 = 1e-9;

/// Within a tick, places are off the grid, and a gap or an overlap of at most this many pixels is
/// a contact. It is a fortieth of the finest unit.
pub const CONTACT: f64 = 1e-4;

/// In pixels: a body this deep in something is inside it. No way through there counts as free, and a
/// one-way no longer holds it.
pub const INSIDE: f64 = 1.0 / 524_288.0;

pub const UP: Point = point(0.0, -1.0);
pub const DOWN: Point = point(0.0, 1.0);
pub const LEFT: Point = point(-1.0, 0.0);
pub const RIGHT: Point = point(1.0, 0.0);
pub const AXES: [Point; 4] = [UP, DOWN, LEFT, RIGHT];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub const ZERO: Self = point(0.0, 0.0);

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The unit vector a quarter turn from this one.
    pub fn normal(self) -> Self {
        let length = self.length();
        point(self.y / length, -self.x / length)
    }

    pub fn min(self, other: Self) -> Self {
        point(self.x.min(other.x), self.y.min(other.y))
    }

    pub fn max(self, other: Self) -> Self {
        point(self.x.max(other.x), self.y.max(other.y))
    }

    /// Its larger part, without the sign.
    pub fn extent(self) -> f64 {
        self.x.abs().max(self.y.abs())
    }

    /// The point that is `share` of the way to `other`.
    pub fn toward(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// Whether it lies along neither axis.
    pub fn is_slanted(self) -> bool {
        self.x != 0.0 && self.y != 0.0
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl From<Vec2> for Point {
    fn from(vector: Vec2) -> Self {
        point(vector.x.into(), vector.y.into())
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        point(x, y)
    }
}

/// A closed box: of places, or of velocities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub const ZERO: Self = Self::at(Point::ZERO);

    pub const fn at(place: Point) -> Self {
        Self { min: place, max: place }
    }

    pub fn new(min: Point, size: Point) -> Self {
        Self { min, max: min + size }
    }

    /// Up to `x` and `y` either way.
    pub fn within(x: f64, y: f64) -> Self {
        Self { min: point(-x, -y), max: point(x, y) }
    }

    /// From nothing up to `motion`.
    pub fn up_to(motion: Point) -> Self {
        Self::ZERO.union(Self::at(motion))
    }

    pub fn around(points: &[Point]) -> Self {
        points.iter().copied().map(Self::at).reduce(Self::union).unwrap_or_default()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn shifted(self, by: Point) -> Self {
        self + Self::at(by)
    }

    pub fn grown(self, by: f64) -> Self {
        self + Self::within(by, by)
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn centre(self) -> Point {
        (self.min + self.max) * 0.5
    }

    pub fn touches(self, other: Self) -> bool {
        let gap = (self.min - other.max).max(other.min - self.max);
        gap.x <= 0.0 && gap.y <= 0.0
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn corners(self) -> [Point; 4] {
        [self.min, point(self.max.x, self.min.y), self.max, point(self.min.x, self.max.y)]
    }
}

/// Every sum of a point of each.
impl Add for Bounds {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }
}

impl Neg for Bounds {
    type Output = Self;
    fn neg(self) -> Self {
        Self { min: -self.max, max: -self.min }
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        let min = Point::from(rect.position());
        Self { min, max: min + rect.size().into() }
    }
}

impl From<Bounds> for Rect {
    fn from(bounds: Bounds) -> Self {
        let size = bounds.size();
        [bounds.min.x, bounds.min.y, size.x, size.y].map(|value| value as f32).into()
    }
}

/// Each corner with the next.
pub fn edges(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The least of `points` along `axis`.
pub fn least(points: &[Point], axis: Point) -> f64 {
    points.iter().map(|corner| corner.dot(axis)).fold(f64::INFINITY, f64::min)
}

/// Whether some point of `target` is a sum of `directions`, each taken forward by any amount. If
/// not, a line along an edge of one of the two sets lies between them.
pub fn is_in_cone(target: Bounds, directions: &[Point]) -> bool {
    let sides = directions.iter().flat_map(|direction| [direction.normal(), -direction.normal()]);
    !sides.chain(AXES).any(|axis| {
        least(&target.corners(), axis) > 0.0 && directions.iter().all(|it| it.dot(axis) <= TOUCH)
    })
}
