//! A uniform spatial hash of boxes.
//!
//! Cells wrap round a table whose sides are powers of two, so empty space is free, neighbours stay
//! neighbours in memory, and a level that fits the table has no collisions. A bucket is a chain of
//! [`Page`]s.
//!
//! An entry is also listed in the cells within `reach` to its left and above it. A query no larger
//! than that reads only the cell of its top-left corner. A grid
//! halves its cells, at most twice, when they get crowded.

mod page;
mod rows;
mod search;

use bytemuck::{Pod, Zeroable};
use page::{Packed, Page, coarse};
pub(crate) use rows::Rows;
pub(crate) use search::Search;

use super::Aabb;
use crate::Config;
use crate::lanes::{Bounds, Lanes, Mask, Vector, WIDTH, Words};
use crate::store::{Place, Places};

/// `reach` as a share of `cell_size`, for each refinement. More lists each entry in more cells; less
/// sends more queries down the longer route.
const REACH: [f32; 3] = [0.1875, 0.15625, 0.125];

/// Cells are halved once there is an overflow page for every this many entries.
const CROWDED: usize = 12;
/// Or once chains have more pages than this beyond their second: players gather where obstacles do.
const MAX_LONG_CHAINS: usize = 8;

/// An entry that would be in more buckets than this goes in the one that every query reads.
const MAX_BUCKETS_PER_ENTRY: u32 = 512;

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
    /// How many times the cells have been halved.
    refinement: u32,
    column_bits: u32,
    row_bits: u32,
}

impl Layout {
    #[inline(always)]
    fn buckets(self) -> usize {
        1 << (self.column_bits + self.row_bits)
    }

    #[inline(always)]
    fn bucket(self, column: Lanes, row: Lanes) -> Words {
        let wrap = |cell: Lanes, bits: u32| cell.to_words() & Words::splat((1 << bits) - 1);
        wrap(row, self.row_bits).shift_left(self.column_bits) | wrap(column, self.column_bits)
    }

    /// Visits a block of cells, from the bucket of its first and how many more it has each way.
    #[inline(always)]
    fn for_each(self, first: u32, more: [u32; 2], mut visit: impl FnMut(usize)) {
        let (columns, all) = (1u32 << self.column_bits, self.buckets() as u32);
        for row in 0..more[1] + 1 {
            let start = (first + row * columns) & (all - columns);
            for column in 0..more[0] + 1 {
                visit((start | (first + column) & (columns - 1)) as usize);
            }
        }
    }
}

/// The block of cells that each of eight boxes is in.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Span {
    first: Words,
    /// Cells beyond the first, each way; never more than the table has.
    more: [Words; 2],
}

impl Span {
    #[inline(always)]
    fn more(&self, lane: usize) -> [u32; 2] {
        [self.more[0].get(lane), self.more[1].get(lane)]
    }
}

/// Lengths, in the coarse units of pages.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Scale {
    per_pixel: f32,
    cell: f32,
}

impl Scale {
    fn new(config: &Config) -> Self {
        let per_pixel = 32_768.0 / config.range();
        Self { per_pixel, cell: config.cell_size * per_pixel }
    }

    fn per_cell(self, refinement: u32) -> f32 {
        (1 << refinement) as f32 / self.cell
    }
}

#[derive(Debug)]
pub(crate) struct Grid {
    scale: Scale,
    /// What the next layout's refinement is to be.
    refinement: u32,
    layout: Layout,
    /// These follow from the layout.
    per_cell: f32,
    reach: f32,
    /// The first page of each bucket, then that of the bucket for huge entries, then the rest.
    pages: Vec<Page>,
    links: Vec<Link>,
    free_pages: Vec<u32>,
    long_chains: usize,
    /// The bounds of all that was ever inserted, and how many entries there are and have been.
    extent: Aabb,
    len: usize,
    most: usize,
}
clone_in_place!(Grid: scale, refinement, layout, per_cell, reach, pages, links, free_pages, long_chains, extent, len, most);

impl Grid {
    pub fn new(config: &Config) -> Self {
        Self::with_scale(Scale::new(config))
    }

    fn with_scale(scale: Scale) -> Self {
        Self {
            scale,
            refinement: 0,
            layout: Layout::default(),
            per_cell: 0.0,
            reach: 0.0,
            pages: vec![Page::EMPTY; 2],
            links: vec![Link::default(); 2],
            free_pages: Vec::new(),
            long_chains: 0,
            extent: Aabb::EMPTY,
            len: 0,
            most: 0,
        }
    }

