//! `[tiles.legend]`.

use surefoot::{TileKind, TileRole};

use super::obstacles::{SOLID_KEYS, outline, surface};
use super::value::{Table, Value};
use crate::{Error, Tile};

pub(super) const KEYS: &[&[&str]] = &[SOLID_KEYS, &["sensor", "kills", "ladder"]];

/// The engine numbers kinds from 1 to 255, and the built-in ones come first.
const MAX_ENTRIES: usize = 256 - Tile::ALL.len();

/// In the order of their characters.
pub(super) fn legend(value: Value<'_>) -> Result<Vec<(char, TileKind)>, Error> {
    let mut legend = Vec::new();
    for (key, entry) in value.entries()? {
        let read = || Ok((symbol(key).map_err(|cause| entry.refuse(cause))?, kind(entry)?));
        legend.push(read().map_err(|error: Error| error.under(format_args!("{key:?}")))?);
    }
    if legend.len() > MAX_ENTRIES {
        let count = legend.len();
        return Err(value.refuse(format!("{count} kinds are over the limit of {MAX_ENTRIES}")));
    }
    legend.sort_by_key(|entry| entry.0);
    Ok(legend)
}

fn symbol(key: &str) -> Result<char, &'static str> {
    match key.parse() {
        Err(_) => Err("a key of the legend is one character"),
        Ok(symbol) if Tile::from_symbol(symbol).is_some() => {
            Err("this character is a tile already")
        }
        Ok(symbol) if symbol.is_whitespace() || symbol.is_control() => {
            Err("this character cannot be seen in a row")
        }
        Ok(symbol) => Ok(symbol),
    }
}

fn kind(value: Value<'_>) -> Result<TileKind, Error> {
    let table = value.table(KEYS)?;
    let is_shaped = table.has("rect") || table.has("polygon");
    let kind = TileKind::full(surface(table)?).with_role(role(table)?).with_tag(table.tag()?);
    let unused = ["one_way", "conveyor", "grip", "bounce"].into_iter().find(|key| table.has(key));
    match unused.filter(|_| kind.role != TileRole::Solid) {
        Some(key) => Err(table.refuse(key, "a sensor or a ladder has no surface")),
        None => Ok(kind.with_outline(is_shaped.then(|| outline(table)).transpose()?)),
    }
}

/// `kills` alone makes a sensor.
fn role(table: Table<'_>) -> Result<TileRole, Error> {
    let kills = table.get("kills", Value::flag)?.unwrap_or(false);
    let sensor = table.get("sensor", Value::flag)?.unwrap_or(kills);
    match (table.get("ladder", Value::flag)?.unwrap_or(false), sensor, kills) {
        (true, true, _) => Err(table.refuse("ladder", "a tile is a ladder or a sensor, not both")),
        (_, false, true) => Err(table.refuse("kills", "only a sensor kills")),
        (true, ..) => Ok(TileRole::Ladder),
        (_, true, true) => Ok(TileRole::Deadly),
        (_, true, false) => Ok(TileRole::Sensor),
        _ => Ok(TileRole::Solid),
    }
}
