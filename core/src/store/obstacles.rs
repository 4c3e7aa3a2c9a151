//! All obstacles together, and the grids that find them.

use bytemuck::cast;

use super::{
    Aabb, Crates, Detail, Entry, Grid, Key, Keys, List, Pieces, Place, Places, Platforms, Record,
    Records, Table, Terrain, TileMap,
};
use crate::lanes::{Bounds, Isa, Mask, Vector, WIDTH, prefetch};
use crate::{Config, Jobs, ObstacleId, ObstacleKind};

#[derive(Clone, Debug)]
pub(crate) struct Obstacles {
    pub terrain: Terrain,
    pub platforms: Platforms,
    pub crates: Crates,
    /// The keys of the obstacles that were edited since the last tick; `Key::NONE` stands for an
    /// edit to what a player can meet.
    pub edited: Vec<Key>,
    pub platform_grid: Grid,
    pub crate_grid: Grid,
    /// Platforms and crates that were put somewhere since their grids were built.
    recent: Grid,
}

impl Obstacles {
    pub fn new(config: &Config) -> Self {
        Self {
            terrain: Terrain::new(config),
            platforms: Platforms::default(),
            crates: Crates::default(),
            edited: Vec::new(),
            platform_grid: Grid::new(config),
            crate_grid: Grid::new(config),
            recent: Grid::new(config),
        }
    }

    /// The table of platforms, or for any other kind that of crates.
    pub fn mover_table(&mut self, kind: ObstacleKind) -> &mut Table {
        match kind {
            ObstacleKind::Platform => &mut self.platforms.table,
            _ => &mut self.crates.table,
        }
    }

    /// The handle of the obstacle with this key, if there is one.
    #[inline]
    pub fn id(&self, key: Key) -> Option<ObstacleId> {
        let index = key.index();
        let generation = match key.kind()? {
            ObstacleKind::Platform => self.platforms.arena.generation(index),
            ObstacleKind::Crate => self.crates.arena.generation(index),
            kind => self.terrain.arena(kind).generation(index),
        };
        Some(ObstacleId { key, generation: generation? })
    }

    /// The same with its tag.
    #[inline]
    pub fn tagged(&self, key: Key) -> Option<(ObstacleId, u64)> {
        fn of<T>(entry: Option<&Entry<T>>, tag: fn(&T) -> u64) -> Option<(u32, u64)> {
            Some((entry?.generation, tag(entry?.value.as_ref()?)))
        }
        let index = key.index();
        let (generation, tag) = match key.kind()? {
            ObstacleKind::Platform => of(self.platforms.arena.entries.at(index), |it| it.tag),
            ObstacleKind::Crate => of(self.crates.arena.entries.at(index), |it| it.tag),
            kind => of(self.terrain.arena(kind).entries.at(index), |it| it.tag),
        }?;
        Some((ObstacleId { key, generation }, tag))
    }

    /// The tile map with this key, if it is one.
    #[inline]
    pub fn map(&self, key: Key) -> Option<&TileMap> {
        key.is(ObstacleKind::Tiles).then(|| self.terrain.map(key.index()))?
    }

    /// One more than the highest index that an obstacle of this kind has ever had.
    pub fn indices_used(&self, kind: ObstacleKind) -> usize {
        match kind {
            ObstacleKind::Platform => self.platforms.arena.entries.len(),
            ObstacleKind::Crate => self.crates.arena.entries.len(),
            _ => self.terrain.arena(kind).entries.length(),
        }
    }

    /// Whether a whole crate has a support, and has moved just as that has in this tick.
    pub fn crate_has_kept_its_place(&self, index: usize) -> bool {
        let (key, moved) =
            (self.crates.arena[index].support, self.crates.table.records[index].moved);
        let table = match key.kind() {
            None => return false,
            Some(ObstacleKind::Platform) => &self.platforms.table,
            Some(ObstacleKind::Crate) => &self.crates.table,
            Some(_) => return moved == [0.0; 2],
        };
        let support = &table.records[key.index()];
        support.key() == key && support.moved == moved
    }

    pub fn record_edit(&mut self, key: Key) {
        if self.edited.last() != Some(&key) {
            self.edited.push(key);
        }
    }

    /// Lets queries find a platform or crate that was at `old`, and is now at `new`.
    pub fn relocate(&mut self, place: Place, old: Aabb, new: Aabb) {
        self.recent.remove(old, place);
        if new != Aabb::EMPTY {
            self.recent.insert(new, place);
        }
    }

