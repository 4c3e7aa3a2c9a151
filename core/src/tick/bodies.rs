//! The world as the solver sees it, and the solver's outcomes taken back into the world.

use super::crates::Footing;
use super::paths;
use super::player_search::PlayerSearch;
use super::workers::Worker;
use crate::api::{Buttons, EventKind, Key, ObstacleKind, Phase, Vec2, limits};
use crate::collide::{Part, Rules};
use crate::lanes::{Lanes, Mask, WIDTH};
use crate::solver::{BodyDef, BodySource, ObstacleDef, ObstacleSource, Outcome, Outline, Solver};
use crate::store::{
    Aabb, Block, Colliders, Crate, Crates, Flags, Grid, Keys, Obstacles, Place, Places, Players,
    Polygon, RawEvent, Status, Turn, View,
};

/// Memory for solving crates and players together.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub search: PlayerSearch,
    /// Whether this tick needs the paths that players take.
    keeps_paths: bool,
    outcomes: Vec<Outcome>,
    /// The crates that the solver has worked on in this tick, maybe twice.
    pub solved_crates: Vec<Place>,
    /// Those that a platform may have come near.
    pub near_crates: Vec<Place>,
    /// Those that slide freely, and skip the solver unless it reaches them.
    pub sliding: Vec<Place>,
    pub footings: Vec<(Place, Footing)>,
}

impl Scratch {
    pub fn begin(&mut self, keeps_paths: bool) {
        self.keeps_paths = keeps_paths;
        self.search.begin_tick();
        self.solved_crates.clear();
        self.near_crates.clear();
    }
}

/// Solves the worker's contested bodies together, and moves them and those that they come to.
pub(super) fn solve(
    phase: Phase,
    rules: &Rules,
    obstacles: &mut Obstacles,
    players: &mut Players,
    worker: &mut Worker,
    scratch: &mut Scratch,
) {
    let count = obstacles.crates.arena.len();
    if count == 0 && !players.may_be_solid && worker.contested.is_empty() {
        return;
    }
    // Few players are near crates at once.
    let usual = 2 * count + players.len() / 4;
    worker.solver.reserve(usual);
    scratch.outcomes.reserve(usual);
    scratch.solved_crates.reserve(2 * count);
    scratch.near_crates.reserve(count.saturating_sub(scratch.near_crates.len()));
    if worker.contested.is_empty() && scratch.sliding.is_empty() {
        return;
    }

    if phase == Phase::Platforms {
        scratch.near_crates.extend(worker.contested.iter().filter(|place| !place.is_player()));
    }
    let mut outcomes = std::mem::take(&mut scratch.outcomes);
    let may_be_inside = phase == Phase::Platforms && !obstacles.edited.is_empty();
    let Obstacles { terrain, platforms, crates, colliders, turns, crate_grid, .. } = obstacles;
    let view = View::new((terrain, platforms, crates, colliders), turns, may_be_inside);
    let view = view.with_grid(&obstacles.platform_grid).with_grid(&obstacles.ladder_grid);
    let source = PlatformsAndTerrain { view, phase };
    let keeps_paths = scratch.keeps_paths;
    scratch.search.prepare((players, colliders), &rules.config);
    let mut bodies = Bodies {
        phase,
        gravity: rules.config.crate_gravity,
        crates,
        crate_grid,
        players,
        colliders,
        search: &mut scratch.search,
    };
    if phase == Phase::Crates {
        // The grid has each crate's way up to now, but not the way that it is about to go.
        for &place in worker.contested.iter().chain(&scratch.sliding) {
            let def = bodies.body(place);
            bodies.extend(place, def.bounds.swept(def.free_velocity()));
        }
    }
    if keeps_paths {
        worker.expect_paths(bodies.players.len());
    }
    let log = worker.log.as_mut().or(keeps_paths.then_some(&mut worker.legs));
    let memory = &mut worker.solver;
    let mut solver = Solver::new(&rules.config, &source, Some(&mut bodies), log, memory);
    solver.solve_places(worker.contested.drain(..), may_be_inside, |it| outcomes.push(it));
    let solved = outcomes.len();
    for def in scratch.sliding.drain(..).map(|place| bodies.body(place)) {
        if outcomes[..solved].binary_search_by_key(&def.key, |it| it.key).is_err() {
            outcomes.push(Outcome::unhindered(&def));
        }
    }
    if keeps_paths {
        let is_first = phase == Phase::Platforms;
        let start = |index| {
            let (at, lane) = players.locate(index);
            if is_first { players.blocks[at].previous } else { players.blocks[at].position }
                .get(lane)
        };
        let legs = &worker.log.as_ref().unwrap_or(&worker.legs).legs;
        let part = if is_first { Part::Platforms } else { Part::Crates };
        paths::note_legs(legs, part, start, &mut worker.cache.waypoints);
        worker.legs.legs.clear();
    }

    for outcome in outcomes.drain(..) {
        if outcome.place.is_player() {
            let block = &mut players.blocks[outcome.place.index() / WIDTH];
            accept_for_player(rules, block, &outcome, &mut worker.raw_events);
        } else {
            accept_for_crate(phase, rules, crates, &outcome, &mut worker.raw_events);
            scratch.solved_crates.push(outcome.place);
        }
    }
    scratch.outcomes = outcomes;
    obstacles.rebuild_crate_grid();
}

