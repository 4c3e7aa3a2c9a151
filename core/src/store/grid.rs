//! A uniform spatial hash of boxes.
//!
//! Cells wrap round a table whose sides are powers of two, so empty space is free, neighbours stay
//! neighbours in memory, and a level that fits the table has no collisions. A bucket is a chain of
//! pages, each with the bounds of eight entries as columns, so one comparison tests all eight.
//!
//! An entry is also listed in the cells within `reach` to its left and above it. A query no larger
//! than that reads only the cell of its top-left corner.

use bytemuck::{Pod, Zeroable};

use super::Aabb;
use crate::lanes::{Bounds, Lanes, Mask, Vector, WIDTH, Words, set_bits};

/// `reach` as a share of a cell's side. More lists each entry in more cells; less sends more
/// queries down the longer route.
const REACH: f32 = 0.1875;

/// An entry that would be in more buckets than this goes in the one that every query reads.
const MAX_BUCKETS_PER_ENTRY: u32 = 512;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Page {
    bounds: Bounds,
    values: Words,
}

impl Page {
    #[inline(always)]
    fn set(&mut self, lane: usize, bounds: Aabb, value: u32) {
        self.bounds.min.set(lane, bounds.position());
        self.bounds.max.set(lane, bounds.far_corner());
        self.values.set(lane, value);
    }
}

/// Only the first page of a chain may be part-filled.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    count: u32,
    /// 0 for none: that page starts a chain.
    next: u32,
}

/// The sides of the table, as powers of two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Layout {
    column_bits: u32,
    row_bits: u32,
}

impl Layout {
    #[inline(always)]
    fn buckets(self) -> usize {
        1 << (self.column_bits + self.row_bits)
    }

    #[inline(always)]
    fn bucket(self, column: u32, row: u32) -> usize {
        let wrap = |cell: u32, bits: u32| cell & ((1 << bits) - 1);
        (wrap(row, self.row_bits) << self.column_bits | wrap(column, self.column_bits)) as usize
    }
}

/// A block of cells, no larger than the table.
#[derive(Clone, Copy)]
struct Span {
    first: [u32; 2],
    /// Cells beyond the first, each way.
    more: [u32; 2],
}

impl Span {
    #[inline(always)]
    fn for_each(self, layout: Layout, mut visit: impl FnMut(usize)) {
        for row in 0..self.more[1] + 1 {
            for column in 0..self.more[0] + 1 {
                let [left, top] = self.first;
                visit(layout.bucket(left.wrapping_add(column), top.wrapping_add(row)));
            }
        }
    }
}

/// Eight spans.
struct Spans {
    first: [Words; 2],
    more: [Words; 2],
}

impl Spans {
    #[inline(always)]
    fn get(&self, lane: usize) -> Span {
        Span { first: self.first.map(|at| at.get(lane)), more: self.more.map(|at| at.get(lane)) }
    }
}

#[derive(Debug)]
pub(crate) struct Grid {
    cell_size: f32,
    layout: Layout,
    /// The first page of each bucket, then that of the bucket for huge entries, then the rest.
    /// There may be stale pages beyond the last link.
    pages: Vec<Page>,
    links: Vec<Link>,
    free_pages: Vec<u32>,
    /// The bounds of all that was ever inserted, and how many entries there are and have been.
    extent: Aabb,
    len: usize,
    most: usize,
}
clone_in_place!(Grid: cell_size, layout, pages, links, free_pages, extent, len, most);

impl Grid {
    pub fn new(cell_size: f32) -> Self {
        Self {
            cell_size,
            layout: Layout::default(),
            pages: vec![Page::zeroed(); 2],
            links: vec![Link::default(); 2],
            free_pages: Vec::new(),
            extent: Aabb::EMPTY,
            len: 0,
            most: 0,
        }
    }

