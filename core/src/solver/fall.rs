//! A crate that slides off its ground by its own motion, and a player who drops into a hole.
//!
//! It starts to fall at that moment, and in the air no upright edge is a step or a landing for it.
//! So the far side of a hole stops it at any speed, even where the hole is an exact fit.

use super::contact::Pair;
use super::vector::DVec2;
use super::{Solver, TOUCH};
use crate::api::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Footing {
    /// It has ground under it, or it has no `gravity` and never `drops`.
    Standing,
    /// It has risen to the top of an edge, and is not over that yet.
    Stepping,
    Falling,
}

impl Solver<'_> {
    /// For a body whose pairs are up to date.
    pub(super) fn find_footing(&mut self, index: usize) {
        let body = &self.bodies[index];
        if body.def.gravity == 0.0 && !body.def.drops {
            return;
        }
        let is_ground = |pair: &Pair| {
            let separation = self.relative(index, pair).separation();
            let reach = if pair.is_box() { TOUCH } else { self.settings.skin };
            (-TOUCH..=reach).contains(&separation.gap)
                && self.exists(pair)
                && pair.face == Side::Top
                && separation.normals().all(|normal| self.settings.is_walkable(normal))
        };
        let has_ground = self.pairs[body.pairs.range()].iter().any(is_ground);
        self.bodies[index].footing = match body.footing {
            _ if has_ground => Footing::Standing,
            Footing::Stepping => Footing::Stepping,
            _ => Footing::Falling,
        };
    }

    pub(super) fn is_falling(&self, index: usize) -> bool {
        self.bodies[index].footing == Footing::Falling
    }

    /// The fall of a crate that began on the ground. One that began in the air has it in its motion.
    pub(super) fn new_fall(&self, index: usize) -> DVec2 {
        let def = &self.bodies[index].def;
        let has_left = self.is_falling(index) && def.walk.is_some();
        DVec2::new(0.0, if has_left { def.gravity.into() } else { 0.0 })
    }
}
