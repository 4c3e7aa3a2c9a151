//! Players' pushes on crates: gathered at the end of one tick, and passed along rows in the next.

use crate::api::{EventKind, ObstacleKind};
use crate::collide::{Body, CandidateCache, Candidates, CollisionFilter, Pushers, Rules};
use crate::lanes::{Lanes, Mask, Words};
use crate::moves::{TuningCache, Tunings, push_speed};
use crate::store::{Aabb, Crates, Keys, Obstacles, Place, Players, RawEvent, Status};
use crate::tick::workers::Worker;

/// Keeps this tick's pushes for the next. Like ones do not add up: the fastest each way counts.
pub(in crate::tick) fn record_pushes(
    rules: &Rules,
    raw_events: &[RawEvent],
    players: &Players,
    tunings: &Tunings,
    crates: &mut Crates,
) {
    if crates.arena.len() == 0 {
        return;
    }
    let mut cache = TuningCache::default();
    let is_push = |raw: &&RawEvent| {
        raw.kind == EventKind::PushedCrate && raw.obstacle.is(ObstacleKind::Crate)
    };
    for raw in raw_events.iter().filter(is_push) {
        let (block, lane) = players.locate(raw.player as usize);
        let (block, move_state) = (&players.blocks[block], &players.move_states[block]);
        let tuning = cache.get(tunings, block.tuning);
        let speed = push_speed(rules, block, move_state, tuning).get(lane);
        let side = usize::from(!block.is(Status::FACES_LEFT).get(lane));
        let push = &mut crates.arena[raw.obstacle.index()].pushes[side];
        *push = push.max(speed);
    }
}

/// A push goes on through every crate that is flush with the pushed one, and too high to step onto.
/// Where there is none, it goes on to the crate that it has been pushing up or down a slope.
pub(super) fn spread(rules: &Rules, obstacles: &mut Obstacles, worker: &mut Worker) {
    let Worker { contested: stack, cache, .. } = worker;
    for (index, state) in obstacles.crates.living_mut().filter(|(_, it)| it.pushes != [0.0; 2]) {
        state.pushes = [(-state.push()).max(0.0), state.push().max(0.0)];
        stack.push(Place::of_crate(index));
    }
    if !stack.is_empty() {
        // The host may have set crates' states since this was last measured.
        measure_pushed(&mut obstacles.crates);
    }
    while let Some(place) = stack.pop() {
        let Obstacles { crates: Crates { arena, table, widest_pushed, .. }, crate_grid, .. } =
            obstacles;
        let (ours, pushes) = (table.records[place.index()].bounds, arena[place.index()].pushes);
        let (mut is_last, mut is_beside) = (pushes.map(|push| push > 0.0), [false; 2]);
        let rise = rules.rise_over(Lanes::splat(widest_pushed.max(ours.size().x))).get(0);
        crate_grid.query(
            Aabb { top: ours.top - rise, bottom: ours.bottom + rise, ..ours },
            |other| {
                let theirs = table.records[other.index()].bounds;
                let is_level =
                    theirs.top < ours.bottom - rules.config.step_height && theirs.bottom > ours.top;
                let side = [theirs.right == ours.left, theirs.left == ours.right]
                    .iter()
                    .position(|&it| it);
                side.into_iter().for_each(|side| is_beside[side] = true);
                if let Some(side) = side.filter(|_| is_level) {
                    is_last[side] = false;
                    pass_on(&mut arena[other.index()].pushes[side], pushes[side], other, stack);
                }
            },
        );
        for side in (0..2).filter(|&side| is_last[side] && is_beside[side]) {
            if let Some(other) = next_on_slope(rules, obstacles, place.index(), side, cache) {
                let push = &mut obstacles.crates.arena[other].pushes[side];
                pass_on(push, pushes[side], Place::of_crate(other), stack);
            }
        }
    }
}

fn pass_on(push: &mut f32, speed: f32, to: Place, stack: &mut Vec<Place>) {
    if *push < speed {
        *push = speed;
        stack.push(to);
    }
}

fn next_on_slope(
    rules: &Rules,
    obstacles: &Obstacles,
    index: usize,
    side: usize,
    cache: &mut CandidateCache,
) -> Option<usize> {
    let (record, state) = (&obstacles.crates.table.records[index], &obstacles.crates.arena[index]);
    let filter = CollisionFilter::of_crates(
        Words::splat(state.mask),
        Keys::splat(record.key()),
        record.bounds.splat(),
    );
    let pushers = Pushers {
        body: Body::of_bounds(&record.bounds.splat()),
        support: Keys::splat(state.support),
        leftward: Mask::splat(side == 0),
    };
    let (view, active) = (obstacles.view(), Mask::first(usize::from(state.was_pushed[side])));
    let ahead =
        Candidates::new(rules, &view, cache, filter).crate_ahead(&pushers, Lanes::ZERO, active);
    Some(ahead.key.get(0)).filter(|key| key.is_some()).map(|key| key.index())
}

/// The crates have made this tick's move.
pub(super) fn use_up(crates: &mut Crates) {
    for (_, state) in crates.living_mut() {
        state.was_pushed = std::mem::take(&mut state.pushes).map(|push| push > 0.0);
    }
    measure_pushed(crates);
}

fn measure_pushed(crates: &mut Crates) {
    let pushed = crates.arena.iter().filter(|(.., state)| state.was_pushed != [false; 2]);
    let widths = pushed.map(|(index, ..)| crates.table.records[index].bounds.size().x);
    crates.widest_pushed = widths.fold(0.0, f32::max);
}
