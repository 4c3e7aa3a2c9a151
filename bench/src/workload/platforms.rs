//! Platforms: every other one goes sideways, and the rest go up and down.

use std::ops::Range;

use fastrand::Rng;
use surefoot::{Motion, OnBlocked, PathMode, PlatformDef, Rect, Rotation};

use super::Workload;
use super::level::{Corridor, HEADROOM, Level, distribute, slot};

const WIDTH: u32 = 48;
const THICKNESS: u32 = 8;
/// Platforms start with their tops this far above the floor, in turn. A rider fits between any
/// two, below the ceiling and above the terrain.
const HEIGHTS: [u32; 3] = [32, 56, 80];
/// In `turning`, one in this many turns.
const PLATFORMS_PER_TURNING: usize = 5;

/// Adds `count` platforms, and returns where they start.
pub(super) fn place(
    level: &mut Level,
    corridors: &[Corridor],
    count: usize,
    workload: Workload,
    rng: &mut Rng,
) -> Vec<Rect> {
    level.scene.platforms.reserve_exact(count);
    let mut decks = Vec::with_capacity(count);
    for (corridor, count) in distribute(corridors, count) {
        let reach = corridor.left..corridor.right - WIDTH;
        for index in 0..count {
            // It starts clear of the next one at its height, and of all others if there is room.
            let own = slot(reach.clone(), index, count);
            let own = own.start..own.end.saturating_sub(WIDTH).max(own.start);
            let x = rng.u32(own.start..=own.end);
            let height = HEIGHTS[decks.len() % HEIGHTS.len()];
            let (to_x, to_height) = if decks.len().is_multiple_of(2) {
                let reach = if workload == Workload::Riders { own } else { reach.clone() };
                (sideways(x, reach, workload, rng), height)
            } else {
                (x, lift(height, workload, rng))
            };

            let deck = level.take([x, corridor.floor - height, WIDTH, THICKNESS]);
            let end = level.point(to_x, corridor.floor - to_height);
            let motion = Motion::path([end], speed(workload, rng), PathMode::PingPong);
            let mut def = PlatformDef::new(deck, motion);
            def.on_blocked = OnBlocked::Reverse;
            if workload == Workload::Turning && decks.len().is_multiple_of(PLATFORMS_PER_TURNING) {
                def.rotation = rotation(rng);
            }
            level.scene.platforms.push(def.into());
            decks.push(deck);
        }
    }
    decks
}

/// Half are paddles, which go round in 3 to 12 s, and half are seesaws.
fn rotation(rng: &mut Rng) -> Rotation {
    let way = if rng.bool() { 1.0 } else { -1.0 };
    if rng.bool() {
        Rotation::Spin(way * f32::from(rng.u8(4..=16)) / 8.0)
    } else {
        Rotation::Swing { degrees: way * f32::from(rng.u8(10..=30)), ticks: rng.u32(120..=300) }
    }
}

fn speed(workload: Workload, rng: &mut Rng) -> f32 {
    let eighths = match workload {
        Workload::Fast => rng.u32(160..=480),
        Workload::Crush => rng.u32(8..=16),
        _ => rng.u32(4..=16),
    };
    eighths as f32 / 8.0
}

/// The other end of a level path from `x`. Both ends of `reach` are included.
fn sideways(x: u32, reach: Range<u32>, workload: Workload, rng: &mut Rng) -> u32 {
    let distance = if workload == Workload::Fast { rng.u32(400..=1200) } else { rng.u32(64..=256) };
    let (left, right) = (distance.min(x - reach.start), distance.min(reach.end - x));
    if left > right || left == right && rng.bool() { x - left } else { x + right }
}

/// The height at the other end of an upright path.
fn lift(height: u32, workload: Workload, rng: &mut Rng) -> u32 {
    let [low, middle, high] = HEIGHTS;
    match workload {
        Workload::Crush => THICKNESS,
        // Clear of the ceiling and of anyone who stands below.
        Workload::Riders | Workload::Fast if height == high => low,
        Workload::Riders | Workload::Fast => high,
        // Some of these end too near the floor or the ceiling for a player to fit.
        _ if height == high || height == middle && rng.bool() => rng.u32(2 * THICKNESS..=low),
        _ => rng.u32(high..=HEADROOM + THICKNESS),
    }
}
