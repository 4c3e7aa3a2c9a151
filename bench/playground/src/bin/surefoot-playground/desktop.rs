//! The playground's host on a desktop: the terminal, files and the loudspeaker.

use std::io::Write;

use surefoot::EventKind;
use surefoot_playground::{Game, Host};
use surefoot_scene::{Error, Scene};

use crate::files::Destination;
use crate::sound::Sound;

pub struct Desktop {
    level: Destination,
    crowd: Destination,
    sound: Sound,
}

impl Desktop {
    /// One that saves the level to `level`.
    pub fn new(level: Destination) -> Self {
        Self { level, crowd: Destination::Fresh("crowd-edited".into()), sound: Sound::off() }
    }

    /// Saves edits that would otherwise be lost: in the temporary folder, if nowhere else.
    pub fn rescue(&mut self, game: &Game) -> Result<(), Error> {
        let saved = self.save(game).or_else(|error| {
            self.say(&format!("not done: {error}"), true);
            Destination::Fresh(std::env::temp_dir().join("rescued"))
                .save(game.level())
                .map(|path| path.display().to_string())
        })?;
        self.say(&format!("saved {saved}"), false);
        Ok(())
    }
}

impl Host for Desktop {
    const HAS_OWN_TEXT: bool = false;

    fn say(&mut self, text: &str, _: bool) {
        // The game goes on without a terminal.
        writeln!(std::io::stdout(), "{text}").ok();
    }

    fn save(&mut self, game: &Game) -> Result<String, Error> {
        let destination = if game.is_crowd() { &mut self.crowd } else { &mut self.level };
        Ok(destination.save(game.level())?.display().to_string())
    }

    fn save_recording(&mut self, recording: &Scene) -> Result<String, Error> {
        Ok(Destination::Fresh("recording".into()).save(recording)?.display().to_string())
    }

    fn toggle_sound(&mut self) -> Option<String> {
        Some(self.sound.toggle())
    }

    fn play(&mut self, event: EventKind) {
        self.sound.play(event);
    }
}
