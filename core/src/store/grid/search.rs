//! Queries of a grid, eight at a time.

use bytemuck::{Pod, Zeroable};

use super::page::Packed;
use super::{Grid, Span};
use crate::lanes::{Bounds, Mask, WIDTH, Words, prefetch, set_bits};
use crate::store::Aabb;

/// Eight boxes, rounded for any grid of one world.
pub(crate) struct Queries {
    coarse: Bounds,
    packed: Packed,
}

/// Eight queries, and where in one grid to look for each.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Search {
    pub(super) packed: Packed,
    pub(super) span: Span,
    /// The queries for which the first cell holds everything.
    pub in_one_cell: Mask,
}

impl Grid {
    #[inline(always)]
    pub fn round(&self, queries: &Bounds) -> Queries {
        let coarse = self.coarse(queries);
        Queries { packed: Packed::queries(&coarse), coarse }
    }

    #[inline(always)]
    pub fn search(&self, Queries { coarse, packed }: &Queries) -> Search {
        let span = self.span(coarse.min, coarse.max - self.reach());
        let has_huge = self.links[self.layout.buckets()].count != 0;
        let in_one_cell = (span.more[0] | span.more[1]).eq(Words::ZERO) & Mask::splat(!has_huge);
        Search { packed: *packed, span, in_one_cell }
    }

    #[inline(always)]
    pub fn prefetch(&self, search: &Search) {
        for lane in 0..WIDTH {
            let bucket = search.span.first.get(lane) as usize;
            prefetch(&self.pages[bucket]);
            prefetch(&self.links[bucket]);
        }
    }

    /// Of eight queries, those that touch some entry; and maybe others.
    #[inline]
    pub fn may_touch(&self, queries: &Bounds) -> Mask {
        self.may_find_more_than(0, &self.search(&self.round(queries)))
    }

    /// Looks at one page for each query. There is no branch, so the eight are fetched side by side.
    #[inline(always)]
    pub fn may_find_more_than(&self, count: u32, search: &Search) -> Mask {
        let (pages, links) = (&self.pages[..], &self.links[..self.pages.len()]);
        let mut bits = 0;
        for lane in 0..WIDTH {
            let bucket = search.span.first.get(lane) as usize;
            let finds = pages[bucket].touching(search.packed.get(lane)).count_ones();
            bits |= u32::from((finds > count) | (links[bucket].next != 0)) << lane;
        }
        Mask::from_bits(bits) | !search.in_one_cell
    }

    /// Calls `found` with every entry that touches `query`, at least once, and maybe with others.
    #[inline]
    pub fn query(&self, query: Aabb, found: impl FnMut(u32)) {
        if !self.is_empty() {
            self.in_all_cells(&self.search(&self.round(&query.splat())), 0, found);
        }
    }

    /// Calls `found` with every entry that touches a query, at least once.
    #[inline]
    pub fn in_all_cells(&self, search: &Search, lane: usize, mut found: impl FnMut(u32)) {
        let (pages, links) = (&self.pages[..], &self.links[..self.pages.len()]);
        let mut scan = |mut at: usize| loop {
            let bits = pages[at].touching(search.packed.get(lane));
            set_bits(bits).for_each(|lane| found(pages[at].values.get(lane)));
            at = links[at].next as usize;
            if at == 0 {
                return;
            }
        };
        self.layout.for_each(search.span.first.get(lane), search.span.more(lane), &mut scan);
        scan(self.layout.buckets());
    }
}
