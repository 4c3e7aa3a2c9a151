//! An obstacle that appears on a body came from no side, so the body takes the best of four
//! straight ways out. `docs/tick.md` ranks them.

use super::body::BodyDef;
use super::contact::Pair;
use super::shove::Shove;
use super::vector::{DVec2, Direction};
use super::{Solver, TOUCH};
use crate::api::{CrushCause, LegKind, ObstacleKind};
use crate::store::Key;

impl Solver<'_> {
    /// Gets a body out of the obstacles that it is inside, or crushes it. The bodies that it `leaves` count
    /// among those; it is for the others to get out. If it `may_wait` for a solid player to leave
    /// it, and has to, that is the result.
    pub(super) fn escape(
        &mut self,
        index: usize,
        leaves: impl Fn(&BodyDef) -> bool,
        may_wait: bool,
    ) -> bool {
        let mut waits = false;
        self.cover(index, DVec2::ZERO);
        let mut inside = std::mem::take(self.inside);
        inside.clear();
        inside.extend(self.pairs[self.bodies[index].pairs.range()].iter().filter(|pair| {
            let counts = !pair.one_way
                && self.exists(pair)
                && pair.body().is_none_or(|other| leaves(&self.bodies[other].def));
            counts && self.relative(index, pair).is_inside()
        }));
        // The tip of a sliver may be in it by less than a touch. Rounding gets it out of that.
        let overlaps = |pair: &Pair| {
            !(pair.is_box() || pair.one_way) && self.relative(index, pair).separation().gap < 0.0
        };
        let may_be_hit = self.pairs[self.bodies[index].pairs.range()].iter().any(overlaps);
        self.bodies[index].may_be_hit |= may_be_hit;
        if !inside.is_empty() {
            // The tiles that were set in one tick are one obstacle, and so are the rest of a map.
            let appeared = |pair: &Pair| {
                let is_same = |it: &Pair| it.key == pair.key && it.fresh == pair.fresh;
                !pair.one_way && inside.iter().any(is_same)
            };
            if let Err(blocker) = self.take_a_way_out(index, &appeared) {
                waits = may_wait && inside.iter().any(|pair| pair.key.is_player());
                if !waits {
                    self.bury(index, &inside, blocker);
                }
            }
        }
        *self.inside = inside;
        waits
    }

    /// On failure, returns what blocked the best way.
    fn take_a_way_out(
        &mut self,
        index: usize,
        appeared: &dyn Fn(&Pair) -> bool,
    ) -> Result<(), Key> {
        let lengths = Direction::ALL.map(|way| self.way_out(index, way.vector(), appeared));
        let length = |way: Direction| lengths[way as usize];
        let is_left = length(Direction::Left) < length(Direction::Right) - TOUCH;
        let side = if is_left { Direction::Left } else { Direction::Right };
        let size = DVec2::from(self.bodies[index].def.bounds.size());
        let rank = |way: Direction| match length(way) - TOUCH {
            short if short <= self.settings.step => Some(u8::from(way != Direction::Up)),
            within if within <= 2.0 * size.longest() => Some(if way == side { 2 } else { 3 }),
            _ => (way == side).then_some(4),
        };
        let mut ways = [Direction::Up, side, side.opposite(), Direction::Down];
        ways.sort_by_key(|&way| (rank(way), (length(way) / TOUCH).round() as u64));
        let ways = ways.map(|way| rank(way).map(|_| way));

        let mut first_blocker = None;
        for way in ways.into_iter().flatten() {
            let motion = way.vector() * length(way);
            let shove =
                Shove { one_ways: true, passes: appeared, ..Shove::new(LegKind::Escape, motion) };
            match self.shove(index, &shove) {
                Ok(()) => return Ok(()),
                Err(blocker) => first_blocker.get_or_insert(blocker),
            };
        }
        Err(first_blocker.unwrap_or(Key::NONE))
    }

    /// How far along `direction` a body is first clear of all that appeared.
    fn way_out(&mut self, index: usize, direction: DVec2, appeared: &dyn Fn(&Pair) -> bool) -> f64 {
        let mut length = 0.0;
        loop {
            self.cover(index, direction * length);
            let mut more = 0f64;
            for pair in
                self.pairs[self.bodies[index].pairs.range()].iter().filter(|it| appeared(it))
            {
                let relative = self.relative(index, pair).shifted(direction * length);
                if relative.is_inside() {
                    more = more.max(relative.clearance(direction));
                }
            }
            if more <= 0.0 {
                return length;
            }
            length += more;
        }
    }

    fn bury(&mut self, index: usize, inside: &[Pair], blocker: Key) {
        let keys = inside.iter().map(|pair| pair.key);
        let by =
            keys.min_by_key(|key| (!key.is(ObstacleKind::Platform), *key)).unwrap_or(Key::NONE);
        let key = self.bodies[index].def.key;
        let entry =
            |pair: &Pair| (key, pair.key, self.relative(index, pair).separation().normal.into());
        let contacts =
            if self.logs_witnesses() { inside.iter().map(entry).collect() } else { Vec::new() };
        let against = if blocker == by { Key::NONE } else { blocker };
        self.kill(index, [by, against], CrushCause::Buried, contacts);
    }
}
