//! Everything that does not move: solids, tile maps, ladders and sensors.
//!
//! It is kept twice. The definitions are what the host gave. Snapshots share them part by part, so an
//! edit copies only what lies near it. The [`Pieces`] are made from them, for the kernels.

use std::sync::{Arc, OnceLock, Weak};

use super::{Aabb, Entry, Geometry, Key, List, Pieces, SharedArena, TileMap};
use crate::{Config, ObstacleKind, Surface, Vec2};

#[derive(Clone, Debug)]
pub(crate) struct Fixed {
    pub parts: Parts,
    pub tag: u64,
    /// It is a sensor that kills.
    pub kills: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Parts {
    Piece((Geometry, Surface)),
    Tiles(Arc<TileMap>),
    /// A ladder or sensor that is a part of a platform. Its group has its shape and place.
    Moving,
}

impl Parts {
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Piece((geometry, _)) => geometry.bounds,
            Self::Tiles(map) => map.bounds(),
            Self::Moving => Aabb::EMPTY,
        }
    }

    pub fn tile_count(&self) -> usize {
        if let Self::Tiles(map) = self { map.tile_count() } else { 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TerrainDefs {
    /// By kind: solids, tile maps, ladders, sensors.
    pub kinds: [SharedArena<Fixed>; 4],
    /// In all maps together.
    pub tile_count: usize,
    /// The hash of all of it, once someone has asked.
    pub checksum: OnceLock<u64>,
}

impl TerrainDefs {
    fn edit(defs: &mut Arc<Self>) -> &mut Self {
        let defs = Arc::make_mut(defs);
        defs.checksum.take();
        defs
    }

    fn map_mut(&mut self, key: Key) -> &mut TileMap {
        match &mut self.kinds[ObstacleKind::Tiles as usize][key.index()].parts {
            Parts::Tiles(map) => Arc::make_mut(map),
            _ => unreachable!("a tile map is made of tiles"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    pub defs: Arc<TerrainDefs>,
    /// Shared only with a world that began as a copy of this one, until either edits.
    pub pieces: Arc<Pieces>,
    /// It has edited its pieces since the last tick.
    is_editing: bool,
}

impl Terrain {
    pub fn new(config: &Config) -> Self {
        Self { defs: Arc::default(), pieces: Arc::new(Pieces::new(config)), is_editing: false }
    }

    #[inline]
    pub fn arena(&self, kind: ObstacleKind) -> &SharedArena<Fixed> {
        &self.defs.kinds[kind as usize]
    }

    /// The tile map at this index, if there is one.
    pub fn map(&self, index: usize) -> Option<&TileMap> {
        match &self.arena(ObstacleKind::Tiles).value(index)?.parts {
            Parts::Tiles(map) => Some(map),
            _ => None,
        }
    }

    fn edit(&mut self) -> (&mut TerrainDefs, &mut Pieces) {
        self.edit_pieces();
        (TerrainDefs::edit(&mut self.defs), Arc::make_mut(&mut self.pieces))
    }

    fn edit_pieces(&mut self) -> &mut Pieces {
        let pieces = Arc::make_mut(&mut self.pieces);
        if !std::mem::replace(&mut self.is_editing, true) {
            pieces.changes.close();
        }
        pieces
    }

    /// For after a tick, which has read the pieces' changes.
    #[inline]
    pub fn mark_seen(&mut self) {
        self.is_editing = false;
    }

    /// `index` is its arena's vacancy. Returns the generation.
    pub fn add(&mut self, kind: ObstacleKind, index: u32, fixed: Fixed) -> u32 {
        let (defs, pieces) = self.edit();
        pieces.update(Key::new(kind, index), None, Some(&fixed));
        defs.tile_count += fixed.parts.tile_count();
        defs.kinds[kind as usize].insert(fixed)
    }

    pub fn remove(&mut self, kind: ObstacleKind, index: usize) {
        let (defs, pieces) = self.edit();
        if let Some(fixed) = defs.kinds[kind as usize].remove(index) {
            pieces.update(Key::new(kind, index as u32), Some(&fixed), None);
            defs.tile_count -= fixed.parts.tile_count();
        }
    }

    /// For any kind but a tile map.
    pub fn replace(&mut self, kind: ObstacleKind, index: usize, piece: (Geometry, Surface)) {
        let (defs, pieces) = self.edit();
        let fixed = &mut defs.kinds[kind as usize][index];
        let old = std::mem::replace(fixed, Fixed { parts: Parts::Piece(piece), ..*fixed });
        pieces.update(Key::new(kind, index as u32), Some(&old), Some(fixed));
    }

    /// All of the map appears anew, so the tiles that were set since the last tick are like the rest.
    pub fn teleport_map(&mut self, key: Key, origin: Vec2) {
        let ((defs, pieces), maps) = (self.edit(), ObstacleKind::Tiles as usize);
        let old = defs.kinds[maps][key.index()].clone();
        let map = defs.map_mut(key);
        map.origin = origin;
        map.settle();
        pieces.update(key, Some(&old), Some(&defs.kinds[maps][key.index()]));
    }

    pub fn set_tag(&mut self, kind: ObstacleKind, index: usize, tag: u64) {
        TerrainDefs::edit(&mut self.defs).kinds[kind as usize][index].tag = tag;
    }

    pub fn set_tile(&mut self, key: Key, column: usize, row: usize, kind: u8) {
        let (defs, pieces) = self.edit();
        let map = defs.map_mut(key);
        let edit = map.set(column, row, kind);
        pieces.update_tile(key, map, edit);
    }

    /// Tidies up after the tick that follows these edits. It copies nothing that it need not.
    pub fn settle(&mut self, edited: &[Key]) {
        for &key in edited.iter().filter(|key| key.is(ObstacleKind::Tiles)) {
            if self.map(key.index()).is_some_and(TileMap::has_fresh_tiles) {
                let (defs, pieces) = self.edit();
                let map = defs.map_mut(key);
                for chunk in map.settle() {
                    pieces.update_chunk(key, map, chunk as usize);
                }
            }
        }
        if self.defs.kinds.iter().any(|arena| arena.retired.length() != 0) {
            TerrainDefs::edit(&mut self.defs).kinds.iter_mut().for_each(SharedArena::recycle);
        }
        self.purge();
    }

    fn purge(&mut self) {
        if self.pieces.has_stale() {
            Arc::make_mut(&mut self.pieces).purge();
        }
    }

    /// Takes other definitions, at a cost in proportion to how much they differ. Terrain that was
    /// never used shares their pieces instead, if some world still has them; it then returns true.
    pub fn adopt(&mut self, defs: &Arc<TerrainDefs>, their_pieces: &Weak<Pieces>) -> bool {
        if Arc::ptr_eq(&self.defs, defs) {
            return false;
        }
        let old = std::mem::replace(&mut self.defs, defs.clone());
        if let Some(pieces) = self.pieces.is_unused().then(|| their_pieces.upgrade()).flatten() {
            self.pieces = pieces;
            return true;
        }
        fn fixed(entry: Option<&Entry<Fixed>>) -> Option<&Fixed> {
            entry?.value.as_ref()
        }
        let pieces = self.edit_pieces();
        for ((kind, old), new) in ObstacleKind::ALL.into_iter().zip(&old.kinds).zip(&defs.kinds) {
            old.entries.compare(&new.entries, &mut |index, old, new| {
                pieces.update(Key::new(kind, index as u32), fixed(old), fixed(new));
            });
        }
        self.purge();
        false
    }
}
