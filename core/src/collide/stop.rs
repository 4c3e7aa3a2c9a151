//! What stopped a swept move, and where the body was at that moment.

use super::{Body, Candidates, SlideResult, SweepHit};
use crate::lanes::{Lanes, Mask, Select, Vector, select_fields};
use crate::store::Keys;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub key: Keys,
    /// The body's top-left corner.
    pub at: Vector,
    /// Of the face that it met.
    pub normal: Vector,
}
select_fields!(Stop: key, at, normal);

/// The contacts that took a move's speed. A move that was only clamped records none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stops {
    side: Stop,
    head: Stop,
}

impl Stops {
    const NO_STOP: Stop = Stop { key: Keys::NONE, at: Vector::ZERO, normal: Vector::ZERO };
    pub const NONE: Self = Self { side: Self::NO_STOP, head: Self::NO_STOP };

    /// For a contact that is about to turn the move, which has `kept` some of its speed so far.
    #[inline(always)]
    pub(super) fn note(&mut self, contact: &SweepHit, key: Keys, at: Vector, kept: Vector) {
        let stop = Stop { key, at, normal: contact.normal };
        self.side.update(contact.hits & kept.x.is_positive(), stop);
        self.head
            .update(contact.hits & contact.normal.y.is_positive() & self.head.key.is_none(), stop);
    }

    /// For moves whose sideways part was cut short before they began, as a clamp's is.
    pub(super) fn forget_side(&mut self, lanes: Mask) {
        self.side.update(lanes, Self::NO_STOP);
    }
}

impl Candidates<'_> {
    /// What stopped the side, or else the head, of a body that meant to make `motion` from `start`.
    #[inline(never)]
    pub fn stop_of(
        &self,
        (start, motion): (&Body, Vector),
        slid: &SlideResult,
        is_side: bool,
        active: Mask,
    ) -> Stop {
        let mut stop = if is_side { slid.stops.side } else { slid.stops.head };
        let clamped = active & stop.key.is_none();
        if clamped.none() {
            return stop;
        }

        // A clamped body went straight on each axis until that axis was stopped.
        let along = |vector: Vector| if is_side { vector.x } else { vector.y };
        let whole = slid.position - start.position;
        let time = (along(whole) / along(motion)).only(clamped);
        let done = (motion * time).map(|length| self.rules.snap(length));
        let done = done.max(whole.min(Vector::ZERO)).min(whole.max(Vector::ZERO));
        let (done, normal) = match is_side {
            true => (Vector::new(whole.x, done.y), Vector::horizontal(-motion.x.sign())),
            false => (Vector::new(done.x, whole.y), Vector::vertical(Lanes::ONE)),
        };
        let body = start.shifted(done);
        for hull in self.hulls() {
            let (gaps, key) = (hull.gaps(&body), hull.slot.key());
            let gap = along(motion).is_positive().select(along(gaps.min), along(gaps.max));
            let across = |vector: Vector| if is_side { vector.y } else { vector.x };
            let faces = across(gaps.min).is_negative() & across(gaps.max).is_positive();
            let is_first = clamped & hull.slot.solid & gap.is_zero() & faces & key.lt(stop.key);
            stop.update(is_first, Stop { key, at: body.position, normal });
        }
        stop
    }
}
