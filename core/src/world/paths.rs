//! Reading a platform's motion, and changing how it goes along its path.

use std::sync::Arc;

use crate::lanes::WIDTH;
use crate::store::{Path, PathControl, Timing};
use crate::{Error, ObstacleId, ObstacleKind, PathMode, PathProgress, PlatformMotion, Vec2, World};

/// A platform's path or target in another place.
pub(super) struct ShiftedCourse {
    leg: [Vec2; 2],
    points: Option<Arc<[Vec2]>>,
}

impl World {
    /// It is refused if that takes it out of the range.
    pub(super) fn shifted_course(&self, index: usize, by: Vec2) -> Result<ShiftedCourse, Error> {
        let (check, platforms) = (self.check(), &self.obstacles.platforms);
        let path = platforms.arena[index].path.as_ref();
        let points = path.map(|path| check.shifted_path(&path.points, by)).transpose()?;
        let (trajectory, lane) = (&platforms.trajectories[index / WIDTH], index % WIDTH);
        let by = if trajectory.on_leg.get(lane) != 0 { by } else { Vec2::ZERO };
        let shift = |point: Vec2| check.position(["path.x", "path.y"], point + by, Vec2::ZERO);
        Ok(ShiftedCourse {
            leg: [shift(trajectory.from.get(lane))?, shift(trajectory.to.get(lane))?],
            points,
        })
    }

    pub(super) fn set_course(
        &mut self,
        index: usize,
        ShiftedCourse { leg, points }: ShiftedCourse,
    ) {
        let platforms = &mut self.obstacles.platforms;
        let (trajectory, lane) = platforms.trajectory_mut(index);
        trajectory.from.set(lane, leg[0]);
        trajectory.to.set(lane, leg[1]);
        if let Some((path, points)) = platforms.arena[index].path.as_mut().zip(points) {
            path.points = points;
        }
    }

    /// How a platform is moving now, and where it is on its path.
    pub fn platform_motion(&self, id: ObstacleId) -> Result<PlatformMotion<'_>, Error> {
        self.check_kind(id, ObstacleKind::Platform)?;
        let platforms = &self.obstacles.platforms;
        let (trajectory, lane) = (&platforms.trajectories[id.index() / WIDTH], id.index() % WIDTH);
        let Some(path) = &platforms.arena[id.index()].path else {
            return Ok(match trajectory.on_leg.get(lane) {
                0 => PlatformMotion::Velocity(trajectory.direction.get(lane)),
                _ => PlatformMotion::Target(trajectory.to.get(lane)),
            });
        };
        let PathControl { speed, paused, reversed, .. } = path.control;
        let (Timing { flow, ease, wait }, mode) = (path.timing(), path.mode);
        let backward = path.is_backward(trajectory.speed.get(lane));
        let (leg, distance, waiting, finished) = match &path.timed {
            Some(timed) => {
                let (leg, distance, _) = timed.progress();
                let finished = timed.is_finished(mode, path.control);
                (leg, self.check().snap(distance as f32), timed.cursor().waiting, finished)
            }
            None => {
                let (distance, length) =
                    (trajectory.covered.get(lane), trajectory.length.get(lane));
                let end = if reversed { (0, 0.0) } else { (path.legs() - 1, length) };
                let is_at_end = backward == reversed && (path.leg, distance) == end;
                (path.leg, distance, 0, mode == PathMode::Once && is_at_end)
            }
        };
        Ok(PlatformMotion::Path(PathProgress {
            points: &path.points,
            mode,
            speed,
            leg,
            distance,
            backward,
            paused,
            finished,
            flow,
            ease,
            wait,
            waiting,
        }))
    }

    /// Stops a platform where it is on its path, until [`resume_path`](Self::resume_path). What is
    /// left of a wait is kept for then.
    pub fn pause_path(&mut self, id: ObstacleId) -> Result<(), Error> {
        self.control_path(id, |control| control.paused = true)
    }

    /// Lets a paused platform go on, the way it was headed.
    pub fn resume_path(&mut self, id: ObstacleId) -> Result<(), Error> {
        self.control_path(id, |control| control.paused = false)
    }

    /// Turns a platform round where it is on its path. One with [`PathMode::Once`] then stops at the
    /// other end, even if it had finished: a door closes again. A paused one stays paused.
    pub fn reverse_path(&mut self, id: ObstacleId) -> Result<(), Error> {
        self.control_path(id, |control| {
            control.was_backward ^= true;
            control.reversed = control.was_backward;
        })
    }

    /// Changes a platform's speed along its path, in px/tick. It keeps its place and its heading,
    /// and a paused one stays paused. One that eases goes on from the same share of its time.
    pub fn set_path_speed(&mut self, id: ObstacleId, speed: f32) -> Result<(), Error> {
        self.check_kind(id, ObstacleKind::Platform)?;
        let timing = self.obstacles.platforms.arena[id.index()].path.as_ref().map(Path::timing);
        let speed = timing.unwrap_or_default().checked_speed(self.check(), speed)?;
        self.control_path(id, |control| control.speed = speed)
    }

    fn control_path(
        &mut self,
        id: ObstacleId,
        change: impl FnOnce(&mut PathControl),
    ) -> Result<(), Error> {
        self.check_kind(id, ObstacleKind::Platform)?;
        let platforms = &mut self.obstacles.platforms;
        let path = platforms.arena[id.index()].path.as_mut().ok_or(Error::NoPath(id))?;
        let (trajectory, lane) =
            (&mut platforms.trajectories[id.index() / WIDTH], id.index() % WIDTH);
        path.control.was_backward = path.is_backward(trajectory.speed.get(lane));
        change(&mut path.control);
        if path.timed.is_none() {
            let speed = if path.control.paused { 0.0 } else { path.control.speed };
            trajectory.speed.set(lane, if path.control.was_backward { 0.0 - speed } else { speed });
        }
        self.note_change(id);
        Ok(())
    }
}
