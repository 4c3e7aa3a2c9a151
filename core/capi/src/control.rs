//! What the host does to players, and their counters.

use surefoot::Counters;

use crate::memory;
use crate::status::SfStatus;
use crate::values::{SfBool, SfPlayerId, SfVec2};
use crate::world::{SfWorld, edit, inspect};

/// Adds to a living player's velocity, as a spring or a blow does, and ends any dash or hold. If that
/// takes it off a platform, it gains the platform's velocity as a jump would.
///
/// In the air, the horizontal part lasts until the player lands or meets a wall. On the ground it
/// is run off by `ground_accel`, which without one takes a single tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_add_impulse(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    impulse: SfVec2,
) -> SfStatus {
    edit(world, |world| Ok(world.add_impulse(id.into(), impulse)?))
}

/// Replaces the whole of a living player's velocity, once, and ends any dash or hold. Its buttons and
/// gravity go on from there.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_velocity(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    velocity: SfVec2,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_velocity(id.into(), velocity)?))
}

/// Sends a living player up as a jump of this `speed` would, for a stomp or a spring: it takes its
/// platform's velocity, and is cut short unless `jump` is held. A faster rise goes on as it is.
#[unsafe(no_mangle)]
pub extern "C" fn sf_launch_player(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    speed: f32,
) -> SfStatus {
    edit(world, |world| Ok(world.launch_player(id.into(), speed)?))
}

/// Gives a player back its air jumps and its dash, as landing does. A cooldown runs on.
#[unsafe(no_mangle)]
pub extern "C" fn sf_restore_air_moves(world: Option<&mut SfWorld>, id: SfPlayerId) -> SfStatus {
    edit(world, |world| Ok(world.restore_air_moves(id.into())?))
}

/// A player's counters. Times are the ticks that are left, and 0 when nothing is running.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfCounters {
    /// The air jumps that it has left.
    pub air_jumps: u32,
    /// Whether a press of `dash` in the next tick would start a dash.
    pub can_dash: SfBool,
    /// Of its dash or slide.
    pub dash_ticks: u32,
    /// Of the wait after that.
    pub dash_cooldown_ticks: u32,
    /// In which a jump still counts as one from the ground.
    pub coyote_ticks: u32,
    /// For which a press of `jump` is still kept.
    pub jump_buffer_ticks: u32,
    /// For which its steering is ignored after a wall jump.
    pub wall_jump_lock_ticks: u32,
    /// For which it takes no wall, ledge or ladder.
    pub hold_lock_ticks: u32,
    /// Whether it is rising from a jump that a release of `jump` would cut short.
    pub is_jumping: SfBool,
}

impl From<Counters> for SfCounters {
    fn from(counters: Counters) -> Self {
        Self {
            air_jumps: counters.air_jumps,
            can_dash: counters.can_dash.into(),
            dash_ticks: counters.dash_ticks,
            dash_cooldown_ticks: counters.dash_cooldown_ticks,
            coyote_ticks: counters.coyote_ticks,
            jump_buffer_ticks: counters.jump_buffer_ticks,
            wall_jump_lock_ticks: counters.wall_jump_lock_ticks,
            hold_lock_ticks: counters.hold_lock_ticks,
            is_jumping: counters.is_jumping.into(),
        }
    }
}

/// How far a player's moves have got. The dead have no counters but zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_counters(
    world: Option<&SfWorld>,
    id: SfPlayerId,
    out: *mut SfCounters,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { memory::write(world.counters(id.into())?, out, size) })
}
