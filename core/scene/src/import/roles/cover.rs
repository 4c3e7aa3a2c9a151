//! Measures a layer against the ground that is certain, to tell whether it only pictures that.

use kurbo::{BezPath, Line, ParamCurveNearest, Point, Rect, Shape, Vec2};

use super::{Decisions, Role};
use crate::import::level::{Content, Figure, Grid, Layer, Level, Object};

/// A layer is judged by this many of its tiles…
const SAMPLE: usize = 500;
/// …or by fewer, where that would test more edges than this in a room.
const EDGE_TESTS: usize = 1 << 28;
/// A closed shape covers a tile that it reaches this far into, in pixels, and a line covers one
/// that it passes this close to.
const MARGIN: f64 = 1.0;

/// The ground of a room that cannot be art.
pub struct Cover<'a> {
    /// Each with whether each of its stamps is such ground.
    grids: Vec<(&'a Layer, &'a Grid, Vec<bool>)>,
    figures: Vec<(&'a Layer, Rect, &'a Figure)>,
    sample: usize,
}

impl<'a> Cover<'a> {
    pub fn new(level: &'a Level, decisions: &Decisions) -> Self {
        let (mut grids, mut figures) = (Vec::new(), Vec::new());
        for (layer, decisions) in level.layers.iter().zip(decisions) {
            let is_certain = |(thing, it): (&Object, &super::Decision)| {
                matches!(it.role, Some(Role::Solid | Role::OneWay)) && !it.may_be_art(layer, thing)
            };
            let certain: Vec<_> = layer.things().iter().zip(decisions).map(is_certain).collect();
            match &layer.content {
                Content::Grid(grid) if certain.contains(&true) => {
                    grids.push((layer, grid, certain))
                }
                Content::Grid(_) => {}
                Content::Objects(objects) => {
                    let objects = objects.iter().zip(certain).filter(|(_, certain)| *certain);
                    let shapes = objects.flat_map(|(object, _)| object.shapes());
                    figures.extend(shapes.map(|(_, figure)| (layer, figure.bounds(), figure)));
                }
            }
        }
        let edges = grids.len() + figures.iter().map(|(.., it)| it.points.len()).sum::<usize>();
        let sample = (EDGE_TESTS / (1 + edges * level.layers.len())).min(SAMPLE);
        Self { grids, figures, sample }
    }

    /// Whether other layers cover most of the `chosen` things of `layer`, or most of their top
    /// surface, since collision shapes often trace no more. `None` if there is no such ground.
    pub fn covers(&self, layer: &Layer, chosen: &[bool]) -> Option<bool> {
        let is_other = |other: &Layer| !std::ptr::eq(other, layer);
        let grids: Vec<_> = self.grids.iter().filter(|(other, ..)| is_other(other)).collect();
        let figures: Vec<_> = self.figures.iter().filter(|(other, ..)| is_other(other)).collect();
        if grids.is_empty() && figures.is_empty() {
            return None;
        }
        let is_covered = |tile: Rect| {
            let middle = tile.center();
            grids.iter().any(|(_, grid, certain)| grid.stamp_at(middle).is_some_and(|n| certain[n]))
                || figures.iter().any(|&&(_, bounds, figure)| touches(figure, bounds, tile))
        };
        let tiles = sample(layer, chosen, self.sample);
        let tiles: Vec<_> = tiles.iter().map(|&it| (is_covered(it), is_top(layer, it))).collect();
        let of_surface = tiles.iter().filter(|(_, is_top)| *is_top).map(|it| it.0);
        Some(is_most(tiles.iter().map(|it| it.0)) || is_most(of_surface))
    }
}

/// Whether most of the `chosen` things of `layer` are no more than one tile thick.
pub fn is_thin(layer: &Layer, chosen: &[bool], tile_height: f64) -> bool {
    let is_thin = |tile: &Rect| {
        tile.height() <= tile_height && is_top(layer, *tile) && !has_tile(layer, below(*tile))
    };
    is_most(sample(layer, chosen, SAMPLE).iter().map(is_thin))
}

fn is_most(votes: impl Iterator<Item = bool>) -> bool {
    votes.map(|vote| if vote { 1 } else { -1 }).sum::<isize>() > 0
}

/// The boxes of up to `count` of the chosen objects or cells, evenly spread.
fn sample(layer: &Layer, chosen: &[bool], count: usize) -> Vec<Rect> {
    let uses = layer.uses().into_iter().zip(chosen).filter(|(_, chosen)| **chosen);
    // An odd stride does not fall in step with the width of a map as often.
    let stride = (uses.map(|(uses, _)| uses).sum::<usize>() / count.max(1)) | 1;
    match &layer.content {
        Content::Objects(objects) => {
            let objects = objects.iter().zip(chosen).filter(|(_, chosen)| **chosen);
            objects.step_by(stride).take(count).map(|(object, _)| object.bounds()).collect()
        }
        Content::Grid(grid) => {
            let runs = grid.runs.iter().filter(|run| chosen[run.stamp()]);
            let cells = runs.flat_map(|run| (0..run.length).map(move |index| (run, index)));
            let cells = cells.step_by(stride).take(2 * count);
            cells.map(|(run, index)| grid.cell.to_rect() + grid.offset(run, index)).collect()
        }
    }
}

fn is_top(layer: &Layer, tile: Rect) -> bool {
    !has_tile(layer, tile.center() - Vec2::new(0.0, tile.height()))
}

fn below(tile: Rect) -> Point {
    tile.center() + Vec2::new(0.0, tile.height())
}

fn has_tile(layer: &Layer, point: Point) -> bool {
    matches!(&layer.content, Content::Grid(grid) if grid.stamp_at(point).is_some())
}

fn touches(figure: &Figure, bounds: Rect, tile: Rect) -> bool {
    let margin = if figure.closed { -MARGIN } else { MARGIN };
    if !bounds.overlaps(tile.inset(margin)) {
        return false;
    }
    let (middle, reach) = (tile.center(), tile.size().min_side() / 2.0 + margin);
    let points = &figure.points;
    let ends = points.iter().zip(points.iter().cycle().skip(1));
    let edges = ends
        .take(points.len().saturating_sub(usize::from(!figure.closed)))
        .map(|(a, b)| Line::new(*a, *b));
    let is_near = |edge: Line| edge.nearest(middle, MARGIN).distance_sq <= reach * reach;
    let is_inside = || BezPath::from_path_segments(edges.clone().map(Into::into)).contains(middle);
    edges.clone().any(is_near) || (figure.closed && is_inside())
}
