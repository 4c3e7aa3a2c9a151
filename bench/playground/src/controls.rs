//! What the user did since the last frame, and what the keys mean to the character.

use surefoot::{Buttons, Input, Vec2};

/// A stick that is nearer its middle than this, along an axis, is at rest there.
const DEAD_ZONE: f32 = 0.25;
/// A stick has this many positions each way, so that a trembling thumb does not fill the recording.
const STICK_STEPS: f32 = 8.0;

/// A key that the playground knows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Key {
    /// A small letter, a digit, a space, `.`, `+` or `-`.
    Char(char),
    Left,
    Right,
    Up,
    Down,
    Shift,
    Control,
    Enter,
    Escape,
    Tab,
    Backspace,
    F2,
}

const UP: [Key; 2] = [Key::Char('w'), Key::Up];
const BINDINGS: [(Buttons, &[Key]); 7] = [
    (Buttons::LEFT, &[Key::Char('a'), Key::Left]),
    (Buttons::RIGHT, &[Key::Char('d'), Key::Right]),
    (Buttons::UP, &UP),
    (Buttons::DOWN, &[Key::Char('s'), Key::Down]),
    (Buttons::JUMP, &[Key::Char(' ')]),
    (Buttons::DASH, &[Key::Shift, Key::Char('x')]),
    (Buttons::GRAB, &[Key::Char('c'), Key::Char('j')]),
];

/// The keyboard, the mouse and a gamepad.
#[derive(Clone, Default)]
pub struct Controls {
    /// Keys that are down.
    pub held: Vec<Key>,
    /// Keys that went down since the last frame, in order, even if they are up again.
    pub pressed: Vec<Key>,
    /// Control was down as one of them was pressed, even if it is up again.
    pub is_chord: bool,
    /// In canvas pixels.
    pub pointer: Vec2,
    /// The left button is down.
    pub is_dragging: bool,
    /// Where the pointer last was with that button down.
    pub stroke_end: Vec2,
    /// Where the left button went down since the last frame.
    pub click: Option<Vec2>,
    /// The right button went down since the last frame.
    pub right_click: bool,
    /// Notches of the wheel; away from the user is positive.
    pub wheel: f32,
    /// What a gamepad's buttons hold. Unlike the key, its `up` never jumps.
    pub gamepad: Buttons,
    /// Its stick, with each part from −1 to 1.
    pub stick: Vec2,
}

impl Controls {
    /// Forgets what lasts for one frame.
    pub fn next_frame(&mut self) {
        self.pressed.clear();
        self.is_chord = false;
        (self.click, self.right_click, self.wheel) = (None, false, 0.0);
    }

    /// Takes a key going down or up. A repeat is no new press.
    pub fn set_key(&mut self, key: Key, is_down: bool) {
        if !is_down {
            self.held.retain(|&held| held != key);
        } else if !self.held.contains(&key) {
            self.is_chord = self.has_control();
            self.held.push(key);
            self.pressed.push(key);
        }
    }

    /// Takes the pointer's place, and the state of its left button.
    pub fn set_pointer(&mut self, at: Vec2, is_down: bool) {
        if is_down && !self.is_dragging {
            self.click = Some(at);
        }
        if is_down || self.is_dragging {
            self.stroke_end = at;
        }
        (self.pointer, self.is_dragging) = (at, is_down);
    }

    pub(crate) fn has_control(&self) -> bool {
        self.is_chord || self.is_down(&[Key::Control])
    }

    /// Whether one of `keys` is down, or was during the frame.
    pub(crate) fn is_down(&self, keys: &[Key]) -> bool {
        self.held.iter().chain(&self.pressed).any(|key| keys.contains(key))
    }

    fn buttons(&self) -> Buttons {
        let down = BINDINGS.into_iter().filter(|(_, keys)| self.is_down(keys));
        down.fold(Buttons::NONE, |all, (button, _)| all | button)
    }

    /// The way that the direction keys point.
    pub(crate) fn direction(&self) -> Vec2 {
        let held = |button| f32::from(u8::from(self.buttons().contains(button)));
        Vec2::new(
            held(Buttons::RIGHT) - held(Buttons::LEFT),
            held(Buttons::DOWN) - held(Buttons::UP),
        )
    }
}

/// Turns frames of keys into ticks of buttons.
#[derive(Default)]
pub struct Pad {
    held: Buttons,
    /// What frames without a tick have seen, so that no tap is lost.
    seen: Buttons,
    gamepad: Buttons,
    stick: Vec2,
    /// While `up` is held: whether it is a jump.
    up_jumps: Option<bool>,
}

impl Pad {
    pub fn observe(&mut self, controls: &Controls) {
        self.held = controls.buttons();
        self.seen |= self.held;
        self.gamepad = controls.gamepad;
        let axis = |part: f32| {
            let steps = (part.clamp(-1.0, 1.0) * STICK_STEPS).round();
            if part.abs() >= DEAD_ZONE { steps / STICK_STEPS } else { 0.0 }
        };
        self.stick = Vec2::new(axis(controls.stick.x), axis(controls.stick.y));
    }

    /// Forgets taps, as while the game stands still.
    pub fn flush(&mut self) {
        self.seen = Buttons::NONE;
    }

    /// The input for a tick. `up` also jumps, if it was pressed with nothing to climb.
    pub fn take(&mut self, can_climb: bool) -> Input {
        let buttons = self.held | std::mem::take(&mut self.seen);
        self.up_jumps = buttons.contains(Buttons::UP).then(|| self.up_jumps.unwrap_or(!can_climb));
        let jump = if self.up_jumps == Some(true) { Buttons::JUMP } else { Buttons::NONE };
        let buttons = buttons | jump | self.gamepad;
        if self.stick == Vec2::ZERO { buttons.into() } else { Input::Stick(self.stick, buttons) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_ticks_reaches_the_next_one_only() {
        let mut pad = Pad::default();
        pad.observe(&Controls { pressed: vec![Key::Char(' ')], ..Controls::default() });
        pad.observe(&Controls::default());
        assert_eq!([pad.take(false), pad.take(false)], [Buttons::JUMP.into(), Input::default()]);
    }

    #[test]
    fn up_held_past_the_top_of_a_ladder_is_no_jump() {
        let mut pad = Pad::default();
        pad.observe(&Controls { held: vec![Key::Char('w')], ..Controls::default() });
        assert_eq!([pad.take(true), pad.take(false)], [Buttons::UP.into(); 2]);
        pad.observe(&Controls::default());
        pad.take(false);
        pad.observe(&Controls { held: vec![Key::Up], ..Controls::default() });
        assert_eq!(pad.take(false), (Buttons::UP | Buttons::JUMP).into());
    }

    #[test]
    fn a_chord_counts_though_control_is_up_again_by_the_next_frame() {
        let mut controls = Controls::default();
        controls.set_key(Key::Control, true);
        controls.next_frame();
        controls.set_key(Key::Char('s'), true);
        controls.set_key(Key::Control, false);
        assert!(controls.has_control());
        controls.next_frame();
        assert!(!controls.has_control());
    }
}
