//! A scene's world, handed over to a game.

use std::collections::HashMap;

use surefoot::{ObstacleId, ObstacleKind, PlayerDef, PlayerId, TuningId, World};

use super::Runner;
use crate::{Error, Scene, Thing};

/// Whether a [`Level`] starts with the players of its scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Players {
    /// They are in the world. The host drives them: their inputs and bots are ignored.
    Included,
    /// The host adds its own, such as one who comes in from another room.
    Omitted,
}

/// A world for the host to step, and what the level's things became in it.
///
/// ```
/// use surefoot_scene::{Level, Players, Scene};
///
/// let scene = Scene::from_toml(
///     r#"
///     solid = [{ rect = [96, 48, 16, 32], tag = 1 }]
///     thing = [{ class = "Door", rect = [96, 48, 16, 32], tag = 1 }]
///     "#,
/// )?;
/// let mut level = Level::new(scene, Players::Included)?;
/// let (_, door) = level.things().find(|(thing, _)| thing.class == "Door").unwrap();
/// let door = door.obstacles[0];
/// level.world.remove_obstacle(door)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Level {
    /// The world. It lacks the platforms that appear after the start.
    pub world: World,
    /// What it was built from, with its things and rooms. Changing it changes nothing else.
    pub scene: Scene,
    /// The scene's tuning, in this world.
    pub tuning: TuningId,
    /// The scene's tile map. A thing has no handle for the tiles that went into it.
    pub tiles: Option<ObstacleId>,
    /// The scene's players, in its order, if they are included.
    pub players: Vec<PlayerId>,
    /// What the import picked, skipped and guessed. It is empty for a scene file.
    #[cfg(feature = "import")]
    pub report: crate::import::Report,
    /// By tag.
    handles: HashMap<u64, Handles>,
    /// By tag, the index of the first thing that has it.
    indices: HashMap<u64, usize>,
}

/// What one [`Thing`] became.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handles {
    /// Its solids, ladders, sensors, platforms and crates. A concave thing has several.
    pub obstacles: Vec<ObstacleId>,
    /// Its players.
    pub players: Vec<PlayerId>,
}

static NO_HANDLES: Handles = Handles { obstacles: Vec::new(), players: Vec::new() };

impl Level {
    /// Builds the world of `scene`.
    pub fn new(mut scene: Scene, players: Players) -> Result<Self, Error> {
        let is_omitted = players == Players::Omitted;
        let omitted = if is_omitted { std::mem::take(&mut scene.players) } else { Vec::new() };
        let Runner { world, tuning, players, names, .. } = Runner::<World>::new(&scene)?;
        scene.players.extend(omitted);

        let mut handles: HashMap<u64, Handles> = HashMap::new();
        let mut obstacles: Vec<_> = names.into_iter().collect();
        obstacles.sort_by_key(|(_, name)| (name.kind as u8, name.index));
        let tiles = obstacles.iter().map(|&(id, _)| id).find(|id| id.kind() == ObstacleKind::Tiles);
        for (id, _) in obstacles {
            let tag = world.obstacle(id).map_err(Error::new)?.tag;
            handles.entry(tag).or_default().obstacles.push(id);
        }
        for (&id, player) in players.iter().zip(&scene.players) {
            handles.entry(player.tag).or_default().players.push(id);
        }
        handles.remove(&0);
        let tags = scene.things.iter().enumerate().map(|(index, thing)| (thing.tag, index));
        let indices = tags.rev().filter(|&(tag, _)| tag != 0).collect();
        Ok(Self {
            world,
            scene,
            tuning,
            tiles,
            players,
            #[cfg(feature = "import")]
            report: crate::import::Report::default(),
            handles,
            indices,
        })
    }

    /// Every thing, with what it became.
    pub fn things(&self) -> impl Iterator<Item = (&Thing, &Handles)> {
        self.scene.things.iter().map(|thing| (thing, self.handles(thing.tag)))
    }

    /// The thing with the tag of an obstacle, a player or a [`Reference`](crate::Reference).
    pub fn thing(&self, tag: u64) -> Option<&Thing> {
        self.scene.things.get(*self.indices.get(&tag)?)
    }

    /// What had this tag when the world was built.
    pub fn handles(&self, tag: u64) -> &Handles {
        self.handles.get(&tag).unwrap_or(&NO_HANDLES)
    }

    /// What became of the thing that a `property` of the thing with this tag refers to, such as the
    /// door that a switch opens. It is empty if there is no such reference.
    pub fn referred(&self, tag: u64, property: &str) -> &Handles {
        let reference = self.thing(tag).and_then(|it| it.properties.get(property)?.as_reference());
        reference.map_or(&NO_HANDLES, |reference| self.handles(reference.tag))
    }

    /// The scene's first player with the scene's tuning, for the host to place and add.
    pub fn hero(&self) -> Option<PlayerDef> {
        self.scene.players.first().map(|player| player.to_def(self.tuning))
    }
}
