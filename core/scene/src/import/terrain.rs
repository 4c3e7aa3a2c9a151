//! Collects fixed geometry: in the tile map where it fits a cell, and else as few solids.

use surefoot::{Outline, Rect, SolidDef, Surface, Vec2, ZoneDef};

use crate::{Scene, Tile, Tiles};

/// A scene spells out every cell, so a sparse level that spans more than this goes as solids.
const MOST_CELLS: f64 = (1 << 24) as f64;

/// Boxes and polygons, snapped and in the level's coordinates.
pub struct Terrain {
    tiles: Option<Tiles>,
    boxes: [Vec<Rect>; 2],
    polygons: Vec<SolidDef>,
    ladders: Vec<Rect>,
}

impl Terrain {
    /// Terrain whose tile map, of `cell`s, covers `area`.
    pub fn new(grid: Option<(Rect, Vec2)>) -> Self {
        let tiles = grid.and_then(|(area, cell)| {
            let (columns, rows) = ((area.w / cell.x).round(), (area.h / cell.y).round());
            (f64::from(columns) * f64::from(rows) <= MOST_CELLS).then(|| {
                let mut tiles = Tiles::new(cell, columns as usize, rows as usize);
                tiles.origin = area.position();
                tiles
            })
        });
        Self { tiles, boxes: Default::default(), polygons: Vec::new(), ladders: Vec::new() }
    }

    /// Adds a piece of a tile whose cell has its top-left corner `at`.
    pub fn add_tile_piece(&mut self, piece: &Outline, one_way: bool, at: Vec2) {
        if self.paint(piece, one_way, at).is_none() {
            match moved(piece, at) {
                Outline::Rect(rect) => self.boxes[usize::from(one_way)].push(rect),
                polygon => self.polygons.push(solid(polygon, one_way)),
            }
        }
    }

    pub fn add_ladder(&mut self, rect: Rect) {
        self.ladders.push(rect);
    }

    /// Puts the piece in the tile map, if that can hold it exactly.
    fn paint(&mut self, piece: &Outline, one_way: bool, at: Vec2) -> Option<()> {
        let tiles = self.tiles.as_mut()?;
        let index = |px: f32, side: f32, count: usize| {
            let index = f64::from(px) / f64::from(side);
            (index.fract() == 0.0 && (0.0..count as f64).contains(&index)).then_some(index as usize)
        };
        let column = index(at.x - tiles.origin.x, tiles.size.x, tiles.columns)?;
        let row = index(at.y - tiles.origin.y, tiles.size.y, tiles.rows())?;
        let tile = as_tile(piece, one_way, tiles.size)?;
        match tiles.get(column, row) {
            old if old == tile || (old == Tile::Solid && one_way) => {}
            Tile::Empty => tiles.set(column, row, tile),
            _ if tile == Tile::Solid => tiles.set(column, row, tile),
            _ => return None,
        }
        Some(())
    }

    pub fn finish(self, scene: &mut Scene) {
        scene.tiles = self.tiles.filter(|tiles| tiles.cells.iter().any(|&t| t != Tile::Empty));
        for (boxes, one_way) in self.boxes.into_iter().zip([false, true]) {
            let rows = join_rows(boxes).into_iter();
            scene.solids.extend(rows.map(|rect| solid(rect.into(), one_way)));
        }
        scene.solids.extend(self.polygons);
        // The top of a ladder is ground, so one that is drawn rung by rung must become one zone.
        let transpose = |Rect { x, y, w, h }| Rect::new(y, x, h, w);
        let columns = join_rows(self.ladders.into_iter().map(transpose).collect());
        scene.ladders.extend(columns.into_iter().map(|rect| ZoneDef::new(transpose(rect))));
    }
}

pub fn surface(one_way: bool) -> Surface {
    if one_way { Surface::ONE_WAY } else { Surface::SOLID }
}

pub fn solid(outline: Outline, one_way: bool) -> SolidDef {
    SolidDef::new(outline).with_surface(surface(one_way))
}

pub fn moved(outline: &Outline, by: Vec2) -> Outline {
    match outline {
        Outline::Rect(rect) => rect.at(rect.position() + by).into(),
        Outline::Polygon(corners) => Outline::polygon(corners.iter().map(|&corner| corner + by)),
        other => other.clone(),
    }
}

/// The tile that fills just what `piece` does of a cell of `size`.
fn as_tile(piece: &Outline, one_way: bool, size: Vec2) -> Option<Tile> {
    match piece {
        Outline::Rect(rect) if *rect == Rect::new(0.0, 0.0, size.x, size.y) => {
            Some(if one_way { Tile::OneWay } else { Tile::Solid })
        }
        Outline::Polygon(corners) if !one_way && corners.len() == 3 => {
            let has_peak = |x| {
                [[x, 0.0], [0.0, size.y], [size.x, size.y]]
                    .iter()
                    .all(|&c| corners.contains(&c.into()))
            };
            let slopes = [(Tile::Rising, size.x), (Tile::Falling, 0.0)];
            slopes.into_iter().find_map(|(tile, x)| has_peak(x).then_some(tile))
        }
        _ => None,
    }
}

/// Joins boxes that have the same top and height, and touch or overlap.
fn join_rows(mut boxes: Vec<Rect>) -> Vec<Rect> {
    boxes.sort_by(|a, b| (a.y.total_cmp(&b.y)).then(a.h.total_cmp(&b.h)).then(a.x.total_cmp(&b.x)));
    boxes.dedup_by(|next, row| {
        let joins = (next.y, next.h) == (row.y, row.h) && next.x <= row.x + row.w;
        if joins {
            row.w = row.w.max(next.x + next.w - row.x);
        }
        joins
    });
    boxes
}
