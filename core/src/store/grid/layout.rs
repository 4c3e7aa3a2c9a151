//! Which bucket of a grid's table a place is in.

use super::page::Coarse;
use crate::Config;
use crate::lanes::{Compiled, Isa, Words};

/// The sizes of a world's cells, in the coarse units of pages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    pub per_pixel: f32,
    /// A cell's side is two to this power, before it is halved.
    pub cell_bits: u32,
    /// The grid is quick to fill rather than to search: its cells are twice as wide, and it has no `reach`.
    pub is_coarse: bool,
}

impl Scale {
    pub fn new(config: &Config, is_coarse: bool) -> Self {
        let per_pixel = 32_768.0 / config.range();
        let nearest = ((config.cell_size * per_pixel * std::f32::consts::SQRT_2) as u32).max(1);
        let cell_bits = (nearest.ilog2() + u32::from(is_coarse)).clamp(Layout::MAX_REFINEMENT, 16);
        Self { per_pixel, cell_bits, is_coarse }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Layout {
    /// How many times the cells have been halved.
    pub refinement: u32,
    /// A cell's side, and the table's, as powers of two.
    pub cell_bits: u32,
    pub column_bits: u32,
    pub row_bits: u32,
    /// An entry is also listed in the cells this far to its left and above it.
    pub reach: u32,
}

/// The block of cells that each of eight boxes is in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span<I = Compiled> {
    /// The column and row of the first, before they wrap, and how many more there are each way.
    pub first: [Words<I>; 2],
    pub more: [Words<I>; 2],
}

impl Layout {
    pub const MAX_REFINEMENT: u32 = 2;
    /// `reach` in 32nds of a whole cell, for each refinement. More lists each entry in more cells;
    /// less sends more queries to several cells.
    const REACH: [u32; 3] = [6, 5, 4];

    pub fn new(scale: Scale, refinement: u32, [column_bits, row_bits]: [u32; 2]) -> Self {
        let reach = if scale.is_coarse { 0 } else { Self::REACH[refinement as usize] };
        let reach = (reach << scale.cell_bits) / 32;
        Self { refinement, cell_bits: scale.cell_bits - refinement, column_bits, row_bits, reach }
    }

    #[inline(always)]
    pub fn buckets(self) -> usize {
        1 << (self.column_bits + self.row_bits)
    }

    /// The last column, and the last row.
    #[inline(always)]
    pub fn last(self) -> [u32; 2] {
        [(1 << self.column_bits) - 1, (1 << self.row_bits) - 1]
    }

    #[inline(always)]
    pub fn bucket<I: Isa>(self, [column, row]: [Words<I>; 2]) -> Words<I> {
        let [last_column, last_row] = self.last();
        (row & Words::splat(last_row)).shift_left(self.column_bits)
            | column & Words::splat(last_column)
    }

    #[inline(always)]
    pub fn cell<I: Isa>(self, [x, y]: [Words<I>; 2]) -> [Words<I>; 2] {
        [x.shift_right(self.cell_bits), y.shift_right(self.cell_bits)]
    }

    #[inline(always)]
    pub fn less_reach<I: Isa>(self, [x, y]: [Words<I>; 2]) -> [Words<I>; 2] {
        [x - Words::splat(self.reach), y - Words::splat(self.reach)]
    }

    /// The cells that list these entries.
    #[inline(always)]
    pub fn span_of_entries<I: Isa>(self, coarse: &Coarse<I>) -> Span<I> {
        self.span(self.less_reach(coarse.min), coarse.max)
    }

    /// The cells that these queries must read.
    #[inline(always)]
    pub fn span_of_queries<I: Isa>(self, coarse: &Coarse<I>) -> Span<I> {
        self.span(coarse.min, self.less_reach(coarse.max))
    }

    #[inline(always)]
    fn span<I: Isa>(self, min: [Words<I>; 2], max: [Words<I>; 2]) -> Span<I> {
        let (first, last) = (self.cell(min), self.cell(max));
        let more = [(last[0] - first[0]).max(Words::ZERO), (last[1] - first[1]).max(Words::ZERO)];
        Span { first, more }
    }

    /// How many more cells than its first a lane has each way, without coming round to that again.
    #[inline(always)]
    pub fn more<I: Isa>(self, span: &Span<I>, lane: usize) -> [u32; 2] {
        [span.more[0].get(lane).min(self.last()[0]), span.more[1].get(lane).min(self.last()[1])]
    }

    /// Visits each bucket of one lane's cells once.
    #[inline(always)]
    pub fn for_each<I: Isa>(self, span: &Span<I>, lane: usize, mut visit: impl FnMut(usize)) {
        let ([last_column, last_row], more) = (self.last(), self.more(span, lane));
        let (left, top) = (span.first[0].get(lane), span.first[1].get(lane));
        for row in 0..more[1] + 1 {
            let start = (top.wrapping_add(row) & last_row) << self.column_bits;
            for column in 0..more[0] + 1 {
                visit((start | left.wrapping_add(column) & last_column) as usize);
            }
        }
    }
}
