//! A level's own things and rooms, as plain objects.

use std::collections::BTreeMap;

use serde::Serialize;
use surefoot::{ObstacleId, PlayerId, Rect, Vec2};
use surefoot_scene::{self as scene, Handles, ThingShape};

use crate::results::variant_name;

/// An object, an entity or a kind of tile.
#[derive(Serialize)]
pub struct Thing {
    /// Its class in Tiled, or its identifier in LDtk. Like the other names, it may be empty.
    pub class: String,
    /// Further classes: an entity's tags, a tile's other tags, or the group of an IntGrid value.
    pub groups: Vec<String>,
    /// Its own name.
    pub name: String,
    /// The name of its layer, after those of its groups.
    pub layer: String,
    /// The name of its room, in a level that has several.
    pub room: String,
    /// Its id in the editor.
    pub id: Option<String>,
    /// The obstacles and the player that it became have this tag too. 0 is no tag.
    pub tag: u64,
    /// Its local tile id or IntGrid value, if it has just one.
    pub tile: Option<u32>,
    /// The box round it, at the start. That of a point is empty.
    pub rect: Rect,
    /// Its corners, if it is a polygon.
    pub polygon: Option<Vec<Vec2>>,
    /// Its points, if it is an open line.
    pub polyline: Option<Vec<Vec2>>,
    /// For a kind of tile, the cells that have it.
    pub cells: Vec<Rect>,
    /// What its author set on it.
    pub properties: BTreeMap<String, Property>,
    /// The obstacles that it became.
    pub obstacles: Vec<ObstacleId>,
    /// The players that it became.
    pub players: Vec<PlayerId>,
}

impl Thing {
    pub(crate) fn new(thing: &scene::Thing, handles: &Handles) -> Self {
        let (polygon, polyline) = match thing.shape.clone() {
            ThingShape::Polygon(corners) => (Some(corners), None),
            ThingShape::Polyline(points) => (None, Some(points)),
            _ => (None, None),
        };
        Self {
            class: thing.class.clone(),
            groups: thing.groups.clone(),
            name: thing.name.clone(),
            layer: thing.layer.clone(),
            room: thing.room.clone(),
            id: thing.id.as_ref().map(ToString::to_string),
            tag: thing.tag,
            tile: thing.tile,
            rect: thing.shape.bounds(),
            polygon,
            polyline,
            cells: thing.cells.iter().flat_map(scene::Cells::iter).collect(),
            properties: properties(&thing.properties),
            obstacles: handles.obstacles.clone(),
            players: handles.players.clone(),
        }
    }
}

/// The value of a property.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Property {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Property>),
    Table(BTreeMap<String, Property>),
    Reference(Reference),
}

/// A property that names another thing.
#[derive(Serialize)]
pub struct Reference {
    /// The other's `id`.
    pub id: String,
    /// The other's `tag`, or 0 if it is not in this level.
    pub tag: u64,
    /// The room that has it, if that is another than this thing's.
    pub room: String,
}

fn properties(table: &scene::Properties) -> BTreeMap<String, Property> {
    table.iter().filter_map(|(name, value)| Some((name.clone(), property(value)?))).collect()
}

fn property(value: &scene::Property) -> Option<Property> {
    Some(match value {
        scene::Property::Bool(flag) => Property::Flag(*flag),
        scene::Property::Text(text) => Property::Text(text.clone()),
        scene::Property::List(items) => Property::List(items.iter().filter_map(property).collect()),
        scene::Property::Table(table) => Property::Table(properties(table)),
        scene::Property::Reference(scene::Reference { id, tag, room, .. }) => {
            Property::Reference(Reference { id: id.to_string(), tag: *tag, room: room.clone() })
        }
        number => Property::Number(number.as_float()?),
    })
}

/// An LDtk level or a Tiled map.
#[derive(Serialize)]
pub struct Room {
    /// The name by which the option `level` takes it.
    pub name: String,
    /// The class of a Tiled map.
    pub class: String,
    /// Its edges, in this world.
    pub rect: Rect,
    /// Its top-left corner in the editor's world.
    pub place: Vec2,
    /// LDtk's world depth: a greater one is in front.
    pub depth: i32,
    /// The rooms that touch or overlap it.
    pub neighbours: Vec<Neighbour>,
    /// What its author set on it.
    pub properties: BTreeMap<String, Property>,
}

/// A room that touches or overlaps another.
#[derive(Serialize)]
pub struct Neighbour {
    /// The name by which the option `level` takes it.
    pub name: String,
    /// Where it lies from the other, such as `"left"`, `"corner"` or `"behind"`.
    pub side: String,
    /// Its edges, in this world.
    pub rect: Rect,
}

impl From<&scene::Room> for Room {
    fn from(room: &scene::Room) -> Self {
        let neighbour = |other: &scene::Neighbour| Neighbour {
            name: other.name.clone(),
            side: variant_name(other.side),
            rect: other.rect,
        };
        Self {
            name: room.name.clone(),
            class: room.class.clone(),
            rect: room.rect,
            place: room.place,
            depth: room.depth,
            neighbours: room.neighbours.iter().map(neighbour).collect(),
            properties: properties(&room.properties),
        }
    }
}
