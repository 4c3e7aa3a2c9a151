//! Collects fixed geometry: in the tile map where it fits a cell, and else as few solids.

use std::collections::BTreeMap;
use std::ops::Range;

use surefoot::{ObstacleId, ObstacleKind, Outline, Rect, Side, SolidDef, Surface, Vec2, ZoneDef};

use super::roles::Role;
use crate::{Scene, Tile, Tiles};

/// A scene spells out every cell, so a sparse level that spans more than this goes as solids.
const MOST_CELLS: f64 = (1 << 24) as f64;

/// One convex outline of a thing.
#[derive(Clone)]
pub struct Piece {
    pub role: Role,
    pub outline: Outline,
    /// The side that holds, if only one does.
    pub one_way: Option<Side>,
}

impl Piece {
    pub fn moved(&self, by: Vec2) -> Self {
        let outline = match &self.outline {
            Outline::Rect(rect) => rect.at(rect.position() + by).into(),
            Outline::Polygon(corners) => {
                Outline::polygon(corners.iter().map(|&corner| corner + by))
            }
            other => other.clone(),
        };
        Self { outline, ..*self }
    }
}

/// Boxes and polygons, snapped and in the level's coordinates.
pub struct Terrain {
    tiles: Option<Tiles>,
    /// The solids, one-ways and sensors of tiles, by role, tag and side.
    boxes: BTreeMap<(Role, u64, Option<Side>), Vec<Rect>>,
    polygons: Vec<SolidDef>,
    /// By the index of the platform that they are parts of.
    ladders: BTreeMap<Option<u32>, Vec<(Rect, u64)>>,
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
        Self { tiles, boxes: BTreeMap::new(), polygons: Vec::new(), ladders: BTreeMap::new() }
    }

    /// Adds a piece of a tile as an obstacle of its own. Returns whether it is a new one, and not
    /// more of the last.
    pub fn add_tile_piece(&mut self, Piece { role, outline, one_way }: Piece, tag: u64) -> bool {
        let Outline::Rect(rect) = outline else {
            self.polygons.push(solid(outline, one_way, tag));
            return true;
        };
        let boxes = self.boxes.entry((role, tag, one_way)).or_default();
        let is_new = !boxes.last_mut().is_some_and(|last| extend_row(last, rect));
        boxes.extend(is_new.then_some(rect));
        is_new
    }

    pub fn add_ladder(&mut self, rect: Rect, tag: u64, parent: Option<u32>) {
        self.ladders.entry(parent).or_default().push((rect, tag));
    }

    /// Puts `piece` in the tile map for each cell of `run`, a row of cells `width` wide. Returns
    /// the stretches of those, counted from the first, where the map cannot hold it exactly.
    pub fn paint(&mut self, piece: &Piece, run: Rect, width: f32) -> Vec<Range<u32>> {
        let length = (run.w / width).round() as u32;
        let Some((tile, cells)) = self.cells_for(piece, run, width) else {
            return std::iter::once(0..length).collect();
        };
        let mut left = Vec::new();
        for (index, cell) in (0..).zip(cells) {
            match *cell {
                old if old == tile || (old == Tile::Solid && tile == Tile::OneWay) => {}
                Tile::Empty => *cell = tile,
                _ if tile == Tile::Solid => *cell = tile,
                _ => left.push(index..index + 1),
            }
        }
        left
    }

    fn cells_for(&mut self, piece: &Piece, run: Rect, width: f32) -> Option<(Tile, &mut [Tile])> {
        let tiles =
            self.tiles.as_mut().filter(|tiles| tiles.size.x == width && piece.role.holds())?;
        let index = |px: f32, side: f32, most: usize| {
            let index = f64::from(px) / f64::from(side);
            (index.fract() == 0.0 && (0.0..=most as f64).contains(&index)).then_some(index as usize)
        };
        let [first, end] = [run.x, run.x + run.w].map(|x| x - tiles.origin.x);
        let (first, end) = (index(first, width, tiles.columns)?, index(end, width, tiles.columns)?);
        let start = index(run.y - tiles.origin.y, tiles.size.y, tiles.rows())? * tiles.columns;
        let tile = as_tile(piece, tiles.size)?;
        Some((tile, tiles.cells.get_mut(start + first..start + end)?))
    }

    pub fn finish(self, scene: &mut Scene) {
        scene.tiles = self.tiles.filter(|tiles| tiles.cells.iter().any(|&t| t != Tile::Empty));
        for ((role, tag, one_way), boxes) in self.boxes {
            let rows = join_rows(boxes.into_iter().map(|rect| (rect, tag)).collect());
            if role == Role::Sensor {
                scene.sensors.extend(join_columns(rows).map(|it| zone(it, None)));
            } else {
                scene.solids.extend(rows.iter().map(|&(rect, _)| solid(rect.into(), one_way, tag)));
            }
        }
        scene.solids.extend(self.polygons);
        // The top of a ladder is ground, so one that is drawn rung by rung must become one zone.
        for (parent, ladders) in self.ladders {
            scene.ladders.extend(join_columns(ladders).map(|it| zone(it, parent)));
        }
    }
}

pub fn zone((rect, tag): (Rect, u64), parent: Option<u32>) -> ZoneDef {
    ZoneDef::new(rect).with_tag(tag).with_parent(parent.map(platform))
}

/// How a scene names the platform with this index.
pub fn platform(index: u32) -> ObstacleId {
    ObstacleId::nth(ObstacleKind::Platform, index)
}

pub fn surface(one_way: Option<Side>) -> Surface {
    one_way.map_or(Surface::SOLID, Surface::one_way)
}

pub fn solid(outline: Outline, one_way: Option<Side>, tag: u64) -> SolidDef {
    let mut def = SolidDef::new(outline).with_surface(surface(one_way));
    def.tag = tag;
    def
}

/// The tile that fills just what `piece` does of a cell of `size`.
fn as_tile(piece: &Piece, size: Vec2) -> Option<Tile> {
    match &piece.outline {
        Outline::Rect(rect) if *rect == Rect::new(0.0, 0.0, size.x, size.y) => piece
            .one_way
            .map_or(Some(Tile::Solid), |face| (face == Side::Top).then_some(Tile::OneWay)),
        Outline::Polygon(corners) if piece.one_way.is_none() && corners.len() == 3 => {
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

/// Joins boxes that have the same top and height, and touch or overlap. The leftmost of them gives
/// the tag.
fn join_rows(mut boxes: Vec<(Rect, u64)>) -> Vec<(Rect, u64)> {
    boxes.sort_by(|(a, _), (b, _)| {
        (a.y.total_cmp(&b.y)).then(a.h.total_cmp(&b.h)).then(a.x.total_cmp(&b.x))
    });
    boxes.dedup_by(|(next, _), (row, _)| extend_row(row, *next));
    boxes
}

/// [`join_rows`], from the top down.
fn join_columns(boxes: Vec<(Rect, u64)>) -> impl Iterator<Item = (Rect, u64)> {
    let transpose = |(Rect { x, y, w, h }, tag)| (Rect::new(y, x, h, w), tag);
    join_rows(boxes.into_iter().map(transpose).collect()).into_iter().map(transpose)
}

/// Makes `row` hold `next`, if that goes on from it to the right.
fn extend_row(row: &mut Rect, next: Rect) -> bool {
    let joins = (next.y, next.h) == (row.y, row.h) && (row.x..=row.x + row.w).contains(&next.x);
    if joins {
        row.w = row.w.max(next.x + next.w - row.x);
    }
    joins
}
