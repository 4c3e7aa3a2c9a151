//! Obstacles, read from a world as convex pieces.

use surefoot::{Obstacle, ObstacleId, ObstacleKind, Outline, Surface, TileMapDef, World};

use crate::geometry::{Bounds, Convex, Point, point};

/// An obstacle, or a part of a tile map, where it was before the tick.
pub struct Piece {
    pub id: ObstacleId,
    pub bounds: Bounds,
    /// `None` for a box.
    pub polygon: Option<Convex>,
    pub surface: Surface,
    /// How far it moved in the tick.
    pub step: Point,
    /// Of a platform: whether it blocks others.
    pub blocking: bool,
    /// Of a crate: the layers that it meets.
    pub mask: u32,
    /// Of a crate: whether it was whole before the tick, and after.
    pub alive: [bool; 2],
}

impl Piece {
    fn new(obstacle: &Obstacle, outline: &Outline, offset: Point, surface: Surface) -> Self {
        let (bounds, polygon) = match outline {
            Outline::Rect(rect) => (Bounds::from(*rect).shifted(offset), None),
            Outline::Polygon(corners) => {
                let hull = Convex::hull(corners.iter().map(|&c| offset + c.into()).collect());
                (Bounds::around(&hull.corners), Some(hull))
            }
            _ => (obstacle.rect.into(), None),
        };
        let &Obstacle { id, blocking, mask, alive, .. } = obstacle;
        Self { id, bounds, polygon, surface, step: Point::ZERO, blocking, mask, alive: [alive; 2] }
    }

    fn read(world: &World, obstacle: &Obstacle) -> Option<Self> {
        let (outline, surface) = (world.outline(obstacle.id), world.surface(obstacle.id));
        let mut piece = Self::new(obstacle, &outline.ok()?, Point::ZERO, surface.ok()?);
        piece.surface.one_way |= piece.is(ObstacleKind::Ladder);
        Some(piece)
    }

    /// Notes what the tick did to it; false if it is no longer in the world.
    pub fn finish(&mut self, world: &World) -> bool {
        let Ok(now) = world.obstacle(self.id) else { return false };
        self.step = Point::from(now.rect.position()) - self.bounds.min;
        self.alive[1] = now.alive;
        true
    }

    pub fn is(&self, kind: ObstacleKind) -> bool {
        self.id.kind() == kind
    }

    pub fn moved(&self) -> bool {
        self.step != Point::ZERO
    }

    /// Whether it stops things from every side, to the end of the tick.
    pub fn is_solid(&self) -> bool {
        !self.surface.one_way && self.alive[1]
    }

    /// Its bounding box after the tick.
    pub fn end(&self) -> Bounds {
        self.bounds.shifted(self.step)
    }

    /// The box around all of its places in the tick.
    pub fn swept(&self) -> Bounds {
        self.bounds.union(self.end())
    }

    /// What it would move a rider by.
    pub fn carry(&self) -> Point {
        self.step + point(self.surface.conveyor.into(), 0.0)
    }

    pub fn corners(&self) -> Vec<Point> {
        self.polygon.as_ref().map_or_else(|| self.bounds.corners().into(), |p| p.corners.clone())
    }

    /// The displacements that would put the hull of `shape` inside it.
    pub fn forbids(&self, shape: &[Point]) -> Convex {
        Convex::difference(&self.corners(), shape)
    }

    /// The outward normals of its slanted faces.
    pub fn slants(&self) -> impl Iterator<Item = Point> {
        let faces = self.polygon.iter().flat_map(|polygon| &polygon.faces);
        faces.map(|face| face.normal).filter(|normal| normal.is_slanted())
    }
}

/// Solids, tiles and ladders.
pub fn terrain(world: &World) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for obstacle in world.obstacles() {
        if let Ok(map) = world.tile_map(obstacle.id) {
            add_tiles(&obstacle, &map, &mut pieces);
        } else if matches!(obstacle.id.kind(), ObstacleKind::Solid | ObstacleKind::Ladder) {
            pieces.extend(Piece::read(world, &obstacle));
        }
    }
    pieces
}

/// Platforms and crates.
pub fn movers(world: &World) -> Vec<Piece> {
    let moves = |o: &Obstacle| matches!(o.id.kind(), ObstacleKind::Platform | ObstacleKind::Crate);
    world.obstacles().filter(moves).filter_map(|mover| Piece::read(world, &mover)).collect()
}

/// A run of like full tiles is one piece, so that a one-way floor has no ends to slip between.
fn add_tiles(obstacle: &Obstacle, map: &TileMapDef, pieces: &mut Vec<Piece>) {
    let size = Point::from(map.tile_size);
    let full = Outline::from([0.0, 0.0, map.tile_size.x, map.tile_size.y]);
    let kind = |tile: u8| map.kinds.get(usize::from(tile).checked_sub(1)?);
    let joins = |&a: &u8, &b: &u8| a == b && kind(a).is_none_or(|kind| kind.outline.is_none());
    for (row, tiles) in map.tiles.chunks(map.columns.max(1) as usize).enumerate() {
        let mut place = Point::from(map.origin) + point(0.0, row as f64 * size.y);
        for run in tiles.chunk_by(joins) {
            let width = run.len() as f64 * size.x;
            if let Some(kind) = kind(run[0]) {
                let outline = kind.outline.as_ref().unwrap_or(&full);
                let mut piece = Piece::new(obstacle, outline, place, kind.surface);
                piece.bounds.max.x += width - size.x;
                pieces.push(piece);
            }
            place.x += width;
        }
    }
}
