//! LDtk projects, and the level files of a project that saves its levels separately.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kurbo::{Affine, Point, Rect, Size, Vec2};
use serde::Deserialize;
use serde_json::Value;

use super::level::{
    self, Cell, Content, Figure, Grid, GridSource, Labels, Layer, Object, Property,
};
use super::report::Report;
use super::roles::marks_spawn;
use super::source::{Result, Source, in_layer};
use super::{Levels, report};
use crate::Error;

/// LDtk's own default, for a level with no layer to say otherwise.
const GRID_SIZE: f64 = 16.0;

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(flatten)]
    root: World,
    /// With the multi-worlds option, the levels are here and not in the root.
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct World {
    identifier: String,
    world_layout: Option<String>,
    levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    tilesets: Vec<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    int_grid_values: Vec<ValueDefinition>,
    int_grid_values_groups: Vec<ValueGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ValueDefinition {
    /// Absent before LDtk 0.8, where the values count from 1 in the order of their list.
    value: Option<u32>,
    identifier: Option<String>,
    group_uid: i64,
}

#[derive(Deserialize)]
struct ValueGroup {
    uid: i64,
    identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TilesetDefinition {
    uid: i64,
    enum_tags: Vec<TileTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TileTag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    #[serde(default)]
    world_x: f64,
    #[serde(default)]
    world_y: f64,
    #[serde(default)]
    world_depth: i64,
    px_wid: f64,
    px_hei: f64,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<LayerInstance>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerInstance {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__cHei")]
    rows: u32,
    #[serde(rename = "__gridSize")]
    grid_size: f64,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    layer_def_uid: Option<i64>,
    int_grid_csv: Option<Vec<u32>>,
    /// What `int_grid_csv` replaced in LDtk 0.8.
    int_grid: Option<Vec<OldCell>>,
    #[serde(default)]
    grid_tiles: Vec<TileInstance>,
    #[serde(default)]
    auto_layer_tiles: Vec<TileInstance>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldCell {
    coord_id: u32,
    /// One less than the value.
    v: u32,
}

#[derive(Deserialize)]
struct TileInstance {
    px: [f64; 2],
    #[serde(default)]
    t: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__tags", default)]
    tags: Vec<String>,
    #[serde(rename = "__pivot", default)]
    pivot: [f64; 2],
    #[serde(rename = "__grid", default)]
    cell: [f64; 2],
    px: [f64; 2],
    #[serde(default)]
    width: f64,
    #[serde(default)]
    height: f64,
    #[serde(default)]
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__value", default)]
    value: Value,
}

/// Reads the levels of a project that `choice` asks for.
pub fn read_project(source: &Source, choice: &Levels, report: &mut Report) -> Result<level::Level> {
    let Project { defs, root, worlds } = source.json()?;
    let worlds = if worlds.is_empty() { vec![root] } else { worlds };
    read(&source.path, &defs, worlds, choice, report)
}

/// Where the project of a level file is: it is named after the level's folder.
pub fn project_of(level: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(level).ok()?.parent()?.to_owned();
    // A folder that is spelled with a final `..` shows its name only once it is resolved.
    let folder = if folder.ends_with("..") { folder.canonicalize().ok()? } else { folder };
    let mut name = folder.into_os_string();
    name.push(".ldtk");
    Some(name.into())
}

/// Reads a level file by itself. The names of its IntGrid values are in its project.
pub fn read_level(source: &Source, choice: &Levels, report: &mut Report) -> Result<level::Level> {
    let project = project_of(&source.path)
        .and_then(|path| Source::read(&path).and_then(|project| project.json::<Project>()).ok());
    let defs = project.map(|project| project.defs).unwrap_or_default();
    let world = World { levels: vec![source.json()?], ..World::default() };
    read(&source.path, &defs, vec![world], choice, report)
}

fn read(
    path: &Path,
    defs: &Definitions,
    worlds: Vec<World>,
    choice: &Levels,
    report: &mut Report,
) -> Result<level::Level> {
    let name = |world: &World, level: &Level| match worlds.len() {
        1 => level.identifier.clone(),
        _ => format!("{}/{}", world.identifier, level.identifier),
    };
    let all: Vec<(&World, &Level)> =
        worlds.iter().flat_map(|world| world.levels.iter().map(move |l| (world, l))).collect();
    let load = |level: &Level, at| layers(path, defs, level, at);
    let first = all.first().ok_or_else(|| Error::new("the project has no levels"))?;
    let &(world, main) = match choice {
        Levels::Named(wanted) => {
            let mut named = all.iter().filter(|(world, level)| {
                [&level.identifier, &name(world, level)]
                    .iter()
                    .any(|n| n.eq_ignore_ascii_case(wanted))
            });
            named.next().ok_or_else(|| {
                let names = report::list(all.iter().map(|(world, level)| name(world, level)));
                Error::new(format!("it has no level `{wanted}`; its levels are {names}"))
            })?
        }
        Levels::Start | Levels::All => {
            let has_spawn = |layers: Vec<Layer>| layers.iter().any(marks_spawn);
            let mut starts = all.iter().filter(|(_, l)| load(l, Vec2::ZERO).is_ok_and(has_spawn));
            starts.next().unwrap_or(first)
        }
    };

    let places = match choice {
        Levels::All => layout(world).filter(|(l, _)| l.world_depth == main.world_depth).collect(),
        _ => vec![(main, Vec2::ZERO)],
    };
    let (taken, left): (Vec<_>, Vec<_>) =
        all.iter().partition(|(_, level)| places.iter().any(|(l, _)| std::ptr::eq(*l, *level)));
    let names = |levels: &[&(&World, &Level)]| report::list(levels.iter().map(|(w, l)| name(w, l)));
    report.pick(format!("level {}", names(&taken)));
    if !left.is_empty() {
        report.skip(format!("level {}", names(&left)));
    }

    let mut all_layers = Vec::new();
    let mut bounds: Option<Rect> = None;
    for (level, at) in places {
        all_layers.extend(load(level, at)?);
        let own = Rect::from_origin_size(at.to_point(), (level.px_wid, level.px_hei));
        bounds = Some(bounds.map_or(own, |bounds| bounds.union(own)));
    }
    let grids = all_layers.iter().filter_map(|layer| match &layer.content {
        Content::Grid(grid) => Some(grid),
        _ => None,
    });
    let main_grid = grids.min_by_key(|grid| grid.source != GridSource::Values);
    let tile = main_grid.map_or(Size::new(GRID_SIZE, GRID_SIZE), |grid| grid.cell);
    Ok(level::Level { tile, bounds, layers: all_layers })
}

/// Each level of a world with its place. The linear layouts store none.
fn layout(world: &World) -> impl Iterator<Item = (&Level, Vec2)> {
    world.levels.iter().scan(Vec2::ZERO, |next, level| {
        let mut at = *next;
        match world.world_layout.as_deref() {
            Some("Free" | "GridVania") => at = Vec2::new(level.world_x, level.world_y),
            Some("LinearVertical") => next.y += level.px_hei,
            _ => next.x += level.px_wid,
        }
        Some((level, at))
    })
}

/// The layers of a level whose top-left corner is `at`.
fn layers(project: &Path, defs: &Definitions, level: &Level, at: Vec2) -> Result<Vec<Layer>> {
    let external;
    let instances = match (&level.layer_instances, &level.external_rel_path) {
        (None, Some(name)) => {
            external = Source::beside(project, name, "level file")?.json::<Level>()?;
            &external.layer_instances
        }
        (own, _) => own,
    };
    let layer = |instance: &LayerInstance| {
        let origin = (at + Vec2::new(instance.offset_x, instance.offset_y)).to_point();
        let content = if instance.kind == "Entities" {
            let entities = instance.entity_instances.iter();
            Content::Objects(entities.map(|e| entity(e, origin, instance.grid_size)).collect())
        } else {
            let grid = grid(instance, defs, origin);
            Content::Grid(grid.map_err(|error| in_layer(error, &instance.identifier))?)
        };
        Ok(Layer { labels: Labels::new(&instance.identifier, []), groups: Vec::new(), content })
    };
    instances.iter().flatten().map(layer).collect()
}

fn grid(instance: &LayerInstance, defs: &Definitions, origin: Point) -> Result<Grid> {
    let side = instance.grid_size;
    if side < 1.0 {
        return Err(Error::new(format!("its grid size is {side}")));
    }
    let source = match instance.kind.as_str() {
        "IntGrid" => GridSource::Values,
        "Tiles" => GridSource::Tiles,
        _ => GridSource::AutoTiles,
    };
    let filled: Vec<(i32, i32, u32)> = if source == GridSource::Values {
        let columns = instance.columns.max(1);
        let cell = |(index, value)| ((index % columns) as i32, (index / columns) as i32, value);
        values(instance)?.into_iter().map(cell).collect()
    } else {
        let tiles = instance.grid_tiles.iter().chain(&instance.auto_layer_tiles);
        let index = |px: f64| (px / side).round() as i32;
        tiles.map(|tile| (index(tile.px[0]), index(tile.px[1]), tile.t)).collect()
    };

    let cell = Size::new(side, side);
    let mut grid = Grid { source, origin, cell, stamps: Vec::new(), cells: Vec::new() };
    let mut stamps = HashMap::new();
    for (column, row, id) in filled {
        let stamp = *stamps.entry(id).or_insert_with(|| {
            let classes = match source {
                GridSource::Values => value_names(instance, defs, id),
                _ => tile_tags(instance, defs, id),
            };
            let (labels, figure) = (Labels::new("", classes), Figure::rect(cell.to_rect()));
            grid.stamps.push(Object { tile: Some(id), labels, figure, ..Object::default() });
            grid.stamps.len() - 1
        });
        grid.cells.push(Cell { column, row, stamp });
    }
    Ok(grid)
}

/// The index and value of each filled cell of an IntGrid.
fn values(instance: &LayerInstance) -> Result<Vec<(u32, u32)>> {
    let LayerInstance { columns, rows, .. } = *instance;
    let Some(csv) = &instance.int_grid_csv else {
        let cells = instance.int_grid.iter().flatten();
        return Ok(cells.map(|cell| (cell.coord_id, cell.v.saturating_add(1))).collect());
    };
    if csv.len() as u64 != u64::from(columns) * u64::from(rows) {
        return Err(Error::new(format!(
            "it has {} values for {columns} × {rows} cells",
            csv.len()
        )));
    }
    Ok((0..).zip(csv.iter().copied()).filter(|&(_, value)| value != 0).collect())
}

/// The name of an IntGrid value, and that of its group.
fn value_names(instance: &LayerInstance, defs: &Definitions, value: u32) -> Vec<String> {
    let names = || {
        let layer = defs.layers.iter().find(|layer| Some(layer.uid) == instance.layer_def_uid)?;
        let mut numbered = (1..).zip(&layer.int_grid_values);
        let (_, found) = numbered.find(|(place, def)| def.value.unwrap_or(*place) == value)?;
        let group = layer.int_grid_values_groups.iter().find(|g| g.uid == found.group_uid);
        Some([found.identifier.clone(), group.and_then(|group| group.identifier.clone())])
    };
    names().into_iter().flatten().flatten().collect()
}

fn tile_tags(instance: &LayerInstance, defs: &Definitions, tile: u32) -> Vec<String> {
    let tileset = defs.tilesets.iter().filter(|tileset| Some(tileset.uid) == instance.tileset);
    let tags = tileset.flat_map(|tileset| &tileset.enum_tags);
    tags.filter(|tag| tag.tile_ids.contains(&tile)).map(|tag| tag.enum_value_id.clone()).collect()
}

fn entity(entity: &Entity, origin: Point, grid_size: f64) -> Object {
    let classes = std::iter::once(&entity.identifier).chain(&entity.tags).cloned();
    let mut labels = Labels::new("", classes);
    let offset = |point: &Value| {
        let [x, y] = [point.get("cx")?.as_f64()?, point.get("cy")?.as_f64()?];
        Some(Vec2::new(x - entity.cell[0], y - entity.cell[1]) * grid_size)
    };
    for Field { identifier, value } in &entity.field_instances {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let offsets: Vec<_> = items.iter().filter_map(offset).collect();
        let points = (!offsets.is_empty()).then_some(Property::Offsets(offsets));
        if let Some(property) = points.or(Property::from_json(value)) {
            labels.set(identifier, property);
        }
    }
    let size = Size::new(entity.width, entity.height);
    let corner = Vec2::new(
        entity.px[0] - entity.pivot[0] * size.width,
        entity.px[1] - entity.pivot[1] * size.height,
    );
    Object { labels, figure: Figure::rect(size.to_rect()), ..Object::default() }
        .transform(Affine::translate(origin.to_vec2() + corner))
}
