//! Tile maps.

use crate::store::{Form, Parts, TileMap};
use crate::validate::{self, Validator, within};
use crate::{Error, ObstacleId, ObstacleKind, TileKind, TileMapDef, Vec2, World, limits};

impl World {
    /// Adds a grid of tiles.
    pub fn add_tile_map(&mut self, def: &TileMapDef) -> Result<ObstacleId, Error> {
        let maps = self.scenery.terrain.arena(ObstacleKind::Tiles).iter();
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
            self.scenery.terrain_mut().set_tile(id.index(), index, tile);
            self.scenery.note_edit(id.key);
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
        let kind = |(form, surface): &(Option<Form>, _)| TileKind {
            outline: form.as_ref().map(Form::outline),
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
        let maps = self.scenery.terrain.arena(ObstacleKind::Tiles);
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

impl Validator {
    pub(crate) fn tile_map(self, def: &TileMapDef) -> Result<TileMap, Error> {
        let (columns, count) = (def.columns as usize, def.tiles.len());
        validate::count("columns", columns, 1, limits::TILES)?;
        let whole_rows = count.next_multiple_of(columns).max(columns);
        validate::count("the number of tiles", count, whole_rows, whole_rows)?;
        validate::count("the number of tile kinds", def.kinds.len(), 0, u8::MAX.into())?;
        validate::count(
            "tile",
            def.tiles.iter().max().map_or(0, |&tile| tile.into()),
            0,
            def.kinds.len(),
        )?;

        let tile_size =
            self.size(["tile_size.x", "tile_size.y"], def.tile_size, 2.0 * self.range)?;
        let extent =
            Vec2::new(columns as f32 * tile_size.x, (count / columns) as f32 * tile_size.y);
        let extent = self.size(
            ["the width of the tiles", "the height of the tiles"],
            extent,
            2.0 * self.range,
        )?;
        let origin = self.position(["origin.x", "origin.y"], def.origin, extent)?;

        let kind = |kind: &TileKind| {
            let form = kind.outline.as_ref().map(|outline| self.outline(outline)).transpose()?;
            if let Some(Form { bounds, .. }) = form {
                for x in [bounds.left, bounds.right] {
                    within("x in a tile's outline", x, 0.0, tile_size.x)?;
                }
                for y in [bounds.top, bounds.bottom] {
                    within("y in a tile's outline", y, 0.0, tile_size.y)?;
                }
            }
            Ok((form, self.surface(kind.surface)?))
        };
        let kinds = def.kinds.iter().map(kind).collect::<Result<_, Error>>()?;
        Ok(TileMap {
            origin,
            tile_size,
            columns,
            tiles: def.tiles.clone(),
            kinds,
            fresh: Vec::new(),
            chunks: Vec::new(),
        })
    }
}
