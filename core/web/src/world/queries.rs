//! Casts, overlaps and debug drawing.

use surefoot::{
    Cast, Closest, Collider, Filter, Hit, Neighbours, ObstacleId, PlayerId, Rect, Vec2,
};

use super::World;
use crate::arrays::PlayerIds;
use crate::results::{DebugShape, Seen};

// TypeScript looks up only the first name of a type in `Init`.
type Casts = Vec<Cast>;
type OptionalFilter = Option<Filter>;

methods! { World, |world|
    /// The first thing that a shape meets on its way.
    cast(cast: Cast; filter: Filter) -> Option<Hit> => world.cast(&cast, &filter)?;
    /// The first thing that a point meets on its way.
    castRay(origin: Vec2, motion: Vec2; filter: Filter) -> Option<Hit> =>
        world.cast(&Cast::ray(origin, motion), &filter)?;
    /// Many casts, with a result for each.
    castBatch(casts: Casts; filter: Filter) -> Vec<Option<Hit>> => {
        let mut hits = vec![None; casts.len()];
        world.cast_batch(&casts, &filter, &mut hits)?;
        hits
    };
    /// The nearest thing within a distance of a shape, or the one that it is deepest in.
    closest(collider: Collider, maxDistance: f32; filter: Filter) -> Option<Closest> =>
        world.closest(&collider, maxDistance, &filter)?;
    /// The obstacles that a shape overlaps.
    overlappingObstacles(collider: Collider; filter: Filter) -> Vec<ObstacleId> => {
        let mut found = Vec::new();
        world.overlapping_obstacles(&collider, &filter, &mut found)?;
        found
    };
    /// The living players that a shape overlaps: all, or those that a filter sees.
    overlappingPlayers(collider: Collider; filter: OptionalFilter) -> Vec<PlayerId> => {
        let mut found = Vec::new();
        world.overlapping_players_with(&collider, &filter.unwrap_or(Filter::PLAYERS), &mut found)?;
        found
    };
    /// The nearest position at which a player with this collider is inside nothing. The mask is all
    /// layers by default.
    nearestFreeSpot(collider: Collider, maxDistance: f32; mask: Option<u32>) -> Option<Vec2> =>
        world.nearest_free_spot(&collider, maxDistance, mask.unwrap_or(u32::MAX))?;
    /// For each of these players, what overlaps a box of size `view` about its centre.
    neighbours(ids: PlayerIds, view: Vec2; filter: Filter) -> Vec<Seen> => {
        let mut found = Neighbours::default();
        world.neighbours(&ids.0, view, &filter, &mut found)?;
        let seen = |at| Seen {
            players: found.players(at).into(),
            obstacles: found.obstacles(at).into(),
        };
        (0..found.len()).map(seen).collect()
    };
    /// The outlines of all that overlaps `view`, with the players' velocities and contacts.
    debugDraw(view: Rect) -> Vec<DebugShape> => {
        let mut shapes = Vec::new();
        world.debug_draw(view, |shape| shapes.push(shape.into()))?;
        shapes
    };
}
