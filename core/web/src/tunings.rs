//! The presets, and tunings made from others.

use surefoot::{Config, Tuning};

functions! {
    /// Running and jumping only, with instant changes of speed. The default.
    classicTuning() -> Tuning => Tuning::classic();
    /// Every move, tuned for an 8 × 16 px player among 16 px tiles at 60 ticks a second.
    agileTuning() -> Tuning => Tuning::agile();
    /// A copy in which a held jump rises `height` pixels in about this many ticks.
    withJump(tuning: Tuning, height: f32, ticksToApex: u32; config: Config) -> Tuning =>
        tuning.with_jump_in(&config, height, ticksToApex);
    /// A copy with the same feel at `to` ticks a second, of a tuning made for `from`.
    rescaled(tuning: Tuning, from: f32, to: f32) -> Tuning => tuning.rescaled(from, to);
}
