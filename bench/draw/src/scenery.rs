//! What does not move: the sky, the terrain, zones and the tracks of platforms.

use std::ops::Range;

use surefoot::{Motion, Outline, PathMode, PlatformDef, Rect, Side, Surface, Vec2};
use surefoot_scene::{Scene, Tile, Tiles};

use crate::one_ways::plank;
use crate::palette::{
    DANGER, FAINT, GOLD, GRASS, ICE, INK, RIDGES, ROCK, ROCK_EDGE, ROCK_FLECK, SKY, WOOD,
};
use crate::tile_kinds;
use crate::{Painter, bounds, centre};

/// The sky is this many flat bands, which a GIF packs well.
const SKY_BANDS: usize = 24;
/// Tracks are left out below this scale, where thousands may show.
const TRACK_SCALE: f32 = 0.3;
/// In pixels of the world.
const TALLEST_SPIKES: f32 = 16.0;

/// Draws all of `scene` that stays in its place. `time`, in ticks, drives the conveyors.
pub fn level(painter: &mut Painter, scene: &Scene, time: f32) {
    sky(painter);
    if painter.view.scale() >= TRACK_SCALE {
        scene.platforms.iter().for_each(|platform| track(painter, &platform.def));
    }

    let view = painter.view;
    let solids = scene.solids.iter().filter(|solid| view.shows(bounds(&solid.outline)));
    for solid in solids.clone().filter(|solid| !solid.surface.one_way) {
        painter.shape(&solid.outline, Vec2::ZERO, ROCK);
    }
    scene.tiles.iter().for_each(|tiles| tile_map(painter, tiles, |tile| tile != Tile::OneWay));
    scene.tiles.iter().for_each(|tiles| tile_kinds::rock(painter, tiles));
    texture_rock(painter);
    scene.tiles.iter().for_each(|tiles| tile_kinds::details(painter, scene, tiles, time));

    scene.tiles.iter().for_each(|tiles| tile_map(painter, tiles, |tile| tile == Tile::OneWay));
    for solid in solids {
        if solid.surface.one_way {
            plank(painter, &solid.outline, solid.surface.face);
        } else if let Outline::Rect(rect) = solid.outline
            && rect.w < painter.length(2.0)
        {
            // A wall as thin as a line would be lost against the sky.
            painter.fill(Rect { w: painter.length(2.0), ..rect }, FAINT);
        }
        if let Outline::Rect(rect) = solid.outline {
            surface_marks(painter, rect, solid.surface, time);
        }
    }
    for zone in scene.ladders.iter().filter(|zone| zone.parent.is_none() && view.shows(zone.rect)) {
        ladder(painter, zone.rect);
    }
    for zone in scene.sensors.iter().filter(|zone| zone.parent.is_none()) {
        sensor(painter, zone.rect, zone.kills);
    }
}

/// A low one that kills is a row of spikes.
pub(crate) fn sensor(painter: &mut Painter, rect: Rect, kills: bool) {
    if kills && rect.h <= rect.w.min(TALLEST_SPIKES) {
        return tile_kinds::spikes(painter, rect);
    }
    let color = if kills { DANGER } else { GOLD };
    painter.tint(rect, color, 0.2);
    painter.frame(rect, 0.5, color);
}

/// Draws one kind of tile, bare, over `area`.
pub fn tile(painter: &mut Painter, tile: Tile, area: Rect) {
    match tile.kind(area.size()).map(|kind| kind.outline) {
        None => {}
        Some(_) if tile == Tile::OneWay => plank(painter, &area.into(), Side::Top),
        Some(None) => painter.fill(area, ROCK),
        Some(Some(slope)) => painter.shape(&slope, area.position(), ROCK),
    }
}

