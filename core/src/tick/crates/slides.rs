//! The lanes' part of a crate's own motion: it slides along one floor, with no load and nothing in its way.
//!
//! The solver hears of such a crate only if another body comes to it.

use super::batch::Batch;
use crate::api::ObstacleKind;
use crate::collide::{Candidates, Rules};
use crate::lanes::{Lanes, Mask, Vector, WIDTH};
use crate::store::{Aabb, Flags, Obstacles, Place, Players};
use crate::tick::bodies;
use crate::tick::workers::Worker;

/// Takes the crates that slide freely out of the worker's contested ones, and lists them as `sliding`.
pub(super) fn find(
    rules: &Rules,
    obstacles: &Obstacles,
    players: &Players,
    Worker { contested, cache, .. }: &mut Worker,
    bodies::Scratch { search, sliding, .. }: &mut bodies::Scratch,
) {
    let (view, crates, crowd) =
        (obstacles.view(), &obstacles.crates, (players, &obstacles.colliders));
    sliding.reserve(crates.arena.len());
    let speed = |place: &Place| crates.arena[place.index()].run().abs();
    let fastest = contested.iter().map(speed).fold(0.0, f32::max);
    for places in contested.chunks(WIDTH) {
        let Batch { states, lanes, records, support, filter } = Batch::load(&view, places);
        let (bounds, run) = (records.bounds, Lanes::from_fn(|lane| states[lane].run()));
        let way = bounds.swept(Vector::horizontal(run));
        // Another moving crate may be coming the other way.
        let ahead = way.swept(Vector::horizontal(run.sign() * Lanes::splat(fastest)));
        let around = ahead.grown(Vector::both(rules.clearance));
        let is_level = Mask::from_fn(|lane| states[lane].fall_speed == 0.0);
        let mut slides = lanes & is_level & support.is_some() & !support.is_body();

        let mut candidates = Candidates::new(rules, &view, cache, filter);
        candidates.expect(around, slides);
        let mut has_floor = Mask::NONE;
        for slot in candidates.slots() {
            let (theirs, is_crate) = (&slot.bounds, slot.is(ObstacleKind::Crate));
            let is_near = slot.word.has(Flags::POLYGON) & theirs.overlaps(&around)
                | is_crate
                    & (theirs.overlaps(&ahead)
                        | theirs.touches(&way) & theirs.min.y.lt(bounds.min.y));
            slides &= !(slot.key().is_some() & (is_near | theirs.overlaps(&way)));
            has_floor |= (slot.solid | slot.one_way)
                & !is_crate
                & theirs.min.y.eq(bounds.max.y)
                & theirs.min.x.lt(bounds.max.x + run.min(Lanes::ZERO))
                & theirs.max.x.gt(bounds.min.x + run.max(Lanes::ZERO));
        }

        for lane in (slides & has_floor).lanes() {
            let (way, key) = (Aabb::of(&way, lane), records.key().get(lane));
            let mut is_free = !way.is_outside(rules.config.range());
            search.prepare(crowd, &rules.config);
            search.query(crowd, way, true, |player| {
                let (block, lane) =
                    (&players.blocks[player.index() / WIDTH], player.index() % WIDTH);
                let bounds = Aabb::new(block.position.get(lane), block.size.get(lane));
                is_free &= block.support.get(lane) != key && !bounds.overlaps(way);
            });
            sliding.extend(is_free.then_some(places[lane]));
        }
    }
    let mut taken = sliding.iter().peekable();
    contested.retain(|place: &Place| taken.next_if_eq(&place).is_none());
}
