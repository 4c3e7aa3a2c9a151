//! Limits, handles and geometry: the small values that the other modules share.

use surefoot::{Collider, ObstacleId, Outline, PlayerId, Rect, Shape, TuningId, Vec2, limits};

use crate::status::{Failure, Result, SfStatus};

/// The highest speed, in px/tick along each axis.
pub const SF_MAX_SPEED: u32 = 4096;
/// The highest speed of a path that eases. Halfway along, it goes half as fast again.
pub const SF_MAX_EASED_SPEED: u32 = 2730;
/// The most degrees that a platform turns in one tick.
pub const SF_MAX_TURN: u32 = 45;
/// The most degrees that a platform swings to each side.
pub const SF_MAX_SWING: u32 = 720;
/// The greatest width or height of a player or crate, in pixels.
pub const SF_MAX_BODY_SIZE: u32 = 4096;
/// The most corners of a polygon, not counting repeated and collinear ones.
pub const SF_MAX_CORNERS: usize = 8;
/// The most players; and likewise tunings, each kind of obstacle, and the points of a path.
pub const SF_MAX_COUNT: usize = 1 << 24;
/// The most tiles, in all maps together.
pub const SF_MAX_TILES: usize = 1 << 28;
/// The longest duration in an `SfTuning`, the most air jumps, and the longest wait of a path.
pub const SF_MAX_TICKS: u32 = 1 << 16;
/// The most sensors that one player is in, or crosses, in one tick.
pub const SF_MAX_SENSORS: usize = 1024;
/// The most players and obstacles that one call of `sf_find_neighbours` finds.
pub const SF_MAX_NEIGHBOURS: usize = 1 << 25;

// The header needs literals.
const _: () = assert!(
    SF_MAX_SPEED as f32 == limits::SPEED
        && SF_MAX_EASED_SPEED as f32 == limits::EASED_SPEED
        && SF_MAX_TURN as f32 == limits::TURN
        && SF_MAX_SWING as f32 == limits::SWING
        && SF_MAX_BODY_SIZE as f32 == limits::BODY_SIZE
        && SF_MAX_CORNERS == limits::CORNERS
        && SF_MAX_COUNT == limits::COUNT
        && SF_MAX_TILES == limits::TILES
        && SF_MAX_TICKS == limits::TICKS
        && SF_MAX_SENSORS == limits::SENSORS
        && SF_MAX_NEIGHBOURS == limits::NEIGHBOURS
);

/// 0 is false, and anything else is true. The library writes 0 or 1.
pub type SfBool = u32;

/// A player in a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SfPlayerId {
    /// To compare, store or send. 0 is no player.
    pub bits: u64,
}

/// A solid, tile map, ladder, sensor, platform or crate in a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SfObstacleId {
    /// To compare, store or send. 0 is no obstacle.
    pub bits: u64,
}

/// A tuning in a world, which any number of players may share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SfTuningId {
    /// To compare, store or send. 0 is no tuning.
    pub bits: u64,
}

macro_rules! convert_handles {
    ($($c:ident = $rust:ident),*) => {$(
        impl From<$c> for $rust {
            fn from(id: $c) -> Self {
                Self::from_bits(id.bits)
            }
        }

        impl From<$rust> for $c {
            fn from(id: $rust) -> Self {
                Self { bits: id.to_bits() }
            }
        }

        impl From<Option<$rust>> for $c {
            fn from(id: Option<$rust>) -> Self {
                id.map(Self::from).unwrap_or_default()
            }
        }
    )*};
}
convert_handles!(SfPlayerId = PlayerId, SfObstacleId = ObstacleId, SfTuningId = TuningId);

impl SfObstacleId {
    pub(crate) fn optional(self) -> Option<ObstacleId> {
        (self.bits != 0).then(|| self.into())
    }
}

/// A small number that no other player has while this one exists, for indexing the host's own
/// arrays. Until one is removed, it counts up from 0.
#[unsafe(no_mangle)]
pub extern "C" fn sf_player_index(id: SfPlayerId) -> usize {
    PlayerId::from(id).index()
}

