//! The writer. It leaves out every key that has its default.

mod things;
mod toml;

use std::fmt;
use std::path::Path;

use surefoot::{
    Buttons, Config, CrateDef, Motion, ObstacleId, OnBlocked, Outline, PathMode, Rotation, Side,
    Surface, TileKind, TileRole, Tuning, Vec2, ZoneDef,
};
use toml_writer::{TomlStringBuilder, TomlWrite, WriteTomlValue};

use self::toml::{InlineTable, Lines, Pair, Toml, entries, key, key_if, pair, table};
use crate::names::{self, Setting, Settings, Words};
use crate::{
    Check, Control, Error, EventFilter, Expectation, InputSpan, Platform, Player, Rules, Scene,
    Subject, Tiles, limits,
};

impl Scene {
    /// The text of a scene file. If the scene passes [`check`](Self::check), it reads back equal,
    /// but for the order of an expectation's checks.
    pub fn to_toml(&self) -> String {
        let mut text = String::new();
        scene(&mut text, self).expect("writing to a string cannot fail");
        text
    }

    /// Writes a scene file. An old file at `path` is replaced whole, or else left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, text) = (path.as_ref(), self.to_toml());
        crate::read::check_size(text.len() as u64).map_err(|error| error.in_file(path))?;
        crate::write_file(path, text.as_bytes())
    }
}

fn scene(f: &mut String, scene: &Scene) -> fmt::Result {
    key(f, "format", limits::FORMAT)?;
    key(f, "ticks", scene.ticks)?;
    let config = differences(scene.config, Config::default());
    let tuning = tuning_keys(scene.tuning, Tuning::default());
    let Rules { coin, stomp, patrol } = scene.rules;
    let tag_key = |name, tag: Option<u64>| tag.map(|tag| pair(name, tag.cast_signed()));
    let rules =
        [tag_key("coin", coin), stomp.map(|it| pair("stomp", Toml(it))), tag_key("patrol", patrol)];
    let rules = rules.into_iter().flatten().collect();
    for (name, keys) in [("config", config), ("tuning", tuning), ("rules", rules)] {
        if !keys.is_empty() {
            table(f, name)?;
            keys.iter().try_for_each(|(name, value)| key(f, name, value))?;
        }
    }
    scene.tiles.iter().try_for_each(|map| tiles(f, map))?;
    entries(f, "solid", &scene.solids, |f, def| solid(f, &def.outline, def.surface, def.tag))?;
    entries(f, "ladder", &scene.ladders, zone)?;
    entries(f, "sensor", &scene.sensors, |f, def| {
        zone(f, def)?;
        key_if(f, def.kills, "kills", true)
    })?;
    entries(f, "platform", &scene.platforms, platform)?;
    entries(f, "crate", &scene.crates, loose_crate)?;
    entries(f, "player", &scene.players, |f, entry| player(f, entry, scene.tuning))?;
    entries(f, "expect", &scene.expectations, expectation)?;
    entries(f, "room", &scene.rooms, things::room)?;
    entries(f, "thing", &scene.things, things::thing)
}

fn tag(f: &mut String, tag: u64) -> fmt::Result {
    key_if(f, tag != 0, "tag", tag.cast_signed())
}

/// A choice that has no word gets one that the reader refuses.
fn word<T: PartialEq>(words: Words<T>, choice: T) -> &'static str {
    words.iter().find(|(_, meaning)| *meaning == choice).map_or("?", |(word, _)| word)
}

impl WriteTomlValue for Toml<Setting<'_>> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, f: &mut W) -> fmt::Result {
        match &self.0 {
            Setting::Number(number) => f.value(Toml(**number)),
            Setting::OptionalNumber(Some(number)) => f.value(Toml(*number)),
            Setting::OptionalPair(Some(pair)) => f.value(Toml(*pair)),
            Setting::OptionalNumber(None) | Setting::OptionalPair(None) => f.value(false),
            Setting::Count(count) => f.value(**count),
            Setting::Flag(flag) => f.value(**flag),
            Setting::SlopeSpeed(choice) => f.value(word(names::SLOPE_SPEEDS, **choice)),
            Setting::PlatformJump(choice) => f.value(word(names::PLATFORM_JUMPS, **choice)),
        }
    }
}

/// The key and value of each field that is not as in `base`.
fn differences<S: Settings>(mut settings: S, mut base: S) -> Vec<Pair> {
    let fields = S::KEYS.iter().zip(settings.fields().zip(base.fields()));
    let changed = fields.filter(|(_, (field, base))| field != base);
    changed.map(|(key, (field, _))| pair(key, Toml(field))).collect()
}

/// The fewest keys that make `tuning`, from `base` or from a preset.
fn tuning_keys(tuning: Tuning, base: Tuning) -> Vec<Pair> {
    names::PRESETS.iter().fold(differences(tuning, base), |fewest, &(name, preset)| {
        let keys = [vec![pair("preset", name)], differences(tuning, preset)].concat();
        if keys.len() < fewest.len() { keys } else { fewest }
    })
}

