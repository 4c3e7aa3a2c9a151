//! `[config]` and `[tuning]`.

use surefoot::{Config, Tuning, limits};

use super::value::{Table, Value};
use crate::names::{PLATFORM_JUMPS, PRESETS, SLOPE_SPEEDS, Setting, Settings};
use crate::{Error, Rules};

/// The keys of a tuning that set others.
pub(super) const DERIVED_KEYS: &[&str] = &["preset", "jump_height", "jump_ticks"];

pub(super) fn config(value: Value<'_>) -> Result<Config, Error> {
    overriding(value.table(&[Config::KEYS])?, Config::default())
}

/// `base`, or the preset that the table names, with the table's keys in place of its own.
pub(super) fn tuning(value: Value<'_>, config: &Config, mut base: Tuning) -> Result<Tuning, Error> {
    let table = value.table(&[Tuning::KEYS, DERIVED_KEYS])?;
    table.set("preset", &mut base, |value| value.word(PRESETS))?;
    if table.has("jump_height") || table.has("jump_ticks") {
        let height = table.require("jump_height", Value::number)?;
        let ticks = table.require("jump_ticks", |value| value.whole(1..=limits::TICKS))?;
        table.at_most_one_of(&["jump_height", "gravity"])?;
        table.at_most_one_of(&["jump_height", "jump_speed"])?;
        base = base.with_jump_in(config, height, ticks);
        if height <= 0.0 || base.jump_speed > limits::SPEED {
            let cause = format!("no jump rises {height} px in {ticks} ticks");
            return Err(table.refuse("jump_height", cause));
        }
    }
    overriding(table, base)
}

fn overriding<S: Settings>(table: Table<'_>, mut settings: S) -> Result<S, Error> {
    for (key, field) in S::KEYS.iter().zip(settings.fields()) {
        match field {
            Setting::Number(field) => table.set(key, field, Value::number),
            Setting::OptionalNumber(field) => {
                table.set(key, field, |v| v.unless_off(Value::number))
            }
            Setting::OptionalPair(field) => table.set(key, field, |v| v.unless_off(Value::pair)),
            Setting::Count(field) => table.set(key, field, Value::count),
            Setting::Flag(field) => table.set(key, field, Value::flag),
            Setting::SlopeSpeed(field) => table.set(key, field, |v| v.word(SLOPE_SPEEDS)),
            Setting::PlatformJump(field) => table.set(key, field, |v| v.word(PLATFORM_JUMPS)),
        }?;
    }
    Ok(settings)
}

pub(super) const RULES_KEYS: &[&str] = &["coin", "stomp", "patrol"];

pub(super) fn rules(value: Value<'_>) -> Result<Rules, Error> {
    let table = value.table(&[RULES_KEYS])?;
    Ok(Rules {
        coin: table.get("coin", Value::bits)?,
        stomp: table.get("stomp", Value::number)?,
        patrol: table.get("patrol", Value::bits)?,
    })
}
