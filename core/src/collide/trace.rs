//! The legs of players' own moves, kept only while a tick is logged.

use super::Body;
use crate::lanes::{Mask, Vector};
use crate::store::{Key, Keys};
use crate::{LegKind, Vec2};

/// Bodies are named by key.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    /// Those that are moving.
    pub bodies: Keys,
    /// With the place where each ends.
    pub legs: Vec<(Key, LegKind, Vec2)>,
    /// With whether the move passes down through one-ways.
    pub intents: Vec<(Key, Vec2, bool)>,
}

impl Trace {
    #[cold]
    pub fn leg(&mut self, kind: LegKind, from: Vector, to: Vector, lanes: Mask) {
        let moved = (lanes & !from.eq(to)).lanes();
        self.legs.extend(moved.map(|lane| (self.bodies.get(lane), kind, to.get(lane))));
    }

    #[cold]
    pub fn resize(&mut self, new: &Body, lanes: Mask) {
        for lane in lanes.lanes() {
            let kind = LegKind::Resize(new.size.get(lane));
            self.legs.push((self.bodies.get(lane), kind, new.position.get(lane)));
        }
    }

    #[cold]
    pub fn intent(&mut self, motion: Vector, passes_one_ways: Mask, lanes: Mask) {
        for (group, passes) in [(!passes_one_ways, false), (passes_one_ways, true)] {
            let moving = (lanes & group & !motion.is_zero()).lanes();
            self.intents
                .extend(moving.map(|lane| (self.bodies.get(lane), motion.get(lane), passes)));
        }
    }
}
