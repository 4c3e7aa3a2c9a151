//! One tick. `docs/tick.md` gives its rules, and [`run`] lists its phases.

mod blocking;
mod bodies;
mod carry;
mod crates;
mod events;
mod fast_path;
mod free_boxes;
mod groups;
mod ledges;
mod log;
mod occupancy;
mod packing;
mod paths;
mod platforms;
mod player_search;
mod players;
mod push;
mod sensors;
mod solids;
mod touches;
mod workers;

pub(crate) use crates::stand_crate;
pub(crate) use sensors::for_each_sensor_on;
pub(crate) use touches::Figure;
use workers::Workers;

use crate::api::{Event, Jobs, Phase, TickLog};
use crate::collide::{CandidateCache, Rules};
use crate::lanes::Lanes;
use crate::moves::Tunings;
use crate::store::{Encounters, Obstacles, Players, Sorter};

/// The parts of a world that a tick reads and writes.
pub(crate) struct State<'a> {
    pub rules: &'a Rules,
    pub tunings: &'a Tunings,
    pub players: &'a mut Players,
    pub obstacles: &'a mut Obstacles,
    pub encounters: &'a mut Encounters,
    pub events: &'a mut Vec<Event>,
}

/// How to run a tick. None of it changes the result.
pub(crate) struct Options<'a> {
    pub jobs: &'a dyn Jobs,
    /// Gets every path. All bodies then go through the solver, and `jobs` must be one thread.
    pub log: Option<&'a mut TickLog>,
    /// Is told the name of each phase as it ends.
    pub on_phase: &'a mut dyn FnMut(&'static str),
}

/// Memory that ticks reuse. It holds nothing that a result depends on.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    workers: Workers,
    sorter: Sorter,
    covered_before: Vec<Lanes>,
    blockers: blocking::Blockers,
    bodies: bodies::Scratch,
    paths: paths::Paths,
    solids: solids::Scratch,
    deaths: Vec<sensors::Visit>,
    occupancy: occupancy::Scratch,
    touches: touches::Scratch,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Scratch {
    pub fn cache(&mut self) -> &mut CandidateCache {
        &mut self.workers.first().cache
    }

    /// For when the world gets other terrain altogether.
    pub fn forget_terrain(&mut self) {
        self.workers.free_boxes.clear();
    }
}

pub(crate) fn run(state: State, scratch: &mut Scratch, options: Options) {
    let State { rules, tunings, players, obstacles, encounters, events } = state;
    let Scratch { workers, sorter, covered_before, blockers, bodies, .. } = scratch;
    let Scratch { paths, solids, deaths, occupancy, touches, .. } = scratch;
    let Options { jobs, mut log, on_phase } = options;

    sorter.advance(players, rules.config.cell_size);
    workers.begin(players.len() + obstacles.platforms.arena.len(), log.is_some());
    workers.keeps_paths = players.may_sense || obstacles.has_sensors();
    bodies.begin(workers.keeps_paths);
    workers.free_boxes.update(rules, &obstacles.terrain.pieces, players.blocks.len());
    solids::begin(players, obstacles);
    crates::notice_edits(rules, obstacles, workers.first());
    log::begin(rules, obstacles, players, log.as_deref_mut());
    on_phase("prepare");

    groups::unturn_roots(&mut obstacles.platforms);
    let extent = platforms::advance(&mut obstacles.platforms, rules, covered_before, workers, jobs);
    let extent = extent.union(groups::advance(
        rules,
        obstacles,
        covered_before,
        &mut workers.first().raw_events,
    ));
    on_phase("move platforms");
    // Built from the steps that platforms mean to take, one grid serves to block and to find them.
    obstacles.rebuild_platform_grid(&extent, jobs);
    on_phase("build their grid");
    let Obstacles { platforms, platform_grid, .. } = obstacles;
    blocking::settle(
        platforms,
        (platform_grid, rules.unit.get(0)),
        blockers,
        covered_before,
        workers,
        jobs,
    );
    obstacles.rebuild_zone_grids();
    on_phase("block them");

    carry::crates(rules, obstacles, workers.first());
    // Where players cannot affect each other, each is pushed just before it moves, and read once.
    let are_pushed = obstacles.crates.arena.len() != 0 || players.may_be_solid || log.is_some();
    if are_pushed {
        push::together(rules, obstacles, players, workers, bodies, jobs);
    }
    log::flush(Phase::Platforms, workers.first(), obstacles, players, log.as_deref_mut());
    on_phase("carry and push");

    crates::fall_and_slide(rules, obstacles, players, workers.first(), bodies);
    solids::list(rules, tunings, players, obstacles, workers.first(), solids);
    crates::find_ground(rules, obstacles, players, workers.first(), bodies);
    log::flush(Phase::Crates, workers.first(), obstacles, players, log.as_deref_mut());
    on_phase("move crates");

    log::trace_moves(workers.first(), log.is_some());
    if players.may_be_solid {
        solids::move_all(rules, tunings, obstacles, players, (workers, jobs), solids);
    } else {
        players::move_all(rules, tunings, obstacles, players, workers, jobs, are_pushed);
    }
    log::flush_moves(workers.first(), obstacles, players, log);
    on_phase("move players");

    ledges::watch(rules, obstacles, players, workers, jobs);
    if workers.keeps_paths {
        paths.collect(rules, players, workers);
        sensors::sense(rules, obstacles, (players, paths), (workers, jobs), deaths);
        touches::sense(&rules.config, (players, paths, deaths), (workers, jobs), touches);
    }
    let raw_events = workers.sorted_events();
    events::publish(
        (&mut encounters.killed, raw_events),
        rules,
        (players, obstacles),
        jobs,
        events,
    );
    crates::record_pushes(rules, raw_events, players, tunings, &mut obstacles.crates);
    occupancy::report(workers, players, obstacles, (&mut encounters.occupants, occupancy), events);
    touches::report(players, &mut encounters.touches, touches, events);
    events::kill(deaths, players, obstacles, events);
    obstacles.settle();
    on_phase("events");
}