    #[inline]
    pub fn recent_grid(&self) -> &Grid {
        &self.recent
    }

    /// For when both grids are about to be rebuilt.
    pub fn forget_recent(&mut self) {
        self.recent.clear();
    }

    /// Lists each platform over all that it covered in this tick, which is within `extent`.
    pub fn rebuild_platform_grid(&mut self, extent: &Bounds, jobs: &dyn Jobs) {
        let Platforms { arena, table, .. } = &self.platforms;
        let places = (Place::of_platform(0), arena.len());
        self.platform_grid.rebuild_within(extent, table.ways(), places, jobs);
    }

    pub fn rebuild_crate_grid(&mut self) {
        let Crates { arena, table, .. } = &self.crates;
        if arena.len() != 0 || !self.crate_grid.is_empty() {
            self.crate_grid.rebuild(table.ways(), Place::of_crate, arena.len());
        }
    }

    /// Rebuilds both grids from the records alone.
    pub fn rebuild_grids(&mut self, config: &Config) {
        for grid in [&mut self.platform_grid, &mut self.crate_grid, &mut self.recent] {
            grid.adopt(config);
        }
        let Platforms { arena, table, .. } = &self.platforms;
        self.platform_grid.rebuild(table.ways(), Place::of_platform, arena.len());
        self.rebuild_crate_grid();
        self.forget_recent();
    }

    /// Tidies up after a tick.
    pub fn settle(&mut self) {
        self.terrain.mark_seen();
        if self.edited.is_empty() {
            return;
        }
        self.platforms.arena.recycle();
        self.crates.arena.recycle();
        let mut edited = std::mem::take(&mut self.edited);
        for &key in &edited {
            if let Some(kind @ (ObstacleKind::Platform | ObstacleKind::Crate)) = key.kind() {
                self.mover_table(kind).details[key.index()].teleported = false;
            }
        }
        self.terrain.settle(&edited);
        edited.clear();
        self.edited = edited;
    }

    /// Terrain and platforms. The crates' records can be read, but no search finds them.
    #[inline]
    pub fn view_without_crates(&self) -> View<'_> {
        let Self { terrain, platforms, platform_grid, crates, edited, .. } = self;
        View::new(terrain, platforms, platform_grid, crates, !edited.is_empty())
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        self.view_without_crates().with_grid(&self.crate_grid).with_grid(&self.recent)
    }
}

/// The obstacles that a search can find.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    records: [&'a [Record]; 4],
    tables: [&'a Table; 4],
    grids: [&'a Grid; View::GRIDS],
    grid_count: usize,
    pub terrain: &'a Pieces,
    pub crates: &'a Crates,
    /// Something may have appeared on somebody since the last tick.
    pub edited: bool,
}

impl<'a> View<'a> {
    pub const GRIDS: usize = 4;

    #[inline]
    pub fn new(
        terrain: &'a Terrain,
        platforms: &'a Platforms,
        platform_grid: &'a Grid,
        crates: &'a Crates,
        edited: bool,
    ) -> Self {
        let terrain = &terrain.pieces;
        // Players have places but no records. A fourth table spares each look-up a bounds check.
        let tables = [&terrain.table, &platforms.table, &crates.table, &terrain.table];
        let records = tables.map(|table| &table.records[..]);
        let view = Self {
            records,
            tables,
            grids: [&terrain.grid; Self::GRIDS],
            grid_count: 0,
            terrain,
            crates,
            edited,
        };
        view.with_grid(&terrain.grid).with_grid(platform_grid)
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

    /// The records of the platforms and crates among `support`, if there are any. A teleported one
    /// carries nobody, so it reads as not having moved.
    #[inline(always)]
    pub fn supports<I: Isa>(&self, support: Keys<I>) -> Option<Records<I>> {
        let places = Places::of_movers(support);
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

    /// This tick's motion of each support.
    #[inline]
    pub fn motion_of(&self, support: Keys) -> Vector {
        self.supports(support).map_or(Vector::ZERO, |records| records.moved)
    }

    /// Calls `found` with the place of everything that touches `bounds`, and maybe with others. A
    /// mover that was edited since the last tick is in two grids, and may come twice.
    pub fn query(&self, bounds: Aabb, mut found: impl FnMut(Place)) {
        self.grids().iter().for_each(|grid| grid.query(bounds, &mut found));
    }
}