    /// Empties the grid, if it was made for other settings.
    pub fn adopt(&mut self, config: &Config) {
        if Scale::new(config) != self.scale {
            *self = Self::new(config);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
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
    pub fn reset(&mut self, extent: Aabb, count: usize) {
        (self.extent, self.len, self.most) = (extent, 0, count);
        self.layout = self.best_layout();
        self.per_cell = self.scale.per_cell(self.layout.refinement);
        self.reach = (self.scale.cell * REACH[self.layout.refinement as usize]).floor();
        // Room for every layout of this many entries, and for their usual overflow.
        let room = count.next_power_of_two() + count + 2;
        self.links.clear();
        self.links.reserve(room);
        self.links.resize(self.layout.buckets() + 1, Link::default());
        self.pages.clear();
        self.pages.reserve(room);
        self.pages.resize(self.links.len(), Page::EMPTY);
        self.free_pages.clear();
        self.long_chains = 0;
    }

    /// Empties the grid, and lists `count` entries, given eight at a time with which of them exist.
    pub fn rebuild(
        &mut self,
        blocks: impl Iterator<Item = (Bounds, Mask)> + Clone,
        place_of: impl Fn(usize) -> Place,
        count: usize,
    ) {
        let grow =
            |all: Bounds, (bounds, exist): (Bounds, Mask)| exist.select(all.union(bounds), all);
        self.rebuild_within(&blocks.clone().fold(Bounds::EMPTY, grow), blocks, place_of, count);
    }

    /// The same for entries that are known to be within the lanes of `extent`.
    pub fn rebuild_within(
        &mut self,
        extent: &Bounds,
        blocks: impl Iterator<Item = (Bounds, Mask)>,
        place_of: impl Fn(usize) -> Place,
        count: usize,
    ) {
        self.refine_if_crowded();
        let lanes = (0..WIDTH).map(|lane| Aabb::of(extent, lane));
        self.reset(lanes.fold(Aabb::EMPTY, Aabb::union), count);
        for (block, (bounds, exist)) in blocks.enumerate() {
            self.fill(&bounds, Places::starting_at(place_of(block * WIDTH)), exist);
        }
    }

    /// The smallest table that spans the extent, if there are entries enough to justify it.
    fn best_layout(&self) -> Layout {
        // A border that wraps round costs less than a table of twice the size.
        const COVERED: f32 = 0.875;
        if self.most <= 2 * WIDTH {
            return Layout::default();
        }
        let refinement = self.refinement;
        let cells =
            self.extent.size() * (COVERED * self.scale.per_pixel * self.scale.per_cell(refinement));
        let bits = |cells: f32| (cells as u32).next_power_of_two().ilog2();
        let (mut column_bits, mut row_bits) = (bits(cells.x), bits(cells.y));
        while column_bits + row_bits > self.most.next_power_of_two().ilog2() {
            *(if column_bits > row_bits { &mut column_bits } else { &mut row_bits }) -= 1;
        }
        Layout { refinement, column_bits, row_bits }
    }

    /// The column and row of a point, before they wrap.
    #[inline(always)]
    fn cell(&self, at: Vector) -> Vector {
        (at * Lanes::splat(self.per_cell)).map(Lanes::floor)
    }

    /// The cells from that of `min` to that of `max`.
    #[inline(always)]
    fn span(&self, min: Vector, max: Vector) -> Span {
        let (first, last) = (self.cell(min), self.cell(max));
        let more = |cells: Lanes, bits: u32| {
            cells.clamp(Lanes::ZERO, Lanes::splat(((1 << bits) - 1) as f32)).to_words()
        };
        let Layout { column_bits, row_bits, .. } = self.layout;
        let more = [more(last.x - first.x, column_bits), more(last.y - first.y, row_bits)];
        Span { first: self.layout.bucket(first.x, first.y), more }
    }

    #[inline(always)]
    fn reach(&self) -> Vector {
        Vector::both(Lanes::splat(self.reach))
    }

    #[inline(always)]
    fn coarse(&self, bounds: &Bounds) -> Bounds {
        coarse(bounds, Lanes::splat(self.scale.per_pixel))
    }

    #[inline(always)]
    fn entry_span(&self, coarse: &Bounds) -> Span {
        self.span(coarse.min - self.reach(), coarse.max)
    }

    #[inline(always)]
    fn for_each_bucket(
        &mut self,
        span: &Span,
        lane: usize,
        mut visit: impl FnMut(&mut Self, usize),
    ) {
        let more = span.more(lane);
        if (more[0] + 1) * (more[1] + 1) > MAX_BUCKETS_PER_ENTRY {
            visit(self, self.layout.buckets());
        } else {
            self.layout.for_each(span.first.get(lane), more, |bucket| visit(self, bucket));
        }
    }

    /// Adds up to eight entries to a grid that `reset` has shaped for them.
    #[inline]
    pub fn fill(&mut self, bounds: &Bounds, places: Places, present: Mask) {
        self.fill_coarse(&self.coarse(bounds), places.words(), present);
    }

    fn fill_coarse(&mut self, coarse: &Bounds, values: Words, present: Mask) {
        let (span, packed) = (self.entry_span(coarse), Packed::entries(coarse));
        self.len += present.bits().count_ones() as usize;

        // Nearly all are in at most two cells each way. Going corner by corner, rather than entry by
        // entry, takes four unpredictable branches for eight entries instead of sixteen.
        let small = present & (span.more[0] | span.more[1]).lt(Words::splat(2));
        let (wide, tall) = (small & span.more[0].has(1), small & span.more[1].has(1));
        let (columns, all) = (1u32 << self.layout.column_bits, self.layout.buckets() as u32);
        for (lanes, right, down) in
            [(small, 0, 0), (wide, 1, 0), (tall, 0, columns), (wide & tall, 1, columns)]
        {
            for lane in lanes.lanes() {
                let first = span.first.get(lane);
                let bucket = (first + down) & (all - columns) | (first + right) & (columns - 1);
                self.push(bucket as usize, packed.get(lane), values.get(lane));
            }
        }
        for lane in (present & !small).lanes() {
            let (bounds, value) = (packed.get(lane), values.get(lane));
            self.for_each_bucket(&span, lane, |grid, bucket| grid.push(bucket, bounds, value));
        }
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
        self.most = self.most.max(self.len + count);
        self.refine_if_crowded();
        if self.best_layout() != self.layout {
            let mut entries = Vec::with_capacity(self.len);
            for (page, link) in self.pages.iter().zip(&self.links) {
                entries.extend(
                    (0..link.count as usize).map(|lane| (page.values.get(lane), page.bounds(lane))),
                );
            }
            entries.sort_unstable_by_key(|entry| entry.0);
            entries.dedup_by_key(|entry| entry.0);
            self.reset(self.extent, self.most);
            for (value, bounds) in entries {
                self.fill_coarse(&bounds.splat(), Words::splat(value), Mask::first(1));
            }
        }
    }

    fn refine_if_crowded(&mut self) {
        let overflow = self.pages.len() - self.layout.buckets() - self.free_pages.len();
        let is_crowded = overflow > 4 + self.len / CROWDED || self.long_chains > MAX_LONG_CHAINS;
        if is_crowded && self.layout.refinement + 1 < REACH.len() as u32 {
            self.refinement = self.layout.refinement + 1;
        }
    }

    /// Gives an entry new bounds, without reshaping the table. `Aabb::EMPTY` removes it.
    pub fn relist(&mut self, old: Aabb, new: Aabb, place: Place) {
        self.remove(old, place);
        self.fill(&new.splat(), Places::splat(place), Mask::first(usize::from(new != Aabb::EMPTY)));
    }

    /// Removes the entry that was added with these bounds and this place, if there is one.
    pub fn remove(&mut self, bounds: Aabb, place: Place) {
        let (span, mut found) = (self.entry_span(&self.coarse(&bounds.splat())), false);
        if bounds != Aabb::EMPTY {
            self.for_each_bucket(&span, 0, |grid, bucket| found |= grid.take(bucket, place.bits()));
        }
        self.len -= usize::from(found);
    }

    #[inline(always)]
    fn push(&mut self, bucket: usize, bounds: [u32; 2], value: u32) {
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
        self.long_chains += usize::from(self.links[bucket].next != 0);
        let spare = self.free_pages.pop().map_or(self.links.len(), |page| page as usize);
        self.links.resize(self.links.len().max(spare + 1), Link::default());
        self.pages.resize(self.links.len(), Page::EMPTY);
        self.pages.swap(spare, bucket);
        self.links[spare] =
            std::mem::replace(&mut self.links[bucket], Link { count: 0, next: spare as u32 });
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
