//! Tile maps.

use crate::api::validate;
use crate::store::{Geometry, Parts, TileMap};
use crate::{Error, ObstacleId, ObstacleKind, TileKind, TileMapDef, World, limits};

impl World {
    /// Adds a grid of tiles.
    pub fn add_tile_map(&mut self, def: &TileMapDef) -> Result<ObstacleId, Error> {
        let maps = self.obstacles.terrain.arena(ObstacleKind::Tiles).iter();
        let laid = maps.map(
            |(.., fixed)| if let Parts::Tiles(map) = &fixed.parts { map.tiles.len() } else { 0 },
        );
        validate::count(
            "the number of tiles",
            laid.sum::<usize>() + def.tiles.len(),
            1,
            limits::TILES,
        )?;
        let map = self.check().tile_map(def)?;
        self.add_fixed(ObstacleKind::Tiles, def.tag, |terrain, key| terrain.lay(key, map))
    }

    /// Changes one tile: 0 is empty, and `n` is the map's `kinds[n - 1]`. The cost does not depend
    /// on the size of the level, except that the first edit after a snapshot copies the terrain.
    pub fn set_tile(
        &mut self,
        id: ObstacleId,
        column: u32,
        row: u32,
        tile: u8,
    ) -> Result<(), Error> {
        let map = self.map(id)?;
        let index = tile_index(map, column, row)?;
        validate::count("tile", tile.into(), 0, map.kinds.len())?;
        if map.tiles[index] != tile {
            self.obstacles.terrain_mut().set_tile(id.index(), index, tile);
            self.obstacles.record_edit(id.key);
        }
        Ok(())
    }

    /// One tile of a map.
    pub fn tile(&self, id: ObstacleId, column: u32, row: u32) -> Result<u8, Error> {
        let map = self.map(id)?;
        Ok(map.tiles[tile_index(map, column, row)?])
    }

    /// A copy of a whole tile map, as snapped to the world's grid.
    pub fn tile_map(&self, id: ObstacleId) -> Result<TileMapDef, Error> {
        let map = self.map(id)?;
        let kind = |(geometry, surface): &(Option<Geometry>, _)| TileKind {
            outline: geometry.as_ref().map(Geometry::outline),
            surface: *surface,
        };
        Ok(TileMapDef {
            origin: map.origin,
            tile_size: map.tile_size,
            columns: map.columns as u32,
            tiles: map.tiles.clone(),
            kinds: map.kinds.iter().map(kind).collect(),
            tag: self.obstacle(id)?.tag,
        })
    }

    fn map(&self, id: ObstacleId) -> Result<&TileMap, Error> {
        self.obstacle(id)?;
        let maps = self.obstacles.terrain.arena(ObstacleKind::Tiles);
        match (id.kind() == ObstacleKind::Tiles).then(|| &maps[id.index()].parts) {
            Some(Parts::Tiles(map)) => Ok(map),
            _ => Err(Error::WrongKind(id)),
        }
    }
}

fn tile_index(map: &TileMap, column: u32, row: u32) -> Result<usize, Error> {
    validate::count("column", column as usize, 0, map.columns - 1)?;
    validate::count("row", row as usize, 0, map.rows() - 1)?;
    Ok(row as usize * map.columns + column as usize)
}
