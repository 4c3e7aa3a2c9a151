//! Conveyors and grip.

use super::Turn;
use crate::collide::{Body, Scope, floor_of};
use crate::lanes::{Lanes, Mask, Order, Select, Vector, Words};
use crate::store::{flag, status};

impl Turn<'_, '_> {
    /// The conveyor and the grip of the ground.
    #[inline(always)]
    pub(super) fn texture(&mut self) -> (Lanes, Lanes) {
        let textured = self.block.is(status::ON_TEXTURE | status::GROUNDED);
        if textured.any() {
            texture_under(self.scope, &self.block.body(), self.block.support, textured)
        } else {
            (Lanes::ZERO, Lanes::ONE)
        }
    }
}

/// The conveyor and the grip of `support` where the feet touch it. Across different kinds of tile,
/// the one with the most of the feet decides.
pub(crate) fn texture_under(
    scope: &mut Scope,
    body: &Body,
    support: Words,
    active: Mask,
) -> (Lanes, Lanes) {
    let touch = scope.rules.touch_below;
    scope.cover(body.bounds().swept(Vector::vertical(touch)), active);
    let (mut widest, mut conveyor, mut grip) = (Lanes::ZERO, Lanes::ZERO, Lanes::ONE);
    for (hull, place_of) in scope.hulls_with_places() {
        let (drop, width) = (floor_of(hull, body).drop, hull.shared_width(body));
        let under = active
            & hull.slot.key().eq(support)
            & width.is_positive()
            & !drop.is_negative()
            & drop.le(touch);
        let (mut its_conveyor, mut its_grip) = (Lanes::ZERO, Lanes::ONE);
        for lane in (under & hull.slot.word.has(flag::TEXTURED)).lanes() {
            let detail = scope.view.detail(place_of(lane));
            its_conveyor.set(lane, detail.conveyor);
            its_grip.set(lane, detail.grip);
        }
        let better =
            under & Order::by(widest, width).then(its_conveyor, conveyor).then(its_grip, grip).less;
        widest.update(better, width);
        conveyor.update(better, its_conveyor);
        grip.update(better, its_grip);
    }
    (conveyor, grip)
}
