//! Platforms carry and push bodies: in lanes where that is all, and in the solver where it is not.

use super::bodies::{self, PlatformsAndTerrain};
use super::carry;
use super::workers::Workers;
use crate::api::{Jobs, Phase};
use crate::collide::Rules;
use crate::lanes::WIDTH;
use crate::solver::Solver;
use crate::store::{Obstacles, Place, Players, Status};

/// Carries all players. With no crates they cannot affect each other, so each job also solves its
/// own contested players. Otherwise they wait for [`among_crates`].
pub(super) fn players(
    rules: &Rules,
    obstacles: &Obstacles,
    players: &mut Players,
    workers: &mut Workers,
    jobs: &dyn Jobs,
) {
    let (view, source) = (obstacles.view(), PlatformsAndTerrain::new(obstacles, Phase::Platforms));
    workers.for_each_share(jobs, players, &|worker, share| {
        for (index, block) in share.blocks.iter_mut().enumerate() {
            let mut contested =
                carry::players(rules, obstacles, &view, block, &mut worker.caches[0]);
            if worker.log.is_some() {
                contested = block.is(Status::ALIVE);
            }
            let first = share.first_slot + index * WIDTH;
            worker.contested.extend(contested.lanes().map(|lane| Place::of_player(first + lane)));
        }
        if obstacles.crates.arena.len() != 0 || worker.contested.is_empty() {
            return;
        }

        worker.solver.reserve(1);
        let mut solver =
            Solver::new(&rules.config, &source, None, worker.log.as_mut(), &mut worker.solver);
        for place in worker.contested.drain(..) {
            let block = &mut share.blocks[(place.index() - share.first_slot) / WIDTH];
            let def = bodies::player_def(block, place, &obstacles.crates, Phase::Platforms);
            solver.solve(def, view.edited, |outcome| {
                bodies::accept_for_player(rules, block, &outcome, &mut worker.raw_events);
            });
        }
    });
}

/// Solves the contested bodies together, with whichever others they come to.
pub(super) fn among_crates(
    rules: &Rules,
    obstacles: &mut Obstacles,
    players: &mut Players,
    workers: &mut Workers,
    scratch: &mut bodies::Scratch,
) {
    scratch.begin();
    bodies::solve(Phase::Platforms, rules, obstacles, players, workers.merged(), scratch);
}
