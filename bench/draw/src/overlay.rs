//! Debug drawing: what the engine sees.

use std::f32::consts::PI;

use surefoot::{ObstacleKind, Player, Rect, Shape, Vec2, World};
use surefoot_scene::Scene;

use crate::palette::{FAINT, GOLD, PAPER};
use crate::platforms::outline_at;
use crate::{Color, Painter, centre, interpolate, scenery};

const COLLIDER: Color = Color::rgb(0x4F_F0FF);
const CONTACT: Color = Color::rgb(0xFF_30F0);
/// No more players than this have their contacts drawn, which bounds the cost of a crowd.
const PLAYERS: usize = 200;
/// Edges closer together than this, in canvas pixels, would hide the picture.
const LEAST_SPACING: f32 = 6.0;

/// Draws the grid's cells in grey, colliders in blue, and for each player its collider in white,
/// its support in gold, and its contacts with their normals in pink.
pub fn debug(painter: &mut Painter, scene: &Scene, world: &World, blend: f32) {
    grid(painter, world.config().cell_size);
    tiles(painter, scene);
    let least = painter.length(LEAST_SPACING);
    for obstacle in world.obstacles().filter(|o| o.alive && o.id.kind() != ObstacleKind::Tiles) {
        let Rect { w, h, .. } = obstacle.rect;
        if painter.view.shows(obstacle.rect)
            && w.max(h) >= least
            && let Some(outline) = outline_at(world, &obstacle, blend)
        {
            painter.edge(&outline, Vec2::ZERO, 0.0, COLLIDER);
        }
    }
    let view = painter.view;
    let visible = world.players().filter(|p| p.alive && p.size.y >= least && view.shows(p.rect()));
    visible.take(PLAYERS).for_each(|player| contacts(painter, world, &player, blend));
}

fn grid(painter: &mut Painter, side: f32) {
    let area = painter.view.area();
    let hair = painter.length(1.0);
    for x in painter.repeat((area.x / side).floor() * side, f32::MAX, side, false) {
        painter.tint(Rect { x, w: hair, ..area }, FAINT, 0.6);
    }
    for y in painter.repeat((area.y / side).floor() * side, f32::MAX, side, true) {
        painter.tint(Rect { y, h: hair, ..area }, FAINT, 0.6);
    }
}

fn tiles(painter: &mut Painter, scene: &Scene) {
    let least = painter.length(2.0 * LEAST_SPACING);
    let Some(tiles) = scene.tiles.as_ref().filter(|tiles| tiles.size.y >= least) else {
        return;
    };
    let (columns, rows) = scenery::visible_cells(tiles, painter.view.area());
    for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
        if let Some(kind) = tiles.get(column, row).kind(tiles.size) {
            let cell = scenery::cell(tiles, column, row);
            let outline = kind.outline.unwrap_or(cell.at(Vec2::ZERO).into());
            painter.edge(&outline, cell.position(), 0.0, COLLIDER.mix(crate::palette::ROCK, 0.6));
        }
    }
}

fn contacts(painter: &mut Painter, world: &World, player: &Player, blend: f32) {
    let rect = player.rect().at(interpolate(player.previous_position, player.position, blend));
    let middle = centre(rect);
    let bold = painter.length(2.0);
    if let Some(support) = player.support.and_then(|id| world.obstacle(id).ok()) {
        // A tile map has no outline; the strip underfoot stands for it.
        let underfoot = Rect::new(rect.x - rect.w / 2.0, rect.y + rect.h, 2.0 * rect.w, 2.0 * bold);
        match outline_at(world, &support, blend) {
            Some(outline) if support.id.kind() != ObstacleKind::Tiles => {
                painter.edge(&outline, Vec2::ZERO, bold, GOLD);
            }
            _ => painter.fill(underfoot, GOLD),
        }
    }

    if player.shape == Shape::Capsule {
        let radius = rect.w.min(rect.h) / 2.0;
        let spine = rect.size() * 0.5 - Vec2::new(radius, radius);
        let point = |step: u8| {
            let (y, x) = ((f32::from(step) + 0.5) * PI / 12.0).sin_cos();
            middle + Vec2::new(x * radius + spine.x.copysign(x), y * radius + spine.y.copysign(y))
        };
        painter.line((0..=24).map(point), 0.0, PAPER);
    } else {
        painter.frame(rect, 0.0, PAPER);
    }

    let Ok(touching) = world.contacts(player.id) else {
        return;
    };
    let sides = [
        (touching.ground, [0.0, 0.5]),
        (touching.ceiling, [0.0, -0.5]),
        (touching.left, [-0.5, 0.0]),
        (touching.right, [0.5, 0.0]),
    ];
    for (contact, [x, y]) in sides {
        let Some(contact) = contact else { continue };
        let at = middle + Vec2::new(x * rect.w, y * rect.h);
        painter.line([at, at + contact.normal * (rect.h * 0.75)], bold, CONTACT);
        painter.disc(at, 1.5 * bold, CONTACT);
    }
}
