//! A hint to the processor. It changes no result.

/// Starts to bring `value` into the cache, on targets where stable Rust can.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 has this instruction, and it neither faults nor writes.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
    }
}
