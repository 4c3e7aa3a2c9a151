//! One tick. `docs/tick.md` gives its rules; each step has a file here.

mod blocking;
mod carry;
mod crates;
mod crew;
mod crush;
mod evict;
mod exact;
mod log;
mod outlook;
mod phases;
mod platforms;
mod players;
mod push;
mod sensors;
mod straight;

pub(crate) use carry::motion_of;
pub(crate) use crates::stand_crate;
use crew::{Crew, Stage};
pub(crate) use log::{Log, Note};
use outlook::{Guess, Outlook};
pub(crate) use players::stand;
use push::{Shove, Shoved};
pub(crate) use sensors::Occupants;

use crate::collide::{Nearby, Scope};
use crate::lanes::{Bounds, Lanes, Mask, Vector};
use crate::store::{Scenery, Sorter, place};
use crate::{Event, EventKind, Jobs, ObstacleKind, PlayerId, World};

/// Memory that ticks reuse. It holds nothing that a result depends on.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    crew: Crew,
    sorter: Sorter,
    covered_before: Vec<Lanes>,
    contenders: blocking::Contenders,
    crates: crates::Yard,
    notes: Vec<Note>,
    occupants: Occupants,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Scratch {
    pub fn nearby(&mut self) -> &mut Nearby {
        &mut self.crew.foreman().nearby[0]
    }
}

impl World {
    pub(crate) fn run_tick(&mut self, jobs: &dyn Jobs) {
        self.begin_tick();
        let extent = self.move_platforms();
        self.rebuild_grid(&extent);
        self.block_platforms();
        if self.scenery.crates.arena.len() == 0 {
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
        let things = self.players.len() + self.scenery.platforms.arena.len() + 16;
        self.events.clear();
        self.events.reserve(things);
        scratch.notes.clear();
        scratch.notes.reserve(things);
        scratch.crew.foreman().notes.reserve(things);
        self.scenery.forget_recent();
    }

    /// Step 1, as if nothing were in the way. Returns the extent of the steps.
    fn move_platforms(&mut self) -> Bounds {
        let Scratch { covered_before, notes, .. } = &mut self.scratch;
        platforms::advance(&mut self.scenery.platforms, &self.rules, covered_before, notes)
    }

    /// Step 2. The grid is built from the steps that platforms mean to take, so that one grid
    /// serves both to block them and, afterwards, to find them.
    fn rebuild_grid(&mut self, extent: &Bounds) {
        let Scenery { platforms, platform_grid: grid, .. } = &mut self.scenery;
        Scenery::rebuild(grid, &platforms.table, place::PLATFORM, platforms.arena.len(), extent);
    }

    /// The rest of step 1.
    fn block_platforms(&mut self) {
        let Scenery { platforms, platform_grid, .. } = &mut self.scenery;
        let Scratch { covered_before, contenders, notes, .. } = &mut self.scratch;
        blocking::settle(platforms, platform_grid, contenders, covered_before, notes);
    }

    /// Steps 3 to 8, a block at a time, so that each gathers its candidates once.
    fn move_players(&mut self, jobs: &dyn Jobs) {
        let has_sensors = self.has_sensors();
        let stage = Stage::new(&self.rules, self.scenery.view_without_crates(), &self.tunings);
        let plan = |outlook: &mut Outlook| outlook.whole_tick();
        self.scratch.crew.for_each_block(jobs, &stage, &mut self.players, plan, |turn, carry| {
            turn.be_moved(carry, None);
            let on_one_ways = turn.walk();
            turn.settle(on_one_ways, has_sensors);
        });
    }

    /// The same steps, with the crates' turn between what platforms do and what players do.
    fn move_crates_and_players(&mut self, jobs: &dyn Jobs) {
        self.shove_crates();

        let (platforms, with_crates) = (&self.scenery.platform_grid, self.scenery.view());
        let stage = Stage::new(&self.rules, self.scenery.view_without_crates(), &self.tunings);
        let plan = |outlook: &mut Outlook| {
            let (carry, bounds) = (outlook.begin(), outlook.block.body().bounds());
            let is_moved = platforms.may_touch(&bounds) | !carry.is_zero();
            (stage.view.edited || is_moved.any())
                .then(|| Guess { region: bounds.swept(carry), carry })
        };
        self.scratch.crew.for_each_block(jobs, &stage, &mut self.players, plan, |turn, carry| {
            turn.be_moved(carry, Some(&with_crates))
        });

        self.pass_pushes_on();
        self.move_crates();

        let (has_sensors, crates) = (self.has_sensors(), &self.scenery.crates);
        let stage = Stage::new(&self.rules, self.scenery.view(), &self.tunings);
        let plan = |outlook: &mut Outlook| Some(outlook.usual_reach(Vector::ZERO));
        self.scratch.crew.for_each_block(jobs, &stage, &mut self.players, plan, |turn, _| {
            turn.ride_crates(crates);
            let on_one_ways = turn.walk();
            turn.settle(on_one_ways, has_sensors);
        });
    }

    fn has_sensors(&self) -> bool {
        self.scenery.terrain.arena(ObstacleKind::Sensor).len() != 0
    }

    /// Puts the notes in order, and turns them into events.
    fn end_tick(&mut self) {
        let Scratch { crew, notes, occupants, .. } = &mut self.scratch;
        crew.workers().for_each(|worker| notes.append(&mut worker.notes));
        notes.sort_unstable();

        let (seats, scenery) = (&self.players.seats, &self.scenery);
        let event = |note: &Note| Event {
            kind: note.kind,
            player: seats
                .generation(note.player as usize)
                .map(|generation| PlayerId { key: note.player, generation }),
            obstacle: scenery.id(note.obstacle),
            other: scenery.id(note.other),
        };
        self.events.extend(notes.iter().filter(|note| !note.is_sighting()).map(event));
        let sightings = notes.iter().filter(|note| note.is_sighting()).map(event);
        sensors::report(sightings, &mut self.occupants, occupants, &mut self.events);

        for note in notes.iter().filter(|note| note.kind == EventKind::PushedCrate) {
            crates::note_push(note, &self.players, &self.tunings, &mut self.scenery.crates);
        }
        self.scenery.settle();
        self.tick += 1;
    }
}

/// Steps 3, 4 and 7, for players and crates alike.
#[inline(always)]
fn shove(scope: &mut Scope, start: &Shove, carry: Vector, active: Mask) -> Shoved {
    let mut shoved = Shoved::at(carry::carry(scope, start, carry, active));
    push::push(scope, start, &mut shoved, Mask::NONE, active);
    if shoved.stuck.any() && start.resorts {
        crush::last_resorts(scope, start, carry, &mut shoved);
    }
    if scope.view.edited {
        let survives = active & !shoved.stuck;
        evict::evict(scope, &start.start, &mut shoved, survives);
    }
    shoved
}
