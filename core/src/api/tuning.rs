//! The numbers that make a character feel as it does.

use super::Vec2;
use super::tuning_keys::Range::{Any, CountFrom, Share, Size, Speed, Step};
use super::tuning_keys::{KeyInfo, Role, TuningValue, tuning_table};

/// What a jump takes from the platform it leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PlatformJump {
    /// All of its velocity.
    #[default]
    Add,
    /// All but downward velocity, so a sinking platform does not weaken the jump.
    AddUpward,
    /// Nothing.
    None,
}

/// Which speed a runner keeps on a slope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum SlopeSpeed {
    /// The horizontal speed.
    #[default]
    Horizontal,
    /// The speed along the surface.
    Surface,
}

// Each row gives a key's name, type, default, valid range and role, and the first snapshot format
// that holds it. Validation, snapshots, scene files and the C conversions all follow from it.
//
// A new key goes at the end, here, in `setters.rs` and in `SfTuning`, with a new format.
// If a kernel reads it, it
// also needs a column in `TuningLanes`.
tuning_table! {
    /// How a player moves. Speeds are in px/tick and never negative.
    ///
    /// A move is off while its first field is `None`, `false` or 0. Start from a preset, then set
    /// fields.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
    #[non_exhaustive]
    pub struct Tuning {
        /// Speed gained on each tick in the air.
        gravity: f32 = 0.25, Speed, Parameter, format 1;
        /// Gravity speeds a fall up to this.
        max_fall: f32 = 6.0, Speed, Parameter, format 1;
        /// The top speed when steering.
        run_speed: f32 = 1.5, Speed, Parameter, format 1;
        /// The upward speed that a jump starts with.
        jump_speed: f32 = 4.5, Speed, Parameter, format 1;
        /// In px/tick² on the ground. `None` changes speed at once.
        ground_accel: Option<f32> = None, Speed, Parameter, format 1;
        /// In px/tick² in the air. `None` changes speed at once.
        air_accel: Option<f32> = None, Speed, Parameter, format 1;
        /// Which speed is kept on a slope.
        slope_speed: SlopeSpeed = SlopeSpeed::Horizontal, Any, Parameter, format 1;
        /// What a jump takes from its platform.
        platform_jump: PlatformJump = PlatformJump::Add, Any, Parameter, format 1;
        /// Jumps in the air. Landing, or taking hold of something, restores them.
        air_jumps: u32 = 0, CountFrom(0), Switch, format 1;
        /// A jump pressed this late after leaving an edge counts.
        coyote_ticks: u32 = 0, CountFrom(0), Switch, format 1;
        /// A jump pressed this early before landing counts.
        jump_buffer_ticks: u32 = 0, CountFrom(0), Switch, format 1;
        /// Releasing `jump` multiplies the upward speed by this, from 0 to 1.
        jump_cut: Option<f32> = None, Share, Switch, format 1;
        /// A head that clips a ceiling's corner by this many pixels is nudged past it.
        corner_correction: f32 = 0.0, Step, Switch, format 1;
        /// The speed of a dash or slide. A slide without it goes at 4.
        dash_speed: Option<f32> = None, Speed, Switch, format 1;
        /// How long a dash or slide lasts. Default 10.
        dash_ticks: u32 = 10, CountFrom(1), Parameter, format 1;
        /// The wait from the end of one dash or slide to the next. Default 0.
        dash_cooldown_ticks: u32 = 0, CountFrom(0), Parameter, format 1;
        /// The height of the collider while `down` is held on the ground.
        crouch_height: Option<f32> = None, Size, Switch, format 1;
        /// The top speed when crouching. Default 0.75.
        crouch_speed: f32 = 0.75, Speed, Parameter, format 1;
        /// The collider of a slide: `down` with `dash` on the ground.
        slide_size: Option<Vec2> = None, Size, Switch, format 1;
        /// Holding toward a wall caps the fall at this.
        wall_slide_speed: Option<f32> = None, Speed, Switch, format 1;
        /// `grab` latches onto a wall.
        wall_grab: bool = false, Any, Switch, format 1;
        /// The speed on a ladder or a grabbed wall. With `wall_grab` and without this, it is 1.
        climb_speed: Option<f32> = None, Speed, Switch, format 1;
        /// The speeds, away and up, of a jump in the air beside a wall.
        wall_jump: Option<Vec2> = None, Speed, Switch, format 1;
        /// Steering is ignored for this long after a wall jump. Default 8.
        wall_jump_lock_ticks: u32 = 8, CountFrom(0), Parameter, format 1;
        /// Falling past a corner while holding toward it hangs there.
        ledge_grab: bool = false, Any, Switch, format 1;
        /// Walking into a crate pushes it at this speed.
        push_speed: Option<f32> = None, Speed, Switch, format 1;
    }
}

impl Tuning {
    /// Every move, tuned for an 8 × 16 px player among 16 px tiles at 60 ticks a second.
    pub const fn agile() -> Self {
        Self {
            run_speed: 2.0,
            jump_speed: 5.0,
            ground_accel: Some(0.375),
            air_accel: Some(0.25),
            platform_jump: PlatformJump::AddUpward,
            air_jumps: 1,
            coyote_ticks: 6,
            jump_buffer_ticks: 6,
            jump_cut: Some(0.5),
            corner_correction: 3.0,
            dash_speed: Some(5.0),
            dash_cooldown_ticks: 12,
            crouch_height: Some(10.0),
            slide_size: Some(Vec2::new(14.0, 8.0)),
            wall_slide_speed: Some(1.25),
            wall_grab: true,
            climb_speed: Some(1.25),
            wall_jump: Some(Vec2::new(2.25, 4.5)),
            ledge_grab: true,
            push_speed: Some(1.0),
            ..Self::classic()
        }
    }

    /// Sets `gravity` and `jump_speed` so that a held jump rises `height` pixels in
    /// `ticks_to_apex` ticks, to within the snapping of the two.
    #[must_use]
    pub fn with_jump(self, height: f32, ticks_to_apex: u32) -> Self {
        // The speeds on the way up are n·g, (n − 1)·g, … g.
        let ticks = ticks_to_apex as f32;
        let gravity = 2.0 * height / (ticks * (ticks + 1.0));
        Self { gravity, jump_speed: gravity * ticks, ..self }
    }

    /// Applies `change` to every length, speed and acceleration: to scale a preset to a larger
    /// player, say.
    #[must_use]
    pub fn map_lengths(mut self, change: impl Fn(f32) -> f32) -> Self {
        for (key, value) in self.fields_with_info() {
            if matches!(key.range, Speed | Step | Size) {
                value.numbers().for_each(|length| *length = change(*length));
            }
        }
        self
    }

    /// Whether any move is on, beyond running, jumping and dropping through.
    pub fn has_moves(mut self) -> bool {
        self.fields_with_info().any(|(key, value)| key.role == Role::Switch && value.is_on())
    }

    pub(crate) fn fields_with_info(&mut self) -> impl Iterator<Item = (&KeyInfo, TuningValue<'_>)> {
        Self::KEY_INFO.iter().zip(self.fields())
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self::classic()
    }
}
