//! The terrain as the kernels read it: one flat table of pieces, and the grids that find them.
//!
//! It follows from the definitions, so no snapshot holds it. [`Pieces::update`] brings it from one
//! definition of an obstacle to another, for an edit and for a restore alike.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{
    Aabb, Fixed, Flags, Geometry, Grid, Key, Parts, Patch, Place, Record, Table, TileEdit, TileMap,
};
use crate::{Config, ObstacleKind, Surface, TileRole};

#[derive(Clone, Debug)]
pub(crate) struct Pieces {
    /// Piece 0 is [`Record::NONE`].
    pub table: Table,
    /// All but sensors, which no move needs to see.
    pub grid: Grid,
    pub sensor_grid: Grid,
    /// Of `grid`.
    pub changes: Changes,
    /// A hint at what is worth fetching. No result depends on it.
    pub has_had_polygons: bool,
    /// By kind and index: the pieces that each obstacle became.
    made: [Vec<Made>; 4],
    /// Those made of ladder tiles, by map, column and first row; each with the row after its last.
    ladders: BTreeMap<(Key, usize, usize), (usize, u32)>,
    /// Removed pieces that a crowded grid still lists: `grid`'s, then `sensor_grid`'s. Their records
    /// are `Record::NONE`, and they are not given out again until `purge`.
    stale: [Vec<(Aabb, Place)>; 2],
    free: Vec<u32>,
    count: u32,
    /// Memory that merges reuse.
    spare: Patches,
}

/// In order, each with the piece that it became.
type Patches = Vec<(Patch, u32)>;

#[derive(Clone, Debug, Default)]
enum Made {
    #[default]
    Nothing,
    Piece(u32),
    /// By chunk.
    Tiles(Vec<ChunkPieces>),
}

#[derive(Clone, Debug, Default)]
struct ChunkPieces {
    merged: Patches,
    fresh: Patches,
}

/// Where the last few pieces were added, changed or removed. Changes that touch are kept as one, so
/// that a crater of thousands of tiles does not push all else out.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// How many there have ever been.
    pub count: u64,
    last: [Aabb; Self::KEPT as usize],
    /// No tick has seen the latest, so it may still grow.
    is_open: bool,
}

impl Changes {
    const KEPT: u64 = 32;
    const NONE: Self = Self { count: 0, last: [Aabb::EMPTY; Self::KEPT as usize], is_open: false };

    fn record(&mut self, bounds: Aabb) {
        let latest = &mut self.last[(self.count.wrapping_sub(1) % Self::KEPT) as usize];
        if self.is_open && latest.touches(bounds) {
            *latest = latest.union(bounds);
        } else {
            self.last[(self.count % Self::KEPT) as usize] = bounds;
            (self.count, self.is_open) = (self.count + 1, true);
        }
    }

    /// For before the first change since a tick.
    pub(super) fn close(&mut self) {
        self.is_open = false;
    }

    /// Those since the count was `seen`, if they are all still known.
    pub fn since(&self, seen: u64) -> Option<impl Iterator<Item = Aabb> + Clone> {
        let bounds = |number: u64| self.last[(number % Self::KEPT) as usize];
        (self.count.checked_sub(seen)? <= Self::KEPT).then(|| (seen..self.count).map(bounds))
    }
}

impl Pieces {
    pub fn new(config: &Config) -> Self {
        let mut table = Table::default();
        table.make_room(1);
        debug_assert_eq!(table.records[0], Record::NONE);
        Self {
            table,
            grid: Grid::new(config),
            sensor_grid: Grid::new(config),
            changes: Changes::NONE,
            has_had_polygons: false,
            made: Default::default(),
            ladders: BTreeMap::new(),
            stale: Default::default(),
            free: Vec::new(),
            count: 0,
            spare: Vec::new(),
        }
    }

    /// Whether it has never held anything.
    pub fn is_unused(&self) -> bool {
        self.count == 0
    }

    /// Makes the pieces of an obstacle those of `new`, where they were those of `old`.
    pub fn update(&mut self, key: Key, old: Option<&Fixed>, new: Option<&Fixed>) {
        let is_as_deadly = old.map(|it| it.kills) == new.map(|it| it.kills);
        match (old.map(|it| &it.parts), new.map(|it| &it.parts)) {
            (None, None) => {}
            (Some(Parts::Piece(old)), Some(Parts::Piece(new))) if old == new && is_as_deadly => {}
            (Some(Parts::Tiles(old)), Some(Parts::Tiles(new))) if old.is_version_of(new) => {
                old.compare(new, |chunk| {
                    self.update_chunk(key, new, chunk);
                    self.update_ladders(key, new, new.cells_of(chunk));
                });
            }
            _ => self.remake(key, new),
        }
    }

