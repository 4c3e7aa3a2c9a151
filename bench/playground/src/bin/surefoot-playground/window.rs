//! The window and the frame loop. Nothing else talks to the system's display.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};
use surefoot_draw::Canvas;
use surefoot_playground::{Controls, Key, Mode};

use crate::desktop::Desktop;

type App = surefoot_playground::App<Desktop>;

const SIZE: (usize, usize) = (1024, 576);
/// A window taller than this is drawn at half its size, or a third, and enlarged.
const MOST_HEIGHT: usize = 1000;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// minifb has only the state of the mouse buttons and no events, so it is asked this often.
const POLL: Duration = Duration::from_millis(1);

pub fn run(app: &mut App) -> Result<(), Box<dyn std::error::Error>> {
    let options =
        WindowOptions { resize: true, scale_mode: ScaleMode::Stretch, ..Default::default() };
    let mut window =
        Window::new("surefoot playground", SIZE.0, SIZE.1, options).map_err(|error| {
            format!(
                "cannot open a window: {error}\nWithout a display, `surefoot render` draws a run."
            )
        })?;
    window.set_target_fps(0);
    let (sender, keys) = channel();
    window.set_input_callback(Box::new(KeyEvents(sender)));
    let canvas = Canvas::new(SIZE.0, SIZE.1);
    let mut screen = Screen {
        window,
        keys,
        canvas,
        controls: Controls::default(),
        is_right_down: false,
        was_active: false,
    };

    let mut last = Instant::now();
    let mut due = last;
    while screen.window.is_open() {
        // In the editor, the same key only closes that.
        if app.mode() != Mode::Editing && screen.controls.pressed.contains(&Key::Escape) {
            break;
        }
        let start = Instant::now();
        app.update(&screen.controls, start - last, screen.canvas.size());
        last = start;
        screen.show(app)?;
        app.count_frame(start.elapsed());

        due = (due + FRAME).max(start);
        while let Some(wait) = due.checked_duration_since(Instant::now()) {
            std::thread::sleep(wait.min(POLL));
            screen.window.update();
            screen.gather();
        }
    }
    Ok(())
}

struct Screen {
    window: Window,
    keys: Receiver<(Key, bool)>,
    canvas: Canvas,
    controls: Controls,
    is_right_down: bool,
    was_active: bool,
}

impl Screen {
    fn show(&mut self, app: &App) -> minifb::Result<()> {
        let (width, height) = self.window.get_size();
        let shrink = height.div_ceil(MOST_HEIGHT).max(1);
        let (width, height) = ((width / shrink).max(1), (height / shrink).max(1));
        if (width, height) != (self.canvas.width(), self.canvas.height()) {
            self.canvas = Canvas::new(width, height);
        }
        app.draw(&mut self.canvas, self.controls.pointer);
        self.controls.next_frame();
        self.window.update_with_buffer(self.canvas.pixels(), width, height)?;
        self.gather();
        Ok(())
    }

    /// Adds what the window's last update saw to the controls.
    fn gather(&mut self) {
        let controls = &mut self.controls;
        self.keys.try_iter().for_each(|(key, is_down)| controls.set_key(key, is_down));
        if let Some((x, y)) = self.window.get_unscaled_mouse_pos(MouseMode::Pass) {
            let shrink = self.canvas.size().y / self.window.get_size().1.max(1) as f32;
            controls.pointer = [x * shrink, y * shrink].into();
        }
        let [left, right] =
            [MouseButton::Left, MouseButton::Right].map(|b| self.window.get_mouse_down(b));
        controls.set_pointer(controls.pointer, left);
        controls.right_click |= right && !self.is_right_down;
        self.is_right_down = right;
        controls.wheel += self.window.get_scroll_wheel().map_or(0.0, |(_, y)| y.clamp(-1.0, 1.0));

        // A key that is let go in another window sends no event.
        let is_active = self.window.is_active();
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            controls.held.clear();
        }
    }
}

struct KeyEvents(Sender<(Key, bool)>);

impl InputCallback for KeyEvents {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        if let Some(key) = translate(key) {
            // The receiver goes only with the window.
            self.0.send((key, is_down)).ok();
        }
    }
}

fn translate(key: minifb::Key) -> Option<Key> {
    use minifb::Key::*;
    Some(match key {
        Left => Key::Left,
        Right => Key::Right,
        Up => Key::Up,
        Down => Key::Down,
        LeftShift | RightShift => Key::Shift,
        LeftCtrl | RightCtrl | LeftSuper | RightSuper => Key::Control,
        Enter => Key::Enter,
        Escape => Key::Escape,
        Tab => Key::Tab,
        Backspace => Key::Backspace,
        F2 => Key::F2,
        Space => Key::Char(' '),
        Period => Key::Char('.'),
        Equal | NumPadPlus => Key::Char('+'),
        Minus | NumPadMinus => Key::Char('-'),
        // minifb numbers the digits and then the letters from 0.
        _ => Key::Char(char::from_digit(key as u32, 36)?),
    })
}
