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
    /// From the pivot to its farthest corner.
    pub radius: f64,
    /// Across its bounding box before the tick.
    width: f64,
}

impl Turn {
    /// `root` is as the tick left it.
    pub fn new(corners: [Vec<Point>; 2], root: &Obstacle) -> Self {
        let (pivot, step) =
            (Point::from(root.pivot), Point::from(root.position - root.previous_position));
        let degrees = f64::from(root.angle) - f64::from(root.previous_angle);
        let radius = corners[0].iter().map(|&it| (it - pivot + step).length()).fold(0.0, f64::max);
        let width = Bounds::around(&corners[0]).size().length();
        Self {
            corners,
            pivots: [pivot - step, pivot],
            radians: degrees.to_radians(),
            radius,
            width,
        }
    }

    fn pivot(&self, time: f64) -> Point {
        self.pivots[0].toward(self.pivots[1], time)
    }

    /// Takes each point of the platform from where it began the tick to where it is at `time`.
    pub fn carry(&self, time: f64) -> impl Fn(Point) -> Point {
        let (pivot, (sin, cos)) = (self.pivot(time), (self.radians * time).sin_cos());
        move |start| {
            let arm = start - self.pivots[0];
            pivot + point(arm.x * cos - arm.y * sin, arm.x * sin + arm.y * cos)
        }
    }

    pub fn outline(&self, time: f64) -> Vec<Point> {
        match time {
            1.0.. => self.corners[1].clone(),
            _ => self.corners[0].iter().copied().map(self.carry(time)).collect(),
        }
    }

    /// Of its point that is at `place` at `time`.
    pub fn velocity(&self, place: Point, time: f64) -> Point {
        let arm = place - self.pivot(time);
        self.pivots[1] - self.pivots[0] + point(-arm.y, arm.x) * self.radians
    }

    /// Of its fastest corner.
    pub fn speed(&self) -> f64 {
        (self.pivots[1] - self.pivots[0]).length() + self.radius * self.radians.abs()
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
        2.0 * self.step() * self.width.min(span + self.speed() / self.steps())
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