    fn remake(&mut self, key: Key, fixed: Option<&Fixed>) {
        match std::mem::take(self.made(key)) {
            Made::Nothing => {}
            Made::Piece(piece) => self.remove(piece),
            Made::Tiles(chunks) => {
                let patches = chunks.iter().flat_map(|it| it.merged.iter().chain(&it.fresh));
                patches.for_each(|&(_, piece)| self.remove(piece));
                while let Some((&at, _)) =
                    self.ladders.range((key, 0, 0)..(key, usize::MAX, 0)).next()
                {
                    self.remove_ladder(at);
                }
            }
        }
        match fixed.map(|it| &it.parts) {
            None | Some(Parts::Moving) => {}
            Some(Parts::Piece(piece)) => {
                let role = match key.kind() {
                    _ if fixed.is_some_and(|it| it.kills) => TileRole::Deadly,
                    Some(ObstacleKind::Sensor) => TileRole::Sensor,
                    Some(ObstacleKind::Ladder) => TileRole::Ladder,
                    _ => TileRole::Solid,
                };
                *self.made(key) = Made::Piece(self.add(key, role, piece.clone(), false))
            }
            Some(Parts::Tiles(map)) => {
                *self.made(key) = Made::Tiles(vec![ChunkPieces::default(); map.chunk_count()]);
                self.grid.expect(map.bounds(), 0);
                (0..map.chunk_count()).for_each(|chunk| self.update_chunk(key, map, chunk));
                self.update_ladders(key, map, [0..map.columns, 0..map.rows]);
            }
        }
    }

    /// Replaces those of a chunk's pieces that have changed.
    pub fn update_chunk(&mut self, key: Key, map: &TileMap, chunk: usize) {
        self.with_chunk(key, chunk, |pieces, ChunkPieces { merged, fresh }| {
            pieces.replace((key, map, chunk), fresh, |each| map.fresh_patches(chunk, each));
            pieces.replace((key, map, chunk), merged, |each| map.merge(chunk, each));
        });
    }

    /// Does what `update_chunk` would after one edit, without a look at the other fresh tiles.
    pub fn update_tile(&mut self, key: Key, map: &TileMap, edit: TileEdit) {
        let TileEdit { chunk, patch, was_merged } = edit;
        self.with_chunk(key, chunk, |pieces, ChunkPieces { merged, fresh }| {
            if was_merged {
                pieces.replace((key, map, chunk), merged, |each| map.merge(chunk, each));
            }
            let at = fresh.partition_point(|(other, _)| other.first < patch.first);
            if fresh.get(at).is_some_and(|(other, _)| other.first == patch.first) {
                pieces.remove(fresh.remove(at).1);
            }
            if map.is_patched(patch.kind) {
                fresh.insert(at, (patch, pieces.add_patch((key, map, chunk), patch)));
            }
        });
        let (column, row) = map.cell_of(chunk, patch);
        self.update_ladders(key, map, [column..column + 1, row..row + 1]);
    }

    /// Makes anew the ladders that are in these cells, or that end at them.
    fn update_ladders(&mut self, key: Key, map: &TileMap, [columns, rows]: [Range<usize>; 2]) {
        let (top, end) = (rows.start.saturating_sub(1), (rows.end + 1).min(map.rows));
        for column in map.has_ladders().then_some(columns).into_iter().flatten() {
            self.remove_ladders(key, column, top..end);
            let mut row = top;
            while row < end {
                row += 1;
                if let Some((rows, bounds, layers)) = map.ladder_through(column, row - 1) {
                    // It may reach into another chunk that has changed, and whose turn is to come.
                    self.remove_ladders(key, column, rows.clone());
                    let shape = (
                        Geometry { bounds, polygon: None },
                        Surface { layers, ..Surface::ONE_WAY },
                    );
                    let piece = self.add(key, TileRole::Ladder, shape, false);
                    self.ladders.insert((key, column, rows.start), (rows.end, piece));
                    row = rows.end;
                }
            }
        }
    }

    /// Removes the ladders that have a tile in these rows.
    fn remove_ladders(&mut self, key: Key, column: usize, rows: Range<usize>) {
        while let Some((&at, &(end, _))) =
            self.ladders.range((key, column, 0)..(key, column, rows.end)).next_back()
            && end > rows.start
        {
            self.remove_ladder(at);
        }
    }

