//! Eight values at a time. This is the only module that names `wide`.
//!
//! It offers nothing whose result depends on the target: no fused multiply-add, approximate
//! reciprocal, horizontal sum or trigonometry. `min` and `max` are defined by a comparison, so they
//! treat NaN and signed zero alike everywhere.

mod column;
#[cfg(test)]
mod tests;
mod vector;

use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Div, Mul, Neg, Not, Sub,
    SubAssign,
};

use bytemuck::{Pod, Zeroable, cast, cast_mut, cast_ref};
use wide::{f32x8, i16x16, i32x8};

pub(crate) use column::Column;
pub(crate) use vector::{Bounds, Vector};

/// The instruction set that the lanes were compiled for: `"avx2"`, `"sse2"`, `"neon"`,
/// `"simd128"` or `"scalar"`. Every one gives the same bits.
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
pub(crate) struct Lanes(f32x8);

/// Eight truths.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Mask(f32x8);

/// Eight ids, indices or bit sets.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Words(i32x8);

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident),*) => {$(
        impl $trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

macro_rules! assignments {
    ($type:ident: $($trait:ident $method:ident $operator:tt),*) => {$(
        impl $trait for $type {
            #[inline(always)]
            fn $method(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    )*};
}
use assignments;

macro_rules! comparisons {
    ($($name:ident $wide:ident),*) => {$(
        #[inline(always)]
        pub fn $name(self, other: Self) -> Mask {
            Mask(self.0.$wide(other.0))
        }
    )*};
}

operators!(Lanes: Add add, Sub sub, Mul mul, Div div);
assignments!(Lanes: AddAssign add_assign +, SubAssign sub_assign -);
operators!(Mask: BitAnd bitand, BitOr bitor, BitXor bitxor);
assignments!(Mask: BitAndAssign bitand_assign &, BitOrAssign bitor_assign |);
operators!(Words: BitAnd bitand, BitOr bitor, Add add, Sub sub);

impl Lanes {
    pub const ZERO: Self = Self::splat(0.0);
    pub const HALF: Self = Self::splat(0.5);
    pub const ONE: Self = Self::splat(1.0);
    pub const INFINITY: Self = Self::splat(f32::INFINITY);

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self(f32x8::from_array([value; WIDTH]))
    }

    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> f32) -> Self {
        Self(f32x8::from_array(std::array::from_fn(value)))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> f32 {
        cast_ref::<Self, [f32; WIDTH]>(self)[lane]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: f32) {
        cast_mut::<Self, [f32; WIDTH]>(self)[lane] = value;
    }

    comparisons!(lt simd_lt, le simd_le, gt simd_gt, ge simd_ge, eq simd_eq);

    #[inline(always)]
    pub fn is_zero(self) -> Mask {
        self.eq(Self::ZERO)
    }

    #[inline(always)]
    pub fn is_positive(self) -> Mask {
        self.gt(Self::ZERO)
    }

    #[inline(always)]
    pub fn is_negative(self) -> Mask {
        self.lt(Self::ZERO)
    }

    /// `if self < other { self } else { other }`, which is what x86 does in one instruction.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        if cfg!(target_feature = "sse2") {
            Self(self.0.fast_min(other.0))
        } else {
            self.lt(other).select(self, other)
        }
    }

    /// `if self > other { self } else { other }`.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        if cfg!(target_feature = "sse2") {
            Self(self.0.fast_max(other.0))
        } else {
            self.gt(other).select(self, other)
        }
    }

    #[inline(always)]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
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
        Self(self.0.round_ties_even()) + Self::ZERO
    }

    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor()) + Self::ZERO
    }

    /// `self` where `mask` holds, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: Mask) -> Self {
        Self(self.0 & mask.0)
    }

    /// Numbers within ±2³¹ as integers, in two's complement. Fractions go toward zero.
    #[inline(always)]
    pub fn to_words(self) -> Words {
        Words(self.0.fast_trunc_int())
    }

    /// Turns eight rows of eight values into eight columns, and back. It only moves bits, so the
    /// rows may hold integers.
    #[inline(always)]
    pub fn transpose(rows: [Self; WIDTH]) -> [Self; WIDTH] {
        cast(f32x8::transpose(cast(rows)))
    }
}

impl Neg for Lanes {
    type Output = Self;
    /// Never gives −0, so that stored values have one pattern of bits each.
    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mask {
    pub const NONE: Self = Self(f32x8::from_array([0.0; WIDTH]));
    pub const ALL: Self = Self(f32x8::from_array([f32::from_bits(u32::MAX); WIDTH]));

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
        cast(Words::from_fn(|lane| if truth(lane) { u32::MAX } else { 0 }))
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
        self.0.to_bitmask()
    }

    #[inline(always)]
    pub fn get(self, lane: usize) -> bool {
        self.bits() >> lane & 1 != 0
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any()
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
    pub fn select<T: Select>(self, if_true: T, if_false: T) -> T {
        T::select(self, if_true, if_false)
    }
}

impl Not for Mask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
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

/// The positions of the ones among the low eight bits.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % WIDTH);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

impl Words {
    pub const ZERO: Self = Self::splat(0);

