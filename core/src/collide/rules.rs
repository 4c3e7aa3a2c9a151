//! A world's settings in the form that kernels use, and the grid that all lengths lie on.

use crate::lanes::{Compiled, Isa, Lanes, Mask, Vector};
use crate::{Config, limits};

/// How far short of a slanted face a move stops, in grid units. Rounding the stop to the grid
/// shifts it by less than √2 units, so it stays outside.
const SKIN: f32 = 1.5;

/// The least gap under feet that are set down on a slope, in grid units. It absorbs the rounding
/// of the slope's height.
const FOOT_SKIN: f32 = 0.5;

/// A slanted face this near is being touched, in grid units: the skin, and the outward rounding
/// of both the stop and the slide that follows it.
const TOUCH: f32 = 5.0;

/// Added along a normal before rounding outward, in grid units, so that a direction which lies on
/// the grid cannot lean into its face by the last bit of an `f32`.
const OUTWARD_BIAS: f32 = 0.125;

#[derive(Clone, Debug)]
pub(crate) struct Rules<I = Compiled> {
    /// As given, but snapped.
    pub config: Config,
    /// The spacing of the grid of lengths.
    pub unit: Lanes<I>,
    per_unit: Lanes<I>,
    pub range: Lanes<I>,
    pub step_height: Lanes<I>,
    pub snap_distance: Lanes<I>,
    pub max_slope: Lanes<I>,
    pub skin: Lanes<I>,
    pub touch: Lanes<I>,
    /// `touch`, measured vertically on the steepest walkable ground.
    pub touch_below: Lanes<I>,
    /// No rule looks this far from a body, but for a step up and a snap down.
    pub clearance: Lanes<I>,
}

impl<I: Isa> Rules<I> {
    pub const SPEED_LIMIT: Lanes<I> = Lanes::splat(limits::SPEED);

    /// `config` is valid.
    pub fn new(config: Config) -> Self {
        let per_unit = (1u32 << config.subpixel_bits) as f32;
        let unit = 1.0 / per_unit;
        let touch_below = (TOUCH * (1.0 + config.max_slope)).ceil() * unit;
        Self {
            config,
            unit: Lanes::splat(unit),
            per_unit: Lanes::splat(per_unit),
            range: Lanes::splat(config.range()),
            step_height: Lanes::splat(config.step_height),
            snap_distance: Lanes::splat(config.snap_distance),
            max_slope: Lanes::splat(config.max_slope),
            skin: Lanes::splat(SKIN * unit),
            touch: Lanes::splat(TOUCH * unit),
            touch_below: Lanes::splat(touch_below),
            clearance: Lanes::splat(2.0 * touch_below + unit),
        }
    }

    /// The nearest grid value, alike for both signs.
    #[inline(always)]
    pub fn snap(&self, value: Lanes<I>) -> Lanes<I> {
        (value * self.per_unit).round() * self.unit
    }

    /// The same, but what moves never snaps to rest.
    #[inline(always)]
    pub fn snap_speed(&self, value: Lanes<I>) -> Lanes<I> {
        value.abs().lt(self.unit).select(value.sign() * self.unit, self.snap(value))
    }

    #[inline(always)]
    pub fn floor(&self, value: Lanes<I>) -> Lanes<I> {
        (value * self.per_unit).floor() * self.unit
    }

    #[inline(always)]
    pub fn ceil(&self, value: Lanes<I>) -> Lanes<I> {
        -self.floor(-value)
    }

    /// Rounds to the grid, never toward the face that has this `normal`.
    #[inline(always)]
    pub fn round_away(&self, offset: Vector<I>, normal: Vector<I>) -> Vector<I> {
        let round = |value: Lanes<I>, outward: Lanes<I>| {
            let inward = outward.is_negative().select(self.floor(value), self.snap(value));
            outward.is_positive().select(self.ceil(value), inward)
        };
        Vector::new(round(offset.x, normal.x), round(offset.y, normal.y))
    }

    /// Like `round_away`, but sure to gain a little distance from a slanted face.
    #[inline(always)]
    pub fn round_clear(&self, offset: Vector<I>, normal: Vector<I>) -> Vector<I> {
        let bias = (self.unit * Lanes::splat(OUTWARD_BIAS)).only(normal.is_slanted());
        self.round_away(offset + normal * bias, normal)
    }

    /// How far feet go down to rest on ground that is `drop` below them: flush if it is level.
    #[inline(always)]
    pub fn rest(&self, drop: Lanes<I>, level: Mask<I>) -> Lanes<I> {
        level.select(drop, self.floor(drop - self.unit * Lanes::splat(FOOT_SKIN)))
    }

    #[inline(always)]
    pub fn limit_speed(velocity: Lanes<I>) -> Lanes<I> {
        velocity.clamp(-Self::SPEED_LIMIT, Self::SPEED_LIMIT)
    }
}
