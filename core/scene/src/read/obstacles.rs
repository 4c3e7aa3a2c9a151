//! `[tiles]`, `[[solid]]`, `[[platform]]`, `[[crate]]`, `[[ladder]]` and `[[sensor]]`.

use surefoot::{
    CrateDef, Motion, ObstacleId, ObstacleKind, Outline, PlatformDef, Rotation, Side, SolidDef,
    Surface, TileKind, Vec2, ZoneDef,
};

use super::value::{Table, Value};
use super::{legend, tick};
use crate::names::{ON_BLOCKED, PATH_MODES};
use crate::{Error, Platform, Tiles, limits};

pub(super) const TILES_KEYS: &[&str] = &["size", "origin", "rows", "legend"];
pub(super) const ZONE_KEYS: &[&str] = &["rect", "layers", "tag"];
pub(super) const PART_KEYS: &[&str] = &["parent"];
pub(super) const SENSOR_KEYS: &[&str] = &["kills"];
pub(super) const CRATE_KEYS: &[&str] = &["mask", "velocity"];
pub(super) const SOLID_KEYS: &[&str] =
    &["rect", "polygon", "one_way", "layers", "conveyor", "grip", "bounce", "tag"];
pub(super) const PLATFORM_KEYS: &[&str] = &[
    "velocity",
    "path",
    "target",
    "speed",
    "mode",
    "flow",
    "ease",
    "wait",
    "pivot",
    "angle",
    "spin",
    "swing",
    "upright",
    "on_blocked",
    "blocking",
    "appear",
];
const DEFAULT_TILE_SIZE: Vec2 = Vec2::new(16.0, 16.0);
const DEFAULT_PATH_SPEED: f32 = 1.0;

pub(super) fn tiles(value: Value<'_>) -> Result<Tiles, Error> {
    let table = value.table(&[TILES_KEYS])?;
    let legend = table.get("legend", legend::legend)?.unwrap_or_default();
    let mut tiles = table.require("rows", |value| rows(value, legend))?;
    table.set("origin", &mut tiles.origin, Value::pair)?;
    table.set("size", &mut tiles.size, |size| {
        if size.is_list() { size.pair() } else { size.number().map(|side| Vec2::new(side, side)) }
    })?;
    Ok(tiles)
}

/// Short rows are padded, so spaces at the end of a row, and blank rows at the end, mean nothing.
fn rows(value: Value<'_>, legend: Vec<(char, TileKind)>) -> Result<Tiles, Error> {
    if let Some(offset) = line_continuation(value.source()) {
        let cause = "between \"\"\", a final \\ joins this row to the next; use ''' instead";
        return Err(value.refuse_at(offset, cause));
    }
    // TOML drops a line break right after the opening quotes, but not one that follows spaces.
    let opening = value.source().lines().next().and_then(|line| line.get(3..)).unwrap_or_default();
    let phantom_rows = usize::from(!opening.is_empty() && opening.trim().is_empty());
    let lines = value.string()?.trim_end().lines().skip(phantom_rows).map(str::trim_end);
    let columns = lines.clone().map(|line| line.chars().count()).max().unwrap_or(0);
    let rows = lines.clone().count();
    if columns.saturating_mul(rows) > limits::TILES {
        let limit = limits::TILES;
        return Err(value.refuse(format!("{columns} × {rows} tiles are over the limit of {limit}")));
    }

    let mut tiles = Tiles::new(DEFAULT_TILE_SIZE, columns, rows);
    tiles.legend = legend;
    for (row, line) in lines.enumerate() {
        for (column, symbol) in line.chars().enumerate() {
            let Some(tile) = tiles.tile_of(symbol) else {
                let source = value.source();
                let quotes = source.len() - source.trim_start_matches(['\'', '"']).len();
                let offset = source[quotes..].find(symbol).map_or(0, |offset| quotes + offset);
                let more: String = tiles.legend.iter().flat_map(|entry| [entry.0, ' ']).collect();
                let cause = format!(
                    "unknown tile {symbol:?} in column {}; the tiles are {more}# - / \\ . and space",
                    column + 1
                );
                return Err(value.refuse_at(offset, cause));
            };
            tiles.cells[row * columns + column] = tile;
        }
    }
    Ok(tiles)
}

/// Where a backslash ends a row of a multi-line basic string. One right after the opening quotes
/// ends no row.
fn line_continuation(source: &str) -> Option<usize> {
    let mut offset = 0;
    source.starts_with("\"\"\"").then_some(())?;
    source.split_inclusive('\n').find_map(|line| {
        let (start, row) = (offset, line.trim_end());
        offset += line.len();
        let backslashes = row.len() - row.trim_end_matches('\\').len();
        (backslashes % 2 == 1 && row != "\"\"\"\\").then_some(start)
    })
}

pub(super) fn solid(value: Value<'_>) -> Result<SolidDef, Error> {
    let table = value.table(&[SOLID_KEYS])?;
    let mut def = SolidDef::new(outline(table)?).with_surface(surface(table)?);
    def.tag = table.tag()?;
    Ok(def)
}