    #[inline(always)]
    pub const fn splat(value: u32) -> Self {
        Self(i32x8::from_array([value as i32; WIDTH]))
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
    pub fn eq(self, other: Self) -> Mask {
        Mask(cast(self.0.simd_eq(other.0)))
    }

    /// Of signed values.
    #[inline(always)]
    pub fn lt(self, other: Self) -> Mask {
        Mask(cast(self.0.simd_lt(other.0)))
    }

    /// Where all of `bits` are set.
    #[inline(always)]
    pub fn has(self, bits: u32) -> Mask {
        self.field_is(bits, bits)
    }

    /// Where the bits of `field` equal `value`.
    #[inline(always)]
    pub fn field_is(self, field: u32, value: u32) -> Mask {
        (self & Self::splat(field)).eq(Self::splat(value))
    }

    /// Sets `bits` where `mask` holds, and clears them elsewhere.
    #[inline(always)]
    pub fn assign(&mut self, bits: u32, mask: Mask) {
        *self = *self & Self::splat(!bits) | Self::splat(bits) & cast(mask);
    }

    /// Taking each word as two signed halves: the halves of `self` that are greater, as set bits.
    #[inline(always)]
    pub fn halves_gt(self, other: Self) -> Self {
        cast(cast::<_, i16x16>(self).simd_gt(cast::<_, i16x16>(other)))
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
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// It keeps the sign.
    #[inline(always)]
    pub fn shift_right(self, count: u32) -> Self {
        Self(self.0 >> count)
    }

    #[inline(always)]
    pub fn shift_left(self, count: u32) -> Self {
        Self(self.0 << count)
    }
}

/// What a [`Mask`] can choose between, lane by lane.
pub(crate) trait Select: Copy {
    fn select(mask: Mask, if_true: Self, if_false: Self) -> Self;

    /// Takes `value` where `mask` holds.
    #[inline(always)]
    fn update(&mut self, mask: Mask, value: Self) {
        *self = Self::select(mask, value, *self);
    }
}

/// Hides where a value came from. The compiler would otherwise turn an `update` into a masked
/// store, which AMD's CPUs take dozens of cycles for.
#[inline(always)]
fn in_register(value: f32x8) -> f32x8 {
    #[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
    #[expect(unsafe_code)]
    let value = {
        let mut register: std::arch::x86_64::__m256 = cast(value);
        // SAFETY: it has no instructions.
        unsafe {
            std::arch::asm!("/* {} */", inout(ymm_reg) register, options(pure, nomem, nostack, preserves_flags));
        }
        cast(register)
    };
    value
}

macro_rules! select_bits {
    ($($type:ident),*) => {$(
        impl Select for $type {
            #[inline(always)]
            fn select(mask: Mask, if_true: Self, if_false: Self) -> Self {
                cast(mask.0.select(cast::<_, f32x8>(if_true), cast::<_, f32x8>(if_false)))
            }

            #[inline(always)]
            fn update(&mut self, mask: Mask, value: Self) {
                *self = cast(in_register(cast(mask.select(value, *self))));
            }
        }
    )*};
}
select_bits!(Lanes, Mask, Words);

/// Lets a mask choose between two structs, field by field.
macro_rules! select_fields {
    ($type:ident: $($field:ident),*) => {
        impl $crate::lanes::Select for $type {
            #[inline(always)]
            fn select(mask: $crate::lanes::Mask, if_true: Self, if_false: Self) -> Self {
                Self { $($field: mask.select(if_true.$field, if_false.$field)),* }
            }

            #[inline(always)]
            fn update(&mut self, mask: $crate::lanes::Mask, value: Self) {
                $($crate::lanes::Select::update(&mut self.$field, mask, value.$field);)*
            }
        }
    };
}
pub(crate) use select_fields;

/// A comparison by several keys in turn. Kernels break every tie this way, so that the order in
/// which they meet obstacles never shows.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub less: Mask,
    pub tied: Mask,
}

impl Order {
    #[inline(always)]
    pub fn by(ours: Lanes, theirs: Lanes) -> Self {
        Self { less: ours.lt(theirs), tied: ours.eq(theirs) }
    }

    #[inline(always)]
    pub fn then(self, ours: Lanes, theirs: Lanes) -> Self {
        Self { less: self.less | self.tied & ours.lt(theirs), tied: self.tied & ours.eq(theirs) }
    }

    #[inline(always)]
    pub fn then_key<T: Pod>(self, ours: Column<T>, theirs: Column<T>) -> Self {
        let (ours, theirs) = (ours.words(), theirs.words());
        Self { less: self.less | self.tied & ours.lt(theirs), tied: self.tied & ours.eq(theirs) }
    }

    /// The one for which the mask holds comes first.
    #[inline(always)]
    pub fn then_prefer(self, ours: Mask, theirs: Mask) -> Self {
        Self { less: self.less | self.tied & ours & !theirs, tied: self.tied & !(ours ^ theirs) }
    }
}
