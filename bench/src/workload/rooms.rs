//! The workload `dense`: a square of closed rooms, each with one platform and its share of the players.

use fastrand::Rng;
use surefoot::{Motion, PathMode, PlatformDef, Rect, Vec2};
use surefoot_scene::{Player, Scene, Tile, Tiles};

use super::level::TILE;

/// The side of a room, in tiles. Its first row and column are its ceiling and its left wall.
const ROOM: usize = 6;

/// Where a platform starts in its room, and where it goes: sideways or up, in turn. Each ends with
/// room for a player beside it or under it, and a jump reaches it.
const DECK: Rect = Rect::new(28.0, 68.0, 24.0, 8.0);
const ENDS: [Vec2; 2] = [Vec2::new(60.0, 68.0), Vec2::new(28.0, 36.0)];

pub(super) fn scene(players: usize, platforms: usize, rng: &mut Rng) -> Scene {
    let rooms = platforms.max(1);
    let columns = (rooms as f64).sqrt().ceil() as usize;
    let size = [columns, rooms.div_ceil(columns)].map(|rooms| rooms * ROOM + 1);
    let mut tiles = Tiles::new([TILE as f32; 2], size[0], size[1]);
    let origin = Vec2::from(size.map(|tiles| (tiles / 2) as f32)) * -(TILE as f32);
    tiles.origin = origin;
    for (column, row) in (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| (column, row)))
    {
        if column % ROOM == 0 || row % ROOM == 0 {
            tiles.set(column, row, Tile::Solid);
        }
    }

    let mut scene = Scene::default();
    scene.tiles = Some(tiles);
    while scene.config.range() <= 2.0 * TILE as f32 - origin.x {
        scene.config.subpixel_bits -= 1;
    }
    let corner = |room: usize| {
        origin
            + Vec2::new((room % columns) as f32, (room / columns) as f32)
                * (ROOM as f32 * TILE as f32)
    };
    for room in 0..platforms {
        let speed = rng.u32(4..=16) as f32 / 8.0;
        let motion = Motion::path([corner(room) + ENDS[room % 2]], speed, PathMode::PingPong);
        scene
            .platforms
            .push(PlatformDef::new(DECK.at(corner(room) + DECK.position()), motion).into());
    }
    for number in 0..players {
        let room = (number as u64 * rooms as u64 / players as u64) as usize;
        // A quarter start on the platform, and the rest on the floor.
        let [x, y] = if number % 4 == 0 { [rng.u32(28..=44), 52] } else { [rng.u32(16..=88), 80] };
        let mut player =
            Player::bot(corner(room) + Vec2::new(x as f32, y as f32), rng.u32(..).into());
        player.respawn = true;
        scene.players.push(player);
    }
    scene
}
