//! Conveyors and grip.

use super::PlayerBatch;
use crate::collide::{Body, Candidates, floor_of};
use crate::lanes::{Lanes, Mask, Order, Select, Vector};
use crate::store::{Flags, Keys, Status};

impl PlayerBatch<'_, '_> {
    /// The conveyor and the grip of the ground.
    #[inline(always)]
    pub(super) fn material(&mut self) -> (Lanes, Lanes) {
        let has_material = self.block.is(Status::ON_MATERIAL);
        if has_material.any() {
            material_under(self.candidates, &self.block.body(), self.block.support, has_material)
        } else {
            (Lanes::ZERO, Lanes::ONE)
        }
    }
}

/// The conveyor and the grip of `support` where the feet touch it. Across different kinds of tile,
/// the one with the most of the feet decides.
pub(crate) fn material_under(
    candidates: &mut Candidates,
    body: &Body,
    support: Keys,
    active: Mask,
) -> (Lanes, Lanes) {
    let touch = candidates.rules.touch_below;
    candidates.cover(body.bounds().swept(Vector::vertical(touch)), active);
    let (mut widest, mut conveyor, mut grip) = (Lanes::ZERO, Lanes::ZERO, Lanes::ONE);
    for hull in candidates.hulls() {
        let (drop, width) = (floor_of(hull, body).drop, hull.shared_width(body));
        let under = active
            & hull.slot.key().eq(support)
            & width.is_positive()
            & !drop.is_negative()
            & drop.le(touch);
        let (mut its_conveyor, mut its_grip) = (Lanes::ZERO, Lanes::ONE);
        for lane in (under & hull.slot.word.has(Flags::HAS_MATERIAL)).lanes() {
            let detail = candidates.view.detail(hull.slot.places.get(lane));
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
