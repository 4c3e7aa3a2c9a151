//! The first of all its candidates that a moving body meets.

use super::{Body, Candidates, Rules, Slot, SweepHit, sweep};
use crate::lanes::{Lanes, Mask, Order, Select, Vector};
use crate::store::{FlaggedKeys, Flags, Keys};

/// Which obstacles stop a body. Solids always do, and so do one-ways of any side but the top.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CastFilter {
    /// The lanes that one-ways hold.
    pub one_ways: Mask,
    /// The lanes that step onto the low sides of one-ways.
    pub walking: Mask,
}

impl CastFilter {
    pub const ALL: Self = Self { one_ways: Mask::ALL, walking: Mask::NONE };
    pub const SOLIDS: Self = Self { one_ways: Mask::NONE, ..Self::ALL };

    /// It leaves out those one-ways.
    #[inline(always)]
    pub fn accepts(&self, slot: &Slot) -> Mask {
        slot.solid | slot.one_way & self.one_ways
    }
}

pub(crate) struct Hit {
    pub contact: SweepHit,
    /// The key and flags of what was met.
    pub word: FlaggedKeys,
    /// It is a one-way of another side than its top, which nobody steps onto.
    pub is_sided: Mask,
}

impl Hit {
    pub const NONE: Self =
        Self { contact: SweepHit::NONE, word: FlaggedKeys::NONE, is_sided: Mask::NONE };

    #[inline(always)]
    pub fn key(&self) -> Keys {
        self.word.key()
    }
}

impl Candidates<'_> {
    #[inline]
    pub fn cast(&mut self, body: &Body, motion: Vector, filter: CastFilter, active: Mask) -> Hit {
        let mut first = Hit::NONE;
        self.cast_into(&mut first, body, motion, filter, active);
        first
    }

    /// A hit is too large to be returned cheaply.
    #[inline(never)]
    pub(super) fn cast_into(
        &mut self,
        first: &mut Hit,
        body: &Body,
        motion: Vector,
        filter: CastFilter,
        active: Mask,
    ) {
        self.cover(body.bounds().swept(motion), active);
        (first.contact.hits, first.contact.time) = (Mask::NONE, Lanes::INFINITY);
        for hull in self.hulls() {
            let slot = hull.slot;
            let Some(contact) =
                sweep(hull, body, motion, active & (filter.accepts(slot) | slot.sided))
            else {
                continue;
            };
            if contact.hits.none() {
                continue;
            }
            let mut stops = slot.solid | contact.normal.y.is_negative();
            if (contact.hits & !stops & filter.walking).any() {
                let low = contact.may_be_step(motion, slot.word, self.rules);
                stops |= filter.walking & contact.normal.y.is_zero() & low;
            }
            if slot.sided.any() {
                stops.update(slot.sided, slot.faces(contact.normal, self.rules.max_slope));
            }
            let order = Order::by(contact.time, first.contact.time);
            let mut earlier = order.less;
            if (order.tied & contact.hits).any() {
                earlier = break_tie(order, &contact, slot.word, first);
            }
            earlier &= contact.hits & stops;
            first.contact.update(earlier, contact);
            first.word.update(earlier, slot.word);
            first.is_sided.update(earlier, slot.sided);
        }
    }

    /// The lanes in which the body can make the whole of `motion` without meeting a solid.
    #[inline]
    pub fn is_clear(&mut self, body: &Body, motion: Vector, active: Mask) -> Mask {
        active & !self.cast(body, motion, CastFilter::SOLIDS, active).contact.hits
    }

    /// The same for a hop to the side, which must not cross the slope of a one-way either.
    #[inline]
    pub fn is_clear_aside(&mut self, body: &Body, shift: Lanes, active: Mask) -> Mask {
        active & !self.cast(body, Vector::horizontal(shift), CastFilter::ALL, active).contact.hits
    }
}

impl SweepHit {
    /// A quick test that lets through every side that could be stepped over.
    #[inline(always)]
    pub fn may_be_step(&self, motion: Vector, word: FlaggedKeys, rules: &Rules) -> Mask {
        let height = rules.snap(motion.y * self.time) - self.edge.y;
        // The top of a polygon's bounds says nothing of the height of its upright side.
        height.le(rules.step_height + rules.touch_below.only(!self.normal.y.is_zero()))
            | word.has(Flags::POLYGON) & self.normal.y.is_zero()
    }
}

/// Faces come before corners: a body that slides down a wall meets the corner of the next box at
/// the same time as the wall itself, and must not land on that seam. Then floors come before
/// walls. The rest only makes the choice independent of the order of the candidates.
#[inline(never)]
fn break_tie(order: Order, ours: &SweepHit, word: FlaggedKeys, first: &Hit) -> Mask {
    let theirs = &first.contact;
    let steepness = |contact: &SweepHit| -> Lanes { contact.gradient.abs() };
    order
        .then_prefer(!ours.on_corner, !theirs.on_corner)
        .then(steepness(ours), steepness(theirs))
        .then_prefer(!word.has(Flags::ONE_WAY), !first.word.has(Flags::ONE_WAY))
        .then(ours.normal.x, theirs.normal.x)
        .then(ours.normal.y, theirs.normal.y)
        .then_key(word.key(), first.key())
        .then(ours.gap, theirs.gap)
        .then(ours.edge.y, theirs.edge.y)
        .less
}
