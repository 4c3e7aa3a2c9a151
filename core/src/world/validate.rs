//! Checks the host's shapes and tile maps, and puts them in the form that the stores keep.

use std::sync::Arc;

use crate::api::validate::{self, Validator, within};
use crate::store::{Aabb, Geometry, Kind, Polygon, TileMap};
use crate::{Error, Outline, Rect, Surface, TileKind, TileMapDef, TileRole, Vec2, limits};

impl Validator {
    pub fn rect(self, rect: Rect) -> Result<Aabb, Error> {
        let size = self.size(["width", "height"], rect.size(), 2.0 * self.range)?;
        Ok(Aabb::new(self.position(["x", "y"], rect.position(), size)?, size))
    }

    pub fn outline(self, outline: &Outline) -> Result<Geometry, Error> {
        match outline {
            Outline::Rect(rect) => Ok(Geometry { bounds: self.rect(*rect)?, polygon: None }),
            Outline::Polygon(corners) => {
                let snap = |&corner| self.position(["corner.x", "corner.y"], corner, Vec2::ZERO);
                let snapped = corners.iter().map(snap).collect::<Result<Vec<_>, _>>()?;
                Polygon::geometry(&snapped, self.unit).map_err(Error::Polygon)
            }
        }
    }

    pub fn shifted_path(self, points: &[Vec2], by: Vec2) -> Result<Arc<[Vec2]>, Error> {
        points.iter().map(|&at| self.signed(["path.x", "path.y"], at + by, self.range)).collect()
    }

    pub fn tile_map(self, def: &TileMapDef) -> Result<TileMap, Error> {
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
            let geometry =
                kind.outline.as_ref().map(|outline| self.outline(outline)).transpose()?;
            if let Some(Geometry { bounds, .. }) = geometry {
                for x in [bounds.left, bounds.right] {
                    within("x in a tile's outline", x, 0.0, tile_size.x)?;
                }
                for y in [bounds.top, bounds.bottom] {
                    within("y in a tile's outline", y, 0.0, tile_size.y)?;
                }
            }
            let (surface, role) = (self.surface(kind.surface)?, kind.role);
            let (zone, is_ladder) =
                (Surface::SOLID.with_layers(surface.layers), role == TileRole::Ladder);
            Ok(Kind {
                geometry: geometry
                    .map(|it| Geometry { polygon: it.polygon.filter(|_| !is_ladder), ..it }),
                surface: if role == TileRole::Solid {
                    surface
                } else {
                    zone.with_one_way(is_ladder)
                },
                role,
                tag: kind.tag,
            })
        };
        let kinds = def.kinds.iter().map(kind).collect::<Result<_, Error>>()?;
        Ok(TileMap::new(origin, tile_size, kinds, columns, &def.tiles))
    }
}
