//! What one search can find, and the records of all obstacles by their places.

use bytemuck::cast;

use super::{
    Aabb, Colliders, Crates, Detail, Flags, Grid, Key, Keyframe, Keys, Member, Pieces, Place,
    Places, Platforms, Polygon, Record, Records, Table, Terrain, Turn, Turns,
};
use crate::ObstacleKind;
use crate::lanes::{Isa, Mask, WIDTH, prefetch};

/// The obstacles that a search can find.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    records: [&'a [Record]; Place::TABLES],
    tables: [&'a Table; Place::TABLES],
    grids: [&'a Grid; View::GRIDS],
    grid_count: usize,
    pub terrain: &'a Pieces,
    pub platforms: &'a Platforms,
    pub crates: &'a Crates,
    pub colliders: &'a Colliders,
    pub turns: &'a Turns,
    /// Searches find the players that a body meets.
    pub has_players: bool,
    /// Some record may not tell all: it may be of a group, a player, or a one-way with another face.
    pub needs_details: bool,
    /// Some one-way may hold with another side than its top.
    pub has_sided: bool,
    /// Something may have appeared on somebody since the last tick.
    pub edited: bool,
}

impl<'a> View<'a> {
    pub const GRIDS: usize = 5;

    #[inline]
    pub fn new(
        (terrain, platforms, crates, colliders): (
            &'a Terrain,
            &'a Platforms,
            &'a Crates,
            &'a Colliders,
        ),
        turns: &'a Turns,
        edited: bool,
    ) -> Self {
        let terrain = &terrain.pieces;
        // The spare tables save each look-up a bounds check.
        let (groups, spare) = (&platforms.groups, &terrain.table);
        let tables = [
            &terrain.table,
            &platforms.table,
            &crates.table,
            &colliders.table,
            &groups.ladders,
            &groups.sensors,
            spare,
            spare,
        ];
        let has_sided = terrain.table.has_had_sided || platforms.table.has_had_sided;
        let records = tables.map(|table| &table.records[..]);
        let view = Self {
            records,
            tables,
            grids: [&terrain.grid; Self::GRIDS],
            grid_count: 0,
            terrain,
            platforms,
            crates,
            colliders,
            turns,
            has_players: false,
            needs_details: has_sided || !groups.members.is_empty() || !colliders.is_empty(),
            has_sided,
            edited,
        };
        view.with_grid(&terrain.grid)
    }

    #[inline]
    pub fn with_players(self) -> Self {
        Self { has_players: !self.colliders.is_empty(), ..self }
    }

    #[inline]
    pub fn with_grid(mut self, grid: &'a Grid) -> Self {
        if !grid.is_empty() {
            self.grids[self.grid_count] = grid;
            self.grid_count += 1;
        }
        self
    }

    #[inline(always)]
    pub fn grids(&self) -> &[&'a Grid] {
        &self.grids[..self.grid_count]
    }

    #[inline(always)]
    pub fn record(&self, place: Place) -> &'a Record {
        &self.records[place.table()][place.index()]
    }

    /// Starts to fetch what is known of an obstacle.
    #[inline(always)]
    pub fn prefetch(&self, place: Place) {
        prefetch(self.records[place.table()].as_ptr().wrapping_add(place.index()));
        if self.terrain.has_had_polygons {
            prefetch(self.tables[place.table()].details.as_ptr().wrapping_add(place.index()));
        }
    }

    #[inline(always)]
    pub fn records<I: Isa>(&self, place_of: impl Fn(usize) -> Place) -> Records<I> {
        let mut rows = [Record::NONE; WIDTH];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = *self.record(place_of(lane));
        }
        Records::from_rows(rows)
    }

    #[inline(always)]
    pub fn detail(&self, place: Place) -> &'a Detail {
        &self.tables[place.table()].details[place.index()]
    }

    #[inline]
    pub fn polygon(&self, place: Place) -> Option<&'a Polygon> {
        self.detail(place).polygon.as_deref().filter(|_| self.record(place).has(Flags::POLYGON))
    }

    /// The member at `place`, if it has turned in the last tick.
    #[inline]
    pub fn turned(&self, place: Place) -> Option<&'a Member> {
        let groups = &self.platforms.groups;
        let slot = groups.may_have(place).then(|| self.detail(place).member)??;
        let member = &groups.members[slot as usize];
        member.has_turned().then_some(member)
    }

    /// The turn of that member.
    #[inline]
    pub fn turn(&self, place: Place) -> Option<&'a Turn> {
        self.turned(place).map(|member| &self.turns.list[member.turn as usize])
    }

    /// That member at a keyframe of its turn.
    #[inline]
    pub fn keyframe(&self, place: Place, number: u32) -> Option<&'a Keyframe> {
        self.turned(place).map(|member| self.turns.keyframe(member, number))
    }

    /// Where the record of each support is, if that can move; or `Place::NONE`.
    #[inline(always)]
    pub fn places_of<I: Isa>(&self, support: Keys<I>) -> Places<I> {
        let places = Places::of_movers(support);
        if self.needs_details && (support.is(ObstacleKind::Ladder) | support.is_player()).any() {
            cast(self.with_other_movers(cast(support), cast(places)))
        } else {
            places
        }
    }

    #[inline(never)]
    fn with_other_movers(&self, support: Keys, mut places: Places) -> Places {
        for lane in (support.is(ObstacleKind::Ladder) | support.is_player()).lanes() {
            let key: Key = support.get(lane);
            let part = self.platforms.member(key).map(|_| Place::of_member(key));
            places.set(lane, part.or(self.colliders.place_of(key)).unwrap_or(Place::NONE));
        }
        places
    }

    /// The records of those among `support` that can move, if there are any. A teleported one
    /// carries nobody, so it reads as not having moved.
    #[inline(always)]
    pub fn supports<I: Isa>(&self, support: Keys<I>) -> Option<Records<I>> {
        let places = self.places_of(support);
        if (!places.eq(Places::NONE)).none() {
            return None;
        }
        let mut records = self.records(|lane| places.get(lane));
        if self.edited {
            records.moved =
                records.moved.only(!cast::<_, Mask<I>>(self.were_teleported(cast(places))));
        }
        Some(records)
    }

    #[inline(never)]
    fn were_teleported(&self, places: Places) -> Mask {
        Mask::from_fn(|lane| self.detail(places.get(lane)).teleported)
    }

    /// Calls `found` with the place of everything that touches `bounds`, and maybe with others. A
    /// mover that was edited since the last tick is in two grids, and may come twice.
    pub fn query(&self, bounds: Aabb, mut found: impl FnMut(Place)) {
        self.grids().iter().for_each(|grid| grid.query(bounds, &mut found));
    }
}
