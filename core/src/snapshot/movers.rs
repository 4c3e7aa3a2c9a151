//! The records of platforms and crates: all that can change about one. A snapshot holds each after
//! its definition, and an [`ObstacleState`](crate::ObstacleState) holds one alone.
//!
//! A record is read as it comes. `checked` then makes it valid for a world, and `put` cannot fail.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::encode::{Encode, Sink};
use super::reader::{Reader, Result, ensure};
use crate::api::validate::Validator;
use crate::lanes::{WIDTH, Words};
use crate::store::{
    Aabb, Columns, Crate, Crates, Cursor, Geometry, Key, Path, PathControl, Platforms, Polygon,
    Table, Timing, Trajectory,
};
use crate::{Error, OnBlocked, PathMode, Rect, Surface, Vec2, limits};

/// What platforms and crates both have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mover {
    pub rect: Rect,
    pub surface: Surface,
    /// The last tick's step.
    pub moved: Vec2,
    pub blocking: bool,
    pub teleported: bool,
}

impl Mover {
    pub fn at_rest(rect: Rect, surface: Surface) -> Self {
        Self { rect, surface, moved: Vec2::ZERO, blocking: false, teleported: false }
    }

    #[inline(always)]
    fn of(table: &Table, index: usize) -> Self {
        let (record, detail) = (&table.records[index], &table.details[index]);
        Self {
            rect: record.bounds.rect(),
            surface: table.surface(index),
            moved: record.moved.into(),
            blocking: detail.blocking,
            teleported: detail.teleported,
        }
    }

    /// Reads all that comes after its box.
    pub fn read_at(rect: Rect, reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            rect,
            surface: reader.surface()?,
            moved: reader.vector()?,
            blocking: reader.truth()?,
            teleported: reader.truth()?,
        })
    }

    fn checked(self, check: Validator) -> Result<Self> {
        let bounds = check.rect(self.rect)?;
        let moved = check.signed(["step.x", "step.y"], self.moved, 2.0 * check.range)?;
        let previous = ["previous_position.x", "previous_position.y"];
        check.position(previous, bounds.position() - moved, bounds.size())?;
        Ok(Self { rect: bounds.rect(), surface: check.surface(self.surface)?, moved, ..self })
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.rect.position(), self.rect.size())
    }

    fn put(&self, table: &mut Table, key: Key, polygon: Option<Arc<Polygon>>) {
        let index = key.index();
        table.set(index, key, Geometry { bounds: self.bounds(), polygon }, self.surface);
        table.records[index].moved = self.moved.into();
        table.details[index].blocking = self.blocking;
        table.details[index].teleported = self.teleported;
    }
}

/// Where a platform is headed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Course {
    Velocity(Vec2),
    Target(Vec2),
    /// A teleport takes the path along, so `start` says where its first point now is.
    Path {
        start: Vec2,
        leg: u32,
        speed: f32,
        covered: f32,
        control: PathControl,
    },
    /// The same for a path that flows, eases or waits.
    Timed {
        start: Vec2,
        cursor: Cursor,
        control: PathControl,
    },
}

impl Course {
    pub fn read_with(
        reader: &mut Reader,
        read_start: impl FnOnce(&mut Reader) -> Result<Vec2>,
    ) -> Result<Self> {
        let kinds: &[u8] = if reader.format >= 2 { &[0, 1, 2, 3] } else { &[0, 1, 2] };
        Ok(match reader.choice(kinds)? {
            0 => Self::Velocity(reader.vector()?),
            1 => Self::Target(reader.vector()?),
            2 => {
                let (start, leg) = (read_start(reader)?, reader.word()?);
                let (speed, covered) = (reader.number()?, reader.number()?);
                let control = match reader.format {
                    1 => PathControl::new(speed.abs()),
                    _ => read_control(reader)?,
                };
                Self::Path { start, leg, speed, covered, control }
            }
            _ => Self::Timed {
                start: read_start(reader)?,
                cursor: Cursor {
                    stretch: reader.word()?,
                    along: reader.long()?,
                    waiting: reader.word()?,
                },
                control: read_control(reader)?,
            },
        })
    }

