//! One-ways. Only the side that holds is drawn firm.

use surefoot::{Outline, Rect, Side, Vec2};

use crate::palette::WOOD;
use crate::{Color, Painter};

/// A fixed one-way that holds with `face`.
pub(crate) fn plank(painter: &mut Painter, outline: &Outline, face: Side) {
    let Outline::Rect(rect) = *outline else {
        painter.shape(outline, Vec2::ZERO, WOOD[1]);
        return edges_toward(painter, outline, face, 1.0, WOOD[0]);
    };
    let is_upright = matches!(face, Side::Left | Side::Right);
    let (depth, start, length) =
        if is_upright { (rect.w, rect.y, rect.h) } else { (rect.h, rect.x, rect.w) };
    let thickness = (depth / 4.0).clamp(depth.min(4.0), 16.0).max(painter.length(2.0));
    let board = strip(rect, face, thickness);
    painter.fill(board, WOOD[1]);
    let step = 2.0 * thickness;
    for at in painter.repeat(start + step, start + length - 1.0, step, is_upright) {
        let joint = if is_upright {
            Rect { y: at, h: 0.5, ..board }
        } else {
            Rect { x: at, w: 0.5, ..board }
        };
        painter.fill(joint, WOOD[2]);
    }
    painter.fill(strip(rect, face, thickness / 4.0), WOOD[0]);
}

/// A band along the inside of one side of a box.
pub(crate) fn strip(rect: Rect, side: Side, thickness: f32) -> Rect {
    match side {
        Side::Top => Rect { h: thickness, ..rect },
        Side::Bottom => Rect { y: rect.y + rect.h - thickness, h: thickness, ..rect },
        Side::Left => Rect { w: thickness, ..rect },
        Side::Right => Rect { x: rect.x + rect.w - thickness, w: thickness, ..rect },
    }
}

/// Draws the edges of a convex polygon that look toward `side`.
pub(crate) fn edges_toward(
    painter: &mut Painter,
    outline: &Outline,
    side: Side,
    width: f32,
    color: Color,
) {
    let Outline::Polygon(corners) = outline else { return };
    let middle = corners.iter().fold(Vec2::ZERO, |sum, &it| sum + it) / corners.len() as f32;
    let cross = |a: Vec2, b: Vec2| a.x * b.y - a.y * b.x;
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        // The middle is on one hand of the edge, and that way leads to the other.
        if cross(to - from, side.normal()) * cross(to - from, middle - from) < 0.0 {
            painter.line([from, to], width, color);
        }
    }
}