fn sky(painter: &mut Painter) {
    let size = painter.canvas.size();
    for band in 0..SKY_BANDS {
        let share = band as f32 / SKY_BANDS as f32;
        let rect = Rect::new(0.0, share * size.y, size.x, size.y / SKY_BANDS as f32 + 1.0);
        painter.canvas.fill(rect, SKY[0].mix(SKY[1], share));
    }
    // Two ridges, each a sum of zigzags, pass more slowly than the level.
    let zigzag = |phase: f32| (phase.rem_euclid(2.0) - 1.0).abs();
    for (color, (base, drift)) in RIDGES.into_iter().zip([(0.72, 0.06), (0.92, 0.15)]) {
        let shift = (painter.view.area().x * painter.view.scale() * drift).round();
        let ridge = (0..=size.x as u32 / 4 + 1).map(|step| {
            let x = step as f32 * 4.0 - shift.rem_euclid(4.0);
            let along = (x + shift) / size.y + base * 9.0;
            let rise =
                zigzag(along * 2.3) * 0.2 + zigzag(along * 5.9) * 0.06 + zigzag(along * 0.9) * 0.12;
            Vec2::new(x, (base - rise) * size.y)
        });
        painter.canvas.polygon(ridge.chain([size, Vec2::new(0.0, size.y)]), color);
    }
}

/// Draws the visible tiles that are `wanted`, a row of like ones at a time.
fn tile_map(painter: &mut Painter, tiles: &Tiles, wanted: impl Fn(Tile) -> bool) {
    let (columns, rows) = visible_cells(tiles, painter.view.area());
    for row in rows {
        let mut column = columns.start;
        for run in tiles.cells[row * tiles.columns..][columns.clone()].chunk_by(Tile::eq) {
            if run[0] != Tile::Empty && wanted(run[0]) {
                let is_slope = !matches!(run[0], Tile::Solid | Tile::OneWay);
                let step = if is_slope { 1 } else { run.len() };
                for first in (column..column + run.len()).step_by(step) {
                    let cell = cell(tiles, first, row);
                    tile(painter, run[0], Rect { w: cell.w * step as f32, ..cell });
                }
            }
            column += run.len();
        }
    }
}

pub(crate) fn visible_cells(tiles: &Tiles, area: Rect) -> (Range<usize>, Range<usize>) {
    let span = |start: f32, length: f32, side: f32, count: usize| {
        ((start / side) as usize).min(count)..(((start + length) / side).ceil() as usize).min(count)
    };
    let start = area.position() - tiles.origin;
    (
        span(start.x, area.w, tiles.size.x, tiles.columns),
        span(start.y, area.h, tiles.size.y, tiles.rows()),
    )
}

pub(crate) fn cell(tiles: &Tiles, column: usize, row: usize) -> Rect {
    let Vec2 { x: w, y: h } = tiles.size;
    Rect::new(tiles.origin.x + column as f32 * w, tiles.origin.y + row as f32 * h, w, h)
}

/// Gives the rock on the canvas grass, edges and flecks. Working on pixels makes any heap of tiles
/// and polygons look like one mass.
fn texture_rock(painter: &mut Painter) {
    let (view, width) = (painter.view, painter.canvas.width());
    let unit = view.scale().round().clamp(1.0, 6.0) as u8;
    let blade = if view.scale() < 0.5 { 0 } else { unit * 2 };
    // The flecks lie on a grid of the world, so that they move with it.
    let origin = view.to_canvas(Vec2::ZERO);
    let block = |pixel: usize, origin: f32, side: u8| {
        ((pixel as f32 - origin) / f32::from(side * unit)).floor() as i32 as u32
    };
    let across: Vec<u32> =
        (0..width).map(|x| block(x, origin.x, 6).wrapping_mul(0x9E37_79B9)).collect();
    // For each column, how much rock is above; the top of the canvas counts as deep.
    let mut depths = vec![u8::MAX; width];
    let mut is_rock = vec![true; width + 2 * usize::from(unit)];

    for (y, row) in painter.canvas.pixels.chunks_exact_mut(width).enumerate() {
        let down = block(y, origin.y, 3).wrapping_mul(0x85EB_CA6B);
        for (flag, pixel) in is_rock[usize::from(unit)..].iter_mut().zip(&*row) {
            *flag = *pixel == ROCK.0;
        }
        let sides = is_rock.iter().zip(&is_rock[2 * usize::from(unit)..]);
        for (((pixel, depth), across), (left, right)) in
            row.iter_mut().zip(&mut depths).zip(&across).zip(sides)
        {
            if *pixel != ROCK.0 {
                *depth = 0;
                continue;
            }
            let dice = (across ^ down).wrapping_mul(0xC2B2_AE35) >> 28;
            let color = match *depth {
                deep if deep < unit => GRASS[0],
                deep if deep < unit + blade => GRASS[1],
                _ if !(*left && *right) => ROCK_EDGE,
                _ if dice == 0 => ROCK_FLECK,
                _ => ROCK,
            };
            (*pixel, *depth) = (color.0, depth.saturating_add(1));
        }
    }
}

