//! What a HUD or an animation needs to know of a player's moves.

/// A player's counters. Times are the ticks that are left, and 0 when nothing is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Counters {
    /// The air jumps that it has left.
    pub air_jumps: u32,
    /// Whether a press of `dash` in the next tick would start a dash.
    pub can_dash: bool,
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
    pub is_jumping: bool,
}
