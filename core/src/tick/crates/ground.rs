//! The ground check for crates.

use super::batch::Batch;
use crate::api::{Key, LegKind, Vec2};
use crate::collide::{Body, CandidateCache, Candidates, Rules};
use crate::lanes::{Lanes, Mask, Vector, WIDTH};
use crate::moves::{bounce_under, material_under};
use crate::store::{Aabb, Crate, Flags, Keys, Obstacles, Place, Players, Status};
use crate::tick::bodies;
use crate::tick::workers::Worker;

/// What one crate stands on.
#[derive(Clone, Copy, Debug)]
pub(in crate::tick) struct Footing {
    support: Key,
    /// How far below it that is.
    drop: f32,
    conveyor: f32,
    /// The speed at which a surface throws it up, or 0.
    bounce: f32,
}

impl Footing {
    fn find(
        candidates: &mut Candidates,
        body: &Body,
        reach: Lanes,
        support: Keys,
        active: Mask,
    ) -> [Self; WIDTH] {
        let ground = candidates.ground_at_rest(body, reach, support, active);
        let has_material = ground.word.has(Flags::HAS_MATERIAL);
        let mut conveyor = Lanes::ZERO;
        let standing = body.shifted(Vector::vertical(ground.rest));
        let (bounce, _) = bounce_under(candidates, &standing, ground.holds);
        if has_material.any() {
            conveyor = material_under(candidates, &standing, ground.key(), has_material).0;
        }
        std::array::from_fn(|lane| Self {
            support: ground.key().get(lane),
            drop: ground.rest.get(lane),
            conveyor: conveyor.get(lane),
            bounce: bounce.get(lane),
        })
    }

    fn apply(&self, state: &mut Crate) {
        if self.bounce > 0.0 {
            state.throw(Vec2::new(0.0, -self.bounce));
        } else if self.support.is_some() {
            state.land(self.support, self.conveyor);
        } else {
            (state.support, state.conveyor) = (Key::NONE, 0.0);
        }
    }
}

/// For a crate that has just been put at `body`. Returns where it comes to stand.
pub(crate) fn stand_crate(candidates: &mut Candidates, body: &Body, state: &mut Crate) -> Vec2 {
    if state.is_thrown() {
        return body.position.get(0);
    }
    let reach = candidates.rules.snap_distance;
    let [footing, ..] = Footing::find(candidates, body, reach, Keys::NONE, Mask::first(1));
    footing.apply(state);
    body.position.get(0) + Vec2::new(0.0, footing.drop)
}

/// An edit or a solid player may have taken the ground from under a crate, or an edit started a conveyor.
pub(in crate::tick) fn notice_edits(rules: &Rules, obstacles: &mut Obstacles, worker: &mut Worker) {
    if obstacles.edited.is_empty() && obstacles.colliders.is_empty() {
        return;
    }
    let crates = obstacles.crates.living_mut().filter(|(_, state)| !state.is_thrown());
    worker.contested.extend(crates.map(|(index, _)| Place::of_crate(index)));
    for places in worker.contested.chunks(WIDTH) {
        let footings = check(rules, obstacles, places, Lanes::ZERO, &mut worker.cache);
        for (place, footing) in places.iter().zip(footings) {
            footing.apply(&mut obstacles.crates.arena[place.index()]);
        }
    }
    worker.contested.clear();
}

