//! Candidates: the obstacles near eight bodies, transposed into slots.
//!
//! A block starts with a guess at where its bodies can get to. Each kernel first calls `cover` with
//! the space that it is about to look at, and if the guess was too small the candidates are
//! gathered again. So no candidate is ever missed, and the guess changes only the speed.

use super::{Body, Faces, Hull, Slot, load_faces};
use crate::ObstacleKind;
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, WIDTH, Words, set_bits};
use crate::rules::Rules;
use crate::store::{Aabb, Grid, Records, View, flag, key, place};

/// Room for this many slots is made at once, so that a steady tick never has to.
const USUAL_SLOTS: usize = 64;

/// Memory for a [`Scope`], kept from tick to tick.
#[derive(Debug, Default)]
pub(crate) struct Nearby {
    slots: Vec<Slot>,
    faces: Vec<Faces>,
    /// The places of each slot's obstacles. Lanes without one hold anything.
    places: Vec<Words>,
    /// One lane's finds on the longer route.
    finds: Vec<u32>,
}

/// What decides which obstacles exist for eight bodies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewer {
    pub mask: Words,
    /// Where they were before anything moved in this tick.
    pub start: Bounds,
    /// For crates: their own keys, and their layers.
    pub crates: Option<(Words, Words)>,
}

impl Viewer {
    #[inline(always)]
    pub fn player(mask: Words, start: &Body) -> Self {
        Self { mask, start: start.bounds(), crates: None }
    }

    /// For bodies that were nowhere when the platforms last moved.
    pub fn between_ticks(mask: Words) -> Self {
        Self { mask, start: Bounds::EMPTY, crates: None }
    }

    #[inline(always)]
    fn meets(&self, records: &Records) -> Mask {
        let shares = |mask: Words| !(records.layers & mask).eq(Words::ZERO);
        let Some((own_key, layers)) = self.crates else {
            return shares(self.mask);
        };
        let is = |kind| records.word.field_is(key::KIND, kind);
        let loose = is(key::new(ObstacleKind::Crate, 0)) & !records.key().eq(own_key);
        let fixed = records.key().lt(Words::splat(key::new(ObstacleKind::Crate, 0)));
        loose | is(key::PLAYER) & shares(layers) | fixed & shares(self.mask)
    }
}

/// The surroundings of eight bodies.
pub(crate) struct Scope<'a> {
    pub rules: &'a Rules,
    pub view: &'a View<'a>,
    nearby: &'a mut Nearby,
    viewer: Viewer,
    /// Every obstacle that touches this is among the candidates.
    covered: Bounds,
    /// Whether any candidate has moved.
    pub has_movers: bool,
}

impl<'a> Scope<'a> {
    #[inline(always)]
    pub fn new(
        rules: &'a Rules,
        view: &'a View<'a>,
        nearby: &'a mut Nearby,
        viewer: Viewer,
    ) -> Self {
        nearby.slots.clear();
        nearby.faces.clear();
        Self { rules, view, nearby, viewer, covered: Bounds::EMPTY, has_movers: false }
    }

    /// Says where the bodies are at the start of a tick, before any candidates are gathered.
    #[inline(always)]
    pub fn start_from(&mut self, start: &Body) {
        self.viewer.start = start.bounds();
    }

