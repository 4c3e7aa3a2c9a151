//! Questions about a world.

use std::mem::MaybeUninit;

use surefoot::{Cast, Closest, Filter, Hit};

use crate::memory::{self, Definition, Room, put, required};
use crate::status::{Result, SfStatus};
use crate::tiles::SfTileCell;
use crate::values::{SfBool, SfCollider, SfObstacleId, SfPlayerId, SfVec2};
use crate::world::{SfWorld, inspect};

/// What a query sees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SfFilter {
    /// Set by `sf_filter_init`.
    pub struct_size: u32,
    /// Only obstacles whose `layers` share a bit with this.
    pub mask: u32,
    /// Solids and tiles.
    pub terrain: SfBool,
    /// Platforms.
    pub platforms: SfBool,
    /// Crates.
    pub crates: SfBool,
    /// Those of the above that are one-way. A cast hits only their upward faces, from outside,
    /// and likewise the tops of ladders.
    pub one_ways: SfBool,
    /// Ladders and sensors, as if they were solid. Default false.
    pub zones: SfBool,
    /// One obstacle to leave out, or 0.
    pub ignore: SfObstacleId,
    /// The living players whose `layers` share a bit with this. Default 0, for none.
    pub players: u32,
    /// 0.
    pub reserved: u32,
    /// One player to leave out, such as the one who shoots; or 0.
    pub ignore_player: SfPlayerId,
}

// SAFETY: it starts with its size, is all numbers, and ends in its widest.
unsafe impl Definition for SfFilter {}

impl Default for SfFilter {
    fn default() -> Self {
        let filter = Filter::default();
        Self {
            struct_size: 0,
            mask: filter.mask,
            terrain: filter.terrain.into(),
            platforms: filter.platforms.into(),
            crates: filter.crates.into(),
            one_ways: filter.one_ways.into(),
            zones: filter.zones.into(),
            ignore: filter.ignore.into(),
            players: filter.players,
            reserved: 0,
            ignore_player: filter.ignore_player.into(),
        }
    }
}

impl SfFilter {
    pub(crate) fn to_rust(self) -> Result<Filter> {
        memory::check_unset("filter", &[self.reserved])?;
        let mut filter = Filter::default();
        filter.mask = self.mask;
        filter.terrain = self.terrain != 0;
        filter.platforms = self.platforms != 0;
        filter.crates = self.crates != 0;
        filter.one_ways = self.one_ways != 0;
        filter.zones = self.zones != 0;
        filter.ignore = (self.ignore.bits != 0).then(|| self.ignore.into());
        filter.players = self.players;
        filter.ignore_player = (self.ignore_player.bits != 0).then(|| self.ignore_player.into());
        Ok(filter)
    }
}

/// A shape moved along a straight line. With an empty box, it is a ray.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfCast {
    /// The shape, where it starts.
    pub collider: SfCollider,
    /// The whole of its motion.
    pub motion: SfVec2,
}

/// The first thing that a cast meets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfHit {
    /// The share of the motion done, from 0 to 1. It is 0 for a cast that starts inside.
    pub time: f32,
    /// Where the two touch.
    pub point: SfVec2,
    /// Of length 1, out of the obstacle.
    pub normal: SfVec2,
    /// The obstacle that was hit, or 0. If nothing was, every field is 0.
    pub obstacle: SfObstacleId,
    /// The player that was hit, or 0. Only a filter with `players` gives one.
    pub player: SfPlayerId,
    /// Which tile, if a tile map was hit.
    pub tile: SfTileCell,
}

impl From<Hit> for SfHit {
    fn from(Hit { obstacle, player, time, point, normal, tile, .. }: Hit) -> Self {
        Self {
            time,
            point: point.into(),
            normal: normal.into(),
            obstacle: obstacle.into(),
            player: player.into(),
            tile: tile.into(),
        }
    }
}

/// How a shape lies to an obstacle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfClosest {
    /// The gap between them; or, negative, the depth of their overlap.
    pub distance: f32,
    /// Of length 1, out of the obstacle. Moving the shape `-distance` along it makes them touch.
    pub normal: SfVec2,
    /// The point of the shape that is nearest the obstacle, or deepest in it.
    pub on_shape: SfVec2,
    /// The matching point of the obstacle.
    pub on_obstacle: SfVec2,
    /// The obstacle, or 0. If nothing is near enough, every field is 0.
    pub obstacle: SfObstacleId,
    /// The player, or 0. Only a filter with `players` gives one.
    pub player: SfPlayerId,
}

impl From<Closest> for SfClosest {
    fn from(closest: Closest) -> Self {
        Self {
            distance: closest.distance,
            normal: closest.normal.into(),
            on_shape: closest.on_shape.into(),
            on_obstacle: closest.on_obstacle.into(),
            obstacle: closest.obstacle.into(),
            player: closest.player.into(),
        }
    }
}

