//! What the reader and the writer agree on: the words for choices, and the keys of settings.

use surefoot::{
    Buttons, Config, OnBlocked, PathMode, PlatformJump, Shape, SlopeSpeed, Tuning, TuningValue,
};

use crate::RoomSide;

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
pub(crate) const ROOM_SIDES: Words<RoomSide> = &[
    ("left", RoomSide::Left),
    ("right", RoomSide::Right),
    ("top", RoomSide::Top),
    ("bottom", RoomSide::Bottom),
    ("corner", RoomSide::Corner),
    ("overlap", RoomSide::Overlap),
    ("front", RoomSide::Front),
    ("behind", RoomSide::Behind),
];

/// One field of [`Settings`]. An optional one is written `false` when it is off.
pub(crate) type Setting<'a> = TuningValue<'a>;

/// A struct that is a flat table in a file, with a key for each field.
pub(crate) trait Settings: Copy {
    const KEYS: &'static [&'static str];

    /// The fields, in the order of `KEYS`.
    fn fields(&mut self) -> impl Iterator<Item = Setting<'_>>;
}

impl Settings for Config {
    const KEYS: &'static [&'static str] = &[
        "step_height",
        "snap_distance",
        "max_slope",
        "subpixel_bits",
        "crate_gravity",
        "cell_size",
    ];

    fn fields(&mut self) -> impl Iterator<Item = Setting<'_>> {
        [
            Setting::Number(&mut self.step_height),
            Setting::Number(&mut self.snap_distance),
            Setting::Number(&mut self.max_slope),
            Setting::Count(&mut self.subpixel_bits),
            Setting::Number(&mut self.crate_gravity),
            Setting::Number(&mut self.cell_size),
        ]
        .into_iter()
    }
}

impl Settings for Tuning {
    const KEYS: &'static [&'static str] = Tuning::KEYS;

    fn fields(&mut self) -> impl Iterator<Item = Setting<'_>> {
        Tuning::fields(self)
    }
}
