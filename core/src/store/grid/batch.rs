//! Many edits or queries at once.
//!
//! To remove an entry is to search its chains, which is slow where thousands are stacked. Those
//! removals are put off and done together, so that each chain is read once.

use std::collections::BTreeSet;

use super::Grid;
use super::fill::{Overflow, for_each_bucket};
use super::page::Coarse;
use crate::lanes::{Bounds, Mask};
use crate::store::{Aabb, Place, Places};

/// A chain of more pages than this is crowded.
const MOST_PAGES: usize = 8;

impl Grid {
    fn buckets_of(&self, bounds: Aabb, visit: impl FnMut(usize)) {
        let span = self.layout.span_of_entries(&Coarse::new(&bounds.splat(), self.per_pixel()));
        for_each_bucket(self.layout, &span, 0, visit);
    }

    /// Adds an entry that will be gone in a tick, and so is no reason to reshape the table.
    pub fn insert_briefly(&mut self, bounds: Aabb, place: Place) {
        let long_chains = self.long_chains;
        self.fill(&bounds.splat(), Places::splat(place), Mask::first(1));
        self.long_chains = long_chains;
    }

    /// Spares the next rebuild smaller cells, unless its chains are very long. For a grid that is
    /// rebuilt for few queries, or for large ones.
    pub fn tolerate_crowding(&mut self) {
        if self.long_chains < self.len / (MOST_PAGES * MOST_PAGES) {
            self.pages.truncate(self.layout.buckets() + 1);
            self.free_pages.clear();
            self.long_chains = 0;
        }
    }

    /// Removes an entry, unless it is in a crowded chain. Returns whether it did.
    pub fn remove_if_cheap(&mut self, bounds: Aabb, place: Place) -> bool {
        let is_short = |bucket| self.chain(bucket).nth(MOST_PAGES).is_none();
        let mut is_cheap = true;
        self.buckets_of(bounds, |bucket| is_cheap = is_cheap && is_short(bucket));
        if is_cheap {
            self.remove(bounds, place);
        }
        is_cheap
    }

    /// Removes these entries, which are all those that `is_gone` holds of.
    pub fn remove_all(&mut self, entries: &[(Aabb, Place)], is_gone: impl Fn(Place) -> bool) {
        let mut buckets = BTreeSet::new();
        for same in entries.chunk_by(|a, b| a.0 == b.0) {
            self.buckets_of(same[0].0, |bucket| _ = buckets.insert(bucket));
        }
        for bucket in buckets {
            let mut page = bucket;
            loop {
                let link = std::mem::take(&mut self.links[page]);
                let all = (0..link.count as usize).map(|lane| self.pages[page].take(lane));
                let kept = all.filter(|&(_, value)| !is_gone(Place::from_bits(value)));
                self.overflow[0].extend(kept.map(|(bounds, value)| Overflow {
                    bucket,
                    bounds,
                    value,
                }));
                if link.next == 0 {
                    break;
                }
                page = link.next as usize;
                self.free_pages.push(link.next);
            }
        }
        // Their chains are no longer than they were.
        let long_chains = self.long_chains;
        self.chain_overflow();
        (self.long_chains, self.len) = (long_chains, self.len - entries.len());
    }

    /// Like `query`, for each of the `active` lanes.
    #[inline]
    pub fn query_each(&self, queries: &Bounds, active: Mask, found: impl FnMut(usize, Place)) {
        if !self.is_empty() {
            self.query_lanes(&self.round(queries), active, found);
        }
    }
}
