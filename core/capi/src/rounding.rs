//! The floating-point rounding mode, which a C host can change and Rust code takes for granted.

use std::hint::black_box;

use crate::status::{Failure, Result, SfStatus};

/// Whether the calling thread rounds to nearest. Any other mode moves one of these two sums.
pub(crate) fn is_to_nearest() -> bool {
    let [one, tiny] = black_box([1.0, f32::EPSILON / 256.0]);
    one + tiny == one - tiny
}

pub(crate) fn check() -> Result {
    let message = "this thread does not round to nearest; call fesetround(FE_TONEAREST) first";
    if is_to_nearest() { Ok(()) } else { Err(Failure::new(SfStatus::RoundingMode, message)) }
}
