//! What the caller decides about an import.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use surefoot::Vec2;

use super::level::{Layer, Object};
use crate::Error;

/// How to import a level. By default everything goes by its name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Solid layers. If there are any, nothing else is solid.
    pub solid: Vec<LayerChoice>,
    /// Layers that hold only from above.
    pub one_way: Vec<LayerChoice>,
    /// Layers of ladders.
    pub ladder: Vec<LayerChoice>,
    /// Layers of sensors.
    pub sensor: Vec<LayerChoice>,
    /// Layers to leave out of the world, whatever they are called. Their objects are still things.
    pub skip: Vec<LayerChoice>,
    /// What to take of an LDtk project or a Tiled world.
    pub levels: Levels,
    /// The Tiled project or object types file that gives classes their properties, in place of the
    /// nearest one.
    pub project: Option<PathBuf>,
    /// The unit of every platform's `speed`. By default one above 16 is taken as px a second.
    pub speed_unit: Option<SpeedUnit>,
    /// The size of every player, in place of the one that suits the level.
    pub player_size: Option<Vec2>,
    /// How many bots to spread over the level's ground.
    pub bots: usize,
}

impl Options {
    /// The same with other [`levels`](Self::levels).
    #[must_use]
    pub fn with_levels(self, levels: Levels) -> Self {
        Self { levels, ..self }
    }

    /// Every choice of a layer.
    pub(super) fn choices(&self) -> impl Iterator<Item = &LayerChoice> {
        [&self.solid, &self.one_way, &self.ladder, &self.sensor, &self.skip].into_iter().flatten()
    }

    /// Whether nothing of `layer` is wanted, so that its tiles need not be read.
    pub(super) fn skips_all_of(&self, layer: &Layer) -> bool {
        let takes_part = |choice: &LayerChoice| !choice.is_whole() && choice.names(layer);
        self.skip.iter().any(|choice| choice.names(layer)) && !self.choices().any(takes_part)
    }
}

/// What a speed in pixels is measured over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpeedUnit {
    /// One tick.
    Tick,
    /// A second of 60 ticks.
    Second,
}

impl FromStr for SpeedUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "tick" => Ok(Self::Tick),
            "second" => Ok(Self::Second),
            _ => Err(Error::new(format!("`{text}` is not `tick` or `second`"))),
        }
    }
}

/// What to take of an LDtk project or a Tiled world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Levels {
    /// The first level with a spawn point, or else the first. For a level file, that level.
    #[default]
    Start,
    /// The level with this identifier, or `World/Level`; or the map with this file name.
    Named(String),
    /// Every level at the world and depth of the start, each in its place.
    All,
}

/// A layer or group, or some of what it holds. It parses from `LAYER`, `LAYER=1,3`, `LAYER=0-25`
/// or `LAYER=door,#12`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerChoice {
    /// Its name in either case, alone or after those of its groups as in `World/Ground`.
    pub name: String,
    /// The IntGrid values or local tile ids to take.
    pub ids: Vec<RangeInclusive<u32>>,
    /// The classes or names to take, in either case, or `#` and the id of an object. With none of
    /// these and no `ids`, all is taken.
    pub classes: Vec<String>,
}

impl LayerChoice {
    /// The whole of a layer.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ids: Vec::new(), classes: Vec::new() }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.ids.is_empty() && self.classes.is_empty()
    }

    pub(super) fn names(&self, layer: &Layer) -> bool {
        let wrap = |name: &str| format!("/{}/", name.to_lowercase());
        wrap(&layer.path()).contains(&wrap(&self.name))
    }

    /// Whether it takes a thing of a layer that it names.
    pub(super) fn takes(&self, thing: &Object) -> bool {
        self.is_whole()
            || thing.tile.is_some_and(|id| self.ids.iter().any(|ids| ids.contains(&id)))
            || self.classes.iter().any(|class| is_called(thing, class))
    }
}

/// Whether `word` is one of a thing's classes, its name, or `#` and its id.
pub(super) fn is_called(thing: &Object, word: &str) -> bool {
    let id = thing.id.iter().map(|id| format!("#{id}"));
    let mut names = thing.labels.classes.iter().chain([&thing.labels.name]).cloned().chain(id);
    names.any(|name| name.to_lowercase() == word.to_lowercase())
}

impl FromStr for LayerChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((name, ids)) = text.rsplit_once('=') else {
            return Ok(Self::new(text));
        };
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            match (first.trim().parse(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
                _ => Err(Error::new(format!("`{part}` is not an id like 3 or a range like 0-25"))),
            }
        };
        let is_class = |part: &&str| part.starts_with(|c: char| c.is_alphabetic() || c == '#');
        let (classes, ids): (Vec<_>, Vec<_>) = ids.split(',').map(str::trim).partition(is_class);
        Ok(Self {
            name: name.to_owned(),
            ids: ids.into_iter().map(range).collect::<Result<_, _>>()?,
            classes: classes.into_iter().map(str::to_owned).collect(),
        })
    }
}
