//! Tile maps.

use crate::api::validate;
use crate::store::{Fixed, Geometry, Kind, Parts, TileMap};
use crate::{Error, ObstacleId, ObstacleKind, TileKind, TileMapDef, Vec2, World, limits};

impl World {
    /// Adds a grid of tiles.
    pub fn add_tile_map(&mut self, def: &TileMapDef) -> Result<ObstacleId, Error> {
        let count = self.obstacles.terrain.defs.tile_count + def.tiles.len();
        validate::count("the number of tiles", count, 1, limits::TILES)?;
        let parts = Parts::Tiles(self.check().tile_map(def)?.into());
        self.add_fixed(ObstacleKind::Tiles, Fixed { parts, tag: def.tag, kills: false })
    }

    /// Changes one tile: 0 is empty, and `n` is the map's `kinds[n - 1]`. The cost does not depend
    /// on the size of the level.
    pub fn set_tile(
        &mut self,
        id: ObstacleId,
        column: u32,
        row: u32,
        tile: u8,
    ) -> Result<(), Error> {
        let map = self.map(id)?;
        let (column, row) = place_in(map, column, row)?;
        validate::count("tile", tile.into(), 0, map.kinds.len())?;
        if map.tile(column, row) != tile {
            self.obstacles.terrain.set_tile(id.key, column, row, tile);
            self.obstacles.record_edit(id.key);
        }
        Ok(())
    }

    /// One tile of a map.
    pub fn tile(&self, id: ObstacleId, column: u32, row: u32) -> Result<u8, Error> {
        let map = self.map(id)?;
        place_in(map, column, row).map(|(column, row)| map.tile(column, row))
    }

    /// A copy of a whole tile map, as snapped to the world's grid.
    pub fn tile_map(&self, id: ObstacleId) -> Result<TileMapDef, Error> {
        let map = self.map(id)?;
        let kind = |&Kind { ref geometry, surface, role, tag }: &Kind| TileKind {
            outline: geometry.as_ref().map(Geometry::outline),
            surface,
            role,
            tag,
        };
        let mut tiles = Vec::new();
        map.append_tiles(&mut tiles);
        Ok(TileMapDef {
            origin: map.origin,
            tile_size: map.tile_size,
            columns: map.columns as u32,
            tiles,
            kinds: map.kinds.iter().map(kind).collect(),
            tag: self.obstacle(id)?.tag,
        })
    }

    pub(super) fn teleport_tile_map(&mut self, id: ObstacleId, to: Vec2) -> Result<(), Error> {
        let size = self.map(id)?.bounds().size();
        let origin = self.check().position(["position.x", "position.y"], to, size)?;
        self.obstacles.terrain.teleport_map(id.key, origin);
        self.obstacles.record_edit(id.key);
        Ok(())
    }

    fn map(&self, id: ObstacleId) -> Result<&TileMap, Error> {
        self.obstacle(id)?;
        let map = self.obstacles.terrain.map(id.index());
        map.filter(|_| id.kind() == ObstacleKind::Tiles).ok_or(Error::WrongKind(id))
    }
}

fn place_in(map: &TileMap, column: u32, row: u32) -> Result<(usize, usize), Error> {
    validate::count("column", column as usize, 0, map.columns - 1)?;
    validate::count("row", row as usize, 0, map.rows - 1)?;
    Ok((column as usize, row as usize))
}
