//! All that is drawn over the level: keys, messages, figures and the editor's tools.

use std::time::Duration;

use surefoot::{Rect, Rotation, Shape, Vec2};
use surefoot_draw::palette::{DANGER, FAINT, GOLD, INK, PAPER};
use surefoot_draw::{Canvas, Color, Font, Painter, centre, grow, start_bounds};
use web_time::Instant;

use crate::app::Mode;
use crate::editor::{Editor, Tool};
use crate::game::Game;

const MESSAGE_TIME: Duration = Duration::from_secs(4);
const MARGIN: f32 = 8.0;
const LINE: f32 = 17.0;
const TOOL_SIZE: Vec2 = Vec2::new(88.0, 24.0);

type Keys = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const PLAY_KEYS: Keys = &[
    ("WASD/arrows", "move"), ("Space", "jump"), ("Shift", "dash"), ("C", "grab"), ("Enter", "restart"),
    ("B", "box/capsule"), ("T", "tuning"), ("G", "debug"), ("Wheel/+/-", "zoom"),
    ("Right-click/E", "editor"), ("Tab", "crowd"), ("P", "pause"), ("N", "step"), ("Q", "rewind"),
    ("R", "save recording"),
];
const WINDOW_KEYS: Keys = &[("M", "sound"), ("H", "hide keys"), ("Esc", "quit")];
#[rustfmt::skip]
const EDIT_KEYS: Keys = &[
    ("Click", "use tool"), ("Digits", "choose tool"), ("WASD/arrows", "pan"), ("Wheel", "zoom"),
    ("Z", "undo"), ("Y", "redo"), ("Ctrl+S", "save"), ("Right-click/E", "play"),
];

/// Words in the level, with the middle of their bottom edge at a place.
pub type Sign = ([f32; 2], &'static str);

/// A time that is taken again and again.
#[derive(Default)]
pub struct Timing {
    /// In milliseconds, smoothed so that it can be read.
    recent: f32,
    total: Duration,
    count: u32,
}

impl Timing {
    pub fn add(&mut self, time: Duration) {
        self.count += 1;
        self.total += time;
        self.recent += (time.as_secs_f32() * 1e3 - self.recent) / self.count.min(20) as f32;
    }

    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.add(start.elapsed());
        result
    }

    fn mean_ms(&self) -> f32 {
        self.total.as_secs_f32() * 1e3 / self.count.max(1) as f32
    }
}

#[derive(Default)]
pub struct Hud {
    /// Whether it draws the messages and the keys, as it does in a window.
    has_text: bool,
    pub shows_debug: bool,
    pub hides_keys: bool,
    pub tick_time: Timing,
    /// The work of a frame, without the wait for the next.
    pub frame_time: Timing,
    frame_interval: Timing,
    message: Option<(String, Color, Duration)>,
}

impl Hud {
    pub fn new(has_text: bool) -> Self {
        Self { has_text, ..Self::default() }
    }

    /// Shows a message for a while.
    pub fn show(&mut self, text: String, is_error: bool) {
        let color = if is_error { DANGER.mix(PAPER, 0.4) } else { PAPER };
        self.message = self.has_text.then_some((text, color, MESSAGE_TIME));
    }

    pub fn frame_report(&self) -> Option<String> {
        let (frames, rate) = (self.frame_time.count, 1e3 / self.frame_interval.mean_ms());
        let (frame, tick) = (self.frame_time.mean_ms(), self.tick_time.mean_ms());
        (frames > 1).then(|| {
            format!(
                "{frames} frames at {rate:.0} a second: {frame:.2} ms a frame, {tick:.2} ms a tick"
            )
        })
    }

