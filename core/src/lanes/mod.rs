//! Eight values at a time. This is the only module that names `wide`.
//!
//! It offers nothing whose result depends on the target: no fused multiply-add, approximate
//! reciprocal, horizontal sum or trigonometry. `min` and `max` are defined by a comparison, so they
//! treat NaN and signed zero alike everywhere.

#[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
mod avx2;
mod column;
mod isa;
mod select;
#[cfg(test)]
mod tests;
mod vector;

use std::marker::PhantomData;
use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Div, Mul, Neg, Not, Sub,
    SubAssign,
};

use bytemuck::{Pod, Zeroable, cast, cast_mut, cast_ref};
use wide::{f32x8, i32x8};

pub(crate) use column::Column;
pub(crate) use isa::{Compiled, Isa, Kernel, dispatch};
pub(crate) use select::{Order, Select, select_fields};
pub(crate) use vector::{Bounds, Vector};

/// The instruction set that the lanes were compiled for: `"avx2"`, `"sse2"`, `"neon"`,
/// `"simd128"` or `"scalar"`. Every one gives the same bits. An `"sse2"` build still uses AVX2 for
/// its hottest kernel, if the CPU has it.
pub const BACKEND: &str = if cfg!(target_feature = "avx2") {
    "avx2"
} else if cfg!(target_feature = "sse2") {
    "sse2"
} else if cfg!(all(target_arch = "aarch64", target_feature = "neon")) {
    "neon"
} else if cfg!(target_feature = "simd128") {
    "simd128"
} else {
    "scalar"
};

/// Lanes in a block.
pub(crate) const WIDTH: usize = 8;

/// Eight numbers.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Lanes<I = Compiled>(f32x8, PhantomData<I>);

/// Eight truths.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Mask<I = Compiled>(f32x8, PhantomData<I>);

/// Eight ids, indices or bit sets.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Words<I = Compiled>(i32x8, PhantomData<I>);

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident $operation:ident),*) => {$(
        impl<I: Isa> $trait for $type<I> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(I::$operation(self.0, other.0))
            }
        }
    )*};
}

