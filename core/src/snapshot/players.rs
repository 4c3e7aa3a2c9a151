//! A player's record: all that can change about it. A snapshot holds each after its tag, and a
//! [`PlayerState`](crate::PlayerState) holds one alone.
//!
//! Records are made eight at a time, as players are kept. A new field goes at the end of
//! [`Records`], in `of`, and in `read` with the format that brought it in.

use bytemuck::{Pod, Zeroable, cast};

use super::hash::mix;
use super::reader::{Reader, Result, ensure};
use super::words;
use crate::api::validate::{Validator, stick, within};
use crate::lanes::{Lanes, Mask, Vector, WIDTH, Words};
use crate::store::{Block, Columns, MoveState, Players, Status};
use crate::{PlayerDef, limits};

/// The records of eight players, field by field in the saved order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Records {
    status: Words,
    pub support: Words,
    mask: Words,
    pub tuning: Words,
    pub position: Vector,
    pub previous: Vector,
    size: Vector,
    velocity: Vector,
    drift: Lanes,
    command: Vector,
    standing_size: Vector,
    ground_velocity: Vector,
    timers: [Lanes; 7],
    layers: Words,
    senses: Words,
    more_status: Words,
    lift_grace: Lanes,
}

impl Columns for Records {}

const WORDS: usize = size_of::<Records>() / size_of::<Words>();

/// One record, as it is saved.
pub(super) type Row = [[u8; 4]; WORDS];

impl Records {
    #[inline(always)]
    pub fn of(block: &Block, state: &MoveState) -> Self {
        // Adding zero turns −0 into 0, which it equals in every result.
        let number = |lanes: Lanes| lanes + Lanes::ZERO;
        Self {
            status: words::from_status(block.status, block.input),
            support: words::from_keys(block.support),
            mask: block.mask,
            tuning: block.tuning,
            position: block.position.map(number),
            previous: block.previous.map(number),
            size: block.size,
            velocity: block.velocity.map(number),
            drift: number(block.drift),
            command: state.command.map(number),
            standing_size: state.standing_size,
            ground_velocity: state.ground_velocity.map(number),
            timers: words::timers(state).map(|timer| number(*timer)),
            layers: state.layers,
            senses: state.senses,
            more_status: words::from_more_status(block.status),
            lift_grace: number(state.lift_grace),
        }
    }

    #[inline(always)]
    pub fn row(&self, lane: usize) -> Row {
        let columns = self.columns();
        std::array::from_fn(|field| columns[field].get(lane).to_le_bytes())
    }

    /// The same record in every lane.
    pub fn splat(row: &Row) -> Self {
        cast(row.map(|word| <Words>::splat(u32::from_le_bytes(word))))
    }
}

/// A hash of every record, with its player's index. It is a sum, so the order in which players are
/// kept does not show, and they are read straight through memory.
pub(super) fn hash(players: &Players) -> u64 {
    /// One for the index, then one for each field. None is zero, so any single difference shows.
    const FACTORS: [u32; WORDS + 1] = {
        let (mut factors, mut field) = ([0; WORDS + 1], 0);
        while field < factors.len() {
            factors[field] = mix(field as u64 + 1) as u32 | 1 << 31 | 1;
            field += 1;
        }
        factors
    };
    let (mut total, mut left) = (0u64, players.len());
    for (block, state) in players.blocks.iter().zip(&players.move_states) {
        // Each half of a long has its own sum, so no word has to change lanes.
        let halves = |words: Words| {
            let longs = cast::<_, [u64; WIDTH / 2]>(words);
            [longs.map(|long| long & u64::from(u32::MAX)), longs.map(|long| long >> 32)]
        };
        let (records, mut sums) = (Records::of(block, state), [[0u64; WIDTH / 2]; 2]);
        let mut add = |column: Words, factor: u32| {
            for (sums, words) in sums.iter_mut().zip(halves(column)) {
                *sums =
                    std::array::from_fn(|at| sums[at].wrapping_add(words[at] * u64::from(factor)));
            }
        };
        add(block.index, FACTORS[0]);
        records.columns().iter().zip(&FACTORS[1..]).for_each(|(&it, &factor)| add(it, factor));
        let present = halves(cast(<Mask>::first(left)));
        for (&sum, &is_present) in sums.as_flattened().iter().zip(present.as_flattened()) {
            total = total.wrapping_add(if is_present != 0 { mix(sum) } else { 0 });
        }
        left = left.saturating_sub(WIDTH);
    }
    total
}

/// Reads a record into one lane. Whether its support and tuning exist is for the caller to check.
pub(super) fn read(
    reader: &mut Reader,
    check: Validator,
    (block, state, lane): (&mut Block, &mut MoveState, usize),
) -> Result<()> {
    let (status, input) = words::to_status(reader.word()?)?;
    block.status.set(lane, status);
    block.input.set(lane, input);
    block.support.set(lane, reader.key()?);
    block.mask.set(lane, reader.word()?);
    block.tuning.set(lane, reader.word()?);

    // A change of collider can leave an old position a little outside the range.
    let (names, far) = (["position.x", "position.y"], 2.0 * check.range);
    let position = check.signed(names, reader.vector()?, far)?;
    let previous_names = ["previous_position.x", "previous_position.y"];
    let previous = check.signed(previous_names, reader.vector()?, far)?;
    let size = check.body_size(reader.vector()?)?;
    if status.contains(Status::ALIVE) {
        check.position(names, position, size)?;
    } else {
        ensure(position == previous, "a dead player has moved")?;
    }
    block.position.set(lane, position);
    block.previous.set(lane, previous);
    block.size.set(lane, size);

    let names = ["velocity.x", "velocity.y"];
    block.velocity.set(lane, check.velocity(names, reader.vector()?)?);
    block.drift.set(lane, check.snapped("drift", reader.number()?, -limits::SPEED, limits::SPEED)?);
    let command = reader.vector()?;
    let command = if input.has_stick() { stick(command) } else { check.velocity(names, command) };
    state.command.set(lane, command?);
    state.standing_size.set(lane, check.body_size(reader.vector()?)?);
    state.ground_velocity.set(lane, check.signed(names, reader.vector()?, 4.0 * check.range)?);
    for timer in words::timers_mut(state) {
        timer.set(lane, ticks(reader)?);
    }

    let layers = if reader.format >= 2 { reader.word()? } else { PlayerDef::default().layers };
    state.layers.set(lane, layers);
    if reader.format >= 2 {
        state.senses.set(lane, reader.word()?);
        block.status.set(lane, words::with_more_status(status, reader.word()?)?);
        state.lift_grace.set(lane, ticks(reader)?);
    }
    Ok(())
}

fn ticks(reader: &mut Reader) -> Result<f32> {
    within("a timer", reader.number()?, 0.0, 2.0 * limits::TICKS as f32).map(f32::floor)
}
