//! What the reader and the writer agree on: the words for choices, and the keys of settings.

use surefoot::{
    Buttons, Config, OnBlocked, PathMode, PlatformJump, Shape, SlopeSpeed, Tuning, Vec2,
};

/// The words of a choice, each with what it stands for.
pub(crate) type Words<T> = &'static [(&'static str, T)];

pub(crate) const BUTTONS: Words<Buttons> = &[
    ("left", Buttons::LEFT),
    ("right", Buttons::RIGHT),
    ("up", Buttons::UP),
    ("down", Buttons::DOWN),
    ("jump", Buttons::JUMP),
    ("dash", Buttons::DASH),
    ("grab", Buttons::GRAB),
];
pub(crate) const SHAPES: Words<Shape> = &[("box", Shape::Box), ("capsule", Shape::Capsule)];
pub(crate) const PATH_MODES: Words<PathMode> =
    &[("ping_pong", PathMode::PingPong), ("loop", PathMode::Loop), ("once", PathMode::Once)];
pub(crate) const ON_BLOCKED: Words<OnBlocked> =
    &[("wait", OnBlocked::Wait), ("reverse", OnBlocked::Reverse)];
pub(crate) const PRESETS: Words<Tuning> =
    &[("classic", Tuning::classic()), ("agile", Tuning::agile())];
pub(crate) const SLOPE_SPEEDS: Words<SlopeSpeed> =
    &[("horizontal", SlopeSpeed::Horizontal), ("surface", SlopeSpeed::Surface)];
pub(crate) const PLATFORM_JUMPS: Words<PlatformJump> = &[
    ("add", PlatformJump::Add),
    ("add_upward", PlatformJump::AddUpward),
    ("none", PlatformJump::None),
];

/// One field of [`Settings`]. An optional one is written `false` when it is off.
#[derive(PartialEq)]
pub(crate) enum Setting<'a> {
    Number(&'a mut f32),
    OptionalNumber(&'a mut Option<f32>),
    OptionalPair(&'a mut Option<Vec2>),
    Count(&'a mut u32),
    Flag(&'a mut bool),
    SlopeSpeed(&'a mut SlopeSpeed),
    PlatformJump(&'a mut PlatformJump),
}

/// A struct that is a flat table in a file, with a key for each field.
pub(crate) trait Settings: Copy {
    const KEYS: &'static [&'static str];

    /// The fields, in the order of `KEYS`.
    fn fields(&mut self) -> impl Iterator<Item = Setting<'_>>;
}

macro_rules! settings {
    ($name:ident { $($field:ident: $kind:ident,)* }) => {
        impl Settings for $name {
            const KEYS: &'static [&'static str] = &[$(stringify!($field)),*];

            fn fields(&mut self) -> impl Iterator<Item = Setting<'_>> {
                [$(Setting::$kind(&mut self.$field)),*].into_iter()
            }
        }
    };
}

settings!(Config {
    step_height: Number,
    snap_distance: Number,
    max_slope: Number,
    subpixel_bits: Count,
    crate_gravity: Number,
    cell_size: Number,
});

settings!(Tuning {
    gravity: Number,
    max_fall: Number,
    run_speed: Number,
    jump_speed: Number,
    ground_accel: OptionalNumber,
    air_accel: OptionalNumber,
    slope_speed: SlopeSpeed,
    platform_jump: PlatformJump,
    air_jumps: Count,
    coyote_ticks: Count,
    jump_buffer_ticks: Count,
    jump_cut: OptionalNumber,
    corner_correction: Number,
    dash_speed: OptionalNumber,
    dash_ticks: Count,
    dash_cooldown_ticks: Count,
    crouch_height: OptionalNumber,
    crouch_speed: Number,
    slide_size: OptionalPair,
    wall_slide_speed: OptionalNumber,
    wall_grab: Flag,
    climb_speed: OptionalNumber,
    wall_jump: OptionalPair,
    wall_jump_lock_ticks: Count,
    ledge_grab: Flag,
    push_speed: OptionalNumber,
});
