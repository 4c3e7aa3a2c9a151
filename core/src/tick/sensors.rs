//! Which sensors each player has met along its path, and whom they kill.

use super::paths::Paths;
use super::workers::{Worker, Workers};
use crate::api::{EventKind, Jobs, Key, ObstacleKind, limits};
use crate::collide::{Candidates, CollisionFilter, Hull, Rules, overlaps, sweep};
use crate::lanes::{Lanes, Mask, Select, Vector, WIDTH};
use crate::store::{Block, Flags, Grid, Obstacles, Players, RawEvent, Status, View};

/// A sensor, or one sensor tile, that a player was in at some time in the tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    /// Its index.
    pub player: u32,
    pub sensor: Key,
    /// Counted along the rows of its map.
    pub tile: u32,
    /// When it began; and the width and height that the two shared then, added up.
    pub time: f32,
    pub overlap: f32,
    /// It lasts to the end of the tick.
    pub lasts: bool,
    kills: bool,
}

impl Visit {
    pub const NONE: Self = Self {
        player: 0,
        sensor: Key::NONE,
        tile: 0,
        time: 0.0,
        overlap: 0.0,
        lasts: false,
        kills: false,
    };
}

/// Leaves each visit with some worker. Those that kill are also put in `deaths`, by player.
pub(super) fn sense(
    rules: &Rules,
    obstacles: &Obstacles,
    (players, paths): (&mut Players, &Paths),
    (workers, jobs): (&mut Workers, &dyn Jobs),
    deaths: &mut Vec<Visit>,
) {
    if !obstacles.has_sensors() {
        return;
    }
    let view = &obstacles.view();
    workers.first().visits.reserve(2 * players.len() + 16);
    deaths.reserve(players.len());
    workers.for_each_share(jobs, players, &|worker, share| {
        for (at, block) in (share.first_slot / WIDTH..).zip(&*share.blocks) {
            sense_block(rules, (view, &obstacles.sensor_grid), paths, (at, block), worker);
        }
    });
    for worker in workers.iter_mut() {
        deaths.extend(worker.visits.iter().filter(|visit| visit.kills));
    }
    deaths.sort_unstable_by_key(|visit| visit.player);
}

#[inline(always)]
fn sense_block(
    rules: &Rules,
    (view, moving): (&View, &Grid),
    paths: &Paths,
    (at, block): (usize, &Block),
    worker: &mut Worker,
) {
    let Worker { cache, visits, raw_events, .. } = worker;
    let (body, alive) = (block.body().with_round_feet(), block.is(Status::ALIVE));
    let filter = CollisionFilter::by_mask(block.mask);
    let mut candidates = Candidates::new(rules, view, cache, filter);
    let covered = paths.covered(at, block);
    for grid in [&view.terrain.sensor_grid, moving] {
        candidates.expect_only(grid, covered, alive);
    }

    let (first, mut dying) = (visits.len(), Mask::NONE);
    for hull in candidates.hulls() {
        let (slot, sensor) = (hull.slot, alive & hull.slot.word.is_some());
        let inside = overlaps(hull, &body, sensor);
        let (met, time, place) = first_meeting(hull, paths, (at, block), sensor);
        let (time, place) = (met.select(time, Lanes::ONE), met.select(place, block.position));
        let shared = (place + block.size).min(slot.bounds.max) - place.max(slot.bounds.min);
        let (overlap, kills) = (shared.x + shared.y, slot.word.has(Flags::DEADLY));
        dying |= (met | inside) & kills;
        visits.extend((met | inside).lanes().map(|lane| {
            let sensor = slot.key().get(lane);
            let is_tile = sensor.is(ObstacleKind::Tiles);
            Visit {
                player: block.index.get(lane),
                sensor,
                tile: if is_tile { view.detail(slot.places.get(lane)).tile } else { 0 },
                time: time.get(lane),
                overlap: overlap.get(lane),
                lasts: inside.get(lane),
                kills: kills.get(lane),
            }
        }));
    }
    for lane in dying.lanes() {
        end_at_death(visits, first, block.index.get(lane));
    }
    if visits.len() - first > limits::SENSORS {
        drop_the_excess(visits, first, raw_events);
    }
}

