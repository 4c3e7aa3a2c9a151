//! A camera that follows and zooms smoothly.

use surefoot::{Rect, Vec2};
use surefoot_draw::{View, grow, interpolate, union};

/// At first, the hero is this many canvas pixels tall.
const HERO_HEIGHT: f32 = 40.0;
/// A canvas that is taller than this shows the same, larger.
const USUAL_HEIGHT: f32 = 576.0;
const ZOOM_RANGE: [f32; 2] = [0.01, 16.0];
/// The zoom of one notch of the wheel.
const NOTCH: f32 = 1.25;
/// Each second closes all but 1/e to this power of the gap to the target.
const STIFFNESS: f32 = 7.0;

pub struct Camera {
    centre: Vec2,
    scale: f32,
    wanted_scale: f32,
}

impl Camera {
    pub fn new(hero: Rect) -> Self {
        let scale = (HERO_HEIGHT / hero.h).clamp(ZOOM_RANGE[0], ZOOM_RANGE[1]);
        Self { centre: surefoot_draw::centre(hero), scale, wanted_scale: scale }
    }

    pub fn zoom(&mut self, notches: f32, seconds: f32) {
        let wanted = self.wanted_scale * NOTCH.powf(notches);
        self.wanted_scale = wanted.clamp(ZOOM_RANGE[0], ZOOM_RANGE[1]);
        self.scale *= (self.wanted_scale / self.scale).powf(easing(2.0 * seconds));
    }

    /// Moves toward `hero`, but shows no more than it must outside `area`.
    pub fn follow(&mut self, hero: Rect, area: Rect, size: Vec2, seconds: f32) {
        let target = surefoot_draw::centre(hero) - Vec2::new(0.0, 2.0 * hero.h);
        let allowed = union(area, grow(hero, 3.0 * hero.h));
        let scale = self.view(size).scale();
        let target = surefoot_draw::centre(View::within(allowed, target, scale, size).area());
        self.centre = interpolate(self.centre, target, easing(seconds));
    }

    /// Moves by `pixels` of the canvas.
    pub fn pan(&mut self, pixels: Vec2) {
        self.centre += pixels * self.scale.recip();
    }

    pub fn view(&self, size: Vec2) -> View {
        View::new(self.centre, self.scale * (size.y / USUAL_HEIGHT).max(1.0), size)
    }
}

fn easing(seconds: f32) -> f32 {
    1.0 - (-STIFFNESS * seconds).exp()
}
