//! The outlines that turning platforms go through in this tick.
//!
//! A turn is divided into steps of at most a degree. For the solver, a platform moves straight within
//! each step: see `solver/turning.rs`.

use super::{Aabb, Angle, Member, Point, Polygon, point};
use crate::Vec2;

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
    /// The first `count` are in use. The rest keep their memory.
    keyframes: Vec<Keyframe>,
    count: usize,
}

impl Turns {
    pub fn clear(&mut self) {
        self.list.clear();
        self.count = 0;
    }

    /// At the start of one of its steps.
    #[inline]
    pub fn keyframe(&self, turn: &Turn, step: u32) -> &Keyframe {
        &self.keyframes[(turn.first + step) as usize]
    }

    /// For a member that has just turned, and ends within `end`. Returns the index of its turn.
    pub fn add(&mut self, member: &Member, end: Aabb, unit: f32) -> u32 {
        let (start, angle) = (member.corners(&member.previous), member.step());
        let length = |[x, y]: Point| (x * x + y * y).sqrt();
        let (radius, radians) =
            (start.iter().map(|&it| length(it)).fold(0.0, f64::max), angle.radians().abs());
        let for_bulge = (radians * (radius / (8.0 * MAX_BULGE)).sqrt()).ceil() as u32;
        let steps =
            angle.0.unsigned_abs().div_ceil(Angle::DEGREE.0 as u32).max(for_bulge).min(MAX_STEPS);

        let (origin, first) = (member.previous.origin, self.count as u32);
        let (moved, mut envelope) = (member.pose.origin - origin, end);
        for step in 0..steps {
            let matrix = (step > 0).then(|| angle.share(step, steps).matrix());
            let corners = matrix.map_or(start, |matrix| start.map(|it| matrix.turn(it)));
            let keyframe = self.push();
            keyframe.bounds = keyframe.polygon.set_corners(&corners, unit);
            envelope = envelope
                .union(keyframe.bounds.shifted(origin + moved * (step as f32 / steps as f32)));
        }
        let twist = radians / f64::from(steps) * length(point(member.shape.bounds.size()));
        let margin = 2.0 * twist + 16.0 * f64::from(unit);
        let travel = (length(point(moved)) + radius * radians + margin) as f32;
        let envelope = envelope.grown(margin as f32);
        self.list.push(Turn { first, steps, angle, origin, moved, envelope, travel });
        self.list.len() as u32 - 1
    }

    fn push(&mut self) -> &mut Keyframe {
        if self.count == self.keyframes.len() {
            self.keyframes.push(Keyframe { bounds: Aabb::EMPTY, polygon: Polygon::default() });
        }
        self.count += 1;
        &mut self.keyframes[self.count - 1]
    }
}
