//! Players' own moves, in a world in which some are solid.
//!
//! Each makes its usual move, and the players that it meets are obstacles to it. Those who are near each
//! other take turns (`order`), so each sees the others where they are by then. A rider first goes along
//! with the player under it (`riders`).
//!
//! Every player has a *reach*: a guess at the space that it will move in. Two whose reaches are apart
//! cannot affect each other, so they move side by side in lanes, or on the fast path. A move that leaves
//! its reach is dropped, and made again at the end, alone.

mod contested;
mod order;
mod riders;

pub(super) use contested::find_contested;

use super::fast_path::Surroundings;
use super::packing::Queue;
use super::players::{move_block, move_share};
use super::workers::{Worker, Workers};
use crate::api::{Buttons, Jobs, Key};
use crate::collide::{Candidates, CollisionFilter, Neighbourhood, Rules};
use crate::lanes::{
    Bounds, Lanes, Mask, Select, Vector, WIDTH, Words, prefetch, prefetch_later, set_bits,
};
use crate::moves::{TuningLanes, Tunings, material_under, presses};
use crate::store::{
    Block, Colliders, Keys, Move, MoveState, Obstacles, Place, Places, Players, Status, View,
};

/// In pixels. It bounds how many neighbours a fast player has.
const MAX_REACH: Lanes = Lanes::splat(128.0);

/// Memory that ticks reuse.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// For each block: the reaches, and the same for those whose reach touches nobody else's.
    reaches: Vec<Bounds>,
    lone_reaches: Vec<Bounds>,
    headings: Vec<Lanes>,
    order: order::Order,
    riders: riders::Riders,
    /// Those who move at the end, one at a time.
    late: Vec<Place>,
}

/// The parts of the world that these moves read and write.
struct Crowd<'a> {
    rules: &'a Rules,
    tunings: &'a Tunings,
    obstacles: &'a mut Obstacles,
    players: &'a mut Players,
    keeps_paths: bool,
}

/// Finds out whether any player is still solid.
pub(super) fn begin(players: &mut Players, Obstacles { colliders, crates, .. }: &mut Obstacles) {
    let has_solid = |block: &Block| block.is(Status::SOLID).any();
    if players.may_be_solid && !players.blocks.iter().any(has_solid) {
        players.may_be_solid = false;
        colliders.clear();
        for block in &mut players.blocks {
            block.support.update(block.support.is_player(), Keys::NONE);
        }
        let loads = crates.living_mut().filter(|(_, it)| it.support.is_player());
        loads.for_each(|(_, state)| state.support = Key::NONE);
    }
}

/// Makes players obstacles, where platforms and crates have left them.
pub(super) fn list(
    rules: &Rules,
    tunings: &Tunings,
    players: &Players,
    obstacles: &mut Obstacles,
    worker: &mut Worker,
    Scratch { reaches, headings, .. }: &mut Scratch,
) {
    if players.may_be_solid {
        worker.tunings.forget();
        let view = &obstacles.view();
        reaches.clear();
        headings.clear();
        for (block, state) in players.blocks.iter().zip(&players.move_states) {
            let conveyor = conveyor(rules, view, worker, block);
            let tuning = worker.tunings.get(tunings, block.tuning);
            reaches.push(reach(rules, (block, state), tuning, conveyor));
            headings.push(order::heading(block, state, conveyor));
        }
        let colliders = &mut obstacles.colliders;
        colliders.rebuild(players, &rules.config, |at| reaches[at]);
        colliders.overlaps.clear();
    }
}

#[inline(always)]
fn conveyor(rules: &Rules, view: &View, worker: &mut Worker, block: &Block) -> Lanes {
    let lanes = block.is(Status::ON_MATERIAL) & block.is(Status::ALIVE);
    if lanes.none() {
        return Lanes::ZERO;
    }
    let filter = CollisionFilter::of_players(block, block.previous);
    let candidates = &mut Candidates::new(rules, view, &mut worker.cache, filter);
    material_under(candidates, &block.body(), block.support, lanes).0
}

