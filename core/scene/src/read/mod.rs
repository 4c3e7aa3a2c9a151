//! The reader. It checks the form of a file; what the numbers may be is the engine's to say, so
//! it ends by building a world, and traces a refusal's key back to its line.

mod expect;
mod legend;
mod obstacles;
mod players;
mod settings;
pub(crate) mod text;
mod things;
mod value;

use std::path::{Path, PathBuf};

use surefoot::{Config, Tuning, World};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::names::Settings;
use crate::{Control, Error, Runner, Scene, limits};
pub(crate) use text::check_size;
use value::{Value, line_at, quote};

const KEYS: &[&str] = &[
    "format", "ticks", "config", "tuning", "rules", "tiles", "solid", "ladder", "sensor",
    "platform", "crate", "player", "expect", "room", "thing",
];

/// The tables that have `key`, in words, if any does.
fn homes(key: &str) -> Option<String> {
    use obstacles::{
        CRATE_KEYS, PART_KEYS, PLATFORM_KEYS, SENSOR_KEYS, SOLID_KEYS, TILES_KEYS, ZONE_KEYS,
    };
    let tables: [(&str, &[&[&str]]); 16] = [
        ("at the top of the file, before the first table", &[KEYS]),
        ("in [config]", &[Config::KEYS]),
        ("in [tuning]", &[Tuning::KEYS, settings::DERIVED_KEYS]),
        ("in [rules]", &[settings::RULES_KEYS]),
        ("in [tiles]", &[TILES_KEYS]),
        ("in [tiles.legend]", legend::KEYS),
        ("in [[solid]]", &[SOLID_KEYS]),
        ("in [[platform]]", &[SOLID_KEYS, PLATFORM_KEYS, PART_KEYS]),
        ("in [[crate]]", &[ZONE_KEYS, CRATE_KEYS]),
        ("in [[ladder]]", &[ZONE_KEYS, PART_KEYS]),
        ("in [[sensor]]", &[ZONE_KEYS, SENSOR_KEYS, PART_KEYS]),
        ("in [[player]]", &[players::KEYS]),
        ("in a player's `input`", &[players::INPUT_KEYS]),
        ("in [[expect]]", expect::KEYS),
        ("in [[room]]", &[things::ROOM_KEYS]),
        ("in [[thing]]", things::THING_KEYS),
    ];
    let found = tables.iter().filter(|(_, groups)| groups.iter().any(|keys| keys.contains(&key)));
    let homes: Vec<_> = found.map(|&(home, _)| home).collect();
    (!homes.is_empty()).then(|| homes.join(", or "))
}

impl Scene {
    /// Reads and checks a scene file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        SceneFile::open(path).map(|file| file.scene)
    }

    /// Reads and checks the text of a scene file.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        check_size(text.len() as u64)?;
        read(&text::normalise_scene(text.to_owned())).map(|(scene, _)| scene)
    }
}

/// A scene that remembers its file, so that later messages can name lines in it.
#[derive(Clone, Debug)]
pub struct SceneFile {
    /// The scene.
    pub scene: Scene,
    path: PathBuf,
    text: String,
    expectation_lines: Vec<usize>,
}

impl SceneFile {
    /// Reads and checks a scene file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let in_file = |error: Error| error.in_file(path);
        let text = text::normalise_scene(text::read(path).map_err(in_file)?);
        let (scene, expectation_lines) = read(&text).map_err(in_file)?;
        Ok(Self { scene, path: path.to_owned(), text, expectation_lines })
    }

    /// A scene that was made from `path` by other means, such as an import. It has no lines.
    pub fn converted(scene: Scene, path: impl Into<PathBuf>) -> Self {
        Self { scene, path: path.into(), text: String::new(), expectation_lines: Vec::new() }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line where the expectation with this index starts.
    pub fn expectation_line(&self, index: usize) -> Option<usize> {
        self.expectation_lines.get(index).copied()
    }

    /// Adds the file and line to an error about this scene, such as a [`Runner`]'s.
    pub fn locate(&self, error: Error) -> Error {
        match parse(&self.text) {
            Ok(root) => locate(error, &self.text, Value::new(&self.text, &root)),
            Err(_) => error,
        }
        .in_file(&self.path)
    }
}

