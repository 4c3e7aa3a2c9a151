//! The words of the saved format that pack several values. They are translated here, both ways, so
//! that the layout in memory can change without changing the format.

use super::reader::{Result, ensure};
use crate::lanes::{Column, Lanes, Select, Words};
use crate::store::{InputState, Key, Keys, Move, MoveState, Status};
use crate::{Buttons, Error, ObstacleKind};

const NO_KEY: u32 = 0x07ff_ffff;
const KIND_SHIFT: u32 = 24;
/// The kind of a support that is a player.
const PLAYER: u32 = 6;
const KINDS: [ObstacleKind; 6] = {
    use ObstacleKind::{Crate, Ladder, Platform, Sensor, Solid, Tiles};
    [Solid, Tiles, Ladder, Sensor, Platform, Crate]
};

#[inline]
pub(super) fn from_key(key: Key) -> u32 {
    let kind =
        KINDS.iter().position(|&kind| key.is(kind)).or(key.is_player().then_some(PLAYER as usize));
    kind.map_or(NO_KEY, |kind| (kind as u32) << KIND_SHIFT | key.index() as u32)
}

#[inline(always)]
pub(super) fn from_keys(keys: Keys) -> Words {
    let mut words = Words::splat(NO_KEY);
    for (number, kind) in (0..).zip(KINDS) {
        words.update(keys.is(kind), Words::splat(number << KIND_SHIFT) | keys.index());
    }
    words.update(keys.is_player(), Words::splat(PLAYER << KIND_SHIFT) | keys.index());
    words
}

pub(super) fn to_key(word: u32) -> Result<Key> {
    match KINDS.get((word >> KIND_SHIFT) as usize) {
        Some(&kind) => Ok(Key::new(kind, word % (1 << KIND_SHIFT))),
        None if word >> KIND_SHIFT == PLAYER => Ok(Key::player(word % (1 << KIND_SHIFT))),
        None if word == NO_KEY => Ok(Key::NONE),
        None => Err(Error::DamagedSnapshot("an obstacle is of no known kind")),
    }
}

/// Buttons are saved as [`Buttons::bits`] gives them to the host.
const BUTTONS: u32 = 0x7f;
const DRIVEN: u32 = 1 << 7;
const WAS_HELD_SHIFT: u32 = 8;
/// Each flag with the number of its bit.
const FLAGS: [(Status, u32); 13] = [
    (Status::ALIVE, 15),
    (Status::GROUNDED, 16),
    (Status::CAPSULE, 17),
    (Status::FACES_LEFT, 18),
    (Status::ON_MATERIAL, 19),
    (Status::JUMPING, 20),
    (Status::DASH_SPENT, 21),
    (Status::LOW, 22),
    (Status::LIFTED, 23),
    (Status::WALL_LEFT, 27),
    (Status::WALL_RIGHT, 28),
    (Status::WALL_JUMPED, 29),
    (Status::PUSHING, 31),
];
const STICK: u32 = 1 << 30;
const MOVE_SHIFT: u32 = 24;
const MOVES: [Move; 7] = {
    use Move::{Dash, Ladder, Ledge, Slide, WallGrab, WallSlide};
    [Move::None, Dash, Slide, WallSlide, WallGrab, Ledge, Ladder]
};

#[inline(always)]
pub(super) fn from_status(status: Column<Status>, input: Column<InputState>) -> Words {
    let mut word = Words::ZERO;
    for (number, current) in (0..).zip(MOVES) {
        word.update(status.is_in(current), Words::splat(number << MOVE_SHIFT));
    }
    for (flag, bit) in FLAGS {
        word.assign(1 << bit, status.has(flag));
    }
    for bit in 0..BUTTONS.count_ones() {
        let button = Buttons::from_bits(1 << bit);
        word.assign(1 << bit, input.holds(button));
        word.assign(1 << bit << WAS_HELD_SHIFT, input.held_before(button));
    }
    word.assign(DRIVEN, input.is_driven());
    word.assign(STICK, input.has_stick());
    word
}

pub(super) fn to_status(word: u32) -> Result<(Status, InputState)> {
    let buttons = |shift: u32| Buttons::from_bits((word >> shift & BUTTONS) as _);
    let input = InputState::new(buttons(0), buttons(WAS_HELD_SHIFT), word & DRIVEN != 0);
    let input = input.with_stick(word & (STICK | DRIVEN) == STICK);
    let current = MOVES.get((word >> MOVE_SHIFT & 7) as usize).unwrap_or(&Move::None);
    let flags = FLAGS.iter().filter(|(_, bit)| word >> bit & 1 != 0);
    let status = flags.fold(current.status(), |status, &(flag, _)| status | flag);

    // An unknown bit or move does not come back the same.
    let is_known = from_status(Column::splat(status), Column::splat(input)).get(0) == word;
    let possible = is_known && (status.contains(Status::ALIVE) || Status::LASTING.contains(status));
    ensure(possible, "a player's state is impossible")?;
    Ok((status, input))
}

/// The flags of the second word, from its lowest bit. New ones go at the end.
const MORE_FLAGS: &[Status] = &[
    Status::STOPPED_LEFT,
    Status::STOPPED_RIGHT,
    Status::STOPPED_ABOVE,
    Status::LEDGE_LEFT,
    Status::LEDGE_RIGHT,
    Status::WATCHES_LEDGES,
    Status::PLACED,
    Status::DROPPING,
    Status::SKIPS_GRAVITY,
    Status::DASH_UP,
    Status::DASH_DOWN,
    Status::DASH_UPRIGHT,
    Status::SOLID,
];

#[inline(always)]
pub(super) fn from_more_status(status: Column<Status>) -> Words {
    let mut word = Words::ZERO;
    for (bit, &flag) in MORE_FLAGS.iter().enumerate() {
        word.assign(1 << bit, status.has(flag));
    }
    word
}

pub(super) fn with_more_status(status: Status, word: u32) -> Result<Status> {
    let flags = MORE_FLAGS.iter().enumerate().filter(|(bit, _)| word >> bit & 1 != 0);
    let status = flags.fold(status, |status, (_, &flag)| status | flag);
    let fits = status.contains(Status::ALIVE) || Status::LASTING.contains(status);
    let at_ledge = status.intersects(Status::LEDGE_LEFT | Status::LEDGE_RIGHT);
    let fits = fits && (!at_ledge || status.contains(Status::WATCHES_LEDGES));
    ensure(fits && word >> MORE_FLAGS.len() == 0, "a player's state is impossible")?;
    Ok(status)
}

/// Borrows a [`MoveState`]'s timers, in the order in which they are saved.
macro_rules! saved_timers {
    ($state:expr) => {{
        let MoveState {
            coyote,
            jump_buffer,
            dash,
            steering_lock,
            hold_lock,
            descent,
            air_jumps_used,
            command: _,
            standing_size: _,
            ground_velocity: _,
            layers: _,
            senses: _,
            lift_grace: _,
        } = $state;
        [coyote, jump_buffer, dash, steering_lock, hold_lock, descent, air_jumps_used]
    }};
}

#[inline]
pub(super) fn timers(state: &MoveState) -> [&Lanes; 7] {
    saved_timers!(state)
}

pub(super) fn timers_mut(state: &mut MoveState) -> [&mut Lanes; 7] {
    saved_timers!(state)
}
