//! The ground check for players.

use crate::LegKind;
use crate::collide::Candidates;
use crate::lanes::{Lanes, Mask, Select};
use crate::store::{Block, Flags, Status};

/// Sets players down on the ground within `reach`.
///
/// Returns the lanes that were in the air and have landed.
#[inline(always)]
pub(crate) fn stand(
    candidates: &mut Candidates,
    block: &mut Block,
    reach: Lanes,
    active: Mask,
) -> Mask {
    let body = block.body();
    let ground = candidates.ground(&body, reach, block.velocity.y, block.support, active);
    let landed = ground.holds & !block.is(Status::GROUNDED);
    block.position.y += ground.rest;
    candidates.log(LegKind::Snap, body.position, block.position, active);
    block.velocity.y = block.velocity.y.only(!ground.holds);
    block.drift = block.drift.only(!landed);
    block.support.update(active, ground.key());
    block.status.assign(Status::GROUNDED, ground.holds);
    block.status.assign(Status::ON_MATERIAL, ground.word.has(Flags::HAS_MATERIAL));
    landed
}
