//! Points, boxes and outlines. Units are pixels, and y points down.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// A position, size or velocity. Converts from and to `[f32; 2]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Vec2 {
    /// To the right.
    pub x: f32,
    /// Down.
    pub y: f32,
}

impl Vec2 {
    /// The origin, or no motion.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// A vector from its parts.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Mul<Vec2> for f32 {
    type Output = Vec2;
    fn mul(self, vector: Vec2) -> Vec2 {
        vector * self
    }
}

impl Div<f32> for Vec2 {
    type Output = Self;
    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

macro_rules! assignments {
    ($($trait:ident<$other:ty> $method:ident $operator:tt),*) => {$(
        impl $trait<$other> for Vec2 {
            fn $method(&mut self, other: $other) {
                *self = *self $operator other;
            }
        }
    )*};
}
assignments!(AddAssign<Vec2> add_assign +, SubAssign<Vec2> sub_assign -);
assignments!(MulAssign<f32> mul_assign *, DivAssign<f32> div_assign /);

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl From<[f32; 2]> for Vec2 {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f32; 2] {
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

#[cfg(any(feature = "mint", feature = "glam"))]
macro_rules! convert {
    ($($other:ty),*) => {$(
        impl From<$other> for Vec2 {
            fn from(vector: $other) -> Self {
                Self::new(vector.x, vector.y)
            }
        }

        impl From<Vec2> for $other {
            fn from(Vec2 { x, y }: Vec2) -> Self {
                Self { x, y }
            }
        }
    )*};
}
#[cfg(feature = "mint")]
convert!(mint::Vector2<f32>, mint::Point2<f32>);
#[cfg(feature = "glam")]
convert!(glam::Vec2);

/// An axis-aligned box. Converts from `[x, y, w, h]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The width.
    pub w: f32,
    /// The height.
    pub h: f32,
}

impl Rect {
    /// A box from its top-left corner and size.
    pub const fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w, h }
    }

    /// The top-left corner.
    pub const fn position(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    /// The width and height.
    pub const fn size(self) -> Vec2 {
        Vec2::new(self.w, self.h)
    }

    /// The middle.
    pub const fn centre(self) -> Vec2 {
        Vec2::new(self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    /// Whether it holds `point`. It has its left and top edges, and not the others.
    pub fn contains(self, point: impl Into<Vec2>) -> bool {
        let Vec2 { x, y } = point.into();
        (self.x..self.x + self.w).contains(&x) && (self.y..self.y + self.h).contains(&y)
    }

    /// The same box with its top-left corner at `position`.
    pub const fn at(self, position: Vec2) -> Self {
        Self::new(position.x, position.y, self.w, self.h)
    }
}

impl From<[f32; 4]> for Rect {
    fn from([x, y, w, h]: [f32; 4]) -> Self {
        Self { x, y, w, h }
    }
}

/// The shape and place of an obstacle.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Outline {
    /// A box.
    Rect(Rect),
    /// A convex polygon, in either winding. Repeated and collinear corners are dropped; up to
    /// [`limits::CORNERS`](crate::limits::CORNERS) may remain.
    Polygon(Vec<Vec2>),
}

impl Outline {
    /// A polygon through `corners`.
    pub fn polygon<P: Into<Vec2>>(corners: impl IntoIterator<Item = P>) -> Self {
        Self::Polygon(corners.into_iter().map(Into::into).collect())
    }
}

impl From<Rect> for Outline {
    fn from(rect: Rect) -> Self {
        Self::Rect(rect)
    }
}

impl From<[f32; 4]> for Outline {
    fn from(rect: [f32; 4]) -> Self {
        Self::Rect(rect.into())
    }
}

/// How a player, or a shape in a query, fills its bounding box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Shape {
    /// All of it.
    #[default]
    Box,
    /// As round as the size allows: upright, sideways or a circle.
    Capsule,
}

/// A box or capsule at a place, for queries.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Collider {
    /// The bounding box. A query accepts an empty one, as a point or a segment.
    pub rect: Rect,
    /// How it fills that box.
    pub shape: Shape,
}

impl Collider {
    /// A `shape` that fills `rect`.
    pub fn new(rect: impl Into<Rect>, shape: Shape) -> Self {
        Self { rect: rect.into(), shape }
    }
}

impl From<Rect> for Collider {
    fn from(rect: Rect) -> Self {
        Self::new(rect, Shape::Box)
    }
}
