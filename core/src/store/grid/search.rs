//! Queries of a grid, eight at a time.

use bytemuck::{Pod, Zeroable};

use super::page::{Packed, Page};
use super::{Grid, Span};
use crate::lanes::{Bounds, Mask, WIDTH, Words, set_bits};
use crate::store::{Aabb, Place, Places};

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

    /// Of the `active` queries, those that touch some entry besides their own of `places`; and maybe
    /// a few others.
    #[inline(always)]
    pub fn may_touch_other_than(&self, queries: &Bounds, places: Places, active: Mask) -> Mask {
        if self.is_empty() {
            return Mask::NONE;
        }
        let search = self.search(&self.round(queries));
        let mut bits = 0;
        for lane in (active & self.may_find_more_than(0, &search)).lanes() {
            bits |= u32::from(self.may_find_other_than(places.get(lane), &search, lane)) << lane;
        }
        Mask::from_bits(bits)
    }

    /// The queries that may touch an entry; or two entries, where they are known to touch their `own`.
    #[inline(always)]
    pub fn may_touch_more(&self, queries: &Bounds, own: Mask) -> Mask {
        if self.is_empty() {
            return Mask::NONE;
        }
        let search = self.search(&self.round(queries));
        let (pages, links) = (&self.pages[..], &self.links[..self.pages.len()]);
        let mut chains = 0;
        let finds = Words::from_fn(|lane| {
            let bucket = search.span.first.get(lane) as usize;
            chains |= links[bucket].next;
            pages[bucket].touching(search.packed.get(lane))
        });
        // Taking one away, and keeping the bits in common, clears the lowest.
        let others = finds & (finds + bytemuck::cast(own));
        if chains != 0 || (!search.in_one_cell).any() {
            return self.touches_more_in_all_cells(&search, own);
        }
        !others.eq(Words::ZERO)
    }

    #[inline(never)]
    fn touches_more_in_all_cells(&self, search: &Search, own: Mask) -> Mask {
        Mask::from_fn(|lane| {
            let mut count = 0;
            if search.in_one_cell.get(lane) {
                let query = search.packed.get(lane);
                let chain = self.chain(search.span.first.get(lane) as usize);
                count = chain.map(|page| page.touching(query).count_ones()).sum();
            } else {
                self.in_all_cells(search, lane, |_, bits| count += bits.count_ones());
            }
            count > u32::from(own.get(lane))
        })
    }

    /// The pages of a bucket.
    #[inline(always)]
    fn chain(&self, bucket: usize) -> impl Iterator<Item = &Page> {
        let next = |&at: &usize| Some(self.links[at].next as usize).filter(|&next| next != 0);
        std::iter::successors(Some(bucket), next).map(|at| &self.pages[at])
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

    /// Whether one query may touch an entry besides `place`. Where to be sure would take more than
    /// a few pages, it may.
    #[inline]
    pub fn may_find_other_than(&self, place: Place, search: &Search, lane: usize) -> bool {
        const MOST_CELLS: u32 = 8;
        const MOST_PAGES_PER_CELL: usize = 4;
        let has_other = |mut at: usize| {
            for _ in 0..MOST_PAGES_PER_CELL {
                let others = !self.pages[at].values.eq(Words::splat(place.bits())).bits();
                if self.pages[at].touching(search.packed.get(lane)) & others != 0 {
                    return true;
                }
                at = self.links[at].next as usize;
                if at == 0 {
                    return false;
                }
            }
            true
        };
        let more = search.span.more(lane);
        let mut may =
            (more[0] + 1) * (more[1] + 1) > MOST_CELLS || has_other(self.layout.buckets());
        if !may {
            self.layout.for_each(search.span.first.get(lane), more, |at| may |= has_other(at));
        }
        may
    }

    /// Calls `found` once with every entry that touches `query`, and maybe with others.
    #[inline]
    pub fn query(&self, query: Aabb, mut found: impl FnMut(Place)) {
        if !self.is_empty() {
            let search = self.search(&self.round(&query.splat()));
            self.in_all_cells(&search, 0, |values, bits| {
                set_bits(bits).for_each(|lane| found(Place::from_bits(values.get(lane))));
            });
        }
    }

    /// Calls `found` with each page's values, and the bits of those that touch a query. An entry
    /// that shares several cells with the query counts only in the first.
    #[inline(always)]
    pub(super) fn in_all_cells(
        &self,
        search: &Search,
        lane: usize,
        mut found: impl FnMut(&Words, u32),
    ) {
        let (pages, links) = (&self.pages[..], &self.links[..self.pages.len()]);
        let (query, huge) = (search.packed.get(lane), self.layout.buckets());
        let mut scan = |bucket: usize| {
            let mut at = bucket;
            loop {
                let mut bits = pages[at].touching(query);
                if bits != 0 && bucket != huge {
                    let cell = self.cell(pages[at].first_shared(query, self.reach()));
                    bits &=
                        self.layout.bucket(cell.x, cell.y).eq(Words::splat(bucket as u32)).bits();
                }
                found(&pages[at].values, bits);
                at = links[at].next as usize;
                if at == 0 {
                    return;
                }
            }
        };
        self.layout.for_each(search.span.first.get(lane), search.span.more(lane), &mut scan);
        scan(huge);
    }
}
