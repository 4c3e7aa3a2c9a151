//! The playground's state, and what each key does to it. It knows nothing of windows.

use std::time::Duration;

use minifb::Key;
use surefoot::{EventKind, Rect, Shape, Vec2};
use surefoot_draw::{Canvas, Painter, interpolate};
use surefoot_scene::Error;

use crate::controls::{Controls, Pad};
use crate::editor::Tool;
use crate::effects::Effects;
use crate::files::Destination;
use crate::game::{Game, crowd};
use crate::hud::{self, Hud};
use crate::sound::Sound;

const TICKS_PER_SECOND: f32 = 60.0;
/// After a stall the game slows down rather than run more ticks than this in a frame.
const MOST_TICKS: f32 = 4.0;
/// In canvas pixels a second.
const PAN_SPEED: f32 = 700.0;
/// Notches of zoom for a second of `+` or `-`.
const ZOOM_SPEED: f32 = 8.0;
const TOOL_KEYS: [Key; 9] = {
    use Key::*;
    [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9]
};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Playing,
    Paused,
    Editing,
    Quitting,
}

pub struct App {
    game: Game,
    /// The level while the crowd shows, and the other way round.
    other_game: Option<Game>,
    mode: Mode,
    /// How far into the next tick the clock is, from 0 to 1.
    blend: f32,
    pad: Pad,
    effects: Effects,
    sound: Sound,
    hud: Hud,
}

impl App {
    pub fn new(game: Game) -> Self {
        let mut app = Self {
            game,
            other_game: None,
            mode: Mode::Playing,
            blend: 1.0,
            pad: Pad::default(),
            effects: Effects::default(),
            sound: Sound::off(),
            hud: Hud::default(),
        };
        if cfg!(feature = "sound") {
            app.hud.say(app.sound.toggle());
        }
        app
    }

    pub fn wants_to_quit(&self) -> bool {
        self.mode == Mode::Quitting
    }

    /// Saves any edits that would otherwise be lost.
    pub fn close(mut self) -> Result<(), Error> {
        self.hud.report_frames();
        for game in self.other_game.iter_mut().chain([&mut self.game]) {
            self.hud.show_error(game.editor.release().map(drop));
            if game.editor.has_unsaved_edits() {
                let saved = game.save().or_else(|error| {
                    self.hud.show_error(Err(error));
                    game.destination = Destination::Fresh(std::env::temp_dir().join("rescued"));
                    game.save()
                });
                self.hud.say(saved?);
            }
        }
        Ok(())
    }

    pub fn count_frame(&mut self, work: Duration) {
        self.hud.frame_time.add(work);
    }

    /// Runs one frame, `elapsed` after the last, for a canvas of `size`.
    pub fn update(&mut self, controls: &Controls, elapsed: Duration, size: Vec2) {
        self.hud.advance(elapsed);
        let seconds = elapsed.as_secs_f32().min(MOST_TICKS / TICKS_PER_SECOND);
        let commands =
            controls.pressed.iter().copied().chain(controls.right_click.then_some(Key::E));
        self.pad.observe(controls);
        for key in commands {
            let done = self.command(key, controls);
            self.hud.show_error(done);
        }
        let done = match self.mode {
            Mode::Editing => self.edit(controls, seconds, size),
            _ => self.play(controls, seconds, size),
        };
        self.hud.show_error(done);

        let held = |keys: &[Key]| f32::from(u8::from(controls.is_down(keys)));
        let keys = held(&[Key::Equal, Key::NumPadPlus]) - held(&[Key::Minus, Key::NumPadMinus]);
        self.game.camera.zoom(controls.wheel + keys * ZOOM_SPEED * seconds, seconds);
    }

