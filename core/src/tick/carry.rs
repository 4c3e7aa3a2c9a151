//! Step 3: a body moves by what its support really moved.

use super::push::Shove;
use crate::collide::{Body, Candidates, CollisionFilter, Rules};
use crate::lanes::{Mask, Select, Vector};
use crate::store::{Keys, Records, View};

/// The carry of bodies at `start`. They lose a support that an edit has taken from under them, or
/// put on layers that they do not meet.
#[inline(always)]
pub(super) fn carry_of(
    rules: &Rules,
    view: &View,
    filter: &CollisionFilter,
    start: &Body,
    support: &mut Keys,
) -> Vector {
    let Some(records @ Records { bounds, moved, .. }) = view.supports(*support) else {
        return Vector::ZERO;
    };
    let reach = start.shifted(moved).bounds().grown(Vector::both(rules.touch_below));
    let mut lost = !moved.is_zero() & !bounds.touches(&reach);
    if view.edited {
        lost |= records.exists() & !filter.meets(&records);
    }
    support.update(lost, Keys::NONE);
    moved.only(!lost)
}

/// The carry is swept, so a wall stops it; whatever the support then does to the body is a push.
#[inline(always)]
pub(super) fn carry(
    candidates: &mut Candidates,
    shove: &Shove,
    motion: Vector,
    active: Mask,
) -> Vector {
    if (!motion.is_zero()).none() {
        return shove.start.position;
    }
    candidates
        .slide(
            &shove.start,
            motion,
            shove.options(candidates.rules, Mask::NONE, Mask::NONE),
            active,
        )
        .position
}
