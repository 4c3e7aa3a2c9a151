//! All obstacles together, and the grids that find them.

use std::sync::Arc;

use super::{Aabb, Crates, Detail, Grid, Platforms, Record, Records, Table, Terrain, flag, key};
use crate::lanes::{Bounds, Lanes, WIDTH, Words};
use crate::{Config, ObstacleId, ObstacleKind};

/// Where a record is: its table in the top two bits, then its index. Grids hold these. Unlike a
/// key, a place depends on how tiles were merged, so no result may depend on one.
pub(crate) mod place {
    pub const SHIFT: u32 = 30;
    pub const INDEX: u32 = (1 << SHIFT) - 1;
    /// The first piece of terrain, which is no obstacle.
    pub const NONE: u32 = 0;
    pub const PLATFORM: u32 = 1 << SHIFT;
    pub const CRATE: u32 = 2 << SHIFT;
    /// A player, as an obstacle to crates.
    pub const PLAYER: u32 = 3 << SHIFT;
}

#[derive(Clone, Debug)]
pub(crate) struct Scenery {
    /// Shared with snapshots until it is edited.
    pub terrain: Arc<Terrain>,
    pub platforms: Platforms,
    pub crates: Crates,
    /// The keys of the obstacles that were edited since the last tick; `key::NONE` stands for an
    /// edit to what a player can meet.
    pub edited: Vec<u32>,
    pub platform_grid: Grid,
    pub crate_grid: Grid,
    /// Platforms and crates that were put somewhere since their grids were built.
    recent: Grid,
}

impl Scenery {
    pub fn new(config: &Config) -> Self {
        Self {
            terrain: Arc::new(Terrain::new(config)),
            platforms: Platforms::default(),
            crates: Crates::default(),
            edited: Vec::new(),
            platform_grid: Grid::new(config),
            crate_grid: Grid::new(config),
            recent: Grid::new(config),
        }
    }

    pub fn terrain_mut(&mut self) -> &mut Terrain {
        let terrain = Arc::make_mut(&mut self.terrain);
        terrain.checksum.take();
        terrain
    }

    /// The handle of the obstacle with this key, if there is one.
    pub fn id(&self, key: u32) -> Option<ObstacleId> {
        let index = key::index(key);
        let generation = match *ObstacleKind::ALL.get((key >> crate::api::INDEX_BITS) as usize)? {
            ObstacleKind::Platform => self.platforms.arena.generation(index),
            ObstacleKind::Crate => self.crates.arena.generation(index),
            kind => self.terrain.arena(kind).generation(index),
        };
        Some(ObstacleId { key, generation: generation? })
    }

    /// One more than the highest index that an obstacle of this kind has ever had.
    pub fn indices_used(&self, kind: ObstacleKind) -> usize {
        match kind {
            ObstacleKind::Platform => self.platforms.arena.entries.len(),
            ObstacleKind::Crate => self.crates.arena.entries.len(),
            _ => self.terrain.arena(kind).entries.len(),
        }
    }

    pub fn note_edit(&mut self, key: u32) {
        if self.edited.last() != Some(&key) {
            self.edited.push(key);
        }
    }

    /// Lets queries find a platform or crate that was at `old`, and is now at `new`.
    pub fn relocate(&mut self, place: u32, old: Aabb, new: Aabb) {
        self.recent.remove(old, place);
        if new != Aabb::EMPTY {
            self.recent.insert(new, place);
        }
    }

    /// For when both grids are about to be rebuilt.
    pub fn forget_recent(&mut self) {
        self.recent.clear();
    }

    /// Lists each record of a table over all that it covered in this tick.
    pub fn rebuild(
        grid: &mut Grid,
        table: &Table,
        first_place: u32,
        count: usize,
        extent: &Bounds,
    ) {
        let lanes = (0..WIDTH).map(|lane| Aabb::of(extent, lane));
        grid.reset(lanes.fold(Aabb::EMPTY, Aabb::union), count);
        let offsets = Lanes::from_fn(|lane| lane as f32).to_words();
        for (block, records) in table.blocks().enumerate() {
            let places = Words::splat(first_place + (block * WIDTH) as u32) | offsets;
            grid.fill(&records.swept(), places, records.exists());
        }
    }

