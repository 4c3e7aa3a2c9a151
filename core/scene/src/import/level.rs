//! A level as either editor describes it, before anything is given a meaning.

use std::collections::BTreeMap;

use kurbo::{Affine, Point, Rect, Size, Vec2};

/// Layers, in map pixels with y down.
pub struct Level {
    /// The side lengths of the map's grid.
    pub tile: Size,
    /// The edges of the map, unless it is infinite.
    pub bounds: Option<Rect>,
    pub layers: Vec<Layer>,
}

pub struct Layer {
    pub labels: Labels,
    /// The groups that hold it, outermost first.
    pub groups: Vec<Labels>,
    pub content: Content,
}

impl Layer {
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
    pub cells: Vec<Cell>,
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
    /// From the origin of the level to the top-left corner of `cell`.
    pub fn offset(&self, cell: &Cell) -> Vec2 {
        let across = f64::from(cell.column) * self.cell.width;
        self.origin.to_vec2() + Vec2::new(across, f64::from(cell.row) * self.cell.height)
    }
}

pub struct Cell {
    pub column: i32,
    pub row: i32,
    /// An index into [`Grid::stamps`].
    pub stamp: usize,
}

/// An object, an entity, or what fills a cell.
#[derive(Clone, Default)]
pub struct Object {
    /// Its id in a Tiled map, by which properties refer to it.
    pub id: Option<u32>,
    /// Its local tile id or IntGrid value.
    pub tile: Option<u32>,
    pub labels: Labels,
    /// Its own outline: for a tile, that of its image.
    pub figure: Figure,
    /// The collision shapes of its tile, which take the place of `figure`.
    pub parts: Vec<(Labels, Figure)>,
}

impl Object {
    /// The figures that collide, each with its labels.
    pub fn shapes(&self) -> impl Iterator<Item = (Option<&Labels>, &Figure)> {
        let own = self.parts.is_empty().then_some((None, &self.figure));
        self.parts.iter().map(|(labels, figure)| (Some(labels), figure)).chain(own)
    }

    /// The least box that holds its [`shapes`](Self::shapes).
    pub fn bounds(&self) -> Rect {
        let points = self.shapes().flat_map(|(_, figure)| &figure.points);
        bounds(points.copied()).unwrap_or_default()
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
}

/// The least box that holds `points`.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    points.into_iter().map(|point| Rect::from_points(point, point)).reduce(|a, b| a.union(b))
}

/// What the level's author wrote on a thing.
#[derive(Clone, Default)]
pub struct Labels {
    pub name: String,
    /// Its class or type, and tags; the most telling first.
    pub classes: Vec<String>,
    /// By [`property_key`].
    pub properties: BTreeMap<String, Property>,
}

impl Labels {
    pub fn new(name: &str, classes: impl IntoIterator<Item = String>) -> Self {
        let classes = classes.into_iter().filter(|class| !class.is_empty()).collect();
        Self { name: name.to_owned(), classes, properties: BTreeMap::new() }
    }

    pub fn set(&mut self, name: &str, value: Property) {
        self.properties.insert(property_key(name), value);
    }

    /// Takes from `base` what it does not say itself.
    pub fn inherit(&mut self, base: &Self) {
        if self.classes.is_empty() {
            self.classes.clone_from(&base.classes);
        }
        for (key, value) in &base.properties {
            self.properties.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }

    /// The first of `keys` that is set.
    pub fn property(&self, keys: &[&str]) -> Option<&Property> {
        keys.iter().find_map(|key| self.properties.get(*key))
    }

    pub fn flag(&self, keys: &[&str]) -> Option<bool> {
        match self.property(keys)? {
            Property::Text(text) => match text.trim().to_lowercase().as_str() {
                "true" | "yes" | "1" => Some(true),
                "false" | "no" | "0" => Some(false),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn number(&self, keys: &[&str]) -> Option<f64> {
        match self.property(keys)? {
            Property::Text(text) => text.trim().parse().ok().filter(|n: &f64| n.is_finite()),
            _ => None,
        }
    }
}

/// `one_way`, `oneWay` and `One Way` are one property.
fn property_key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[derive(Clone)]
pub enum Property {
    /// Any plain value. Old maps keep even numbers and booleans as text.
    Text(String),
    /// The id of another object.
    Object(u32),
    /// Places, as offsets from the thing that has the property.
    Offsets(Vec<Vec2>),
}

impl Property {
    /// `None` for null, and for arrays and objects.
    pub fn from_json(value: &serde_json::Value) -> Option<Self> {
        use serde_json::Value;
        match value {
            Value::String(text) => Some(Self::Text(text.clone())),
            Value::Bool(_) | Value::Number(_) => Some(Self::Text(value.to_string())),
            _ => None,
        }
    }
}
