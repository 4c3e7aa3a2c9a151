//! The outlines that turning platforms go through in this tick.
//!
//! A turn is divided into steps of at most a degree. For the solver, a platform moves straight within
//! each step: see `solver/turning.rs`.

use std::sync::OnceLock;

use super::{Aabb, Angle, Member, Point, Polygon, point};
use crate::Vec2;
use crate::lanes::prefetch;

/// In pixels: the most that the arc of any corner may bulge from its chord in one step.
const MAX_BULGE: f64 = 0.125;

/// A step may be longer than that allows only on a platform of thousands of pixels, at speed.
const MAX_STEPS: u32 = 256;

/// A platform at one moment, relative to the pivot of its root.
#[derive(Clone, Debug)]
pub(crate) struct Keyframe {
    pub bounds: Aabb,
    pub polygon: Polygon,
}

/// One platform's turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    /// The index of its record.
    pub platform: u32,
    /// Where its keyframes begin, and how many steps there are. The last keyframe is in its record.
    first: u32,
    pub steps: u32,
    pub angle: Angle,
    /// The pivot of its root at the start, and how far that moves.
    pub origin: Vec2,
    pub moved: Vec2,
    /// It stays within this, and so does all that the solver takes it for.
    pub envelope: Aabb,
    /// Nor is any of that farther than this from its last outline.
    pub travel: f32,
}

/// It follows from the groups, and only the tick reads it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turns {
    pub list: Vec<Turn>,
    /// The first `count` are of this tick. Most platforms have no body near, so each keyframe is worked
    /// out when it is first read.
    keyframes: Vec<OnceLock<Keyframe>>,
    count: usize,
    unit: f32,
}

impl Turns {
    pub fn clear(&mut self, unit: f32) {
        self.list.clear();
        self.keyframes[..self.count].iter_mut().for_each(|keyframe| _ = keyframe.take());
        (self.count, self.unit) = (0, unit);
    }

    /// Starts to fetch the turn of a member.
    #[inline]
    pub fn prefetch(&self, member: &Member) {
        prefetch(self.list.as_ptr().wrapping_add(member.turn as usize));
    }

    /// A member that has turned, at the start of one of its steps.
    #[inline]
    pub fn keyframe(&self, member: &Member, step: u32) -> &Keyframe {
        let turn = &self.list[member.turn as usize];
        self.keyframes[(turn.first + step) as usize].get_or_init(|| {
            let mut corners = member.corners(&member.previous);
            if step > 0 {
                let matrix = turn.angle.share(step, turn.steps).matrix();
                corners = corners.map(|it| matrix.turn(it));
            }
            let mut polygon = Polygon::NONE;
            Keyframe { bounds: polygon.set_corners(&corners, self.unit), polygon }
        })
    }

    /// For a member that has just turned, and ends within `end`. Returns the index of its turn.
    pub fn add(&mut self, member: &Member, end: Aabb) -> u32 {
        let length = |[x, y]: Point| (x * x + y * y).sqrt();
        let (angle, radius) = (member.step(), member.radius());
        let radians = angle.radians().abs();
        let for_bulge = (radians * (radius / (8.0 * MAX_BULGE)).sqrt()).ceil() as u32;
        let steps =
            angle.0.unsigned_abs().div_ceil(Angle::DEGREE.0 as u32).max(for_bulge).min(MAX_STEPS);

        let (origin, first) = (member.previous.origin, self.count as u32);
        self.count += steps as usize;
        self.keyframes.resize_with(self.keyframes.len().max(self.count), OnceLock::new);
        let moved = member.pose.origin - origin;
        let twist = radians / f64::from(steps) * length(point(member.shape.bounds.size()));
        let swing = radius * radians + 2.0 * twist + 16.0 * f64::from(self.unit);
        let travel = (length(point(moved)) + swing) as f32;
        let envelope = end.union(end.shifted(-moved)).grown(swing as f32);
        let platform = member.key.index() as u32;
        self.list.push(Turn { platform, first, steps, angle, origin, moved, envelope, travel });
        self.list.len() as u32 - 1
    }
}
