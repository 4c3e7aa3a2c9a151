//! What grids find for eight queries: the first find of each, the second of each, and so on.

use super::Grid;
use super::search::{Finds, Queries};
use crate::lanes::{Mask, Select, WIDTH, Words};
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
    fn push(&mut self, lane: usize, place: Place) {
        let count = self.counts[lane] as usize;
        if count == self.rows.len() {
            self.rows.reserve(Self::USUAL_COUNT.saturating_sub(count));
            self.rows.push(Places::NONE);
        }
        self.rows[count].set(lane, place);
        self.counts[lane] += 1;
    }

    /// Adds all that `grid` has for the queries.
    #[inline(always)]
    pub fn add_finds(&mut self, grid: &Grid, queries: &Queries) {
        let (mut finds, unfinished) = grid.first_pages(queries);
        if unfinished.any() {
            finds.bits.update(unfinished, Words::ZERO);
            self.add_all_pages(grid, queries, unfinished);
        }
        grid.for_each_find(&finds, |lane, place| self.push(lane, place));
    }

    #[inline(never)]
    fn add_all_pages(&mut self, grid: &Grid, queries: &Queries, active: Mask) {
        grid.query_lanes(queries, active, |lane, place| self.push(lane, place));
    }
}

impl Grid {
    /// Calls `found` with all that each of the `active` queries touches.
    #[inline(always)]
    pub(super) fn query_lanes(
        &self,
        queries: &Queries,
        active: Mask,
        mut found: impl FnMut(usize, Place),
    ) {
        let mut alone = active;
        // To read side by side costs too much for a few.
        if active.count() > 3 {
            alone = self.all_pages(queries, active, |finds, _| {
                self.for_each_find(finds, &mut found);
                Mask::ALL
            });
        }
        for lane in alone.lanes() {
            self.query_lane(queries, lane, |place| found(lane, place));
        }
    }

    /// One loop for all eight lanes has one unpredictable end instead of eight.
    #[inline(always)]
    fn for_each_find(&self, finds: &Finds, mut found: impl FnMut(usize, Place)) {
        let mut bits = 0;
        for lane in 0..WIDTH {
            bits |= u64::from(finds.bits.get(lane)) << (lane * WIDTH);
        }
        while bits != 0 {
            let bit = bits.trailing_zeros() as usize;
            let (lane, entry) = (bit / WIDTH % WIDTH, bit % WIDTH);
            let page = &self.pages[finds.pages.get(lane) as usize];
            found(lane, Place::from_bits(page.values.get(entry)));
            bits &= bits - 1;
        }
    }
}
