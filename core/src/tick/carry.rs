//! Step 3: a body moves by what its support really moved.

use super::push::Shove;
use crate::collide::{Body, Scope, Viewer};
use crate::lanes::{Mask, Select, Vector, Words};
use crate::rules::Rules;
use crate::store::{Records, View, flag, key};

/// `None` if no support is a platform or a crate. A teleported one carries nobody.
#[inline(always)]
fn records_of(view: &View, support: Words) -> Option<Records> {
    let places = View::places_of_movers(support);
    (!places.eq(Words::ZERO)).any().then(|| {
        let mut records = view.records(|lane| places.get(lane));
        records.moved = records.moved.only(!records.word.has(flag::TELEPORTED));
        records
    })
}

/// This tick's motion of each support.
#[inline]
pub(crate) fn motion_of(view: &View, support: Words) -> Vector {
    records_of(view, support).map_or(Vector::ZERO, |records| records.moved)
}

/// The carry of bodies at `start`. They lose a support that an edit has taken from under them, or
/// put on layers that they do not meet.
#[inline(always)]
pub(super) fn carry_of(
    rules: &Rules,
    view: &View,
    viewer: &Viewer,
    start: &Body,
    support: &mut Words,
) -> Vector {
    let Some(records @ Records { bounds, moved, .. }) = records_of(view, *support) else {
        return Vector::ZERO;
    };
    let reach = start.shifted(moved).bounds().grown(Vector::both(rules.touch_below));
    let mut lost = !moved.is_zero() & !bounds.touches(&reach);
    if view.edited {
        lost |= records.exists() & !viewer.meets(&records);
    }
    support.update(lost, Words::splat(key::NONE));
    moved.only(!lost)
}

/// The carry is swept, so a wall stops it; whatever the support then does to the body is a push.
#[inline(always)]
pub(super) fn carry(scope: &mut Scope, shove: &Shove, motion: Vector, active: Mask) -> Vector {
    if (!motion.is_zero()).none() {
        return shove.start.position;
    }
    scope
        .slide(&shove.start, motion, shove.stride(scope.rules, Mask::NONE, Mask::NONE), active)
        .position
}