    fn checked(self, check: Validator) -> Result<Self> {
        Ok(match self {
            Self::Velocity(velocity) => {
                Self::Velocity(check.velocity(["velocity.x", "velocity.y"], velocity)?)
            }
            Self::Target(target) => {
                Self::Target(check.signed(["target.x", "target.y"], target, check.range)?)
            }
            Self::Path { start, leg, speed, covered, control } => Self::Path {
                control: PathControl { speed: check.speed("speed", control.speed)?, ..control },
                start: check.signed(["path.x", "path.y"], start, check.range)?,
                leg,
                speed: check.snapped("speed", speed, -limits::SPEED, limits::SPEED)?,
                covered: check.snapped("the distance covered", covered, 0.0, 4.0 * check.range)?,
            },
            Self::Timed { start, cursor, control } => Self::Timed {
                control: PathControl { speed: check.speed("speed", control.speed)?, ..control },
                start: check.signed(["path.x", "path.y"], start, check.range)?,
                cursor,
            },
        })
    }
}

fn read_control(reader: &mut Reader) -> Result<PathControl> {
    Ok(PathControl {
        speed: reader.number()?,
        paused: reader.truth()?,
        was_backward: reader.truth()?,
        reversed: reader.truth()?,
    })
}

/// What a snapshot holds of a platform besides its record.
pub(super) struct PlatformDefinition {
    pub corners: Vec<Vec2>,
    pub order: u64,
    pub on_blocked: OnBlocked,
    pub tag: u64,
    /// Plain as yet, with the timing that it is to have.
    pub path: Option<(Path, Timing)>,
}

impl PlatformDefinition {
    pub fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            corners: reader.points()?,
            order: reader.long()?,
            on_blocked: reader.choice(&[OnBlocked::Wait, OnBlocked::Reverse])?,
            tag: reader.long()?,
            path: match reader.choice(&[0, 1, 2])? {
                0 => None,
                1 => Some((read_path(reader)?, Timing::default())),
                _ => Some((read_path(reader)?, read_timing(reader)?)),
            },
        })
    }
}

/// Its points are not checked yet.
pub(super) fn read_path(reader: &mut Reader) -> Result<Path> {
    let points = reader.points()?;
    ensure(points.len() >= 2, "a path is too short")?;
    let mode = reader.choice(&[PathMode::PingPong, PathMode::Loop, PathMode::Once])?;
    Ok(Path::new(points.into(), mode, 0.0))
}

fn read_timing(reader: &mut Reader) -> Result<Timing> {
    Timing { flow: reader.truth()?, ease: reader.truth()?, wait: reader.word()? }.checked()
}

/// What never changes about a platform's path, if it has one.
#[inline(always)]
pub(super) fn encode_path(path: Option<&Path>, sink: &mut impl Sink) {
    match path {
        None => put!(sink; 0u32),
        Some(path @ Path { timed: None, .. }) => put!(sink; 1u32, path.points, path.mode),
        Some(path) => put!(sink; 2u32, path.points, path.mode, path.timing()),
    }
}

