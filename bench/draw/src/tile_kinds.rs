//! The tiles of a scene's legend: coins, spikes, springs, ladders and other sensors.

use surefoot::{ObstacleKind, Outline, Rect, TileKind, TileRole, Vec2, World};
use surefoot_scene::{Scene, Tile, Tiles};

use crate::one_ways::plank;
use crate::palette::{DANGER, GOLD, INK, PAPER, ROCK, STEEL};
use crate::scenery::{cell, ladder, surface_marks, visible_cells};
use crate::{Painter, bounds, centre, turned};

/// Calls `each` with the column, row and kind of every visible tile of the legend.
fn for_each_visible(tiles: &Tiles, area: Rect, mut each: impl FnMut(usize, usize, &TileKind)) {
    let (columns, rows) = visible_cells(tiles, area);
    for row in rows.filter(|_| !tiles.legend.is_empty()) {
        for column in columns.clone() {
            if let Tile::Legend(index) = tiles.get(column, row)
                && let Some((_, kind)) = tiles.legend.get(usize::from(index))
            {
                each(column, row, kind);
            }
        }
    }
}

/// A kind's outline, and the corner of the tile that it is measured from.
fn place(tiles: &Tiles, column: usize, row: usize, kind: &TileKind) -> (Outline, Vec2) {
    let whole = Rect::new(0.0, 0.0, tiles.size.x, tiles.size.y);
    (kind.outline.clone().unwrap_or(whole.into()), cell(tiles, column, row).position())
}

fn is_coin(scene: &Scene, kind: &TileKind) -> bool {
    kind.role == TileRole::Sensor && scene.rules.coin == Some(kind.tag)
}

/// Those that are drawn as rock, and get its texture.
pub(crate) fn rock(painter: &mut Painter, tiles: &Tiles) {
    for_each_visible(tiles, painter.view.area(), |column, row, kind| {
        if kind.role == TileRole::Solid && !kind.surface.one_way {
            let (outline, corner) = place(tiles, column, row, kind);
            painter.shape(&outline, corner, ROCK);
        }
    });
}

/// All else but the coins.
pub(crate) fn details(painter: &mut Painter, scene: &Scene, tiles: &Tiles, time: f32) {
    for_each_visible(tiles, painter.view.area(), |column, row, kind| {
        let (outline, corner) = place(tiles, column, row, kind);
        let rect = bounds(&outline).at(bounds(&outline).position() + corner);
        match kind.role {
            TileRole::Deadly => spikes(painter, rect),
            TileRole::Ladder => ladder(painter, rect),
            TileRole::Solid if kind.surface.one_way => {
                plank(painter, &turned(&outline, Vec2::ZERO, 0.0, corner), kind.surface.face);
            }
            TileRole::Solid => surface_marks(painter, rect, kind.surface, time),
            _ if is_coin(scene, kind) => {}
            _ => painter.tint(rect, GOLD, 0.2),
        }
    });
}

/// Draws the scene's coins that are still in `world`.
pub fn coins(painter: &mut Painter, scene: &Scene, world: &World) {
    let Some(tiles) = scene.tiles.as_ref().filter(|_| scene.rules.coin.is_some()) else { return };
    let Some(map) = world.obstacles().find(|it| it.id.kind() == ObstacleKind::Tiles) else {
        return;
    };
    for_each_visible(tiles, painter.view.area(), |column, row, kind| {
        if is_coin(scene, kind) && world.tile(map.id, column as u32, row as u32) != Ok(0) {
            let (outline, corner) = place(tiles, column, row, kind);
            let (middle, radius) = (centre(bounds(&outline)) + corner, bounds(&outline).w / 2.0);
            painter.disc(middle, radius, GOLD.mix(INK, 0.35));
            painter.disc(middle, radius * 0.8, GOLD);
            painter.disc(middle - Vec2::new(radius, radius) * 0.3, radius * 0.2, PAPER);
        }
    });
}

pub(crate) fn spikes(painter: &mut Painter, rect: Rect) {
    /// More teeth than this are stretched, which bounds the cost of a huge sensor.
    const MAX_TEETH: f32 = 256.0;
    let count = (1.5 * rect.w / rect.h).round().clamp(1.0, MAX_TEETH);
    let (width, base) = (rect.w / count, rect.y + rect.h);
    for left in (0..count as u32).map(|tooth| rect.x + tooth as f32 * width) {
        let corners = [[left, base], [left + width / 2.0, rect.y], [left + width, base]];
        painter.shape(&Outline::polygon(corners), Vec2::ZERO, DANGER);
    }
}

/// A pad on a coil, at the top of a box.
pub(crate) fn spring(painter: &mut Painter, rect: Rect) {
    let height = rect.h.min(8.0);
    painter.fill(Rect { h: height, ..rect }, INK);
    let turn = |step: u8| {
        let across = if step.is_multiple_of(2) { 0.25 } else { 0.75 };
        rect.position() + Vec2::new(across * rect.w, f32::from(step) * height / 4.0)
    };
    painter.line((1..=4).map(turn), 1.0, STEEL[0]);
    painter.fill(Rect { h: height / 3.0, ..rect }, STEEL[1]);
}
