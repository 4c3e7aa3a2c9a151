//! A platform that turns within the tick: its outline at each moment, and how far the engine may be off.

use surefoot::Obstacle;

use crate::geometry::{Bounds, Point, point};

/// In radians: the most that the engine takes a platform to turn in one straight step.
const STEP: f64 = 1.001 * std::f64::consts::PI / 180.0;

/// In pixels: how far the engine lets an arc bulge from the chord of one step.
const BULGE: f64 = 0.125;

pub struct Turn {
    /// In the world, before the tick and after.
    pub corners: [Vec<Point>; 2],
    /// The pivot of its root, before and after.
    pivots: [Point; 2],
    pub radians: f64,
}

impl Turn {
    /// `root` is as the tick left it.
    pub fn new(corners: [Vec<Point>; 2], root: &Obstacle) -> Self {
        let (pivot, step) =
            (Point::from(root.pivot), Point::from(root.position - root.previous_position));
        let degrees = f64::from(root.angle) - f64::from(root.previous_angle);
        Self { corners, pivots: [pivot - step, pivot], radians: degrees.to_radians() }
    }

    fn pivot(&self, time: f64) -> Point {
        self.pivots[0].toward(self.pivots[1], time)
    }

    /// Where a point of the platform is at `time` that began the tick at `start`.
    pub fn carry(&self, start: Point, time: f64) -> Point {
        let (arm, (sin, cos)) = (start - self.pivots[0], (self.radians * time).sin_cos());
        self.pivot(time) + point(arm.x * cos - arm.y * sin, arm.x * sin + arm.y * cos)
    }

    pub fn outline(&self, time: f64) -> Vec<Point> {
        match time {
            1.0.. => self.corners[1].clone(),
            _ => self.corners[0].iter().map(|&corner| self.carry(corner, time)).collect(),
        }
    }

    /// Of its point that is at `place` at `time`.
    pub fn velocity(&self, place: Point, time: f64) -> Point {
        let arm = place - self.pivot(time);
        self.pivots[1] - self.pivots[0] + point(-arm.y, arm.x) * self.radians
    }

    /// From the pivot to its farthest corner.
    pub fn radius(&self) -> f64 {
        self.corners[0].iter().map(|&it| (it - self.pivots[0]).length()).fold(0.0, f64::max)
    }

    /// Of its fastest corner.
    pub fn speed(&self) -> f64 {
        (self.pivots[1] - self.pivots[0]).length() + self.radius() * self.radians.abs()
    }

    /// How many steps the engine takes, at the least.
    pub fn steps(&self) -> f64 {
        (self.radians.abs() / STEP).ceil().max(1.0)
    }

    /// How far it turns in one of those, in radians.
    pub fn step(&self) -> f64 {
        self.radians.abs() / self.steps()
    }

    /// How far from its real outline the engine may take it to be within a step, for a body that covers
    /// `span` in the tick.
    pub fn error(&self, span: f64) -> f64 {
        let width = Bounds::around(&self.corners[0]).size().length();
        2.0 * self.step() * width.min(span + self.speed() / self.steps())
            + BULGE.min(self.step() * self.speed())
    }

    /// It stays within this.
    pub fn envelope(&self) -> Bounds {
        let count = self.steps() as u32;
        let outlines = (0..=count)
            .map(|step| Bounds::around(&self.outline(f64::from(step) / f64::from(count))));
        outlines
            .reduce(Bounds::union)
            .unwrap_or_default()
            .grown(self.error(f64::INFINITY) + self.step() * self.speed())
    }
}
