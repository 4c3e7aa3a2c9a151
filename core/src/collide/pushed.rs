//! Which crate a push goes on to.
//!
//! A push begins against a crate's side. On a slope the crate then rises above its pusher, or sinks
//! below its feet, and the two no longer touch. The push goes on if the pusher is still right behind
//! the crate, and the ground under them is one.

use super::{Body, Candidates, Rules, Slot};
use crate::ObstacleKind;
use crate::lanes::{Lanes, Mask, Order, Select, Vector, select_fields};
use crate::store::{Crate, Key, Keys};

/// Bodies that pushed in the last tick: players, or crates in a row.
pub(crate) struct Pushers {
    pub body: Body,
    pub support: Keys,
    pub leftward: Mask,
}

/// The crates that they are behind, or `Key::NONE`.
#[derive(Clone, Copy)]
pub(crate) struct CrateAhead {
    pub key: Keys,
    /// From the pusher's front to the crate's back.
    pub gap: Lanes,
    /// From the pusher's feet down to the crate's.
    drop: Lanes,
    /// Whether the pusher would meet the crate's side.
    is_level: Mask,
}
select_fields!(CrateAhead: key, gap, drop, is_level);

impl CrateAhead {
    const NONE: Self =
        Self { key: Keys::NONE, gap: Lanes::INFINITY, drop: Lanes::INFINITY, is_level: Mask::NONE };
}

impl Rules {
    /// Each body stands on the highest ground under it, so the feet of two differ by the rise over the width of
    /// the upper one. Stairs may be steeper than any slope.
    pub fn rise_over(&self, width: Lanes) -> Lanes {
        width * self.max_slope.max(Lanes::ONE) + self.step_height + self.touch_below
    }
}

impl Candidates<'_> {
    /// The crate at most `reach` ahead that was last pushed the same way. Of several, it is one that
    /// is level with the pusher, then the nearest.
    #[inline(never)]
    pub fn crate_ahead(&mut self, pushers: &Pushers, reach: Lanes, active: Mask) -> CrateAhead {
        let (rules, Pushers { body, leftward, .. }) = (self.rules, pushers);
        let rise_over = |width: Lanes| rules.rise_over(width + reach);
        let way = body.bounds().swept(Vector::horizontal(leftward.select(-reach, reach)));
        self.cover(way, active);
        let mut best = self.best_crate(pushers, reach, active);
        // A crate that is level with the pusher goes before any above or below.
        let apart = active & !best.is_level;
        if apart.any() {
            let below = Vector::vertical(rise_over(body.size.x));
            let widest = Lanes::splat(self.view.crates.widest_pushed);
            self.cover(way.swept(below).swept(Vector::vertical(-rise_over(widest))), apart);
            best = self.best_crate(pushers, reach, active);
            let is_broken = self.has_ledge_between(pushers, &best, apart & best.key.is_some());
            best.update(is_broken, CrateAhead::NONE);
        }
        best
    }

    /// The same, but only among the candidates that are gathered now.
    #[inline(never)]
    fn best_crate(
        &self,
        pushers @ Pushers { body, leftward, .. }: &Pushers,
        reach: Lanes,
        active: Mask,
    ) -> CrateAhead {
        let rules = self.rules;
        let below = rules.rise_over(body.size.x + reach);
        let lift = self.motion_of(pushers.support).y;
        let mut best = CrateAhead::NONE;
        for hull in self.hulls() {
            let (gaps, slot) = (hull.gaps(body), hull.slot);
            let gap = leftward.select(-gaps.max.x, gaps.min.x);
            let near = active & slot.is(ObstacleKind::Crate) & !gap.is_negative() & gap.le(reach);
            if near.none() {
                continue;
            }
            let state = |lane| self.crate_in(slot, near, lane);
            let was_pushed = Mask::from_fn(|lane| {
                state(lane).is_some_and(|it| it.was_pushed[usize::from(!leftward.get(lane))])
            });
            let support = Keys::from_fn(|lane| state(lane).map_or(Key::NONE, |it| it.support));
            let drop = gaps.max.y - body.size.y;
            let shares_ground = support.is_some()
                & pushers.support.is_some()
                & self.motion_of(support).y.eq(lift)
                & drop.le(below)
                & drop.ge(-rules.rise_over(slot.bounds.max.x - slot.bounds.min.x + reach));
            let is_level = gaps.min.y.lt(-rules.step_height) & gaps.max.y.is_positive();
            let order = Order::by(Lanes::ZERO, Lanes::ZERO)
                .then_prefer(is_level, best.is_level)
                .then(gap, best.gap)
                .then(drop.abs(), best.drop.abs())
                .then_key(slot.key(), best.key);
            let found = CrateAhead { key: slot.key(), gap, drop, is_level };
            best.update(was_pushed & (is_level | shares_ground) & order.less, found);
        }
        best
    }

    fn crate_in(&self, slot: &Slot, lanes: Mask, lane: usize) -> Option<&Crate> {
        lanes.get(lane).then(|| &self.view.crates.arena[slot.key().get(lane).index()])
    }

    /// Unbroken ground comes down to the lower one's feet where the two meet. So the near edge of
    /// the upper one has no ground under it that is more than a step higher.
    fn has_ledge_between(&mut self, pushers: &Pushers, ahead: &CrateAhead, active: Mask) -> Mask {
        let (rules, bounds) = (self.rules, pushers.body.bounds());
        let (drop, gap) = (ahead.drop.only(active), ahead.gap.only(active));
        let is_above = drop.is_negative();
        let left = pushers.leftward.select(
            is_above.select(bounds.min.x - gap - rules.unit, bounds.min.x),
            is_above.select(bounds.max.x + gap, bounds.max.x - rules.unit),
        );
        let top = bounds.max.y + drop.min(Lanes::ZERO) - rules.unit;
        let edge = Body::player(Vector::new(left, top), Vector::both(rules.unit), Mask::NONE);
        let step = rules.step_height.max(rules.snap_distance);
        let reach =
            drop.abs() - step - gap * rules.max_slope - rules.touch_below - rules.touch_below;
        let active = active & reach.is_positive();
        active & self.ground_at_rest(&edge, reach.only(active), Keys::NONE, active).holds
    }
}
