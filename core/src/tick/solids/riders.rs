//! The bodies that stand on solid players, directly or through others.
//!
//! A player stops at its riders as at anything else. So before anyone moves, they are lifted by as much
//! as it is about to rise. Once it has moved, each goes the rest of the way. All of that is swept, so a
//! wall scrapes a rider off, and a ceiling stops the whole stack.

use super::{Crowd, Marks};
use crate::api::{EventKind, Key, LegKind, ObstacleKind, Vec2, limits};
use crate::collide::{Body, Candidates, CollisionFilter, Rules, SlideOptions};
use crate::lanes::{Bounds, Lanes, Mask, Vector, WIDTH, Words};
use crate::store::{Aabb, Block, Keys, Place, Places, RawEvent, Record, Status, View};
use crate::tick::fast_path::Surroundings;
use crate::tick::packing::Queue;
use crate::tick::players::move_block;
use crate::tick::workers::Worker;

#[derive(Clone, Copy, Debug)]
struct Rider {
    key: Key,
    place: Place,
    carrier: Place,
    /// Where the two were before any player moved.
    bounds: Aabb,
    carrier_bounds: Aabb,
    /// How many bodies are under it.
    depth: u32,
    lift: f32,
}

/// What is known of a body that rides or is ridden.
#[derive(Clone, Copy, Debug, Default)]
struct Role {
    /// Its index among the riders.
    rider: Option<u32>,
    is_carrier: bool,
    /// How far it will rise by itself.
    rise: f32,
    /// It moves at the end.
    is_late: bool,
}

#[derive(Debug, Default)]
pub(super) struct Riders {
    /// The lowest first.
    list: Vec<Rider>,
    /// For each crate, and each slot of a player. They are all default between ticks.
    roles: [Vec<Role>; 2],
    /// For each block: the bits of the players who ride. Few do, and this stays in the cache.
    riding: Vec<u8>,
    carriers: Vec<Place>,
}

impl Riders {
    fn role(&self, place: Place) -> &Role {
        &self.roles[usize::from(place.is_player())][place.index()]
    }

    fn role_mut(&mut self, place: Place) -> &mut Role {
        &mut self.roles[usize::from(place.is_player())][place.index()]
    }

    fn rider(&self, place: Place) -> Option<&Rider> {
        let may_ride =
            !place.is_player() || self.riding(place.index() / WIDTH).get(place.index() % WIDTH);
        may_ride.then(|| self.role(place).rider)?.map(|at| &self.list[at as usize])
    }

    pub fn depth(&self, place: Place) -> u32 {
        self.rider(place).map_or(0, |rider| rider.depth)
    }

    /// Those of a block who ride.
    pub fn riding(&self, block: usize) -> Mask {
        Mask::from_bits(self.riding[block].into())
    }

    pub fn crates(&self) -> impl Iterator<Item = Place> {
        self.list.iter().map(|it| it.place).filter(|place| !place.is_player())
    }

    /// Whether it rides a body that moves at the end, as every crate does.
    pub fn waits(&self, place: Place) -> bool {
        self.rider(place).is_some_and(|it| !it.carrier.is_player() || self.role(it.carrier).is_late)
    }

    pub fn put_off(&mut self, place: Place, late: &mut Vec<Place>) {
        let role = self.role_mut(place);
        role.is_late = role.is_carrier;
        late.push(place);
    }

