//! Where Tiled draws an object or a tile.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Affine, Point, Rect, Size, Vec2};

use super::document::{Object, Offset, Tileset};
use crate::import::level::Figure;

const FLIP_HORIZONTAL: u32 = 1 << 31;
const FLIP_VERTICAL: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
/// The bits of a global id below its flags. The fourth flag is for hexagonal maps, and Tiled keeps
/// it in others too.
pub const ID_BITS: u32 = (1 << 28) - 1;

/// A curve is replaced by chords that stray at most this far from it, in pixels…
const CURVE_TOLERANCE: f64 = 0.5;
/// …unless a quarter turn would take more chords than this.
const QUARTER_CHORDS: f64 = 16.0;

/// From an object's own coordinates to its layer's: it turns about its position.
pub fn placement(object: &Object) -> Affine {
    let turn = Affine::rotate(object.rotation.unwrap_or(0.0).to_radians());
    Affine::translate((object.x, object.y)) * turn
}

/// The outline of an object that is not a tile, in its own coordinates.
pub fn figure(object: &Object) -> Figure {
    let listed = |points: &[Offset], closed| Figure {
        points: points.iter().map(|point| Point::new(point.x, point.y)).collect(),
        closed,
    };
    let size = Size::new(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
    let rect = size.to_rect().abs();
    if let Some(points) = &object.polygon {
        listed(points, true)
    } else if let Some(points) = &object.polyline {
        listed(points, false)
    } else if object.point {
        Figure::rect(Rect::ZERO)
    } else if object.ellipse && rect.area() > 0.0 {
        rounded(rect, rect.size().to_vec2() / 2.0)
    } else if object.capsule && rect.area() > 0.0 {
        rounded(rect, Vec2::splat(rect.size().min_side() / 2.0))
    } else {
        Figure::rect(rect)
    }
}

/// `rect` with each corner rounded to a quarter of an ellipse.
fn rounded(rect: Rect, radii: Vec2) -> Figure {
    let chord_angle = 2.0 * (1.0 - CURVE_TOLERANCE / radii.x.max(radii.y)).max(0.0).acos();
    let chords = (FRAC_PI_2 / chord_angle).ceil().clamp(2.0, QUARTER_CHORDS);
    let Rect { x0, y0, x1, y1 } = rect.inflate(-radii.x, -radii.y);
    let mut points = Vec::new();
    for (quarter, (x, y)) in (0..).zip([(x1, y1), (x0, y1), (x0, y0), (x1, y0)]) {
        points.extend((0..=chords as u32).map(|step| {
            let angle = (f64::from(quarter) + f64::from(step) / chords) * FRAC_PI_2;
            Point::new(x + radii.x * angle.cos(), y + radii.y * angle.sin())
        }));
    }
    Figure { points, closed: true }
}

/// From the pixels of a tile of size `natural`, to those of its picture drawn at `size` with the
/// flips in `gid`. The picture's bottom-left corner is at the origin.
pub fn tile_transform(tileset: &Tileset, gid: u32, natural: Size, size: Size) -> Affine {
    let mut scale = Vec2::new(size.width / natural.width, size.height / natural.height);
    if tileset.fillmode == "preserve-aspect-fit" {
        scale = Vec2::splat(scale.x.min(scale.y));
    }
    let mut transform =
        Affine::translate(natural.to_vec2() / -2.0).then_scale_non_uniform(scale.x, scale.y);
    let mut centre = Vec2::new(size.width / 2.0, -size.height / 2.0);
    if gid & FLIP_DIAGONAL != 0 {
        transform = Affine::new([0.0, 1.0, 1.0, 0.0, 0.0, 0.0]) * transform;
        centre = Vec2::new(size.height / 2.0, -size.width / 2.0);
    }
    let sign = |flag| if gid & flag != 0 { -1.0 } else { 1.0 };
    let offset = Vec2::new(tileset.tileoffset.x * scale.x, tileset.tileoffset.y * scale.y);
    transform
        .then_scale_non_uniform(sign(FLIP_HORIZONTAL), sign(FLIP_VERTICAL))
        .then_translate(centre + offset)
}

/// From a tile object's position to the bottom-left corner of its picture.
pub fn alignment(tileset: &Tileset, size: Size) -> Vec2 {
    let (across, up) = match tileset.objectalignment.as_str() {
        "topleft" => (0.0, 1.0),
        "top" => (0.5, 1.0),
        "topright" => (1.0, 1.0),
        "left" => (0.0, 0.5),
        "center" => (0.5, 0.5),
        "right" => (1.0, 0.5),
        "bottom" => (0.5, 0.0),
        "bottomright" => (1.0, 0.0),
        _ => (0.0, 0.0),
    };
    Vec2::new(-across * size.width, up * size.height)
}