    fn remove_ladder(&mut self, at: (Key, usize, usize)) {
        if let Some((_, piece)) = self.ladders.remove(&at) {
            self.remove(piece);
        }
    }

    fn made(&mut self, key: Key) -> &mut Made {
        let made = &mut self.made[key.kind().map_or(0, |kind| kind as usize)];
        if made.len() <= key.index() {
            made.resize_with(key.index() + 1, Made::default);
        }
        &mut made[key.index()]
    }

    fn with_chunk(
        &mut self,
        key: Key,
        chunk: usize,
        edit: impl FnOnce(&mut Self, &mut ChunkPieces),
    ) {
        let mut made = std::mem::take(self.made(key));
        if let Made::Tiles(chunks) = &mut made {
            edit(self, &mut chunks[chunk]);
        }
        *self.made(key) = made;
    }

    /// Makes `patches` those that `list` gives, in order. One that is in both keeps its piece.
    fn replace(
        &mut self,
        source: Source,
        patches: &mut Patches,
        list: impl FnOnce(&mut dyn FnMut(Patch)),
    ) {
        let (mut new, mut old) = (std::mem::take(&mut self.spare), patches.iter().peekable());
        list(&mut |patch| {
            while let Some(&(_, gone)) = old.next_if(|(other, _)| *other < patch) {
                self.remove(gone);
            }
            let kept = old.next_if(|(other, _)| *other == patch).copied();
            new.push(kept.unwrap_or_else(|| (patch, self.add_patch(source, patch))));
        });
        old.for_each(|&(_, gone)| self.remove(gone));
        patches.clear();
        patches.append(&mut new);
        self.spare = new;
    }

    fn add_patch(&mut self, (key, map, chunk): Source, patch: Patch) -> u32 {
        let role = map.kinds[usize::from(patch.kind) - 1].role;
        let piece = self.add(key, role, map.piece(chunk, patch), patch.fresh);
        let (column, row) = map.cell_of(chunk, patch);
        self.table.details[piece as usize].tile = (row * map.columns + column) as u32;
        piece
    }

    fn add(
        &mut self,
        key: Key,
        role: TileRole,
        (geometry, surface): (Geometry, Surface),
        fresh: bool,
    ) -> u32 {
        let piece = self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count
        });
        let insert = if fresh { Grid::insert_briefly } else { Grid::insert };
        insert(
            self.edit_grid(role.is_sensor(), geometry.bounds).0,
            geometry.bounds,
            Place::of_piece(piece),
        );
        self.has_had_polygons |= geometry.polygon.is_some();
        self.table.set(piece as usize, key, geometry, surface);
        self.table.details[piece as usize].fresh = fresh;
        let word = &mut self.table.records[piece as usize].word;
        *word = word.with(match role {
            TileRole::Solid => Flags::empty(),
            TileRole::Ladder => Flags::LADDER,
            TileRole::Sensor => Flags::SENSOR,
            TileRole::Deadly => Flags::DEADLY,
        });
        piece
    }

    fn remove(&mut self, piece: u32) {
        let (record, place) = (self.table.records[piece as usize], Place::of_piece(piece));
        self.table.clear(piece as usize);
        let (grid, stale) = self.edit_grid(record.has(Flags::SENSOR), record.bounds);
        if grid.remove_if_cheap(record.bounds, place) {
            self.free.push(piece);
        } else {
            stale.push((record.bounds, place));
            // A purge can cost as much as the whole table, so it waits for as many removals.
            if 2 * stale.len() > self.count as usize {
                self.purge();
            }
        }
    }

    /// The grid for a piece that is about to come or go, and its stale pieces.
    fn edit_grid(&mut self, is_sensor: bool, bounds: Aabb) -> (&mut Grid, &mut Vec<(Aabb, Place)>) {
        if is_sensor {
            return (&mut self.sensor_grid, &mut self.stale[1]);
        }
        self.changes.record(bounds);
        (&mut self.grid, &mut self.stale[0])
    }

    pub fn has_stale(&self) -> bool {
        self.stale.iter().any(|stale| !stale.is_empty())
    }

    /// Takes the stale pieces out of the grids.
    pub fn purge(&mut self) {
        let records = &self.table.records;
        for (grid, stale) in
            [&mut self.grid, &mut self.sensor_grid].into_iter().zip(&mut self.stale)
        {
            grid.remove_all(stale, |place| records[place.index()].key().is_none());
            self.free.extend(stale.drain(..).map(|(_, place)| place.index() as u32));
        }
    }
}

/// A map's key, the map, and one of its chunks.
type Source<'a> = (Key, &'a TileMap, usize);
