//! Candidates: the obstacles near eight bodies, transposed into slots.
//!
//! A block starts with a guess at where its bodies can get to. Each kernel first calls `cover` with
//! the space that it is about to look at, and if the guess was too small the candidates are
//! gathered again. So no candidate is ever missed, and the guess changes only the speed.

use super::{
    CollisionFilter, Faces, Hull, Part, Rules, Slot, Trace, Waypoints, load_faces, turning,
};
use crate::lanes::{Bounds, Lanes, Mask, Vector, Words};
use crate::store::{Aabb, FlaggedKeys, Flags, Grid, Places, Rows, View};
use crate::{LegKind, ObstacleKind};

/// The only players that eight others can meet, while each stays within its reach.
#[derive(Debug, Default)]
pub(crate) struct Neighbourhood {
    /// While this is `None`, players are searched for instead.
    pub reach: Option<Bounds>,
    /// The lanes in which a sweep has begun or ended outside that.
    pub has_left: Mask,
    /// Each one's first neighbour, each one's second, and so on.
    pub rows: Vec<Places>,
    /// The eight's own: see [`CollisionFilter::solid_layers`].
    pub solid_layers: Words,
}

/// The candidates of eight bodies. Its memory is kept from tick to tick.
#[derive(Debug, Default)]
pub(crate) struct CandidateCache {
    filter: CollisionFilter,
    pub neighbourhood: Neighbourhood,
    /// Every obstacle that touches this is among them.
    covered: Bounds,
    rows: Rows,
    /// The first `count` are in use.
    slots: Vec<Slot>,
    count: usize,
    faces: Vec<Faces>,
    /// There only while the moves of a logged tick are made.
    pub trace: Option<Box<Trace>>,
    pub waypoints: Waypoints,
}

impl CandidateCache {
    #[inline(always)]
    fn clear(&mut self) {
        self.count = 0;
        self.faces.clear();
    }

    #[inline(always)]
    fn add_slot(&mut self) -> &mut Slot {
        if self.count == self.slots.len() {
            self.grow();
        }
        self.count += 1;
        &mut self.slots[self.count - 1]
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.resize(2 * self.count.max(Rows::USUAL_COUNT / 2), Slot::default());
        self.faces.reserve(Rows::USUAL_COUNT);
    }

    #[inline(never)]
    fn find_solid_layers(&mut self, view: &View) {
        let place = |lane| view.colliders.place_of(self.filter.keys.get(lane));
        self.filter.solid_layers =
            Words::from_fn(|lane| place(lane).map_or(0, |it| view.colliders.solid_layers(it)));
    }

    /// Adds what these grids have in the covered region.
    #[inline(always)]
    fn search(&mut self, (rules, view): (&Rules, &View), grids: &[&Grid], active: Mask) {
        let [first, ..] = grids else { return };
        let queries = first.round(&self.covered);
        self.rows.clear();
        for grid in grids {
            self.rows.add_finds(grid, (&queries, active), |place| view.prefetch(place));
        }
        if self.rows.len() != 0 {
            self.load_records(rules, view);
        }
    }

    #[inline(never)]
    fn search_players(&mut self, (rules, view): (&Rules, &View), active: Mask) {
        let stops_at_all = active & !self.filter.solid_layers.eq(Words::ZERO);
        let colliders = view.colliders;
        for (grid, active) in
            [(&colliders.solid_grid, active), (&colliders.passable_grid, stops_at_all)]
        {
            if active.any() && !grid.is_empty() {
                self.search((rules, view), &[grid], active);
            }
        }
    }

    #[inline(never)]
    fn load_neighbours(&mut self, view: &View, reach: &Bounds) {
        for row in 0..self.neighbourhood.rows.len() {
            let places = self.neighbourhood.rows[row];
            let records = view.records(|lane| places.get(lane));
            let meets = records.bounds.touches(reach) & records.bounds.touches(&self.covered);
            if meets.any() {
                let word = meets.select(records.word, FlaggedKeys::NONE);
                let slot = self.add_slot();
                slot.fill(&records.bounds, records.moved, word, places);
                slot.faces = 0..0;
            }
        }
    }

    #[inline(never)]
    fn load_records(&mut self, rules: &Rules, view: &View) {
        if view.needs_details {
            return self.load_records_with_details(rules, view);
        }
        for row in 0..self.rows.len() {
            let places = self.rows.take(row);
            let records = view.records(|lane| places.get(lane));
            let meets = self.filter.meets(&records);
            let word = meets.select(records.word, FlaggedKeys::NONE);
            self.add_slot().fill(&records.bounds, records.moved, word, places);
            self.load_faces(view);
        }
    }