    pub fn keys(&self, mode: Mode) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let lists = match mode {
            Mode::Editing => [EDIT_KEYS, &[]],
            _ => [PLAY_KEYS, if self.has_text { WINDOW_KEYS } else { &[] }],
        };
        lists.into_iter().flatten().copied()
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.frame_interval.add(elapsed);
        let message = self.message.take();
        self.message =
            message.and_then(|(text, color, left)| Some((text, color, left.checked_sub(elapsed)?)));
    }

    pub fn draw(&self, painter: &mut Painter, game: &Game, mode: Mode, pointer: Vec2) {
        if mode == Mode::Editing {
            guides(painter, &game.editor, pointer);
            toolbar(painter.canvas, &game.editor);
        } else {
            label(painter.canvas, Vec2::new(MARGIN, MARGIN), 0.0, &self.status(game, mode), PAPER);
        }
        let canvas = &mut *painter.canvas;
        if self.has_text && !self.hides_keys {
            keys(canvas, self.keys(mode));
        }
        if let Some((text, color, _)) = &self.message {
            label(
                canvas,
                Vec2::new(canvas.size().x / 2.0, canvas.size().y - 5.0 * LINE),
                0.5,
                text,
                *color,
            );
        }
    }

    fn status(&self, game: &Game, mode: Mode) -> String {
        let (world, hero) = (game.playthrough.world(), game.playthrough.hero());
        let (tuning, shape) = (game.tuning().0, shape_name(hero.shape));
        let mut text = format!("{tuning} tuning · {shape} · {}", hero.state.name());
        if mode == Mode::Paused {
            text += &format!(" · paused at tick {}", world.tick());
        }
        if self.shows_debug || world.player_count() > 1000 {
            let (tick, frame) = (self.tick_time.recent, self.frame_time.recent);
            let (rate, players) = (1e3 / self.frame_interval.recent, world.player_count());
            let backend = surefoot::BACKEND;
            text += &format!(
                "\nplayers {players} · tick {tick:.3} ms ({backend}) · frame {frame:.1} ms · {rate:.0} fps"
            );
        }
        if self.shows_debug {
            let (Vec2 { x, y }, speed) = (hero.position, hero.velocity);
            let support = hero.support.map_or("nothing".into(), |id| format!("{id:?}"));
            text += &format!(
                "\nat [{x:.2}, {y:.2}] · velocity [{:.2}, {:.2}] · on {support}",
                speed.x, speed.y
            );
        }
        text
    }
}

pub fn shape_name(shape: Shape) -> &'static str {
    if shape == Shape::Box { "box" } else { "capsule" }
}

pub fn signs(painter: &mut Painter, signs: &[Sign]) {
    // Text keeps its size, so from afar the signs would run together.
    let readable = if painter.view.scale() >= 1.5 { signs } else { &[] };
    for &(place, text) in readable {
        let at = painter.view.to_canvas(place.into()) - Vec2::new(0.0, Font::Small.measure(text).y);
        for (index, line) in text.lines().enumerate() {
            let (font, color) = if index == 0 { (Font::Bold, GOLD) } else { (Font::Small, PAPER) };
            let size = font.measure(line);
            let corner = at + Vec2::new(-size.x / 2.0, index as f32 * (size.y + 2.0));
            painter.canvas.text(corner + Vec2::new(1.0, 1.0), line, font, INK);
            painter.canvas.text(corner, line, font, color);
        }
    }
}

/// Draws an arrow over the hero, to tell it from the rest.
pub fn draw_marker(painter: &mut Painter, hero: Rect) {
    let tip = painter.view.to_canvas(Vec2::new(centre(hero).x, hero.y - hero.h / 4.0));
    for (reach, color) in [(9.0, INK), (6.0, PAPER)] {
        let corners = [[0.0, reach], [-reach, -reach * 0.7], [reach, -reach * 0.7]];
        painter
            .canvas
            .polygon(corners.map(|corner| tip + Vec2::new(0.0, -10.0) + corner.into()), color);
    }
}

/// The tool whose button is at a place on a canvas of `size`.
pub fn tool_at(at: Vec2, size: Vec2) -> Option<Tool> {
    (0..Tool::ALL.len())
        .find(|&index| grow(tool_button(index, size), 2.0).contains(at))
        .map(|index| Tool::ALL[index].0)
}

/// The buttons take as many rows as a canvas of `size` needs.
fn tool_button(index: usize, size: Vec2) -> Rect {
    let pitch = TOOL_SIZE + Vec2::new(4.0, 4.0);
    let columns = (((size.x - MARGIN) / pitch.x) as usize).max(1);
    let (column, row) = ((index % columns) as f32, (index / columns) as f32);
    Rect::new(MARGIN + column * pitch.x, MARGIN + row * pitch.y, TOOL_SIZE.x, TOOL_SIZE.y)
}

