//! Turns any figure into outlines that the engine accepts.
//!
//! Corners are snapped to the world's subpixel grid first and the rest is done in integers, so a
//! piece that is convex here is convex in the engine, and neighbours share their edges exactly.

use i_triangle::advanced::convex::ConvexSplitStrategy;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::simplify::Simplify;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;
use kurbo::{Point, Rect, Vec2};
use surefoot::{Outline, Side, limits};

use super::level::{self, Figure};

/// The engine has no obstacle without area, so a line is this thick, in pixels.
pub const LINE_THICKNESS: f64 = 1.0;

type Contour = Vec<IntPoint<i32>>;

/// The grid that a world with some number of `subpixel_bits` snaps to.
#[derive(Clone, Copy)]
pub struct Lattice {
    units_per_px: f64,
}

impl Lattice {
    pub fn new(subpixel_bits: u32) -> Self {
        Self { units_per_px: f64::from(1u32 << subpixel_bits) }
    }

    pub fn snap(self, px: f64) -> f32 {
        self.px(self.units(px))
    }

    pub fn vector(self, Vec2 { x, y }: Vec2) -> surefoot::Vec2 {
        surefoot::Vec2::new(self.snap(x), self.snap(y))
    }

    /// A box that is at least as thick as a line.
    pub fn rect(self, rect: Rect) -> surefoot::Rect {
        let [x, y, right, bottom] = [rect.x0, rect.y0, rect.x1, rect.y1].map(|px| self.snap(px));
        let thick = |side: f32| {
            if side > 0.0 { side } else { LINE_THICKNESS as f32 }
        };
        surefoot::Rect::new(x, y, thick(right - x), thick(bottom - y))
    }

    /// Convex pieces that together fill `figure`. A place, or an area that is flat, has none.
    /// `one_way` is the side that holds, if only one does.
    pub fn split(self, figure: &Figure, one_way: Option<Side>) -> Vec<Outline> {
        if !figure.closed {
            let segments = figure.points.windows(2).filter(|ends| ends[0] != ends[1]);
            return segments
                .flat_map(|ends| self.split(&thicken(ends[0], ends[1]), one_way))
                .collect();
        }
        let corner = |point: &Point| IntPoint::new(self.units(point.x), self.units(point.y));
        let contour: Contour = figure.points.iter().map(corner).collect();
        let mut pieces = Vec::new();
        // Tiled fills a polygon whose edges cross by this rule.
        for shape in contour.simplify(FillRule::EvenOdd, Default::default()) {
            let convex = (shape.triangulate().into_delaunay())
                .to_convex_polygons_with_max_vertices(
                    limits::CORNERS,
                    ConvexSplitStrategy::default(),
                );
            // Every upward face of a one-way floor's piece holds, so a cut through it must be
            // vertical. A cut through a one-way wall must be level.
            pieces.extend(match one_way.filter(|_| convex.len() > 1) {
                None => convex,
                Some(Side::Top | Side::Bottom) => strips(&shape),
                Some(Side::Left | Side::Right) => transposed(strips(&transposed(shape))),
            });
        }
        pieces.into_iter().filter_map(|piece| self.outline(piece)).collect()
    }

    fn outline(self, mut piece: Contour) -> Option<Outline> {
        piece.dedup();
        if piece.len() > 1 && piece.first() == piece.last() {
            piece.pop();
        }
        let doubled_area = edges(&piece)
            .map(|(a, b)| i64::from(a.x) * i64::from(b.y) - i64::from(b.x) * i64::from(a.y))
            .sum::<i64>();
        if doubled_area == 0 {
            return None;
        }
        let polygon =
            Outline::polygon(piece.iter().map(|point| [self.px(point.x), self.px(point.y)]));
        let is_box = edges(&piece).all(|(a, b)| a.x == b.x || a.y == b.y);
        Some(if is_box { bounding_box(&polygon).into() } else { polygon })
    }

    fn units(self, px: f64) -> i32 {
        (px * self.units_per_px).round() as i32
    }

    fn px(self, units: i32) -> f32 {
        (f64::from(units) / self.units_per_px) as f32
    }
}

pub fn bounding_box(outline: &Outline) -> surefoot::Rect {
    let corners = match outline {
        Outline::Rect(rect) => return *rect,
        Outline::Polygon(corners) => &corners[..],
        _ => &[],
    };
    let points = corners.iter().map(|corner| Point::new(corner.x.into(), corner.y.into()));
    let Rect { x0, y0, x1, y1 } = level::bounds(points).unwrap_or_default();
    [x0, y0, x1 - x0, y1 - y0].map(|px| px as f32).into()
}

/// A floor keeps its top on the line; a wall has the line down its middle.
fn thicken(from: Point, to: Point) -> Figure {
    let along = to - from;
    let (near, far) = if along.x.abs() * 4.0 >= along.y.abs() {
        (Vec2::ZERO, Vec2::new(0.0, LINE_THICKNESS))
    } else {
        (Vec2::new(-LINE_THICKNESS / 2.0, 0.0), Vec2::new(LINE_THICKNESS / 2.0, 0.0))
    };
    Figure { points: vec![from + near, to + near, to + far, from + far], closed: true }
}

/// Cuts a shape into trapezoids, with a vertical line through each of its corners.
fn strips(shape: &[Contour]) -> Vec<Contour> {
    let mut cuts: Vec<i32> = shape.iter().flatten().map(|point| point.x).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let mut pieces = Vec::new();
    for pair in cuts.windows(2) {
        let (left, right) = (pair[0], pair[1]);
        let mut crossings: Vec<[IntPoint<i32>; 2]> = (shape.iter().flat_map(|c| edges(c)))
            .map(|(a, b)| if a.x < b.x { (a, b) } else { (b, a) })
            .filter(|(a, b)| a.x <= left && right <= b.x)
            .map(|(a, b)| {
                let gradient = f64::from(b.y - a.y) / f64::from(b.x - a.x);
                let height = |x: i32| a.y + (gradient * f64::from(x - a.x)).round() as i32;
                [left, right].map(|x| IntPoint::new(x, height(x)))
            })
            .collect();
        crossings.sort_unstable_by_key(|[a, b]| a.y + b.y);
        let trapezoid =
            |[top, bottom]: &[[IntPoint<i32>; 2]; 2]| vec![top[0], top[1], bottom[1], bottom[0]];
        pieces.extend(crossings.as_chunks().0.iter().map(trapezoid));
    }
    pieces
}

fn transposed(mut contours: Vec<Contour>) -> Vec<Contour> {
    contours.iter_mut().flatten().for_each(|point| *point = IntPoint::new(point.y, point.x));
    contours
}

fn edges(contour: &[IntPoint<i32>]) -> impl Iterator<Item = (IntPoint<i32>, IntPoint<i32>)> {
    contour.iter().copied().zip(contour.iter().copied().cycle().skip(1))
}