/// The platform's path, with its first point at `start`.
fn path_from(start: Vec2, path: Option<&Path>, check: Validator) -> Result<Path> {
    let mut path = path.ok_or(Error::DamagedSnapshot("the platform has no path"))?.clone();
    if start != path.points[0] {
        path.points = check.shifted_path(&path.points, start - path.points[0])?;
    }
    Ok(path)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PlatformRecord {
    pub mover: Mover,
    pub course: Course,
}

/// A course, worked out for one platform's path. Every lane of the trajectory has it.
pub(super) struct Route {
    trajectory: Trajectory,
    path: Option<Path>,
}

impl PlatformRecord {
    #[inline(always)]
    pub fn of(platforms: &Platforms, index: usize) -> Self {
        let (trajectory, lane) = (&platforms.trajectories[index / WIDTH], index % WIDTH);
        let course = match &platforms.arena[index].path {
            Some(Path { timed: Some(timed), points, control, .. }) => {
                Course::Timed { start: points[0], cursor: timed.cursor(), control: *control }
            }
            Some(path) => Course::Path {
                start: path.points[0],
                leg: path.leg,
                speed: trajectory.speed.get(lane),
                covered: trajectory.covered.get(lane),
                control: path.control,
            },
            None if trajectory.on_leg.get(lane) == 0 => {
                Course::Velocity(trajectory.direction.get(lane))
            }
            None => Course::Target(trajectory.to.get(lane)),
        };
        let mut mover = Mover::of(&platforms.table, index);
        if let Some(slot) = platforms.table.details[index].member {
            // A root is saved as it is before it is turned, and a part as it was given.
            let member = &platforms.groups.members[slot as usize];
            (mover.rect, mover.moved) = match member.joint {
                None => (member.unturned(&member.pose, 1.0).rect(), mover.moved),
                Some(_) => (member.shape.bounds.rect(), Vec2::ZERO),
            };
        }
        Self { mover, course }
    }

    pub fn read(reader: &mut Reader) -> Result<Self> {
        let mover = Mover::read_at(reader.rect()?, reader)?;
        Ok(Self { mover, course: Course::read_with(reader, |reader| reader.vector())? })
    }

    pub fn checked(self, check: Validator) -> Result<Self> {
        Ok(Self { mover: self.mover.checked(check)?, course: self.course.checked(check)? })
    }

    pub fn route(&self, check: Validator, path: Option<&Path>) -> Result<Route> {
        let mut route = Route { trajectory: Trajectory::zeroed(), path: None };
        let trajectory = &mut route.trajectory;
        match self.course {
            Course::Velocity(velocity) => trajectory.set_velocity(0, velocity),
            Course::Target(target) => trajectory.set_target(0, target),
            Course::Path { start, leg, speed, covered, control } => {
                let runs = !control.paused && speed.abs() == control.speed;
                ensure(runs || speed == 0.0, "the platform has two speeds")?;
                let path = path_from(start, path, check)?;
                ensure(path.timed.is_none(), "the platform's path flows, eases or waits")?;
                ensure(leg < path.legs(), "the platform's path has too few legs")?;
                let path = route.path.insert(Path { leg, control, ..path });
                trajectory.set_leg(0, path, speed, check.unit);
                ensure(covered <= trajectory.length.get(0), "the platform is off its path")?;
                trajectory.covered.set(0, covered);
            }
            Course::Timed { start, cursor, control } => {
                let path = path_from(start, path, check)?;
                ensure(path.timed.is_some(), "the platform's path does not flow, ease or wait")?;
                path.timing().checked_speed(check, control.speed)?;
                let timed = path.timed.as_ref().and_then(|timed| timed.at(cursor));
                ensure(timed.is_some(), "the platform is off its path")?;
                let path = route.path.insert(Path { timed, control, ..path });
                trajectory.set_leg(0, path, control.speed, check.unit);
            }
        }
        // It is within a step of where it is headed, so it cannot break the speed limit.
        let place =
            trajectory.from.get(0) + trajectory.direction.get(0) * trajectory.covered.get(0);
        let off = place - self.mover.rect.position();
        let slack = if route.path.is_some() { 1.0 } else { limits::SPEED };
        let is_near = trajectory.on_leg.get(0) == 0 || off.x.abs().max(off.y.abs()) <= slack;
        ensure(is_near, "the platform is off its path")?;
        trajectory.columns_mut().iter_mut().for_each(|it| *it = Words::splat(it.get(0)));
        Ok(route)
    }

    /// Returns the platform's path, which is kept in its arena.
    pub fn put(
        &self,
        platforms: &mut Platforms,
        key: Key,
        polygon: Option<Arc<Polygon>>,
        route: Route,
    ) -> Option<Path> {
        self.mover.put(&mut platforms.table, key, polygon);
        route.put(platforms, key.index())
    }
}

impl Route {
    /// Returns the platform's path, which is kept in its arena.
    pub fn put(self, platforms: &mut Platforms, index: usize) -> Option<Path> {
        let (trajectory, lane) = platforms.trajectory_mut(index);
        trajectory.copy_lane(&self.trajectory, lane);
        self.path
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CrateRecord {
    pub mover: Mover,
    pub destroyed: bool,
    pub mask: u32,
    pub fall_speed: f32,
    pub support: Key,
    pub conveyor: f32,
    pub pushes: [f32; 2],
    pub drift: f32,
    pub was_pushed: [bool; 2],
}

impl CrateRecord {
    #[inline(always)]
    pub fn of(crates: &Crates, index: usize) -> Self {
        let Crate {
            destroyed, mask, fall_speed, support, conveyor, pushes, drift, was_pushed, ..
        } = crates.arena[index];
        let mover = match destroyed {
            Some((at, layers)) => Mover::at_rest(at.rect(), Surface { layers, ..Surface::SOLID }),
            None => Mover::of(&crates.table, index),
        };
        Self {
            mover,
            destroyed: destroyed.is_some(),
            mask,
            fall_speed,
            support,
            conveyor,
            pushes,
            drift,
            was_pushed,
        }
    }

    pub fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            mover: Mover::read_at(reader.rect()?, reader)?,
            destroyed: reader.truth()?,
            mask: reader.word()?,
            fall_speed: reader.number()?,
            support: reader.key()?,
            conveyor: reader.number()?,
            pushes: reader.vector()?.into(),
            drift: reader.number()?,
            was_pushed: [reader.truth()?, reader.truth()?],
        })
    }

    pub fn checked(self, check: Validator) -> Result<Self> {
        let mover = self.mover.checked(check)?;
        check.body_size(mover.rect.size())?;
        let plain = Surface { layers: mover.surface.layers, ..Surface::SOLID };
        ensure(mover.surface == plain, "a box is not plain")?;
        let velocity =
            check.velocity(["drift", "fall_speed"], Vec2::new(self.drift, self.fall_speed))?;
        let is_thrown = velocity.x != 0.0 || velocity.y < 0.0;
        let stands = self.support.is_some() || self.conveyor != 0.0;
        ensure(!(is_thrown && stands), "a thrown crate is on the ground")?;
        Ok(Self {
            mover,
            drift: velocity.x,
            fall_speed: velocity.y,
            conveyor: check.snapped("conveyor", self.conveyor, -limits::SPEED, limits::SPEED)?,
            pushes: [check.speed("push", self.pushes[0])?, check.speed("push", self.pushes[1])?],
            ..self
        })
    }

    /// Returns what is kept in the arena.
    pub fn put(&self, table: &mut Table, key: Key, tag: u64) -> Crate {
        let Self {
            mover,
            destroyed,
            mask,
            fall_speed,
            support,
            conveyor,
            pushes,
            drift,
            was_pushed,
        } = *self;
        mover.put(table, key, None);
        if destroyed {
            table.clear(key.index());
        }
        let destroyed = destroyed.then_some((mover.bounds(), mover.surface.layers));
        Crate {
            destroyed,
            fall_speed,
            support,
            conveyor,
            pushes,
            drift,
            was_pushed,
            ..Crate::new(mask, tag)
        }
    }
}

encode_as! {
    Mover: |it| it.rect, it.surface, it.moved, it.blocking, it.teleported;
    PathControl: |it| it.speed, it.paused, it.was_backward, it.reversed;
    Timing: |it| it.flow, it.ease, it.wait;
    Cursor: |it| it.stretch, it.along, it.waiting;
    PlatformRecord: |it| it.mover, it.course;
    CrateRecord: |it| it.mover, it.destroyed, it.mask, it.fall_speed, it.support, it.conveyor,
        Vec2::from(it.pushes), it.drift, it.was_pushed[0], it.was_pushed[1];
}

impl Encode for Course {
    #[inline(always)]
    fn encode(&self, sink: &mut impl Sink) {
        match *self {
            Self::Velocity(velocity) => put!(sink; 0u32, velocity),
            Self::Target(target) => put!(sink; 1u32, target),
            Self::Path { start, leg, speed, covered, control } => {
                put!(sink; 2u32, start, leg, speed, covered, control)
            }
            Self::Timed { start, cursor, control } => put!(sink; 3u32, start, cursor, control),
        }
    }
}
