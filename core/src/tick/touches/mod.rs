//! Which players have touched others that they sense.
//!
//! For each layer that somebody senses, the players on it are put in a grid, and those who sense it
//! search that. So a pair that nobody senses is never looked at. Comparing the finds with the last
//! tick's touches gives the events.

mod meeting;

pub(crate) use meeting::Figure;
use meeting::{Meeting, meeting};

use super::paths::{Paths, straight};
use super::sensors::Visit;
use super::workers::{BLOCKS_PER_SHARE, Worker, Workers};
use crate::api::{Config, Event, EventKind, Jobs, Key, Side, limits};
use crate::lanes::{Bounds, Mask, Select, WIDTH, Words, set_bits};
use crate::store::{Grid, Place, Players, RawEvent, Status, Touch};

/// Two players, by index, who overlapped at some time in the tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Find {
    player: u32,
    other: u32,
    side: Side,
    lasts: bool,
}

/// Memory that ticks reuse.
#[derive(Debug)]
pub(super) struct Scratch {
    grid: Grid,
    /// For each block: all that it has covered.
    covered: Vec<Bounds>,
    finds: Vec<Find>,
    touches: Vec<Touch>,
}

impl Default for Scratch {
    fn default() -> Self {
        let (covered, finds, touches) = Default::default();
        Self { grid: Grid::new(&Config::default()), covered, finds, touches }
    }
}

/// What the search reads.
struct Crowd<'a> {
    players: &'a Players,
    paths: &'a Paths,
    /// Those whom sensors kill in this tick, by index.
    deaths: &'a [Visit],
}

pub(super) fn sense(
    config: &Config,
    (players, paths, deaths): (&mut Players, &Paths, &[Visit]),
    (workers, jobs): (&mut Workers, &dyn Jobs),
    Scratch { grid, covered, finds, .. }: &mut Scratch,
) {
    if !players.may_sense {
        return;
    }
    let (mut senses, mut layers) = (Words::ZERO, Words::ZERO);
    for state in &players.move_states {
        (senses, layers) = (senses | state.senses, layers | state.layers);
    }
    let [senses, layers] =
        [senses, layers].map(|words| (0..WIDTH).fold(0, |all, lane| all | words.get(lane)));
    players.may_sense = senses != 0;
    if senses & layers == 0 {
        return;
    }

    let (crowd, blocks) = (&Crowd { players, paths, deaths }, &players.blocks);
    covered.clear();
    covered.extend(blocks.iter().enumerate().map(|(at, block)| paths.covered(at, block)));
    finds.reserve(2 * players.len() + 16);
    workers.first().finds.reserve(2 * players.len() + 16);
    grid.adopt(config);
    for layer in set_bits(senses & layers).map(|number| 1 << number) {
        let listed = (0..blocks.len()).map(|at| {
            (covered[at], blocks[at].is(Status::ALIVE) & players.move_states[at].layers.has(layer))
        });
        let (mut extent, mut count) = (Bounds::EMPTY, 0);
        for (bounds, exist) in listed.clone() {
            extent.update(exist, extent.union(bounds));
            count += exist.count() as usize;
        }
        grid.rebuild_within(&extent, listed, (Place::of_player(0), count), jobs);

        let (grid, covered, shares) =
            (&*grid, &*covered, (0..blocks.len()).step_by(BLOCKS_PER_SHARE));
        workers.for_each(jobs, blocks.len() / BLOCKS_PER_SHARE, shares, &|worker, first| {
            for (at, covered) in covered.iter().enumerate().skip(first).take(BLOCKS_PER_SHARE) {
                crowd.search(grid, layer, (at, covered), worker);
            }
        });
        workers.iter_mut().for_each(|worker| finds.append(&mut worker.finds));
    }
    finds.sort_unstable_by_key(|find| u64::from(find.player) << 32 | u64::from(find.other));
    let raw_events = &mut workers.first().raw_events;
    keep_first(finds, 0, limits::TOUCHES, |player| {
        raw_events.push(RawEvent::new(player, EventKind::LimitReached, Key::NONE));
    });
}