    pub fn find(&mut self, Crowd { players, obstacles, .. }: &Crowd) {
        let (view, crates) = (obstacles.view(), &obstacles.crates);
        self.roles[0].resize(crates.arena.entries.len(), Role::default());
        self.roles[1].resize(players.len(), Role::default());
        self.riding.clear();
        self.riding.resize(players.blocks.len(), 0);
        self.list.reserve(players.len() / 4 + 16);
        self.carriers.reserve(players.len() / 4 + 16);
        let has_crates = crates.arena.iter().any(|(.., it)| it.support.is_player());
        let mut add = |place: Place, support: Key, mask: u32| {
            let of_crate = (has_crates && support.is(ObstacleKind::Crate))
                .then(|| Place::of_crate(support.index()));
            let Some(carrier) = obstacles.colliders.place_of(support).or(of_crate) else { return };
            let (Record { bounds, word, .. }, theirs) = (*view.record(place), view.record(carrier));
            if bounds.stands_on(theirs.bounds)
                && (of_crate.is_some() && !place.is_player() || theirs.layers & mask != 0)
            {
                let (key, carrier_bounds) = (word.key(), theirs.bounds);
                self.list.push(Rider {
                    key,
                    place,
                    carrier,
                    bounds,
                    carrier_bounds,
                    depth: 0,
                    lift: 0.0,
                });
            }
        };
        for (at, block) in players.blocks.iter().enumerate() {
            let may_ride = block.support.is_player()
                | block.support.is(ObstacleKind::Crate) & Mask::splat(has_crates);
            for lane in (may_ride & block.is(Status::GROUNDED)).lanes() {
                add(
                    Place::of_player(at * WIDTH + lane),
                    block.support.get(lane),
                    block.mask.get(lane),
                );
            }
        }
        for (index, _, state) in
            crates.arena.iter().filter(|(.., it)| has_crates && it.destroyed.is_none())
        {
            add(Place::of_crate(index), state.support, state.mask);
        }

        self.list.sort_unstable_by(|a, b| {
            b.bounds.bottom.total_cmp(&a.bounds.bottom).then(a.key.cmp(&b.key))
        });
        let mut kept = 0;
        for at in 0..self.list.len() {
            let Rider { place, carrier, .. } = self.list[at];
            if carrier.is_player() || self.rider(carrier).is_some() {
                self.list[kept] = Rider { depth: self.depth(carrier) + 1, ..self.list[at] };
                self.role_mut(place).rider = Some(kept as u32);
                if place.is_player() {
                    self.riding[place.index() / WIDTH] |= 1 << (place.index() % WIDTH);
                }
                if !std::mem::replace(&mut self.role_mut(carrier).is_carrier, true)
                    && carrier.is_player()
                {
                    self.carriers.push(carrier);
                }
                kept += 1;
            }
        }
        self.list.truncate(kept);
    }

    /// Lifts the riders, the highest first. Their `reaches` grow to match.
    pub fn lift(&mut self, crowd: &mut Crowd, worker: &mut Worker, reaches: &mut [Bounds]) {
        self.measure_rises(crowd, worker);
        for at in 0..self.list.len() {
            let carrier = self.list[at].carrier;
            self.list[at].lift =
                self.rider(carrier).map_or(0.0, |it| it.lift) + self.role(carrier).rise;
        }
        for rider in self.list.iter().rev().filter(|rider| rider.lift > 0.0) {
            let up = Vector::vertical(Lanes::splat(-rider.lift.min(limits::SPEED)));
            crowd.move_body(worker, rider.place, |candidates, body| {
                sweep(candidates, body, up, Mask::first(1))
            });
            if rider.place.is_player() {
                let (slot, colliders) = (rider.place.index(), &mut crowd.obstacles.colliders);
                let (reach, record) =
                    (Aabb::of(&reaches[slot / WIDTH], slot % WIDTH), colliders.table.records[slot]);
                let reach = reach.swept(record.bounds.position() - rider.bounds.position());
                reaches[slot / WIDTH].min.set(slot % WIDTH, reach.position());
                reaches[slot / WIDTH].max.set(slot % WIDTH, reach.far_corner());
                let is_solid =
                    crowd.players.blocks[slot / WIDTH].is(Status::SOLID).get(slot % WIDTH);
                colliders.list(rider.place, is_solid, reach);
            }
        }
    }

    /// Lets a copy of each carrier make its move among terrain and platforms alone.
    fn measure_rises(&mut self, crowd: &Crowd, worker: &mut Worker) {
        let (Crowd { rules, tunings, players, .. }, obstacles) = (crowd, &*crowd.obstacles);
        // One who is about to leave the world lifts its riders too.
        let (mut rules, view) = (Rules::clone(rules), &obstacles.view_without_crates());
        rules.range = Lanes::INFINITY;
        let rules = &rules;
        let world = &Surroundings { rules, obstacles, view, are_pushed: true, keeps_paths: false };
        for carriers in self.carriers.chunks(WIDTH) {
            let queue = Queue::of_slots(carriers.iter().map(|place| place.index()));
            let mut block = queue.pack(&players.blocks);
            let (before, marks) = (block.position.y, Marks::new(worker));
            move_block(
                world,
                tunings,
                worker,
                (&mut block, &mut queue.pack_states(&players.move_states, Mask::ALL)),
            );
            marks.forget(worker, |_| true);
            let rise = (before - block.position.y).max(Lanes::ZERO);
            for (lane, place) in carriers.iter().enumerate() {
                self.roles[1][place.index()].rise = rise.get(lane);
            }
        }
    }

    /// Where a rider belongs, now that its carrier has moved. A collider that changes keeps its centre.
    fn goal(&self, (rules, view): (&Rules, &View), rider: &Rider) -> Vec2 {
        let (before, record) = (rider.carrier_bounds, view.record(rider.carrier));
        let now = if record.key().is_some() { record.bounds } else { before };
        let growth = rules.snap(Lanes::splat((now.size().x - before.size().x) / 2.0)).get(0);
        rider.bounds.position() + (now.position() - before.position()) + Vec2::new(growth, 0.0)
    }

