//! `[[player]]`.

use std::collections::HashMap;
use std::sync::Arc;

use surefoot::{Buttons, Config, Tuning};

use super::value::Value;
use super::{settings, span};
use crate::names::{BUTTONS, SHAPES};
use crate::{Control, Error, InputSpan, Player};

pub(super) const KEYS: &[&str] = &[
    "position",
    "size",
    "shape",
    "tuning",
    "mask",
    "layers",
    "senses",
    "watches_ledges",
    "solid",
    "input",
    "bot",
    "respawn",
    "tag",
];
pub(super) const INPUT_KEYS: &[&str] =
    &["from", "to", "hold", "velocity", "impulse", "stick", "set_velocity"];

/// Reads players. Those with equal tunings share one, as they would in a game.
pub(super) struct Players {
    config: Config,
    base: Tuning,
    /// By their `Debug` text, since floats have no hash.
    tunings: HashMap<String, Arc<Tuning>>,
}

impl Players {
    pub fn new(config: Config, base: Tuning) -> Self {
        Self { config, base, tunings: HashMap::new() }
    }

    pub fn read(&mut self, value: Value<'_>) -> Result<Player, Error> {
        let table = value.table(&[KEYS])?;
        let mut player = Player::new(table.require("position", Value::pair)?);
        table.set("size", &mut player.size, Value::pair)?;
        table.set("shape", &mut player.shape, |value| value.word(SHAPES))?;
        table.set("mask", &mut player.mask, Value::count)?;
        table.set("layers", &mut player.layers, Value::count)?;
        table.set("senses", &mut player.senses, Value::count)?;
        table.set("watches_ledges", &mut player.watches_ledges, Value::flag)?;
        table.set("solid", &mut player.solid, Value::flag)?;
        table.set("respawn", &mut player.respawn, Value::flag)?;
        player.tag = table.tag()?;
        player.tuning = table.get("tuning", |value| self.tuning(value))?;

        table.at_most_one_of(&["input", "bot"])?;
        table.set("input", &mut player.control, |value| value.list(input).map(Control::Script))?;
        table.set("bot", &mut player.control, |value| value.bits().map(Control::Bot))?;
        Ok(player)
    }

    fn tuning(&mut self, value: Value<'_>) -> Result<Arc<Tuning>, Error> {
        let tuning = settings::tuning(value, &self.config, self.base)?;
        Ok(self.tunings.entry(format!("{tuning:?}")).or_insert_with(|| Arc::new(tuning)).clone())
    }
}

fn input(value: Value<'_>) -> Result<InputSpan, Error> {
    let table = value.table(&[INPUT_KEYS])?;
    let (from, to) = span(table)?.ok_or_else(|| table.refuse("from", "this key is missing"))?;
    let buttons = table.list("hold", |value| value.word(BUTTONS))?;
    Ok(InputSpan {
        from,
        to,
        hold: buttons.into_iter().fold(Buttons::NONE, |held, button| held | button),
        velocity: table.get("velocity", Value::pair)?,
        impulse: table.get("impulse", Value::pair)?,
        stick: table.get("stick", Value::pair)?,
        set_velocity: table.get("set_velocity", Value::pair)?,
    })
}