    #[inline(never)]
    fn load_records_with_details(&mut self, rules: &Rules, view: &View) {
        for row in 0..self.rows.len() {
            let places = self.rows.take(row);
            let records = view.records(|lane| places.get(lane));
            let meets = match view.has_players && (records.key().is_body() & records.exists()).any()
            {
                true => self.filter.meets_among_players(view, &records, places),
                false => self.filter.meets(&records),
            };
            if meets.none() {
                continue;
            }
            let (word, at) = (meets.select(records.word, FlaggedKeys::NONE), self.filter.at);
            let (slot, mut turns) = (self.add_slot(), 0);
            slot.fill(&records.bounds, records.moved, word, places);
            slot.find_sides(view);
            for lane in slot.is(ObstacleKind::Platform).lanes() {
                if let Some(member) = view.turned(places.get(lane)) {
                    slot.moved.set(lane, turning::point_motion(rules, member, Aabb::of(&at, lane)));
                    turns |= 1 << lane;
                    view.turns.prefetch(member);
                }
            }
            slot.turns = Mask::from_bits(turns);
            self.load_faces(view);
        }
    }

    /// For the last slot.
    #[inline(always)]
    fn load_faces(&mut self, view: &View) {
        let (slot, first) = (&mut self.slots[self.count - 1], self.faces.len());
        if slot.word.has(Flags::POLYGON).any() {
            let place_of = |lane| slot.places.get(lane);
            load_faces(view, place_of, slot.word, |faces| self.faces.push(faces));
        }
        slot.faces = first..self.faces.len();
    }

    /// Takes out the one-ways that have come down past the feet.
    #[inline(always)]
    fn drop_passed_one_ways(&mut self, rules: &Rules, view: &View) {
        for slot in &mut self.slots[..self.count] {
            if (slot.one_way & (!slot.moved.is_zero() | slot.turns)).any() {
                let hull = Hull { slot, faces: &self.faces[slot.faces.clone()] };
                slot.one_way &= !self.filter.was_below(view, hull, rules.unit);
            }
        }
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
        (cache.filter, cache.covered) = (filter, Bounds::EMPTY);
        cache.clear();
        if cache.neighbourhood.reach.is_some() {
            cache.filter.solid_layers = cache.neighbourhood.solid_layers;
        } else if view.has_players && !filter.are_crates {
            cache.find_solid_layers(view);
        }
        Self { rules, view, cache }
    }

    #[inline(always)]
    pub fn filter(&self) -> &CollisionFilter {
        &self.cache.filter
    }

    #[inline(always)]
    pub fn trace(&mut self) -> Option<&mut Trace> {
        self.cache.trace.as_deref_mut()
    }

    /// Notes that a sweep has bodies at `place`.
    #[inline(always)]
    pub fn watch(&mut self, place: &Bounds, lanes: Mask) {
        if let Neighbourhood { reach: Some(reach), has_left, .. } = &mut self.cache.neighbourhood {
            *has_left |= lanes & !reach.contains(place);
        }
    }

    /// Where the corners of the players' paths go, if they are wanted.
    #[inline(always)]
    pub fn waypoints(&mut self) -> Option<&mut Waypoints> {
        self.cache.waypoints.players.is_some().then_some(&mut self.cache.waypoints)
    }

    /// Notes a leg of the players in `lanes`, if the tick is logged.
    #[inline(always)]
    pub fn log(&mut self, kind: LegKind, from: Vector, to: Vector, lanes: Mask) {
        if let Some(trace) = self.trace() {
            trace.leg(kind, from, to, lanes);
        }
        if kind == LegKind::Nudge {
            self.note_shift(to - from, lanes);
        }
    }

    /// Tells sensors and touches that players were shifted before their move.
    #[inline(always)]
    pub fn note_shift(&mut self, shift: Vector, lanes: Mask) {
        self.cache.waypoints.push_lanes(Part::Nudge, Lanes::ZERO, shift, lanes);
    }

    #[inline(always)]
    pub fn hulls(&self) -> impl Iterator<Item = Hull<'_>> {
        self.slots().iter().map(|slot| Hull { slot, faces: &self.cache.faces[slot.faces.clone()] })
    }

    /// The same without their slanted faces.
    #[inline(always)]
    pub fn slots(&self) -> &[Slot] {
        &self.cache.slots[..self.cache.count]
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
        self.expect(escapes.select(wider, covered), escapes | covered.min.x.le(covered.max.x));
    }

    /// Starts with the candidates that touch `region`.
    #[inline(never)]
    pub fn expect(&mut self, region: Bounds, active: Mask) {
        self.cache.covered = active.select(region, Bounds::EMPTY);
        self.cache.clear();
        self.cache.search((self.rules, self.view), self.view.grids(), active);
        if let Some(reach) = self.cache.neighbourhood.reach {
            self.cache.load_neighbours(self.view, &reach);
        } else if self.view.has_players {
            self.cache.search_players((self.rules, self.view), active);
        }
        self.cache.drop_passed_one_ways(self.rules, self.view);
    }

    /// Adds what one grid has in `region`. Nothing counts as covered.
    #[inline(always)]
    pub fn expect_only(&mut self, grid: &Grid, region: Bounds, active: Mask) {
        self.cache.covered = active.select(region, Bounds::EMPTY);
        self.cache.search(
            (self.rules, self.view),
            &[grid][..usize::from(!grid.is_empty())],
            active,
        );
        self.cache.covered = Bounds::EMPTY;
    }

    /// Says that platforms have pushed the players, and which are grounded now.
    #[inline(always)]
    pub fn begin_moves(&mut self, grounded: Mask) {
        self.cache.filter.grounded = Some(grounded);
        self.cache.drop_passed_one_ways(self.rules, self.view);
    }
}
