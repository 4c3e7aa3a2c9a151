//! Adding entries to a grid. A large one is filled on several threads, each with buckets of its own.

use super::layout::{Layout, Span};
use super::page::{Coarse, Packed, Page};
use super::{Grid, Link};
use crate::api::{Inline, Jobs, share_out};
use crate::lanes::{Bounds, Mask, WIDTH, Words};
use crate::store::{Aabb, Place, Places};

/// An entry that would be in more buckets than this goes in the one that every query reads.
const MAX_BUCKETS_PER_ENTRY: u32 = 512;

/// Each job looks at every entry, so one is worth starting only for this many, and more than
/// `MAX_JOBS` gain nothing.
const ENTRIES_PER_JOB: usize = 8192;
const MAX_JOBS: usize = 8;

/// An entry that found the first page of its bucket full.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overflow {
    pub bucket: usize,
    pub bounds: [u32; 2],
    pub value: u32,
}

/// The first pages of the buckets from `first` on.
struct Buckets<'a> {
    layout: Layout,
    first: usize,
    pages: &'a mut [Page],
    links: &'a mut [Link],
    overflow: &'a mut Vec<Overflow>,
}

impl Buckets<'_> {
    #[inline(always)]
    fn fill(&mut self, coarse: &Coarse, values: Words, present: Mask) {
        let (layout, packed) = (self.layout, Packed::entries(coarse));
        let span = layout.span_of_entries(coarse);
        let [last_column, last_row] = layout.last();
        let more =
            [span.more[0].min(Words::splat(last_column)), span.more[1].min(Words::splat(last_row))];

        // Nearly all are in at most two cells each way. Going corner by corner, rather than entry by
        // entry, takes four unpredictable branches for eight entries instead of sixteen.
        let small = present & (more[0] | more[1]).lt(Words::splat(2));
        let (wide, tall) = (small & more[0].has(1), small & more[1].has(1));
        let (first, end) = (self.first as u32, (self.first + self.pages.len()) as u32);
        for (lanes, right, down) in [(small, 0, 0), (wide, 1, 0), (tall, 0, 1), (wide & tall, 1, 1)]
        {
            let cell = [span.first[0] + Words::splat(right), span.first[1] + Words::splat(down)];
            let buckets = layout.bucket(cell);
            let is_ours = buckets.lt(Words::splat(end)) & !buckets.lt(Words::splat(first));
            for lane in (lanes & is_ours).lanes() {
                self.push(buckets.get(lane) as usize, packed.get(lane), values.get(lane));
            }
        }
        for lane in (present & !small).lanes() {
            let (bounds, value) = (packed.get(lane), values.get(lane));
            for_each_bucket(layout, &span, lane, |bucket| self.push(bucket, bounds, value));
        }
    }

    /// It does nothing for a bucket that is not among these.
    #[inline(always)]
    fn push(&mut self, bucket: usize, bounds: [u32; 2], value: u32) {
        let at = bucket.wrapping_sub(self.first);
        let Some((page, link)) = self.pages.get_mut(at).zip(self.links.get_mut(at)) else { return };
        if (link.count as usize) < WIDTH {
            page.set(link.count as usize, bounds, value);
            link.count += 1;
        } else {
            self.overflow.push(Overflow { bucket, bounds, value });
        }
    }
}

/// Visits the buckets that list one entry.
#[inline(always)]
pub(super) fn for_each_bucket(
    layout: Layout,
    span: &Span,
    lane: usize,
    mut visit: impl FnMut(usize),
) {
    let more = layout.more(span, lane);
    if (more[0] + 1) * (more[1] + 1) > MAX_BUCKETS_PER_ENTRY {
        visit(layout.buckets());
    } else {
        layout.for_each(span, lane, visit);
    }
}

impl Grid {
    /// Empties the grid, and lists `count` entries, given eight at a time with which of them exist.
    pub fn rebuild(
        &mut self,
        blocks: impl Iterator<Item = (Bounds, Mask)> + Clone + Sync,
        place_of: impl Fn(usize) -> Place,
        count: usize,
    ) {
        let grow =
            |all: Bounds, (bounds, exist): (Bounds, Mask)| exist.select(all.union(bounds), all);
        let extent = blocks.clone().fold(Bounds::EMPTY, grow);
        self.rebuild_within(&extent, blocks, (place_of(0), count), &Inline);
    }

