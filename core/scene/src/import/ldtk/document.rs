//! LDtk's files as they are stored.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub defs: Definitions,
    pub world_layout: Option<String>,
    #[serde(default)]
    pub levels: Vec<Level>,
    /// With the multi-worlds option, the levels are here and not in the root.
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct World {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    pub int_grid_values: Vec<ValueDefinition>,
    pub int_grid_values_groups: Vec<ValueGroup>,
    pub parallax_factor_x: f64,
    pub parallax_factor_y: f64,
    /// Where a tile of another size than the grid's lies in its cell, from 0 to 1.
    pub tile_pivot_x: f64,
    pub tile_pivot_y: f64,
    pub tileset_def_uid: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ValueDefinition {
    /// Absent before LDtk 0.8, where the values count from 1 in the order of their list.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub group_uid: i64,
}

#[derive(Deserialize)]
pub struct ValueGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EntityDefinition {
    pub identifier: String,
    pub tags: Vec<String>,
    pub width: f64,
    pub height: f64,
    pub pivot_x: f64,
    pub pivot_y: f64,
    pub resizable_x: bool,
    pub resizable_y: bool,
    pub field_defs: Vec<FieldDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FieldDefinition {
    pub editor_display_mode: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TilesetDefinition {
    pub uid: i64,
    pub tile_grid_size: Option<f64>,
    pub enum_tags: Vec<TileTag>,
    pub custom_data: Vec<TileData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TileTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TileData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub iid: Option<String>,
    #[serde(default)]
    pub world_x: f64,
    #[serde(default)]
    pub world_y: f64,
    #[serde(default)]
    pub world_depth: i32,
    pub px_wid: f64,
    pub px_hei: f64,
    pub external_rel_path: Option<String>,
    pub layer_instances: Option<Vec<LayerInstance>>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerInstance {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: f64,
    #[serde(rename = "__pxTotalOffsetX")]
    pub total_offset_x: Option<f64>,
    #[serde(rename = "__pxTotalOffsetY")]
    pub total_offset_y: Option<f64>,
    /// The whole offset before LDtk 0.5.
    #[serde(default)]
    pub px_offset_x: f64,
    #[serde(default)]
    pub px_offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: Option<i64>,
    pub visible: Option<bool>,
    pub int_grid_csv: Option<Vec<u32>>,
    /// What `int_grid_csv` replaced in LDtk 0.8.
    pub int_grid: Option<Vec<OldCell>>,
    #[serde(default)]
    pub grid_tiles: Vec<TileInstance>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<TileInstance>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OldCell {
    pub coord_id: u32,
    /// One less than the value.
    pub v: u32,
}

#[derive(Deserialize)]
pub struct TileInstance {
    pub px: [f64; 2],
    #[serde(default)]
    pub t: u32,
}

/// What is `None` was only in the entity's definition in old versions.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    pub iid: Option<String>,
    #[serde(rename = "__tags")]
    pub tags: Option<Vec<String>>,
    #[serde(rename = "__pivot")]
    pub pivot: Option<[f64; 2]>,
    #[serde(rename = "__grid", default)]
    pub cell: [f64; 2],
    pub px: [f64; 2],
    pub width: Option<f64>,
    pub height: Option<f64>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type", default)]
    pub kind: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}
