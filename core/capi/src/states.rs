//! One thing's state. In C it is always bytes, which can be sent as they are.

use std::mem::MaybeUninit;

use surefoot::{ObstacleState, PlayerState};

use crate::memory::{self, Room};
use crate::status::{Result, SfStatus, guard};
use crate::values::{SfObstacleId, SfPlayerId, SfTuningId, SfVec2};
use crate::world::{SfWorld, edit, inspect};

/// No state has more bytes than this.
pub const SF_MAX_STATE_SIZE: usize = 160;

/// Where a state is, and the handles that it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfStateInfo {
    /// Its position; for a part, that of the root of its group.
    pub position: SfVec2,
    /// The obstacle that a player or crate stands on or hangs from, or 0.
    pub support: SfObstacleId,
    /// A player's tuning, or 0.
    pub tuning: SfTuningId,
    /// The player that a player or crate stands on or hangs from, or 0.
    pub support_player: SfPlayerId,
}

unsafe fn player(bytes: *const u8, count: usize) -> Result<PlayerState> {
    // SAFETY: the crate's contract.
    Ok(PlayerState::from_bytes(unsafe { memory::slice("bytes", bytes, count) }?)?)
}

unsafe fn obstacle(bytes: *const u8, count: usize) -> Result<ObstacleState> {
    // SAFETY: the crate's contract.
    Ok(ObstacleState::from_bytes(unsafe { memory::slice("bytes", bytes, count) }?)?)
}

/// Lists the bytes of all that a player's future depends on, but for its tuning's numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_player_state(
    world: Option<&SfWorld>,
    id: SfPlayerId,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe {
        Room::fixed(out, capacity)?.list(world.player_state(id.into())?.to_bytes(), count)
    })
}

/// Overwrites all of a player but its handle and tag. The state may be any player's, from any
/// world. It is refused if its support or tuning is not in this world, or if it would be outside
/// the range or inside an obstacle. So set the platforms and crates near it first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_set_player_state(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    bytes: *const u8,
    count: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    edit(world, |world| Ok(world.set_player_state(id.into(), &unsafe { player(bytes, count) }?)?))
}

/// Adds a player that has this state, such as one who comes in from another room or server. It is
/// refused where `sf_set_player_state` would be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_player_from_state(
    world: Option<&mut SfWorld>,
    bytes: *const u8,
    count: usize,
    tag: u64,
    out: Option<&mut MaybeUninit<SfPlayerId>>,
) -> SfStatus {
    edit(world, |world| {
        // SAFETY: the crate's contract.
        let state = unsafe { player(bytes, count) }?;
        memory::answer(out, || Ok(world.add_player_from_state(&state, tag)?))
    })
}

/// Where a player's state is, and its handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_player_state_info(
    bytes: *const u8,
    count: usize,
    out: *mut SfStateInfo,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let state = player(bytes, count)?;
        let (position, support) = (state.position().into(), state.support().into());
        let (tuning, support_player) = (state.tuning().into(), state.support_player().into());
        memory::write(SfStateInfo { position, support, tuning, support_player }, out, size)
    })
}

/// Lists the bytes of a player's state for another world: moved by `shift`, and with the handles
/// that its support and tuning have there. With a support of 0, nothing carries it in the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_player_state_map(
    bytes: *const u8,
    byte_count: usize,
    shift: SfVec2,
    support: SfObstacleId,
    tuning: SfTuningId,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let state = player(bytes, byte_count)?.shifted(shift);
        let state = state.with_support(support.optional()).with_tuning(tuning.into());
        Room::fixed(out, capacity)?.list(state.to_bytes(), count)
    })
}

/// Lists the bytes of a player's state with a player as its support. Call it after
/// `sf_player_state_map`, which replaces a support of either kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_player_state_with_support_player(
    bytes: *const u8,
    byte_count: usize,
    support: SfPlayerId,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let state = player(bytes, byte_count)?.with_support_player(support.into());
        Room::fixed(out, capacity)?.list(state.to_bytes(), count)
    })
}

/// Lists the bytes of all that can change about a platform or crate. They leave out the outline,
/// the points of a path, `on_blocked` and the tag. A part has the place, motion and angle of the
/// root of its group, so setting its state moves the whole group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_obstacle_state(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe {
        Room::fixed(out, capacity)?.list(world.obstacle_state(id.into())?.to_bytes(), count)
    })
}

/// Overwrites the state of a platform or crate. It is refused if the obstacle is of another kind or
/// size, if the state does not lie on its path, or if a crate would be inside terrain or its
/// support is not in this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_set_obstacle_state(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    bytes: *const u8,
    count: usize,
) -> SfStatus {
    edit(world, |world| {
        // SAFETY: the crate's contract.
        Ok(world.set_obstacle_state(id.into(), &unsafe { obstacle(bytes, count) }?)?)
    })
}

/// Where a platform's or crate's state is, and a crate's support.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_obstacle_state_info(
    bytes: *const u8,
    count: usize,
    out: *mut SfStateInfo,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let state = obstacle(bytes, count)?;
        let (position, support) = (state.position().into(), state.support().into());
        let (tuning, support_player) = (SfTuningId::default(), state.support_player().into());
        memory::write(SfStateInfo { position, support, tuning, support_player }, out, size)
    })
}

/// Like `sf_player_state_map`, for a platform or crate. A path or target moves too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_obstacle_state_map(
    bytes: *const u8,
    byte_count: usize,
    shift: SfVec2,
    support: SfObstacleId,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let state = obstacle(bytes, byte_count)?.shifted(shift).with_support(support.optional());
        Room::fixed(out, capacity)?.list(state.to_bytes(), count)
    })
}

/// Like `sf_player_state_with_support_player`, for a crate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_obstacle_state_with_support_player(
    bytes: *const u8,
    byte_count: usize,
    support: SfPlayerId,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let state = obstacle(bytes, byte_count)?.with_support_player(support.into());
        Room::fixed(out, capacity)?.list(state.to_bytes(), count)
    })
}

/// Lists, by kind and index, the platforms and crates whose states a server must send after this
/// tick. Every other one did just what it would have done with no players about.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_unpredictable_obstacles(
    world: Option<&SfWorld>,
    out: *mut SfObstacleId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    inspect(world, |world| {
        let mut found = Vec::new();
        world.unpredictable_obstacles(&mut found);
        // SAFETY: the crate's contract.
        unsafe { Room::fixed(out, capacity) }?.list(found, count)
    })
}
