//! Candidates: the obstacles near eight bodies, transposed into slots.
//!
//! A block starts with a guess at where its bodies can get to. Each kernel first calls `cover` with
//! the space that it is about to look at, and if the guess was too small the candidates are
//! gathered again. So no candidate is ever missed, and the guess changes only the speed.

use super::{CollisionFilter, Faces, Hull, Rules, Slot, Trace, load_faces};
use crate::LegKind;
use crate::lanes::{Bounds, Lanes, Mask, Vector};
use crate::store::{Flags, Lists, Place, Search, View};

/// The candidates of eight bodies. Its memory is kept from tick to tick.
#[derive(Debug, Default)]
pub(crate) struct CandidateCache {
    filter: CollisionFilter,
    /// Every obstacle that touches this is among them.
    covered: Bounds,
    /// One for each grid.
    searches: [Search; View::GRIDS],
    /// Of places.
    lists: Lists,
    /// As many are in use as the longest list has places.
    slots: Vec<Slot>,
    faces: Vec<Faces>,
    /// There only while the moves of a logged tick are made.
    pub trace: Option<Box<Trace>>,
}

impl CandidateCache {
    /// Says whose candidates to gather, and from where. `Bounds::EMPTY` leaves a lane out.
    #[inline(always)]
    pub fn ask(&mut self, filter: CollisionFilter, region: Bounds) {
        (self.filter, self.covered) = (filter, region);
    }

    /// Leaves no candidates, and nothing covered.
    #[inline(always)]
    fn forget(&mut self) {
        (self.covered, self.lists.longest) = (Bounds::EMPTY, 0);
        self.faces.clear();
    }

    /// Gathers what each of several blocks has asked for.
    ///
    /// Each stage waits for memory at addresses that the one before has found. Taking all the
    /// blocks through one stage before the next lets those waits overlap.
    #[inline(never)]
    pub fn gather(group: &mut [Self], view: &View, rules: &Rules) {
        group.iter_mut().for_each(|cache| cache.aim(view));
        group.iter_mut().for_each(|cache| cache.read_pages(view));
        group.iter_mut().for_each(|cache| cache.load_records(view));
        group.iter_mut().for_each(|cache| cache.load_details(view, rules));
    }

    #[inline(always)]
    fn aim(&mut self, view: &View) {
        if let grids @ [first, ..] = view.grids() {
            let queries = first.round(&self.covered);
            for (search, grid) in self.searches.iter_mut().zip(grids) {
                *search = grid.search(&queries);
                grid.prefetch(search);
            }
        }
    }

    #[inline(never)]
    fn read_pages(&mut self, view: &View) {
        loop {
            self.lists.open();
            for (grid, search) in view.grids().iter().zip(&self.searches) {
                self.lists.add_finds(grid, search);
            }
            if self.lists.close() {
                return;
            }
        }
    }

    #[inline(never)]
    fn load_records(&mut self, view: &View) {
        if self.slots.len() < self.lists.longest {
            self.grow();
        }
        for (row, slot) in self.slots[..self.lists.longest].iter_mut().enumerate() {
            self.filter.fill(slot, &view.records(self.lists.row(row)));
        }
    }

    #[inline(always)]
    fn load_details(&mut self, view: &View, rules: &Rules) {
        self.faces.clear();
        for (row, slot) in self.slots[..self.lists.longest].iter_mut().enumerate() {
            let first = self.faces.len();
            if slot.word.has(Flags::POLYGON).any() {
                load_faces(view, self.lists.row(row), slot.word, |faces| self.faces.push(faces));
            }
            slot.faces = first..self.faces.len();
            if (slot.one_way & !slot.moved.is_zero()).any() {
                let hull = Hull { slot, faces: &self.faces[first..] };
                slot.one_way &= !self.filter.was_below(hull, rules.unit);
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.reserve(Lists::USUAL_LENGTH.saturating_sub(self.slots.len()));
        self.slots.resize(self.lists.longest, Slot::default());
        self.faces.clear();
        self.faces.reserve(Lists::USUAL_LENGTH);
    }
}

/// The obstacles near eight bodies, with the kernels as its methods.
pub(crate) struct Candidates<'a> {
    pub rules: &'a Rules,
    pub view: &'a View<'a>,
    cache: &'a mut CandidateCache,
}

impl<'a> Candidates<'a> {
    /// With no candidates yet.
    #[inline(always)]
    pub fn new(
        rules: &'a Rules,
        view: &'a View<'a>,
        cache: &'a mut CandidateCache,
        filter: CollisionFilter,
    ) -> Self {
        cache.filter = filter;
        cache.forget();
        Self { rules, view, cache }
    }

    #[inline(always)]
    pub fn trace(&mut self) -> Option<&mut Trace> {
        self.cache.trace.as_deref_mut()
    }

    /// Notes a leg of the players in `lanes`, if the tick is logged.
    #[inline(always)]
    pub fn log(&mut self, kind: LegKind, from: Vector, to: Vector, lanes: Mask) {
        if let Some(trace) = self.trace() {
            trace.leg(kind, from, to, lanes);
        }
    }

    /// With the candidates that `cache` has gathered from this view.
    #[inline(always)]
    pub fn gathered(rules: &'a Rules, view: &'a View<'a>, cache: &'a mut CandidateCache) -> Self {
        Self { rules, view, cache }
    }

    #[inline(always)]
    pub fn hulls(&self) -> impl Iterator<Item = Hull<'_>> {
        let CandidateCache { slots, faces, lists, .. } = &*self.cache;
        slots[..lists.longest]
            .iter()
            .map(move |slot| Hull { slot, faces: &faces[slot.faces.clone()] })
    }

    /// Each slot with the place of each lane's obstacle.
    pub fn hulls_with_places(&self) -> impl Iterator<Item = (Hull<'_>, impl Fn(usize) -> Place)> {
        self.hulls().enumerate().map(|(row, hull)| (hull, self.cache.lists.row(row)))
    }

    #[inline(always)]
    pub fn has_polygons(&self) -> bool {
        !self.cache.faces.is_empty()
    }

    /// Makes sure that the candidates include everything that touches `region`.
    #[inline(always)]
    pub fn cover(&mut self, region: Bounds, active: Mask) {
        let escapes = active & !self.cache.covered.contains(&region);
        if escapes.any() {
            self.widen(region, escapes);
        }
    }

    #[cold]
    fn widen(&mut self, region: Bounds, escapes: Mask) {
        // Whatever comes next is likely to look a step higher and a snap lower.
        let margin = self.rules.step_height + self.rules.snap_distance + Lanes::ONE;
        let covered = self.cache.covered;
        let wider = covered.union(region.grown(Vector::both(margin)));
        self.expect(escapes.select(wider, covered), Mask::ALL);
    }

    /// Starts with the candidates that touch `region`.
    #[inline(always)]
    pub fn expect(&mut self, region: Bounds, active: Mask) {
        self.cache.covered = active.select(region, Bounds::EMPTY);
        CandidateCache::gather(std::slice::from_mut(self.cache), self.view, self.rules);
    }
}
