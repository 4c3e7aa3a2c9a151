//! AVX2, in a build that may also run without it.

#![expect(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x8, i16x16, i32x8};

use super::isa::{Isa, Kernel, in_register};

/// Proof that this CPU has AVX2.
pub(super) struct Cpu(());

impl Cpu {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    #[inline(always)]
    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn with_features(kernel: impl Kernel) {
            kernel.run::<Avx2>();
        }
        // SAFETY: `detect` has found these features.
        unsafe { with_features(kernel) }
    }
}

/// Only [`Cpu::run`] names this type, so its operations are reached only on a CPU that has them.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Avx2;

const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

macro_rules! with_intrinsics {
    ($($name:ident($($input:ident: $from:ty),*) -> $to:ty = $result:expr;)*) => {$(
        #[inline(always)]
        fn $name($($input: $from),*) -> $to {
            $(let $input = cast($input);)*
            // SAFETY: see `Avx2`.
            cast(unsafe { $result })
        }
    )*};
}

impl Isa for Avx2 {
    with_intrinsics! {
        add(a: f32x8, b: f32x8) -> f32x8 = _mm256_add_ps(a, b);
        sub(a: f32x8, b: f32x8) -> f32x8 = _mm256_sub_ps(a, b);
        mul(a: f32x8, b: f32x8) -> f32x8 = _mm256_mul_ps(a, b);
        div(a: f32x8, b: f32x8) -> f32x8 = _mm256_div_ps(a, b);
        sqrt(a: f32x8) -> f32x8 = _mm256_sqrt_ps(a);
        min(a: f32x8, b: f32x8) -> f32x8 = _mm256_min_ps(a, b);
        max(a: f32x8, b: f32x8) -> f32x8 = _mm256_max_ps(a, b);
        round(a: f32x8) -> f32x8 = _mm256_round_ps::<NEAREST>(a);
        floor(a: f32x8) -> f32x8 = _mm256_floor_ps(a);
        truncate(a: f32x8) -> i32x8 = _mm256_cvttps_epi32(a);

        lt(a: f32x8, b: f32x8) -> f32x8 = _mm256_cmp_ps::<_CMP_LT_OQ>(a, b);
        le(a: f32x8, b: f32x8) -> f32x8 = _mm256_cmp_ps::<_CMP_LE_OQ>(a, b);
        gt(a: f32x8, b: f32x8) -> f32x8 = _mm256_cmp_ps::<_CMP_GT_OQ>(a, b);
        ge(a: f32x8, b: f32x8) -> f32x8 = _mm256_cmp_ps::<_CMP_GE_OQ>(a, b);
        eq(a: f32x8, b: f32x8) -> f32x8 = _mm256_cmp_ps::<_CMP_EQ_OQ>(a, b);

        and(a: f32x8, b: f32x8) -> f32x8 = _mm256_and_ps(a, b);
        or(a: f32x8, b: f32x8) -> f32x8 = _mm256_or_ps(a, b);
        xor(a: f32x8, b: f32x8) -> f32x8 = _mm256_xor_ps(a, b);
        select(mask: f32x8, a: f32x8, b: f32x8) -> f32x8 = _mm256_blendv_ps(b, a, mask);
        bitmask(a: f32x8) -> u32 = _mm256_movemask_ps(a);
        opaque(a: f32x8) -> f32x8 = in_register(a);

        add_words(a: i32x8, b: i32x8) -> i32x8 = _mm256_add_epi32(a, b);
        sub_words(a: i32x8, b: i32x8) -> i32x8 = _mm256_sub_epi32(a, b);
        and_words(a: i32x8, b: i32x8) -> i32x8 = _mm256_and_si256(a, b);
        or_words(a: i32x8, b: i32x8) -> i32x8 = _mm256_or_si256(a, b);
        min_words(a: i32x8, b: i32x8) -> i32x8 = _mm256_min_epi32(a, b);
        max_words(a: i32x8, b: i32x8) -> i32x8 = _mm256_max_epi32(a, b);
        eq_words(a: i32x8, b: i32x8) -> i32x8 = _mm256_cmpeq_epi32(a, b);
        lt_words(a: i32x8, b: i32x8) -> i32x8 = _mm256_cmpgt_epi32(b, a);
        gt_halves(a: i16x16, b: i16x16) -> i16x16 = _mm256_cmpgt_epi16(a, b);
        shift_left(a: i32x8, count: u32) -> i32x8 =
            _mm256_sll_epi32(a, _mm_cvtsi32_si128(count));
        shift_right(a: i32x8, count: u32) -> i32x8 =
            _mm256_sra_epi32(a, _mm_cvtsi32_si128(count));
        transpose(rows: [f32x8; 8]) -> [f32x8; 8] = transpose(rows);
    }

    #[inline(always)]
    fn any(mask: f32x8) -> bool {
        Self::bitmask(mask) != 0
    }
}

#[inline]
#[target_feature(enable = "avx")]
fn transpose([a, b, c, d, e, f, g, h]: [__m256; 8]) -> [__m256; 8] {
    // The left halves of four rows, and the right.
    let halves = |a, b, c, d| {
        let near = [_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d)];
        let far = [_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d)];
        let even = |[ab, cd]: [__m256; 2]| _mm256_shuffle_ps::<0x44>(ab, cd);
        let odd = |[ab, cd]: [__m256; 2]| _mm256_shuffle_ps::<0xee>(ab, cd);
        [even(near), odd(near), even(far), odd(far)]
    };
    let (upper, lower) = (halves(a, b, c, d), halves(e, f, g, h));
    let left = |at: usize| _mm256_permute2f128_ps::<0x20>(upper[at], lower[at]);
    let right = |at: usize| _mm256_permute2f128_ps::<0x31>(upper[at], lower[at]);
    [left(0), left(1), left(2), left(3), right(0), right(1), right(2), right(3)]
}
