//! What players sense, and what kills them.

use std::mem::MaybeUninit;

use crate::memory::put;
use crate::status::SfStatus;
use crate::values::{SfBool, SfObstacleId, SfPlayerId};
use crate::world::{SfWorld, edit, inspect};

/// Kills a living player where it is. The next tick reports it as `SF_EVENT_KIND_KILLED`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_kill_player(world: Option<&mut SfWorld>, id: SfPlayerId) -> SfStatus {
    edit(world, |world| Ok(world.kill_player(id.into())?))
}

/// Changes the layers of the players whose touch a player reports.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_senses(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    senses: u32,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_senses(id.into(), senses)?))
}

/// Changes whether the ticks keep a player's `ledge_left` and `ledge_right`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_watches_ledges(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    watches: SfBool,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_watches_ledges(id.into(), watches != 0)?))
}

/// Whether an obstacle is a sensor that kills. For a tile map, its kinds of tile tell.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_kills(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: Option<&mut MaybeUninit<SfBool>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.kills(id.into())?))
}
