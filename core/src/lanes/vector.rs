//! Eight vectors, and eight boxes.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::{Lanes, Mask, assignments, select_fields};
use crate::Vec2;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vector {
    pub x: Lanes,
    pub y: Lanes,
}
select_fields!(Vector: x, y);

impl Vector {
    pub const ZERO: Self = Self::new(Lanes::ZERO, Lanes::ZERO);

    #[inline(always)]
    pub const fn new(x: Lanes, y: Lanes) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub const fn both(value: Lanes) -> Self {
        Self::new(value, value)
    }

    #[inline(always)]
    pub const fn horizontal(x: Lanes) -> Self {
        Self::new(x, Lanes::ZERO)
    }

    #[inline(always)]
    pub const fn vertical(y: Lanes) -> Self {
        Self::new(Lanes::ZERO, y)
    }

    #[inline(always)]
    pub const fn splat(value: Vec2) -> Self {
        Self::new(Lanes::splat(value.x), Lanes::splat(value.y))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x.get(lane), self.y.get(lane))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec2) {
        self.x.set(lane, value.x);
        self.y.set(lane, value.y);
    }

    #[inline(always)]
    pub fn map(self, each: impl Fn(Lanes) -> Lanes) -> Self {
        Self::new(each(self.x), each(self.y))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes {
        self.x * other.x + self.y * other.y
    }

    /// The same in `f64`, which holds each product exactly, so that only the sum is rounded.
    #[cold]
    pub fn exact_dot(self, other: Self) -> Lanes {
        let product = |a: Lanes, b: Lanes, lane| f64::from(a.get(lane)) * f64::from(b.get(lane));
        Lanes::from_fn(|lane| {
            (product(self.x, other.x, lane) + product(self.y, other.y, lane)) as f32
        })
    }

    /// Turned a quarter: an upward normal becomes the direction to the right along its face.
    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y))
    }

    #[inline(always)]
    pub fn only(self, mask: Mask) -> Self {
        Self::new(self.x.only(mask), self.y.only(mask))
    }

    #[inline(always)]
    pub fn eq(self, other: Self) -> Mask {
        self.x.eq(other.x) & self.y.eq(other.y)
    }

    #[inline(always)]
    pub fn is_zero(self) -> Mask {
        self.eq(Self::ZERO)
    }

    /// Along neither axis.
    #[inline(always)]
    pub fn is_slanted(self) -> Mask {
        !(self.x.is_zero() | self.y.is_zero())
    }
}

impl Add for Vector {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

assignments!(Vector: AddAssign add_assign +, SubAssign sub_assign -);

impl Mul<Lanes> for Vector {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Lanes) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vector {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bounds {
    pub min: Vector,
    pub max: Vector,
}
select_fields!(Bounds: min, max);

impl Bounds {
    /// Touches nothing, contains nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self {
        min: Vector::both(Lanes::splat(f32::MAX)),
        max: Vector::both(Lanes::splat(f32::MIN)),
    };

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn grown(self, margin: Vector) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// All that it covers on its way along `motion`.
    #[inline(always)]
    pub fn swept(self, motion: Vector) -> Self {
        Self { min: self.min + motion.min(Vector::ZERO), max: self.max + motion.max(Vector::ZERO) }
    }

    /// Overlapping or just touching.
    #[inline(always)]
    pub fn touches(&self, other: &Self) -> Mask {
        self.min.x.le(other.max.x)
            & other.min.x.le(self.max.x)
            & self.min.y.le(other.max.y)
            & other.min.y.le(self.max.y)
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> Mask {
        self.min.x.lt(other.max.x)
            & other.min.x.lt(self.max.x)
            & self.min.y.lt(other.max.y)
            & other.min.y.lt(self.max.y)
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> Mask {
        self.min.x.le(other.min.x)
            & other.max.x.le(self.max.x)
            & self.min.y.le(other.min.y)
            & other.max.y.le(self.max.y)
    }
}
