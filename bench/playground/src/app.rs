//! The playground's state, and what each key does to it. It knows nothing of windows.

use std::time::Duration;

use surefoot::{EventKind, Rect, Shape, Vec2};
use surefoot_draw::{Canvas, Painter, interpolate};
use surefoot_scene::{Error, Scene};

use crate::controls::{Controls, Key, Pad};
use crate::editor::Tool;
use crate::effects::Effects;
use crate::game::{Game, crowd};
use crate::hud::{self, Hud};

const TICKS_PER_SECOND: f32 = 60.0;
/// After a stall the game slows down rather than run more ticks than this in a frame.
const MOST_TICKS: f32 = 4.0;
/// In canvas pixels a second.
const PAN_SPEED: f32 = 700.0;
/// Notches of zoom for a second of `+` or `-`.
const ZOOM_SPEED: f32 = 8.0;

/// What the playground needs of the program that shows it.
pub trait Host {
    /// Whether it shows the messages and the keys itself, so that they are not drawn.
    const HAS_OWN_TEXT: bool;

    /// Takes each message.
    fn say(&mut self, text: &str, is_error: bool);
    /// Saves a level, and returns the file's name.
    fn save(&mut self, game: &Game) -> Result<String, Error>;
    /// Saves a recording, and returns the file's name.
    fn save_recording(&mut self, recording: &Scene) -> Result<String, Error>;
    /// Turns the sound on or off, if it has any, and returns which in words.
    fn toggle_sound(&mut self) -> Option<String> {
        None
    }
    /// Plays the sound of something that happened to the hero.
    fn play(&mut self, _: EventKind) {}
}

/// What the keys and the clock are doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Ticks run.
    Playing,
    /// Ticks run only on request.
    Paused,
    /// The editor is open.
    Editing,
}

/// The playground.
pub struct App<H> {
    /// The program that shows it.
    pub host: H,
    game: Game,
    /// The level while the crowd shows, and the other way round.
    other_game: Option<Game>,
    mode: Mode,
    /// How far into the next tick the clock is, from 0 to 1.
    blend: f32,
    pad: Pad,
    effects: Effects,
    hud: Hud,
}

impl<H: Host> App<H> {
    /// Starts playing `game`.
    pub fn new(game: Game, host: H) -> Self {
        Self {
            host,
            game,
            other_game: None,
            mode: Mode::Playing,
            blend: 1.0,
            pad: Pad::default(),
            effects: Effects::default(),
            hud: Hud::new(!H::HAS_OWN_TEXT),
        }
    }

    /// Plays `game` in place of the level. The crowd stays as it is.
    pub fn open(&mut self, game: Game) {
        let old = std::mem::replace(&mut self.game, game);
        if old.is_crowd() {
            self.other_game = Some(old);
        }
        (self.mode, self.effects) = (Mode::Playing, Effects::default());
    }

    /// The game that shows.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The same, to tune it.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// The level and, once it has been shown, the crowd.
    pub fn games(&self) -> impl Iterator<Item = &Game> {
        [&self.game].into_iter().chain(&self.other_game)
    }

    /// What the keys and the clock are doing.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether the debug drawing is on.
    pub fn shows_debug(&self) -> bool {
        self.hud.shows_debug
    }

