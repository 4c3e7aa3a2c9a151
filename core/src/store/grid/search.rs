//! Queries of a grid: one, or eight at a time.
//!
//! An entry that shares several cells with a query counts only in the first, so none is found twice.

use bytemuck::cast;

use super::Grid;
use super::page::{Coarse, Packed};
use crate::lanes::{Bounds, Compiled, Isa, Mask, WIDTH, Words, prefetch, prefetch_later, set_bits};
use crate::store::{Aabb, Place};

/// Eight boxes, rounded for any grid of one world.
pub(crate) struct Queries<I = Compiled> {
    pub(super) coarse: Coarse<I>,
    pub(super) packed: Packed<I>,
}

/// One page for each of eight queries, and what they touch there.
pub(super) struct Finds<I = Compiled> {
    pub pages: Words<I>,
    /// The bits of the entries.
    pub bits: Words<I>,
}

impl Grid {
    #[inline(always)]
    pub fn round<I: Isa>(&self, queries: &Bounds<I>) -> Queries<I> {
        let coarse = Coarse::new(queries, self.per_pixel());
        Queries { packed: Packed::queries(&coarse), coarse }
    }

    /// The `active` queries that may touch an entry; or a second, where they are known to touch their
    /// `own`.
    #[inline(always)]
    pub fn may_touch_more<I: Isa>(
        &self,
        queries: &Bounds<I>,
        own: Mask<I>,
        active: Mask<I>,
    ) -> Mask<I> {
        if self.is_empty() {
            return Mask::NONE;
        }
        let (Finds { bits, .. }, unfinished) = self.first_pages(&self.round(queries));
        let more = active & has_more(bits, own);
        let unsure = active & unfinished & !more;
        if unsure.any() {
            let rest = self.may_touch_more_in_all_pages(cast(*queries), cast(own), cast(unsure));
            return more | cast(rest);
        }
        more
    }

    #[inline(never)]
    fn may_touch_more_in_all_pages(&self, queries: Bounds, own: Mask, active: Mask) -> Mask {
        /// Where to be sure would take more rounds of pages than this, a query may.
        const MAX_ROUNDS: usize = 8;
        let (mut own, mut more, mut rounds) = (own.bits(), 0, 0);
        let unread = self.all_pages(&self.round(&queries), active, |reads| {
            rounds += 1;
            reads.for_each_find(self, |lane, _| {
                more |= 1 << lane & !own;
                own &= !(1 << lane);
            });
            if rounds > MAX_ROUNDS {
                more = active.bits();
            }
            !more
        });
        Mask::from_bits(more) | unread
    }

    /// Starts to fetch the pages of up to four cells for each of the `active` queries.
    #[inline(always)]
    pub fn prefetch(&self, queries: &Bounds, active: Mask) {
        let span = self.layout.span_of_queries(&Coarse::new(queries, self.per_pixel()));
        let ([left, top], one) = (span.first, Words::splat(1));
        self.prefetch_cells([left, top], active);
        let wide = active & !span.more[0].eq(Words::ZERO);
        let tall = active & !span.more[1].eq(Words::ZERO);
        if (wide | tall).any() {
            self.prefetch_cells([left + one, top], wide);
            self.prefetch_cells([left, top + one], tall);
            self.prefetch_cells([left + one, top + one], wide & tall);
        }
    }

    #[inline(always)]
    fn prefetch_cells(&self, cells: [Words; 2], lanes: Mask) {
        let buckets = self.layout.bucket(cells);
        for at in lanes.lanes().map(|lane| buckets.get(lane) as usize) {
            prefetch_later(&self.pages[0], at);
            prefetch(self.links.as_ptr().wrapping_add(at));
        }
    }

    /// The queries that have more than one cell.
    #[inline(always)]
    pub(super) fn spans_cells<I: Isa>(&self, queries: &Queries<I>) -> Mask<I> {
        let [columns, rows] = self.layout.span_of_queries(&queries.coarse).more;
        !(columns | rows).eq(Words::ZERO)
    }

    /// Reads one page for each query, and returns the lanes for which that is not all. What a page
    /// holds decides no branch, so the eight are fetched side by side.
    #[inline(always)]
    pub(super) fn first_pages<I: Isa>(&self, queries: &Queries<I>) -> (Finds<I>, Mask<I>) {
        let (layout, span) = (self.layout, self.layout.span_of_queries(&queries.coarse));
        let (pages, mut bits) = (layout.bucket(span.first), Words::ZERO);
        for lane in 0..WIDTH {
            bits.set(
                lane,
                self.pages[pages.get(lane) as usize].touching::<I>(queries.packed.get(lane)),
            );
        }
        let mut more = span.more[0] | span.more[1];
        if self.pages.len() > layout.buckets() + 1 {
            more = more | self.next_pages(&pages);
        }
        let has_huge = self.links[layout.buckets()].count != 0;
        (Finds { pages, bits }, !more.eq(Words::ZERO) | Mask::splat(has_huge))
    }

    #[inline(always)]
    fn next_pages<I: Isa>(&self, pages: &Words<I>) -> Words<I> {
        let mut next = Words::ZERO;
        for lane in 0..WIDTH {
            next.set(lane, self.links[pages.get(lane) as usize].next);
        }
        next
    }

    /// Calls `found` once with every entry that touches `query`, and maybe with others.
    #[inline]
    pub fn query(&self, query: Aabb, found: impl FnMut(Place)) {
        if !self.is_empty() {
            self.query_lane(&self.round(&query.splat()), 0, found);
        }
    }

    #[inline(always)]
    pub(super) fn query_lane(&self, queries: &Queries, lane: usize, mut found: impl FnMut(Place)) {
        let (layout, span) = (self.layout, self.layout.span_of_queries(&queries.coarse));
        let (query, is_one_cell) = (queries.packed.get(lane), layout.more(&span, lane) == [0, 0]);
        let mut read_chain = |bucket: usize, may_repeat: bool| {
            let mut at = bucket;
            loop {
                let page = &self.pages[at];
                let mut bits = page.touching::<Compiled>(query);
                if bits != 0 && may_repeat {
                    let ([x, y], min) = (layout.less_reach(page.bounds().min), &queries.coarse.min);
                    let [left, top] = [min[0].get(lane), min[1].get(lane)].map(Words::splat);
                    let first_shared = layout.bucket(layout.cell([x.max(left), y.max(top)]));
                    bits &= first_shared.eq(Words::splat(bucket as u32)).bits();
                }
                set_bits(bits).for_each(|entry| found(Place::from_bits(page.values.get(entry))));
                at = self.links[at].next as usize;
                if at == 0 {
                    return;
                }
            }
        };
        layout.for_each(&span, lane, |bucket| read_chain(bucket, !is_one_cell));
        if self.links[layout.buckets()].count != 0 {
            read_chain(layout.buckets(), false);
        }
    }
}

/// The lanes with any bit set; or with two, in the `own` lanes.
#[inline(always)]
fn has_more<I: Isa>(bits: Words<I>, own: Mask<I>) -> Mask<I> {
    // A true mask is −1. Taking one away, and keeping the bits in common, clears the lowest.
    !(bits & (bits + cast(own))).eq(Words::ZERO)
}
