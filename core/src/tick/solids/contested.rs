//! The players whom a platform may carry into another body, or whom the host has put into one.

use crate::api::ObstacleKind;
use crate::collide::Rules;
use crate::lanes::{Mask, WIDTH};
use crate::store::{Obstacles, Place, Players, Status};
use crate::tick::{bodies, carry};

/// For players who have been carried. It adds to `contested`.
pub(in crate::tick) fn find_contested(
    rules: &Rules,
    obstacles: &Obstacles,
    players: &Players,
    contested: &mut Vec<Place>,
    scratch: &mut bodies::Scratch,
) {
    let (colliders, grid) = (&obstacles.colliders, &*scratch.player_grid(players, &rules.config));
    for (at, block) in players.blocks.iter().enumerate() {
        let carried = block.is(Status::ALIVE) & !block.position.eq(block.previous);
        if carried.any() {
            let (way, solid) = (carry::way(rules, block), block.is(Status::SOLID));
            // The grid of solid players still has them where they began the tick.
            let near = grid.may_touch_more(&way, Mask::ALL, carried & solid)
                | obstacles.crate_grid.may_touch_more(&way, Mask::NONE, carried & solid)
                | colliders.solid_grid.may_touch_more(&way, Mask::NONE, carried & !solid);
            contested.extend(near.lanes().map(|lane| Place::of_player(at * WIDTH + lane)));
        }
    }
    let crates = obstacles.edited.iter().filter(|key| key.is(ObstacleKind::Crate));
    let crates = crates
        .map(|key| obstacles.crates.table.records[key.index()])
        .filter(|it| it.key().is_some());
    for region in colliders.overlaps.iter().copied().chain(crates.map(|it| it.before())) {
        grid.query(region, |place| contested.push(place));
    }
    contested.sort_unstable();
    contested.dedup();
}
