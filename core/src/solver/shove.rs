//! A move that takes no time: straight, swept, and with the bodies in its way moved ahead of it.

use super::contact::Pair;
use super::vector::DVec2;
use super::{Solver, TOUCH};
use crate::api::{LegKind, Side};
use crate::store::Key;

/// Which other bodies a shove moves. The rest stop it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moves {
    Nobody,
    /// Those that rest on what it moves.
    Load,
    Anybody,
}

#[derive(Clone, Copy)]
pub(super) struct Shove<'a> {
    pub kind: LegKind,
    pub motion: DVec2,
    pub moves: Moves,
    /// Whether one-ways stop it.
    pub one_ways: bool,
    /// What the first body passes through, besides what any body is inside already.
    pub passes: &'a dyn Fn(&Pair) -> bool,
    /// The stamp to leave on the bodies that it moves.
    pub pass: u32,
}

impl Shove<'_> {
    pub fn new(kind: LegKind, motion: DVec2) -> Self {
        Self { kind, motion, moves: Moves::Anybody, one_ways: false, passes: &|_| false, pass: 0 }
    }
}

impl Solver<'_> {
    /// Makes the whole move, and the bodies that it moves join the island. Or makes none of it, and
    /// returns the key of what is in the way.
    pub(super) fn shove(&mut self, first: usize, shove: &Shove) -> Result<(), Key> {
        let result = self.plan_shove(first, shove);
        // What they touch now may be held by them, and has to go on without.
        for at in 1..if result.is_ok() { self.moved.len() } else { 0 } {
            let index = self.moved[at];
            self.find_contacts(index);
            self.join_neighbours(index);
        }
        for at in 0..self.moved.len() {
            let index = self.moved[at];
            let motion = std::mem::take(&mut self.bodies[index].shoved);
            if result.is_ok() && motion != DVec2::ZERO {
                let kind = if index == first { shove.kind } else { LegKind::Displaced };
                self.jump(index, motion, kind);
                let body = &mut self.bodies[index];
                body.changed_in = shove.pass;
                // One that a slip takes down must not undo it by stepping back up.
                if shove.kind == LegKind::Slip && (index == first || motion.y > 0.0) {
                    body.slipped += motion;
                }
                self.join(index);
            }
        }
        result
    }

    /// Lists in `self.moved` the bodies that a move reaches before it is blocked. The caller must take each
    /// one's `shoved` motion.
    pub(super) fn plan_shove(&mut self, first: usize, shove: &Shove) -> Result<(), Key> {
        self.moved.clear();
        self.moved.push(first);
        self.bodies[first].shoved = shove.motion;
        let mut next = 0;
        while let Some(&index) = self.moved.get(next) {
            self.clear_the_way(index, index == first, shove)?;
            next += 1;
        }
        Ok(())
    }

    /// Gives the bodies ahead of this one the part of the move that is toward them.
    fn clear_the_way(&mut self, index: usize, is_first: bool, shove: &Shove) -> Result<(), Key> {
        // No step takes a body back up that a slip has just taken down.
        if shove.kind == LegKind::Step && self.slipped(index).y > 0.0 {
            return Err(self.bodies[index].def.key);
        }
        let motion = self.bodies[index].shoved;
        self.cover(index, motion);
        let mut blocker = Key::NONE;
        for at in self.bodies[index].pairs.range() {
            let pair = self.pairs[at];
            let relative = self.relative(index, &pair);
            let Some((time, separation)) = relative.impact(motion) else { continue };
            let may_hold = shove.one_ways || shove.kind == LegKind::Step && pair.face != Side::Top;
            let holds = may_hold && separation.normals().any(|it| self.settings.holds(&pair, it));
            if pair.one_way && !holds
                || !self.exists(&pair)
                || relative.is_inside()
                || is_first && (shove.passes)(&pair)
            {
                continue;
            }
            let is_moved = |&other: &usize| match shove.moves {
                Moves::Load => {
                    let body = &self.bodies[other];
                    body.may_be_load() && time == 0.0 || body.carrier == Some(index)
                }
                moves => moves == Moves::Anybody,
            };
            match pair.body().filter(is_moved) {
                None => blocker = blocker.min(pair.key),
                Some(other) => {
                    let (away, body) = (-separation.normal, &mut self.bodies[other]);
                    let more = away.dot(motion) * (1.0 - time) - away.dot(body.shoved);
                    if more > TOUCH {
                        body.shoved += away * more;
                        self.moved.push(other);
                    }
                }
            }
        }
        if blocker == Key::NONE { Ok(()) } else { Err(blocker) }
    }
}
