//! `[[thing]]` and `[[room]]`.

use surefoot::Vec2;
use toml::de::DeValue;

use super::value::{Table, Value};
use crate::names::ROOM_SIDES;
use crate::{
    Cells, EditorId, Error, Neighbour, Properties, Property, Reference, Room, Thing, ThingShape,
};

const SHAPE_KEYS: &[&str] = &["rect", "point", "polygon", "polyline"];
pub(super) const THING_KEYS: &[&[&str]] = &[
    &["class", "groups", "name", "layer", "room", "id", "tag", "tile"],
    SHAPE_KEYS,
    &["cell_size", "cells", "properties"],
];
pub(super) const ROOM_KEYS: &[&str] =
    &["name", "class", "rect", "place", "depth", "neighbours", "properties"];
const REFERENCE_KEYS: &[&str] = &["ref", "tag", "room"];

pub(super) fn thing(value: Value<'_>) -> Result<Thing, Error> {
    let table = value.table(THING_KEYS)?;
    Ok(Thing {
        class: text(table, "class")?,
        groups: table.list("groups", Value::text)?,
        name: text(table, "name")?,
        layer: text(table, "layer")?,
        room: text(table, "room")?,
        id: table.get("id", editor_id)?,
        tag: table.tag()?,
        tile: table.get("tile", Value::count)?,
        shape: shape(table)?,
        cells: cells(table)?,
        properties: table.get("properties", properties)?.unwrap_or_default(),
    })
}

pub(super) fn room(value: Value<'_>) -> Result<Room, Error> {
    let table = value.table(&[ROOM_KEYS])?;
    Ok(Room {
        name: text(table, "name")?,
        class: text(table, "class")?,
        rect: table.require("rect", Value::rect)?,
        place: table.get("place", Value::pair)?.unwrap_or_default(),
        depth: table.get("depth", |value| value.whole(i32::MIN..=i32::MAX))?.unwrap_or(0),
        neighbours: table.list("neighbours", neighbour)?,
        properties: table.get("properties", properties)?.unwrap_or_default(),
    })
}

fn neighbour(value: Value<'_>) -> Result<Neighbour, Error> {
    let table = value.table(&[&["name", "side", "rect"]])?;
    Ok(Neighbour {
        name: table.require("name", Value::text)?,
        side: table.require("side", |value| value.word(ROOM_SIDES))?,
        rect: table.require("rect", Value::rect)?,
    })
}

fn text(table: Table<'_>, key: &str) -> Result<String, Error> {
    Ok(table.get(key, Value::text)?.unwrap_or_default())
}

fn editor_id(value: Value<'_>) -> Result<EditorId, Error> {
    value.text().map(EditorId::Text).or_else(|_| value.count().map(EditorId::Number))
}

fn shape(table: Table<'_>) -> Result<ThingShape, Error> {
    table.at_most_one_of(SHAPE_KEYS)?;
    let shapes = [
        table.get("rect", Value::rect)?.map(ThingShape::Rect),
        table.get("point", Value::pair)?.map(ThingShape::Point),
        table.get("polygon", Value::points)?.map(ThingShape::Polygon),
        table.get("polyline", Value::points)?.map(ThingShape::Polyline),
    ];
    shapes.into_iter().flatten().next().ok_or_else(|| {
        table.refuse("rect", "this key is missing; give it, `point`, `polygon` or `polyline`")
    })
}

fn cells(table: Table<'_>) -> Result<Option<Cells>, Error> {
    if !table.has("cells") && !table.has("cell_size") {
        return Ok(None);
    }
    let size @ Vec2 { x, y } = table.require("cell_size", Value::pair)?;
    if x.min(y) <= 0.0 {
        return Err(table.refuse("cell_size", format_args!("[{x}, {y}] must be above 0")));
    }
    Ok(Some(Cells { size, runs: table.require("cells", |value| value.list(Value::rect))? }))
}

fn properties(value: Value<'_>) -> Result<Properties, Error> {
    let entry = |(name, value): (&str, _)| {
        Ok((name.to_owned(), property(value).map_err(|error| error.under(name))?))
    };
    value.entries()?.map(entry).collect()
}

/// The parser limits the nesting, which bounds the recursion.
fn property(value: Value<'_>) -> Result<Property, Error> {
    match value.parsed() {
        DeValue::Boolean(flag) => Ok(Property::Bool(*flag)),
        DeValue::Integer(_) => value.whole(i64::MIN..=i64::MAX).map(Property::Int),
        DeValue::Float(_) => value.finite().map(Property::Float),
        DeValue::String(text) => Ok(Property::Text(text.to_string())),
        DeValue::Datetime(_) => Err(value.refuse("a property cannot be a date; put it in quotes")),
        DeValue::Array(_) => value.list(property).map(Property::List),
        DeValue::Table(_) => match reference(value) {
            Some(reference) => Ok(Property::Reference(reference)),
            None => properties(value).map(Property::Table),
        },
    }
}

/// Any table that does not have just the form of a reference is the author's own.
fn reference(value: Value<'_>) -> Option<Reference> {
    let id = editor_id(value.child("ref")?).ok()?;
    let table = value.table(&[REFERENCE_KEYS]).ok()?;
    Some(Reference { id, tag: table.tag().ok()?, room: text(table, "room").ok()? })
}
