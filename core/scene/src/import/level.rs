//! A level as either editor describes it, before anything is given a meaning.

use std::collections::HashMap;

use kurbo::{Affine, Point, Rect, Size, Vec2};

use super::budget::{Budget, Cost};
use super::labels::Labels;
use super::source::Result;
use crate::{EditorId, Error, limits};

/// Turning a shape moves its points by less than this, in pixels, from where they should be.
pub const ROUNDING: f64 = 1.0 / (1 << 24) as f64;

/// One map or level: layers, in pixels with y down.
pub struct Level {
    /// The side lengths of the map's grid.
    pub tile: Size,
    /// The edges of the map, unless it is infinite.
    pub bounds: Option<Rect>,
    pub layers: Vec<Layer>,
    pub labels: Labels,
    /// What its reader had to do without.
    pub notes: Vec<String>,
}

impl Level {
    /// Its edges, or for an infinite map those of what it holds.
    pub fn extent(&self) -> Option<Rect> {
        let of_layer = |layer: &Layer| match &layer.content {
            Content::Grid(grid) => union(grid.runs.iter().map(|run| grid.rect(run))),
            Content::Objects(objects) => union(objects.iter().map(Object::bounds)),
        };
        self.bounds.or_else(|| union(self.layers.iter().filter_map(of_layer)))
    }
}

pub struct Layer {
    pub labels: Labels,
    /// The groups that hold it, outermost first.
    pub groups: Vec<Labels>,
    pub content: Content,
    /// It or one of its groups is not shown in the editor.
    pub is_hidden: bool,
    /// It scrolls at another speed than the map.
    pub has_parallax: bool,
}

impl Layer {
    /// A layer that holds nothing yet.
    pub fn new(labels: Labels, groups: Vec<Labels>) -> Self {
        let content = Content::Objects(Vec::new());
        Self { labels, groups, content, is_hidden: false, has_parallax: false }
    }

    /// How many cells hold each of its [`things`](Self::things); 1 for an object.
    pub fn uses(&self) -> Vec<usize> {
        let Content::Grid(grid) = &self.content else { return vec![1; self.things().len()] };
        let mut uses = vec![0; grid.stamps.len()];
        grid.runs.iter().for_each(|run| uses[run.stamp()] += run.length as usize);
        uses
    }

    /// Its name after those of its groups, as in `World/Ground`.
    pub fn path(&self) -> String {
        let names = self.groups.iter().chain([&self.labels]).map(|labels| labels.name.as_str());
        names.collect::<Vec<_>>().join("/")
    }

    /// Its objects, or the stamps of its grid.
    pub fn things(&self) -> &[Object] {
        match &self.content {
            Content::Grid(grid) => &grid.stamps,
            Content::Objects(objects) => objects,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.things().is_empty()
    }

    /// `None` for a layer of objects.
    pub fn source(&self) -> Option<GridSource> {
        match &self.content {
            Content::Grid(grid) => Some(grid.source),
            Content::Objects(_) => None,
        }
    }
}

pub enum Content {
    Grid(Grid),
    Objects(Vec<Object>),
}

/// The filled cells of a tile layer or IntGrid.
pub struct Grid {
    pub source: GridSource,
    /// The top-left corner of cell (0, 0).
    pub origin: Point,
    pub cell: Size,
    /// Each different thing that fills a cell, in pixels from the cell's top-left corner.
    pub stamps: Vec<Object>,
    /// In order of row and column, once the grid is finished.
    pub runs: Vec<Run>,
    /// By the editor's number for a stamp, its index.
    indices: HashMap<u32, u32>,
}

/// From the least likely to be meant for collision to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GridSource {
    /// Tiles that LDtk derives from another layer.
    AutoTiles,
    /// Tiles placed by hand, which may be mere art.
    Tiles,
    /// An IntGrid, which is never art.
    Values,
}

impl Grid {
    pub fn new(source: GridSource, origin: Point, cell: Size) -> Self {
        Self { source, origin, cell, stamps: Vec::new(), runs: Vec::new(), indices: HashMap::new() }
    }

    /// Whether the stamp that the editor calls `number` has been added.
    pub fn has_stamp(&self, number: u32) -> bool {
        self.indices.contains_key(&number)
    }

    pub fn add_stamp(&mut self, number: u32, stamp: Object) {
        self.indices.insert(number, self.stamps.len() as u32);
        self.stamps.push(stamp);
    }

    /// Fills `length` cells of a row with a stamp that has been added.
    pub fn fill(&mut self, column: i32, row: i32, length: u32, number: u32) {
        self.runs.push(Run { column, row, length, stamp: self.indices[&number] });
    }

    /// Puts the runs in order, and joins those that chunks or the editor kept apart.
    pub fn finish(mut self) -> Self {
        self.runs.sort_unstable_by_key(|run| (run.row, run.column, run.stamp));
        self.runs.dedup_by(|next, run| {
            let joins = (next.row, next.stamp) == (run.row, run.stamp)
                && i64::from(next.column) == run.end();
            run.length += if joins { next.length } else { 0 };
            joins
        });
        self.runs.shrink_to_fit();
        self
    }

    /// The cells of `run`, as one box.
    pub fn rect(&self, run: &Run) -> Rect {
        let Size { width, height } = self.cell;
        let corner = Vec2::new(f64::from(run.column) * width, f64::from(run.row) * height);
        Rect::from_origin_size(self.origin + corner, (f64::from(run.length) * width, height))
    }

