//! What the caller decides about an import.

use std::ops::RangeInclusive;
use std::str::FromStr;

use surefoot::Vec2;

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
    /// Layers to leave out, whatever they are called.
    pub skip: Vec<LayerChoice>,
    /// What to take of an LDtk project.
    pub levels: Levels,
    /// The size of every player, in place of the one that suits the level.
    pub player_size: Option<Vec2>,
    /// How many bots to spread over the level's ground.
    pub bots: usize,
}

/// What to take of an LDtk project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Levels {
    /// The first level with a spawn point, or else the first.
    #[default]
    Start,
    /// The level with this identifier, or `World/Level`.
    Named(String),
    /// Every level at the world and depth of the start, each in its place.
    All,
}

/// A layer or group, or some of its tiles. It parses from `LAYER`, `LAYER=1,3` or `LAYER=0-25`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerChoice {
    /// Its name in either case, alone or after those of its groups as in `World/Ground`.
    pub name: String,
    /// The IntGrid values or local tile ids to take; all if there are none.
    pub ids: Vec<RangeInclusive<u32>>,
}

impl LayerChoice {
    /// The whole of a layer.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ids: Vec::new() }
    }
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
        Ok(Self {
            name: name.to_owned(),
            ids: ids.split(',').map(range).collect::<Result<_, _>>()?,
        })
    }
}