/// Of the sorted finds from `first` on, keeps `most` for each player, and tells of those who had more.
fn keep_first(finds: &mut Vec<Find>, first: usize, most: usize, mut has_more: impl FnMut(u32)) {
    let (mut kept, mut player, mut count) = (first, u32::MAX, 0);
    for at in first..finds.len() {
        count = if finds[at].player == player { count + 1 } else { 1 };
        (player, finds[kept]) = (finds[at].player, finds[at]);
        kept += usize::from(count <= most);
        if count == most + 1 {
            has_more(player);
        }
    }
    finds.truncate(kept);
}

impl Crowd<'_> {
    /// For the players of one block who sense `layer`.
    #[inline(always)]
    fn search(
        &self,
        grid: &Grid,
        layer: u32,
        (at, covered): (usize, &Bounds),
        worker: &mut Worker,
    ) {
        let active: Mask = self.players.move_states[at].senses.has(layer);
        if active.none() {
            return;
        }
        let (finds, alive) = (&mut worker.finds, self.players.blocks[at].is(Status::ALIVE));
        let first = finds.len();
        grid.query_each(covered, active & alive, |lane, place| {
            finds.extend(self.find([at * WIDTH + lane, place.index()], layer));
        });
        if finds.len() - first > limits::TOUCHES {
            // One too many is kept, to show that the limit was passed.
            finds[first..].sort_unstable_by_key(|find| (find.player, find.other));
            keep_first(finds, first, limits::TOUCHES + 1, drop);
        }
    }

    /// A pair that shares several layers is found on the lowest.
    #[inline(never)]
    fn find(&self, slots: [usize; 2], layer: u32) -> Option<Find> {
        let [ours, theirs] = slots.map(|slot| &self.players.move_states[slot / WIDTH]);
        let shared = ours.senses.get(slots[0] % WIDTH) & theirs.layers.get(slots[1] % WIDTH);
        (slots[0] != slots[1] && shared & (layer - 1) == 0).then_some(())?;

        let homes = slots.map(|slot| (&self.players.blocks[slot / WIDTH], slot % WIDTH));
        let figures = homes.map(|(block, lane)| Figure::new(block, lane, block.previous.get(lane)));
        let figures =
            if self.players.meet(slots) { figures.map(Figure::in_contact) } else { figures };
        let chords = homes
            .map(|(block, lane)| straight(block.position.get(lane) - block.previous.get(lane)));
        let paths = [0, 1].map(|it| self.paths.bent(slots[it]).unwrap_or(&chords[it]));
        let Meeting { time, side, lasts } = meeting(figures, paths)?;

        let [player, other] = homes.map(|(block, lane)| block.index.get(lane));
        let death = |index: u32| {
            let at = self.deaths.binary_search_by_key(&index, |death| death.player);
            at.map_or(f32::INFINITY, |at| self.deaths[at].time)
        };
        let end = death(player).min(death(other));
        (time <= end).then_some(Find { player, other, side, lasts: lasts && end.is_infinite() })
    }
}

/// Turns what `sense` found into events, and `before` into the new list of touches.
pub(super) fn report(
    players: &Players,
    before: &mut Vec<Touch>,
    Scratch { finds, touches: now, .. }: &mut Scratch,
    events: &mut Vec<Event>,
) {
    let event = |kind, side, Touch { player, other }| Event {
        side,
        other_player: Some(other.id),
        other_player_tag: other.tag,
        ..player.event(kind)
    };
    now.clear();
    now.reserve(finds.capacity());
    let mut known = before.iter().copied().peekable();
    for find in finds.drain(..) {
        let Some((player, other)) = players.tagged(find.player).zip(players.tagged(find.other))
        else {
            continue;
        };
        let touch = Touch { player, other };
        while let Some(gone) = known.next_if(|it| it.ids() < touch.ids()) {
            events.push(event(EventKind::Parted, None, gone));
        }
        if known.next_if(|it| it.ids() == touch.ids()).is_none() {
            events.push(event(EventKind::Touched, Some(find.side), touch));
        }
        match find.lasts {
            true => now.push(touch),
            false => events.push(event(EventKind::Parted, None, touch)),
        }
    }
    events.extend(known.map(|gone| event(EventKind::Parted, None, gone)));
    std::mem::swap(before, now);
}
