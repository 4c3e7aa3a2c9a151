//! What grids find for eight queries: the first find of each, the second of each, and so on.

use super::Grid;
use super::search::{Finds, Queries};
use crate::lanes::{Mask, WIDTH};
use crate::store::{Place, Places};

/// Shorter lists are padded with `Place::NONE`. No grid finds anything twice.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    /// All past the first `len` are `Places::NONE`.
    rows: Vec<Places>,
    len: usize,
    counts: [u32; WIDTH],
}

impl Rows {
    /// This many fit without growing, so that a steady tick never allocates.
    pub const USUAL_COUNT: usize = 64;

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.len, self.counts) = (0, [0; WIDTH]);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Every row must be taken before the next `clear`.
    #[inline(always)]
    pub fn take(&mut self, row: usize) -> Places {
        std::mem::replace(&mut self.rows[row], Places::NONE)
    }

    #[inline(always)]
    fn push(&mut self, lane: usize, place: Place) {
        let count = self.counts[lane] as usize;
        if count >= self.rows.len() {
            self.grow();
        }
        self.rows[count].set(lane, place);
        self.counts[lane] += 1;
        self.len = self.len.max(count + 1);
    }

    #[cold]
    fn grow(&mut self) {
        self.rows.resize(Self::USUAL_COUNT.max(2 * self.rows.len()), Places::NONE);
    }

    /// Adds all that `grid` has for the `active` queries, and tells `found` of each.
    #[inline(always)]
    pub fn add_finds(
        &mut self,
        grid: &Grid,
        (queries, active): (&Queries, Mask),
        found: impl Fn(Place) + Copy,
    ) {
        let mut push = |lane, place| {
            found(place);
            self.push(lane, place);
        };
        if grid.spans_cells(queries).none() {
            let (finds, unfinished) = grid.first_pages(queries);
            if unfinished.none() {
                return grid.for_each_find(&finds, push);
            }
        }
        grid.query_lanes(queries, active, &mut push);
    }
}

impl Grid {
    /// Calls `found` with all that each of the `active` queries touches.
    #[inline(never)]
    pub(super) fn query_lanes(
        &self,
        queries: &Queries,
        active: Mask,
        mut found: impl FnMut(usize, Place),
    ) {
        let unread = self.all_pages(queries, active, |reads| {
            reads.for_each_find(self, &mut found);
            u32::MAX
        });
        for lane in unread.lanes() {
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
