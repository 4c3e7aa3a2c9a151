//! What grids find for eight queries: the first find of each, the second of each, and so on.

use super::{Grid, Search};
use crate::lanes::{WIDTH, set_bits};
use crate::store::{Place, Places};

/// Shorter lists are padded with `Place::NONE`. No grid finds anything twice.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    rows: Vec<Places>,
    counts: [u32; WIDTH],
}

impl Rows {
    /// This many fit without growing, so that a steady tick never allocates.
    pub const USUAL_COUNT: usize = 64;

    #[inline(always)]
    pub fn clear(&mut self) {
        self.rows.clear();
        self.counts = [0; WIDTH];
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Places] {
        &self.rows
    }

    #[inline(always)]
    fn push(&mut self, lane: usize, value: u32) {
        let count = self.counts[lane] as usize;
        if count == self.rows.len() {
            self.rows.reserve(Self::USUAL_COUNT.saturating_sub(count));
            self.rows.push(Places::NONE);
        }
        self.rows[count].set(lane, Place::from_bits(value));
        self.counts[lane] += 1;
    }

    /// What a page holds decides no branch until all eight are read, so they are fetched together.
    #[inline(always)]
    pub fn add_finds(&mut self, grid: &Grid, search: &Search) {
        let (pages, links) = (&grid.pages[..], &grid.links[..grid.pages.len()]);
        let bucket = |lane: usize| search.span.first.get(lane) as usize;
        let (mut finds, mut chains) = (0u64, 0);
        for lane in 0..WIDTH {
            let bits = pages[bucket(lane)].touching(search.packed.get(lane));
            finds |= u64::from(bits) << (lane * WIDTH);
            chains |= links[bucket(lane)].next;
        }
        if chains != 0 || (!search.in_one_cell).any() {
            finds &= !self.add_other_pages(grid, search);
        }
        while finds != 0 {
            let bit = finds.trailing_zeros() as usize;
            let lane = bit / WIDTH % WIDTH;
            self.push(lane, pages[bucket(lane)].values.get(bit % WIDTH));
            finds &= finds - 1;
        }
    }

    /// Returns eight ones for each query whose first page it has read too.
    #[inline(never)]
    fn add_other_pages(&mut self, grid: &Grid, search: &Search) -> u64 {
        for lane in search.in_one_cell.lanes() {
            let mut at = grid.links[search.span.first.get(lane) as usize].next as usize;
            while at != 0 {
                let page = &grid.pages[at];
                for entry in set_bits(page.touching(search.packed.get(lane))) {
                    self.push(lane, page.values.get(entry));
                }
                at = grid.links[at].next as usize;
            }
        }
        let mut done = 0;
        for lane in (!search.in_one_cell).lanes() {
            grid.in_all_cells(search, lane, |values, bits| {
                set_bits(bits).for_each(|entry| self.push(lane, values.get(entry)));
            });
            done |= 0xff << (lane * WIDTH);
        }
        done
    }
}