macro_rules! assignments {
    ($type:ident: $($trait:ident $method:ident $operator:tt),*) => {$(
        impl<I: Isa> $trait for $type<I> {
            #[inline(always)]
            fn $method(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    )*};
}
use assignments;

macro_rules! comparisons {
    ($($name:ident),*) => {$(
        #[inline(always)]
        pub fn $name(self, other: Self) -> Mask<I> {
            Mask::new(I::$name(self.0, other.0))
        }
    )*};
}

/// Defines a struct of lanes as plain bytes, which `bytemuck` cannot derive for a generic one. So it
/// can be cast from one [`Isa`] to another.
macro_rules! lane_struct {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident<I> {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
        #[repr(C)]
        $visibility struct $name<I = $crate::lanes::Compiled> {
            $($(#[$field_attribute])* $field_visibility $field: $type,)*
        }

        const _: () = {
            type I = $crate::lanes::Compiled;
            assert!(size_of::<$name>() == 0 $(+ size_of::<$type>())*);
        };

        #[expect(unsafe_code)]
        // SAFETY: its fields are plain bytes, it has no padding, and `I` takes no room.
        unsafe impl<I: $crate::lanes::Isa> bytemuck::Pod for $name<I> where $($type: bytemuck::Pod,)* {}
    };
}
pub(crate) use lane_struct;

operators!(Lanes: Add add add, Sub sub sub, Mul mul mul, Div div div);
assignments!(Lanes: AddAssign add_assign +, SubAssign sub_assign -);
operators!(Mask: BitAnd bitand and, BitOr bitor or, BitXor bitxor xor);
assignments!(Mask: BitAndAssign bitand_assign &, BitOrAssign bitor_assign |);
operators!(Words: BitAnd bitand and_words, BitOr bitor or_words);
operators!(Words: Add add add_words, Sub sub sub_words);

impl<I: Isa> Lanes<I> {
    pub const ZERO: Self = Self::splat(0.0);
    pub const HALF: Self = Self::splat(0.5);
    pub const ONE: Self = Self::splat(1.0);
    pub const INFINITY: Self = Self::splat(f32::INFINITY);

    #[inline(always)]
    const fn new(values: f32x8) -> Self {
        Self(values, PhantomData)
    }

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self::new(f32x8::from_array([value; WIDTH]))
    }

    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> f32) -> Self {
        Self::new(f32x8::from_array(std::array::from_fn(value)))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> f32 {
        cast_ref::<Self, [f32; WIDTH]>(self)[lane]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: f32) {
        cast_mut::<Self, [f32; WIDTH]>(self)[lane] = value;
    }

    comparisons!(lt, le, gt, ge, eq);

    #[inline(always)]
    pub fn is_zero(self) -> Mask<I> {
        self.eq(Self::ZERO)
    }

    #[inline(always)]
    pub fn is_positive(self) -> Mask<I> {
        self.gt(Self::ZERO)
    }

    #[inline(always)]
    pub fn is_negative(self) -> Mask<I> {
        self.lt(Self::ZERO)
    }

    /// `if self < other { self } else { other }`.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(I::min(self.0, other.0))
    }

    /// `if self > other { self } else { other }`.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(I::max(self.0, other.0))
    }

    #[inline(always)]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.only(cast(Words::<I>::splat(u32::MAX >> 1)))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self::new(I::sqrt(self.0))
    }

    /// −1, 0 or 1.
    #[inline(always)]
    pub fn sign(self) -> Self {
        Self::ONE.only(self.is_positive()) - Self::ONE.only(self.is_negative())
    }

    /// The nearest whole number, ties to even. Like `floor`, it adds zero, because backends
    /// disagree on the sign of a zero result.
    #[inline(always)]
    pub fn round(self) -> Self {
        Self::new(I::round(self.0)) + Self::ZERO
    }

    #[inline(always)]
    pub fn floor(self) -> Self {
        Self::new(I::floor(self.0)) + Self::ZERO
    }

    /// `self` where `mask` holds, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: Mask<I>) -> Self {
        Self::new(I::and(self.0, mask.0))
    }

    /// Numbers within ±2³¹ as integers, in two's complement. Fractions go toward zero.
    #[inline(always)]
    pub fn to_words(self) -> Words<I> {
        Words::new(I::truncate(self.0))
    }

    /// Turns eight rows of eight values into eight columns, and back. It only moves bits, so the
    /// rows may hold integers.
    #[inline(always)]
    pub fn transpose(rows: [Self; WIDTH]) -> [Self; WIDTH] {
        cast(I::transpose(cast(rows)))
    }
}

impl<I: Isa> Neg for Lanes<I> {
    type Output = Self;
    /// Never gives −0, so that stored values have one pattern of bits each.
    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<I: Isa> Mask<I> {
    pub const NONE: Self = Self::new(f32x8::from_array([0.0; WIDTH]));
    pub const ALL: Self = Self::new(f32x8::from_array([f32::from_bits(u32::MAX); WIDTH]));

    #[inline(always)]
    const fn new(values: f32x8) -> Self {
        Self(values, PhantomData)
    }

    #[inline(always)]
    pub fn splat(truth: bool) -> Self {
        if truth { Self::ALL } else { Self::NONE }
    }

    /// True in the first `count` lanes.
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        Lanes::from_fn(|lane| lane as f32).lt(Lanes::splat(count as f32))
    }

    #[inline(always)]
    pub fn from_fn(mut truth: impl FnMut(usize) -> bool) -> Self {
        cast(Words::<I>::from_fn(|lane| if truth(lane) { u32::MAX } else { 0 }))
    }

