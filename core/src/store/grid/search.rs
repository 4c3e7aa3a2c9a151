//! Queries of a grid, eight at a time.

use super::page::Packed;
use super::{Grid, Spans};
use crate::lanes::{Bounds, Mask, WIDTH, Words, set_bits};
use crate::store::Aabb;

impl Grid {
    /// Rounds eight queries, for any grid of the same world.
    #[inline(always)]
    pub fn round(&self, queries: &Bounds) -> Queries {
        let coarse = self.coarse(queries);
        Queries { packed: Packed::queries(&coarse), coarse }
    }

    #[inline(always)]
    pub fn search<'a>(&'a self, Queries { coarse, packed }: &Queries) -> Search<'a> {
        let spans = self.spans(*packed, coarse.min, coarse.max - self.reach());
        let has_huge = self.links[self.layout.buckets()].count != 0;
        let in_one_cell = (spans.more[0] | spans.more[1]).eq(Words::ZERO) & Mask::splat(!has_huge);
        Search { grid: self, spans, in_one_cell }
    }

    /// Of eight queries, those that touch some entry; and maybe others.
    #[inline]
    pub fn may_touch(&self, queries: &Bounds) -> Mask {
        let search = self.search(&self.round(queries));
        let glance = search.glance();
        glance.has_first() | glance.has_more() | !search.in_one_cell
    }

    /// Calls `found` with every entry that touches `query`, at least once, and maybe with others.
    #[inline]
    pub fn query(&self, query: Aabb, mut found: impl FnMut(u32)) {
        if !self.is_empty() {
            self.search(&self.round(&query.splat())).in_all_cells(0, &mut found);
        }
    }
}

pub(crate) struct Queries {
    coarse: Bounds,
    packed: Packed,
}

/// Eight queries of one grid.
pub(crate) struct Search<'a> {
    grid: &'a Grid,
    spans: Spans,
    /// The queries for which the first cell holds everything.
    pub in_one_cell: Mask,
}

/// What eight queries find in the first page of their first cells.
pub(crate) struct Glance {
    /// The first find of each, or anything if it has none.
    pub first: Words,
    /// The bits of all its finds in that page; and `MORE_PAGES` if there are those.
    finds: Words,
}

impl Glance {
    const IN_PAGE: u32 = (1 << WIDTH) - 1;
    const MORE_PAGES: u32 = 1 << WIDTH;

    #[inline(always)]
    pub fn has_first(&self) -> Mask {
        !self.finds.field_is(Self::IN_PAGE, 0)
    }

    /// There is more to find, or may be.
    #[inline(always)]
    pub fn has_more(&self) -> Mask {
        let but_first = self.finds & (self.finds - Words::splat(1));
        !but_first.eq(Words::ZERO) | self.finds.has(Self::MORE_PAGES)
    }
}

impl Search<'_> {
    /// There is no branch here, so the eight pages are fetched side by side.
    #[inline(always)]
    pub fn glance(&self) -> Glance {
        let (pages, links) = (&self.grid.pages[..], &self.grid.links[..self.grid.pages.len()]);
        let (mut first, mut finds) = ([0; WIDTH], [0; WIDTH]);
        for lane in 0..WIDTH {
            let bucket = self.spans.first.get(lane) as usize;
            let bits = pages[bucket].touching(self.spans.bounds.get(lane));
            first[lane] = pages[bucket].values.get(bits.trailing_zeros() as usize % WIDTH);
            finds[lane] = bits | (u32::from(links[bucket].next != 0) * Glance::MORE_PAGES);
        }
        Glance { first: bytemuck::cast(first), finds: bytemuck::cast(finds) }
    }

    /// Calls `found` with what a query finds in its first cell, other than `glance.first`.
    #[inline(always)]
    pub fn after_glance(&self, glance: &Glance, lane: usize, found: &mut impl FnMut(u32)) {
        let (bucket, bits) =
            (self.spans.first.get(lane) as usize, glance.finds.get(lane) & Glance::IN_PAGE);
        set_bits(bits & bits.wrapping_sub(1))
            .for_each(|at| found(self.grid.pages[bucket].values.get(at)));
        match self.grid.links[bucket].next {
            0 => {}
            next => self.scan(next as usize, lane, found),
        }
    }

    /// Calls `found` with every entry that touches a query, at least once.
    #[inline]
    pub fn in_all_cells(&self, lane: usize, found: &mut impl FnMut(u32)) {
        let (layout, first) = (self.grid.layout, self.spans.first.get(lane));
        layout.for_each(first, self.spans.more(lane), |bucket| self.scan(bucket, lane, found));
        self.scan(layout.buckets(), lane, found);
    }

    #[inline(always)]
    fn scan(&self, mut at: usize, lane: usize, found: &mut impl FnMut(u32)) {
        loop {
            let page = &self.grid.pages[at];
            set_bits(page.touching(self.spans.bounds.get(lane)))
                .for_each(|at| found(page.values.get(at)));
            at = self.grid.links[at].next as usize;
            if at == 0 {
                return;
            }
        }
    }
}