fn shape(collider: Option<&SfCollider>) -> Result<surefoot::Collider> {
    required("collider", collider)?.to_rust()
}

/// All that a player would meet. Without `one_ways`, it is what nobody may be inside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_filter_init(out: *mut SfFilter, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// The first thing that a ray or shape meets. Sliding along a surface or leaving it is no hit.
///
/// Queries are not snapped to the grid, and a capsule in one is round at both ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_cast(
    world: Option<&SfWorld>,
    cast: *const SfCast,
    filter: *const SfFilter,
    out: *mut SfHit,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { sf_cast_batch(world, cast, 1, filter, out, size) }
}

/// Writes the result of each of `count` casts to the same index of `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_cast_batch(
    world: Option<&SfWorld>,
    casts: *const SfCast,
    count: usize,
    filter: *const SfFilter,
    out: *mut SfHit,
    size: usize,
) -> SfStatus {
    /// The engine's casts have no fixed layout, so they are converted on the stack, in batches.
    const BATCH: usize = 16;
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe {
        let filter = memory::read("filter", filter)?.to_rust()?;
        let mut room = Room::new(out, size, count)?;
        let (mut batch, mut hits) = ([Cast::ray([0.0; 2], [0.0; 2]); BATCH], [None; BATCH]);
        for (casts, first) in
            memory::slice("cast", casts, count)?.chunks(BATCH).zip((0..).step_by(BATCH))
        {
            for (ours, theirs) in batch.iter_mut().zip(casts) {
                *ours = Cast::new(theirs.collider.to_rust()?, theirs.motion);
            }
            let hits = &mut hits[..casts.len()];
            world.cast_batch(&batch[..casts.len()], &filter, hits)?;
            for (hit, index) in hits.iter().zip(first..) {
                room.put(index, hit.map(SfHit::from).unwrap_or_default());
            }
        }
        Ok(())
    })
}

/// The nearest thing within `max_distance` of a shape; or, if the shape is inside any, the one
/// that it is deepest in, with the shortest way out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_closest(
    world: Option<&SfWorld>,
    collider: Option<&SfCollider>,
    max_distance: f32,
    filter: *const SfFilter,
    out: *mut SfClosest,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe {
        let filter = memory::read("filter", filter)?.to_rust()?;
        let closest = world.closest(&shape(collider)?, max_distance, &filter)?;
        memory::write(closest.map(SfClosest::from).unwrap_or_default(), out, size)
    })
}

/// Lists the obstacles that a shape overlaps, by kind and index. It allocates if there are any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_overlapping_obstacles(
    world: Option<&SfWorld>,
    collider: Option<&SfCollider>,
    filter: *const SfFilter,
    out: *mut SfObstacleId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe {
        let (filter, mut found) = (memory::read("filter", filter)?.to_rust()?, Vec::new());
        world.overlapping_obstacles(&shape(collider)?, &filter, &mut found)?;
        Room::fixed(out, capacity)?.list(found, count)
    })
}

/// Lists the living players, on any layer, that a shape overlaps, by index. It allocates if there
/// are any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_overlapping_players(
    world: Option<&SfWorld>,
    collider: Option<&SfCollider>,
    out: *mut SfPlayerId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    inspect(world, |world| {
        let mut found = Vec::new();
        world.overlapping_players(&shape(collider)?, &mut found)?;
        // SAFETY: the crate's contract.
        unsafe { Room::fixed(out, capacity) }?.list(found, count)
    })
}

/// The same for only the players that `filter` sees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_overlapping_players_with(
    world: Option<&SfWorld>,
    collider: Option<&SfCollider>,
    filter: *const SfFilter,
    out: *mut SfPlayerId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe {
        let (filter, mut found) = (memory::read("filter", filter)?.to_rust()?, Vec::new());
        world.overlapping_players_with(&shape(collider)?, &filter, &mut found)?;
        Room::fixed(out, capacity)?.list(found, count)
    })
}

/// The nearest position, within `max_distance`, at which a player with this collider and mask can
/// be added. Among polygons it is a near one, not always the nearest. `found` says if there is one;
/// in a maze of hundreds of obstacles, the search may give up.
#[unsafe(no_mangle)]
pub extern "C" fn sf_nearest_free_spot(
    world: Option<&SfWorld>,
    collider: Option<&SfCollider>,
    max_distance: f32,
    mask: u32,
    out: Option<&mut MaybeUninit<SfVec2>>,
    found: Option<&mut MaybeUninit<SfBool>>,
) -> SfStatus {
    inspect(world, |world| {
        let spot = world.nearest_free_spot(&shape(collider)?, max_distance, mask)?;
        put("out", out, spot.unwrap_or_default())?;
        put("found", found, spot.is_some())
    })
}
