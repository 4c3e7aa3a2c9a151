//! Plane geometry in `f64`. The engine's numbers are exact in it, with 29 bits to spare.

use std::ops::{Add, Mul, Neg, Sub};

use surefoot::{Rect, Vec2};

/// An overlap of at most this many pixels is a touch: far above the rounding of `f64` at the edge
/// of the range, and far below the engine's finest unit.
pub const TOUCH: f64 = 1e-7;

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

/// A closed box: of places, or of the displacements that something may cause.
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

    /// The farthest that it reaches from the origin along each axis.
    pub fn extent(self) -> Point {
        self.max.max(-self.min)
    }

    pub fn touches(self, other: Self) -> bool {
        let gap = (self.min - other.max).max(other.min - self.max);
        gap.x <= 0.0 && gap.y <= 0.0
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.grown(-TOUCH).touches(other)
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

/// The line through an edge, with its outward normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    pub normal: Point,
    pub offset: f64,
}

impl Face {
    /// How far outside it `place` is.
    pub fn gap(self, place: Point) -> f64 {
        self.normal.dot(place) - self.offset
    }

    pub fn is_upward(self) -> bool {
        self.normal.y < 0.0
    }
}

/// The faces by which a segment enters and leaves a polygon; none where it starts or ends inside.
pub struct Crossing {
    pub entry: Option<Face>,
    pub exit: Option<Face>,
}

/// A convex polygon with some area.
#[derive(Clone, Debug)]
pub struct Convex {
    pub corners: Vec<Point>,
    /// Face `i` runs from corner `i` to the next.
    pub faces: Vec<Face>,
}

impl Convex {
    /// The hull of `points`, by Andrew's monotone chain.
    pub fn hull(mut points: Vec<Point>) -> Self {
        points.sort_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
        let mut corners: Vec<Point> = Vec::new();
        for _half in 0..2 {
            let base = corners.len();
            for &next in &points {
                while let [.., a, b] = corners[base..]
                    && (b - a).cross(next - a) <= 0.0
                {
                    corners.pop();
                }
                corners.push(next);
            }
            corners.pop();
            points.reverse();
        }
        let faces = edges(&corners).map(|(from, to)| {
            let normal = (to - from).normal();
            Face { normal, offset: normal.dot(from) }
        });
        Self { faces: faces.collect(), corners }
    }

    /// The displacements that would make `moving` overlap `fixed`.
    pub fn difference(fixed: &[Point], moving: &[Point]) -> Self {
        Self::hull(fixed.iter().flat_map(|&a| moving.iter().map(move |&b| a - b)).collect())
    }

    /// What `bounds` covers on its way along `motion`, and a hair more, so that it has area.
    pub fn sweep(bounds: Bounds, motion: Point) -> Self {
        const HAIR: f64 = 1.0 / 8192.0;
        Self::difference(&bounds.grown(HAIR).corners(), &[Point::ZERO, -motion])
    }

    /// How far `place` is from the polygon; or, negative, how deep in it.
    pub fn distance(&self, place: Point) -> f64 {
        let gap = self.gap(place);
        if gap <= 0.0 {
            return gap;
        }
        let to_edge = edges(&self.corners).map(|(from, to)| {
            let along = to - from;
            let share = ((place - from).dot(along) / along.dot(along)).clamp(0.0, 1.0);
            (from + along * share - place).length()
        });
        to_edge.fold(f64::INFINITY, f64::min)
    }

    /// How far `place` is outside the face that it is farthest outside.
    pub fn gap(&self, place: Point) -> f64 {
        self.faces.iter().map(|face| face.gap(place)).fold(f64::NEG_INFINITY, f64::max)
    }

    /// Whether, and how, the segment gets more than `depth` into the polygon.
    pub fn crossing(&self, from: Point, to: Point, depth: f64) -> Option<Crossing> {
        let (mut enters, mut leaves) = (0.0, 1.0);
        let mut crossing = Crossing { entry: None, exit: None };
        for &face in &self.faces {
            let [first, last] = [from, to].map(|end| face.gap(end) + depth + TOUCH);
            let time = first / (first - last);
            match (first >= 0.0, last >= 0.0) {
                (true, true) => return None,
                (true, false) if time >= enters => (enters, crossing.entry) = (time, Some(face)),
                (false, true) if time <= leaves => (leaves, crossing.exit) = (time, Some(face)),
                _ => {}
            }
        }
        (enters < leaves).then_some(crossing)
    }

    /// The corners of the part that lies at least `depth` inside.
    pub fn inner_corners(&self, depth: f64) -> Vec<Point> {
        self.faces.iter().fold(self.corners.clone(), |corners, face| {
            let mut kept = Vec::new();
            for (from, to) in edges(&corners) {
                let [first, last] = [from, to].map(|end| face.gap(end) + depth - TOUCH / 4.0);
                if first <= 0.0 {
                    kept.push(from);
                }
                if (first <= 0.0) != (last <= 0.0) {
                    kept.push(from + (to - from) * (first / (first - last)));
                }
            }
            kept
        })
    }
}

/// Each corner with the next.
pub fn edges(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
