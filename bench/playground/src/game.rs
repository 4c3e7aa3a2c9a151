//! A level together with the play on it.

use std::sync::Arc;

use surefoot::{Shape, Tuning, Vec2};
use surefoot_bench::Workload;
use surefoot_draw::{centre, extent};
use surefoot_scene::import::scale_tuning;
use surefoot_scene::{Control, Error, Player, Scene};

use crate::camera::Camera;
use crate::editor::Editor;
use crate::hud::Sign;
use crate::playthrough::{Playthrough, find_room, tuning_of};

/// The name of the tuning that the user has made.
const CUSTOM: &str = "your";

/// A level, its editor, and the play on it.
pub struct Game {
    name: String,
    is_crowd: bool,
    /// Counts the restarts, one of which follows each change to the level or the hero.
    revision: u32,
    pub(crate) editor: Editor,
    pub(crate) playthrough: Playthrough,
    pub(crate) signs: &'static [Sign],
    /// An index into `presets`.
    pub(crate) preset: usize,
    pub(crate) presets: Vec<(&'static str, Tuning)>,
    pub(crate) shape: Shape,
    pub(crate) camera: Camera,
}

impl Game {
    /// The user plays the level's first player; or a new one, if there is none or it is a bot.
    pub fn new(mut level: Scene, name: &str) -> Result<Self, Error> {
        let first = level.players.first().cloned();
        if first.as_ref().is_none_or(|first| matches!(first.control, Control::Bot(_))) {
            let area = extent(&level);
            let mut hero = first.unwrap_or(Player::new(centre(area)));
            hero.control = Control::default();
            level.players.insert(0, hero);
            level.expectations.clear();
            if find_room(&mut level).is_err() {
                level.players[0].position.y = area.y - level.players[0].size.y;
                find_room(&mut level)?;
            }
        }
        let hero = &level.players[0];
        let tile = level.tiles.as_ref().map_or(0.0, |tiles| tiles.size.y);
        let scaled = |preset| scale_tuning(preset, hero.size.y.max(tile));
        let mut presets =
            vec![("agile", scaled(Tuning::agile())), ("classic", scaled(Tuning::classic()))];
        let own = tuning_of(&level, hero);
        let preset = presets.iter().position(|(_, tuning)| *tuning == own).unwrap_or_else(|| {
            presets.push(("the scene's", own));
            presets.len() - 1
        });
        let playthrough = Playthrough::new(&level, hero)?;
        Ok(Self {
            camera: Camera::new(playthrough.hero().rect()),
            shape: hero.shape,
            name: name.into(),
            is_crowd: false,
            revision: 0,
            editor: Editor::new(level),
            signs: &[],
            playthrough,
            preset,
            presets,
        })
    }

    /// The same for a level from Tiled or LDtk. That has no tuning of its own, so every move is on.
    pub fn imported(level: Scene, name: &str) -> Result<Self, Error> {
        let mut game = Self::new(level, name)?;
        game.preset = 0;
        game.restart(true)?;
        Ok(game)
    }

    /// What its files are named after.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is the crowd.
    pub fn is_crowd(&self) -> bool {
        self.is_crowd
    }

    /// A number that changes whenever the level, the tuning or the collider may have.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The level, as edited.
    pub fn level(&self) -> &Scene {
        self.editor.level()
    }

    /// The level, with `tuning` and the chosen collider on its hero.
    pub fn level_with(&self, tuning: Tuning) -> Scene {
        let mut level = self.level().clone();
        level.players[0] = self.hero_with(tuning);
        if level.players[0] != self.level().players[0] {
            level.expectations.clear();
        }
        level
    }

    /// The hero's tuning, and its name.
    pub fn tuning(&self) -> (&'static str, Tuning) {
        self.presets[self.preset]
    }

    /// The tuning that the user made or else the level's own, even while a preset is being tried.
    pub fn own_tuning(&self) -> Option<Tuning> {
        self.presets[2..].last().map(|&(_, tuning)| tuning)
    }

    /// How much larger than the presets' own hero this one is.
    pub fn scale(&self) -> f32 {
        self.presets[0].1.run_speed / Tuning::agile().run_speed
    }

    /// Gives the hero a tuning of the user's, at once. Call [`settle`](Self::settle) after the last.
    pub fn tune(&mut self, tuning: Tuning) -> Result<(), Error> {
        self.playthrough.retune(&tuning)?;
        self.presets.retain(|&(name, _)| name != CUSTOM);
        self.preset = self.presets.len();
        self.presets.push((CUSTOM, tuning));
        Ok(())
    }

    /// After tuning, starts the level again where the hero is, so that the recording replays.
    pub fn settle(&mut self) -> Result<(), Error> {
        if self.playthrough.is_retuned() { self.restart(false) } else { Ok(()) }
    }

    fn hero_with(&self, tuning: Tuning) -> Player {
        let mut hero = self.level().players[0].clone();
        hero.shape = self.shape;
        hero.tuning = (tuning != self.level().tuning).then(|| Arc::new(tuning));
        hero
    }

    /// Starts the level again, with the hero at its spawn or else where it is.
    pub(crate) fn restart(&mut self, at_spawn: bool) -> Result<(), Error> {
        self.revision += 1;
        let (level, mut hero) = (self.editor.level(), self.hero_with(self.tuning().1));
        let (now, spawn) = (self.playthrough.hero(), hero.position);
        if !at_spawn && now.alive && !self.playthrough.is_lost() {
            let spare = now.size - hero.size;
            hero.position = now.position + Vec2::new(spare.x / 2.0, spare.y);
        }
        self.playthrough = Playthrough::new(level, &hero).or_else(|_| {
            hero.position = spawn;
            Playthrough::new(level, &hero)
        })?;
        Ok(())
    }
}

/// The standard workload, with the hero beside the bot nearest its middle.
pub fn crowd() -> Result<Game, Error> {
    let mut level = Workload::Standard.scene(Workload::PLAYERS, Workload::PLATFORMS)?;
    let distance = |place: &Vec2| place.x.abs() + place.y.abs();
    let places = level.players.iter().map(|bot| bot.position);
    let mut hero =
        Player::new(places.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default());
    hero.tuning = Some(Arc::new(Tuning::agile()));
    level.players.insert(0, hero);
    let mut game = Game::new(level, "crowd")?;
    game.is_crowd = true;
    game.camera.zoom(-4.0, 0.0);
    Ok(game)
}