/// Results depend on it, so it is a function of each player's own state and ground alone.
#[inline(always)]
fn reach(
    rules: &Rules,
    (block, state): (&Block, &MoveState),
    tuning: &TuningLanes,
    conveyor: Lanes,
) -> Bounds {
    let command = state.command.only(block.is_driven());
    let dash = tuning.dash_speed.only(presses(block, Buttons::DASH) & tuning.has_moves);
    let mut run = block.velocity.x.abs().max(tuning.run_speed).max(dash).max(command.x.abs())
        + block.drift.abs()
        + conveyor.abs();
    run += run.only(block.support.is_player());
    let jump = tuning.jump_speed.only(presses(block, Buttons::JUMP));
    let slope = (run * rules.max_slope).only(block.is(Status::GROUNDED));
    let rise = (-block.velocity.y).max(jump).max(-command.y).max(slope) + rules.step_height;
    let fall = (block.velocity.y + tuning.gravity).max(command.y).max(slope) + rules.snap_distance;
    let margin = |x, y| Vector::new(x, y).map(|it| rules.ceil(it.min(MAX_REACH)) + rules.clearance);
    let standing = (state.standing_size - block.size).max(Vector::ZERO).only(block.is(Status::LOW));
    let sliding = tuning.slide_size.x.only(dash.is_positive() | block.is_in(Move::Slide));
    let nudge = tuning
        .corner_correction
        .only(tuning.has_moves & (rise.gt(rules.step_height + slope) | dash.is_positive()));
    let (bounds, side) = (block.bounds(), run + nudge + standing.x.max(sliding) * Lanes::HALF);
    Bounds {
        min: bounds.min - margin(side, rise + standing.y),
        max: bounds.max + margin(side, fall),
    }
}

pub(super) fn move_all(
    rules: &Rules,
    tunings: &Tunings,
    obstacles: &mut Obstacles,
    players: &mut Players,
    (workers, jobs): (&mut Workers, &dyn Jobs),
    scratch: &mut Scratch,
) {
    let crowd = &mut Crowd { rules, tunings, obstacles, players, keeps_paths: workers.keeps_paths };
    crowd.drop_lost_supports();
    scratch.riders.find(crowd);
    scratch.riders.lift(crowd, workers.first(), &mut scratch.reaches);
    scratch.order.find_neighbours(crowd, (&scratch.reaches, &scratch.headings), &scratch.riders);
    crowd.move_on_fast_path(workers, jobs, scratch);

    let Scratch { reaches, order, riders, late, .. } = scratch;
    let worker = workers.merged();
    late.reserve(crowd.players.len());
    order.begin(worker.contested.drain(..));
    while let Some(slots) = order.next_batch() {
        let queue = Queue::of_slots(slots.iter().map(|&slot| slot as usize).filter(|&slot| {
            let waits = riders.waits(Place::of_player(slot));
            if waits {
                riders.put_off(Place::of_player(slot), late);
            }
            !waits
        }));
        crowd.prefetch(order, reaches);
        crowd.confine(&queue, (reaches, order), &mut worker.cache.neighbourhood);
        let dropped = crowd.move_players(worker, riders, &queue);
        for (_, (at, home)) in queue.homes().filter(|&(lane, _)| dropped.get(lane)) {
            riders.put_off(Place::of_player(at * WIDTH + home), late);
        }
    }

    late.extend(riders.crates());
    late.sort_unstable_by_key(|&place| (riders.depth(place), crowd.key(place)));
    for place in late.drain(..) {
        if place.is_player() {
            crowd.move_players(worker, riders, &Queue::of_slots([place.index()].into_iter()));
        } else {
            riders.carry_crate(crowd, worker, place);
        }
    }
    riders.finish(crowd);
}