fn parse(text: &str) -> Result<Spanned<DeValue<'_>>, Error> {
    let table = DeTable::parse(text).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        let source = quote(text.lines().nth(line - 1).unwrap_or_default().trim());
        let cause = match error.message() {
            message if message.contains("recursion") => {
                format!("nesting is deeper than the limit of {} levels", limits::NESTING)
            }
            message => format!("not valid TOML: {message}"),
        };
        let cause = if source.is_empty() { cause } else { format!("{cause}, in `{source}`") };
        Error::new(cause).on_line(line)
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

/// Gives `error` the line of its key, or of as much of the key's path as the file has.
fn locate(error: Error, text: &str, root: Value<'_>) -> Error {
    let steps = error.key().split(['.', '[', ']']).filter(|step| !step.is_empty());
    let found = steps.scan(root, |value, step| {
        *value = value.child(step)?;
        Some(value.offset())
    });
    match found.last() {
        Some(offset) => error.on_line(line_at(text, offset)),
        None => error,
    }
}

/// The scene, and the line of each of its expectations.
fn read(text: &str) -> Result<(Scene, Vec<usize>), Error> {
    let root = parse(text)?;
    let root = Value::new(text, &root);
    let scene = scene(root)?;
    scene.check().map_err(|error| locate(error, text, root))?;

    let mut last = (0, 1);
    let lines = root.table(&[KEYS])?.list("expect", |entry| {
        last = (entry.offset(), last.1 + line_at(&text[last.0..], entry.offset() - last.0) - 1);
        Ok(last.1)
    })?;
    Ok((scene, lines))
}

fn scene(root: Value<'_>) -> Result<Scene, Error> {
    // Before all else, since a newer format has keys that are unknown here.
    root.child("format").map(format).transpose().map_err(|error| error.under("format"))?;
    let table = root.table(&[KEYS])?;
    if root.entries()?.next().is_none() {
        return Err(Error::new("the scene is empty: it has no keys"));
    }

    let mut scene = Scene::default();
    table.set("config", &mut scene.config, settings::config)?;
    let classic = scene.tuning;
    table.set("tuning", &mut scene.tuning, |value| {
        settings::tuning(value, &scene.config, classic)
    })?;
    table.set("rules", &mut scene.rules, settings::rules)?;
    scene.tiles = table.get("tiles", obstacles::tiles)?;
    scene.solids = table.list("solid", obstacles::solid)?;
    scene.ladders = table.list("ladder", obstacles::ladder)?;
    scene.sensors = table.list("sensor", obstacles::sensor)?;
    scene.platforms = table.list("platform", obstacles::platform)?;
    scene.crates = table.list("crate", obstacles::loose_crate)?;
    let mut players = players::Players::new(scene.config, scene.tuning);
    scene.players = table.list("player", |value| players.read(value))?;
    scene.rooms = table.list("room", things::room)?;
    scene.things = table.list("thing", things::thing)?;

    let expectations = table.list("expect", expect::expectation)?;
    scene.ticks = table.get("ticks", tick)?.unwrap_or_else(|| {
        let inputs = scene.players.iter().flat_map(|player| match &player.control {
            Control::Script(spans) => &spans[..],
            Control::Bot(_) => &[],
        });
        let expected = expectations.iter().filter_map(expect::Entry::last_tick);
        inputs.map(|span| span.to).chain(expected).max().unwrap_or(Scene::DEFAULT_TICKS)
    });
    scene.expectations = expectations.into_iter().map(|entry| entry.within(scene.ticks)).collect();
    Ok(scene)
}

fn format(value: Value<'_>) -> Result<(), Error> {
    match value.whole(1..=u64::from(u32::MAX))? {
        ..=limits::FORMAT => Ok(()),
        format => Err(value.refuse(format_args!(
            "format {format} is newer than this release, which reads format {}",
            limits::FORMAT
        ))),
    }
}

fn tick(value: Value<'_>) -> Result<u64, Error> {
    value.whole(0..=limits::TICKS)
}

/// The ticks that `from` and `to` name, if either is there.
fn span(table: value::Table<'_>) -> Result<Option<(u64, u64)>, Error> {
    Ok(match (table.get("from", tick)?, table.get("to", tick)?) {
        (Some(from), to) => Some((from, to.unwrap_or(from))),
        (None, to) => to.map(|to| (1, to)),
    })
}

impl Scene {
    /// Whether a world can be built from it, and its expectations are about things that exist.
    pub fn check(&self) -> Result<(), Error> {
        Runner::<World>::new(self)?;
        crate::Judge::new(self).map(drop)
    }
}
