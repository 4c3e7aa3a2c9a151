//! Tile maps, and the merging of their tiles into large boxes.

use super::{Aabb, Geometry};
use crate::{Surface, Vec2};

/// The side of the squares that are merged on their own, in tiles. It bounds the cost of an edit.
const CHUNK: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct TileMap {
    pub origin: Vec2,
    pub tile_size: Vec2,
    pub columns: usize,
    pub tiles: Vec<u8>,
    /// A geometry of `None` fills the tile; others are relative to its top-left corner.
    pub kinds: Vec<(Option<Geometry>, Surface)>,
    /// Tiles set since the last tick, sorted. They stay unmerged until then, so that one which
    /// appears on a player pushes it out of that tile alone.
    pub fresh: Vec<u32>,
    /// For each chunk, its patches in order and the piece of terrain that each became.
    pub chunks: Vec<Vec<(Patch, u32)>>,
}

/// A rectangle of like tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Patch {
    first_tile: u32,
    columns: u8,
    rows: u8,
    kind: u8,
    /// It is one of the map's fresh tiles.
    pub fresh: bool,
}

impl TileMap {
    pub fn rows(&self) -> usize {
        self.tiles.len() / self.columns
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.origin, self.span(self.columns, self.rows()))
    }

    fn span(&self, columns: usize, rows: usize) -> Vec2 {
        Vec2::new(columns as f32 * self.tile_size.x, rows as f32 * self.tile_size.y)
    }

    pub fn chunk_count(&self) -> usize {
        self.columns.div_ceil(CHUNK) * self.rows().div_ceil(CHUNK)
    }

    pub fn chunk_of(&self, tile: usize) -> usize {
        tile / self.columns / CHUNK * self.columns.div_ceil(CHUNK) + tile % self.columns / CHUNK
    }

    /// Covers a chunk's tiles with patches, in order: each as wide as it can be, then as tall.
    pub fn merge(&self, chunk: usize, patches: &mut Vec<Patch>) {
        let across = self.columns.div_ceil(CHUNK);
        let (left, top) = (chunk % across * CHUNK, chunk / across * CHUNK);
        let (width, height) = (CHUNK.min(self.columns - left), CHUNK.min(self.rows() - top));

        let mut rest = [[0; CHUNK]; CHUNK];
        let mut alone = [0u64; CHUNK];
        for row in 0..height {
            let first = (top + row) * self.columns + left;
            rest[row][..width].copy_from_slice(&self.tiles[first..first + width]);
            let fresh = &self.fresh[self.fresh.partition_point(|&tile| (tile as usize) < first)..];
            let columns = fresh.iter().map(|&tile| tile as usize - first);
            columns.take_while(|&column| column < width).for_each(|at| alone[row] |= 1 << at);
        }

        patches.clear();
        for row in 0..height {
            while let Some(column) = rest[row].iter().position(|&kind| kind != 0) {
                let kind = rest[row][column];
                let joins =
                    |row: usize, at: usize| rest[row][at] == kind && alone[row] >> at & 1 == 0;
                let (mut columns, mut rows) = (1, 1);
                let (geometry, surface) = &self.kinds[usize::from(kind) - 1];
                if joins(row, column) && geometry.is_none() {
                    columns = (column..width).take_while(|&at| joins(row, at)).count();
                    let whole = |&row: &usize| (column..column + columns).all(|at| joins(row, at));
                    // Each one-way tile in a column has a top of its own.
                    rows =
                        if surface.one_way { 1 } else { (row..height).take_while(whole).count() };
                }
                rest[row..row + rows]
                    .iter_mut()
                    .for_each(|tiles| tiles[column..][..columns].fill(0));
                let first_tile = ((top + row) * self.columns + left + column) as u32;
                let fresh = alone[row] >> column & 1 != 0;
                patches.push(Patch {
                    first_tile,
                    columns: columns as u8,
                    rows: rows as u8,
                    kind,
                    fresh,
                });
            }
        }
    }

    pub fn piece(&self, patch: Patch) -> (Geometry, Surface) {
        let tile = patch.first_tile as usize;
        let corner = self.origin + self.span(tile % self.columns, tile / self.columns);
        let (geometry, surface) = &self.kinds[usize::from(patch.kind) - 1];
        let geometry = match geometry {
            Some(geometry) => {
                Geometry { bounds: geometry.bounds.shifted(corner), ..geometry.clone() }
            }
            None => {
                let size = self.span(patch.columns.into(), patch.rows.into());
                Geometry { bounds: Aabb::new(corner, size), polygon: None }
            }
        };
        (geometry, *surface)
    }
}