    /// Empties the grid, if that is a change.
    pub fn set_cell_size(&mut self, cell_size: f32) {
        if cell_size != self.cell_size {
            *self = Self::new(cell_size);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Empties the grid. It keeps only the memory that a few edits between ticks would need again.
    pub fn clear(&mut self) {
        const KEPT_PAGES: usize = 1024;
        if self.pages.len() > KEPT_PAGES {
            *self = Self::new(self.cell_size);
        } else if !self.is_empty() {
            self.reset(self.extent, self.most);
        }
    }

    /// Empties the grid, and shapes it for `count` entries within `extent`.
    pub fn reset(&mut self, extent: Aabb, count: usize) {
        (self.extent, self.len, self.most) = (extent, 0, count);
        self.layout = self.best_layout();
        // Room for every layout of this many entries, and for their usual overflow.
        let room = count.next_power_of_two() + count + 2;
        self.links.clear();
        self.links.reserve(room);
        self.links.resize(self.layout.buckets() + 1, Link::default());
        self.pages.reserve(room.saturating_sub(self.pages.len()));
        self.pages.resize(self.pages.len().max(self.links.len()), Page::zeroed());
        self.free_pages.clear();
    }

    /// The smallest table that spans the extent, if there are entries enough to justify it.
    fn best_layout(&self) -> Layout {
        // A border that wraps round costs less than a table of twice the size.
        const COVERED: f32 = 0.875;
        let bits =
            |side: f32| ((side * COVERED / self.cell_size) as u32).next_power_of_two().ilog2();
        let size = self.extent.size();
        let (mut column_bits, mut row_bits) = (bits(size.x), bits(size.y));
        while column_bits + row_bits > self.most.next_power_of_two().ilog2() {
            *(if column_bits > row_bits { &mut column_bits } else { &mut row_bits }) -= 1;
        }
        Layout { column_bits, row_bits }
    }

    /// The cells from that of `min` to that of `max`.
    #[inline(always)]
    fn spans(&self, min: Vector, max: Vector) -> Spans {
        let per_cell = Lanes::splat(1.0 / self.cell_size);
        let [first, last] = [min, max].map(|at| (at * per_cell).map(Lanes::floor));
        let more = |cells: Lanes, bits: u32| {
            cells.clamp(Lanes::ZERO, Lanes::splat(((1u32 << bits) - 1) as f32)).to_words()
        };
        Spans {
            first: [first.x.to_words(), first.y.to_words()],
            more: [
                more(last.x - first.x, self.layout.column_bits),
                more(last.y - first.y, self.layout.row_bits),
            ],
        }
    }

    #[inline(always)]
    fn reach(&self) -> Vector {
        Vector::both(Lanes::splat((self.cell_size * REACH).floor()))
    }

    #[inline(always)]
    fn entry_spans(&self, bounds: &Bounds) -> Spans {
        self.spans(bounds.min - self.reach(), bounds.max)
    }

    #[inline(always)]
    fn query_spans(&self, bounds: &Bounds) -> Spans {
        self.spans(bounds.min, bounds.max - self.reach())
    }

    #[inline(always)]
    fn for_each_bucket_of(&mut self, span: Span, mut visit: impl FnMut(&mut Self, usize)) {
        if (span.more[0] + 1) * (span.more[1] + 1) > MAX_BUCKETS_PER_ENTRY {
            visit(self, self.layout.buckets());
        } else {
            span.for_each(self.layout, |bucket| visit(self, bucket));
        }
    }

    /// Adds up to eight entries to a grid that `reset` has shaped for them.
    #[inline]
    pub fn fill(&mut self, bounds: &Bounds, values: Words, present: Mask) {
        let spans = self.entry_spans(bounds);
        for lane in present.lanes() {
            let (bounds, value) = (Aabb::of(bounds, lane), values.get(lane));
            self.for_each_bucket_of(spans.get(lane), |grid, at| grid.push(at, bounds, value));
            self.len += 1;
        }
    }

    /// Adds one entry, and reshapes the table if that has outgrown it. Each side can only double so
    /// many times, so on average the cost does not depend on the number of entries.
    pub fn insert(&mut self, bounds: Aabb, value: u32) {
        self.expect(bounds, 1);
        self.fill(&bounds.splat(), Words::splat(value), Mask::first(1));
    }

    /// Shapes the table for `count` more entries within `extent`.
    pub fn expect(&mut self, extent: Aabb, count: usize) {
        self.extent = self.extent.union(extent);
        self.most = self.most.max(self.len + count);
        if self.best_layout() != self.layout {
            let mut entries = Vec::with_capacity(self.len);
            for (page, link) in self.pages.iter().zip(&self.links) {
                let entry = |lane| (page.values.get(lane), Aabb::of(&page.bounds, lane));
                entries.extend((0..link.count as usize).map(entry));
            }
            entries.sort_unstable_by_key(|entry| entry.0);
            entries.dedup_by_key(|entry| entry.0);
            self.reset(self.extent, self.most);
            for (value, bounds) in entries {
                self.fill(&bounds.splat(), Words::splat(value), Mask::first(1));
            }
        }
    }

    /// Gives an entry new bounds, without reshaping the table. `Aabb::EMPTY` removes it.
    pub fn relist(&mut self, old: Aabb, new: Aabb, value: u32) {
        self.remove(old, value);
        self.fill(&new.splat(), Words::splat(value), Mask::first(usize::from(new != Aabb::EMPTY)));
    }

    /// Removes the entry that was added with these bounds and this value, if there is one.
    pub fn remove(&mut self, bounds: Aabb, value: u32) {
        let mut found = false;
        let span = self.entry_spans(&bounds.splat()).get(0);
        self.for_each_bucket_of(span, |grid, bucket| found |= grid.take(bucket, value));
        self.len -= usize::from(found);
    }

    #[inline(always)]
    fn push(&mut self, bucket: usize, bounds: Aabb, value: u32) {
        if self.links[bucket].count as usize == WIDTH {
            self.spill(bucket);
        }
        let link = &mut self.links[bucket];
        self.pages[bucket].set(link.count as usize % WIDTH, bounds, value);
        link.count += 1;
    }

    /// Moves a full first page down its chain.
    #[inline(never)]
    fn spill(&mut self, bucket: usize) {
        let spare = self.free_pages.pop().map_or(self.links.len(), |page| page as usize);
        self.links.resize(self.links.len().max(spare + 1), Link::default());
        self.pages.resize(self.pages.len().max(spare + 1), Page::zeroed());
        (self.pages[spare], self.links[spare]) = (self.pages[bucket], self.links[bucket]);
        self.links[bucket] = Link { count: 0, next: spare as u32 };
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
        let (first, Link { count, next }) = (self.pages[bucket], self.links[bucket]);
        let newest = count as usize;
        self.pages[page].set(lane, Aabb::of(&first.bounds, newest), first.values.get(newest));
        if count == 0 && next != 0 {
            self.pages[bucket] = self.pages[next as usize];
            self.links[bucket] = std::mem::take(&mut self.links[next as usize]);
            self.free_pages.push(next);
        }
        true
    }

    /// Calls `found` with each page of a bucket, and the bits of its entries that touch `query`.
    #[inline(always)]
    fn scan(&self, mut page: usize, query: &Bounds, found: &mut impl FnMut(&Words, u32)) {
        loop {
            let (link, Page { bounds, values }) = (self.links[page], &self.pages[page]);
            found(values, bounds.touches(query).bits() & ((1 << link.count) - 1));
            if link.next == 0 {
                return;
            }
            page = link.next as usize;
        }
    }

    /// Prepares eight queries.
    #[inline(always)]
    pub fn search<'a>(&'a self, queries: &Bounds) -> Search<'a> {
        let spans = self.query_spans(queries);
        let wrap = |cells: Words, bits: u32| cells & Words::splat((1 << bits) - 1);
        let Layout { column_bits, row_bits } = self.layout;
        let buckets = wrap(spans.first[1], row_bits).shift_left(column_bits)
            | wrap(spans.first[0], column_bits);
        let has_huge = self.links[self.layout.buckets()].count != 0;
        let in_one_cell = (spans.more[0] | spans.more[1]).eq(Words::ZERO) & Mask::splat(!has_huge);
        Search { grid: self, spans, buckets, in_one_cell }
    }