fn toolbar(canvas: &mut Canvas, editor: &Editor) {
    let size = canvas.size();
    for (index, (tool, name)) in Tool::ALL.into_iter().enumerate() {
        let (button, text) = (tool_button(index, size), format!("{} {name}", Tool::digit(index)));
        let (back, front) = if tool == editor.tool() { (GOLD, INK) } else { (INK, PAPER) };
        canvas.fill(button, back);
        canvas.text(centre(button) - Font::Bold.measure(&text) * 0.5, &text, Font::Bold, front);
    }
    let hint = match editor.tool() {
        Tool::Platform if editor.is_laying_path() => "click each stop of its path; Enter ends it",
        Tool::Platform => "click to place a platform",
        Tool::Turning => {
            "click to place a platform that spins; again to reverse it, or to make it swing"
        }
        Tool::Erase => "drag over tiles, or click anything else",
        _ => return,
    };
    let last = tool_button(Tool::ALL.len() - 1, size);
    label(canvas, Vec2::new(MARGIN, last.y + last.h + MARGIN), 0.0, hint, PAPER);
}

/// The editor's grid, the turns of platforms, the spawn, and what a click would cover.
fn guides(painter: &mut Painter, editor: &Editor, pointer: Vec2) {
    let ((size, origin), area) = (editor.grid(), painter.view.area());
    if size.x.min(size.y) >= painter.length(8.0) {
        let lines = |start: f32, length: f32, origin: f32, side: f32| {
            let first = start - (start - origin).rem_euclid(side);
            (0..=(length / side) as u32 + 1).map(move |index| first + index as f32 * side)
        };
        lines(area.x, area.w, origin.x, size.x)
            .for_each(|x| painter.tint(Rect { x, w: 0.0, ..area }, PAPER, 0.12));
        lines(area.y, area.h, origin.y, size.y)
            .for_each(|y| painter.tint(Rect { y, h: 0.0, ..area }, PAPER, 0.12));
    }
    for def in editor.level().platforms.iter().map(|platform| &platform.def) {
        let rect = start_bounds(def);
        let text = match def.rotation {
            _ if def.rotation == Rotation::NONE || !painter.view.shows(rect) => continue,
            Rotation::Spin(degrees) => format!("spin {degrees}"),
            Rotation::Swing { degrees, .. } => format!("swing {degrees}"),
            _ => continue,
        };
        let under = painter.view.to_canvas(Vec2::new(centre(rect).x, rect.y + rect.h));
        label(painter.canvas, under + Vec2::new(0.0, 4.0), 0.5, &text, FAINT);
    }
    let hero = &editor.level().players[0];
    let spawn = Rect::new(0.0, 0.0, hero.size.x, hero.size.y).at(hero.position);
    painter.frame(spawn, 0.0, GOLD);
    let over = painter.view.to_canvas(Vec2::new(centre(spawn).x, spawn.y)) - Vec2::new(0.0, 28.0);
    label(painter.canvas, over, 0.5, "spawn", GOLD);

    if tool_at(pointer, painter.canvas.size()).is_none() {
        let place = editor.footprint(painter.view.to_world(pointer));
        match editor.tool() {
            Tool::Paint(tile) => surefoot_draw::tile(painter, tile, place),
            Tool::Erase => painter.tint(place, DANGER, 0.4),
            _ => painter.tint(place, GOLD, 0.4),
        }
        painter.frame(place, painter.length(2.0), PAPER);
    }
}

/// The keys along the bottom, in as many rows as they need.
fn keys(canvas: &mut Canvas, keys: impl Iterator<Item = (&'static str, &'static str)>) {
    let (size, left) = (canvas.size(), MARGIN + 4.0);
    let (mut at, mut words) = (Vec2::new(left, 0.0), Vec::new());
    for (key, meaning) in keys {
        let indent = Font::Bold.measure(key).x + 6.0;
        let width = indent + Font::Small.measure(meaning).x;
        if at.x > left && at.x + width > size.x - MARGIN {
            at = Vec2::new(left, at.y + LINE);
        }
        words.push((at, key, Font::Bold, GOLD));
        words.push((at + Vec2::new(indent, 0.0), meaning, Font::Small, FAINT));
        at.x += width + 20.0;
    }
    let top = size.y - at.y - LINE - MARGIN;
    canvas.tint(Rect::new(0.0, top, size.x, size.y - top), INK, 0.85);
    for (at, text, font, color) in words {
        canvas.text(at + Vec2::new(0.0, top + 6.0), text, font, color);
    }
}

/// Text on a panel. `at` is on the panel's top edge, `anchor` of the way across it.
fn label(canvas: &mut Canvas, at: Vec2, anchor: f32, text: &str, color: Color) {
    let padding = Vec2::new(7.0, 4.0);
    let size = Font::Small.measure(text) + padding * 2.0;
    let panel = Rect::new(at.x - size.x * anchor, at.y, size.x, size.y);
    canvas.tint(panel, INK, 0.8);
    canvas.text(panel.position() + padding, text, Font::Small, color);
}
