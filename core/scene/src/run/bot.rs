//! Players that play at random.
//!
//! A bot keeps no state: its buttons are a function of its seed and the tick, so a rollback or
//! another engine gets the same ones. Time is cut into windows, one length for each habit and
//! shifted for each bot, and a hash of the window says what happens when in it.

use surefoot::{Buttons, Tuning};

/// A bot turns once in each window of this many ticks.
const TURN_WINDOW: u64 = 60;
/// A bot presses `jump` once in each window of this many ticks.
const JUMP_WINDOW: u64 = 90;
/// `jump` is held for this many ticks, or up to as many again: a cut jump and a full one.
const JUMP_HOLD: u64 = 10;
/// A bot tries one of its [`TRICKS`] in each window of this many ticks.
const TRICK_WINDOW: u64 = 48;

/// What a bot holds for a window, as far as its tuning has a use for the buttons.
const TRICKS: [u8; 8] = {
    let [up, down] = [Buttons::UP.bits(), Buttons::DOWN.bits()];
    let [dash, grab] = [Buttons::DASH.bits(), Buttons::GRAB.bits()];
    [0, dash, down, down, down | dash, up, up | grab, up | grab]
};

/// Buttons at random, from a seed. It always runs, turns about every 60 ticks, jumps about every
/// 90, and tries the moves that its tuning has on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bot {
    key: u64,
    useful: Buttons,
}

impl Bot {
    /// The bot of a player with `bot = seed` and this tuning.
    pub fn new(seed: u64, tuning: &Tuning) -> Self {
        let climbs = tuning.climb_speed.is_some() || tuning.wall_grab || tuning.ledge_grab;
        let slides = tuning.slide_size.is_some();
        let uses = [
            (Buttons::UP, climbs),
            (Buttons::DOWN, climbs || slides || tuning.crouch_height.is_some()),
            (Buttons::DASH, slides || tuning.dash_speed.is_some()),
            (Buttons::GRAB, tuning.wall_grab),
        ];
        let used = uses.into_iter().filter(|&(_, is_used)| is_used);
        Self { key: mix(seed), useful: used.fold(Buttons::NONE, |all, (button, _)| all | button) }
    }

    /// What it holds on `tick`.
    #[inline]
    pub fn buttons(self, tick: u64) -> Buttons {
        let turn = self.window(tick, TURN_WINDOW);
        let has_turned = turn.elapsed >= turn.dice % TURN_WINDOW;
        let goes_left = turn.number.is_multiple_of(2) == has_turned;
        let mut buttons = if goes_left { Buttons::LEFT } else { Buttons::RIGHT };

        // The hold ends before its window does, so that the next one is a fresh press.
        let jump = self.window(tick, JUMP_WINDOW);
        let press = jump.dice % (JUMP_WINDOW - 2 * JUMP_HOLD);
        let hold = JUMP_HOLD + (jump.dice >> 32) % JUMP_HOLD;
        if jump.elapsed.wrapping_sub(press) < hold {
            buttons |= Buttons::JUMP;
        }

        if self.useful != Buttons::NONE {
            let trick = TRICKS[(self.window(tick, TRICK_WINDOW).dice % 8) as usize];
            buttons |= Buttons::from_bits(trick & self.useful.bits());
        }
        buttons
    }

    #[inline]
    fn window(self, tick: u64, length: u64) -> Window {
        let time = tick.wrapping_add(self.key.wrapping_mul(length + 1) >> 32);
        let number = time / length;
        Window { number, elapsed: time % length, dice: mix(self.key ^ (number << 8 | length)) }
    }
}

struct Window {
    number: u64,
    elapsed: u64,
    /// Random bits that hold for the whole window.
    dice: u64,
}

/// One round of SplitMix64.
#[inline]
pub(super) fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
