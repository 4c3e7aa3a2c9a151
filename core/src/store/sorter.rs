//! Keeps players roughly in the order of their cells, so that neighbours in a block read the same
//! pages of the grids. No result depends on it.
//!
//! The work is spread out, so that no tick stands out: one tick plans an order, and the next
//! `ROUND` ticks each swap a share of the players into it.

use super::Players;
use crate::lanes::{Lanes, WIDTH};

/// Ticks from one plan to the next.
const ROUND: usize = 1024;

/// Fewer players than this fit in the cache in any order.
const MIN_PLAYERS: usize = 512;

#[derive(Debug, Default)]
pub(crate) struct Sorter {
    /// The indices of the players in the order they should have.
    plan: Vec<u32>,
    /// How much of the plan is done.
    done: usize,
    cells: Vec<u32>,
    counts: Vec<u32>,
}

impl Sorter {
    pub fn advance(&mut self, players: &mut Players, cell_size: f32) {
        let count = players.len();
        if count < MIN_PLAYERS {
            return;
        }
        // A crowd that has just been added is in no order at all, and cannot wait.
        let urgent = count > self.plan.len() + self.plan.len() / 2;
        if urgent || self.done >= self.plan.len().min(count) {
            self.make_plan(players, cell_size);
        }
        let share = if urgent { count } else { count.div_ceil(ROUND) };
        let end = (self.done + share).min(self.plan.len()).min(count);
        for slot in self.done..end {
            let entry = players.arena.entries.get(self.plan[slot] as usize).and_then(|at| at.value);
            if let Some(entry) = entry.filter(|entry| entry.slot as usize != slot) {
                players.swap(slot, entry.slot as usize);
            }
        }
        self.done = end;
    }

    /// A counting sort by cell, row after row. Sparse crowds get larger cells.
    fn make_plan(&mut self, players: &Players, cell_size: f32) {
        let count = players.len();
        let positions = || players.blocks[..count / WIDTH].iter().map(|block| block.position);
        let first = players.blocks[0].position;
        let (low, high) =
            positions().fold((first, first), |(low, high), at| (low.min(at), high.max(at)));
        let least = |lanes: Lanes| (0..WIDTH).map(|lane| lanes.get(lane)).fold(f32::MAX, f32::min);
        let corner = [low.x, low.y].map(|low| (least(low) / cell_size).floor() * cell_size);
        let size = [-least(-high.x) - corner[0], -least(-high.y) - corner[1]];

        let mut side = cell_size;
        let cells = |side: f32| size.map(|size| (size / side).floor() + 1.0);
        while cells(side)[0] * cells(side)[1] > count as f32 {
            side *= 2.0;
        }
        let [columns, rows] = cells(side);

        self.cells.clear();
        for block in &players.blocks {
            let cell = |at: Lanes, corner: f32, cells: f32| {
                let cell = ((at - Lanes::splat(corner)) * Lanes::splat(1.0 / side)).floor();
                cell.clamp(Lanes::ZERO, Lanes::splat(cells - 1.0))
            };
            let column = cell(block.position.x, corner[0], columns);
            let cell = cell(block.position.y, corner[1], rows) * Lanes::splat(columns) + column;
            self.cells.extend(bytemuck::cast::<_, [u32; WIDTH]>(cell.to_words()));
        }
        self.cells.truncate(count);

        self.counts.clear();
        self.counts.reserve(count);
        self.counts.resize((columns * rows) as usize, 0);
        self.cells.iter().for_each(|&cell| self.counts[cell as usize] += 1);
        let mut total = 0;
        for start in &mut self.counts {
            total += std::mem::replace(start, total);
        }
        self.plan.resize(count, 0);
        for (slot, &cell) in self.cells.iter().enumerate() {
            let next = &mut self.counts[cell as usize];
            self.plan[*next as usize] = players.blocks[slot / WIDTH].index.get(slot % WIDTH);
            *next += 1;
        }
        self.done = 0;
    }
}