pub(super) fn platform(value: Value<'_>) -> Result<Platform, Error> {
    let table = value.table(&[SOLID_KEYS, PLATFORM_KEYS, PART_KEYS])?;
    let mut def = PlatformDef::new(outline(table)?, motion(table)?).with_surface(surface(table)?);
    table.set("on_blocked", &mut def.on_blocked, |value| value.word(ON_BLOCKED))?;
    table.set("blocking", &mut def.blocking, Value::flag)?;
    def.pivot = table.get("pivot", Value::pair)?;
    table.set("angle", &mut def.angle, Value::number)?;
    table.at_most_one_of(&["spin", "swing"])?;
    table.set("spin", &mut def.rotation, |value| value.number().map(Rotation::Spin))?;
    table.set("swing", &mut def.rotation, swing)?;
    def.parent = table.get("parent", parent)?;
    table.set("upright", &mut def.upright, Value::flag)?;
    if def.parent.is_none() && def.upright {
        return Err(table.refuse("upright", "this is for a part, and there is no `parent`"));
    }
    let motions = ["velocity", "path", "target", "spin", "swing"];
    if let Some(key) = motions.into_iter().find(|key| table.has(key))
        && def.parent.is_some()
        && (def.motion != Motion::STILL || def.rotation != Rotation::NONE)
    {
        return Err(table.refuse(key, "a part has no motion of its own"));
    }
    def.tag = table.tag()?;
    Ok(Platform { def, appear: table.get("appear", tick)?.unwrap_or(0) })
}

fn swing(value: Value<'_>) -> Result<Rotation, Error> {
    let [degrees, ticks] = value.tuple("a swing [degrees, ticks]", Value::number)?;
    if ticks.fract() != 0.0 || ticks < 1.0 {
        return Err(
            value.refuse(format!("a swing takes a whole number of ticks, from 1, and not {ticks}"))
        );
    }
    Ok(Rotation::Swing { degrees, ticks: ticks as u32 })
}

fn parent(value: Value<'_>) -> Result<ObstacleId, Error> {
    let index = value.whole(0..=surefoot::limits::COUNT as u32 - 1)?;
    Ok(ObstacleId::nth(ObstacleKind::Platform, index))
}

pub(super) fn loose_crate(value: Value<'_>) -> Result<CrateDef, Error> {
    let table = value.table(&[ZONE_KEYS, CRATE_KEYS])?;
    let mut def = CrateDef::new(table.require("rect", Value::rect)?);
    table.set("layers", &mut def.layers, Value::count)?;
    table.set("mask", &mut def.mask, Value::count)?;
    table.set("velocity", &mut def.velocity, Value::pair)?;
    def.tag = table.tag()?;
    Ok(def)
}

pub(super) fn ladder(value: Value<'_>) -> Result<ZoneDef, Error> {
    zone(value.table(&[ZONE_KEYS, PART_KEYS])?)
}

pub(super) fn sensor(value: Value<'_>) -> Result<ZoneDef, Error> {
    let table = value.table(&[ZONE_KEYS, SENSOR_KEYS, PART_KEYS])?;
    Ok(zone(table)?.with_kills(table.get("kills", Value::flag)?.unwrap_or(false)))
}

fn zone(table: Table<'_>) -> Result<ZoneDef, Error> {
    let mut def = ZoneDef::new(table.require("rect", Value::rect)?);
    table.set("layers", &mut def.layers, Value::count)?;
    def.parent = table.get("parent", parent)?;
    def.tag = table.tag()?;
    Ok(def)
}

pub(super) fn outline(table: Table<'_>) -> Result<Outline, Error> {
    table.at_most_one_of(&["rect", "polygon"])?;
    match (table.get("rect", Value::rect)?, table.get("polygon", Value::points)?) {
        (Some(rect), _) => Ok(Outline::Rect(rect)),
        (_, Some(corners)) => Ok(Outline::Polygon(corners)),
        _ => Err(table.refuse("rect", "this key is missing; give it or `polygon`")),
    }
}

pub(super) fn surface(table: Table<'_>) -> Result<Surface, Error> {
    let mut surface = Surface::default();
    if let Some(face) = table.get("one_way", one_way)?.flatten() {
        surface = Surface::one_way(face);
    }
    table.set("layers", &mut surface.layers, Value::count)?;
    table.set("conveyor", &mut surface.conveyor, Value::number)?;
    table.set("grip", &mut surface.grip, Value::number)?;
    table.set("bounce", &mut surface.bounce, Value::number)?;
    Ok(surface)
}

/// The side that holds.
fn one_way(value: Value<'_>) -> Result<Option<Side>, Error> {
    match value.string() {
        Ok(_) => value.choice(Side::ALL.map(|side| (side.name(), Some(side)))),
        Err(_) => Ok(value.flag()?.then_some(Side::Top)),
    }
}

fn motion(table: Table<'_>) -> Result<Motion, Error> {
    table.at_most_one_of(&["velocity", "path", "target"])?;
    let speed = table.get("speed", Value::number)?;
    let mode = table.get("mode", |value| value.word(PATH_MODES))?.unwrap_or_default();
    if speed.is_some() && !table.has("path") {
        return Err(table.refuse("speed", "this is the speed along a `path`, and there is none"));
    }
    if let Some(key) = ["flow", "ease", "wait"].into_iter().find(|key| table.has(key))
        && !table.has("path")
    {
        return Err(table.refuse(key, "this says how it goes along a `path`, and there is none"));
    }

    let speed = speed.unwrap_or(DEFAULT_PATH_SPEED);
    let mut motion = Motion::STILL;
    table.set("velocity", &mut motion, |value| value.pair().map(Motion::Velocity))?;
    table.set("target", &mut motion, |value| value.pair().map(Motion::Target))?;
    table.set("path", &mut motion, |value| Ok(Motion::path(value.points()?, speed, mode)))?;
    Ok(motion
        .with_flow(table.get("flow", Value::flag)?.unwrap_or(false))
        .with_ease(table.get("ease", Value::flag)?.unwrap_or(false))
        .with_wait(table.get("wait", Value::count)?.unwrap_or(0)))
}
