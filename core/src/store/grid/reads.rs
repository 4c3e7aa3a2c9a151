//! Eight queries that may each span several cells.
//!
//! The pages to read are listed first, and then read in one loop. What a page holds decides no branch
//! in it, so the CPU fetches them all side by side.

use super::Grid;
use super::layout::Span;
use super::page::{Coarse, LARGEST, Packed};
use super::search::Queries;
use crate::lanes::{Compiled, Mask, WIDTH, Words, prefetch};
use crate::store::Place;

/// This many cells of each query are read together, so that a `u64` has a bit for each.
const CELLS: usize = 8;

/// Multiplying the bits of eight lanes by this repeats them for every cell.
const EVERY_CELL: u64 = u64::from_le_bytes([1; CELLS]);

/// One cell of each query.
#[derive(Clone, Copy, Default)]
struct Cells {
    /// The pages of their chains that are being read, and those that come next.
    pages: Words,
    next: Words,
    /// The entries that count here touch `query`, and their corners are nowhere less than `least`.
    query: Packed,
    least: Words,
}

/// Its sets have the bit `WIDTH * cell + lane`.
pub(super) struct Reads {
    cells: [Cells; CELLS],
    len: usize,
    unread: u64,
    /// The pages just read that had finds, and the bits of their entries.
    with_finds: u64,
    finds: [u8; CELLS * WIDTH],
}

impl Reads {
    #[inline(always)]
    fn add(&mut self, pages: Words, query: Packed, least: Words, lanes: Mask) {
        self.cells[self.len % CELLS] = Cells { pages, next: Words::ZERO, query, least };
        self.unread |= u64::from(lanes.bits()) << (WIDTH * self.len);
        self.len += 1;
    }

    /// Reads one page of each unfinished chain.
    #[inline(always)]
    fn read(&mut self, grid: &Grid) {
        let (pages, links) = (&grid.pages[..], &grid.links[..grid.pages.len()]);
        let (mut left, mut unread, mut with_finds) = (self.unread, 0, 0);
        while left != 0 {
            let bit = left.trailing_zeros() as usize;
            let (cells, lane) = (&mut self.cells[bit / WIDTH], bit % WIDTH);
            let at = cells.pages.get(lane) as usize;
            let (page, next) = (&pages[at], links[at].next);
            prefetch(&page.values);
            let finds =
                page.touching_from::<Compiled>(cells.query.get(lane), cells.least.get(lane));
            cells.next.set(lane, next);
            self.finds[bit] = finds as u8;
            with_finds |= u64::from(finds != 0) << bit;
            unread |= u64::from(next != 0) << bit;
            left &= left - 1;
        }
        (self.unread, self.with_finds) = (unread, with_finds);
    }

    /// Takes the finds in the pages just read. One loop for all has one unpredictable end.
    #[inline(always)]
    pub fn for_each_find(&mut self, grid: &Grid, mut found: impl FnMut(usize, Place)) {
        let mut left = self.with_finds;
        while left != 0 {
            let bit = left.trailing_zeros() as usize;
            let (finds, lane) = (self.finds[bit], bit % WIDTH);
            let page = &grid.pages[self.cells[bit / WIDTH].pages.get(lane) as usize];
            found(lane, Place::from_bits(page.values.get(finds.trailing_zeros() as usize % WIDTH)));
            self.finds[bit] = finds & finds.wrapping_sub(1);
            left &= left - u64::from(self.finds[bit] == 0);
        }
    }

    /// Reads the listed chains to their ends, in the `wanted` lanes, and empties the list.
    #[inline(always)]
    fn flush(&mut self, grid: &Grid, wanted: &mut u32, visit: &mut impl FnMut(&mut Self) -> u32) {
        loop {
            self.unread &= u64::from(*wanted) * EVERY_CELL;
            if self.unread == 0 {
                break;
            }
            self.read(grid);
            *wanted &= visit(self);
            if self.unread != 0 {
                self.cells.iter_mut().for_each(|cells| cells.pages = cells.next);
            }
        }
        self.len = 0;
    }
}

impl Grid {
    /// Reads all the pages of the `active` queries. After each round of pages, `visit` returns the
    /// bits of the lanes that are to go on. The lanes whose cells go right round the table are left
    /// unread, and returned.
    #[inline(always)]
    pub(super) fn all_pages(
        &self,
        Queries { coarse, packed }: &Queries,
        active: Mask,
        mut visit: impl FnMut(&mut Reads) -> u32,
    ) -> Mask {
        let (layout, Span { first, mut more }) = (self.layout, self.layout.span_of_queries(coarse));
        let mut wraps = Mask::NONE;
        for (more, last) in more.iter_mut().zip(layout.last()) {
            *more = if last == 0 { Words::ZERO } else { *more };
            wraps |= Words::splat(last).lt(*more);
        }

        // The top-left corners of the entries that count in the cell that is `step` past the first.
        let (lowest, highest) = (Words::splat(-LARGEST as u32), Words::splat(LARGEST as u32));
        let corners = |axis: usize, step: u32| {
            let start = (first[axis] + Words::splat(step)).shift_left(layout.cell_bits);
            let least = (start + Words::splat(layout.reach)).max(lowest).min(highest);
            let most = start + Words::splat(layout.reach + (1 << layout.cell_bits) - 1);
            let is_last = more[axis].eq(Words::splat(step));
            (
                if step == 0 { lowest } else { least },
                is_last.select(coarse.max[axis], most.min(highest)),
            )
        };

        let (cells, finds) = (Default::default(), [0; CELLS * WIDTH]);
        let mut reads = Reads { cells, len: 0, unread: 0, with_finds: 0, finds };
        let (mut in_row, mut wanted) = (active & !wraps, (active & !wraps).bits());
        if self.links[layout.buckets()].count != 0 {
            let huge = Words::splat(layout.buckets() as u32);
            reads.add(huge, *packed, Words::from_halves([lowest; 2]), active);
        }
        let (mut lanes, mut column, mut row) = (in_row, 0, 0);
        while in_row.bits() & wanted != 0 {
            let ((left, right), (top, bottom)) = (corners(0, column), corners(1, row));
            let query = Packed::queries(&Coarse { min: coarse.min, max: [right, bottom] });
            let cell = [first[0] + Words::splat(column), first[1] + Words::splat(row)];
            reads.add(layout.bucket(cell), query, Words::from_halves([left, top]), lanes);

            lanes &= Words::splat(column).lt(more[0]);
            column += 1;
            if lanes.none() {
                in_row &= Words::splat(row).lt(more[1]);
                (lanes, column, row) = (in_row, 0, row + 1);
            }
            if reads.len == CELLS || in_row.bits() & wanted == 0 {
                reads.flush(self, &mut wanted, &mut visit);
            }
        }
        active & wraps
    }
}
