//! A uniform spatial hash of boxes.
//!
//! Cells wrap round a table whose sides are powers of two, so empty space is free, neighbours stay
//! neighbours in memory, and a level that fits the table has no collisions. A bucket is a chain of
//! [`Page`]s.
//!
//! An entry is also listed in the cells within `reach` to its left and above it. A query no larger
//! than that reads only the cell of its top-left corner. A coarse grid has no reach. A grid
//! halves its cells, at most twice, when they get crowded.

mod batch;
mod fill;
mod layout;
mod page;
mod pairs;
mod reads;
mod rows;
mod search;

use fill::{Overflow, for_each_bucket};
use layout::{Layout, Scale};
use page::{Coarse, Page};
pub(crate) use rows::Rows;

use super::Aabb;
use crate::Config;
use crate::lanes::{Isa, Lanes, Mask, WIDTH, Words};
use crate::store::{Place, Places};

/// Cells are halved once there is an overflow page for every this many entries.
const CROWDED: usize = 12;
/// Or once chains have more pages than this beyond their second: players gather where obstacles do.
const MAX_LONG_CHAINS: usize = 8;

/// Only the first page of a chain may be part-filled.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    count: u32,
    /// 0 for none: that page starts a chain.
    next: u32,
}

#[derive(Debug)]
pub(crate) struct Grid {
    scale: Scale,
    /// What the next layout's refinement is to be.
    refinement: u32,
    layout: Layout,
    /// The first page of each bucket, then that of the bucket for huge entries, then the rest.
    pages: Vec<Page>,
    links: Vec<Link>,
    free_pages: Vec<u32>,
    /// For each job that fills it. They are empty between calls.
    overflow: Vec<Vec<Overflow>>,
    long_chains: usize,
    /// The bounds of all that was ever inserted, and how many entries there are and have been.
    extent: Aabb,
    len: usize,
    most: usize,
}
clone_in_place!(Grid: scale, refinement, layout, pages, links, free_pages, overflow, long_chains, extent, len, most);

impl Grid {
    pub fn new(config: &Config) -> Self {
        Self::with_scale(Scale::new(config, false))
    }

    /// For many entries that are rebuilt for few queries.
    pub fn coarse(config: &Config) -> Self {
        Self::with_scale(Scale::new(config, true))
    }

    fn with_scale(scale: Scale) -> Self {
        Self {
            scale,
            refinement: 0,
            layout: Layout::new(scale, 0, [0, 0]),
            pages: vec![Page::EMPTY; 2],
            links: vec![Link::default(); 2],
            free_pages: Vec::new(),
            overflow: vec![Vec::new()],
            long_chains: 0,
            extent: Aabb::EMPTY,
            len: 0,
            most: 0,
        }
    }

