//! Tile maps, and the merging of their tiles into large boxes.

use std::ops::Range;
use std::sync::Arc;

use super::{Aabb, Geometry, List, SharedList};
use crate::{Side, Surface, TileRole, Vec2};

/// The side of the squares that are stored and merged on their own, in tiles. It bounds the cost of
/// an edit. A row of one fits the bits of a `u64`.
const CHUNK: usize = 64;

/// A valid [`TileKind`](crate::TileKind).
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    /// `None` fills the tile; others are relative to its top-left corner.
    pub geometry: Option<Geometry>,
    pub surface: Surface,
    pub role: TileRole,
    pub tag: u64,
}

pub(crate) type Kinds = Arc<[Kind]>;

/// Its copies share every chunk that neither has changed.
#[derive(Clone, Debug)]
pub(crate) struct TileMap {
    pub origin: Vec2,
    pub tile_size: Vec2,
    pub columns: usize,
    pub rows: usize,
    pub kinds: Kinds,
    chunks: SharedList<Arc<Chunk>>,
    /// Those with fresh tiles.
    fresh_chunks: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Chunk {
    width: usize,
    tiles: Box<[u8]>,
    /// For each row, a bit for each tile that was set since the last tick; or empty. Those stay
    /// unmerged until then, so that one which appears on a player pushes it out of that tile alone.
    fresh: Vec<u64>,
}

/// A rectangle of like tiles within a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Patch {
    /// Its first tile, counted along rows of `CHUNK`.
    pub first: u16,
    columns: u8,
    rows: u8,
    pub kind: u8,
    /// It is one fresh tile.
    pub fresh: bool,
}

impl Patch {
    fn of_fresh_tile(column: usize, row: usize, kind: u8) -> Self {
        Self { first: (row * CHUNK + column) as u16, columns: 1, rows: 1, kind, fresh: true }
    }
}

/// What setting a tile has done to its chunk.
pub(crate) struct TileEdit {
    pub chunk: usize,
    /// The tile now. Its kind may be 0.
    pub patch: Patch,
    /// It was part of a merged patch.
    pub was_merged: bool,
}

