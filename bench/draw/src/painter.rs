//! Shapes in world coordinates.

use surefoot::{Outline, Rect, Vec2};

use crate::{Canvas, Color, View, bounds};

/// Draws on a canvas through a view. Lengths are in the world's pixels; no line is thinner than
/// one of the canvas's.
pub struct Painter<'a> {
    /// What it draws on.
    pub canvas: &'a mut Canvas,
    /// Where that looks.
    pub view: View,
}

impl Painter<'_> {
    /// Fills a box.
    pub fn fill(&mut self, rect: impl Into<Rect>, color: Color) {
        self.canvas.fill(self.view.rect(rect.into()), color);
    }

    /// Lays `color` over a box, `opacity` from 0 to 1.
    pub fn tint(&mut self, rect: Rect, color: Color, opacity: f32) {
        self.canvas.tint(self.view.rect(rect), color, opacity);
    }

    /// Draws the inner edge of a box.
    pub fn frame(&mut self, rect: Rect, width: f32, color: Color) {
        self.canvas.frame(self.view.rect(rect), self.pixels(width).round(), color);
    }

    /// Fills a box or polygon, moved by `offset`.
    pub fn shape(&mut self, outline: &Outline, offset: Vec2, color: Color) {
        let bounds = bounds(outline);
        let bounds = bounds.at(bounds.position() + offset);
        match outline {
            Outline::Polygon(corners) if self.view.rect(bounds).h > 2.0 => {
                let view = self.view;
                self.canvas.polygon(corners.iter().map(|&c| view.to_canvas(c + offset)), color);
            }
            _ => self.fill(bounds, color),
        }
    }

    /// Draws the edge of a box or polygon, moved by `offset`.
    pub fn edge(&mut self, outline: &Outline, offset: Vec2, width: f32, color: Color) {
        if let Outline::Polygon(corners) = outline {
            self.line(corners.iter().chain(corners.first()).map(|&c| c + offset), width, color);
        } else {
            let rect = bounds(outline);
            self.frame(rect.at(rect.position() + offset), width, color);
        }
    }

    /// Draws a line with round ends through `points`.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, color: Color) {
        let (view, width) = (self.view, self.pixels(width));
        self.canvas.line(points.into_iter().map(|point| view.to_canvas(point)), width, color);
    }

    /// Fills a circle.
    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        self.canvas.disc(self.view.to_canvas(centre), self.pixels(2.0 * radius) / 2.0, color);
    }

    /// The world's length of `pixels` on the canvas.
    pub fn length(&self, pixels: f32) -> f32 {
        pixels / self.view.scale()
    }

    /// The places `step` apart from `start` to `end`, as far as the view shows them along x, or
    /// along y if `downward`. None where they would blur together.
    pub(crate) fn repeat(
        &self,
        start: f32,
        end: f32,
        step: f32,
        downward: bool,
    ) -> impl Iterator<Item = f32> + use<> {
        let area = self.view.area();
        let (near, far) =
            if downward { (area.y, area.y + area.h) } else { (area.x, area.x + area.w) };
        let first = ((near - start) / step).floor().max(0.0);
        let count = (end.min(far) - start) / step - first;
        let count = if step < self.length(3.0) { 0 } else { count.ceil() as u32 };
        (0..count).map(move |index| start + (first + index as f32) * step)
    }

    fn pixels(&self, length: f32) -> f32 {
        (length * self.view.scale()).max(1.0)
    }
}
