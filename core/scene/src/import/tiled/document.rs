//! Tiled's files as they are stored. The names are those of the JSON format, which serde reads
//! straight into these types; [`super::xml`] fills them from TMX.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Default, Deserialize)]
pub struct Map {
    #[serde(default)]
    pub orientation: String,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub width: u32,
    #[serde(default)]
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub class: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    pub properties: Properties,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`data` is neither a list of tile ids nor a base64 string")]
pub enum Data {
    Gids(Vec<u32>),
    Base64(String),
}

impl Data {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Gids(gids) => gids.is_empty(),
            Self::Base64(text) => text.trim().is_empty(),
        }
    }
}

/// What is `None` comes from the object's template, if it has one.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: Option<u32>,
    pub template: Option<String>,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// What Tiled 1.9 alone calls `type`.
    pub class: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub polygon: Option<Vec<Offset>>,
    pub polyline: Option<Vec<Offset>>,
    pub text: Option<Value>,
    pub properties: Properties,
}

impl Object {
    /// Whether it says that it is something other than a rectangle.
    pub fn has_shape(&self) -> bool {
        let listed = self.polygon.is_some() || self.polyline.is_some();
        listed || self.ellipse || self.capsule || self.point || self.text.is_some()
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Offset {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub tileoffset: Offset,
    #[serde(deserialize_with = "tiles_by_id")]
    pub tiles: BTreeMap<u32, Tile>,
    /// Where a tile's properties were before Tiled 1.2.
    pub tileproperties: BTreeMap<u32, Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub imagewidth: Option<u32>,
    pub imageheight: Option<u32>,
    /// The part of the image that is the tile.
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub objectgroup: Option<Layer>,
    pub properties: Properties,
}

/// Tiles are a list since Tiled 1.2, and were keyed by id before.
fn tiles_by_id<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<u32, Tile>, D::Error> {
    let tiles = match Value::deserialize(input)? {
        list @ Value::Array(_) => serde_json::from_value::<Vec<Tile>>(list)
            .map(|tiles| tiles.into_iter().map(|tile| (tile.id, tile)).collect()),
        keyed => serde_json::from_value(keyed),
    };
    tiles.map_err(serde::de::Error::custom)
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "`properties` is not a list of names and values")]
pub enum Properties {
    List(Vec<Property>),
    /// Before Tiled 1.2.
    Keyed(BTreeMap<String, Value>),
}

impl Default for Properties {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

#[derive(Clone, Deserialize)]
pub struct Property {
    pub name: String,
    #[serde(default, rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub value: Value,
}