    /// The opposite of `bits`.
    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        let own_bit = Words::from_fn(|lane| 1 << lane);
        (Words::splat(bits) & own_bit).eq(own_bit)
    }

    /// Lane `n` as bit `n`.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        I::bitmask(self.0)
    }

    #[inline(always)]
    pub fn get(self, lane: usize) -> bool {
        self.bits() >> lane & 1 != 0
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        I::any(self.0)
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.bits().count_ones()
    }

    #[inline(always)]
    pub fn none(self) -> bool {
        !self.any()
    }

    /// The lanes where it holds, in order.
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        set_bits(self.bits())
    }

    #[inline(always)]
    pub fn select<T: Select<I>>(self, if_true: T, if_false: T) -> T {
        T::select(self, if_true, if_false)
    }
}

impl<I: Isa> Not for Mask<I> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// Asks the CPU to start fetching what is at `address`.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code)]
    // SAFETY: every x86-64 has the instruction, and it may be given any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// The same for the whole of the item that is `ahead` places after this one in an array.
#[inline(always)]
pub(crate) fn prefetch_later<T>(item: &T, ahead: usize) {
    const CACHE_LINE: usize = 64;
    let start = std::ptr::from_ref(item).wrapping_add(ahead);
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        prefetch(start.wrapping_byte_add(offset));
    }
}

/// The positions of the ones among the low eight bits.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % WIDTH);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

impl<I: Isa> Words<I> {
    pub const ZERO: Self = Self::splat(0);

    #[inline(always)]
    const fn new(values: i32x8) -> Self {
        Self(values, PhantomData)
    }

    #[inline(always)]
    pub const fn splat(value: u32) -> Self {
        Self::new(i32x8::from_array([value as i32; WIDTH]))
    }

    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> u32) -> Self {
        cast(std::array::from_fn::<u32, WIDTH, _>(value))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> u32 {
        cast_ref::<Self, [u32; WIDTH]>(self)[lane]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: u32) {
        cast_mut::<Self, [u32; WIDTH]>(self)[lane] = value;
    }

    #[inline(always)]
    pub fn eq(self, other: Self) -> Mask<I> {
        Mask::new(cast(I::eq_words(self.0, other.0)))
    }

    /// Of signed values.
    #[inline(always)]
    pub fn lt(self, other: Self) -> Mask<I> {
        Mask::new(cast(I::lt_words(self.0, other.0)))
    }

    /// Where all of `bits` are set.
    #[inline(always)]
    pub fn has(self, bits: u32) -> Mask<I> {
        self.field_is(bits, bits)
    }

    /// Where the bits of `field` equal `value`.
    #[inline(always)]
    pub fn field_is(self, field: u32, value: u32) -> Mask<I> {
        (self & Self::splat(field)).eq(Self::splat(value))
    }

    /// Sets `bits` where `mask` holds, and clears them elsewhere.
    #[inline(always)]
    pub fn assign(&mut self, bits: u32, mask: Mask<I>) {
        *self = *self & Self::splat(!bits) | Self::splat(bits) & cast(mask);
    }

    /// Taking each word as two signed halves: the halves of `self` that are greater, as set bits.
    #[inline(always)]
    pub fn halves_gt(self, other: Self) -> Self {
        cast(I::gt_halves(cast(self), cast(other)))
    }

    /// The low and the high of each word's signed halves.
    #[inline(always)]
    pub fn halves(self) -> [Self; 2] {
        [self.shift_left(16).shift_right(16), self.shift_right(16)]
    }

    /// The opposite of `halves`.
    #[inline(always)]
    pub fn from_halves([low, high]: [Self; 2]) -> Self {
        low & Self::splat(0xffff) | high.shift_left(16)
    }

    /// Of signed values.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(I::min_words(self.0, other.0))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(I::max_words(self.0, other.0))
    }

    /// It keeps the sign.
    #[inline(always)]
    pub fn shift_right(self, count: u32) -> Self {
        Self::new(I::shift_right(self.0, count))
    }

    #[inline(always)]
    pub fn shift_left(self, count: u32) -> Self {
        Self::new(I::shift_left(self.0, count))
    }
}