    /// From the origin of the level to the top-left corner of the cell `index` of `run`.
    pub fn offset(&self, run: &Run, index: u32) -> Vec2 {
        self.rect(run).origin().to_vec2() + Vec2::new(f64::from(index) * self.cell.width, 0.0)
    }

    /// The stamp in the cell that holds `point`.
    pub fn stamp_at(&self, point: Point) -> Option<usize> {
        let from = point - self.origin;
        let (column, row) = (from.x / self.cell.width, from.y / self.cell.height);
        let (column, row) = (column.floor() as i32, row.floor() as i32);
        let after = self.runs.partition_point(|run| (run.row, run.column) <= (row, column));
        let run = self.runs[..after].last()?;
        (run.row == row && i64::from(column) < run.end()).then(|| run.stamp())
    }
}

/// Cells that lie side by side in a row, and hold the same stamp.
pub struct Run {
    column: i32,
    row: i32,
    pub length: u32,
    stamp: u32,
}

impl Run {
    /// An index into [`Grid::stamps`].
    pub fn stamp(&self) -> usize {
        self.stamp as usize
    }

    fn end(&self) -> i64 {
        i64::from(self.column) + i64::from(self.length)
    }
}

/// An object, an entity, or what fills a cell.
#[derive(Clone, Default)]
pub struct Object {
    pub id: Option<EditorId>,
    /// Its local tile id or IntGrid value.
    pub tile: Option<u32>,
    pub labels: Labels,
    /// Its own outline: for a tile, that of its image.
    pub figure: Figure,
    /// The collision shapes of its tile, which take the place of `figure`.
    pub parts: Vec<(Labels, Figure)>,
    /// It is text: a note to the reader, whatever its layer.
    pub is_text: bool,
    /// For an LDtk entity, the place that stands for it in a path of places.
    pub anchor: Option<Point>,
    /// For an LDtk entity, the side of a cell of its layer.
    pub cell: Option<f64>,
    /// The editor draws its path as a loop.
    pub has_closed_path: bool,
}

impl Object {
    /// The figures that collide, each with its labels.
    pub fn shapes(&self) -> impl Iterator<Item = (Option<&Labels>, &Figure)> {
        let own = self.parts.is_empty().then_some((None, &self.figure));
        self.parts.iter().map(|(labels, figure)| (Some(labels), figure)).chain(own)
    }

    /// Whether it only marks a place, and has no size.
    pub fn is_place(&self) -> bool {
        self.figure.points.len() < 2
    }

    /// The least box that holds its [`shapes`](Self::shapes).
    pub fn bounds(&self) -> Rect {
        let points = self.shapes().flat_map(|(_, figure)| &figure.points);
        bounds(points.copied()).unwrap_or_default()
    }

    /// Counts it against the budget.
    pub fn counted(self, budget: &mut Budget) -> Result<Self> {
        budget.spend(Cost::Objects, 1)?;
        budget.spend(Cost::Values, self.labels.weight())?;
        for (labels, figure) in self.shapes() {
            let (points, limit) = (figure.points.len(), limits::LEVEL_POINTS);
            if points > limit {
                let cause = format!("a shape has {points} points, more than the limit of {limit}");
                return Err(Error::new(cause));
            }
            budget.spend(Cost::Values, points + labels.map_or(0, Labels::weight))?;
        }
        Ok(self)
    }

    pub fn transform(mut self, by: Affine) -> Self {
        let parts = self.parts.iter_mut().map(|(_, figure)| figure);
        for figure in parts.chain([&mut self.figure]) {
            figure.points.iter_mut().for_each(|point| *point = by * *point);
        }
        self
    }
}

/// Points that enclose an area, or else make a line; a single one is just a place.
#[derive(Clone, Default)]
pub struct Figure {
    pub points: Vec<Point>,
    pub closed: bool,
}

impl Figure {
    /// A box with no width or height is a line, and with neither a place.
    pub fn rect(rect: Rect) -> Self {
        let Rect { x0, y0, x1, y1 } = rect;
        let mut points = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from).to_vec();
        let closed = x0 != x1 && y0 != y1;
        if !closed {
            points = vec![points[0], points[2]];
            points.dedup();
        }
        Self { points, closed }
    }

    pub fn bounds(&self) -> Rect {
        bounds(self.points.iter().copied()).unwrap_or_default()
    }

    /// Whether it is an upright box, to within the rounding of a quarter turn.
    pub fn is_box(&self) -> bool {
        let [a, b, c, d] = self.points[..] else { return false };
        let is_level = |a: Point, b: Point| (a.y - b.y).abs() < ROUNDING;
        let is_plumb = |a: Point, b: Point| (a.x - b.x).abs() < ROUNDING;
        let fits =
            |a, b, c, d| is_level(a, b) && is_plumb(b, c) && is_level(c, d) && is_plumb(d, a);
        self.closed && (fits(a, b, c, d) || fits(b, c, d, a))
    }
}

/// The least box that holds `points`.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    union(points.into_iter().map(|point| Rect::from_points(point, point)))
}

pub fn union(rects: impl IntoIterator<Item = Rect>) -> Option<Rect> {
    rects.into_iter().reduce(|a, b| a.union(b))
}
