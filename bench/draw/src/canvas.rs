//! Pixels, and shapes and text in pixel coordinates.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};
use surefoot::{Rect, Vec2};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Stroke, Transform,
};

/// An opaque colour, as a pixel holds it: `0xFF_RR_GG_BB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub(crate) u32);

impl Color {
    /// The colour `0xRRGGBB`.
    pub const fn rgb(hex: u32) -> Self {
        Self(0xFF00_0000 | hex)
    }

    /// This colour with `share` of `other` in it, from 0 to 1.
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = (share * 256.0) as u32;
        let blend =
            |mask: u32| ((self.0 & mask) * (256 - share) + (other.0 & mask) * share) >> 8 & mask;
        Self::rgb(blend(0xFF_00FF) | blend(0xFF00))
    }
}

/// A size of fixed-width text.
#[derive(Clone, Copy, Debug)]
pub enum Font {
    /// For labels.
    Small,
    /// For headings and keys.
    Bold,
}

impl Font {
    /// The size of `text`, which may have several lines, in pixels.
    pub fn measure(self, text: &str) -> Vec2 {
        let Size { width, height } = self.face().character_size;
        let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        Vec2::new(columns as f32 * width as f32, text.lines().count() as f32 * height as f32)
    }

    fn face(self) -> &'static MonoFont<'static> {
        match self {
            Self::Small => &iso_8859_1::FONT_7X13,
            Self::Bold => &iso_8859_1::FONT_7X13_BOLD,
        }
    }
}

/// A picture in memory. Whatever is drawn outside it is clipped.
#[derive(Clone)]
pub struct Canvas {
    width: usize,
    height: usize,
    pub(crate) pixels: Vec<u32>,
    /// Whether lines and discs are anti-aliased. Without it a picture has few enough colours for
    /// a GIF.
    pub smooth: bool,
}

impl Canvas {
    /// A black canvas, at least one pixel each way.
    pub fn new(width: usize, height: usize) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        Self { width, height, pixels: vec![Color::rgb(0).0; width * height], smooth: true }
    }

    /// In pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The width and height.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// Row after row, each pixel `0xFF_RR_GG_BB`.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Overwrites `out` with the pixels as a web page has them: `0xFF_BB_GG_RR`.
    pub fn copy_as_rgba(&self, out: &mut Vec<u32>) {
        out.clear();
        out.extend(
            self.pixels.iter().map(|it| it & 0xFF00_FF00 | it >> 16 & 0xFF | (it & 0xFF) << 16),
        );
    }

    /// Fills a box. However small, it covers a pixel.
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.rows(rect).for_each(|row| row.fill(color.0));
    }

    /// Lays `color` over a box, `opacity` from 0 to 1.
    pub fn tint(&mut self, rect: Rect, color: Color, opacity: f32) {
        self.rows(rect).flatten().for_each(|pixel| *pixel = Color(*pixel).mix(color, opacity).0);
    }

    /// Draws the inner edge of a box.
    pub fn frame(&mut self, Rect { x, y, w, h }: Rect, width: f32, color: Color) {
        let sides = [[x, y, w, width], [x, y + h - width, w, width]];
        for side in sides.into_iter().chain([[x, y, width, h], [x + w - width, y, width, h]]) {
            self.fill(side.into(), color);
        }
    }

    /// Fills a polygon. It is never smoothed, so that neighbours meet without a seam.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, color: Color) {
        self.fill_path(path(corners), paint(color, false));
    }

    /// Fills a circle.
    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        self.fill_path(
            PathBuilder::from_circle(centre.x, centre.y, radius),
            paint(color, self.smooth),
        );
    }

    /// Draws a line with round ends through `points`.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, color: Color) {
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        let paint = paint(color, self.smooth);
        if let Some((path, mut pixmap)) = path(points).zip(self.pixmap()) {
            pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
        }
    }

    /// Writes `text` with its top-left corner `at`.
    pub fn text(&mut self, at: Vec2, text: &str, font: Font, color: Color) {
        let size = font.measure(text);
        if self.rows(Rect::new(at.x, at.y, size.x, size.y)).next().is_some() {
            let at = Point::new(at.x.round() as i32, at.y.round() as i32);
            let style = MonoTextStyle::new(font.face(), BinaryColor::On);
            let Ok(_) = Text::with_baseline(text, at, style, Baseline::Top)
                .draw(&mut GlyphTarget(self, color));
        }
    }

    fn rows(&mut self, rect: Rect) -> impl Iterator<Item = &mut [u32]> {
        let span = |start: f32, length: f32, limit: usize| {
            let first = start.round();
            let end = (start + length).round().max(first + 1.0);
            (first as usize).min(limit)..(end as usize).min(limit)
        };
        let (columns, rows) = (span(rect.x, rect.w, self.width), span(rect.y, rect.h, self.height));
        let rows = if columns.is_empty() { 0..0 } else { rows };
        let band = &mut self.pixels[rows.start * self.width..rows.end * self.width];
        band.chunks_exact_mut(self.width).map(move |row| &mut row[columns.clone()])
    }

    fn fill_path(&mut self, path: Option<Path>, paint: Paint) {
        if let Some((path, mut pixmap)) = path.zip(self.pixmap()) {
            pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    fn pixmap(&mut self) -> Option<PixmapMut<'_>> {
        let bytes = bytemuck::cast_slice_mut(&mut self.pixels);
        PixmapMut::from_bytes(bytes, self.width as u32, self.height as u32)
    }
}

