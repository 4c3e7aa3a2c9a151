//! The writer. It leaves out every key that has its default.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use surefoot::{
    Buttons, Config, CrateDef, Motion, OnBlocked, Outline, PathMode, Rect, Surface, Tuning, Vec2,
    ZoneDef,
};

use crate::names::{self, Setting, Settings, Words};
use crate::{
    Check, Control, Error, Expectation, InputSpan, Platform, Player, Scene, Subject, Tiles, limits,
};

impl Scene {
    /// The text of a scene file. If the scene passes [`check`](Self::check), it reads back equal,
    /// but for tags and the order of an expectation's checks.
    pub fn to_toml(&self) -> String {
        Toml(self).to_string()
    }

    /// Writes a scene file. An old file at `path` is replaced whole, or else left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, text) = (path.as_ref(), self.to_toml());
        crate::read::check_size(text.len() as u64).map_err(|error| error.in_file(path))?;
        crate::write_file(path, text.as_bytes())
    }
}

/// A value as TOML.
struct Toml<T>(T);

impl Display for Toml<f32> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // A subpixel count prints in full, as in the trace; 0.1 stays 0.1.
        let is_on_grid = (self.0 * 256.0).fract() == 0.0;
        if is_on_grid { f64::from(self.0).fmt(f) } else { self.0.fmt(f) }
    }
}

impl Display for Toml<Vec2> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", Toml(self.0.x), Toml(self.0.y))
    }
}

impl Display for Toml<Rect> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        list(f, [self.0.x, self.0.y, self.0.w, self.0.h].map(Toml))
    }
}

impl Display for Toml<&[Vec2]> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        list(f, self.0.iter().copied().map(Toml))
    }
}

impl Display for Toml<&str> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0)
    }
}

impl Display for Toml<&InputSpan> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let InputSpan { from, to, hold, velocity, impulse } = *self.0;
        write!(f, "{{ from = {from}")?;
        if to != from {
            write!(f, ", to = {to}")?;
        }
        if hold != Buttons::NONE {
            f.write_str(", hold = ")?;
            let held = names::BUTTONS.iter().filter(|(_, button)| hold.contains(*button));
            list(f, held.map(|&(name, _)| Toml(name)))?;
        }
        for (key, vector) in [("velocity", velocity), ("impulse", impulse)] {
            if let Some(vector) = vector {
                write!(f, ", {key} = {}", Toml(vector))?;
            }
        }
        f.write_str(" }")
    }
}

impl Display for Toml<Setting<'_>> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Setting::Number(number) => Toml(**number).fmt(f),
            Setting::OptionalNumber(Some(number)) => Toml(*number).fmt(f),
            Setting::OptionalPair(Some(pair)) => Toml(*pair).fmt(f),
            Setting::OptionalNumber(None) | Setting::OptionalPair(None) => false.fmt(f),
            Setting::Count(count) => count.fmt(f),
            Setting::Flag(flag) => flag.fmt(f),
            Setting::SlopeSpeed(choice) => word(names::SLOPE_SPEEDS, **choice).fmt(f),
            Setting::PlatformJump(choice) => word(names::PLATFORM_JUMPS, **choice).fmt(f),
        }
    }
}

impl Display for Toml<&Scene> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let scene = self.0;
        writeln!(f, "format = {}\nticks = {}", limits::FORMAT, scene.ticks)?;
        let config = differences(scene.config, Config::default());
        let tuning = tuning_keys(scene.tuning, Tuning::default());
        for (name, keys) in [("config", config), ("tuning", tuning)] {
            if !keys.is_empty() {
                writeln!(f, "\n[{name}]\n{}", keys.join("\n"))?;
            }
        }
        scene.tiles.iter().try_for_each(|map| tiles(f, map))?;
        entries(f, "solid", &scene.solids, |f, def| solid(f, &def.outline, def.surface))?;
        entries(f, "ladder", &scene.ladders, zone)?;
        entries(f, "sensor", &scene.sensors, zone)?;
        entries(f, "platform", &scene.platforms, platform)?;
        entries(f, "crate", &scene.crates, loose_crate)?;
        entries(f, "player", &scene.players, |f, entry| player(f, entry, scene.tuning))?;
        entries(f, "expect", &scene.expectations, expectation)
    }
}

fn list(f: &mut Formatter<'_>, items: impl IntoIterator<Item = impl Display>) -> fmt::Result {
    f.write_str("[")?;
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    f.write_str("]")
}

/// A choice that has no word gets one that the reader refuses.
fn word<T: PartialEq>(words: Words<T>, choice: T) -> Toml<&'static str> {
    Toml(words.iter().find(|(_, meaning)| *meaning == choice).map_or("?", |(word, _)| word))
}

fn key(f: &mut Formatter<'_>, key: &str, value: impl Display) -> fmt::Result {
    writeln!(f, "{key} = {value}")
}

fn key_if(f: &mut Formatter<'_>, wanted: bool, name: &str, value: impl Display) -> fmt::Result {
    if wanted { key(f, name, value) } else { Ok(()) }
}

fn entries<T>(
    f: &mut Formatter<'_>,
    name: &str,
    entries: &[T],
    keys: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    entries.iter().try_for_each(|entry| writeln!(f, "\n[[{name}]]").and_then(|()| keys(f, entry)))
}

/// `key = value` for each field that is not as in `base`.
fn differences<S: Settings>(mut settings: S, mut base: S) -> Vec<String> {
    let fields = S::KEYS.iter().zip(settings.fields().zip(base.fields()));
    let changed = fields.filter(|(_, (field, base))| field != base);
    changed.map(|(key, (field, _))| format!("{key} = {}", Toml(field))).collect()
}