    pub fn rebuild_crate_grid(&mut self) {
        let Crates { arena, table } = &self.crates;
        Self::rebuild(&mut self.crate_grid, table, place::CRATE, arena.len(), &table.extent());
    }

    /// Rebuilds both grids from the records alone.
    pub fn rebuild_grids(&mut self, config: &Config) {
        for grid in [&mut self.platform_grid, &mut self.crate_grid, &mut self.recent] {
            grid.adopt(config);
        }
        let Platforms { arena, table, .. } = &self.platforms;
        Self::rebuild(
            &mut self.platform_grid,
            table,
            place::PLATFORM,
            arena.len(),
            &table.extent(),
        );
        self.rebuild_crate_grid();
        self.forget_recent();
    }

    /// Tidies up after a tick.
    pub fn settle(&mut self) {
        if self.edited.is_empty() {
            return;
        }
        self.platforms.arena.recycle();
        self.crates.arena.recycle();
        let mut edited = std::mem::take(&mut self.edited);
        for &key in &edited {
            for (kind, table) in [
                (ObstacleKind::Platform, &mut self.platforms.table),
                (ObstacleKind::Crate, &mut self.crates.table),
            ] {
                if key::is(key, kind) {
                    table.records[key::index(key)].word &= !flag::TELEPORTED;
                }
            }
        }
        let maps = edited.iter().filter(|&&key| key::is(key, ObstacleKind::Tiles));
        let maps = maps.map(|&key| key::index(key));
        if self.terrain.is_unsettled(maps.clone()) {
            self.terrain_mut().settle(maps);
        }
        edited.clear();
        self.edited = edited;
    }

    /// Terrain and platforms. The crates' records can be read, but no search finds them.
    #[inline]
    pub fn view_without_crates(&self) -> View<'_> {
        let terrain = &self.terrain.pieces;
        let tables = [&terrain.table, &self.platforms.table, &self.crates.table, &terrain.table];
        let view = View {
            records: tables.map(|table| &table.records[..]),
            tables,
            grids: [&terrain.grid; View::GRIDS],
            grid_count: 0,
            extra: &[],
            edited: !self.edited.is_empty(),
        };
        view.with_grid(&terrain.grid).with_grid(&self.platform_grid)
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
    /// Places that every search finds.
    pub extra: &'a [u32],
    /// Something may have appeared on somebody since the last tick.
    pub edited: bool,
}

impl<'a> View<'a> {
    pub const GRIDS: usize = 4;

    #[inline]
    pub fn with_grid(mut self, grid: &'a Grid) -> Self {
        if !grid.is_empty() {
            self.grids[self.grid_count] = grid;
            self.grid_count += 1;
        }
        self
    }

    pub fn with_players(mut self, players: &'a Table) -> Self {
        (self.tables[3], self.records[3]) = (players, &players.records);
        self
    }

    #[inline(always)]
    pub fn grids(&self) -> &[&'a Grid] {
        &self.grids[..self.grid_count]
    }

    #[inline(always)]
    pub fn record(&self, place: u32) -> &'a Record {
        &self.records[(place >> place::SHIFT) as usize][(place & place::INDEX) as usize]
    }

    #[inline(always)]
    pub fn records(&self, place_of: impl Fn(usize) -> u32) -> Records {
        let mut rows = [Record::NONE; WIDTH];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = *self.record(place_of(lane));
        }
        Records::from_rows(rows)
    }

    #[inline(always)]
    pub fn detail(&self, place: u32) -> &'a Detail {
        &self.tables[(place >> place::SHIFT) as usize].details[(place & place::INDEX) as usize]
    }

    /// The places of the platforms and crates among `keys`, and `place::NONE` for the rest.
    #[inline(always)]
    pub fn places_of_movers(keys: Words) -> Words {
        let of = |kind, table| {
            let place = keys & Words::splat(key::INDEX) | Words::splat(table);
            keys.field_is(key::KIND, key::new(kind, 0)).select(place, Words::ZERO)
        };
        of(ObstacleKind::Platform, place::PLATFORM) | of(ObstacleKind::Crate, place::CRATE)
    }

    /// Calls `found` with the place of everything that touches `bounds`, and maybe with others. A
    /// mover that was edited since the last tick is in two grids, and may come twice.
    pub fn query(&self, bounds: Aabb, mut found: impl FnMut(u32)) {
        self.grids().iter().for_each(|grid| grid.query(bounds, &mut found));
    }
}
