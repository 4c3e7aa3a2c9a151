//! The instructions behind the lanes, and the choice of AVX2 at run time.
//!
//! `wide` picks its instructions when it is compiled, so an x86-64 build with no flags has only SSE2.
//! The lane types therefore have a parameter, their [`Isa`]. Most code leaves it at [`Compiled`]. The
//! hottest is generic over it, and [`dispatch`] runs that with the best that the CPU has.
//!
//! All that such a kernel calls should be `#[inline(always)]`, and do no arithmetic in a closure.
//! What ends up outside the kernel's function is still right, but makes a call for each instruction.

use std::fmt::Debug;

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, f32x8, i16x16, i32x8};

/// Whatever the compiler's flags allow.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Compiled;

impl Isa for Compiled {}

/// Work that can be done with any instruction set.
pub(crate) trait Kernel {
    fn run<I: Isa>(self);
}

/// Runs a kernel with the best instructions that this CPU has.
#[inline(never)]
pub(crate) fn dispatch(kernel: impl Kernel) {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    if let Some(cpu) = super::avx2::Cpu::detect() {
        return cpu.run(kernel);
    }
    kernel.run::<Compiled>();
}

macro_rules! with_wide {
    ($($name:ident($($input:ident: $from:ty),*) -> $to:ty = $result:expr;)*) => {$(
        #[inline(always)]
        fn $name($($input: $from),*) -> $to {
            $result
        }
    )*};
}

/// An instruction set. Every one gives the same bits.
pub(crate) trait Isa: Pod + Debug + Default {
    with_wide! {
        add(a: f32x8, b: f32x8) -> f32x8 = a + b;
        sub(a: f32x8, b: f32x8) -> f32x8 = a - b;
        mul(a: f32x8, b: f32x8) -> f32x8 = a * b;
        div(a: f32x8, b: f32x8) -> f32x8 = a / b;
        sqrt(a: f32x8) -> f32x8 = a.sqrt();
        min(a: f32x8, b: f32x8) -> f32x8 = min(a, b);
        max(a: f32x8, b: f32x8) -> f32x8 = max(a, b);
        round(a: f32x8) -> f32x8 = a.round_ties_even();
        floor(a: f32x8) -> f32x8 = a.floor();
        truncate(a: f32x8) -> i32x8 = a.fast_trunc_int();

        lt(a: f32x8, b: f32x8) -> f32x8 = a.simd_lt(b);
        le(a: f32x8, b: f32x8) -> f32x8 = a.simd_le(b);
        gt(a: f32x8, b: f32x8) -> f32x8 = a.simd_gt(b);
        ge(a: f32x8, b: f32x8) -> f32x8 = a.simd_ge(b);
        eq(a: f32x8, b: f32x8) -> f32x8 = a.simd_eq(b);

        and(a: f32x8, b: f32x8) -> f32x8 = a & b;
        or(a: f32x8, b: f32x8) -> f32x8 = a | b;
        xor(a: f32x8, b: f32x8) -> f32x8 = a ^ b;
        select(mask: f32x8, a: f32x8, b: f32x8) -> f32x8 = mask.select(a, b);
        bitmask(a: f32x8) -> u32 = a.to_bitmask();
        any(a: f32x8) -> bool = any(a);
        opaque(a: f32x8) -> f32x8 = opaque(a);

        add_words(a: i32x8, b: i32x8) -> i32x8 = a + b;
        sub_words(a: i32x8, b: i32x8) -> i32x8 = a - b;
        and_words(a: i32x8, b: i32x8) -> i32x8 = a & b;
        or_words(a: i32x8, b: i32x8) -> i32x8 = a | b;
        min_words(a: i32x8, b: i32x8) -> i32x8 = a.min(b);
        max_words(a: i32x8, b: i32x8) -> i32x8 = a.max(b);
        eq_words(a: i32x8, b: i32x8) -> i32x8 = a.simd_eq(b);
        lt_words(a: i32x8, b: i32x8) -> i32x8 = a.simd_lt(b);
        gt_halves(a: i16x16, b: i16x16) -> i16x16 = a.simd_gt(b);
        shift_left(a: i32x8, count: u32) -> i32x8 = a << count;
        shift_right(a: i32x8, count: u32) -> i32x8 = a >> count;
    }

    #[inline(always)]
    fn transpose(rows: [f32x8; 8]) -> [f32x8; 8] {
        if cfg!(target_feature = "avx") {
            return f32x8::transpose(rows);
        }
        // Without AVX, `wide` moves one number at a time unless it is given quarters.
        let [a, b, c, d, e, f, g, h]: [[f32x4; 2]; 8] = cast(rows);
        let mut columns = [[f32x4::ZERO; 2]; 8];
        for side in 0..2 {
            let upper = f32x4::transpose([a[side], b[side], c[side], d[side]]);
            let lower = f32x4::transpose([e[side], f[side], g[side], h[side]]);
            for at in 0..4 {
                columns[4 * side + at] = [upper[at], lower[at]];
            }
        }
        cast(columns)
    }
}

/// `if a < b { a } else { b }`, which is what x86 does in one instruction.
#[inline(always)]
fn min(a: f32x8, b: f32x8) -> f32x8 {
    if cfg!(target_feature = "sse2") { a.fast_min(b) } else { a.simd_lt(b).select(a, b) }
}

#[inline(always)]
fn max(a: f32x8, b: f32x8) -> f32x8 {
    if cfg!(target_feature = "sse2") { a.fast_max(b) } else { a.simd_gt(b).select(a, b) }
}

/// With one branch, where `wide` takes one for each half.
#[inline(always)]
fn any(mask: f32x8) -> bool {
    let [low, high]: [f32x4; 2] = cast(mask);
    if cfg!(target_feature = "avx") { mask.any() } else { (low | high).any() }
}

#[inline(always)]
fn opaque(value: f32x8) -> f32x8 {
    #[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
    #[expect(unsafe_code)]
    // SAFETY: the build has AVX.
    let value = cast(unsafe { in_register(cast(value)) });
    value
}

/// Hides where a value came from. The compiler would otherwise turn an `update` into a masked
/// store, which AMD's CPUs take dozens of cycles for.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code)]
#[inline]
#[target_feature(enable = "avx")]
pub(super) fn in_register(mut value: std::arch::x86_64::__m256) -> std::arch::x86_64::__m256 {
    // SAFETY: it has no instructions.
    unsafe {
        std::arch::asm!("/* {} */", inout(ymm_reg) value, options(pure, nomem, nostack, preserves_flags));
    }
    value
}
