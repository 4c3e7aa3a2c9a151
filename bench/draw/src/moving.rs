//! What moves: platforms, crates and players.

use surefoot::{ObstacleKind, Rect, Vec2, World};

use crate::palette::{self, DANGER, INK, WOOD};
use crate::{Painter, character, grow, platforms, scenery};

/// Below this height on the canvas, in pixels, a body is a plain box.
pub(crate) const DETAIL_HEIGHT: f32 = 11.0;
/// No more players than this are drawn as characters, which bounds the cost of a crowd.
const CHARACTERS: usize = 200;
/// Of those, this many are anti-aliased, which costs several times as much.
const SMOOTH_CHARACTERS: usize = 12;

/// The place `blend` of the way, from 0 to 1, from `previous` to `now`.
pub fn interpolate(previous: Vec2, now: Vec2, blend: f32) -> Vec2 {
    previous + (now - previous) * blend
}

/// Draws the platforms and their parts, the crates and living players, `blend` of the way through the last tick.
/// Player 0 is in front.
pub fn bodies(painter: &mut Painter, world: &World, blend: f32) {
    let time = world.tick() as f32 + blend;
    for obstacle in world.obstacles().filter(|obstacle| obstacle.alive) {
        let rect = platforms::rect_at(&obstacle, blend);
        let is_part = obstacle.parent.is_some();
        match obstacle.id.kind() {
            _ if !painter.view.shows(rect) => {}
            ObstacleKind::Ladder if is_part => scenery::ladder(painter, rect),
            ObstacleKind::Sensor if is_part => {
                scenery::sensor(painter, rect, world.kills(obstacle.id) == Ok(true));
            }
            ObstacleKind::Platform => platforms::draw(painter, world, &obstacle, blend),
            ObstacleKind::Crate => loose_crate(painter, rect),
            _ => {}
        }
    }

    let mut characters = Vec::new();
    for player in world.players().filter(|player| player.alive) {
        let rect = player.rect().at(interpolate(player.previous_position, player.position, blend));
        if !painter.view.shows(grow(rect, rect.h / 2.0)) {
            continue;
        }
        if rect.w.max(rect.h) >= painter.length(DETAIL_HEIGHT) && characters.len() < CHARACTERS {
            characters.push((player, rect));
        } else {
            painter.fill(rect, palette::player(player.id.index()));
        }
    }
    let smooth = painter.canvas.smooth;
    for (place, (player, rect)) in characters.iter().enumerate().rev() {
        painter.canvas.smooth = smooth && place < SMOOTH_CHARACTERS;
        character::draw(painter, player, *rect, time);
    }
}

/// Marks the place where somebody was crushed.
pub fn crush_mark(painter: &mut Painter, at: Vec2) {
    let arm = painter.length(4.0).max(4.0);
    for (width, color) in [(arm * 0.9, INK), (arm * 0.5, DANGER)] {
        for reach in [Vec2::new(arm, arm), Vec2::new(arm, -arm)] {
            painter.line([at - reach, at + reach], width, color);
        }
    }
}

fn loose_crate(painter: &mut Painter, rect: Rect) {
    painter.fill(rect, WOOD[1]);
    let slat = rect.w.min(rect.h) / 8.0;
    if slat * 8.0 >= painter.length(DETAIL_HEIGHT) {
        let Rect { x, y, w, h } = grow(rect, -slat * 1.5);
        for ends in [[[x, y], [x + w, y + h]], [[x, y + h], [x + w, y]]] {
            painter.line(ends.map(Vec2::from), slat * 0.8, WOOD[2]);
        }
        painter.frame(rect, slat * 1.5, WOOD[0]);
        painter.frame(rect, slat / 2.0, WOOD[2]);
    }
}
