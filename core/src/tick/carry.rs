//! Step 3: a body moves by what its support really moved.

use super::push::{Shove, Shoved};
use crate::collide::Scope;
use crate::lanes::{Mask, Vector, Words};
use crate::store::{Records, View, flag};

/// This tick's motion of each support. A teleported one carries nobody.
#[inline(always)]
pub(crate) fn motion_of(view: &View, support: Words) -> Vector {
    let places = View::places_of_movers(support);
    let records = Records::from_rows(std::array::from_fn(|lane| *view.record(places.get(lane))));
    records.moved.only(!records.word.has(flag::TELEPORTED))
}

/// The carry is swept, so a wall stops it; whatever the support then does to the body is a push.
#[inline(always)]
pub(super) fn carry(scope: &mut Scope, shove: &Shove, motion: Vector, active: Mask) -> Shoved {
    let stride = shove.stride(scope.rules, Mask::NONE, Mask::NONE);
    Shoved::at(scope.slide(&shove.start, motion, stride, active).position)
}