/// Like `sf_player_index`, among the obstacles of one kind.
#[unsafe(no_mangle)]
pub extern "C" fn sf_obstacle_index(id: SfObstacleId) -> usize {
    ObstacleId::from(id).index()
}

/// Like `sf_player_index`, among tunings.
#[unsafe(no_mangle)]
pub extern "C" fn sf_tuning_index(id: SfTuningId) -> usize {
    TuningId::from(id).index()
}

/// A position, size or velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfVec2 {
    /// To the right.
    pub x: f32,
    /// Down.
    pub y: f32,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfRect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The width.
    pub w: f32,
    /// The height.
    pub h: f32,
}

macro_rules! convert_fields {
    ($from:ident => $to:ident: $($field:ident),*) => {
        impl From<$from> for $to {
            fn from($from { $($field),* }: $from) -> Self {
                Self { $($field),* }
            }
        }
    };
}
convert_fields!(SfVec2 => Vec2: x, y);
convert_fields!(Vec2 => SfVec2: x, y);
convert_fields!(SfRect => Rect: x, y, w, h);
convert_fields!(Rect => SfRect: x, y, w, h);

/// The shape and place of an obstacle: a box, or a convex polygon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfOutline {
    /// The box, if `corner_count` is 0.
    pub rect: SfRect,
    /// How many of `corners` are set.
    pub corner_count: u32,
    /// In either winding. Repeated and collinear ones are dropped; `SF_MAX_CORNERS` may remain.
    pub corners: [SfVec2; 16],
}

impl SfOutline {
    pub(crate) fn to_rust(self) -> Result<Outline> {
        let count = self.corner_count as usize;
        match self.corners.get(..count) {
            Some([]) => Ok(Outline::Rect(self.rect.into())),
            Some(corners) => Ok(Outline::polygon(corners.iter().copied())),
            None => Err(too_high("corner_count", count, self.corners.len())),
        }
    }
}

impl From<&Outline> for SfOutline {
    fn from(outline: &Outline) -> Self {
        let mut out = Self::default();
        match outline {
            Outline::Rect(rect) => out.rect = (*rect).into(),
            Outline::Polygon(corners) => {
                out.corner_count = corners.len() as u32;
                out.corners.iter_mut().zip(corners).for_each(|(out, &at)| *out = at.into());
            }
            _ => unreachable!("an outline that the ABI lacks"),
        }
        out
    }
}

/// How a player, or a shape in a query, fills its bounding box.
#[repr(C)]
pub enum SfShape {
    /// All of it.
    Box = 0,
    /// As round as the size allows: upright, sideways or a circle.
    Capsule = 1,
}

pub(crate) const SHAPES: Choices<Shape> = Choices("shape", &[Shape::Box, Shape::Capsule]);

/// A box or capsule at a place, for queries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfCollider {
    /// The bounding box. An empty one is a point or a segment.
    pub rect: SfRect,
    /// An `SfShape`.
    pub shape: u32,
}

impl SfCollider {
    pub(crate) fn to_rust(self) -> Result<Collider> {
        Ok(Collider::new(self.rect, SHAPES.value(self.shape)?))
    }
}

/// The name of a field, and the values of its enum in the order of their numbers in C.
pub(crate) struct Choices<T: 'static>(pub &'static str, pub &'static [T]);

impl<T: Copy + PartialEq> Choices<T> {
    pub(crate) fn value(&self, number: u32) -> Result<T> {
        let (Self(name, values), number) = (self, number as usize);
        values.get(number).copied().ok_or_else(|| too_high(name, number, values.len() - 1))
    }

    pub(crate) fn number(&self, value: T) -> u32 {
        self.1.iter().position(|&other| other == value).expect("a value that the ABI has") as u32
    }
}

pub(crate) fn too_high(name: &str, value: usize, most: usize) -> Failure {
    let message = format_args!("{name} is {value}, but must be from 0 to {most}");
    Failure::new(SfStatus::OutOfRange, message)
}
