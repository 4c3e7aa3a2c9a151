//! Platforms, and their progress along their paths.
//!
//! A platform's index in its handle is its index in every array here.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{Arena, Columns, Groups, Table, Timed};
use crate::lanes::{Lanes, Vector, WIDTH, Words};
use crate::{OnBlocked, PathMode, Vec2};

#[derive(Clone, Debug)]
pub(crate) struct Path {
    /// From where the platform started. There are at least two, and neighbours differ.
    pub points: Arc<[Vec2]>,
    pub mode: PathMode,
    /// The leg from this point to the next. A timed path goes by its cursor instead.
    pub leg: u32,
    pub control: PathControl,
    /// Of a path that flows, eases or waits.
    pub timed: Option<Timed>,
}

/// What the host has asked of a path. A plain one goes by its trajectory's speed, which follows from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PathControl {
    pub speed: f32,
    pub paused: bool,
    /// Which way it is headed, while its trajectory has no speed to tell; and on a timed path always.
    pub was_backward: bool,
    /// The host last turned it toward its start, so that is where a path that stops does so.
    pub reversed: bool,
}

impl PathControl {
    pub fn new(speed: f32) -> Self {
        Self { speed, paused: false, was_backward: false, reversed: false }
    }
}

impl Path {
    /// A plain path, at its start.
    pub fn new(points: Arc<[Vec2]>, mode: PathMode, speed: f32) -> Self {
        Self { points, mode, leg: 0, control: PathControl::new(speed), timed: None }
    }

    /// Whether it is headed for its start, given its trajectory's speed.
    pub fn is_backward(&self, speed: f32) -> bool {
        if speed == 0.0 || self.timed.is_some() { self.control.was_backward } else { speed < 0.0 }
    }

    pub fn legs(&self) -> u32 {
        self.points.len() as u32 - u32::from(self.mode != PathMode::Loop)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Platform {
    /// Platforms move as if in the order of this number.
    pub order: u64,
    pub path: Option<Path>,
    pub on_blocked: OnBlocked,
    pub tag: u64,
    /// The first tick to see the host's latest change to it. No result depends on this.
    pub changed_for: u64,
}

/// Where eight platforms are headed.
///
/// A path's present leg runs from `from` to `to`. A target is a leg of no length, which puts the
/// platform at `to`. A platform with a velocity keeps it in `direction`. A timed path is a target
/// with a speed, so on every tick it is at the end of its leg, and is asked for the next.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Trajectory {
    /// Nonzero where the platform follows a leg.
    pub on_leg: Words,
    pub from: Vector,
    pub to: Vector,
    pub direction: Vector,
    /// Rounded up to the grid, so that distances along the leg add exactly.
    pub length: Lanes,
    pub covered: Lanes,
    /// Negative on the way back.
    pub speed: Lanes,
}

impl Columns for Trajectory {}

impl Trajectory {
    pub fn set_velocity(&mut self, lane: usize, velocity: Vec2) {
        self.set_target(lane, Vec2::ZERO);
        self.on_leg.set(lane, 0);
        self.direction.set(lane, velocity);
    }

    pub fn set_target(&mut self, lane: usize, target: Vec2) {
        self.on_leg.set(lane, 1);
        self.from.set(lane, target);
        self.to.set(lane, target);
        self.direction.set(lane, Vec2::ZERO);
        for field in [&mut self.length, &mut self.covered, &mut self.speed] {
            field.set(lane, 0.0);
        }
    }

    /// Starts the path's present leg: at its far end, if `speed` is negative. A timed path's leg is
    /// only the place of its cursor.
    pub fn set_leg(&mut self, lane: usize, path: &Path, speed: f32, unit: f32) {
        if let Some(timed) = &path.timed {
            self.set_target(lane, timed.place(&path.points, unit));
            return self.speed.set(lane, 1.0);
        }
        let leg = path.leg as usize;
        let (from, to) = (path.points[leg], path.points[(leg + 1) % path.points.len()]);
        let [x, y] = [to.x - from.x, to.y - from.y].map(f64::from);
        let exact = (x * x + y * y).sqrt();
        let length = (exact / f64::from(unit)).ceil() as f32 * unit;
        self.set_target(lane, to);
        self.from.set(lane, from);
        self.direction.set(lane, Vec2::new((x / exact) as f32, (y / exact) as f32));
        self.length.set(lane, length);
        self.covered.set(lane, if speed < 0.0 { length } else { 0.0 });
        self.speed.set(lane, speed);
    }

    pub fn reverse(&mut self, lane: usize) {
        if self.on_leg.get(lane) == 0 {
            self.direction.set(lane, -self.direction.get(lane));
        }
        self.speed.set(lane, 0.0 - self.speed.get(lane));
    }
}

#[derive(Debug, Default)]
pub(crate) struct Platforms {
    pub arena: Arena<Platform>,
    pub table: Table,
    pub trajectories: Vec<Trajectory>,
    pub groups: Groups,
    /// The `order` of the next to be added.
    pub next_order: u64,
}
clone_in_place!(Platforms: arena, table, trajectories, groups, next_order);

impl Platforms {
    /// The block and lane of a platform's trajectory.
    pub fn trajectory_mut(&mut self, index: usize) -> (&mut Trajectory, usize) {
        if self.trajectories.len() <= index / WIDTH {
            self.trajectories.resize(index / WIDTH + 1, Trajectory::zeroed());
        }
        (&mut self.trajectories[index / WIDTH], index % WIDTH)
    }

    /// Whether its motion is a velocity of zero.
    pub fn is_still(&self, index: usize) -> bool {
        let (trajectory, lane) = (&self.trajectories[index / WIDTH], index % WIDTH);
        trajectory.on_leg.get(lane) == 0 && trajectory.direction.get(lane) == Vec2::ZERO
    }

    pub fn remove(&mut self, index: usize) {
        self.arena.remove(index);
        self.table.clear(index);
        let (trajectory, lane) = self.trajectory_mut(index);
        trajectory.set_velocity(lane, Vec2::ZERO);
    }
}