    /// Calls `found` with every entry that touches `query`, at least once.
    #[inline]
    pub fn query(&self, query: Aabb, mut found: impl FnMut(u32)) {
        if !self.is_empty() {
            let query = query.splat();
            self.search(&query).in_all_cells(0, &query, &mut found);
        }
    }
}

/// Eight queries of a grid. Each method takes one lane's query, repeated in all lanes.
pub(crate) struct Search<'a> {
    grid: &'a Grid,
    spans: Spans,
    buckets: Words,
    /// The queries for which `in_first_cell` finds everything.
    pub in_one_cell: Mask,
}

impl Search<'_> {
    /// Calls `found` with the values of each page, and the bits of those that touch the query.
    #[inline(always)]
    pub fn in_first_cell(&self, lane: usize, query: &Bounds, mut found: impl FnMut(&Words, u32)) {
        self.grid.scan(self.buckets.get(lane) as usize, query, &mut found);
    }

    /// Calls `found` with every entry that touches the query, at least once.
    #[inline]
    pub fn in_all_cells(&self, lane: usize, query: &Bounds, found: &mut impl FnMut(u32)) {
        let mut each = |values: &Words, bits| set_bits(bits).for_each(|at| found(values.get(at)));
        let Grid { layout, .. } = *self.grid;
        self.spans.get(lane).for_each(layout, |bucket| self.grid.scan(bucket, query, &mut each));
        self.grid.scan(layout.buckets(), query, &mut each);
    }
}