fn tiles(f: &mut String, tiles: &Tiles) -> fmt::Result {
    table(f, "tiles")?;
    let is_square = tiles.size.x == tiles.size.y;
    key_if(f, is_square, "size", Toml(tiles.size.x))?;
    key_if(f, !is_square, "size", Toml(tiles.size))?;
    key_if(f, tiles.origin != Vec2::ZERO, "origin", Toml(tiles.origin))?;
    let mut rows = String::new();
    for row in tiles.cells.chunks(tiles.columns.max(1)) {
        rows.extend(row.iter().map(|&tile| tiles.symbol(tile)).chain(['\n']));
    }
    // A literal string shows the backslash of a slope as one character, so the columns line up.
    let rows = TomlStringBuilder::new(&rows);
    key(f, "rows", rows.as_ml_literal().unwrap_or_else(|| rows.as_default()))?;
    if !tiles.legend.is_empty() {
        f.push_str("\n[tiles.legend]\n");
    }
    tiles.legend.iter().try_for_each(|(symbol, kind)| key(f, &symbol.to_string(), tile_kind(kind)))
}

fn tile_kind(kind: &TileKind) -> InlineTable {
    let mut keys: Vec<_> = kind.outline.iter().map(outline_key).collect();
    let is_solid = kind.role == TileRole::Solid;
    keys.extend(surface_keys(if is_solid {
        kind.surface
    } else {
        Surface::SOLID.with_layers(kind.surface.layers)
    }));
    let roles = [
        ("ladder", kind.role == TileRole::Ladder),
        ("sensor", kind.role.is_sensor()),
        ("kills", kind.role == TileRole::Deadly),
    ];
    keys.extend(roles.into_iter().filter(|role| role.1).map(|(name, on)| pair(name, on)));
    keys.extend((kind.tag != 0).then(|| pair("tag", kind.tag.cast_signed())));
    InlineTable(keys)
}

fn solid(f: &mut String, outline: &Outline, surface: Surface, own_tag: u64) -> fmt::Result {
    let mut keys = std::iter::once(outline_key(outline)).chain(surface_keys(surface));
    keys.try_for_each(|(name, value)| key(f, &name, value))?;
    tag(f, own_tag)
}

fn outline_key(outline: &Outline) -> Pair {
    match outline {
        Outline::Rect(rect) => pair("rect", Toml(*rect)),
        Outline::Polygon(corners) => pair("polygon", Toml(&corners[..])),
        other => pair("outline", format!("{other:?}")),
    }
}

fn surface_keys(surface: Surface) -> impl Iterator<Item = Pair> {
    let (Surface { one_way, face, layers, conveyor, grip, bounce, .. }, default) =
        (surface, Surface::default());
    let keys = [
        one_way.then(|| {
            if face == Side::Top { pair("one_way", true) } else { pair("one_way", face.name()) }
        }),
        (layers != default.layers).then(|| pair("layers", layers)),
        (conveyor != default.conveyor).then(|| pair("conveyor", Toml(conveyor))),
        (grip != default.grip).then(|| pair("grip", Toml(grip))),
        (bounce != default.bounce).then(|| pair("bounce", Toml(bounce))),
    ];
    keys.into_iter().flatten()
}

fn platform(f: &mut String, Platform { def, appear }: &Platform) -> fmt::Result {
    solid(f, &def.outline, def.surface, def.tag)?;
    match &def.motion {
        &Motion::Velocity(velocity) => {
            key_if(f, velocity != Vec2::ZERO, "velocity", Toml(velocity))?;
        }
        &Motion::Target(target) => key(f, "target", Toml(target))?,
        Motion::Path { points, speed, mode, flow, ease, wait, .. } => {
            key(f, "path", Toml(&points[..]))?;
            key(f, "speed", Toml(*speed))?;
            key_if(f, *mode != PathMode::default(), "mode", word(names::PATH_MODES, *mode))?;
            key_if(f, *flow, "flow", flow)?;
            key_if(f, *ease, "ease", ease)?;
            key_if(f, *wait != 0, "wait", wait)?;
        }
        other => key(f, "motion", format!("{other:?}"))?,
    }
    def.pivot.map_or(Ok(()), |pivot| key(f, "pivot", Toml(pivot)))?;
    key_if(f, def.angle != 0.0, "angle", Toml(def.angle))?;
    match def.rotation {
        Rotation::Spin(speed) => key_if(f, speed != 0.0, "spin", Toml(speed))?,
        Rotation::Swing { degrees, ticks } => {
            key(f, "swing", Toml(Vec2::new(degrees, ticks as f32)))?
        }
        other => key(f, "rotation", format!("{other:?}"))?,
    }
    parent(f, def.parent)?;
    key_if(f, def.upright && def.parent.is_some(), "upright", true)?;
    let on_blocked = word(names::ON_BLOCKED, def.on_blocked);
    key_if(f, def.on_blocked != OnBlocked::default(), "on_blocked", on_blocked)?;
    key_if(f, !def.blocking, "blocking", def.blocking)?;
    key_if(f, *appear != 0, "appear", appear)
}