    fn command(&mut self, key: Key, controls: &Controls) -> Result<(), Error> {
        let is_editing = self.mode == Mode::Editing;
        let game = &mut self.game;
        match key {
            Key::E => self.toggle_editor()?,
            Key::Escape if is_editing => self.toggle_editor()?,
            Key::Escape => self.mode = Mode::Quitting,
            Key::G => self.hud.shows_debug ^= true,
            Key::H => self.hud.hides_keys ^= true,
            Key::M => self.hud.say(self.sound.toggle()),
            Key::F2 => self.hud.say(game.save()?),
            Key::S if is_editing && controls.has_control() => self.hud.say(game.save()?),
            _ if is_editing => self.editor_command(key)?,
            Key::Tab => self.toggle_crowd()?,
            Key::Enter => game.restart(true)?,
            Key::P => {
                self.mode = if self.mode == Mode::Paused { Mode::Playing } else { Mode::Paused }
            }
            Key::N | Key::Period => {
                self.mode = Mode::Paused;
                self.tick()?;
            }
            Key::B => {
                game.shape = if game.shape == Shape::Box { Shape::Capsule } else { Shape::Box };
                game.restart(false)?;
                self.hud.say(format!("collider: {}", hud::shape_name(game.shape)));
            }
            Key::T => {
                game.preset = (game.preset + 1) % game.presets.len();
                game.restart(false)?;
                self.hud.say(format!("tuning: {}", game.presets[game.preset].0));
            }
            Key::R => {
                let recording = game.playthrough.recording();
                let path = Destination::Fresh("recording".into()).save(&recording)?;
                let (name, ticks, checksum) =
                    (path.display(), recording.ticks, game.playthrough.checksum());
                self.hud.say(format!("recorded {name}: {ticks} ticks, checksum {checksum:016x}"));
            }
            _ => {}
        }
        Ok(())
    }

    fn editor_command(&mut self, key: Key) -> Result<(), Error> {
        let editor = &mut self.game.editor;
        match (key, TOOL_KEYS.iter().position(|&tool| tool == key)) {
            (_, Some(index)) => editor.choose(Tool::ALL[index].0),
            (Key::Enter, _) => editor.choose(editor.tool()),
            (Key::Z | Key::Y, _) if editor.travel(key == Key::Z) => self.game.restart(false)?,
            _ => {}
        }
        Ok(())
    }

    fn toggle_editor(&mut self) -> Result<(), Error> {
        let was_editing = self.mode == Mode::Editing;
        self.mode = if was_editing { Mode::Playing } else { Mode::Editing };
        self.hud.say(if was_editing { "playing" } else { "editing" }.into());
        self.effects = Effects::default();
        let editor = &mut self.game.editor;
        editor.choose(editor.tool());
        let released = editor.release();
        self.game.restart(false).and(released.map(drop))
    }

    pub fn toggle_crowd(&mut self) -> Result<(), Error> {
        let other = self.other_game.take().map_or_else(crowd, Ok)?;
        self.other_game = Some(std::mem::replace(&mut self.game, other));
        let level = self.game.editor.level();
        let (bots, platforms) = (level.players.len() - 1, level.platforms.len());
        self.hud.say(format!("{bots} other players and {platforms} platforms"));
        Ok(())
    }

    fn play(&mut self, controls: &Controls, seconds: f32, size: Vec2) -> Result<(), Error> {
        if controls.is_down(&[Key::Q, Key::Backspace]) {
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
        let buttons = self.pad.take(playthrough.can_climb());
        self.hud.tick_time.measure(|| playthrough.step(buttons))?;
        let hero = playthrough.hero();
        let own = playthrough.world().events().iter().filter(|event| event.player == Some(hero.id));
        let events: Vec<_> = own.map(|event| event.kind).collect();
        self.effects.step(&hero, &events);
        events.iter().for_each(|&event| self.sound.play(event));
        if events.contains(&EventKind::Crushed) {
            self.hud.say("crushed: hold Q to rewind".into());
        } else if events.contains(&EventKind::Killed) {
            self.hud.say("killed: hold Q to rewind".into());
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
        match controls.click.map(|at| (hud::tool_at(at), at)) {
            Some((Some(tool), _)) => editor.choose(tool),
            Some((None, at)) => editor.press(view.to_world(at)),
            None => {}
        }
        if controls.is_dragging {
            editor.drag(view.to_world(controls.pointer));
        } else if editor.release()? {
            let at_spawn = editor.tool() == Tool::Spawn;
            self.game.restart(at_spawn)?;
        }
        Ok(())
    }

    fn hero_rect(&self) -> Rect {
        let hero = self.game.playthrough.hero();
        hero.rect().at(interpolate(hero.previous_position, hero.position, self.blend))
    }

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
