//! The numbers that make a character feel as it does.

use super::Vec2;

/// What a jump takes from the platform it leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
#[non_exhaustive]
pub enum SlopeSpeed {
    /// The horizontal speed.
    #[default]
    Horizontal,
    /// The speed along the surface.
    Surface,
}

/// How a player moves. Speeds are in px/tick and never negative.
///
/// A move is off while its first field is `None`, `false` or 0. Start from a preset, then set
/// fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// Speed gained on each tick in the air.
    pub gravity: f32,
    /// Gravity speeds a fall up to this.
    pub max_fall: f32,
    /// The top speed when steering.
    pub run_speed: f32,
    /// The upward speed that a jump starts with.
    pub jump_speed: f32,
    /// In px/tick² on the ground. `None` changes speed at once.
    pub ground_accel: Option<f32>,
    /// In px/tick² in the air. `None` changes speed at once.
    pub air_accel: Option<f32>,
    /// Which speed is kept on a slope.
    pub slope_speed: SlopeSpeed,
    /// What a jump takes from its platform.
    pub platform_jump: PlatformJump,
    /// Jumps in the air. Landing, or taking hold of something, restores them.
    pub air_jumps: u32,
    /// A jump pressed this late after leaving an edge counts.
    pub coyote_ticks: u32,
    /// A jump pressed this early before landing counts.
    pub jump_buffer_ticks: u32,
    /// Releasing `jump` multiplies the upward speed by this, from 0 to 1.
    pub jump_cut: Option<f32>,
    /// A head that clips a ceiling's corner by this many pixels is nudged past it.
    pub corner_correction: f32,
    /// The speed of a dash or slide. A slide without it goes at 4.
    pub dash_speed: Option<f32>,
    /// How long a dash or slide lasts. Default 10.
    pub dash_ticks: u32,
    /// The wait from the end of one dash or slide to the next. Default 0.
    pub dash_cooldown_ticks: u32,
    /// The height of the collider while `down` is held on the ground.
    pub crouch_height: Option<f32>,
    /// The top speed when crouching. Default 0.75.
    pub crouch_speed: f32,
    /// The collider of a slide: `down` with `dash` on the ground.
    pub slide_size: Option<Vec2>,
    /// Holding toward a wall caps the fall at this.
    pub wall_slide_speed: Option<f32>,
    /// `grab` latches onto a wall.
    pub wall_grab: bool,
    /// The speed on a ladder or a grabbed wall. With `wall_grab` and without this, it is 1.
    pub climb_speed: Option<f32>,
    /// The speeds, away and up, of a jump in the air beside a wall.
    pub wall_jump: Option<Vec2>,
    /// Steering is ignored for this long after a wall jump. Default 8.
    pub wall_jump_lock_ticks: u32,
    /// Falling past a corner while holding toward it hangs there.
    pub ledge_grab: bool,
    /// Walking into a crate pushes it at this speed.
    pub push_speed: Option<f32>,
}

impl Tuning {
    /// Running and jumping only, with instant changes of speed. The default.
    pub const fn classic() -> Self {
        Self {
            gravity: 0.25,
            max_fall: 6.0,
            run_speed: 1.5,
            jump_speed: 4.5,
            ground_accel: None,
            air_accel: None,
            slope_speed: SlopeSpeed::Horizontal,
            platform_jump: PlatformJump::Add,
            air_jumps: 0,
            coyote_ticks: 0,
            jump_buffer_ticks: 0,
            jump_cut: None,
            corner_correction: 0.0,
            dash_speed: None,
            dash_ticks: 10,
            dash_cooldown_ticks: 0,
            crouch_height: None,
            crouch_speed: 0.75,
            slide_size: None,
            wall_slide_speed: None,
            wall_grab: false,
            climb_speed: None,
            wall_jump: None,
            wall_jump_lock_ticks: 8,
            ledge_grab: false,
            push_speed: None,
        }
    }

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
}

impl Default for Tuning {
    fn default() -> Self {
        Self::classic()
    }
}