    #[inline(always)]
    pub fn hulls(&self) -> impl Iterator<Item = Hull<'_>> {
        let Nearby { slots, faces, .. } = &*self.nearby;
        slots.iter().map(move |slot| Hull { slot, faces: &faces[slot.faces.clone()] })
    }

    /// Each slot with the places of its obstacles.
    pub fn hulls_with_places(&self) -> impl Iterator<Item = (Hull<'_>, Words)> {
        self.hulls().zip(self.nearby.places.iter().copied())
    }

    #[inline(always)]
    pub fn has_polygons(&self) -> bool {
        !self.nearby.faces.is_empty()
    }

    /// Makes sure that the candidates include everything that touches `region`.
    #[inline(always)]
    pub fn cover(&mut self, region: Bounds, active: Mask) {
        let escapes = active & !self.covered.contains(&region);
        if escapes.any() {
            self.widen(region, escapes);
        }
    }

    #[cold]
    fn widen(&mut self, region: Bounds, escapes: Mask) {
        // Whatever comes next is likely to look a step higher and a snap lower.
        let margin = self.rules.step_height + self.rules.snap_distance + Lanes::ONE;
        let wider = self.covered.union(region.grown(Vector::both(margin)));
        self.gather(escapes.select(wider, self.covered));
    }

    /// Starts with the candidates that touch `region`.
    #[inline(always)]
    pub fn expect(&mut self, region: Bounds, active: Mask) {
        self.gather(active.select(region, Bounds::EMPTY));
    }

    fn gather(&mut self, region: Bounds) {
        self.covered = region;
        let active = region.min.x.le(region.max.x);
        let nearby = &mut *self.nearby;
        if nearby.places.is_empty() {
            nearby.reserve();
        }

        let mut counts = [0; WIDTH];
        for grid in self.view.grids() {
            nearby.search(grid, &self.covered, active, &mut counts);
        }
        for &place in self.view.extra {
            active.lanes().for_each(|lane| append(&mut nearby.places, &mut counts, lane, place));
        }

        nearby.slots.clear();
        nearby.faces.clear();
        let mut moved = Mask::NONE;
        for row in 0..counts.into_iter().max().unwrap_or(0) {
            let places = &mut nearby.places[row];
            let place = |lane| if row < counts[lane] { places.get(lane) } else { place::NONE };
            let places_now: [u32; WIDTH] = std::array::from_fn(place);
            let records = Records::from_rows(places_now.map(|place| *self.view.record(place)));
            let mut slot = self.viewer.slot(&records);
            if slot.word.has(flag::POLYGON).any() {
                let first = nearby.faces.len();
                load_faces(self.view, *places, slot.word, |faces| nearby.faces.push(faces));
                slot.faces = first..nearby.faces.len();
            }
            moved |= slot.is_mover() & (slot.solid | slot.one_way);
            nearby.slots.push(slot);
        }
        self.has_movers = moved.any();
    }
}

impl Viewer {
    #[inline(always)]
    fn slot(&self, records: &Records) -> Slot {
        let meets = self.meets(records);
        let word = meets.select(records.word, Words::splat(key::NONE));
        let mut one_way = word.has(flag::ONE_WAY);
        let is_sensor = word.field_is(key::KIND, key::new(ObstacleKind::Sensor, 0));
        let solid = meets & !(one_way | is_sensor);
        let Records { bounds, moved, .. } = *records;

        // A sinking one-way does not catch feet that were below its top before it moved.
        let sinking = one_way & moved.y.is_positive();
        if sinking.any() {
            let (min, max) = (bounds.min - moved, bounds.max - moved);
            let start = &self.start;
            let was_below = start.max.y.gt(min.y) & start.min.x.lt(max.x) & start.max.x.gt(min.x);
            one_way.update(sinking & was_below & !word.has(flag::POLYGON), Mask::NONE);
        }
        Slot { bounds, moved, word, solid, one_way, faces: 0..0 }
    }
}

impl Nearby {
    #[cold]
    fn reserve(&mut self) {
        self.places.resize(USUAL_SLOTS, Words::ZERO);
        self.slots.reserve(USUAL_SLOTS);
        self.faces.reserve(USUAL_SLOTS);
        self.finds.reserve(USUAL_SLOTS * WIDTH);
    }

    /// Adds to each lane's list of places.
    #[inline(always)]
    fn search(&mut self, grid: &Grid, region: &Bounds, active: Mask, counts: &mut [usize; WIDTH]) {
        let search = grid.search(region);
        for lane in (active & search.in_one_cell).lanes() {
            search.in_first_cell(lane, &Aabb::of(region, lane).splat(), |values, bits| {
                // Whether a page has a match is a coin toss, so the first is taken without a
                // branch: it is always written, and counted only if it is real.
                let count = counts[lane];
                append(
                    &mut self.places,
                    counts,
                    lane,
                    values.get(bits.trailing_zeros() as usize % WIDTH),
                );
                counts[lane] = count + usize::from(bits != 0);
                for at in set_bits(bits & bits.wrapping_sub(1)) {
                    append(&mut self.places, counts, lane, values.get(at));
                }
            });
        }
        for lane in (active & !search.in_one_cell).lanes() {
            self.finds.clear();
            let query = Aabb::of(region, lane).splat();
            search.in_all_cells(lane, &query, &mut |place| self.finds.push(place));
            self.finds.sort_unstable();
            self.finds.dedup();
            self.finds.iter().for_each(|&place| append(&mut self.places, counts, lane, place));
        }
    }
}

#[inline(always)]
fn append(rows: &mut Vec<Words>, counts: &mut [usize; WIDTH], lane: usize, place: u32) {
    match rows.get_mut(counts[lane]) {
        Some(row) => row.set(lane, place),
        None => add_row(rows, place),
    }
    counts[lane] += 1;
}

#[cold]
fn add_row(rows: &mut Vec<Words>, place: u32) {
    rows.push(Words::splat(place));
}
