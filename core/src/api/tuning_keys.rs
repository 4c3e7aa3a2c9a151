//! What turns the table in `tuning.rs` into [`Tuning`](super::Tuning), and lets other code walk its
//! fields without listing them.

use super::{PlatformJump, SlopeSpeed, Vec2};

/// One field of a [`Tuning`](super::Tuning), borrowed: see
/// [`Tuning::fields`](super::Tuning::fields).
#[derive(Debug, PartialEq)]
pub enum TuningValue<'a> {
    /// A speed or a length.
    Number(&'a mut f32),
    /// A number that is `None` while its move is off.
    OptionalNumber(&'a mut Option<f32>),
    /// Two numbers that are `None` while their move is off.
    OptionalPair(&'a mut Option<Vec2>),
    /// Ticks or jumps.
    Count(&'a mut u32),
    /// On or off.
    Flag(&'a mut bool),
    /// Which speed is kept on a slope.
    SlopeSpeed(&'a mut SlopeSpeed),
    /// What a jump takes from its platform.
    PlatformJump(&'a mut PlatformJump),
}

macro_rules! value_from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl<'a> From<&'a mut $type> for TuningValue<'a> {
            fn from(field: &'a mut $type) -> Self {
                Self::$variant(field)
            }
        }
    )*};
}

value_from! {
    f32 => Number,
    Option<f32> => OptionalNumber,
    Option<Vec2> => OptionalPair,
    u32 => Count,
    bool => Flag,
    SlopeSpeed => SlopeSpeed,
    PlatformJump => PlatformJump,
}

impl<'a> TuningValue<'a> {
    /// The `f32`s that it holds now: none, one or two.
    pub fn numbers(self) -> impl Iterator<Item = &'a mut f32> {
        let numbers = match self {
            Self::Number(number) | Self::OptionalNumber(Some(number)) => [Some(number), None],
            Self::OptionalPair(Some(Vec2 { x, y })) => [Some(x), Some(y)],
            _ => [None, None],
        };
        numbers.into_iter().flatten()
    }

    /// It is not `None`, `false`, 0 or the default choice.
    pub(super) fn is_on(&self) -> bool {
        match self {
            Self::Number(number) => **number != 0.0,
            Self::OptionalNumber(number) => number.is_some(),
            Self::OptionalPair(pair) => pair.is_some(),
            Self::Count(count) => **count != 0,
            Self::Flag(flag) => **flag,
            Self::SlopeSpeed(choice) => **choice != SlopeSpeed::default(),
            Self::PlatformJump(choice) => **choice != PlatformJump::default(),
        }
    }
}

/// The values that a key accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Range {
    /// From 0 to `limits::SPEED`, in px/tick.
    Speed,
    /// The same in px/tick².
    Accel,
    /// From 0 to the highest step, in pixels.
    Step,
    /// From one grid unit to `limits::BODY_SIZE`, in pixels.
    Size,
    /// From 0 to 1. It is not snapped.
    Share,
    /// From this to `limits::TICKS`.
    TicksFrom(u32),
    /// From 0 to `limits::TICKS`, and not a time.
    Count,
    OneOf(&'static [u32]),
    /// Every value of its type.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// While it is on, the player has a move beyond running, jumping and dropping through.
    Switch,
    /// Any other key.
    Parameter,
}

/// A row of the table, without its default.
pub(crate) struct KeyInfo {
    pub name: &'static str,
    /// For errors about the parts of a pair.
    pub part_names: [&'static str; 2],
    pub range: Range,
    pub role: Role,
    /// The first snapshot format that holds it. An earlier snapshot gives it its default.
    pub format: u32,
}

macro_rules! tuning_table {
    (
        $(#[$meta:meta])*
        pub struct Tuning {$(
            $(#[$doc:meta])*
            $key:ident: $type:ty = $default:expr, $range:expr, $role:ident, format $format:literal;
        )*}
    ) => {
        $(#[$meta])*
        pub struct Tuning {
            $($(#[$doc])* pub $key: $type,)*
        }

        impl Tuning {
            /// The names of the fields, in their order. Scene files use the same ones.
            pub const KEYS: &'static [&'static str] = &[$(stringify!($key)),*];

            pub(crate) const KEY_INFO: &'static [KeyInfo] = &[$(KeyInfo {
                name: stringify!($key),
                part_names: [concat!(stringify!($key), ".x"), concat!(stringify!($key), ".y")],
                range: $range,
                role: Role::$role,
                format: $format,
            }),*];

            /// Running and jumping only, with instant changes of speed. The default.
            pub const fn classic() -> Self {
                Self { $($key: $default,)* }
            }

            /// Every field, in the order of [`KEYS`](Self::KEYS): for editors and file formats.
            pub fn fields(&mut self) -> impl Iterator<Item = TuningValue<'_>> {
                [$(TuningValue::from(&mut self.$key)),*].into_iter()
            }

            /// The same with one field at its default, or `None` if `key` names no field.
            pub fn with_default(self, key: &str) -> Option<Self> {
                match key {
                    $(stringify!($key) => Some(Self { $key: $default, ..self }),)*
                    _ => None,
                }
            }
        }
    };
}
pub(super) use tuning_table;