fn parent(f: &mut String, parent: Option<ObstacleId>) -> fmt::Result {
    parent.map_or(Ok(()), |id| key(f, "parent", id.index() as u64))
}

fn zone(f: &mut String, def: &ZoneDef) -> fmt::Result {
    key(f, "rect", Toml(def.rect))?;
    parent(f, def.parent)?;
    key_if(f, def.layers != ZoneDef::new(def.rect).layers, "layers", def.layers)?;
    tag(f, def.tag)
}

fn loose_crate(f: &mut String, def: &CrateDef) -> fmt::Result {
    let default = CrateDef::new(def.rect);
    key(f, "rect", Toml(def.rect))?;
    key_if(f, def.layers != default.layers, "layers", def.layers)?;
    key_if(f, def.mask != default.mask, "mask", def.mask)?;
    key_if(f, def.velocity != default.velocity, "velocity", Toml(def.velocity))?;
    tag(f, def.tag)
}

fn player(f: &mut String, player: &Player, base: Tuning) -> fmt::Result {
    let default = Player::new(player.position);
    key(f, "position", Toml(player.position))?;
    key_if(f, player.size != default.size, "size", Toml(player.size))?;
    key_if(f, player.shape != default.shape, "shape", word(names::SHAPES, player.shape))?;
    key_if(f, player.mask != default.mask, "mask", player.mask)?;
    key_if(f, player.layers != default.layers, "layers", player.layers)?;
    key_if(f, player.senses != default.senses, "senses", player.senses)?;
    key_if(f, player.watches_ledges, "watches_ledges", true)?;
    key_if(f, player.solid, "solid", true)?;
    key_if(f, player.respawn, "respawn", player.respawn)?;
    tag(f, player.tag)?;
    if let Some(tuning) = &player.tuning {
        key(f, "tuning", InlineTable(tuning_keys(**tuning, base)))?;
    }
    match &player.control {
        Control::Bot(seed) => key(f, "bot", seed.cast_signed()),
        Control::Script(spans) => {
            let spans: Vec<_> = spans.iter().map(input_span).collect();
            key_if(f, !spans.is_empty(), "input", Lines(&spans))
        }
    }
}

fn input_span(span: &InputSpan) -> InlineTable {
    let &InputSpan { from, to, hold, velocity, impulse, stick, set_velocity } = span;
    let held = names::BUTTONS.iter().filter(|(_, button)| hold.contains(*button));
    let held: Vec<_> = held.map(|&(name, _)| name).collect();
    let keys = [
        Some(pair("from", from)),
        (to != from).then(|| pair("to", to)),
        (hold != Buttons::NONE).then(|| pair("hold", held)),
        velocity.map(|velocity| pair("velocity", Toml(velocity))),
        impulse.map(|impulse| pair("impulse", Toml(impulse))),
        stick.map(|stick| pair("stick", Toml(stick))),
        set_velocity.map(|velocity| pair("set_velocity", Toml(velocity))),
    ];
    InlineTable(keys.into_iter().flatten().collect())
}

fn expectation(f: &mut String, expectation: &Expectation) -> fmt::Result {
    let Expectation { from, to, subject, ref checks, events } = *expectation;
    key_if(f, from == to, "tick", from)?;
    key_if(f, from != to, "from", from)?;
    key_if(f, from != to, "to", to)?;
    key_if(f, subject != Subject::Player(0), subject.key(), subject.index() as u64)?;
    checks.iter().try_for_each(|check| {
        let name = check.key();
        match *check {
            Check::Within(_, low, high) if low == high => key(f, name, Toml(low)),
            Check::Within(_, low, high) => key(f, name, [low, high].map(Toml)),
            Check::Alive(flag) | Check::Grounded(flag) | Check::Still(flag) => key(f, name, flag),
            Check::State(state) => key(f, name, state.name()),
            Check::Event(kind) | Check::NoEvent(kind) => key(f, name, kind.name()),
        }
    })?;
    let EventFilter { side, speed, tile, other_player } = events;
    let range = |[low, high]: [f64; 2]| match low == high {
        true => pair("speed", Toml(low)),
        false => pair("speed", [low, high].map(Toml)),
    };
    let keys = [
        side.map(|side| pair("side", side.name())),
        speed.map(range),
        tile.map(|tile| pair("tile", tile)),
        other_player.map(|index| pair("other_player", index as u64)),
    ];
    keys.iter().flatten().try_for_each(|(name, value)| key(f, name, value))
}
