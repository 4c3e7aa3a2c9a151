//! Where a platform wants to go next.

use surefoot::{Motion, PathMode, Vec2};

use crate::Error;
use crate::geometry::{Area, Rules};

#[derive(Clone, Debug)]
pub enum Drive {
    Velocity(Vec2),
    Target(Vec2),
    Path(Path),
}

#[derive(Clone, Debug)]
pub struct Path {
    /// A loop's first point is also its last.
    points: Vec<Vec2>,
    mode: PathMode,
    leg: usize,
    ends: [Vec2; 2],
    direction: Vec2,
    length: f32,
    covered: f32,
    /// What `covered` becomes if this tick's step is taken.
    next: f32,
    speed: f32,
}

impl Drive {
    pub fn new(motion: &Motion, position: Vec2, rules: &Rules) -> Result<Self, Error> {
        Ok(match motion {
            Motion::Velocity(velocity) => Self::Velocity(rules.snap_velocity(*velocity)),
            Motion::Target(target) => Self::Target(rules.snap_vector(*target)),
            Motion::Path { points, speed, mode, flow: false, ease: false, wait: 0, .. } => {
                let mut all = vec![position];
                all.extend(points.iter().map(|&point| rules.snap_vector(point)));
                all.extend((*mode == PathMode::Loop).then_some(position));
                all.dedup();
                if all.len() < 2 {
                    return Ok(Self::Velocity(Vec2::ZERO));
                }
                let (zero, speed) = (Vec2::ZERO, rules.snap_speed(*speed));
                let mut path = Path {
                    points: all,
                    mode: *mode,
                    leg: 0,
                    ends: [zero; 2],
                    direction: zero,
                    length: 0.0,
                    covered: 0.0,
                    next: 0.0,
                    speed,
                };
                path.start_leg(0, rules);
                Self::Path(path)
            }
            Motion::Path { .. } => return Err(Error::Unsupported("paths that flow, ease or wait")),
            _ => return Err(Error::Unsupported("this kind of motion")),
        })
    }

    pub fn next_step(&mut self, position: Vec2, rules: &Rules) -> Vec2 {
        match self {
            Self::Velocity(velocity) => *velocity,
            Self::Target(target) => *target - position,
            Self::Path(path) => path.next_place(rules) - position,
        }
    }

    pub fn step_taken(&mut self) {
        if let Self::Path(path) = self {
            path.covered = path.next;
        }
    }

    pub fn reverse(&mut self) {
        match self {
            Self::Velocity(velocity) => *velocity = -*velocity,
            Self::Target(_) => {}
            Self::Path(path) => path.speed = -path.speed,
        }
    }

    pub fn shift(&mut self, by: Vec2) {
        match self {
            Self::Velocity(_) => {}
            Self::Target(target) => *target += by,
            Self::Path(path) => {
                path.points.iter_mut().chain(&mut path.ends).for_each(|at| *at += by)
            }
        }
    }
}

impl Path {
    fn start_leg(&mut self, leg: usize, rules: &Rules) {
        (self.leg, self.ends) = (leg, [self.points[leg], self.points[leg + 1]]);
        let edge = self.ends[1] - self.ends[0];
        let (x, y) = (f64::from(edge.x), f64::from(edge.y));
        let length = (x * x + y * y).sqrt();
        self.direction = Vec2::new((x / length) as f32, (y / length) as f32);
        self.length = (length / f64::from(rules.unit)).ceil() as f32 * rules.unit;
        self.covered = if self.speed < 0.0 { self.length } else { 0.0 };
    }

    fn next_place(&mut self, rules: &Rules) -> Vec2 {
        let last = self.points.len() - 2;
        if self.speed > 0.0 && self.covered == self.length {
            match self.mode {
                _ if self.leg < last => self.start_leg(self.leg + 1, rules),
                PathMode::Loop => self.start_leg(0, rules),
                PathMode::Once => self.speed = 0.0,
                _ => self.speed = -self.speed,
            }
        } else if self.speed < 0.0 && self.covered == 0.0 {
            match self.mode {
                _ if self.leg > 0 => self.start_leg(self.leg - 1, rules),
                PathMode::Loop => self.start_leg(last, rules),
                _ => self.speed = -self.speed,
            }
        }
        self.next = (self.covered + self.speed).clamp(0.0, self.length);
        if self.next == self.length {
            self.ends[1]
        } else {
            self.ends[0] + rules.snap_vector(self.direction * self.next)
        }
    }
}

/// Whether `mover`, clear of `other`, overlaps it on the way. Times are compared as exact fractions.
pub fn runs_into(mover: Area, step: Vec2, other: Area) -> bool {
    if mover.overlaps(other) || !mover.swept(step).overlaps(other) {
        return false;
    }
    let window = |near: f32, far: f32, speed: f32| {
        let [enter, exit] = if speed > 0.0 { [near, far] } else { [-far, -near] };
        [enter, exit, speed.abs()].map(f64::from)
    };
    let [enter_x, exit_x, speed_x] =
        window(other.min.x - mover.max.x, other.max.x - mover.min.x, step.x);
    let [enter_y, exit_y, speed_y] =
        window(other.min.y - mover.max.y, other.max.y - mover.min.y, step.y);
    enter_x * speed_y < exit_y * speed_x && enter_y * speed_x < exit_x * speed_y
}