    /// The keys that apply now, each with what it does.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.hud.keys(self.mode)
    }

    /// The tick, and where the hero is.
    pub fn progress(&self) -> (u64, Vec2) {
        (self.game.playthrough.world().tick(), self.game.playthrough.hero().position)
    }

    /// Ends play, and returns the host and the games whose edits are not saved.
    pub fn close(mut self) -> (H, Vec<Game>) {
        self.hud.frame_report().into_iter().for_each(|report| self.say(report));
        let released = self.game.editor.release();
        self.show_error(released.map(drop));
        let games = self.other_game.into_iter().chain([self.game]);
        (self.host, games.filter(|game| game.editor.has_unsaved_edits()).collect())
    }

    /// Turns the sound on or off.
    pub fn toggle_sound(&mut self) {
        self.host.toggle_sound().into_iter().for_each(|state| self.say(state));
    }

    fn say(&mut self, text: String) {
        self.host.say(&text, false);
        self.hud.show(text, false);
    }

    fn show_error(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            let text = format!("not done: {error}");
            self.host.say(&text, true);
            self.hud.show(text, true);
        }
    }

    /// Takes the time that a frame's work took.
    pub fn count_frame(&mut self, work: Duration) {
        self.hud.frame_time.add(work);
    }

    /// Runs one frame, `elapsed` after the last, for a canvas of `size`.
    pub fn update(&mut self, controls: &Controls, elapsed: Duration, size: Vec2) {
        self.hud.advance(elapsed);
        let seconds = elapsed.as_secs_f32().min(MOST_TICKS / TICKS_PER_SECOND);
        let commands =
            controls.pressed.iter().copied().chain(controls.right_click.then_some(Key::Char('e')));
        self.pad.observe(controls);
        for key in commands {
            let done = self.command(key, controls);
            self.show_error(done);
        }
        let done = match self.mode {
            Mode::Editing => self.edit(controls, seconds, size),
            _ => self.play(controls, seconds, size),
        };
        self.show_error(done);

        let held = |keys: &[Key]| f32::from(u8::from(controls.is_down(keys)));
        let keys = held(&[Key::Char('+')]) - held(&[Key::Char('-')]);
        self.game.camera.zoom(controls.wheel + keys * ZOOM_SPEED * seconds, seconds);
    }

    fn command(&mut self, key: Key, controls: &Controls) -> Result<(), Error> {
        let is_editing = self.mode == Mode::Editing;
        let game = &mut self.game;
        match key {
            Key::Char('e') => self.toggle_editor()?,
            Key::Escape if is_editing => self.toggle_editor()?,
            Key::Char('g') => self.hud.shows_debug ^= true,
            Key::Char('h') => self.hud.hides_keys ^= true,
            Key::Char('m') => self.toggle_sound(),
            Key::Char('r') => self.record()?,
            Key::F2 => self.save()?,
            Key::Char('s') if is_editing && controls.has_control() => self.save()?,
            _ if is_editing => self.editor_command(key)?,
            Key::Tab => self.toggle_crowd()?,
            Key::Enter => game.restart(true)?,
            Key::Char('p') => {
                self.mode = if self.mode == Mode::Paused { Mode::Playing } else { Mode::Paused }
            }
            Key::Char('n') | Key::Char('.') => {
                self.mode = Mode::Paused;
                self.tick()?;
            }
            Key::Char('b') => {
                game.shape = if game.shape == Shape::Box { Shape::Capsule } else { Shape::Box };
                game.restart(false)?;
                let name = hud::shape_name(game.shape);
                self.say(format!("collider: {name}"));
            }
            Key::Char('t') => {
                game.preset = (game.preset + 1) % game.presets.len();
                game.restart(false)?;
                let (name, _) = game.tuning();
                self.say(format!("tuning: {name}"));
            }
            _ => {}
        }
        Ok(())
    }

    fn save(&mut self) -> Result<(), Error> {
        let name = self.host.save(&self.game)?;
        self.game.editor.mark_saved();
        self.say(format!("saved {name}"));
        Ok(())
    }

    fn record(&mut self) -> Result<(), Error> {
        self.game.settle()?;
        let recording = self.game.playthrough.recording();
        let name = self.host.save_recording(&recording)?;
        let (ticks, checksum) = (recording.ticks, self.game.playthrough.checksum());
        self.say(format!("recorded {name}: {ticks} ticks, checksum {checksum:016x}"));
        Ok(())
    }

    fn editor_command(&mut self, key: Key) -> Result<(), Error> {
        let editor = &mut self.game.editor;
        match (key, (0..Tool::ALL.len()).find(|&index| key == Key::Char(Tool::digit(index)))) {
            (_, Some(index)) => editor.choose(Tool::ALL[index].0),
            (Key::Enter, _) => editor.choose(editor.tool()),
            (Key::Char('z') | Key::Char('y'), _) if editor.travel(key == Key::Char('z')) => {
                self.game.restart(false)?
            }
            _ => {}
        }
        Ok(())
    }

    fn toggle_editor(&mut self) -> Result<(), Error> {
        let was_editing = self.mode == Mode::Editing;
        self.mode = if was_editing { Mode::Playing } else { Mode::Editing };
        self.say(if was_editing { "playing" } else { "editing" }.into());
        self.effects = Effects::default();
        let editor = &mut self.game.editor;
        editor.choose(editor.tool());
        let released = editor.release();
        self.game.restart(false).and(released.map(drop))
    }

    /// Goes to the crowd, or back to the level.
    pub fn toggle_crowd(&mut self) -> Result<(), Error> {
        let other = self.other_game.take().map_or_else(crowd, Ok)?;
        self.other_game = Some(std::mem::replace(&mut self.game, other));
        let level = self.game.editor.level();
        let (bots, platforms) = (level.players.len() - 1, level.platforms.len());
        self.say(format!("{bots} other players and {platforms} platforms"));
        Ok(())
    }

    fn play(&mut self, controls: &Controls, seconds: f32, size: Vec2) -> Result<(), Error> {
        if controls.is_down(&[Key::Char('q'), Key::Backspace]) {
            self.game.playthrough.rewind();
            self.effects = Effects::default();
            self.hold_still();
        } else if self.mode == Mode::Playing {
            self.blend += seconds * TICKS_PER_SECOND;
            while self.blend > 1.0 {
                self.blend -= 1.0;
                self.tick().inspect_err(|_| self.mode = Mode::Paused)?;
            }
        } else {
            self.hold_still();
        }
        let (playthrough, hero) = (&self.game.playthrough, self.hero_rect());
        let area = playthrough.area();
        if playthrough.hero().alive && hero.y < area.y + area.h {
            self.game.camera.follow(hero, area, size, seconds);
        }
        Ok(())
    }

    fn hold_still(&mut self) {
        self.blend = 1.0;
        self.pad.flush();
    }

    fn tick(&mut self) -> Result<(), Error> {
        let playthrough = &mut self.game.playthrough;
        let input = self.pad.take(playthrough.can_climb());
        self.hud.tick_time.measure(|| playthrough.step(input))?;
        let hero = playthrough.hero();
        let own = playthrough.world().events().iter().filter(|event| event.player == Some(hero.id));
        let events: Vec<_> = own.map(|event| event.kind).collect();
        self.effects.step(&hero, &events);
        events.iter().for_each(|&event| self.host.play(event));
        if events.contains(&EventKind::Crushed) {
            self.say("crushed: hold Q to rewind".into());
        } else if events.contains(&EventKind::Killed) {
            self.say("killed: hold Q to rewind".into());
        }
        Ok(())
    }

    fn edit(&mut self, controls: &Controls, seconds: f32, size: Vec2) -> Result<(), Error> {
        self.hold_still();
        let Game { editor, camera, .. } = &mut self.game;
        if !controls.has_control() {
            camera.pan(controls.direction() * (PAN_SPEED * seconds));
        }
        let view = camera.view(size);
        match controls.click.map(|at| (hud::tool_at(at, size), at)) {
            Some((Some(tool), _)) => editor.choose(tool),
            Some((None, at)) => editor.press(view.to_world(at)),
            None => {}
        }
        editor.drag(view.to_world(controls.stroke_end));
        if !controls.is_dragging && editor.release()? {
            let at_spawn = editor.tool() == Tool::Spawn;
            self.game.restart(at_spawn)?;
        }
        Ok(())
    }

    fn hero_rect(&self) -> Rect {
        let hero = self.game.playthrough.hero();
        hero.rect().at(interpolate(hero.previous_position, hero.position, self.blend))
    }

    /// Draws the frame. `pointer` is in canvas pixels.
    pub fn draw(&self, canvas: &mut Canvas, pointer: Vec2) {
        let game = &self.game;
        let (level, world) = (game.editor.level(), game.playthrough.world());
        let mut painter = Painter { view: game.camera.view(canvas.size()), canvas };
        surefoot_draw::level(&mut painter, level, world.tick() as f32 + self.blend);
        if self.mode != Mode::Editing {
            hud::signs(&mut painter, game.signs);
        }
        surefoot_draw::coins(&mut painter, level, world);
        surefoot_draw::bodies(&mut painter, world, self.blend);
        self.effects.draw(&mut painter);
        if self.hud.shows_debug {
            surefoot_draw::debug(&mut painter, level, world, self.blend);
        }
        if world.players().any(|it| it.id.index() > 0 && Some(it.tag) != level.rules.patrol)
            || self.hero_rect().h < painter.length(8.0)
        {
            hud::draw_marker(&mut painter, self.hero_rect());
        }
        self.hud.draw(&mut painter, game, self.mode, pointer);
    }
}
