//! The players whom a platform may carry into another body, or whom the host has put into one.

use crate::api::ObstacleKind;
use crate::collide::Rules;
use crate::lanes::{Mask, WIDTH};
use crate::store::{Aabb, Obstacles, Place, Players, Status};
use crate::tick::carry;
use crate::tick::player_search::PlayerSearch;

/// For players who have been carried. It adds to `contested`.
pub(in crate::tick) fn find_contested(
    rules: &Rules,
    obstacles: &Obstacles,
    players: &Players,
    contested: &mut Vec<Place>,
    search: &mut PlayerSearch,
) {
    let world = (players, &obstacles.colliders);
    search.prepare(world, &rules.config);
    let carry = |slot: usize| {
        let block = &players.blocks[slot / WIDTH];
        block.position.get(slot % WIDTH) - block.previous.get(slot % WIDTH)
    };
    for (at, block) in players.blocks.iter().enumerate() {
        let carried = block.is(Status::ALIVE) & !block.position.eq(block.previous);
        if carried.none() {
            continue;
        }
        let (way, solid) = (carry::way(rules, block), block.is(Status::SOLID));
        // One who is carried out of the world must be gone before the others move.
        let near = obstacles.crate_grid.may_touch_more(&way, Mask::NONE, carried & solid)
            | block.body().is_outside(rules.range);
        for lane in carried.lanes() {
            let (slot, mut is_near) = (at * WIDTH + lane, near.get(lane));
            search.query(world, Aabb::of(&way, lane), solid.get(lane), |other| {
                is_near |= carry(other.index()) != carry(slot);
            });
            contested.extend(is_near.then_some(Place::of_player(slot)));
        }
    }
    let crates = obstacles.edited.iter().filter(|key| key.is(ObstacleKind::Crate));
    let crates = crates
        .map(|key| obstacles.crates.table.records[key.index()])
        .filter(|it| it.key().is_some());
    for region in world.1.overlaps.iter().copied().chain(crates.map(|it| it.before())) {
        search.query(world, region, true, |place| contested.push(place));
    }
    contested.sort_unstable();
    contested.dedup();
}