    /// The same for a few entries, given one at a time.
    pub fn rebuild_from(&mut self, entries: impl Iterator<Item = (Aabb, Place)> + Clone) {
        let add = |(all, count): (Aabb, usize), (bounds, _)| (all.union(bounds), count + 1);
        let (extent, count) = entries.clone().fold((Aabb::EMPTY, 0), add);
        if count != 0 || !self.is_empty() {
            self.reset(extent, count);
            entries.for_each(|(at, place)| {
                self.fill(&at.splat(), Places::splat(place), Mask::first(1))
            });
        }
    }

    /// The same for entries that are known to be within the lanes of `extent`, and whose places
    /// count up from `first`.
    pub fn rebuild_within(
        &mut self,
        extent: &Bounds,
        blocks: impl Iterator<Item = (Bounds, Mask)> + Clone + Sync,
        (first, count): (Place, usize),
        jobs: &dyn Jobs,
    ) {
        self.refine_if_crowded();
        let lanes = (0..WIDTH).map(|lane| Aabb::of(extent, lane));
        self.reshape(lanes.fold(Aabb::EMPTY, Aabb::union), count);
        self.len = count;

        let most = (count / ENTRIES_PER_JOB).clamp(1, MAX_JOBS);
        let parts = if most == 1 { 1 } else { jobs.threads().clamp(1, most) };
        self.overflow.resize_with(self.overflow.len().max(parts), Vec::new);
        let (layout, scale, size) =
            (self.layout, self.per_pixel(), self.pages.len().div_ceil(parts));
        let tables = self.pages.chunks_mut(size).zip(self.links.chunks_mut(size));
        let shares = tables.zip(&mut self.overflow).enumerate();
        share_out(jobs, parts, shares, |_, (part, ((pages, links), overflow))| {
            pages.fill(Page::EMPTY);
            links.fill(Link::default());
            overflow.reserve(count / parts);
            let mut buckets = Buckets { layout, first: part * size, pages, links, overflow };
            let mut places = Places::starting_at(first).words();
            for (bounds, exist) in blocks.clone() {
                if exist.any() {
                    buckets.fill(&Coarse::new(&bounds, scale), places, exist);
                }
                places = places + Words::splat(WIDTH as u32);
            }
        });
        self.chain_overflow();
    }

    /// Adds up to eight entries, without reshaping the table.
    #[inline]
    pub fn fill(&mut self, bounds: &Bounds, places: Places, present: Mask) {
        self.fill_coarse(&Coarse::new(bounds, self.per_pixel()), places.words(), present);
    }

    pub(super) fn fill_coarse(&mut self, coarse: &Coarse, values: Words, present: Mask) {
        self.len += present.count() as usize;
        let Self { layout, pages, links, overflow, .. } = self;
        let mut buckets =
            Buckets { layout: *layout, first: 0, pages, links, overflow: &mut overflow[0] };
        buckets.fill(coarse, values, present);
        self.chain_overflow();
    }

    pub(super) fn chain_overflow(&mut self) {
        for part in 0..self.overflow.len() {
            while let Some(Overflow { bucket, bounds, value }) = self.overflow[part].pop() {
                if self.links[bucket].count as usize == WIDTH {
                    self.spill(bucket);
                }
                let link = &mut self.links[bucket];
                self.pages[bucket].set(link.count as usize, bounds, value);
                link.count += 1;
            }
        }
    }

    /// Moves a full first page down its chain.
    fn spill(&mut self, bucket: usize) {
        self.long_chains += usize::from(self.links[bucket].next != 0);
        let spare = self.free_pages.pop().map_or(self.links.len(), |page| page as usize);
        self.links.resize(self.links.len().max(spare + 1), Link::default());
        self.pages.resize(self.links.len(), Page::EMPTY);
        self.pages.swap(spare, bucket);
        self.links[spare] =
            std::mem::replace(&mut self.links[bucket], Link { count: 0, next: spare as u32 });
    }
}
