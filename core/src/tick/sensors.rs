//! Who has entered and left which sensor.
//!
//! Blocks list every sensor that a player is in, or went right through. Comparing that with the
//! last tick's list gives the events, so adding, removing and teleporting give them too.

use super::events::player_id;
use super::workers::{Worker, Workers};
use crate::api::{Event, EventKind, Jobs, Key, ObstacleId, PlayerId, limits};
use crate::collide::{Candidates, CollisionFilter, Rules, overlaps, sweep};
use crate::lanes::Mask;
use crate::store::{Block, Obstacles, Players, RawEvent, Status, View};

/// The players that are in sensors, sorted.
pub(crate) type Occupants = Vec<(PlayerId, ObstacleId)>;

/// A sensor that a player met: its key, after a bit that is set if the player only crossed it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Visit(u32);

impl Visit {
    const CROSSED: u32 = 1 << 31;

    fn key(self) -> Key {
        Key::from_bits(self.0 & !Self::CROSSED)
    }

    fn is_inside(self) -> bool {
        self.0 & Self::CROSSED == 0
    }
}

/// Memory that ticks reuse.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// Each player's in turn.
    visits: Vec<Visit>,
    /// By a player's index: where its visits end.
    ends: Vec<usize>,
    occupants: Occupants,
}

/// Leaves each visit with some worker.
pub(super) fn sense(
    rules: &Rules,
    obstacles: &Obstacles,
    players: &mut Players,
    workers: &mut Workers,
    jobs: &dyn Jobs,
) {
    if !obstacles.terrain.pieces.sensor_grid.is_empty() {
        let view = &obstacles.view();
        workers.first().visits.reserve(players.len());
        workers.for_each_share(jobs, players, &|worker, share| {
            share.blocks.iter().for_each(|block| sense_block(rules, view, block, worker));
        });
    }
}

#[inline(always)]
fn sense_block(rules: &Rules, view: &View, block: &Block, worker: &mut Worker) {
    let Worker { cache, visits, raw_events, .. } = worker;
    let (body, alive) = (block.body().with_round_feet(), block.is(Status::ALIVE));
    let (from, motion) = (body.at(block.previous), block.position - block.previous);
    let filter = CollisionFilter::between_ticks(block.mask);
    let mut candidates = Candidates::new(rules, view, cache, filter);
    candidates.expect_only(&view.terrain.sensor_grid, from.bounds().swept(motion), alive);

    let first = visits.len();
    for hull in candidates.hulls() {
        let sensor = alive & hull.slot.word.is_some();
        let inside = overlaps(hull, &body, sensor);
        let crossed =
            sweep(hull, &from, motion, sensor & !inside).map_or(Mask::NONE, |contact| contact.hits);
        let mut words = hull.slot.key().words();
        words.assign(Visit::CROSSED, crossed);
        let lanes = (inside | crossed).lanes();
        visits.extend(lanes.map(|lane| (block.index.get(lane), Visit(words.get(lane)))));
    }
    if visits.len() - first > limits::SENSORS {
        drop_the_excess(visits, first, raw_events);
    }
}

/// Keeps the first visits of each player, from `first` on.
#[cold]
fn drop_the_excess(visits: &mut Vec<(u32, Visit)>, first: usize, raw_events: &mut Vec<RawEvent>) {
    let mut rest = visits.split_off(first);
    while let Some(&(player, _)) = rest.first() {
        let mut own: Vec<_> = rest.extract_if(.., |visit| visit.0 == player).collect();
        if own.len() > limits::SENSORS {
            own.select_nth_unstable_by_key(limits::SENSORS, |visit| visit.1);
            let event = RawEvent::about_obstacle(EventKind::LimitReached, Key::NONE, Key::NONE);
            raw_events.push(RawEvent { player, ..event });
        }
        visits.extend(own.iter().take(limits::SENSORS));
    }
}

/// Turns what `sense` found into events, and `before` into the new list of occupants.
pub(super) fn report(
    workers: &mut Workers,
    players: &Players,
    obstacles: &Obstacles,
    (before, scratch): (&mut Occupants, &mut Scratch),
    events: &mut Vec<Event>,
) {
    let mut report = |kind, (player, sensor)| {
        events.push(Event { kind, player: Some(player), obstacle: Some(sensor), other: None });
    };
    sort_by_player(workers, players, scratch);
    let Scratch { visits, ends, occupants: now } = scratch;
    now.clear();
    let (mut start, mut rest) = (0, &before[..]);
    for (index, &end) in ends.iter().enumerate() {
        let visits = &mut visits[std::mem::replace(&mut start, end)..end];
        if visits.is_empty() {
            continue;
        }
        let Some(player) = player_id(players, index as u32) else { continue };
        rest = &rest[rest.iter().take_while(|pair| pair.0 < player).count()..];
        let known = &rest[..rest.iter().take_while(|pair| pair.0 == player).count()];
        visits.sort_unstable();
        for (at, visit) in visits.iter().enumerate() {
            let Some(sensor) = obstacles.id(visit.key()) else { continue };
            let pair = (player, sensor);
            // Most are where they were, and so need no search.
            let is_new = known.get(at) != Some(&pair) && known.binary_search(&pair).is_err();
            if is_new {
                report(EventKind::Entered, pair);
            }
            if visit.is_inside() {
                now.push(pair);
            } else if is_new {
                report(EventKind::Left, pair);
            }
        }
    }
    let mut staying = now.iter().peekable();
    for pair in before.iter() {
        while staying.next_if(|&other| other != pair && other < pair).is_some() {}
        if staying.next_if_eq(&pair).is_none() {
            report(EventKind::Left, *pair);
        }
    }
    before.clone_from(now);
}

/// A counting sort, which takes the visits from the workers.
fn sort_by_player(workers: &mut Workers, players: &Players, scratch: &mut Scratch) {
    let Scratch { visits, ends, .. } = scratch;
    ends.clear();
    visits.reserve(workers.first().visits.capacity().saturating_sub(visits.len()));
    if workers.iter_mut().all(|worker| worker.visits.is_empty()) {
        return;
    }
    ends.resize(players.arena.entries.len(), 0);
    for worker in workers.iter_mut() {
        worker.visits.iter().for_each(|&(player, _)| ends[player as usize] += 1);
    }
    let mut total = 0;
    for start in ends.iter_mut() {
        total += std::mem::replace(start, total);
    }
    visits.resize(total, Visit::default());
    for (player, visit) in workers.iter_mut().flat_map(|worker| worker.visits.drain(..)) {
        visits[ends[player as usize]] = visit;
        ends[player as usize] += 1;
    }
}
