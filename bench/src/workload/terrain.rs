//! Floors, and what stands on them. Nothing is more than two tiles high, so a jump clears it.

use std::ops::Range;

use fastrand::Rng;
use surefoot::{Outline, SolidDef, ZoneDef};
use surefoot_scene::Tile;

use super::Workload;
use super::level::{Level, Room, STOREY, TILE};

pub(super) fn build(level: &mut Level, workload: Workload, rng: &mut Rng) {
    let building = level.building.clone();
    let end = building.columns.end - 1;
    for row in building.floors() {
        let mut column = 1;
        while column < end {
            let run = column..end.min(column + rng.u32(10..=40));
            level.fill(run.clone(), row..row + 1, Tile::Solid);
            add_features(level, run.clone(), row, workload, rng);
            if workload == Workload::Moves && run.end < end && row + 1 < building.rows.end {
                let ladder = level.rect([run.end * TILE, row * TILE, TILE, STOREY * TILE]);
                level.scene.ladders.push(ZoneDef::new(ladder));
            }
            column = run.end + rng.u32(3..=6);
        }
    }
    for room in [Some(building), level.arena.clone()].into_iter().flatten() {
        enclose(level, room);
    }
}

fn enclose(level: &mut Level, Room { columns, rows }: Room) {
    for row in [rows.start, rows.end - 1] {
        level.fill(columns.clone(), row..row + 1, Tile::Solid);
    }
    for column in [columns.start, columns.end - 1] {
        level.fill(column..column + 1, rows.clone(), Tile::Solid);
    }
}

/// Puts walls, bumps and hills on a run of floor.
fn add_features(level: &mut Level, run: Range<u32>, floor: u32, workload: Workload, rng: &mut Rng) {
    let hilly = workload == Workload::Slopes;
    let mut column = run.start;
    loop {
        column += if hilly { rng.u32(1..=3) } else { rng.u32(6..=30) };
        let Some(room) = run.end.checked_sub(column + 1).filter(|&room| room > 0) else { return };
        column += if hilly && room >= 2 && rng.u32(..8) != 0 {
            hill(level, column, floor, room, rng)
        } else if workload != Workload::Fast && rng.u32(..3) == 0 {
            // Not in `fast`, whose bots would reach a wall in a few ticks and then stand at it.
            level.fill(column..column + 1, floor - rng.u32(1..=2)..floor, Tile::Solid);
            1
        } else {
            let height = rng.u32(1..=2);
            let bump =
                level.take([column * TILE, floor * TILE - height, rng.u32(8..=TILE), height]);
            level.scene.solids.push(SolidDef::new(bump));
            1
        };
    }
}

/// A hill of slope tiles, or a gentler one that is a polygon. Returns its width, at most `room`.
fn hill(level: &mut Level, column: u32, floor: u32, room: u32, rng: &mut Rng) -> u32 {
    let height = rng.u32(1..=2).min(room / 2);
    let side = if rng.bool() { height } else { rng.u32(2..=4).clamp(height, room / 2) };
    let width = room.min(2 * side + rng.u32(0..=1));
    if side == height {
        for step in 0..height {
            let (left, right, row) = (column + step, column + width - step, floor - step);
            level.fill(left..right, row - 1..row, Tile::Solid);
            level.fill(left..left + 1, row - 1..row, Tile::Rising);
            level.fill(right - 1..right, row - 1..row, Tile::Falling);
        }
    } else {
        level.take([column, floor - height, width, height].map(|tiles| tiles * TILE));
        let mut corners = vec![[0, 0], [side, height], [width - side, height], [width, 0]];
        corners.dedup();
        let place = |[x, y]: [u32; 2]| level.point((column + x) * TILE, (floor - y) * TILE);
        let outline = Outline::polygon(corners.into_iter().map(place));
        level.scene.solids.push(SolidDef::new(outline));
    }
    width
}
