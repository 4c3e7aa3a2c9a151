//! Loose things are taken to have gone in straight lines. But a slope or a wall can bend a long
//! carry or push, and lead it through something that the straight line misses.

use super::{Trial, longest};
use crate::store::{Record, key};
use crate::tick::crates::loose::Loose;
use crate::{Vec2, World};

impl World {
    /// Of two, the one that went a long way past the other, and that other, which stood still.
    pub(super) fn passer(&self, first: Loose, second: Loose) -> Option<(Loose, Loose)> {
        let passes = |mover: Record, still: Record| {
            still.moved == [0.0; 2]
                && longest(mover.moved.into()) > 2.0 * self.rules.config.step_height
                && mover.key().max(still.key()) != key::NONE
                && mover.swept().overlaps(still.bounds)
        };
        [(first, second), (second, first)].into_iter().find(|&(mover, still)| {
            passes(self.record(mover), self.record(still)) && !self.have_met(mover, still)
        })
    }

    /// Sends each that passed `who`, or `who` itself, on its way again with the other as a wall.
    #[cold]
    pub(super) fn stop_passers(&mut self, who: Loose) {
        let mut neighbours = std::mem::take(&mut self.scratch.crates.chains.neighbours);
        self.find_near(who, &mut neighbours, |other, _| self.passer(who, other).is_some());
        for &(_, other) in &neighbours {
            let Some((mover, still)) = self.passer(who, other) else { continue };
            let trial = self.try_afresh(mover, &[still]);
            let moved = Vec2::from(self.record(mover).moved);
            if trial.has_room() && longest(moved + self.shift(&trial)) < longest(moved) {
                self.commit(&trial);
            } else if trial.was_stopped_by(self.record(still).key()) {
                let pushed = self.try_sliding(still, self.push_on(&trial, still));
                self.commit(&pushed);
            }
        }
        self.scratch.crates.chains.neighbours = neighbours;
    }

    /// A push cannot be stopped, so it passes on, by the side of `still` that the trial came to.
    fn push_on(&self, stopped: &Trial, still: Loose) -> Vec2 {
        let (end, wall) = (self.record(stopped.who).bounds, self.record(still).bounds);
        let flush = end.shifted(self.shift(stopped));
        let along = |before: bool, ahead: f32, after: bool, behind: f32| match (before, after) {
            (true, _) => ahead.max(0.0),
            (_, true) => behind.min(0.0),
            _ => 0.0,
        };
        Vec2::new(
            along(
                flush.right <= wall.left,
                end.right - wall.left,
                flush.left >= wall.right,
                end.left - wall.right,
            ),
            along(
                flush.bottom <= wall.top,
                end.bottom - wall.top,
                flush.top >= wall.bottom,
                end.top - wall.bottom,
            ),
        )
    }
}
