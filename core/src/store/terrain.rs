//! Everything that does not move: solids, tile maps, ladders and sensors.
//!
//! Each is made of pieces, which have a grid of their own that only edits touch.

use std::sync::OnceLock;

use super::{Aabb, Arena, Geometry, Grid, Key, Place, Record, Table, TileMap};
use crate::{Config, ObstacleKind, Surface};

#[derive(Clone, Debug)]
pub(crate) struct Fixed {
    pub parts: Parts,
    pub tag: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Parts {
    Piece(u32),
    Tiles(Box<TileMap>),
}

#[derive(Clone, Debug)]
pub(crate) struct Pieces {
    /// Piece 0 is [`Record::NONE`].
    pub table: Table,
    pub grid: Grid,
    pub changes: Changes,
    free: Vec<u32>,
    count: u32,
}

/// Where the last few pieces were added, changed or removed.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// How many there have ever been.
    pub count: u64,
    last: [Aabb; Self::KEPT as usize],
}

impl Changes {
    const KEPT: u64 = 32;
    const NONE: Self = Self { count: 0, last: [Aabb::EMPTY; Self::KEPT as usize] };

    fn record(&mut self, bounds: Aabb) {
        self.last[(self.count % Self::KEPT) as usize] = bounds;
        self.count += 1;
    }

    /// Those since the count was `seen`, if they are all still known.
    pub fn since(&self, seen: u64) -> Option<impl Iterator<Item = Aabb> + Clone> {
        let bounds = |number: u64| self.last[(number % Self::KEPT) as usize];
        (self.count.checked_sub(seen)? <= Self::KEPT).then(|| (seen..self.count).map(bounds))
    }
}

impl Pieces {
    pub fn add(&mut self, key: Key, geometry: Geometry, surface: Surface) -> u32 {
        let piece = self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count
        });
        self.changes.record(geometry.bounds);
        self.grid.insert(geometry.bounds, Place::of_piece(piece));
        self.table.set(piece as usize, key, geometry, surface);
        piece
    }

    fn remove(&mut self, piece: u32) {
        self.changes.record(self.table.records[piece as usize].bounds);
        self.grid.remove(self.table.records[piece as usize].bounds, Place::of_piece(piece));
        self.table.clear(piece as usize);
        self.free.push(piece);
    }

    /// Merges a chunk anew, and replaces the pieces that have changed.
    fn remerge(&mut self, key: Key, map: &mut TileMap, chunk: usize) {
        let mut patches = Vec::new();
        map.merge(chunk, &mut patches);
        let old = std::mem::take(&mut map.chunks[chunk]);
        for (_, piece) in old.iter().filter(|(patch, _)| patches.binary_search(patch).is_err()) {
            self.remove(*piece);
        }
        let piece_of = |patch| match old.binary_search_by_key(&patch, |entry| entry.0) {
            Ok(kept) => old[kept],
            Err(_) => {
                let (geometry, surface) = map.piece(patch);
                let piece = self.add(key, geometry, surface);
                self.table.details[piece as usize].fresh = patch.fresh;
                (patch, piece)
            }
        };
        map.chunks[chunk] = patches.into_iter().map(piece_of).collect();
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    /// By kind: solids, tile maps, ladders, sensors.
    pub kinds: [Arena<Fixed>; 4],
    pub pieces: Pieces,
    /// The hash of all of it, once someone has asked.
    pub checksum: OnceLock<u64>,
}

impl Terrain {
    pub fn new(config: &Config) -> Self {
        let mut table = Table::default();
        table.make_room(1);
        debug_assert_eq!(table.records[0], Record::NONE);
        let pieces = Pieces {
            table,
            grid: Grid::new(config),
            changes: Changes::NONE,
            free: Vec::new(),
            count: 0,
        };
        Self { kinds: Default::default(), pieces, checksum: OnceLock::new() }
    }

    pub fn arena(&self, kind: ObstacleKind) -> &Arena<Fixed> {
        &self.kinds[kind as usize]
    }

    /// Turns all of a map's tiles into pieces.
    pub fn lay(&mut self, key: Key, mut map: TileMap) -> Parts {
        map.chunks = vec![Vec::new(); map.chunk_count()];
        self.pieces.grid.expect(map.bounds(), 0);
        for chunk in 0..map.chunks.len() {
            self.pieces.remerge(key, &mut map, chunk);
        }
        Parts::Tiles(Box::new(map))
    }

    pub fn remove(&mut self, kind: ObstacleKind, index: usize) {
        match self.kinds[kind as usize].remove(index).map(|fixed| fixed.parts) {
            Some(Parts::Piece(piece)) => self.pieces.remove(piece),
            Some(Parts::Tiles(map)) => {
                map.chunks.iter().flatten().for_each(|&(_, piece)| self.pieces.remove(piece));
            }
            None => {}
        }
    }

    pub fn replace(&mut self, piece: u32, geometry: Geometry, surface: Surface) {
        let Record { bounds, word, .. } = self.pieces.table.records[piece as usize];
        self.pieces.changes.record(bounds);
        self.pieces.changes.record(geometry.bounds);
        self.pieces.grid.remove(bounds, Place::of_piece(piece));
        self.pieces.grid.insert(geometry.bounds, Place::of_piece(piece));
        self.pieces.table.set(piece as usize, word.key(), geometry, surface);
    }

    pub fn set_tile(&mut self, index: usize, tile: usize, kind: u8) {
        let Parts::Tiles(map) = &mut self.kinds[ObstacleKind::Tiles as usize][index].parts else {
            return;
        };
        map.tiles[tile] = kind;
        if let Err(at) = map.fresh.binary_search(&(tile as u32)) {
            map.fresh.insert(at, tile as u32);
        }
        self.pieces.remerge(Key::new(ObstacleKind::Tiles, index as u32), map, map.chunk_of(tile));
    }

    /// Whether `settle` has anything to do. Asking first spares a copy of shared terrain.
    pub fn is_unsettled(&self, mut edited_maps: impl Iterator<Item = usize>) -> bool {
        let has_fresh_tiles = |index: usize| {
            let entry = &self.arena(ObstacleKind::Tiles).entries[index];
            matches!(&entry.value, Some(Fixed { parts: Parts::Tiles(map), .. }) if !map.fresh.is_empty())
        };
        self.kinds.iter().any(|arena| !arena.retired.is_empty()) || edited_maps.any(has_fresh_tiles)
    }

    /// Tidies up after the tick that follows an edit.
    pub fn settle(&mut self, edited_maps: impl Iterator<Item = usize>) {
        self.kinds.iter_mut().for_each(Arena::recycle);
        for index in edited_maps {
            let entry = &mut self.kinds[ObstacleKind::Tiles as usize].entries[index];
            if let Some(Fixed { parts: Parts::Tiles(map), .. }) = &mut entry.value {
                let fresh = std::mem::take(&mut map.fresh);
                let mut chunks: Vec<_> =
                    fresh.iter().map(|&at| map.chunk_of(at as usize)).collect();
                chunks.sort_unstable();
                chunks.dedup();
                for chunk in chunks {
                    self.pieces.remerge(Key::new(ObstacleKind::Tiles, index as u32), map, chunk);
                }
            }
        }
    }
}
