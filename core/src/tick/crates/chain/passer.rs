//! Loose things are taken to have gone in straight lines. But where terrain is in the way of that
//! line, a long carry or push went round it, and maybe through something that the line misses.

use super::{Standing, Trial, longest};
use crate::store::Record;
use crate::tick::crates::loose::Loose;
use crate::{Vec2, World};

impl World {
    /// Of two, the one that went a long way past the other, and that other, which stood still.
    pub(super) fn passer(&self, first: Loose, second: Loose) -> Option<(Loose, Loose)> {
        let unit = self.rules.unit.get(0);
        let passes = |mover: Record, still: Record| {
            still.moved == [0.0; 2]
                && longest(mover.moved.into()) > 2.0 * self.rules.config.step_height
                && mover.key().max(still.key()).is_some()
                && mover.swept().grown(unit).overlaps(still.bounds)
        };
        [(first, second), (second, first)]
            .into_iter()
            .find(|&(mover, still)| passes(self.record(mover), self.record(still)))
    }

    /// If the way of one led through the other, how each would give way: the passer by going again
    /// with the other as a wall, and only if it cannot, the other by being pushed.
    #[cold]
    pub(super) fn try_passing(&mut self, first: Loose, second: Loose) -> Option<[Trial; 2]> {
        let (mover, still) = self.passer(first, second)?;
        if self.try_straight(mover).has_room() {
            return None;
        }
        let Standing { pushers, squeezed, .. } = *self.scratch.crates.chains.of(mover);
        let (mut walls, mut count) = ([still; 3], 0);
        for pusher in pushers.into_iter().flatten().filter(|&pusher| pusher != still) {
            (walls[count], count) = (pusher, count + 1);
        }
        let mut free = self.try_afresh(mover, &walls[..count], squeezed);
        let resorts = squeezed || !free.has_room();
        if resorts && !squeezed {
            free = self.try_afresh(mover, &walls[..count], true);
        }
        let mut stopped = self.try_afresh(mover, &walls[..=count], resorts);
        let outcome = |trial: &Trial| trial.has_room().then(|| self.shift(trial));
        if [outcome(&free), Some(Vec2::ZERO)].contains(&outcome(&stopped)) {
            return None;
        }
        // A wall does not push. If this one did, the way went round it and was drawn back.
        stopped.refuse_if(stopped.shoved.by.get(stopped.lane) == self.record(still).key());
        let mut pushed = self.try_sliding(still, self.push_on(&free, &stopped, still));
        pushed.refuse_if(stopped.has_room() || self.shift(&pushed) == Vec2::ZERO);
        // What could not be stopped here is not its own to take back later.
        self.scratch.crates.chains.standing(mover).driven |= pushed.has_room();
        Some([stopped, pushed])
    }

    /// A push cannot be stopped, so it passes on, by the side of `still` that the trial came to.
    fn push_on(&self, free: &Trial, stopped: &Trial, still: Loose) -> Vec2 {
        let [end, flush] =
            [free, stopped].map(|trial| self.record(trial.who).bounds.shifted(self.shift(trial)));
        let wall = self.record(still).bounds;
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
