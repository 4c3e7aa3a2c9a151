//! The terrain as the kernels read it: one flat table of pieces, and the grids that find them.
//!
//! It follows from the definitions, so no snapshot holds it. [`Pieces::update`] brings it from one
//! definition of an obstacle to another, for an edit and for a restore alike.

use super::{Aabb, Geometry, Grid, Key, Parts, Patch, Place, Record, Table, TileEdit, TileMap};
use crate::{Config, ObstacleKind, Surface};

#[derive(Clone, Debug)]
pub(crate) struct Pieces {
    /// Piece 0 is [`Record::NONE`].
    pub table: Table,
    /// All but sensors, which no move needs to see.
    pub grid: Grid,
    pub sensor_grid: Grid,
    /// Of `grid`.
    pub changes: Changes,
    /// By kind and index: the pieces that each obstacle became.
    made: [Vec<Made>; 4],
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
            made: Default::default(),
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
    pub fn update(&mut self, key: Key, old: Option<&Parts>, new: Option<&Parts>) {
        match (old, new) {
            (None, None) => {}
            (Some(Parts::Piece(old)), Some(Parts::Piece(new))) if old == new => {}
            (Some(Parts::Tiles(old)), Some(Parts::Tiles(new))) if old.is_version_of(new) => {
                old.compare(new, |chunk| self.update_chunk(key, new, chunk));
            }
            _ => self.remake(key, new),
        }
    }

    fn remake(&mut self, key: Key, parts: Option<&Parts>) {
        match std::mem::take(self.made(key)) {
            Made::Nothing => {}
            Made::Piece(piece) => self.remove(piece),
            Made::Tiles(chunks) => {
                let patches = chunks.iter().flat_map(|it| it.merged.iter().chain(&it.fresh));
                patches.for_each(|&(_, piece)| self.remove(piece));
            }
        }
        match parts {
            None => {}
            Some(Parts::Piece(piece)) => {
                *self.made(key) = Made::Piece(self.add(key, piece.clone(), false))
            }
            Some(Parts::Tiles(map)) => {
                *self.made(key) = Made::Tiles(vec![ChunkPieces::default(); map.chunk_count()]);
                self.grid.expect(map.bounds(), 0);
                (0..map.chunk_count()).for_each(|chunk| self.update_chunk(key, map, chunk));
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
            if patch.kind != 0 {
                fresh.insert(at, (patch, pieces.add_patch((key, map, chunk), patch)));
            }
        });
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
        self.add(key, map.piece(chunk, patch), patch.fresh)
    }

    fn add(&mut self, key: Key, (geometry, surface): (Geometry, Surface), fresh: bool) -> u32 {
        let piece = self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count
        });
        let insert = if fresh { Grid::insert_briefly } else { Grid::insert };
        insert(self.edit_grid(key, geometry.bounds).0, geometry.bounds, Place::of_piece(piece));
        self.table.set(piece as usize, key, geometry, surface);
        self.table.details[piece as usize].fresh = fresh;
        piece
    }

    fn remove(&mut self, piece: u32) {
        let (record, place) = (self.table.records[piece as usize], Place::of_piece(piece));
        self.table.clear(piece as usize);
        let (grid, stale) = self.edit_grid(record.key(), record.bounds);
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
    fn edit_grid(&mut self, key: Key, bounds: Aabb) -> (&mut Grid, &mut Vec<(Aabb, Place)>) {
        if key.is(ObstacleKind::Sensor) {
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