fn path(points: impl IntoIterator<Item = Vec2>) -> Option<Path> {
    let mut points = points.into_iter();
    let first = points.next()?;
    let mut builder = PathBuilder::new();
    builder.move_to(first.x, first.y);
    points.for_each(|point| builder.line_to(point.x, point.y));
    builder.finish()
}

fn paint(color: Color, anti_alias: bool) -> Paint<'static> {
    // tiny-skia treats its three channels alike, so they go in the order that our pixels have.
    let [blue, green, red, alpha] = color.0.to_le_bytes();
    let mut paint = Paint { anti_alias, ..Paint::default() };
    paint.set_color_rgba8(blue, green, red, alpha);
    paint
}

/// A canvas as a target for glyphs of one colour.
struct GlyphTarget<'a>(&'a mut Canvas, Color);

impl OriginDimensions for GlyphTarget<'_> {
    fn size(&self) -> Size {
        Size::new(self.0.width as u32, self.0.height as u32)
    }
}

impl DrawTarget for GlyphTarget<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, _) in pixels {
            self.0.fill(Rect::new(at.x as f32, at.y as f32, 1.0, 1.0), self.1);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: Color = Color::rgb(0xFF_0000);

    fn red_pixels(draw: impl FnOnce(&mut Canvas)) -> Vec<usize> {
        let mut canvas = Canvas::new(4, 3);
        draw(&mut canvas);
        (0..12).filter(|&index| canvas.pixels()[index] == 0xFFFF_0000).collect()
    }

    #[test]
    fn a_box_is_clipped_and_never_vanishes() {
        let filled = |rect: [f32; 4]| red_pixels(|canvas| canvas.fill(rect.into(), RED));
        assert_eq!(filled([-1e9, 2.0, 2e9, 1e9]), [8, 9, 10, 11]);
        assert_eq!(filled([1.1, 1.1, 0.1, 0.1]), [5]);
        assert!(filled([-5.0, 0.0, 2.0, 2.0]).is_empty());
        assert!(filled([4.0, 0.0, 2.0, 2.0]).is_empty());
    }

    #[test]
    fn polygons_have_the_same_channel_order_as_boxes() {
        let corners = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [0.0, 1.0]].map(Vec2::from);
        assert_eq!(red_pixels(|canvas| canvas.polygon(corners, RED)), [0, 1]);
    }
}
