//! Tiled's files as they are stored. The names are those of the JSON format, which serde reads
//! straight into these types; [`super::xml`] fills them from TMX.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{SeqAccess, Visitor};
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
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub class: String,
    /// In tiles. Only old maps have a tile layer away from the origin.
    pub x: f64,
    pub y: f64,
    pub visible: Option<bool>,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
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

pub enum Data {
    Gids(Vec<u32>),
    Base64(String),
}

/// By hand, since an untagged enum would first buffer each id in 32 bytes.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tile ids or a base64 string")
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Base64(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, gids: A) -> Result<Data, A::Error> {
        Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(gids)).map(Data::Gids)
    }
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

/// A property, a member of a class, or an item of a list.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Property {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// The name of its class or enum.
    #[serde(alias = "propertyType")]
    pub propertytype: String,
    pub value: Value,
    /// The members of a class or the items of a list in XML, where JSON has them in `value`.
    #[serde(skip)]
    pub children: Vec<Property>,
}
