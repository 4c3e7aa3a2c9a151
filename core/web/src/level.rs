//! Levels from Tiled and LDtk, out of files that the host has fetched.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use surefoot::{ObstacleId, PlayerDef, PlayerId, TuningId, Vec2};
use surefoot_scene::import::{Levels, Options, import_from};
use surefoot_scene::{Error, Players};
use wasm_bindgen::{JsCast, JsValue};

use crate::arguments::{FromJs, deserialize};
use crate::deserializer::{entries, is_list};
use crate::things::{Room, Thing};
use crate::world::World;

functions! {
    /// Builds the world of the level or scene file that is called `path` among `files`.
    openLevel(path: String, files: Files; options: LevelOptions) -> Level => {
        let players = if options.omit_players { Players::Omitted } else { Players::Included };
        surefoot_scene::Level::open_from(path, &options.try_into()?, players, files.0)?.into()
    };
    /// The text of the scene file that `surefoot import` would write for a level.
    importLevel(path: String, files: Files; options: LevelOptions) -> String =>
        import_from(path, &options.try_into()?, files.0)?.scene.to_toml();
}

/// The contents of files, by their paths.
#[derive(Default)]
pub struct Files(BTreeMap<PathBuf, Vec<u8>>);

impl FromJs for Files {
    fn from_js(value: JsValue) -> Result<Self, String> {
        if !value.is_object() || is_list(&value) || value.is_instance_of::<js_sys::Map>() {
            return Err(": expected a plain object, with a key for each file".into());
        }
        let read = |(path, contents): (JsValue, JsValue)| {
            let path = path.as_string().unwrap_or_default();
            let bytes = if let Some(text) = contents.as_string() {
                // The mark outweighs an XML declaration of the encoding that the text once had.
                format!("\u{FEFF}{text}").into_bytes()
            } else if contents.is_instance_of::<js_sys::Uint8Array>()
                || contents.is_instance_of::<js_sys::ArrayBuffer>()
            {
                js_sys::Uint8Array::new(&contents).to_vec()
            } else {
                return Err(format!(
                    "[{path:?}]: expected a string, a Uint8Array or an ArrayBuffer"
                ));
            };
            Ok((path.into(), bytes))
        };
        entries(&value).map(read).collect::<Result<_, _>>().map(Self)
    }
}

/// How to import a level. Each key is the command's flag of that name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LevelOptions {
    /// Solid layers, each as `LAYER`, `LAYER=1,3` or `LAYER=door`.
    pub solid: Vec<String>,
    /// Layers that hold only from above.
    pub one_way: Vec<String>,
    /// Layers of ladders.
    pub ladder: Vec<String>,
    /// Layers of sensors.
    pub sensor: Vec<String>,
    /// Layers to leave out.
    pub skip: Vec<String>,
    /// The LDtk level, or the map of a Tiled world, to take.
    pub level: Option<String>,
    /// Take the whole world, each level in its place.
    pub all_levels: bool,
    /// The Tiled project that gives classes their properties.
    pub project: Option<String>,
    /// Whether platforms' speeds are px a `"tick"` or a `"second"`.
    pub speed_unit: Option<String>,
    /// The size of a player.
    pub player_size: Option<Vec2>,
    /// Spread this many bots over the ground.
    pub bots: u32,
    /// `openLevel` adds no player to the world. It is not a flag.
    pub omit_players: bool,
}

impl FromJs for LevelOptions {
    fn from_js(value: JsValue) -> Result<Self, String> {
        deserialize(value)
    }
}

impl TryFrom<LevelOptions> for Options {
    type Error = Error;

    fn try_from(given: LevelOptions) -> Result<Self, Error> {
        let layers =
            |names: Vec<String>| names.iter().map(|it| it.parse()).collect::<Result<_, _>>();
        let mut options = Self::default().with_levels(match (given.level, given.all_levels) {
            (None, false) => Levels::Start,
            (None, true) => Levels::All,
            (Some(name), false) => Levels::Named(name),
            (Some(_), true) => return Err(Error::new("give `level` or `all_levels`, not both")),
        });
        options.solid = layers(given.solid)?;
        options.one_way = layers(given.one_way)?;
        options.ladder = layers(given.ladder)?;
        options.sensor = layers(given.sensor)?;
        options.skip = layers(given.skip)?;
        options.project = given.project.map(PathBuf::from);
        options.speed_unit = given.speed_unit.map(|unit| unit.parse()).transpose()?;
        options.player_size = given.player_size;
        options.bots = given.bots as usize;
        Ok(options)
    }
}

/// A world for you to step, and what the level's things became in it.
#[derive(Serialize)]
pub struct Level {
    /// The world.
    #[serde(serialize_with = "as_class")]
    pub world: World,
    /// The level's tuning, in this world.
    pub tuning: TuningId,
    /// Its tile map.
    pub tiles: Option<ObstacleId>,
    /// Its players. You drive them: their inputs and bots are ignored.
    pub players: Vec<PlayerId>,
    /// Its first player, for you to place and add.
    pub hero: Option<PlayerDef>,
    /// Its objects, entities and kinds of tile.
    pub things: Vec<Thing>,
    /// The rooms that it was made from.
    pub rooms: Vec<Room>,
    /// What the import picked, skipped and guessed.
    pub report: String,
}

fn as_class<S: serde::Serializer>(world: &World, serializer: S) -> Result<S::Ok, S::Error> {
    serde_wasm_bindgen::preserve::serialize(&JsValue::from(World(world.0.clone())), serializer)
}

impl From<surefoot_scene::Level> for Level {
    fn from(level: surefoot_scene::Level) -> Self {
        Self {
            hero: level.hero(),
            things: level.things().map(|(thing, handles)| Thing::new(thing, handles)).collect(),
            rooms: level.scene.rooms.iter().map(Room::from).collect(),
            report: level.report.to_string(),
            tuning: level.tuning,
            tiles: level.tiles,
            players: level.players,
            world: level.world.into(),
        }
    }
}
