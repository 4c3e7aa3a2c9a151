//! Players, and crates.

use std::sync::Arc;

use fastrand::Rng;
use surefoot::{CrateDef, Rect, Shape, Tuning, Vec2};
use surefoot_scene::{Control, Player};

use super::Workload;
use super::level::{Corridor, HEADROOM, Level, TILE, distribute, slot};

/// In `riders`, one in this many is a bot like any other. The rest stand on their platforms.
const RIDERS_PER_BOT: usize = 20;

/// Adds `count` players: a quarter on `decks`, a quarter in the air, as many are at any later
/// time, and the rest on the floor.
pub(super) fn place(
    level: &mut Level,
    corridors: &[Corridor],
    decks: &[Rect],
    count: usize,
    workload: Workload,
    rng: &mut Rng,
) {
    let sprinters: Vec<_> = (20..=60u8).step_by(5).map(fast_tuning).collect();
    let mut players = Vec::with_capacity(count);
    // Solid players need room: one to a deck, with nobody in the air above it, and one to a tile.
    let (is_solid, mut last_deck) = (workload == Workload::Solid, None);
    for deck in decks.iter().filter(|_| is_solid) {
        let at = deck.position() - level.point(0, TILE);
        level.take([at.x as u32, at.y as u32, deck.w as u32, TILE]);
    }
    for (corridor, share) in distribute(corridors, count) {
        for index in 0..share {
            let number = players.len();
            let mut player = Player::bot(Vec2::ZERO, rng.u32(..).into());
            let is_idle =
                workload == Workload::Riders && !(number + 1).is_multiple_of(RIDERS_PER_BOT);
            let deck = decks.get((number as u64 * decks.len() as u64 / count as u64) as usize);
            player.position = match deck.filter(|_| !is_solid || deck != last_deck) {
                Some(deck) if is_idle || number.is_multiple_of(4) => {
                    last_deck = Some(deck);
                    let along = rng.u32(..=(deck.w - player.size.x) as u32);
                    deck.position() + Vec2::new(along as f32, -player.size.y)
                }
                _ => {
                    let lift = if number % 4 == 2 { rng.u32(1..HEADROOM / TILE) } else { 0 };
                    let heights = (lift..HEADROOM / TILE).chain(0..lift);
                    let [x, y] = free_tile(level, corridor, (index, share), heights, rng);
                    if is_solid {
                        level.take([x, y, TILE, TILE]);
                    }
                    level.point(x + rng.u32(..=TILE - player.size.x as u32), y)
                }
            };

            (player.respawn, player.solid) = (true, is_solid);
            match workload {
                Workload::Riders if is_idle => player.control = Control::default(),
                Workload::Fast => player.tuning = Some(sprinters[number % sprinters.len()].clone()),
                Workload::Slopes => player.shape = Shape::Capsule,
                _ => {}
            }
            players.push(player);
        }
    }
    level.scene.players = players;
}

/// Crates start on the floor, below anyone who starts on a platform.
pub(super) fn place_crates(level: &mut Level, corridors: &[Corridor], count: usize, rng: &mut Rng) {
    for (corridor, share) in distribute(corridors, count) {
        for index in 0..share {
            let [x, y] = free_tile(level, corridor, (index, share), 0..1, rng);
            let rect = level.take([x, y, TILE, TILE]);
            level.scene.crates.push(CrateDef::new(rect));
        }
    }
}

fn fast_tuning(speed: u8) -> Arc<Tuning> {
    let mut tuning = Tuning::classic();
    tuning.run_speed = speed.into();
    Arc::new(tuning)
}

/// The first free tile among `heights` above the floor, in the part of `corridor` that falls to
/// thing `index` of `count`, or else in the next column that has one.
fn free_tile(
    level: &Level,
    corridor: Corridor,
    (index, count): (u32, u32),
    heights: impl Iterator<Item = u32> + Clone,
    rng: &mut Rng,
) -> [u32; 2] {
    let Corridor { left, right, floor } = corridor;
    let own = slot(left..right, index, count);
    let start = rng.u32(own.start..own.end.max(own.start + 1)) / TILE * TILE;
    let columns = (start..right).chain(left..start).step_by(TILE as usize);
    columns
        .flat_map(|x| heights.clone().map(move |tiles| [x, floor - (tiles + 1) * TILE]))
        .find(|&[x, y]| level.is_free(x, y))
        .expect("no row of a corridor is ever full")
}
