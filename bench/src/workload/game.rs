//! Heroes, enemies, coins and spikes.

use fastrand::Rng;
use surefoot::{Outline, Surface, TileKind, TileRole};
use surefoot_scene::Tile;

use super::level::{Corridor, Level, TILE};

/// One player in this many is a hero.
const PLAYERS_PER_HERO: usize = 10;
/// The layer of the enemies.
const ENEMIES: u32 = 2;
/// The layer of the coins and spikes, which enemies do not meet.
const PICKUPS: u32 = 2;

/// Makes a game of a level whose players have been placed.
pub(super) fn furnish(level: &mut Level, corridors: &[Corridor], rng: &mut Rng) {
    let kind = |role, rect: [f32; 4]| {
        TileKind::shaped(Outline::from(rect), Surface::SOLID.with_layers(PICKUPS)).with_role(role)
    };
    level.tiles.legend = vec![
        ('^', kind(TileRole::Deadly, [0.0, 8.0, 16.0, 8.0])),
        ('o', kind(TileRole::Sensor, [4.0, 4.0, 8.0, 8.0]).with_tag(1)),
    ];
    let [spike, coin] = [0, 1].map(Tile::Legend);
    for &Corridor { left, right, floor } in corridors {
        let (mut column, floor) = (left / TILE, floor / TILE);
        while column + 24 < right / TILE {
            column += rng.u32(8..=20);
            let (tile, count, row) = match rng.u32(..6) {
                0 => (spike, 2, floor - 1),
                _ => (coin, 3, floor - rng.u32(1..=3)),
            };
            for column in column..column + count {
                let is_held = level.tiles.get(column as usize, floor as usize) == Tile::Solid;
                if is_held && level.is_free(column * TILE, row * TILE) {
                    level.fill(column..column + 1, row..row + 1, tile);
                }
            }
        }
    }
    for (number, player) in level.scene.players.iter_mut().enumerate() {
        if number % PLAYERS_PER_HERO == 1 {
            player.senses = ENEMIES;
        } else {
            (player.layers, player.mask) = (ENEMIES, !PICKUPS);
        }
    }
    // A hero who started in spikes would die on every other tick.
    for hero in level.scene.players.iter().filter(|player| player.senses != 0) {
        let at = (hero.position - level.tiles.origin) * (1.0 / TILE as f32);
        for row in at.y as usize..at.y as usize + 8 {
            for column in (at.x as usize).saturating_sub(1)..at.x as usize + 2 {
                if level.tiles.get(column, row) == spike {
                    level.tiles.set(column, row, Tile::Empty);
                }
            }
        }
    }
}
