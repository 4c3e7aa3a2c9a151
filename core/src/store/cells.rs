//! Single tiles of a map: which one a body touches, and the ladders that they make.

use std::ops::Range;

use super::tiles::Kind;
use super::{Aabb, TileMap};
use crate::{Side, TileCell, TileRole, Vec2};

/// In pixels: added to each side of an overlap, so that a mere touch counts, but for the least.
const HAIR: f32 = 1.0 / 65_536.0;

impl TileMap {
    /// `None` for an empty tile.
    #[inline]
    pub fn kind(&self, number: u8) -> Option<&Kind> {
        self.kinds.get(usize::from(number).wrapping_sub(1))
    }

    pub fn cell(&self, column: usize, row: usize) -> Option<TileCell> {
        let kind = self.tile(column, row);
        Some(TileCell { column: column as u32, row: row as u32, kind, tag: self.kind(kind)?.tag })
    }

    /// The bounds of a kind's outline, within its tile.
    #[inline]
    fn part(&self, kind: &Kind) -> Aabb {
        kind.geometry.as_ref().map_or(Aabb::new(Vec2::ZERO, self.tile_size), |it| it.bounds)
    }

    #[inline]
    fn bounds_at(&self, kind: &Kind, column: usize, row: usize) -> Aabb {
        self.part(kind).shifted(self.origin + self.span(column, row))
    }

    /// Whether two tiles of this kind touch when they are side by side, and one above the other.
    pub fn adjoins(&self, number: u8) -> [bool; 2] {
        let size = self.kind(number).map_or(Vec2::ZERO, |kind| self.part(kind).size());
        [size.x == self.tile_size.x, size.y == self.tile_size.y]
    }

    /// Of the tiles that `accept` takes, given their bounds, the one that `region` overlaps most.
    /// A tie goes to the upper one, and then to the left.
    #[inline]
    pub fn most_overlapped(
        &self,
        region: Aabb,
        accept: impl Fn(&Kind, Aabb) -> bool,
    ) -> Option<TileCell> {
        let in_tiles = |at: Vec2| {
            let offset = at - self.origin;
            Vec2::new(offset.x / self.tile_size.x, offset.y / self.tile_size.y)
        };
        let (low, high) = (in_tiles(region.position()), in_tiles(region.far_corner()));
        // Any overlap beats a mere touch, so the tiles all round are seldom looked at.
        [0.0, 1.0].into_iter().find_map(|margin| {
            let cells = |low: f32, high: f32, count: usize| {
                (low - margin) as u32..((high.ceil() + margin) as u32).min(count as u32)
            };
            let (columns, mut best, mut most) = (cells(low.x, high.x, self.columns), None, 0.0);
            for row in cells(low.y, high.y, self.rows) {
                for column in columns.clone() {
                    let number = self.tile(column as usize, row as usize);
                    let Some(kind) = self.kind(number) else { continue };
                    let bounds = self.bounds_at(kind, column as usize, row as usize);
                    let shared = bounds.intersection(region).size();
                    let area = (shared.x + HAIR) * (shared.y + HAIR);
                    if shared.x >= 0.0 && shared.y >= 0.0 && area > most && accept(kind, bounds) {
                        best = Some(TileCell { column, row, kind: number, tag: kind.tag });
                        most = area;
                    }
                }
            }
            best
        })
    }

    /// The tile that is against one side of a player's `body`, or at most `reach` from it.
    #[inline]
    pub fn against(&self, body: Aabb, side: Side, reach: f32, mask: u32) -> Option<TileCell> {
        self.most_overlapped(body.beside(side, reach), |kind, bounds| {
            let is_sloped = kind.geometry.as_ref().is_some_and(|it| it.polygon.is_some());
            let holds = match kind.surface.face {
                Side::Top => side == Side::Bottom && bounds.top >= body.bottom,
                Side::Bottom => side == Side::Top && bounds.bottom <= body.top,
                Side::Left => side == Side::Right && bounds.left >= body.right,
                Side::Right => side == Side::Left && bounds.right <= body.left,
            } || is_sloped;
            let stops = !kind.role.is_sensor() && (holds || !kind.surface.one_way);
            stops && kind.surface.layers & mask != 0
        })
    }

    pub fn has_ladders(&self) -> bool {
        self.kinds.iter().any(|kind| kind.role == TileRole::Ladder)
    }

    /// The whole ladder that a tile is part of: its rows, bounds and layers. Ladder tiles in a
    /// column are one ladder while they touch, and have the same sides and layers.
    pub fn ladder_through(&self, column: usize, row: usize) -> Option<(Range<usize>, Aabb, u32)> {
        let rung = |row: usize| {
            let kind =
                self.kind(self.tile(column, row)).filter(|it| it.role == TileRole::Ladder)?;
            Some((self.bounds_at(kind, column, row), kind.surface.layers))
        };
        let ((mut whole, layers), mut rows) = (rung(row)?, row..row + 1);
        let mut join = |row: usize| {
            let next = rung(row).filter(|&(it, its_layers)| {
                (it.left, it.right, its_layers) == (whole.left, whole.right, layers)
                    && it.touches(whole)
            });
            next.map(|(next, _)| whole = whole.union(next)).is_some()
        };
        while rows.start > 0 && join(rows.start - 1) {
            rows.start -= 1;
        }
        while rows.end < self.rows && join(rows.end) {
            rows.end += 1;
        }
        Some((rows, whole, layers))
    }
}

impl Aabb {
    /// The strip of this thickness along the outside of one side.
    #[inline]
    pub fn beside(self, side: Side, thickness: f32) -> Self {
        match side {
            Side::Top => Self { top: self.top - thickness, bottom: self.top, ..self },
            Side::Bottom => Self { top: self.bottom, bottom: self.bottom + thickness, ..self },
            Side::Left => Self { left: self.left - thickness, right: self.left, ..self },
            Side::Right => Self { left: self.right, right: self.right + thickness, ..self },
        }
    }
}