pub(super) struct PlatformsAndTerrain<'a> {
    view: View<'a>,
    /// After their own phase, platforms are at rest.
    phase: Phase,
}

impl<'a> PlatformsAndTerrain<'a> {
    pub fn new(obstacles: &'a Obstacles, phase: Phase) -> Self {
        Self { view: obstacles.view_without_crates(), phase }
    }
}

impl ObstacleSource for PlatformsAndTerrain<'_> {
    fn find(&self, body: &BodyDef, region: Aabb, found: &mut dyn FnMut(ObstacleDef)) {
        self.view.query(region, |place| {
            let record = self.view.record(place);
            let moves = self.phase == Phase::Platforms;
            if record.layers & body.mask != 0 {
                let turn = if self.has_turns() { self.turn(place) } else { None };
                if turn.is_some_and(|turn| !turn.envelope.touches(region)) {
                    return;
                }
                let moves = moves && turn.is_none();
                found(ObstacleDef {
                    key: record.key(),
                    place,
                    is_polygon: record.has(Flags::POLYGON),
                    bounds: if moves { record.before() } else { record.bounds },
                    motion: if moves { record.moved.into() } else { Vec2::ZERO },
                    turns: turn.is_some(),
                    one_way: record.has(Flags::ONE_WAY).then(|| self.view.detail(place).face),
                    fresh: self.view.edited && self.view.detail(place).fresh,
                });
            }
        });
    }

    fn polygon(&self, Outline { place, keyframe }: Outline) -> Option<&Polygon> {
        let Some(number) = keyframe else { return self.view.polygon(place) };
        Some(&self.view.keyframe(place, number)?.polygon)
    }

    fn has_turns(&self) -> bool {
        self.phase == Phase::Platforms && !self.view.turns.list.is_empty()
    }

    fn turn(&self, place: Place) -> Option<&Turn> {
        self.view.turn(place)
    }

    fn bounds_in_turn(&self, Outline { place, keyframe }: Outline, turn: &Turn) -> Aabb {
        let keyframe = keyframe.and_then(|number| self.view.keyframe(place, number));
        keyframe
            .map_or_else(|| self.view.record(place).bounds.shifted(-turn.origin), |it| it.bounds)
    }
}

struct Bodies<'a> {
    phase: Phase,
    gravity: f32,
    crates: &'a Crates,
    crate_grid: &'a mut Grid,
    players: &'a Players,
    colliders: &'a Colliders,
    search: &'a mut PlayerSearch,
}