impl Crowd<'_> {
    fn key(&self, place: Place) -> Key {
        match place.is_player() {
            true => Key::player(
                self.players.blocks[place.index() / WIDTH].index.get(place.index() % WIDTH),
            ),
            false => self.obstacles.crates.table.records[place.index()].key(),
        }
    }

    /// A player that is another's support is its neighbour, so it is known which of them moves first.
    fn drop_lost_supports(&mut self) {
        let colliders = &self.obstacles.colliders;
        for (at, block) in self.players.blocks.iter_mut().enumerate() {
            for lane in block.support.is_player().lanes() {
                let (own, bounds) = (Place::of_player(at * WIDTH + lane), |it: Place| {
                    colliders.table.records[it.index()].bounds
                });
                let holds =
                    |theirs| colliders.meet(own, theirs) && bounds(own).touches(bounds(theirs));
                if !colliders.place_of(block.support.get(lane)).is_some_and(holds) {
                    block.support.set(lane, Key::NONE);
                }
            }
        }
    }

    /// Leaves the rest as contested.
    fn move_on_fast_path(&mut self, workers: &mut Workers, jobs: &dyn Jobs, scratch: &mut Scratch) {
        let Self { rules, tunings, keeps_paths, .. } = *self;
        let Scratch { reaches, lone_reaches, order, riders, .. } = scratch;
        lone_reaches.clear();
        lone_reaches.extend(reaches.iter().enumerate().map(|(at, &reach)| {
            (order.crowded(at) | riders.riding(at)).select(Bounds::EMPTY, reach)
        }));

        let (obstacles, count) = (&*self.obstacles, self.players.len());
        let world = &Surroundings {
            rules,
            obstacles,
            view: &obstacles.view(),
            are_pushed: true,
            keeps_paths,
        };
        workers.for_each_share(jobs, self.players, &|worker, mut share| {
            worker.tunings.forget();
            if keeps_paths {
                worker.expect_paths(count);
            }
            let first = share.first_slot;
            let list = |worker: &mut Worker, at: usize, block: &Block, done: u8| {
                let rest = set_bits(block.is(Status::ALIVE).bits() & !u32::from(done));
                worker
                    .contested
                    .extend(rest.map(|lane| Place::of_player(first + at * WIDTH + lane)));
            };
            if worker.log.is_some() {
                return share
                    .blocks
                    .iter()
                    .enumerate()
                    .for_each(|(at, block)| list(worker, at, block, 0));
            }
            let limits = &lone_reaches[first / WIDTH..];
            move_share(world, tunings, worker, (&mut share, limits), |worker, share, outcomes| {
                for (at, (block, outcome)) in share.blocks.iter().zip(outcomes).enumerate() {
                    outcome.report(block, &mut worker.raw_events);
                    list(worker, at, block, outcome.done);
                }
            });
        });
        for (at, block) in self.players.blocks.iter().enumerate() {
            self.obstacles.colliders.update_block(at, block);
        }
    }

    /// These moves mostly wait for memory. This fetches what the next two batches are likely to read.
    fn prefetch(&self, order: &order::Order, reaches: &[Bounds]) {
        let (mut upcoming, mut next) = (order.upcoming(), Bounds::default());
        for (lane, slot) in upcoming.by_ref().take(WIDTH).enumerate() {
            next.min.set(lane, reaches[slot / WIDTH].min.get(slot % WIDTH));
            next.max.set(lane, reaches[slot / WIDTH].max.get(slot % WIDTH));
            prefetch_later(&self.players.blocks[slot / WIDTH], 0);
            prefetch(&self.obstacles.colliders.table.records[slot]);
            order.prefetch(slot);
        }
        self.obstacles.terrain.pieces.grid.prefetch(&next, Mask::ALL);
        self.obstacles.platform_grid.prefetch(&next, Mask::ALL);
        upcoming.take(WIDTH).for_each(|slot| prefetch_later(&reaches[slot / WIDTH], 0));
    }

    /// Confines the next move of a queue to its reaches.
    fn confine(
        &self,
        queue: &Queue,
        (reaches, order): (&[Bounds], &order::Order),
        neighbourhood: &mut Neighbourhood,
    ) {
        let Neighbourhood { reach, has_left, rows, solid_layers } = neighbourhood;
        (*has_left, *solid_layers) = (Mask::NONE, Words::ZERO);
        let reach = reach.insert(Bounds::EMPTY);
        rows.clear();
        rows.reserve(2 * WIDTH);
        for (lane, (at, home)) in queue.homes() {
            let slot = at * WIDTH + home;
            reach.min.set(lane, reaches[at].min.get(home));
            reach.max.set(lane, reaches[at].max.get(home));
            solid_layers.set(lane, self.obstacles.colliders.solid_layers(Place::of_player(slot)));
            for (row, place) in order.neighbours_of(slot).enumerate() {
                rows.extend((row == rows.len()).then_some(Places::NONE));
                rows[row].set(lane, place);
            }
        }
    }

    /// Moves up to eight players. If they are confined, it returns the lanes that would leave their
    /// reaches, and have not moved.
    fn move_players(
        &mut self,
        worker: &mut Worker,
        riders: &riders::Riders,
        queue: &Queue,
    ) -> Mask {
        let Self { rules, tunings, keeps_paths, .. } = *self;
        let mut block = queue.pack(&self.players.blocks);
        let has_moves = worker.tunings.get(tunings, block.tuning).has_moves;
        let has_state =
            has_moves | block.is_in_any_move() | block.is_driven() | block.input.has_stick();
        let mut state = queue.pack_states(&self.players.move_states, has_state);

        let (obstacles, marks) = (&*self.obstacles, Marks::new(worker));
        let view = &obstacles.view().with_players();
        riders.carry_players((rules, view), worker, queue, &mut block);
        let world = &Surroundings { rules, obstacles, view, are_pushed: true, keeps_paths };
        move_block(world, tunings, worker, (&mut block, &mut state));
        let reach = worker.cache.neighbourhood.reach.take();
        let Neighbourhood { has_left, solid_layers, .. } = worker.cache.neighbourhood;

        let leaves = |reach: Bounds| {
            let stays = reach.contains(&block.bounds()) & !has_left;
            queue.lanes() & !(block.is(Status::ALIVE) & stays)
        };
        let dropped = reach.map_or(Mask::NONE, leaves);
        if dropped.any() {
            marks.forget(worker, |index| (dropped & block.index.eq(Words::splat(index))).any());
        }
        queue.unpack(&block, !dropped, &mut self.players.blocks);
        queue.unpack(&state, has_state & !dropped, &mut self.players.move_states);
        let (colliders, records) =
            (&mut self.obstacles.colliders, Colliders::records(&block, solid_layers));
        for (lane, (at, home)) in queue.homes().filter(|&(lane, _)| !dropped.get(lane)) {
            match reach {
                Some(_) => colliders.table.records[at * WIDTH + home] = records[lane],
                None => colliders.update(self.players, at * WIDTH + home, true),
            }
        }
        dropped
    }
}

/// How much a worker had recorded before a move.
struct Marks {
    events: usize,
    waypoints: usize,
    legs: usize,
    intents: usize,
}

impl Marks {
    fn new(Worker { raw_events, cache, .. }: &Worker) -> Self {
        let (legs, intents) =
            cache.trace.as_ref().map_or((0, 0), |it| (it.legs.len(), it.intents.len()));
        Self { events: raw_events.len(), waypoints: cache.waypoints.list.len(), legs, intents }
    }

    /// Takes out what it has since recorded of some players, by index.
    fn forget(
        &self,
        Worker { raw_events, cache, .. }: &mut Worker,
        is_dropped: impl Fn(u32) -> bool,
    ) {
        raw_events.extract_if(self.events.., |it| is_dropped(it.player)).count();
        cache.waypoints.list.extract_if(self.waypoints.., |it| is_dropped(it.player)).count();
        if let Some(trace) = &mut cache.trace {
            trace.legs.extract_if(self.legs.., |it| is_dropped(it.0.index() as u32)).count();
            trace.intents.extract_if(self.intents.., |it| is_dropped(it.0.index() as u32)).count();
        }
    }
}
