//! The level's own things: what its author placed, whether or not the engine uses it.

use std::collections::BTreeMap;
use std::fmt;

use surefoot::{Rect, Vec2};

/// An object, an entity or a kind of tile, for the host to read. A run ignores it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Thing {
    /// Its class in Tiled, or its identifier in LDtk. Like the other names, it may be empty.
    pub class: String,
    /// Further classes: an entity's tags, a tile's other tags, or the group of an IntGrid value.
    pub groups: Vec<String>,
    /// Its own name.
    pub name: String,
    /// The name of its layer, after those of its groups, as in `World/Ground`.
    pub layer: String,
    /// The name of its room, in a scene that has several.
    pub room: String,
    /// Its id in the editor.
    pub id: Option<EditorId>,
    /// The obstacles and the player that it became have this tag too. 0 is no tag.
    pub tag: u64,
    /// Its local tile id or IntGrid value, if it has just one.
    pub tile: Option<u32>,
    /// Where it is at the start. For a kind of tile, this is the box round all of its `cells`.
    pub shape: ThingShape,
    /// For a kind of tile, the cells that have it.
    pub cells: Option<Cells>,
    /// What its author set on it, with the defaults of its template, tile and class.
    pub properties: Properties,
}

/// The outline of a [`Thing`], in the world's coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ThingShape {
    /// A place.
    Point(Vec2),
    /// An upright box.
    Rect(Rect),
    /// A closed outline, which may be concave.
    Polygon(Vec<Vec2>),
    /// An open line.
    Polyline(Vec<Vec2>),
}

impl Default for ThingShape {
    fn default() -> Self {
        Self::Point(Vec2::ZERO)
    }
}

impl ThingShape {
    /// The least box that holds it.
    pub fn bounds(&self) -> Rect {
        let points = match self {
            Self::Rect(rect) => return *rect,
            Self::Point(point) => std::slice::from_ref(point),
            Self::Polygon(points) | Self::Polyline(points) => points,
        };
        let extreme = |pick: fn(f32, f32) -> f32| {
            let corner = |a: Vec2, b: Vec2| Vec2::new(pick(a.x, b.x), pick(a.y, b.y));
            points.iter().copied().reduce(corner).unwrap_or_default()
        };
        let (low, high) = (extreme(f32::min), extreme(f32::max));
        Rect::new(low.x, low.y, high.x - low.x, high.y - low.y)
    }
}

/// The cells of a layer that hold one kind of tile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cells {
    /// The size of each cell.
    pub size: Vec2,
    /// Cells that lie side by side in a row, each such run as one box.
    pub runs: Vec<Rect>,
}

impl Cells {
    /// Each cell by itself.
    pub fn iter(&self) -> impl Iterator<Item = Rect> {
        let Vec2 { x: w, y: h } = self.size;
        self.runs.iter().flat_map(move |run| {
            let count = (run.w / w).round() as u32;
            (0..count).map(move |n| Rect::new(run.x + n as f32 * w, run.y, w, h))
        })
    }

    /// Whether a cell holds `point`. A cell has its left and top edges, and not the others.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        self.runs.iter().any(|run| run.contains(point))
    }
}

/// What an editor calls an object in references to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum EditorId {
    /// Tiled's, which is unique within a map.
    Number(u32),
    /// LDtk's, which is unique within a project.
    Text(String),
}

impl fmt::Display for EditorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Properties by their names, as the author spelled them.
pub type Properties = BTreeMap<String, Property>;

/// The value of a property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Float(f64),
    /// A string, a colour, the name of a file, or a value of an enum.
    Text(String),
    /// A list or an array. A place is a list of two numbers, in the world's coordinates.
    List(Vec<Property>),
    /// The members of a class.
    Table(Properties),
    /// Another thing.
    Reference(Reference),
}

impl Property {
    /// The value, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The value, if it is a whole number.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    /// The value, if it is a number of either type.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The value, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The place, if it is a list of two numbers.
    pub fn as_point(&self) -> Option<Vec2> {
        let [x, y] = self.as_list()? else { return None };
        Some(Vec2::new(x.as_float()? as f32, y.as_float()? as f32))
    }

    /// The reference, if it is one.
    pub fn as_reference(&self) -> Option<&Reference> {
        if let Self::Reference(reference) = self { Some(reference) } else { None }
    }
}

/// A property that names another thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// The other's [`id`](Thing::id).
    pub id: EditorId,
    /// The other's [`tag`](Thing::tag), or 0 if it is not in this scene.
    pub tag: u64,
    /// The room that has it, if that is another than this thing's.
    pub room: String,
}

impl Reference {
    /// A reference that is not resolved to a thing of the scene.
    pub fn new(id: EditorId) -> Self {
        Self { id, tag: 0, room: String::new() }
    }
}
