//! A level together with the play on it.

use std::sync::Arc;

use surefoot::{Shape, Tuning, Vec2};
use surefoot_bench::Workload;
use surefoot_draw::{centre, extent};
use surefoot_scene::import::scale_tuning;
use surefoot_scene::{Control, Error, Player, Scene};

use crate::camera::Camera;
use crate::editor::Editor;
use crate::files::Destination;
use crate::hud::Sign;
use crate::playthrough::{Playthrough, find_room, tuning_of};

pub struct Game {
    pub editor: Editor,
    pub playthrough: Playthrough,
    pub signs: &'static [Sign],
    pub destination: Destination,
    /// An index into `presets`.
    pub preset: usize,
    pub presets: Vec<(&'static str, Tuning)>,
    pub shape: Shape,
    pub camera: Camera,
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
            destination: Destination::Fresh(format!("{name}-edited").into()),
            editor: Editor::new(level),
            signs: &[],
            playthrough,
            preset,
            presets,
        })
    }

    /// Starts the level again, with the hero at its spawn or else where it is.
    pub fn restart(&mut self, at_spawn: bool) -> Result<(), Error> {
        let level = self.editor.level();
        let mut hero = level.players[0].clone();
        hero.shape = self.shape;
        let tuning = self.presets[self.preset].1;
        hero.tuning = (tuning != level.tuning).then(|| Arc::new(tuning));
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

    /// Saves the level, and returns where in words.
    pub fn save(&mut self) -> Result<String, Error> {
        let path = self.destination.save(self.editor.level())?;
        self.editor.mark_saved();
        Ok(format!("saved {}", path.display()))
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
    game.camera.zoom(-4.0, 0.0);
    Ok(game)
}