impl TileMap {
    /// `tiles` are whole rows of `columns`.
    pub fn new(origin: Vec2, tile_size: Vec2, kinds: Kinds, columns: usize, tiles: &[u8]) -> Self {
        let chunks = tiles.chunks(CHUNK.saturating_mul(columns)).flat_map(|band| {
            (0..columns).step_by(CHUNK).map(move |left| {
                let width = CHUNK.min(columns - left);
                let mut tiles = Vec::with_capacity(band.len() / columns * width);
                band.chunks(columns).for_each(|row| tiles.extend_from_slice(&row[left..][..width]));
                Arc::new(Chunk { width, tiles: tiles.into(), fresh: Vec::new() })
            })
        });
        let (rows, chunks) = (tiles.len() / columns, chunks.collect());
        Self { origin, tile_size, columns, rows, kinds, chunks, fresh_chunks: Vec::new() }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.origin, self.span(self.columns, self.rows))
    }

    /// Counts of tiles fit 32 bits, which convert faster.
    #[inline]
    pub(super) fn span(&self, columns: usize, rows: usize) -> Vec2 {
        Vec2::new(columns as i32 as f32 * self.tile_size.x, rows as i32 as f32 * self.tile_size.y)
    }

    pub fn tile_count(&self) -> usize {
        self.columns * self.rows
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.length()
    }

    fn chunk(&self, index: usize) -> &Chunk {
        self.chunks.at(index).expect("a chunk of this map")
    }

    fn chunk_of(&self, column: usize, row: usize) -> usize {
        row / CHUNK * self.columns.div_ceil(CHUNK) + column / CHUNK
    }

    /// The column and row of a chunk's first tile.
    fn corner_of(&self, chunk: usize) -> (usize, usize) {
        let across = self.columns.div_ceil(CHUNK);
        (chunk % across * CHUNK, chunk / across * CHUNK)
    }

    /// The columns and rows of a chunk.
    pub fn cells_of(&self, chunk: usize) -> [Range<usize>; 2] {
        let (left, top) = self.corner_of(chunk);
        [left..(left + CHUNK).min(self.columns), top..(top + CHUNK).min(self.rows)]
    }

    /// The column and row of a patch's first tile.
    pub fn cell_of(&self, chunk: usize, patch: Patch) -> (usize, usize) {
        let ((left, top), first) = (self.corner_of(chunk), usize::from(patch.first));
        (left + first % CHUNK, top + first / CHUNK)
    }

    /// Whether tiles of this kind become patches. Ladders do not, since they reach across chunks.
    pub fn is_patched(&self, kind: u8) -> bool {
        self.kind(kind).is_some_and(|kind| kind.role != TileRole::Ladder)
    }

    #[inline]
    pub fn tile(&self, column: usize, row: usize) -> u8 {
        *self.stored_tile(column, row)
    }

    #[inline]
    fn stored_tile(&self, column: usize, row: usize) -> &u8 {
        let chunk = self.chunk(self.chunk_of(column, row));
        &chunk.tiles[row % CHUNK * chunk.width + column % CHUNK]
    }

    /// Starts to fetch the tiles at two corners of `region`.
    #[inline]
    pub fn prefetch(&self, region: Aabb) {
        for corner in [region.position(), region.far_corner()] {
            let Vec2 { x, y } = corner - self.origin;
            let [column, row] = [x / self.tile_size.x, y / self.tile_size.y].map(|it| it as usize);
            if column < self.columns && row < self.rows {
                crate::lanes::prefetch(self.stored_tile(column, row));
            }
        }
    }

    /// Appends all of them, row after row.
    pub fn append_tiles(&self, tiles: &mut Vec<u8>) {
        tiles.reserve(self.tile_count());
        for row in 0..self.rows {
            for left in (0..self.columns).step_by(CHUNK) {
                let chunk = self.chunk(self.chunk_of(left, row));
                tiles.extend_from_slice(&chunk.tiles[row % CHUNK * chunk.width..][..chunk.width]);
            }
        }
    }

    /// The places, row after row, of those that were set since the last tick, in order.
    pub fn fresh_tiles(&self) -> Vec<u32> {
        let mut tiles = Vec::new();
        for &chunk in &self.fresh_chunks {
            let (left, top) = self.corner_of(chunk as usize);
            let place = |(column, row)| ((top + row) * self.columns + left + column) as u32;
            tiles.extend(self.chunk(chunk as usize).fresh_tiles().map(place));
        }
        tiles.sort_unstable();
        tiles
    }

    pub fn has_fresh_tiles(&self) -> bool {
        !self.fresh_chunks.is_empty()
    }

    pub fn set(&mut self, column: usize, row: usize, kind: u8) -> TileEdit {
        let (index, column, row) = (self.chunk_of(column, row), column % CHUNK, row % CHUNK);
        let chunk = Arc::make_mut(self.chunks.at_mut(index));
        if chunk.fresh.is_empty() {
            chunk.fresh.resize(chunk.tiles.len() / chunk.width, 0);
            self.fresh_chunks.push(index as u32);
        }
        let old = std::mem::replace(&mut chunk.tiles[row * chunk.width + column], kind);
        let was_merged = old != 0 && chunk.fresh[row] >> column & 1 == 0;
        chunk.fresh[row] |= 1 << column;
        TileEdit { chunk: index, patch: Patch::of_fresh_tile(column, row, kind), was_merged }
    }

    /// Makes no tile fresh. Returns the chunks that had any.
    pub fn settle(&mut self) -> Vec<u32> {
        for &chunk in &self.fresh_chunks {
            Arc::make_mut(self.chunks.at_mut(chunk as usize)).fresh = Vec::new();
        }
        std::mem::take(&mut self.fresh_chunks)
    }

    /// Whether the two are one map in one place at two moments, and so differ in nothing but tiles.
    pub fn is_version_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.kinds, &other.kinds) && self.origin == other.origin
    }

    /// Calls `each` with the chunks in which another version may differ.
    pub fn compare(&self, other: &Self, mut each: impl FnMut(usize)) {
        self.chunks.compare(&other.chunks, &mut |index, ours, theirs| {
            if ours.zip(theirs).is_some_and(|(ours, theirs)| !Arc::ptr_eq(ours, theirs)) {
                each(index);
            }
        });
    }

    /// Calls `each` with a patch for each of a chunk's fresh tiles that is not empty, in order.
    pub fn fresh_patches(&self, chunk: usize, each: impl FnMut(Patch)) {
        let chunk = self.chunk(chunk);
        let patch = |(column, row)| {
            Patch::of_fresh_tile(column, row, chunk.tiles[row * chunk.width + column])
        };
        chunk.fresh_tiles().map(patch).filter(|patch| self.is_patched(patch.kind)).for_each(each);
    }

    /// Covers a chunk's other tiles with patches, in order: each as wide as it can be, then as tall.
    pub fn merge(&self, chunk: usize, mut each: impl FnMut(Patch)) {
        let Chunk { width, tiles, fresh } = self.chunk(chunk);
        let (height, line) = (tiles.len() / width, |row: usize| &tiles[row * width..][..*width]);
        let mut uncovered = [0; CHUNK];
        for (row, bits) in uncovered[..height].iter_mut().enumerate() {
            *bits = filled(line(row)) & !fresh.get(row).unwrap_or(&0);
        }

        for row in 0..height {
            while uncovered[row] != 0 {
                let column = uncovered[row].trailing_zeros() as usize;
                let kind = line(row)[column];
                let Kind { geometry, surface, role, .. } = &self.kinds[usize::from(kind) - 1];
                // Events name single sensor tiles.
                let is_single = geometry.is_some() || *role != TileRole::Solid;
                // Each one-way tile has a face of its own, so they join only along that.
                let is_sideways =
                    surface.one_way && matches!(surface.face, Side::Left | Side::Right);
                let most = if is_single || is_sideways {
                    1
                } else {
                    (uncovered[row] >> column).trailing_ones()
                };
                let run = &line(row)[column..][..most as usize];
                let run = &run[..run.iter().take_while(|&&other| other == kind).count()];
                let span = u64::MAX >> (CHUNK - run.len()) << column;

                let joins = |&below: &usize| {
                    uncovered[below] & span == span && line(below)[column..].starts_with(run)
                };
                let last =
                    if is_single || surface.one_way && !is_sideways { row + 1 } else { height };
                let rows = 1 + (row + 1..last).take_while(joins).count();
                uncovered[row..row + rows].iter_mut().for_each(|bits| *bits &= !span);
                let (first, columns, rows) =
                    ((row * CHUNK + column) as u16, run.len() as u8, rows as u8);
                if self.is_patched(kind) {
                    each(Patch { first, columns, rows, kind, fresh: false });
                }
            }
        }
    }

    pub fn piece(&self, chunk: usize, patch: Patch) -> (Geometry, Surface) {
        let (column, row) = self.cell_of(chunk, patch);
        let corner = self.origin + self.span(column, row);
        let Kind { geometry, surface, .. } = &self.kinds[usize::from(patch.kind) - 1];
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

impl Chunk {
    /// The column and row of each, in order.
    fn fresh_tiles(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.fresh.iter().enumerate().filter(|&(_, &bits)| bits != 0);
        rows.flat_map(|(row, &bits)| {
            (0..CHUNK).filter(move |column| bits >> column & 1 != 0).map(move |it| (it, row))
        })
    }
}

/// A bit for each tile of a row that is not empty. It takes eight tiles at a time.
fn filled(tiles: &[u8]) -> u64 {
    const LOW_SEVEN: u64 = u64::from_le_bytes([0x7f; 8]);
    /// Multiplying by this gathers the top bit of every byte in the top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    let (eights, rest) = tiles.as_chunks::<8>();
    let last = rest.iter().rev().fold(0, |bits, &tile| bits << 1 | u64::from(tile != 0));
    eights.iter().rev().fold(last, |bits, &eight| {
        let eight = u64::from_le_bytes(eight);
        let tops = (((eight & LOW_SEVEN) + LOW_SEVEN) | eight) & !LOW_SEVEN;
        bits << 8 | tops.wrapping_mul(GATHER) >> 56
    })
}
