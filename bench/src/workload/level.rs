//! The building that a workload is set in. Places are whole pixels from its top-left corner.

use std::ops::Range;

use surefoot::{Rect, Vec2};
use surefoot_scene::{Scene, Tile, Tiles};

/// The side of a tile, in px.
pub(super) const TILE: u32 = 16;
/// Rows from one floor to the next.
pub(super) const STOREY: u32 = 8;
/// The free height above every floor, in px: the top storey loses a row to the border.
pub(super) const HEADROOM: u32 = (STOREY - 2) * TILE;

/// The main job's tiles.
const COLUMNS: f64 = 2048.0;
const ROWS: f64 = 512.0;
/// The side of the crowd's arena, in tiles.
const ARENA: u32 = 64;
/// Narrower than this, in tiles, a corridor has no room for a platform's path.
const MIN_CORRIDOR: u32 = 32;

/// A rectangle of tiles with a wall all round, from the top of one storey to the floor of another.
#[derive(Clone)]
pub(super) struct Room {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

/// A storey from wall to wall.
#[derive(Clone, Copy)]
pub(super) struct Corridor {
    pub left: u32,
    pub right: u32,
    /// The top of its floor.
    pub floor: u32,
}

pub(super) struct Level {
    pub scene: Scene,
    pub building: Room,
    pub arena: Option<Room>,
    pub tiles: Tiles,
    /// A bit for each tile: whether a solid, a platform or a crate starts in it.
    taken: Vec<u64>,
}

impl Level {
    /// With `scale` times the main job's area. A smaller one keeps the shape; a larger one grows
    /// upward until it is square.
    pub fn new(scale: f64, has_arena: bool) -> Self {
        let area = scale * COLUMNS * ROWS;
        let width = (COLUMNS * scale.sqrt().min(1.0)).max(area.sqrt());
        let least_rows = if has_arena { ARENA } else { 2 * STOREY };
        let columns = (width as u32).max(ARENA).next_multiple_of(2);
        let rows = ((area / f64::from(columns)) as u32).max(least_rows).next_multiple_of(STOREY);

        let mut tiles = Tiles::new([TILE as f32; 2], columns as usize, rows as usize);
        tiles.origin = Vec2::new(columns as f32, rows as f32) * (-0.5 * TILE as f32);
        let mut scene = Scene::default();
        while scene.config.range() <= -tiles.origin.x.min(tiles.origin.y) {
            scene.config.subpixel_bits -= 1;
        }

        let arena = has_arena.then(|| {
            let (left, top) = ((columns - ARENA) / 2, (rows - ARENA) / 2 / STOREY * STOREY);
            Room { columns: left..left + ARENA, rows: top..top + ARENA }
        });
        let taken = vec![0; tiles.cells.len().div_ceil(64)];
        Self { scene, building: Room { columns: 0..columns, rows: 0..rows }, arena, tiles, taken }
    }

    pub fn finish(mut self) -> Scene {
        self.scene.tiles = Some(self.tiles);
        self.scene
    }

    /// The corridors where the players are, and the others.
    pub fn corridors(&self) -> (Vec<Corridor>, Vec<Corridor>) {
        let (mut home, mut elsewhere) = (Vec::new(), Vec::new());
        let end = self.building.columns.end - 1;
        for row in self.building.floors() {
            let between = |left: u32, right: u32| {
                let corridor =
                    Corridor { left: left * TILE, right: right * TILE, floor: row * TILE };
                (right >= left + MIN_CORRIDOR).then_some(corridor)
            };
            match &self.arena {
                None => home.extend(between(1, end)),
                Some(Room { columns, rows }) if rows.contains(&row) => {
                    home.extend(between(columns.start + 1, columns.end - 1));
                    elsewhere.extend(between(1, columns.start));
                    elsewhere.extend(between(columns.end, end));
                }
                Some(_) => elsewhere.extend(between(1, end)),
            }
        }
        (home, elsewhere)
    }

    /// The place in the world.
    pub fn point(&self, x: u32, y: u32) -> Vec2 {
        self.tiles.origin + Vec2::new(x as f32, y as f32)
    }

    pub fn rect(&self, [x, y, w, h]: [u32; 4]) -> Rect {
        Rect::new(0.0, 0.0, w as f32, h as f32).at(self.point(x, y))
    }

    pub fn fill(&mut self, columns: Range<u32>, rows: Range<u32>, tile: Tile) {
        for row in rows {
            columns.clone().for_each(|column| self.tiles.set(column as usize, row as usize, tile));
        }
    }

    /// [`rect`](Self::rect), noting that nothing else may start there.
    pub fn take(&mut self, [x, y, w, h]: [u32; 4]) -> Rect {
        for row in y / TILE..(y + h).div_ceil(TILE) {
            for column in x / TILE..(x + w).div_ceil(TILE) {
                let index = self.index(column, row);
                self.taken[index / 64] |= 1 << (index % 64);
            }
        }
        self.rect([x, y, w, h])
    }

    /// Whether the tile around a place has nothing in it.
    pub fn is_free(&self, x: u32, y: u32) -> bool {
        let index = self.index(x / TILE, y / TILE);
        self.tiles.cells[index] == Tile::Empty && self.taken[index / 64] >> (index % 64) & 1 == 0
    }

    fn index(&self, column: u32, row: u32) -> usize {
        row as usize * self.tiles.columns + column as usize
    }
}

impl Room {
    /// The row of each floor, from the top.
    pub fn floors(&self) -> impl Iterator<Item = u32> + use<> {
        self.rows.clone().skip(STOREY as usize - 1).step_by(STOREY as usize)
    }
}

/// Shares `count` things among `corridors` by their length: each with how many it gets.
pub(super) fn distribute(
    corridors: &[Corridor],
    count: usize,
) -> impl Iterator<Item = (Corridor, u32)> {
    let length = |corridor: &Corridor| u64::from(corridor.right - corridor.left);
    let total: u64 = corridors.iter().map(length).sum();
    let (mut covered, mut dealt) = (0, 0);
    corridors.iter().map(move |corridor| {
        covered += length(corridor);
        let due = covered * count as u64 / total;
        (*corridor, (due - std::mem::replace(&mut dealt, due)) as u32)
    })
}

/// Part `index` of `count` equal parts of `whole`.
pub(super) fn slot(whole: Range<u32>, index: u32, count: u32) -> Range<u32> {
    let length = u64::from(whole.end - whole.start);
    let edge = |index: u32| whole.start + (length * u64::from(index) / u64::from(count)) as u32;
    edge(index)..edge(index + 1)
}
