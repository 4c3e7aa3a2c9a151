//! The WebAssembly in the playground's web page. The page's scripts are in `page`.

mod dropped;
mod host;
mod keys;

use std::time::Duration;

use serde_json::json;
use surefoot::{Buttons, Vec2};
use surefoot_draw::Canvas;
use surefoot_playground::{App, Controls, Game, Mode, c_code, rust_code, toml_code};
use surefoot_scene::Scene;
use wasm_bindgen::prelude::*;

use dropped::Dropped;
use host::Page;

type Result<T> = std::result::Result<T, JsError>;

/// The playground, as the page sees it.
#[wasm_bindgen]
pub struct Playground {
    app: App<Page>,
    controls: Controls,
    canvas: Canvas,
    /// The canvas, in the order of channels that the page's has.
    pixels: Vec<u32>,
    /// For the level and for the crowd, the revision and the scene that the page last knew.
    known: [Option<(u32, Scene)>; 2],
}

#[wasm_bindgen]
impl Playground {
    /// Starts on the built-in level.
    #[wasm_bindgen(constructor)]
    pub fn new(page: Page) -> Result<Playground> {
        Ok(Self {
            app: App::new(Game::built_in()?, page),
            controls: Controls::default(),
            canvas: Canvas::new(1, 1),
            pixels: Vec::new(),
            known: [None, None],
        })
    }

    /// Goes to the built-in level.
    #[wasm_bindgen(js_name = openBuiltIn)]
    pub fn open_built_in(&mut self) -> Result<()> {
        self.open(Game::built_in()?);
        Ok(())
    }

    /// Goes to a scene that the page has kept.
    #[wasm_bindgen(js_name = openScene)]
    pub fn open_scene(&mut self, name: &str, text: &str, has_signs: bool) -> Result<()> {
        let game = Game::new(Scene::from_toml(text)?, name)?;
        self.open(if has_signs { game.with_signs() } else { game });
        Ok(())
    }

    /// Goes to the scene or level among some files, and returns the import's report.
    #[wasm_bindgen(js_name = openDropped)]
    pub fn open_dropped(&mut self, files: Dropped) -> Result<String> {
        let (game, report) = files.open()?;
        self.open(game);
        Ok(report)
    }

    /// The name of the level that shows.
    #[wasm_bindgen(getter)]
    pub fn name(&self) -> String {
        self.app.game().name().into()
    }

    /// The text of the level that shows.
    #[wasm_bindgen(getter)]
    pub fn text(&self) -> String {
        worth_keeping(self.app.game()).to_toml()
    }

    /// The text of the crowd or else of the level, if the user has changed it since the last call.
    #[wasm_bindgen(js_name = takeChange)]
    pub fn take_change(&mut self, is_crowd: bool) -> Option<String> {
        let game = self.app.games().find(|game| game.is_crowd() == is_crowd)?;
        let known = &mut self.known[usize::from(is_crowd)];
        if known.as_ref().is_some_and(|(revision, _)| *revision == game.revision()) {
            return None;
        }
        let scene = worth_keeping(game);
        let text = known.as_ref().filter(|(_, old)| *old != scene).map(|_| scene.to_toml());
        *known = Some((game.revision(), scene));
        text
    }

    /// Takes a key going down or up, by its `KeyboardEvent.code`. Returns whether it is one of ours.
    #[wasm_bindgen(js_name = setKey)]
    pub fn set_key(&mut self, code: &str, is_down: bool) -> bool {
        keys::from_code(code).map(|key| self.controls.set_key(key, is_down)).is_some()
    }

    /// Lets go of every key and button.
    #[wasm_bindgen(js_name = releaseAll)]
    pub fn release_all(&mut self) {
        self.controls.held.clear();
        self.controls.is_dragging = false;
    }

    /// Takes the pointer's place, in canvas pixels, and the state of its main button.
    #[wasm_bindgen(js_name = setPointer)]
    pub fn set_pointer(&mut self, x: f32, y: f32, is_down: bool) {
        self.controls.set_pointer(Vec2::new(x, y), is_down);
    }

    /// Takes notches of the wheel; away from the user is positive.
    pub fn zoom(&mut self, notches: f32) {
        self.controls.wheel += notches;
    }

    /// Takes a gamepad's stick, and the engine's buttons that it holds.
    #[wasm_bindgen(js_name = setGamepad)]
    pub fn set_gamepad(&mut self, x: f32, y: f32, buttons: u8) {
        self.controls.stick = Vec2::new(x, y);
        self.controls.gamepad = Buttons::from_bits(buttons);
    }

    /// Runs and draws a frame, `elapsed` ms after the last, whose work took `work` ms. Returns where in
    /// the WebAssembly's memory its RGBA pixels are, until the next call.
    pub fn frame(&mut self, elapsed: f64, work: f64, width: usize, height: usize) -> *const u32 {
        let duration = |ms: f64| Duration::try_from_secs_f64(ms / 1e3).unwrap_or_default();
        if (width, height) != (self.canvas.width(), self.canvas.height()) {
            self.canvas = Canvas::new(width, height);
        }
        self.app.count_frame(duration(work));
        self.app.update(&self.controls, duration(elapsed), self.canvas.size());
        self.app.draw(&mut self.canvas, self.controls.pointer);
        self.controls.next_frame();
        self.canvas.copy_as_rgba(&mut self.pixels);
        self.pixels.as_ptr()
    }

    /// What the page's buttons and labels show, as JSON.
    pub fn status(&self) -> String {
        let (app, (tick, hero)) = (&self.app, self.app.progress());
        let status = json!({
            "editing": app.mode() == Mode::Editing,
            "paused": app.mode() == Mode::Paused,
            "debug": app.shows_debug(),
            "crowd": app.game().is_crowd(),
            "keys": app.keys().collect::<Vec<_>>(),
            "scale": app.game().scale(),
            "tick": tick,
            "hero": hero,
        });
        status.to_string()
    }

    /// The hero's tuning, as JSON.
    pub fn tuning(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.app.game().tuning().1)?)
    }

    /// The same as Rust, as C and as TOML.
    #[wasm_bindgen(js_name = tuningCode)]
    pub fn tuning_code(&self) -> Vec<String> {
        [rust_code, c_code, toml_code].map(|write| write(self.app.game().tuning().1)).into()
    }

    /// Changes the hero's tuning in mid-stride.
    pub fn tune(&mut self, json: &str) -> Result<()> {
        Ok(self.app.game_mut().tune(serde_json::from_str(json)?)?)
    }

    /// Ends a change of the tuning.
    pub fn settle(&mut self) -> Result<()> {
        Ok(self.app.game_mut().settle()?)
    }

    fn open(&mut self, game: Game) {
        self.known[0] = Some((game.revision(), worth_keeping(&game)));
        self.app.open(game);
    }
}

/// The level with the user's own tuning, which trying a preset must not lose.
fn worth_keeping(game: &Game) -> Scene {
    game.level_with(game.own_tuning().unwrap_or(game.tuning().1))
}
