//! `[[thing]]` and `[[room]]`.

use std::fmt;

use surefoot::Vec2;
use toml_writer::{TomlWrite, WriteTomlValue};

use super::toml::{InlineTable, Lines, Text, Toml, key, key_if, pair};
use super::{tag, word};
use crate::names::ROOM_SIDES;
use crate::{EditorId, Neighbour, Properties, Property, Reference, Room, Thing, ThingShape};

pub(super) fn thing(f: &mut String, thing: &Thing) -> fmt::Result {
    text(f, "class", &thing.class)?;
    let groups: Vec<_> = thing.groups.iter().map(|group| Text(group)).collect();
    key_if(f, !groups.is_empty(), "groups", groups)?;
    text(f, "name", &thing.name)?;
    text(f, "layer", &thing.layer)?;
    text(f, "room", &thing.room)?;
    thing.id.iter().try_for_each(|id| key(f, "id", Toml(id)))?;
    tag(f, thing.tag)?;
    thing.tile.iter().try_for_each(|tile| key(f, "tile", tile))?;
    match &thing.shape {
        ThingShape::Point(point) => key(f, "point", Toml(*point)),
        ThingShape::Rect(rect) => key(f, "rect", Toml(*rect)),
        ThingShape::Polygon(points) => key(f, "polygon", Toml(&points[..])),
        ThingShape::Polyline(points) => key(f, "polyline", Toml(&points[..])),
    }?;
    if let Some(cells) = &thing.cells {
        key(f, "cell_size", Toml(cells.size))?;
        key(f, "cells", cells.runs.iter().copied().map(Toml).collect::<Vec<_>>())?;
    }
    key_if(f, !thing.properties.is_empty(), "properties", Toml(&thing.properties))
}

pub(super) fn room(f: &mut String, room: &Room) -> fmt::Result {
    text(f, "name", &room.name)?;
    text(f, "class", &room.class)?;
    key(f, "rect", Toml(room.rect))?;
    key_if(f, room.place != Vec2::ZERO, "place", Toml(room.place))?;
    key_if(f, room.depth != 0, "depth", room.depth)?;
    let neighbour = |Neighbour { name, side, rect }: &Neighbour| {
        let side = pair("side", word(ROOM_SIDES, *side));
        InlineTable(vec![pair("name", Text(name)), side, pair("rect", Toml(*rect))])
    };
    let neighbours: Vec<_> = room.neighbours.iter().map(neighbour).collect();
    key_if(f, !neighbours.is_empty(), "neighbours", Lines(&neighbours))?;
    key_if(f, !room.properties.is_empty(), "properties", Toml(&room.properties))
}

fn text(f: &mut String, name: &str, value: &str) -> fmt::Result {
    key_if(f, !value.is_empty(), name, Text(value))
}

impl WriteTomlValue for Toml<&EditorId> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        match self.0 {
            EditorId::Number(number) => f.value(number),
            EditorId::Text(text) => f.value(Text(text)),
        }
    }
}

impl WriteTomlValue for Toml<&Properties> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        f.value(InlineTable(self.0.iter().map(|(name, value)| pair(name, Toml(value))).collect()))
    }
}

impl WriteTomlValue for Toml<&Property> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        match self.0 {
            Property::Bool(flag) => f.value(flag),
            Property::Int(number) => f.value(number),
            Property::Float(number) => f.value(number),
            Property::Text(text) => f.value(Text(text)),
            Property::List(items) => f.value(items.iter().map(Toml).collect::<Vec<_>>()),
            Property::Table(members) => f.value(Toml(members)),
            Property::Reference(Reference { id, tag, room }) => {
                let keys = [
                    Some(pair("ref", Toml(id))),
                    (*tag != 0).then(|| pair("tag", tag.cast_signed())),
                    (!room.is_empty()).then(|| pair("room", Text(room))),
                ];
                f.value(InlineTable(keys.into_iter().flatten().collect()))
            }
        }
    }
}
