//! Candidates: the obstacles near eight bodies, transposed into slots.
//!
//! A block starts with a guess at where its bodies can get to. Each kernel first calls `cover` with
//! the space that it is about to look at, and if the guess was too small the candidates are
//! gathered again. So no candidate is ever missed, and the guess changes only the speed.

use super::floor::is_over;
use super::{Body, Faces, Hull, Slot, floor_of, load_faces};
use crate::ObstacleKind;
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, WIDTH, Words};
use crate::rules::Rules;
use crate::store::{Grid, Queries, Records, View, flag, key, place};

/// Room for this many slots is made at once, so that a steady tick never has to.
const USUAL_SLOTS: usize = 64;

/// Memory for a [`Scope`], kept from tick to tick.
#[derive(Debug, Default)]
pub(crate) struct Nearby {
    slots: Vec<Slot>,
    faces: Vec<Faces>,
    /// The places of each slot's obstacles.
    places: Vec<Words>,
    /// One lane's finds on the longer route.
    finds: Vec<u32>,
}

/// What decides which obstacles exist for eight bodies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewer {
    pub mask: Words,
    /// Where they were before anything moved in this tick, and which of them were grounded.
    pub start: Option<(Bounds, Mask)>,
    /// For crates: their own keys, and their layers.
    pub crates: Option<(Words, Words)>,
}

impl Viewer {
    #[inline(always)]
    pub fn player(mask: Words, start: &Body, grounded: Mask) -> Self {
        Self { mask, start: Some((start.bounds(), grounded)), crates: None }
    }

    /// For bodies that were nowhere when the platforms last moved.
    pub fn between_ticks(mask: Words) -> Self {
        Self { mask, start: None, crates: None }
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
    pub fn start_from(&mut self, start: &Body, grounded: Mask) {
        self.viewer.start = Some((start.bounds(), grounded));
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

        let mut lists = Lists { rows: &mut nearby.places, lengths: Words::ZERO, longest: 0 };
        if let grids @ [first, ..] = self.view.grids() {
            let queries = first.round(&region);
            grids.iter().for_each(|grid| lists.search(grid, &queries, active, &mut nearby.finds));
        }
        for &place in self.view.extra {
            lists.append(Words::splat(place), active);
        }
        let count = lists.longest;

        nearby.slots.clear();
        nearby.faces.clear();
        let mut moved = Mask::NONE;
        for places in &nearby.places[..count] {
            let records = self.view.records(*places);
            let mut slot = self.viewer.slot(&records);
            if slot.word.has(flag::POLYGON).any() {
                let first = nearby.faces.len();
                load_faces(self.view, *places, slot.word, |faces| nearby.faces.push(faces));
                slot.faces = first..nearby.faces.len();
            }
            if (slot.one_way & slot.is_mover()).any() {
                let faces = &nearby.faces[slot.faces.clone()];
                slot.one_way &=
                    !self.viewer.was_below(Hull { slot: &slot, faces }, self.rules.unit);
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
        let one_way = word.has(flag::ONE_WAY);
        let is_sensor = word.field_is(key::KIND, key::new(ObstacleKind::Sensor, 0));
        let solid = meets & !(one_way | is_sensor);
        Slot { bounds: records.bounds, moved: records.moved, word, solid, one_way, faces: 0..0 }
    }

    /// A one-way whose top may have come down past the feet does not catch them, if they were below
    /// it before it moved. A walker beside it may still step on.
    #[inline(never)]
    fn was_below(&self, hull: Hull, unit: Lanes) -> Mask {
        let Some((start, grounded)) = self.start else { return Mask::NONE };
        let Slot { moved, word, .. } = *hull.slot;
        let body = Body::player(start.min + moved, start.max - start.min, Mask::NONE);
        let sinks = moved.y.is_positive() | word.has(flag::POLYGON) & !moved.is_zero();
        let below = floor_of(hull, &body).drop.lt(-unit * Lanes::HALF);
        sinks & below & (is_over(hull, &body) | !grounded)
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
}

/// A list of places for each lane. Row `n` holds the `n`th of each list, or `place::NONE`.
struct Lists<'a> {
    rows: &'a mut Vec<Words>,
    lengths: Words,
    longest: usize,
}

impl Lists<'_> {
    #[inline(always)]
    fn search(&mut self, grid: &Grid, queries: &Queries, active: Mask, finds: &mut Vec<u32>) {
        let search = grid.search(queries);
        let (glance, usual) = (search.glance(), active & search.in_one_cell);
        self.append(glance.first, usual & glance.has_first());
        for lane in (usual & glance.has_more()).lanes() {
            search.after_glance(&glance, lane, &mut |place| self.append_one(lane, place));
        }
        for lane in (active & !search.in_one_cell).lanes() {
            finds.clear();
            search.in_all_cells(lane, &mut |place| finds.push(place));
            finds.sort_unstable();
            finds.dedup();
            finds.iter().for_each(|&place| self.append_one(lane, place));
        }
    }

    /// Adds to the list of each of `lanes`.
    #[inline(always)]
    fn append(&mut self, places: Words, lanes: Mask) {
        let mut row = Words::ZERO;
        self.open_row();
        for existing in &mut self.rows[..=self.longest] {
            existing.update(lanes & self.lengths.eq(row), places);
            row = row + Words::splat(1);
        }
        self.lengths = self.lengths + lanes.select(Words::splat(1), Words::ZERO);
        self.longest += usize::from(self.lengths.eq(row).any());
    }

    #[inline(always)]
    fn append_one(&mut self, lane: usize, place: u32) {
        let length = self.lengths.get(lane) as usize;
        self.open_row();
        self.rows[length].set(lane, place);
        self.lengths.set(lane, length as u32 + 1);
        self.longest = self.longest.max(length + 1);
    }

    /// Makes sure of an empty row after the longest list.
    #[inline(always)]
    fn open_row(&mut self) {
        match self.rows.get_mut(self.longest) {
            Some(row) => *row = Words::splat(place::NONE),
            None => self.rows.push(Words::splat(place::NONE)),
        }
    }
}