    /// For a packed block of players whose carriers have moved.
    pub fn carry_players(
        &self,
        world: (&Rules, &View),
        worker: &mut Worker,
        queue: &Queue,
        block: &mut Block,
    ) {
        let (mut goal, mut start) = (block.position, block.position.y);
        for (lane, (at, home)) in queue.homes() {
            if let Some(rider) = self.rider(Place::of_player(at * WIDTH + home)) {
                goal.set(lane, self.goal(world, rider));
                start.set(lane, rider.bounds.top);
            }
        }
        let lanes = !goal.eq(block.position);
        if lanes.any() {
            let filter = CollisionFilter::of_players(block, block.previous);
            worker.cache.waypoints.players = None;
            let candidates = &mut Candidates::new(world.0, world.1, &mut worker.cache, filter);
            block.position = carry(candidates, &block.body(), (goal, start), lanes);
        }
    }

    pub fn carry_crate(&self, crowd: &mut Crowd, worker: &mut Worker, place: Place) {
        let Some(rider) = self.rider(place) else { return };
        let goal = Vector::splat(self.goal((crowd.rules, &crowd.obstacles.view()), rider));
        let way = (goal, Lanes::splat(rider.bounds.top));
        crowd.move_body(worker, place, |candidates, body| {
            carry(candidates, body, way, Mask::first(1))
        });
        let crates = &mut crowd.obstacles.crates;
        if crates.table.records[place.index()].bounds.is_outside(crowd.rules.config.range()) {
            worker.raw_events.push(RawEvent::about_obstacle(
                EventKind::CrateLeftWorld,
                rider.key,
                Key::NONE,
            ));
            crates.destroy(place.index());
        }
    }

    pub fn finish(&mut self, crowd: &mut Crowd) {
        if self.crates().next().is_some() {
            crowd.obstacles.rebuild_crate_grid();
        }
        while let Some(Rider { place, carrier, .. }) = self.list.pop() {
            (*self.role_mut(place), *self.role_mut(carrier)) = Default::default();
        }
        self.carriers.clear();
    }
}

impl Crowd<'_> {
    /// Puts one player or crate where `work` says, which has it in its first lane.
    fn move_body(
        &mut self,
        worker: &mut Worker,
        place: Place,
        work: impl FnOnce(&mut Candidates, &Body) -> Vector,
    ) {
        let (view, slot) = (&self.obstacles.view().with_players(), place.index());
        let record = *view.record(place);
        let (body, filter) = if place.is_player() {
            let block = Queue::of_slots([slot].into_iter()).pack(&self.players.blocks);
            (block.body(), CollisionFilter::of_players(&block, block.previous))
        } else {
            let (mask, at) = (Words::splat(view.crates.arena[slot].mask), record.bounds.splat());
            let filter = CollisionFilter::of_crates(mask, Keys::splat(record.key()), at);
            (
                Body::of_bounds(&at),
                CollisionFilter { solid_layers: Words::splat(record.layers), ..filter },
            )
        };
        worker.cache.waypoints.players = None;
        let position =
            work(&mut Candidates::new(self.rules, view, &mut worker.cache, filter), &body).get(0);
        if place.is_player() {
            self.players.blocks[slot / WIDTH].position.set(slot % WIDTH, position);
            self.obstacles.colliders.update(self.players, slot, false);
        } else {
            self.obstacles.crates.move_to(slot, position);
            let bounds = self.obstacles.crates.table.records[slot].bounds;
            self.obstacles.crate_grid.fill(&bounds.splat(), Places::splat(place), Mask::first(1));
        }
    }
}

/// Takes bodies that began at the height `start` toward `goal`: across at the higher of the two heights.
fn carry(
    candidates: &mut Candidates,
    body: &Body,
    (goal, start): (Vector, Lanes),
    lanes: Mask,
) -> Vector {
    let down = |from: Vector, to: Lanes| Vector::vertical((to - from.y).max(Lanes::ZERO));
    let level = sweep(candidates, body, down(body.position, start.min(goal.y)), lanes);
    let across = sweep(candidates, &body.at(level), Vector::horizontal(goal.x - level.x), lanes);
    sweep(candidates, &body.at(across), down(across, goal.y), lanes)
}

fn sweep(candidates: &mut Candidates, body: &Body, motion: Vector, lanes: Mask) -> Vector {
    let (keys, lanes) = (candidates.filter().keys, lanes & !motion.is_zero());
    if lanes.none() {
        return body.position;
    }
    if let Some(trace) = candidates.trace() {
        trace.bodies = keys;
    }
    let options = SlideOptions { kind: LegKind::Ride, ..SlideOptions::IN_AIR };
    candidates.slide(body, motion.map(Rules::limit_speed), options, lanes).position
}