impl BodySource for Bodies<'_> {
    fn find(&self, body: &BodyDef, region: Aabb, found: &mut dyn FnMut(Place)) {
        let meets = |layers: u32, mask: u32| layers & body.mask | mask & body.layers != 0;
        self.crate_grid.query(region, |place| {
            let mask = self.crates.arena.value(place.index()).map_or(0, |it| it.mask);
            if body.is_crate() || meets(self.crates.table.records[place.index()].layers, mask) {
                found(place);
            }
        });
        if body.is_solid || self.players.may_be_solid {
            self.search.query((self.players, self.colliders), region, body.is_solid, |place| {
                let (block, lane) =
                    (&self.players.blocks[place.index() / WIDTH], place.index() % WIDTH);
                let layers = self.players.solid_layers(place.index());
                if meets(layers, block.mask.get(lane)) && block.is(Status::ALIVE).get(lane) {
                    found(place);
                }
            });
        }
    }

    fn body(&self, place: Place) -> BodyDef {
        let carrier = |mask: u32| {
            let is_seen = move |it: &Place| {
                !place.is_player() || self.crates.table.records[it.index()].layers & mask != 0
            };
            move |support: Key, bounds| match support.is_player() {
                true => player_carrier(self.players, support, (bounds, mask), self.phase),
                false => crate_carrier(self.crates, support, bounds, self.phase).filter(is_seen),
            }
        };
        if place.is_player() {
            let block = &self.players.blocks[place.index() / WIDTH];
            let def = player_def(
                block,
                place,
                carrier(block.mask.get(place.index() % WIDTH)),
                self.phase,
            );
            BodyDef { layers: self.players.solid_layers(place.index()), ..def }
        } else {
            crate_def(
                self.crates,
                place,
                carrier(self.crates.arena[place.index()].mask),
                (self.phase, self.gravity),
            )
        }
    }

    fn extend(&mut self, place: Place, region: Aabb) {
        match place.is_player() {
            true => {
                let solid = self.players.blocks[place.index() / WIDTH].is(Status::SOLID);
                self.search.extend(place, solid.get(place.index() % WIDTH), region);
            }
            false => self.crate_grid.fill(&region.splat(), Places::splat(place), Mask::first(1)),
        }
    }
}

/// The crate that carries a body at `bounds`: its support, if it still touches that. A teleported
/// one carries nobody.
fn crate_carrier(crates: &Crates, support: Key, bounds: Aabb, phase: Phase) -> Option<Place> {
    let index = support.is(ObstacleKind::Crate).then_some(support.index())?;
    let record = &crates.table.records[index];
    let theirs = if phase == Phase::Platforms { record.before() } else { record.bounds };
    let carries = record.key() == support && !crates.table.details[index].teleported;
    (carries && theirs.touches(bounds)).then_some(Place::of_crate(index))
}

/// The same for a solid player, who carries only what stands on it.
fn player_carrier(
    players: &Players,
    support: Key,
    (bounds, mask): (Aabb, u32),
    phase: Phase,
) -> Option<Place> {
    let slot = players.arena.value(support.index())?.slot as usize;
    let (block, lane) = (&players.blocks[slot / WIDTH], slot % WIDTH);
    let start = if phase == Phase::Platforms { block.previous } else { block.position };
    let is_there = block.is(Status::ALIVE).get(lane) && players.solid_layers(slot) & mask != 0;
    (is_there && bounds.stands_on(Aabb::new(start.get(lane), block.size.get(lane))))
        .then_some(Place::of_player(slot))
}

/// In the platforms' phase, the lanes have carried it already.
pub(super) fn player_def(
    block: &Block,
    place: Place,
    carrier: impl Fn(Key, Aabb) -> Option<Place>,
    phase: Phase,
) -> BodyDef {
    let lane = place.index() % WIDTH;
    let (status, size, velocity) =
        (block.status.get(lane), block.size.get(lane), block.velocity.get(lane));
    let position = block.position.get(lane);
    let start = if phase == Phase::Platforms { block.previous.get(lane) } else { position };
    let bounds = Aabb::new(start, size);
    let is_loose = !status.intersects(Status::GROUNDED | Status::HOLDING);
    BodyDef {
        key: Key::player(block.index.get(lane)),
        place,
        bounds,
        radius: if status.contains(Status::CAPSULE) { size.x.min(size.y) / 2.0 } else { 0.0 },
        mask: block.mask.get(lane),
        is_solid: status.contains(Status::SOLID),
        layers: 0,
        motion: position - start,
        push: 0.0,
        gravity: 0.0,
        drops: is_loose && velocity.y >= 0.0 && block.input.holds(Buttons::DOWN).get(lane),
        support: block.support.get(lane),
        carrier: carrier(block.support.get(lane), bounds),
        walk: status.contains(Status::GROUNDED).then_some(velocity.x),
        follows_ground: velocity.y >= 0.0 && !status.contains(Status::HOLDING),
    }
}

