//! One tick. `docs/tick.md` gives its rules; each step has a file here.

mod blocking;
mod carry;
mod crates;
mod crush;
mod evict;
mod exact;
mod outlook;
mod phases;
mod platforms;
mod players;
mod push;
mod sensors;
mod straight;
mod workers;

pub(crate) use crates::stand_crate;
use outlook::{Guess, Outlook};
use push::{Shove, Shoved};
pub(crate) use sensors::Occupants;
use workers::{SharedState, Workers};

use crate::collide::{CandidateCache, Candidates};
use crate::lanes::{Bounds, Lanes, Mask, Vector};
use crate::store::{Obstacles, Place, RawEvent, Sorter};
use crate::{Event, EventKind, Jobs, ObstacleKind, PlayerId, World};

/// Memory that ticks reuse. It holds nothing that a result depends on.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    workers: Workers,
    sorter: Sorter,
    covered_before: Vec<Lanes>,
    blockers: blocking::Blockers,
    crates: crates::CrateScratch,
    raw_events: Vec<RawEvent>,
    occupants: Occupants,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Scratch {
    pub fn cache(&mut self) -> &mut CandidateCache {
        &mut self.workers.first().caches[0]
    }
}

impl World {
    pub(crate) fn run_tick(&mut self, jobs: &dyn Jobs) {
        self.begin_tick();
        let extent = self.move_platforms();
        self.rebuild_grid(&extent);
        self.block_platforms();
        if self.obstacles.crates.arena.len() == 0 {
            self.move_players(jobs);
        } else {
            self.move_crates_and_players(jobs);
        }
        self.end_tick();
    }

    fn begin_tick(&mut self) {
        let scratch = &mut self.scratch;
        scratch.sorter.advance(&mut self.players, self.rules.config.cell_size);
        // Room for an event about everything, so that only an extraordinary tick allocates.
        let things = self.players.len() + self.obstacles.platforms.arena.len() + 16;
        self.events.clear();
        self.events.reserve(things);
        scratch.raw_events.clear();
        scratch.raw_events.reserve(things);
        scratch.workers.first().raw_events.reserve(things);
        self.obstacles.forget_recent();
    }

    /// Step 1, as if nothing were in the way. Returns the extent of the steps.
    fn move_platforms(&mut self) -> Bounds {
        let Scratch { covered_before, raw_events, .. } = &mut self.scratch;
        platforms::advance(&mut self.obstacles.platforms, &self.rules, covered_before, raw_events)
    }

    /// Step 2. The grid is built from the steps that platforms mean to take, so that one grid
    /// serves both to block them and, afterwards, to find them.
    fn rebuild_grid(&mut self, extent: &Bounds) {
        let Obstacles { platforms, platform_grid: grid, .. } = &mut self.obstacles;
        Obstacles::rebuild(
            grid,
            &platforms.table,
            Place::of_platform,
            platforms.arena.len(),
            extent,
        );
    }

    /// The rest of step 1.
    fn block_platforms(&mut self) {
        let Obstacles { platforms, platform_grid, .. } = &mut self.obstacles;
        let Scratch { covered_before, blockers, raw_events, .. } = &mut self.scratch;
        blocking::settle(platforms, platform_grid, blockers, covered_before, raw_events);
    }

    /// Steps 3 to 8, a block at a time, so that each gathers its candidates once.
    fn move_players(&mut self, jobs: &dyn Jobs) {
        let has_sensors = self.has_sensors();
        let shared =
            SharedState::new(&self.rules, self.obstacles.view_without_crates(), &self.tunings);
        let plan = |outlook: &mut Outlook| outlook.whole_tick();
        self.scratch.workers.for_each_block(
            jobs,
            &shared,
            &mut self.players,
            plan,
            |batch, carry| {
                batch.be_moved(carry, None);
                let on_one_ways = batch.walk();
                batch.settle(on_one_ways, has_sensors);
            },
        );
    }

    /// The same steps, with the crates' turn between what platforms do and what players do.
    fn move_crates_and_players(&mut self, jobs: &dyn Jobs) {
        self.shove_crates();

        let (platforms, with_crates) = (&self.obstacles.platform_grid, self.obstacles.view());
        let shared =
            SharedState::new(&self.rules, self.obstacles.view_without_crates(), &self.tunings);
        let plan = |outlook: &mut Outlook| {
            let (carry, bounds) = (outlook.begin(), outlook.block.body().bounds());
            let is_moved = platforms.may_touch(&bounds) | !carry.is_zero();
            (shared.view.edited || is_moved.any())
                .then(|| Guess { region: bounds.swept(carry), carry })
        };
        self.scratch.workers.for_each_block(
            jobs,
            &shared,
            &mut self.players,
            plan,
            |batch, carry| batch.be_moved(carry, Some(&with_crates)),
        );

        self.pass_pushes_on();
        self.move_crates();

        let (has_sensors, crates) = (self.has_sensors(), &self.obstacles.crates);
        let shared = SharedState::new(&self.rules, self.obstacles.view(), &self.tunings);
        let plan = |outlook: &mut Outlook| Some(outlook.usual_reach(Vector::ZERO));
        self.scratch.workers.for_each_block(jobs, &shared, &mut self.players, plan, |batch, _| {
            batch.ride_crates(crates);
            let on_one_ways = batch.walk();
            batch.settle(on_one_ways, has_sensors);
        });
    }

    fn has_sensors(&self) -> bool {
        self.obstacles.terrain.arena(ObstacleKind::Sensor).len() != 0
    }

    /// Sorts the raw events, and gives them handles.
    fn end_tick(&mut self) {
        let Scratch { workers, raw_events, occupants, .. } = &mut self.scratch;
        workers.iter_mut().for_each(|worker| raw_events.append(&mut worker.raw_events));
        raw_events.sort_unstable();

        let (arena, obstacles) = (&self.players.arena, &self.obstacles);
        let event = |raw: &RawEvent| Event {
            kind: raw.kind,
            player: arena
                .generation(raw.player as usize)
                .map(|generation| PlayerId { key: raw.player, generation }),
            obstacle: obstacles.id(raw.obstacle),
            other: obstacles.id(raw.other),
        };
        self.events.extend(raw_events.iter().filter(|raw| !raw.is_from_sensor()).map(event));
        let sensed = raw_events.iter().filter(|raw| raw.is_from_sensor()).map(event);
        sensors::report(sensed, &mut self.occupants, occupants, &mut self.events);

        for raw in raw_events.iter().filter(|raw| raw.kind == EventKind::PushedCrate) {
            crates::record_push(raw, &self.players, &self.tunings, &mut self.obstacles.crates);
        }
        self.obstacles.settle();
        self.tick += 1;
    }
}

/// Steps 3, 4 and 7, for players and crates alike.
#[inline(always)]
fn shove(candidates: &mut Candidates, start: &Shove, carry: Vector, active: Mask) -> Shoved {
    let mut shoved = Shoved::at(carry::carry(candidates, start, carry, active));
    push::push(candidates, start, &mut shoved, Mask::NONE, active);
    if shoved.stuck.any() && start.resorts {
        crush::last_resorts(candidates, start, carry, &mut shoved);
    }
    if candidates.view.edited {
        let survives = active & !shoved.stuck;
        evict::evict(candidates, &start.start, &mut shoved, survives);
    }
    shoved
}