    /// Empties the grid, if it was made for other settings.
    pub fn adopt(&mut self, config: &Config) {
        let scale = Scale::new(config, self.scale.is_coarse);
        if scale != self.scale {
            *self = Self::with_scale(scale);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The bounds that it is shaped for.
    pub fn extent(&self) -> Aabb {
        self.extent
    }

    /// Empties the grid. It keeps only the memory that a few edits between ticks would need again.
    #[inline]
    pub fn clear(&mut self) {
        const KEPT_PAGES: usize = 1024;
        if self.pages.len() > KEPT_PAGES {
            *self = Self::with_scale(self.scale);
        } else if !self.is_empty() {
            self.reset(self.extent, self.most);
        }
    }

    /// Empties the grid, and shapes it for `count` entries within `extent`.
    fn reset(&mut self, extent: Aabb, count: usize) {
        self.reshape(extent, count);
        self.pages.fill(Page::EMPTY);
        self.links.fill(Link::default());
    }

    /// The same, but the caller is to empty the pages.
    fn reshape(&mut self, extent: Aabb, count: usize) {
        (self.extent, self.len, self.most, self.long_chains) = (extent, 0, count, 0);
        self.layout = self.layout_at(self.refinement);
        // Room for every layout of this many entries, and for their usual overflow.
        let (room, len) = (count.next_power_of_two() + count + 2, self.layout.buckets() + 1);
        self.links.reserve(room.saturating_sub(self.links.len()));
        self.links.resize(len, Link::default());
        self.pages.reserve(room.saturating_sub(self.pages.len()));
        self.pages.resize(len, Page::EMPTY);
        self.free_pages.clear();
    }

    /// The smallest table that spans the extent, if there are entries enough to justify it.
    fn layout_at(&self, refinement: u32) -> Layout {
        // A border that wraps round costs less than a table of twice the size.
        const COVERED: f32 = 0.875;
        if self.most <= WIDTH {
            return Layout::new(self.scale, 0, [0, 0]);
        }
        let cell = (1u32 << (self.scale.cell_bits - refinement)) as f32;
        let cells = self.extent.size() * (COVERED * self.scale.per_pixel / cell);
        let bits = |cells: f32| (cells as u32).next_power_of_two().ilog2();
        let (mut column_bits, mut row_bits) = (bits(cells.x), bits(cells.y));
        while column_bits + row_bits > self.most.next_power_of_two().ilog2() {
            *(if column_bits > row_bits { &mut column_bits } else { &mut row_bits }) -= 1;
        }
        Layout::new(self.scale, refinement, [column_bits, row_bits])
    }

    #[inline(always)]
    fn per_pixel<I: Isa>(&self) -> Lanes<I> {
        Lanes::splat(self.scale.per_pixel)
    }

    /// A page, and those after it.
    #[inline(always)]
    fn chain(&self, first: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| Some(self.links[at].next as usize).filter(|&next| next != 0);
        std::iter::successors(Some(first), next)
    }

    /// Adds one entry, and reshapes the table if that has outgrown it. Each side can only double so
    /// many times, so on average the cost does not depend on the number of entries.
    pub fn insert(&mut self, bounds: Aabb, place: Place) {
        self.expect(bounds, 1);
        self.fill(&bounds.splat(), Places::splat(place), Mask::first(1));
    }

    /// Shapes the table for `count` more entries within `extent`.
    pub fn expect(&mut self, extent: Aabb, count: usize) {
        self.extent = self.extent.union(extent);
        if self.len + count > self.most.next_power_of_two() {
            // The table may grow now, and may have been crowded only because it wrapped.
            self.refinement = 0;
        } else {
            self.refine_if_crowded();
        }
        self.most = self.most.max(self.len + count);
        while self.layout_at(self.refinement) != self.layout {
            self.refill();
            self.refine_if_crowded();
        }
    }

    /// Lists the same entries in the layout that is due.
    fn refill(&mut self) {
        let mut entries = Vec::with_capacity(self.len);
        for (page, link) in self.pages.iter().zip(&self.links) {
            let Coarse { min, max } = page.bounds();
            let edges = |lane| [min, max].map(|corner| corner.map(|edge| edge.get(lane)));
            let lanes = 0..link.count as usize;
            entries.extend(lanes.map(|lane| (page.values.get(lane), edges(lane))));
        }
        entries.sort_unstable_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        self.reset(self.extent, self.most);
        for entries in entries.chunks(WIDTH) {
            let entry = |lane: usize| entries[lane % entries.len()];
            let edges = |at: usize| [0, 1].map(|axis| Words::from_fn(|it| entry(it).1[at][axis]));
            let (coarse, present) =
                (Coarse { min: edges(0), max: edges(1) }, Mask::first(entries.len()));
            self.fill_coarse(&coarse, Words::from_fn(|lane| entry(lane).0), present);
        }
    }

    fn refine_if_crowded(&mut self) {
        let overflow = self.pages.len() - self.layout.buckets() - self.free_pages.len();
        let (now, has_long_chains) = (self.layout.refinement, self.long_chains > MAX_LONG_CHAINS);
        if now < Layout::MAX_REFINEMENT && (has_long_chains || overflow > 4 + self.len / CROWDED) {
            // In a table that cannot grow, smaller cells spread out a cluster, but not an even load.
            let can_grow = self.layout_at(now + 1).buckets() > self.layout_at(now).buckets();
            if can_grow || has_long_chains && 2 * self.long_chains > overflow {
                self.refinement = now + 1;
            }
        }
    }

    /// Gives an entry new bounds, without reshaping the table. `Aabb::EMPTY` removes it.
    pub fn relist(&mut self, old: Aabb, new: Aabb, place: Place) {
        self.remove(old, place);
        self.fill(&new.splat(), Places::splat(place), Mask::first(usize::from(new != Aabb::EMPTY)));
    }

    /// Removes the entry that was added with these bounds and this place, if there is one.
    pub fn remove(&mut self, bounds: Aabb, place: Place) {
        let coarse = Coarse::new(&bounds.splat(), self.per_pixel());
        let (span, mut found) = (self.layout.span_of_entries(&coarse), false);
        if bounds != Aabb::EMPTY {
            for_each_bucket(self.layout, &span, 0, |at| found |= self.take(at, place.bits()));
        }
        self.len -= usize::from(found);
    }

    /// Overwrites `value` with the newest entry of its bucket.
    fn take(&mut self, bucket: usize, value: u32) -> bool {
        let mut page = bucket;
        let lane = loop {
            let filled = Mask::first(self.links[page].count as usize);
            match (self.pages[page].values.eq(Words::splat(value)) & filled).lanes().next() {
                Some(lane) => break lane,
                None if self.links[page].next == 0 => return false,
                None => page = self.links[page].next as usize,
            }
        };
        self.links[bucket].count -= 1;
        let Link { count, next } = self.links[bucket];
        let (bounds, newest) = self.pages[bucket].take(count as usize);
        if newest != value {
            self.pages[page].set(lane, bounds, newest);
        }
        if count == 0 && next != 0 {
            self.pages.swap(bucket, next as usize);
            self.links[bucket] = std::mem::take(&mut self.links[next as usize]);
            self.free_pages.push(next);
        }
        true
    }
}
