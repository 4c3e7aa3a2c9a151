//! What a world's settings mean for faces.

use super::contact::Pair;
use super::vector::DVec2;
use crate::api::{Config, Side};

/// A world's settings, as the solver uses them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub unit: f64,
    pub range: f64,
    pub step: f64,
    pub max_slope: f64,
    /// The widest gap that the lanes leave between feet and the slope that they stand on.
    pub skin: f64,
    /// How far round its path a body looks: a step, a skin, and the rounding of a path to `f32`.
    pub margin: f32,
}

impl Settings {
    pub fn new(config: &Config) -> Self {
        let unit = 1.0 / f64::from(1u32 << config.subpixel_bits);
        // The lanes compare gradients in `f32`.
        let max_slope = f64::from(config.max_slope) * (1.0 + f64::from(f32::EPSILON) / 2.0);
        let margin = config.step_height + 16.0 * unit as f32;
        let (range, step) = (config.range().into(), config.step_height.into());
        Self { unit, range, step, max_slope, skin: 5.0 * unit, margin }
    }

    pub fn is_walkable(&self, normal: DVec2) -> bool {
        normal.y < 0.0 && normal.x.abs() <= self.max_slope * -normal.y
    }

    /// Whether the other of a pair holds with a face that has this normal. Only a one-way's top is ground.
    pub fn holds(&self, pair: &Pair, normal: DVec2) -> bool {
        let is_facing = || normal.dot(pair.face.normal().into()) > 0.0;
        !pair.one_way || is_facing() && (pair.face == Side::Top || !self.is_walkable(normal))
    }

    /// Ground lifts straight up, so that nobody slides on it. A steep face pushes sideways, so that
    /// it gives no height.
    pub fn push_direction(&self, normal: DVec2) -> DVec2 {
        if self.is_walkable(normal) {
            DVec2::UP
        } else if normal.y < 0.0 && normal.x.abs() >= -normal.y {
            DVec2::new(normal.x.signum(), 0.0)
        } else {
            normal
        }
    }
}
