//! The numbers that make a character feel as it does.

use super::tuning_keys::Range::{Accel, Any, Count, OneOf, Share, Size, Speed, Step, TicksFrom};
use super::tuning_keys::{KeyInfo, Role, TuningValue, tuning_table};
use super::validate::Validator;
use super::{Config, Vec2};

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
        gravity: f32 = 0.25, Accel, Parameter, format 1;
        /// Gravity speeds a fall up to this.
        max_fall: f32 = 6.0, Speed, Parameter, format 1;
        /// The top speed when steering.
        run_speed: f32 = 1.5, Speed, Parameter, format 1;
        /// The upward speed that a jump starts with.
        jump_speed: f32 = 4.5, Speed, Parameter, format 1;
        /// In px/tick² on the ground. `None` changes speed at once.
        ground_accel: Option<f32> = None, Accel, Parameter, format 1;
        /// In px/tick² in the air. `None` changes speed at once.
        air_accel: Option<f32> = None, Accel, Parameter, format 1;
        /// Which speed is kept on a slope.
        slope_speed: SlopeSpeed = SlopeSpeed::Horizontal, Any, Parameter, format 1;
        /// What a jump takes from its platform.
        platform_jump: PlatformJump = PlatformJump::Add, Any, Parameter, format 1;
        /// Jumps in the air. Landing, or taking hold of something, restores them.
        air_jumps: u32 = 0, Count, Switch, format 1;
        /// A jump pressed this late after leaving an edge counts.
        coyote_ticks: u32 = 0, TicksFrom(0), Switch, format 1;
        /// A jump pressed this early before landing counts.
        jump_buffer_ticks: u32 = 0, TicksFrom(0), Switch, format 1;
        /// Releasing `jump` multiplies the upward speed by this, from 0 to 1.
        jump_cut: Option<f32> = None, Share, Switch, format 1;
        /// A head that clips a ceiling's corner by this many pixels is nudged past it.
        corner_correction: f32 = 0.0, Step, Switch, format 1;
        /// The speed of a dash or slide. A slide without it goes at 4.
        dash_speed: Option<f32> = None, Speed, Switch, format 1;
        /// How long a dash or slide lasts. Default 10.
        dash_ticks: u32 = 10, TicksFrom(1), Parameter, format 1;
        /// The wait from the end of one dash or slide to the next. Default 0.
        dash_cooldown_ticks: u32 = 0, TicksFrom(0), Parameter, format 1;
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
        wall_jump_lock_ticks: u32 = 8, TicksFrom(0), Parameter, format 1;
        /// Falling past a corner while holding toward it hangs there.
        ledge_grab: bool = false, Any, Switch, format 1;
        /// Walking into a crate pushes it at this speed.
        push_speed: Option<f32> = None, Speed, Switch, format 1;
        /// The ways that a dash can go: 2, 4 or 8. Default 2, which is left and right.
        dash_directions: u32 = 2, OneOf(&[2, 4, 8]), Parameter, format 2;
        /// In place of `gravity` while not rising.
        fall_gravity: Option<f32> = None, Accel, Switch, format 2;
        /// Below this vertical speed, and while `jump` is held, `apex_gravity` applies.
        apex_speed: Option<f32> = None, Speed, Switch, format 2;
        /// In place of `gravity` at the top of a held jump. It needs `apex_speed`.
        apex_gravity: Option<f32> = None, Accel, Switch, format 2;
        /// In place of `max_fall` while `down` is held.
        fast_fall: Option<f32> = None, Speed, Switch, format 2;
        /// A jump this soon after its platform slowed still takes the earlier velocity.
        lift_grace_ticks: u32 = 0, TicksFrom(0), Switch, format 2;
        /// Steering against the speed from an impulse or a jump takes this off it on each tick.
        air_brake: Option<f32> = None, Accel, Switch, format 2;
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

    /// Sets `gravity` and `jump_speed` so that a held jump rises `height` pixels, to within 1 px, in
    /// about `ticks_to_apex` ticks. Gravity is a multiple of 1/256 px/tick², so a low jump that takes
    /// a hundred ticks may be a fifth longer or shorter.
    #[must_use]
    pub fn with_jump(self, height: f32, ticks_to_apex: u32) -> Self {
        self.with_jump_in(&Config::default(), height, ticks_to_apex)
    }

    /// The same for a world with fewer `subpixel_bits`, and so a coarser gravity.
    #[must_use]
    pub fn with_jump_in(self, config: &Config, height: f32, ticks_to_apex: u32) -> Self {
        // The speeds on the way up are n·g, (n − 1)·g, … g.
        let ticks = ticks_to_apex as f32;
        self.with_jump_under(config, 2.0 * height / (ticks * (ticks + 1.0)), height)
    }

    /// Snaps `gravity` as a world would, and then finds the speed that gives the height.
    fn with_jump_under(self, config: &Config, gravity: f32, height: f32) -> Self {
        let subpixel_bits = config.subpixel_bits.min(Config::default().subpixel_bits);
        let snapped = Validator::new(&Config { subpixel_bits, ..*config }).snap_speed(gravity);
        let ticks = ((0.25 + 2.0 * height / snapped).sqrt() - 0.5).ceil();
        let jump_speed = height / ticks + snapped * (ticks - 1.0) / 2.0;
        Self { gravity: snapped, jump_speed: if height == 0.0 { 0.0 } else { jump_speed }, ..self }
    }

    /// The same feel at `to` ticks a second, for a tuning made for `from`. Times are rounded to whole
    /// ticks, and a jump keeps its height and a dash its length.
    #[must_use]
    pub fn rescaled(self, from: f32, to: f32) -> Self {
        let (mut new, ratio) = (self, from / to);
        for (key, value) in new.fields_with_info() {
            match (key.range, value) {
                (Speed, value) => value.numbers().for_each(|it| *it *= ratio),
                (Accel, value) => value.numbers().for_each(|it| *it *= ratio * ratio),
                (TicksFrom(_), TuningValue::Count(ticks)) if *ticks != 0 => {
                    *ticks = ((*ticks as f32 / ratio).round() as u32).max(1);
                }
                _ => {}
            }
        }
        let slower = self.dash_ticks as f32 / new.dash_ticks as f32;
        new.dash_speed = self.dash_speed.map(|speed| speed * slower);
        if self.gravity == 0.0 {
            return new;
        }
        let ticks = (self.jump_speed / self.gravity).ceil();
        let height = ticks * (self.jump_speed - self.gravity * (ticks - 1.0) / 2.0);
        new.with_jump_under(&Config::default(), new.gravity, height)
    }

    /// Applies `change` to every length, speed and acceleration: to scale a preset to a larger
    /// player, say.
    #[must_use]
    pub fn map_lengths(mut self, change: impl Fn(f32) -> f32) -> Self {
        for (key, value) in self.fields_with_info() {
            if matches!(key.range, Speed | Accel | Step | Size) {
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
