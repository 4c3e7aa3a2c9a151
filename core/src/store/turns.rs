//! The outlines that turning platforms go through in this tick.
//!
//! A turn is divided into steps of at most a degree, and each of those into substeps of at most an eighth.
//! For the solver, a platform moves straight from one keyframe to another: see `solver/turning.rs`.

use std::sync::OnceLock;

use super::{Aabb, Angle, Member, Point, Polygon, point};
use crate::Vec2;
use crate::lanes::prefetch;

/// In pixels: the most that the arc of any corner may bulge from its chord in one step.
const MAX_BULGE: f64 = 0.125;

/// A step may be longer than that allows only on a platform of thousands of pixels, at speed.
const MAX_STEPS: u32 = 256;

/// The substeps in a step of one degree.
const MAX_SUBSTEPS: u32 = 8;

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
    /// In each step. Keyframes are numbered in substeps.
    pub substeps: u32,
    pub angle: Angle,
    /// The pivot of its root at the start, and how far that moves.
    pub origin: Vec2,
    pub moved: Vec2,
    /// It stays within this, and so does all that the solver takes it for.
    pub envelope: Aabb,
    /// Nor is any of that farther than this from its last outline, if that is moved back along `moved`.
    pub swing: f32,
}

impl Turn {
    pub fn last_keyframe(&self) -> u32 {
        self.steps * self.substeps
    }
}

#[derive(Clone, Debug, Default)]
struct Step {
    start: OnceLock<Keyframe>,
    /// Set once any of its inner keyframes has been read.
    is_divided: OnceLock<()>,
}

/// It follows from the groups, and only the tick reads it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turns {
    pub list: Vec<Turn>,
    /// The first `count` are of this tick. Most platforms have no body near, so each keyframe is worked
    /// out when it is first read.
    steps: Vec<Step>,
    /// For each step, the keyframes within it. They are seldom read, so they are kept apart.
    inner: Vec<[OnceLock<Keyframe>; MAX_SUBSTEPS as usize - 1]>,
    count: usize,
    unit: f32,
}

impl Turns {
    pub fn clear(&mut self, unit: f32) {
        self.list.clear();
        for (step, inner) in self.steps[..self.count].iter_mut().zip(&mut self.inner) {
            step.start.take();
            if step.is_divided.take().is_some() {
                inner.iter_mut().for_each(|keyframe| _ = keyframe.take());
            }
        }
        (self.count, self.unit) = (0, unit);
    }

    /// Starts to fetch the turn of a member.
    #[inline]
    pub fn prefetch(&self, member: &Member) {
        prefetch(self.list.as_ptr().wrapping_add(member.turn as usize));
    }

    /// A member that has turned, at the start of one of its substeps.
    #[inline]
    pub fn keyframe(&self, member: &Member, number: u32) -> &Keyframe {
        let turn = &self.list[member.turn as usize];
        let step = (turn.first + number / turn.substeps) as usize;
        let keyframe = match number % turn.substeps {
            0 => &self.steps[step].start,
            substep => {
                self.steps[step].is_divided.get_or_init(|| ());
                &self.inner[step][substep as usize - 1]
            }
        };
        keyframe.get_or_init(|| {
            let mut corners = member.corners(&member.previous);
            if number > 0 {
                let matrix = turn.angle.share(number, turn.last_keyframe()).matrix();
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
        let (size, degree) = (angle.0.unsigned_abs(), Angle::DEGREE.0 as u32);
        let steps = size.div_ceil(degree).max(for_bulge).min(MAX_STEPS);
        let substeps = size.div_ceil(steps * (degree / MAX_SUBSTEPS));

        let (origin, first) = (member.previous.origin, self.count as u32);
        self.count += steps as usize;
        if self.steps.len() < self.count {
            self.steps.resize_with(self.count, Step::default);
            self.inner.resize_with(self.count, Default::default);
        }
        let moved = member.pose.origin - origin;
        let twist = radians / f64::from(steps) * length(point(member.shape.bounds.size()));
        let swing = (radius * radians + 2.0 * twist + 16.0 * f64::from(self.unit)) as f32;
        let envelope = end.swept(-moved).grown(swing);
        let platform = member.key.index() as u32;
        self.list.push(Turn {
            platform,
            first,
            steps,
            substeps,
            angle,
            origin,
            moved,
            envelope,
            swing,
        });
        self.list.len() as u32 - 1
    }
}