/// The lanes whose paths meet a sensor, when they first do, and where the body is then.
#[inline(always)]
fn first_meeting(
    hull: Hull,
    paths: &Paths,
    (at, block): (usize, &Block),
    active: Mask,
) -> (Mask, Lanes, Vector) {
    let (body, mut place) = (block.body().with_round_feet(), block.previous);
    // Places are as a sensor that moves sees them, from where it ends.
    let moved = hull.slot.moved;
    place += moved;
    let (mut met, mut time) = (overlaps(hull, &body.at(place), active), Lanes::ZERO);
    for mut leg in paths.legs(at, block) {
        let [before, after] = leg.times.map(|time| moved * (Lanes::ONE - time));
        (leg.from, leg.to) = (leg.from + before, leg.to + after);
        let (open, motion) = (active & leg.lanes & !met, leg.to - leg.from);
        if open.none() {
            break;
        }
        if let Some(hit) = sweep(hull, &body.at(leg.from), motion, open) {
            let [start, end] = leg.times;
            time.update(hit.hits, start + (end - start) * hit.time);
            // On a grid, so that the place is the same anywhere in the world.
            let done = (motion * hit.time.only(hit.hits)).map(|it| (it * GRAIN).round() / GRAIN);
            place.update(hit.hits, leg.from + done);
            met |= hit.hits;
        }
    }
    (met, time, place)
}

/// Parts of a pixel that `f32` holds exactly in every world's range.
const GRAIN: Lanes = Lanes::splat(16.0);

/// Of a player's visits from `first` on, only the earliest deadly one kills, and no later one happens.
#[inline(never)]
fn end_at_death(visits: &mut Vec<Visit>, first: usize, player: u32) {
    let deadly = visits[first..].iter().filter(|it| it.player == player && it.kills);
    let rank = |it: &Visit| (it.time, -it.overlap, it.sensor, it.tile);
    let Some(&death) = deadly.reduce(|a, b| if rank(b) < rank(a) { b } else { a }) else { return };
    for at in (first..visits.len()).rev() {
        let visit = &mut visits[at];
        if visit.player == player {
            (visit.lasts, visit.kills) = (false, rank(visit) == rank(&death));
            if visit.time > death.time {
                visits.swap_remove(at);
            }
        }
    }
}

/// Keeps the first visits of each player, from `first` on, and any that kills.
#[cold]
fn drop_the_excess(visits: &mut Vec<Visit>, first: usize, raw_events: &mut Vec<RawEvent>) {
    let mut rest = visits.split_off(first);
    while let Some(&Visit { player, .. }) = rest.first() {
        let mut own: Vec<_> = rest.extract_if(.., |visit| visit.player == player).collect();
        if own.len() > limits::SENSORS {
            own.select_nth_unstable_by_key(limits::SENSORS, |it| (!it.kills, it.sensor, it.tile));
            raw_events.push(RawEvent::new(player, EventKind::LimitReached, Key::NONE));
        }
        visits.extend(own.iter().take(limits::SENSORS));
    }
}

/// Calls `found` with the key and tile of each sensor that one living player overlaps now.
pub(crate) fn for_each_sensor_on(
    (rules, obstacles): (&Rules, &Obstacles),
    (block, lane): (&Block, usize),
    mut found: impl FnMut(Key, u32),
) {
    let (view, cache) = (obstacles.view(), &mut Default::default());
    let active = Mask::from_bits(1 << lane) & block.is(Status::ALIVE);
    let filter = CollisionFilter::by_mask(block.mask);
    let mut candidates = Candidates::new(rules, &view, cache, filter);
    for grid in [&view.terrain.sensor_grid, &obstacles.sensor_grid] {
        candidates.expect_only(grid, block.bounds(), active);
    }
    for hull in candidates.hulls() {
        if overlaps(hull, &block.body().with_round_feet(), active & hull.slot.word.is_some()).any()
        {
            found(hull.slot.key().get(lane), view.detail(hull.slot.places.get(lane)).tile);
        }
    }
}