/// The fewest keys that make `tuning`, from `base` or from a preset.
fn tuning_keys(tuning: Tuning, base: Tuning) -> Vec<String> {
    names::PRESETS.iter().fold(differences(tuning, base), |fewest, &(name, preset)| {
        let keys = [vec![format!("preset = {}", Toml(name))], differences(tuning, preset)].concat();
        if keys.len() < fewest.len() { keys } else { fewest }
    })
}

fn tiles(f: &mut Formatter<'_>, tiles: &Tiles) -> fmt::Result {
    writeln!(f, "\n[tiles]")?;
    let is_square = tiles.size.x == tiles.size.y;
    key_if(f, is_square, "size", Toml(tiles.size.x))?;
    key_if(f, !is_square, "size", Toml(tiles.size))?;
    key_if(f, tiles.origin != Vec2::ZERO, "origin", Toml(tiles.origin))?;
    writeln!(f, "rows = '''")?;
    for row in tiles.cells.chunks(tiles.columns.max(1)) {
        writeln!(f, "{}", row.iter().map(|tile| tile.symbol()).collect::<String>())?;
    }
    writeln!(f, "'''")
}

fn solid(f: &mut Formatter<'_>, outline: &Outline, surface: Surface) -> fmt::Result {
    match outline {
        Outline::Rect(rect) => key(f, "rect", Toml(*rect))?,
        Outline::Polygon(corners) => key(f, "polygon", Toml(&corners[..]))?,
        other => key(f, "outline", Toml(&*format!("{other:?}")))?,
    }
    let default = Surface::default();
    key_if(f, surface.one_way != default.one_way, "one_way", surface.one_way)?;
    key_if(f, surface.layers != default.layers, "layers", surface.layers)?;
    key_if(f, surface.conveyor != default.conveyor, "conveyor", Toml(surface.conveyor))?;
    key_if(f, surface.grip != default.grip, "grip", Toml(surface.grip))
}

fn platform(f: &mut Formatter<'_>, Platform { def, appear }: &Platform) -> fmt::Result {
    solid(f, &def.outline, def.surface)?;
    match &def.motion {
        &Motion::Velocity(velocity) => {
            key_if(f, velocity != Vec2::ZERO, "velocity", Toml(velocity))?;
        }
        &Motion::Target(target) => key(f, "target", Toml(target))?,
        Motion::Path { points, speed, mode, .. } => {
            key(f, "path", Toml(&points[..]))?;
            key(f, "speed", Toml(*speed))?;
            key_if(f, *mode != PathMode::default(), "mode", word(names::PATH_MODES, *mode))?;
        }
        other => key(f, "motion", Toml(&*format!("{other:?}")))?,
    }
    let on_blocked = word(names::ON_BLOCKED, def.on_blocked);
    key_if(f, def.on_blocked != OnBlocked::default(), "on_blocked", on_blocked)?;
    key_if(f, !def.blocking, "blocking", def.blocking)?;
    key_if(f, *appear != 0, "appear", appear)
}

fn zone(f: &mut Formatter<'_>, def: &ZoneDef) -> fmt::Result {
    key(f, "rect", Toml(def.rect))?;
    key_if(f, def.layers != ZoneDef::new(def.rect).layers, "layers", def.layers)
}

fn loose_crate(f: &mut Formatter<'_>, def: &CrateDef) -> fmt::Result {
    let default = CrateDef::new(def.rect);
    key(f, "rect", Toml(def.rect))?;
    key_if(f, def.layers != default.layers, "layers", def.layers)?;
    key_if(f, def.mask != default.mask, "mask", def.mask)
}

fn player(f: &mut Formatter<'_>, player: &Player, base: Tuning) -> fmt::Result {
    let default = Player::new(player.position);
    key(f, "position", Toml(player.position))?;
    key_if(f, player.size != default.size, "size", Toml(player.size))?;
    key_if(f, player.shape != default.shape, "shape", word(names::SHAPES, player.shape))?;
    key_if(f, player.mask != default.mask, "mask", player.mask)?;
    key_if(f, player.respawn, "respawn", player.respawn)?;
    if let Some(tuning) = &player.tuning {
        writeln!(f, "tuning = {{ {} }}", tuning_keys(**tuning, base).join(", "))?;
    }
    match &player.control {
        Control::Bot(seed) => key(f, "bot", seed.cast_signed()),
        Control::Script(spans) => match &spans[..] {
            [] => Ok(()),
            [span] => writeln!(f, "input = [{}]", Toml(span)),
            spans => {
                writeln!(f, "input = [")?;
                spans.iter().try_for_each(|span| writeln!(f, "  {},", Toml(span)))?;
                writeln!(f, "]")
            }
        },
    }
}

fn expectation(f: &mut Formatter<'_>, expectation: &Expectation) -> fmt::Result {
    let Expectation { from, to, subject, ref checks } = *expectation;
    key_if(f, from == to, "tick", from)?;
    key_if(f, from != to, "from", from)?;
    key_if(f, from != to, "to", to)?;
    key_if(f, subject != Subject::Player(0), subject.key(), subject.index())?;
    checks.iter().try_for_each(|check| {
        let name = check.key();
        match *check {
            Check::Within(_, low, high) if low == high => key(f, name, low),
            Check::Within(_, low, high) => key(f, name, format_args!("[{low}, {high}]")),
            Check::Alive(flag) | Check::Grounded(flag) | Check::Still(flag) => key(f, name, flag),
            Check::State(state) => key(f, name, Toml(state.name())),
            Check::Event(kind) | Check::NoEvent(kind) => key(f, name, Toml(kind.name())),
        }
    })
}