fn crate_def(
    crates: &Crates,
    place: Place,
    carrier: impl Fn(Key, Aabb) -> Option<Place>,
    (phase, gravity): (Phase, f32),
) -> BodyDef {
    let (record, state) = (&crates.table.records[place.index()], &crates.arena[place.index()]);
    let (bounds, motion, push) = match phase {
        Phase::Platforms => (record.before(), record.moved.into(), 0.0),
        _ => {
            let unpushed = state.conveyor + state.drift;
            (record.bounds, Vec2::new(unpushed, state.fall_speed), state.run() - unpushed)
        }
    };
    BodyDef {
        key: record.key(),
        place,
        bounds,
        radius: 0.0,
        mask: state.mask,
        is_solid: true,
        layers: record.layers,
        motion,
        push,
        gravity: if phase == Phase::Crates && state.had_own_motion { gravity } else { 0.0 },
        drops: false,
        support: state.support,
        carrier: carrier(state.support, bounds),
        walk: state.support.is_some().then_some(0.0),
        follows_ground: state.fall_speed >= 0.0,
    }
}

pub(super) fn accept_for_player(
    rules: &Rules,
    block: &mut Block,
    outcome: &Outcome,
    raw_events: &mut Vec<RawEvent>,
) {
    let (lane, player) = (outcome.place.index() % WIDTH, outcome.key.index() as u32);
    let mut emit = |kind, [obstacle, other]: [Key; 2]| {
        raw_events.push(RawEvent { other, ..RawEvent::new(player, kind, obstacle) });
    };
    if outcome.reached_limit {
        emit(EventKind::LimitReached, [Key::NONE; 2]);
    }
    let is_outside =
        Aabb::new(outcome.position, block.size.get(lane)).is_outside(rules.config.range());
    if outcome.crushed.is_some() || is_outside {
        let kind =
            if outcome.crushed.is_some() { EventKind::Crushed } else { EventKind::LeftWorld };
        emit(kind, outcome.crushed.unwrap_or([Key::NONE; 2]));
        return block.kill(Mask::from_bits(1 << lane));
    }

    block.position.set(lane, outcome.position);
    // A push from below lands a player there and then, unless it is the faster of the two.
    let is_caught = |&(_, fall): &(Key, f32)| block.velocity.y.get(lane) >= fall.min(0.0);
    if let Some((lifter, _)) = outcome.lifter.filter(is_caught) {
        let fall = block.velocity.y.get(lane);
        if block.lift(Mask::from_bits(1 << lane), Keys::splat(lifter)).any() {
            raw_events.push(RawEvent::landing(player, EventKind::Landed, lifter, fall));
        }
    }
}

fn accept_for_crate(
    phase: Phase,
    rules: &Rules,
    crates: &mut Crates,
    outcome: &Outcome,
    raw_events: &mut Vec<RawEvent>,
) {
    let index = outcome.place.index();
    let mut emit =
        |kind, other| raw_events.push(RawEvent::about_obstacle(kind, outcome.key, other));
    if outcome.reached_limit {
        emit(EventKind::LimitReached, Key::NONE);
    }
    let size = crates.table.records[index].bounds.size();
    if let Some([by, _]) = outcome.crushed {
        emit(EventKind::CrateCrushed, by);
        return crates.destroy(index);
    } else if Aabb::new(outcome.position, size).is_outside(rules.config.range()) {
        emit(EventKind::CrateLeftWorld, Key::NONE);
        return crates.destroy(index);
    }

    let moved = outcome.position - crates.table.records[index].bounds.position();
    crates.move_to(index, outcome.position);
    let state = &mut crates.arena[index];
    if phase == Phase::Crates {
        let end_speed = rules.floor(Lanes::splat(outcome.fall_speed)).get(0);
        lose_speed(state, moved, end_speed);
    } else if let Some((lifter, _)) = outcome.lifter.filter(|it| state.fall_speed >= it.1.min(0.0))
    {
        state.land(lifter, if lifter == state.support { state.conveyor } else { 0.0 });
    }
}

/// Takes from a crate the speed that its contacts did not allow, given how far it has `moved` and
/// how fast it was falling at the end.
fn lose_speed(state: &mut Crate, moved: Vec2, end_speed: f32) {
    let wished = (state.drift + state.push()).clamp(-limits::SPEED, limits::SPEED);
    let meets_wall = (moved.x - wished) * state.drift < 0.0;
    if meets_wall || state.fall_speed > 0.0 && end_speed <= 0.0 {
        state.drift = 0.0;
    }
    state.fall_speed = if state.fall_speed >= 0.0 {
        // Heads and platforms are at rest in this phase. A crate that stays on one goes down as
        // far as that has sunk since the last tick, and so keeps its speed.
        state.fall_speed.min(end_speed.max(moved.y).max(0.0))
    } else if moved.y == state.fall_speed {
        state.fall_speed
    } else {
        0.0
    };
}