/// Sets down the crates that have not kept their places on their supports, and then in turn those
/// that stood on any that went down.
pub(in crate::tick) fn find_ground(
    rules: &Rules,
    obstacles: &mut Obstacles,
    players: &Players,
    worker: &mut Worker,
    scratch: &mut bodies::Scratch,
) {
    let Worker { contested: wave, cache, log, .. } = worker;
    wave.append(&mut scratch.solved_crates);
    let crates = obstacles.crates.arena.iter().filter(|(.., state)| state.destroyed.is_none());
    let loose = crates.filter(|&(index, ..)| !obstacles.crate_has_kept_its_place(index));
    wave.extend(loose.map(|(index, ..)| Place::of_crate(index)));
    wave.retain(|place| {
        let state = &obstacles.crates.arena[place.index()];
        state.destroyed.is_none() && state.fall_speed >= 0.0
    });

    // All of a wave look at the crates as they were before it, so their order does not matter.
    let mut footings = std::mem::take(&mut scratch.footings);
    footings.reserve(obstacles.crates.arena.len());
    let mut has_moved = false;
    while !wave.is_empty() {
        wave.sort_unstable();
        wave.dedup();
        for places in wave.chunks(WIDTH) {
            let found = check(rules, obstacles, places, rules.snap_distance, cache);
            footings.extend(places.iter().copied().zip(found));
        }
        wave.clear();
        for &mut (place, ref mut footing) in &mut footings {
            let record = obstacles.crates.table.records[place.index()];
            let end = record.bounds.shifted(Vec2::new(0.0, footing.drop));
            if footing.drop > 0.0 {
                scratch.search.prepare((players, &obstacles.colliders), &rules.config);
                let mut is_blocked = false;
                let way = record.bounds.union(end);
                scratch.search.query((players, &obstacles.colliders), way, true, |it| {
                    is_blocked |= meets_player(players, it, record.layers, way);
                });
                // A head stops a crate, but is no support. The crate has only what it stands on where it is.
                if is_blocked {
                    let [here, ..] = check(rules, obstacles, &[place], Lanes::ZERO, cache);
                    *footing = Footing { drop: 0.0, ..here };
                }
            }
            footing.apply(&mut obstacles.crates.arena[place.index()]);
        }
        // Only now are all the riders known of a crate that goes down.
        for (place, footing) in footings.drain(..) {
            let record = obstacles.crates.table.records[place.index()];
            let end = record.bounds.shifted(Vec2::new(0.0, footing.drop));
            if footing.drop > 0.0 {
                obstacles.crates.move_to(place.index(), end.position());
                obstacles.crate_grid.relist(record.swept(), record.swept().union(end), place);
                let rides =
                    |other: &Place| obstacles.crates.arena[other.index()].support == record.key();
                obstacles
                    .crate_grid
                    .query(record.bounds.grown(rules.config.snap_distance), |other| {
                        wave.extend(Some(other).filter(rides))
                    });
                let to = [end.left.into(), end.top.into()];
                log.iter_mut()
                    .for_each(|log| log.legs.push((record.key(), LegKind::Snap, 1.0, to)));
                has_moved = true;
            }
        }
    }
    scratch.footings = footings;
    if has_moved {
        obstacles.rebuild_crate_grid();
    }
    bounce_at_rest(rules, obstacles, &mut scratch.near_crates, cache);
}

/// A spring may have come under one of these crates without moving it.
fn bounce_at_rest(
    rules: &Rules,
    obstacles: &mut Obstacles,
    near: &mut Vec<Place>,
    cache: &mut CandidateCache,
) {
    near.retain(|place| {
        let state = &obstacles.crates.arena[place.index()];
        state.destroyed.is_none() && state.support.is_some()
    });
    for places in near.chunks(WIDTH) {
        let footings = check(rules, obstacles, places, Lanes::ZERO, cache);
        for (place, footing) in places.iter().zip(footings).filter(|it| it.1.bounce > 0.0) {
            footing.apply(&mut obstacles.crates.arena[place.index()]);
        }
    }
}

fn meets_player(players: &Players, place: Place, layers: u32, region: Aabb) -> bool {
    let (block, lane) = (&players.blocks[place.index() / WIDTH], place.index() % WIDTH);
    block.status.get(lane).contains(Status::ALIVE)
        && block.mask.get(lane) & layers != 0
        && Aabb::new(block.position.get(lane), block.size.get(lane)).overlaps(region)
}

/// What up to eight crates would stand on.
fn check(
    rules: &Rules,
    obstacles: &Obstacles,
    places: &[Place],
    reach: Lanes,
    cache: &mut CandidateCache,
) -> [Footing; WIDTH] {
    let view = obstacles.view().with_players();
    let Batch { lanes, records, support, filter, .. } = Batch::load(&view, places);
    let mut candidates = Candidates::new(rules, &view, cache, filter);
    Footing::find(&mut candidates, &Body::of_bounds(&records.bounds), reach, support, lanes)
}
