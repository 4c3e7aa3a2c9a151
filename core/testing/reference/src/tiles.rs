//! Which tile an event names.

use surefoot::{Side, Vec2};

use crate::geometry::{Area, max, min};

#[derive(Clone, Debug)]
pub struct Map {
    pub origin: Vec2,
    pub size: Vec2,
    pub columns: usize,
    /// For each tile that is not empty: whether it is one-way.
    pub tiles: Vec<Option<bool>>,
}

impl Map {
    /// The first of the tiles that are flush with the most of one side of `body`.
    pub fn against(&self, body: Area, side: Side) -> Option<[u32; 2]> {
        let (from, to) = (body.min - self.origin, body.max - self.origin);
        let near = |from: f32, to: f32, size: f32| {
            (from / size - 2.0) as usize..(to / size + 2.0) as usize
        };
        let mut best = None;
        for row in near(from.y, to.y, self.size.y) {
            for column in near(from.x, to.x, self.size.x).filter(|&it| it < self.columns) {
                let Some(&Some(one_way)) = self.tiles.get(row * self.columns + column) else {
                    continue;
                };
                let corner = Vec2::new(column as f32 * self.size.x, row as f32 * self.size.y);
                let tile = Area::new(self.origin + corner, self.size);
                let width = min(tile.max.x, body.max.x) - max(tile.min.x, body.min.x);
                let height = min(tile.max.y, body.max.y) - max(tile.min.y, body.min.y);
                let (is_flush, length) = match side {
                    Side::Bottom => (tile.min.y == body.max.y, width),
                    Side::Top => (tile.max.y == body.min.y && !one_way, width),
                    Side::Left => (tile.max.x == body.min.x && !one_way, height),
                    Side::Right => (tile.min.x == body.max.x && !one_way, height),
                };
                if is_flush && length >= 0.0 && best.is_none_or(|(most, _)| length > most) {
                    best = Some((length, [column as u32, row as u32]));
                }
            }
        }
        best.map(|(_, tile)| tile)
    }
}
