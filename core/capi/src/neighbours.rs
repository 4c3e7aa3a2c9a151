//! What each of many players can see.

use std::mem::MaybeUninit;

use surefoot::{Neighbours, PlayerId};

use crate::jobs::{Hook, SfJobs};
use crate::memory::{self, Room, answer, required};
use crate::queries::SfFilter;
use crate::status::{Result, SfStatus, guard};
use crate::values::{SfObstacleId, SfPlayerId, SfVec2};
use crate::world::{SfWorld, inspect};

/// What `sf_find_neighbours` found for each player. One that is reused keeps its memory.
#[derive(Default)]
pub struct SfNeighbours {
    found: Neighbours,
    ids: Vec<PlayerId>,
}

/// Makes an empty list. Free it with `sf_neighbours_free`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_neighbours_new(out: Option<&mut MaybeUninit<*mut SfNeighbours>>) -> SfStatus {
    guard(|| answer(out, || Ok(Box::into_raw(Box::<SfNeighbours>::default()))))
}

/// Frees a list. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sf_neighbours_free(neighbours: Option<Box<SfNeighbours>>) {
    drop(neighbours);
}

/// For each of `count` players, living or dead, finds what overlaps a box of size `view` about its
/// centre. Other players are among that only if `filter` has `players`. With `jobs` NULL, it runs
/// on the calling thread. It fails if it finds more than `SF_MAX_NEIGHBOURS` in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_find_neighbours(
    world: Option<&SfWorld>,
    jobs: *const SfJobs,
    ids: *const SfPlayerId,
    count: usize,
    view: SfVec2,
    filter: *const SfFilter,
    out: Option<&mut SfNeighbours>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe {
        let filter = memory::read("filter", filter)?.to_rust()?;
        let out = required("out", out)?;
        out.ids.clear();
        out.ids.extend(memory::slice("ids", ids, count)?.iter().map(|&id| PlayerId::from(id)));
        if jobs.is_null() {
            return Ok(world.neighbours(&out.ids, view, &filter, &mut out.found)?);
        }
        let jobs = memory::read("jobs", jobs)?;
        required("parallel_for", jobs.parallel_for)?;
        Ok(world.neighbours_on(&Hook(jobs), &out.ids, view, &filter, &mut out.found)?)
    })
}

fn found(neighbours: Option<&SfNeighbours>) -> Result<&Neighbours> {
    Ok(&required("neighbours", neighbours)?.found)
}

/// Lists the other players that `ids[at]` sees, by index. It is empty if `at` is past the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_neighbours_players(
    neighbours: Option<&SfNeighbours>,
    at: usize,
    out: *mut SfPlayerId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        Room::fixed(out, capacity)?.list(found(neighbours)?.players(at).iter().copied(), count)
    })
}

/// Lists the obstacles that `ids[at]` sees, by kind and index. It is empty if `at` is past the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_neighbours_obstacles(
    neighbours: Option<&SfNeighbours>,
    at: usize,
    out: *mut SfObstacleId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        Room::fixed(out, capacity)?.list(found(neighbours)?.obstacles(at).iter().copied(), count)
    })
}
