//! One member of a group: a platform that can turn or has parts, or one of those parts.
//!
//! All of a group follows from the place and angle of its root. Corners are worked out from the
//! unturned ones, in `f64` and relative to the root's pivot, and rounded once. So nothing drifts, and
//! parts that share a corner go on sharing it.

use super::{Aabb, Angle, Geometry, Key, Rotor};
use crate::{Vec2, limits};

pub(crate) type Point = [f64; 2];

/// Where a member is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    /// The pivot of the root.
    pub origin: Vec2,
    /// From there to its own pivot.
    pub arm: Point,
    pub angle: Angle,
}

impl Pose {
    pub fn of_root(origin: Vec2, angle: Angle) -> Self {
        Self { origin, arm: [0.0; 2], angle }
    }

    pub fn pivot(&self, unit: f32) -> Vec2 {
        self.origin + snap(self.arm, unit)
    }
}

/// The nearest point of the grid.
#[inline]
pub(crate) fn snap([x, y]: Point, unit: f32) -> Vec2 {
    /// Adding this leaves a number no bits below its units.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    /// In grid units. It sends every tie the same way.
    const TIE_BREAK: f64 = 1.0 / 8192.0;
    let (rounder, bias) = (ROUNDER * f64::from(unit), TIE_BREAK * f64::from(unit));
    Vec2::new((x + bias + rounder - rounder) as f32, (y + bias + rounder - rounder) as f32)
}

/// How a part was joined to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Joint {
    pub parent: Key,
    /// From the parent's pivot to its own.
    pub offset: Point,
    pub parent_angle: Angle,
    pub angle: Angle,
    pub upright: bool,
}

impl Joint {
    /// For a part that is at `pivot` and `angle`, where its parent is at `pose`.
    pub fn new((parent, pose): (Key, &Pose), pivot: Vec2, angle: Angle, upright: bool) -> Self {
        let Vec2 { x, y } = pivot - pose.origin;
        let offset = [f64::from(x) - pose.arm[0], f64::from(y) - pose.arm[1]];
        Self { parent, offset, parent_angle: pose.angle, angle, upright }
    }

    /// An upright part is on the grid, so that its own parts keep their places on it.
    pub fn pose(&self, parent: &Pose, unit: f32) -> Pose {
        let turn = parent.angle.minus(self.parent_angle);
        let offset =
            if turn == Angle::ZERO { self.offset } else { turn.matrix().turn(self.offset) };
        let arm = [parent.arm[0] + offset[0], parent.arm[1] + offset[1]];
        match self.upright {
            true => Pose { arm: point(snap(arm, unit)), angle: self.angle, ..*parent },
            false => Pose { arm, angle: self.angle.plus(turn), ..*parent },
        }
    }
}

pub(crate) fn point(vector: Vec2) -> Point {
    [vector.x.into(), vector.y.into()]
}

/// Up to [`limits::CORNERS`] points, clockwise on the screen.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corners {
    points: [Point; limits::CORNERS],
    len: usize,
}

impl Corners {
    pub fn map(mut self, change: impl Fn(Point) -> Point) -> Self {
        self.points[..self.len].iter_mut().for_each(|it| *it = change(*it));
        self
    }
}

impl std::ops::Deref for Corners {
    type Target = [Point];
    fn deref(&self) -> &[Point] {
        &self.points[..self.len]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub key: Key,
    pub root: Key,
    /// A group is a list, in which each parent comes before its parts. Only the root knows the last.
    pub next: Key,
    pub last: Key,
    /// Its unturned outline, at the place where it was given.
    pub shape: Geometry,
    /// From its pivot to the top-left corner of that outline.
    pub corner: Vec2,
    /// `None` for the root.
    pub joint: Option<Joint>,
    /// Only the root's turns.
    pub rotor: Rotor,
    pub pose: Pose,
    /// Before the last tick.
    pub previous: Pose,
    /// Where its outlines of this tick are among the [`Turns`](super::Turns), if it turns.
    pub turn: u32,
}

impl Member {
    /// A group of one, which is at rest where `shape` is.
    pub fn new(key: Key, shape: Geometry, pivot: Vec2, angle: Angle) -> Self {
        let (pose, corner) = (Pose::of_root(pivot, angle), shape.bounds.position() - pivot);
        let (rotor, next) = (Rotor { angle, ..Rotor::STILL }, Key::NONE);
        let (root, last, previous) = (key, key, pose);
        Self { key, root, next, last, shape, corner, joint: None, rotor, pose, previous, turn: 0 }
    }

    /// How far it turned in the last tick.
    #[inline]
    pub fn step(&self) -> Angle {
        self.pose.angle.minus(self.previous.angle)
    }

    #[inline]
    pub fn has_turned(&self) -> bool {
        self.pose.angle != self.previous.angle
    }

    /// Its bounds at a pose, before it is turned.
    pub fn unturned(&self, pose: &Pose, unit: f32) -> Aabb {
        Aabb::new(pose.pivot(unit) + self.corner, self.shape.bounds.size())
    }

    /// Its bounds at a pose.
    pub fn bounds(&self, pose: &Pose, unit: f32) -> Aabb {
        Aabb::around(self.corners(pose).iter().map(|&corner| pose.origin + snap(corner, unit)))
    }

    /// For a root: its pivot, and its bounds if it were not turned. They are what a snapshot holds.
    pub fn saved_bounds(&self, unit: f32) -> Aabb {
        self.unturned(&self.pose, unit).union(Aabb::new(self.pose.origin, Vec2::ZERO))
    }

    /// How far its farthest corner is from the pivot of its root.
    pub fn radius(&self) -> f64 {
        let corners = match self.joint {
            Some(_) => self.corners(&self.pose),
            None => self.local_corners(),
        };
        corners.iter().map(|[x, y]| x * x + y * y).fold(0.0, f64::max).sqrt()
    }

    /// From its pivot, unturned.
    pub fn local_corners(&self) -> Corners {
        self.placed_corners(|corner| corner)
    }

    #[inline(always)]
    fn placed_corners(&self, place: impl Fn(Point) -> Point) -> Corners {
        let Vec2 { x: width, y: height } = self.shape.bounds.size();
        let of_box = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]].map(Vec2::from);
        let own = self.shape.polygon.as_ref().map_or(&of_box[..], |polygon| &polygon.corners);
        let (mut corners, [x, y]) =
            (Corners { len: own.len(), ..Corners::default() }, point(self.corner));
        for (corner, own) in corners.points.iter_mut().zip(own) {
            *corner = place([x + f64::from(own.x), y + f64::from(own.y)]);
        }
        corners
    }

    /// From the pose's origin, and not yet rounded.
    pub fn corners(&self, pose: &Pose) -> Corners {
        let (matrix, [x, y]) = (pose.angle.matrix(), pose.arm);
        self.placed_corners(|corner| {
            let turned = matrix.turn(corner);
            [x + turned[0], y + turned[1]]
        })
    }

    /// The least distance between two parallel lines that its outline fits between.
    pub fn thickness(&self) -> f64 {
        let corners = self.local_corners();
        let across = |(at, from): (usize, &Point)| {
            let to = corners[(at + 1) % corners.len()];
            let [x, y] = [to[0] - from[0], to[1] - from[1]];
            let areas = corners.iter().map(|it| x * (it[1] - from[1]) - y * (it[0] - from[0]));
            areas.fold(0.0, f64::max) / (x * x + y * y).sqrt()
        };
        corners.iter().enumerate().map(across).fold(f64::INFINITY, f64::min)
    }
}