/// Shows a spring, a belt or ice along the top of a box.
pub(crate) fn surface_marks(painter: &mut Painter, rect: Rect, surface: Surface, time: f32) {
    const STRIPE: f32 = 4.0;
    let top = Rect { h: rect.h.min(4.0), ..rect };
    if surface.bounce > 0.0 {
        tile_kinds::spring(painter, rect);
    } else if surface.conveyor != 0.0 {
        painter.fill(top, INK);
        let start = rect.x + (time * surface.conveyor).rem_euclid(2.0 * STRIPE) - 2.0 * STRIPE;
        for x in painter.repeat(start, rect.x + rect.w, 2.0 * STRIPE, false) {
            let (left, right) = (x.max(rect.x), (x + STRIPE).min(rect.x + rect.w));
            if left < right {
                painter.fill([left, top.y, right - left, top.h / 2.0], GOLD);
            }
        }
    } else if surface.grip < 1.0 {
        painter.fill(top, ICE);
    }
}

pub(crate) fn ladder(painter: &mut Painter, rect: Rect) {
    let rail = (rect.w / 10.0).clamp(1.0, 8.0).min(rect.w / 2.0);
    let inset = rect.w / 8.0;
    for y in painter.repeat(rect.y, rect.y + rect.h - rail, 4.0 * rail, true) {
        painter.fill([rect.x + inset, y, rect.w - 2.0 * inset, rail], WOOD[0]);
    }
    for x in [rect.x + inset, rect.x + rect.w - inset - rail] {
        painter.fill([x, rect.y, rail, rect.h], WOOD[1]);
    }
}

/// The line along which a platform's middle moves.
fn track(painter: &mut Painter, def: &PlatformDef) {
    let Motion::Path { points, mode, .. } = &def.motion else {
        return;
    };
    let start = bounds(&def.outline);
    let back = (*mode == PathMode::Loop).then_some(start.position());
    let stops = [start.position()].into_iter().chain(points.iter().copied()).chain(back);
    let stops = stops.map(|stop| start.at(stop));
    if stops.clone().reduce(crate::union).is_some_and(|swept| painter.view.shows(swept)) {
        let color = FAINT.mix(RIDGES[1], 0.5);
        painter.line(stops.clone().map(centre), 0.5, color);
        stops.for_each(|stop| painter.disc(centre(stop), 1.5, color));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Canvas, View};

    #[test]
    fn neither_sky_nor_tiles_have_a_seam_at_any_size() {
        let (empty, mut rock) = (Scene::default(), Scene::default());
        let mut tiles = Tiles::new([16.0, 16.0], 4, 200);
        tiles.cells.fill(Tile::Solid);
        rock.tiles = Some(tiles);
        for height in 400..600 {
            let draw = |scene| {
                let mut canvas = Canvas::new(8, height);
                let view = View::new([32.0, 1600.0].into(), height as f32 / 320.0, canvas.size());
                level(&mut Painter { canvas: &mut canvas, view }, scene, 0.0);
                canvas.pixels
            };
            assert!(!draw(&empty).contains(&Canvas::new(1, 1).pixels[0]), "{height}");
            assert!(draw(&rock).iter().all(|p| [ROCK.0, ROCK_FLECK.0].contains(p)), "{height}");
        }
    }
}
