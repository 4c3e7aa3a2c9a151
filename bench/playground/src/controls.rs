//! What the user did since the last frame, and what the keys mean to the character.

use minifb::Key;
use surefoot::{Buttons, Vec2};

const UP: [Key; 2] = [Key::W, Key::Up];
const BINDINGS: [(Buttons, &[Key]); 7] = [
    (Buttons::LEFT, &[Key::A, Key::Left]),
    (Buttons::RIGHT, &[Key::D, Key::Right]),
    (Buttons::UP, &UP),
    (Buttons::DOWN, &[Key::S, Key::Down]),
    (Buttons::JUMP, &[Key::Space]),
    (Buttons::DASH, &[Key::LeftShift, Key::RightShift, Key::X]),
    (Buttons::GRAB, &[Key::C, Key::J]),
];

/// The keyboard and mouse.
#[derive(Clone, Default)]
pub struct Controls {
    pub held: Vec<Key>,
    /// Keys that went down since the last frame, in order, even if they are up again.
    pub pressed: Vec<Key>,
    /// Control was down as one of them was pressed, even if it is up again.
    pub is_chord: bool,
    /// In canvas pixels.
    pub pointer: Vec2,
    pub is_dragging: bool,
    /// Where the left button went down since the last frame.
    pub click: Option<Vec2>,
    pub right_click: bool,
    /// Notches of the wheel; away from the user is positive.
    pub wheel: f32,
}

impl Controls {
    pub fn next_frame(&mut self) {
        self.pressed.clear();
        self.is_chord = false;
        (self.click, self.right_click, self.wheel) = (None, false, 0.0);
    }

    pub fn set_key(&mut self, key: Key, is_down: bool) {
        if !is_down {
            self.held.retain(|&held| held != key);
        } else if !self.held.contains(&key) {
            self.is_chord = self.has_control();
            self.held.push(key);
            self.pressed.push(key);
        }
    }

    pub fn has_control(&self) -> bool {
        self.is_chord
            || self.is_down(&[Key::LeftCtrl, Key::RightCtrl, Key::LeftSuper, Key::RightSuper])
    }

    /// Whether one of `keys` is down, or was during the frame.
    pub fn is_down(&self, keys: &[Key]) -> bool {
        self.held.iter().chain(&self.pressed).any(|key| keys.contains(key))
    }

    pub fn buttons(&self) -> Buttons {
        let down = BINDINGS.into_iter().filter(|(_, keys)| self.is_down(keys));
        down.fold(Buttons::NONE, |all, (button, _)| all | button)
    }

    /// The way that the direction keys point.
    pub fn direction(&self) -> Vec2 {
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
    /// While `up` is held: whether it is a jump.
    up_jumps: Option<bool>,
}

impl Pad {
    pub fn observe(&mut self, controls: &Controls) {
        self.held = controls.buttons();
        self.seen |= self.held;
    }

    /// Forgets taps, as while the game stands still.
    pub fn flush(&mut self) {
        self.seen = Buttons::NONE;
    }

    /// The buttons for a tick. `up` also jumps, if it was pressed with nothing to climb.
    pub fn take(&mut self, can_climb: bool) -> Buttons {
        let buttons = self.held | std::mem::take(&mut self.seen);
        self.up_jumps = buttons.contains(Buttons::UP).then(|| self.up_jumps.unwrap_or(!can_climb));
        if self.up_jumps == Some(true) { buttons | Buttons::JUMP } else { buttons }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_ticks_reaches_the_next_one_only() {
        let mut pad = Pad::default();
        pad.observe(&Controls { pressed: vec![Key::Space], ..Controls::default() });
        pad.observe(&Controls::default());
        assert_eq!([pad.take(false), pad.take(false)], [Buttons::JUMP, Buttons::NONE]);
    }

    #[test]
    fn up_held_past_the_top_of_a_ladder_is_no_jump() {
        let mut pad = Pad::default();
        pad.observe(&Controls { held: vec![Key::W], ..Controls::default() });
        assert_eq!([pad.take(true), pad.take(false)], [Buttons::UP; 2]);
        pad.observe(&Controls::default());
        pad.take(false);
        pad.observe(&Controls { held: vec![Key::Up], ..Controls::default() });
        assert_eq!(pad.take(false), Buttons::UP | Buttons::JUMP);
    }

    #[test]
    fn a_chord_counts_though_control_is_up_again_by_the_next_frame() {
        let mut controls = Controls::default();
        controls.set_key(Key::LeftCtrl, true);
        controls.next_frame();
        controls.set_key(Key::S, true);
        controls.set_key(Key::LeftCtrl, false);
        assert!(controls.has_control());
        controls.next_frame();
        assert!(!controls.has_control());
    }
}
