//! The page as the playground's host.

use surefoot_playground::{Game, Host};
use surefoot_scene::{Error, Scene};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Its methods are called during a frame, so they must not call the playground.
    #[wasm_bindgen(typescript_type = "{ say(text: string, isError: boolean): void, \
        download(name: string, text: string): void }")]
    pub type Page;

    #[wasm_bindgen(method, js_name = say)]
    fn show(this: &Page, text: &str, is_error: bool);

    #[wasm_bindgen(method)]
    fn download(this: &Page, name: &str, text: &str);
}

impl Page {
    fn offer(&self, name: String, scene: &Scene) -> Result<String, Error> {
        scene.check()?;
        self.download(&name, &scene.to_toml());
        Ok(name)
    }
}

impl Host for Page {
    const HAS_OWN_TEXT: bool = true;

    fn say(&mut self, text: &str, is_error: bool) {
        self.show(text, is_error);
    }

    fn save(&mut self, game: &Game) -> Result<String, Error> {
        self.offer(format!("{}.toml", game.name()), &game.level_with(game.tuning().1))
    }

    fn save_recording(&mut self, recording: &Scene) -> Result<String, Error> {
        self.offer("recording.toml".into(), recording)
    }
}
