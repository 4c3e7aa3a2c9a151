//! Platforms block each other, as if they moved one at a time in the order they were added.
//!
//! Only those whose steps come near another's can be affected. They are found in lanes, and then
//! settled one by one, in exact arithmetic.

use super::Note;
use super::exact::{Shape, runs_into};
use super::platforms::hold_back;
use crate::lanes::{Lanes, WIDTH};
use crate::store::{Grid, Platforms, flag, key, place};

/// The turn and index of each platform that may be blocked.
pub(super) type Contenders = Vec<(u64, u32)>;

/// `grid` lists each platform over the whole of the step that it has taken.
pub(super) fn settle(
    platforms: &mut Platforms,
    grid: &Grid,
    contenders: &mut Contenders,
    covered_before: &[Lanes],
    notes: &mut Vec<Note>,
) {
    contenders.clear();
    contenders.reserve(platforms.arena.len());
    for (block, records) in platforms.table.blocks().enumerate() {
        let search = grid.search(&grid.round(&records.swept()));
        // Each finds itself, so only a second find can be another.
        let has_company = grid.may_find_more_than(1, &search);
        for lane in
            (has_company & records.word.has(flag::BLOCKING) & !records.moved.is_zero()).lanes()
        {
            let mut finds = 0;
            grid.in_all_cells(&search, lane, |_| finds += 1);
            if finds > 1 {
                let index = block * WIDTH + lane;
                contenders.push((platforms.arena[index].turn, index as u32));
            }
        }
    }

    contenders.sort_unstable();
    for &(turn, index) in contenders.iter() {
        if let Some(by) = first_in_the_way(platforms, grid, index as usize, turn) {
            hold_back(platforms, index as usize, by, covered_before, notes);
        }
    }
}

/// The key of the earliest added of the platforms that block this one's step.
fn first_in_the_way(platforms: &Platforms, grid: &Grid, index: usize, turn: u64) -> Option<u32> {
    let table = &platforms.table;
    let record = &table.records[index];
    let shape =
        |index: usize, bounds| Shape { bounds, polygon: table.details[index].polygon.as_deref() };
    let mover = shape(index, record.before());
    let mut first = (u64::MAX, key::NONE);
    grid.query(record.swept(), |place| {
        let other = (place & place::INDEX) as usize;
        let theirs = &table.records[other];
        if other != index && theirs.has(flag::BLOCKING) {
            let their_turn = platforms.arena[other].turn;
            let bounds = if their_turn < turn { theirs.bounds } else { theirs.before() };
            if their_turn < first.0 && runs_into(&mover, record.moved.into(), &shape(other, bounds))
            {
                first = (their_turn, theirs.key());
            }
        }
    });
    (first.1 != key::NONE).then_some(first.1)
}
