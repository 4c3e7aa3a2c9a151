//! Eight vectors, and eight boxes.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use super::{Isa, Lanes, Mask, assignments, lane_struct, select_fields};
use crate::Vec2;

lane_struct! {
    #[derive(Default)]
    pub(crate) struct Vector<I> {
        pub x: Lanes<I>,
        pub y: Lanes<I>,
    }
}
select_fields!(Vector<I>: x, y);

impl<I: Isa> Vector<I> {
    pub const ZERO: Self = Self::new(Lanes::ZERO, Lanes::ZERO);

    #[inline(always)]
    pub const fn new(x: Lanes<I>, y: Lanes<I>) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub const fn both(value: Lanes<I>) -> Self {
        Self::new(value, value)
    }

    #[inline(always)]
    pub const fn horizontal(x: Lanes<I>) -> Self {
        Self::new(x, Lanes::ZERO)
    }

    #[inline(always)]
    pub const fn vertical(y: Lanes<I>) -> Self {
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
    pub fn map(self, each: impl Fn(Lanes<I>) -> Lanes<I>) -> Self {
        Self::new(each(self.x), each(self.y))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes<I> {
        self.x * other.x + self.y * other.y
    }

    /// The same in `f64`, which holds each product exactly, so that only the sum is rounded.
    #[cold]
    pub fn exact_dot(self, other: Self) -> Lanes<I> {
        let product =
            |a: Lanes<I>, b: Lanes<I>, lane| f64::from(a.get(lane)) * f64::from(b.get(lane));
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
    pub fn only(self, mask: Mask<I>) -> Self {
        Self::new(self.x.only(mask), self.y.only(mask))
    }

    #[inline(always)]
    pub fn eq(self, other: Self) -> Mask<I> {
        self.x.eq(other.x) & self.y.eq(other.y)
    }

    #[inline(always)]
    pub fn is_zero(self) -> Mask<I> {
        self.eq(Self::ZERO)
    }

    /// Along neither axis.
    #[inline(always)]
    pub fn is_slanted(self) -> Mask<I> {
        !(self.x.is_zero() | self.y.is_zero())
    }
}

impl<I: Isa> Add for Vector<I> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<I: Isa> Sub for Vector<I> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

assignments!(Vector: AddAssign add_assign +, SubAssign sub_assign -);

impl<I: Isa> Mul<Lanes<I>> for Vector<I> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Lanes<I>) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<I: Isa> Neg for Vector<I> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

lane_struct! {
    #[derive(Default)]
    pub(crate) struct Bounds<I> {
        pub min: Vector<I>,
        pub max: Vector<I>,
    }
}
select_fields!(Bounds<I>: min, max);

impl<I: Isa> Bounds<I> {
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
    pub fn grown(self, margin: Vector<I>) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// All that it covers on its way along `motion`.
    #[inline(always)]
    pub fn swept(self, motion: Vector<I>) -> Self {
        Self { min: self.min + motion.min(Vector::ZERO), max: self.max + motion.max(Vector::ZERO) }
    }

    /// Overlapping or just touching.
    #[inline(always)]
    pub fn touches(&self, other: &Self) -> Mask<I> {
        self.min.x.le(other.max.x)
            & other.min.x.le(self.max.x)
            & self.min.y.le(other.max.y)
            & other.min.y.le(self.max.y)
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> Mask<I> {
        self.min.x.lt(other.max.x)
            & other.min.x.lt(self.max.x)
            & self.min.y.lt(other.max.y)
            & other.min.y.lt(self.max.y)
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> Mask<I> {
        self.min.x.le(other.min.x)
            & other.max.x.le(self.max.x)
            & self.min.y.le(other.min.y)
            & other.max.y.le(self.max.y)
    }
}
