//! Candidates: the obstacles near eight bodies, transposed into slots.
//!
//! A block starts with a guess at where its bodies can get to. Each kernel first calls `cover` with
//! the space that it is about to look at, and if the guess was too small the candidates are
//! gathered again. So no candidate is ever missed, and the guess changes only the speed.

use super::{Faces, Hull, Slot, Viewer, load_faces};
use crate::lanes::{Bounds, Lanes, Mask, Vector};
use crate::rules::Rules;
use crate::store::{Lists, Search, View, flag};

/// The candidates of eight bodies. Its memory is kept from tick to tick.
#[derive(Debug, Default)]
pub(crate) struct Nearby {
    viewer: Viewer,
    /// Every obstacle that touches this is among them.
    covered: Bounds,
    /// One for each grid.
    searches: [Search; View::GRIDS],
    /// Of places.
    lists: Lists,
    /// As many are in use as the longest list has places.
    slots: Vec<Slot>,
    faces: Vec<Faces>,
    has_movers: bool,
}

impl Nearby {
    /// Says whose candidates to gather, and from where. `Bounds::EMPTY` leaves a lane out.
    #[inline(always)]
    pub fn ask(&mut self, viewer: Viewer, region: Bounds) {
        (self.viewer, self.covered) = (viewer, region);
    }

    /// Leaves no candidates, and nothing covered.
    #[inline(always)]
    fn forget(&mut self) {
        (self.covered, self.lists.longest, self.has_movers) = (Bounds::EMPTY, 0, false);
        self.faces.clear();
    }

    /// Gathers what each of several blocks has asked for.
    ///
    /// Each stage waits for memory at addresses that the one before has found. Taking all the
    /// blocks through one stage before the next lets those waits overlap.
    #[inline(never)]
    pub fn gather(group: &mut [Self], view: &View, rules: &Rules) {
        group.iter_mut().for_each(|nearby| nearby.aim(view));
        group.iter_mut().for_each(|nearby| nearby.read_pages(view));
        group.iter_mut().for_each(|nearby| nearby.load_records(view));
        group.iter_mut().for_each(|nearby| nearby.load_details(view, rules));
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
            view.extra.iter().for_each(|&place| self.lists.add_to_all(place));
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
            self.viewer.fill(slot, &view.records(self.lists.row(row)));
        }
    }

    #[inline(always)]
    fn load_details(&mut self, view: &View, rules: &Rules) {
        self.faces.clear();
        let mut movers = Mask::NONE;
        for (row, slot) in self.slots[..self.lists.longest].iter_mut().enumerate() {
            let first = self.faces.len();
            if slot.word.has(flag::POLYGON).any() {
                load_faces(view, self.lists.row(row), slot.word, |faces| self.faces.push(faces));
            }
            slot.faces = first..self.faces.len();
            if (slot.one_way & slot.is_mover()).any() {
                let hull = Hull { slot, faces: &self.faces[first..] };
                slot.one_way &= !self.viewer.was_below(hull, rules.unit);
            }
            movers |= slot.is_mover() & (slot.solid | slot.one_way);
        }
        self.has_movers = movers.any();
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.reserve(Lists::USUAL_LENGTH.saturating_sub(self.slots.len()));
        self.slots.resize(self.lists.longest, Slot::default());
        self.faces.clear();
        self.faces.reserve(Lists::USUAL_LENGTH);
    }
}

/// The surroundings of eight bodies.
pub(crate) struct Scope<'a> {
    pub rules: &'a Rules,
    pub view: &'a View<'a>,
    nearby: &'a mut Nearby,
}

impl<'a> Scope<'a> {
    /// With no candidates yet.
    #[inline(always)]
    pub fn new(
        rules: &'a Rules,
        view: &'a View<'a>,
        nearby: &'a mut Nearby,
        viewer: Viewer,
    ) -> Self {
        nearby.viewer = viewer;
        nearby.forget();
        Self { rules, view, nearby }
    }

    /// With the candidates that `nearby` has gathered from this view.
    #[inline(always)]
    pub fn gathered(rules: &'a Rules, view: &'a View<'a>, nearby: &'a mut Nearby) -> Self {
        Self { rules, view, nearby }
    }

    /// The same bodies in another view. This scope is left with no candidates.
    pub fn in_view<T>(&mut self, view: &View, work: impl FnOnce(&mut Scope) -> T) -> T {
        let viewer = self.nearby.viewer;
        let result = work(&mut Scope::new(self.rules, view, self.nearby, viewer));
        self.nearby.forget();
        result
    }

    #[inline(always)]
    pub fn hulls(&self) -> impl Iterator<Item = Hull<'_>> {
        let Nearby { slots, faces, lists, .. } = &*self.nearby;
        slots[..lists.longest]
            .iter()
            .map(move |slot| Hull { slot, faces: &faces[slot.faces.clone()] })
    }

    /// Each slot with the place of each lane's obstacle.
    pub fn hulls_with_places(&self) -> impl Iterator<Item = (Hull<'_>, impl Fn(usize) -> u32)> {
        self.hulls().enumerate().map(|(row, hull)| (hull, self.nearby.lists.row(row)))
    }

    #[inline(always)]
    pub fn has_polygons(&self) -> bool {
        !self.nearby.faces.is_empty()
    }

    /// Whether any candidate has moved.
    #[inline(always)]
    pub fn has_movers(&self) -> bool {
        self.nearby.has_movers
    }

    /// Makes sure that the candidates include everything that touches `region`.
    #[inline(always)]
    pub fn cover(&mut self, region: Bounds, active: Mask) {
        let escapes = active & !self.nearby.covered.contains(&region);
        if escapes.any() {
            self.widen(region, escapes);
        }
    }

    #[cold]
    fn widen(&mut self, region: Bounds, escapes: Mask) {
        // Whatever comes next is likely to look a step higher and a snap lower.
        let margin = self.rules.step_height + self.rules.snap_distance + Lanes::ONE;
        let covered = self.nearby.covered;
        let wider = covered.union(region.grown(Vector::both(margin)));
        self.expect(escapes.select(wider, covered), Mask::ALL);
    }

    /// Starts with the candidates that touch `region`.
    #[inline(always)]
    pub fn expect(&mut self, region: Bounds, active: Mask) {
        self.nearby.covered = active.select(region, Bounds::EMPTY);
        Nearby::gather(std::slice::from_mut(self.nearby), self.view, self.rules);
    }
}
