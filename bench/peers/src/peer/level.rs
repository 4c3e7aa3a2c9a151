//! A scene's obstacles as a list of convex shapes, with the tiles merged.

use surefoot::{Outline, Rect, Surface, Vec2};
use surefoot_scene::{Scene, Tile, Tiles};

/// A box or polygon. Lengths are in px.
pub struct Obstacle {
    pub centre: Vec2,
    /// Half the size of its bounding box.
    pub half: Vec2,
    /// How far it moved on this tick.
    pub step: Vec2,
    pub surface: Surface,
    pub is_platform: bool,
    /// False until a platform appears.
    pub is_present: bool,
    /// From its centre, with none repeated or collinear; empty for a box.
    pub corners: Vec<Vec2>,
}

impl Obstacle {
    fn new(outline: &Outline, surface: Surface) -> Self {
        let (rect, mut corners) = match outline {
            Outline::Rect(rect) => (*rect, Vec::new()),
            Outline::Polygon(corners) => (bounds(corners), true_corners(corners)),
            _ => unreachable!("scenes have no other outlines"),
        };
        let half = rect.size() * 0.5;
        let centre = rect.position() + half;
        corners.iter_mut().for_each(|corner| *corner -= centre);
        let step = Vec2::ZERO;
        Self { centre, half, step, surface, is_platform: false, is_present: true, corners }
    }

    /// The height of its top at `x`, or at its end that is nearest to `x`.
    pub fn top_at(&self, x: f32) -> f32 {
        if self.corners.is_empty() {
            return self.centre.y - self.half.y;
        }
        let x = (x - self.centre.x).clamp(-self.half.x, self.half.x);
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let heights = edges.filter_map(|(from, to)| {
            let along = (x - from.x) / (to.x - from.x);
            (0.0..=1.0).contains(&along).then_some(from.y + along * (to.y - from.y))
        });
        self.centre.y + heights.fold(self.half.y, f32::min)
    }
}

/// The platforms in the scene's order, and then the terrain.
pub fn obstacles(scene: &Scene) -> Vec<Obstacle> {
    let platforms = scene.platforms.iter().map(|platform| Obstacle {
        is_platform: true,
        is_present: platform.appear == 0,
        ..Obstacle::new(&platform.def.outline, platform.def.surface)
    });
    let solids = scene.solids.iter().map(|solid| Obstacle::new(&solid.outline, solid.surface));
    // To those who cannot climb, a ladder is one-way ground.
    let ladders = scene.ladders.iter().map(|ladder| {
        let mut surface = Surface::ONE_WAY;
        surface.layers = ladder.layers;
        Obstacle::new(&ladder.rect.into(), surface)
    });
    platforms.chain(solids).chain(ladders).chain(scene.tiles.iter().flat_map(merge)).collect()
}

/// Takes the widest run of full tiles, and grows a solid one downward as far as it goes.
fn merge(tiles: &Tiles) -> Vec<Obstacle> {
    let (mut left, mut merged) = (tiles.clone(), Vec::new());
    for index in 0..tiles.cells.len() {
        let (column, row, tile) = (index % tiles.columns, index / tiles.columns, left.cells[index]);
        let Some(kind) = tile.kind(tiles.size) else { continue };
        let extent =
            |x: usize, y: usize| Vec2::new(x as f32 * tiles.size.x, y as f32 * tiles.size.y);

        let outline = kind.outline.unwrap_or_else(|| {
            let width = (column..).take_while(|&x| left.get(x, row) == tile).count();
            let is_full = |&y: &usize| (column..column + width).all(|x| left.get(x, y) == tile);
            let height = if tile == Tile::Solid { (row..).take_while(is_full).count() } else { 1 };
            for y in row..row + height {
                (column..column + width).for_each(|x| left.set(x, y, Tile::Empty));
            }
            let size = extent(width, height);
            Outline::from([0.0, 0.0, size.x, size.y])
        });
        let mut obstacle = Obstacle::new(&outline, kind.surface);
        obstacle.centre = obstacle.centre + tiles.origin + extent(column, row);
        merged.push(obstacle);
    }
    merged
}

fn bounds(corners: &[Vec2]) -> Rect {
    let fold = |pick: fn(f32, f32) -> f32| {
        corners.iter().fold(corners[0], |a, b| Vec2::new(pick(a.x, b.x), pick(a.y, b.y)))
    };
    let (least, greatest) = (fold(f32::min), fold(f32::max));
    Rect::new(least.x, least.y, greatest.x - least.x, greatest.y - least.y)
}

fn true_corners(corners: &[Vec2]) -> Vec<Vec2> {
    let mut ring = corners.to_vec();
    ring.dedup();
    if ring.first() == ring.last() {
        ring.pop();
    }
    let at = |index: usize| ring[index % ring.len()];
    let turns = (0..ring.len()).filter(|&index| {
        let (into, out) = (at(index + 1) - at(index), at(index + 2) - at(index + 1));
        into.x * out.y != into.y * out.x
    });
    turns.map(|index| at(index + 1)).collect()
}
