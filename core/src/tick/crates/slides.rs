//! The lanes' part of a crate's own motion: it slides along one floor, with no load and nothing in its way.
//!
//! The solver hears of such a crate only if another body comes to it.

use crate::api::{ObstacleKind, Phase};
use crate::collide::{Candidates, CollisionFilter, Rules};
use crate::lanes::{Lanes, Mask, Vector, WIDTH, Words};
use crate::store::{Aabb, Flags, Keys, Obstacles, Place, Players, Records};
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
    let run_of = |&place: &Place| {
        bodies::crate_def(crates, place, |_, _| None, (Phase::Crates, 0.0)).free_velocity().x
    };
    let fastest = contested.iter().map(|place| run_of(place).abs()).fold(0.0, f32::max);
    for places in contested.chunks(WIDTH) {
        // Spare lanes repeat the last crate.
        let place = |lane: usize| places[lane.min(places.len() - 1)];
        let (records, state): (Records, _) =
            (view.records(place), |lane| &crates.arena[place(lane).index()]);
        let (bounds, support) = (records.bounds, Keys::from_fn(|lane| state(lane).support));
        let run = Lanes::from_fn(|lane| run_of(&place(lane)));
        let way = bounds.swept(Vector::horizontal(run));
        // Another moving crate may be coming the other way.
        let ahead = way.swept(Vector::horizontal(run.sign() * Lanes::splat(fastest)));
        let around = ahead.grown(Vector::both(rules.clearance));
        let is_level = Mask::from_fn(|lane| state(lane).fall_speed == 0.0);
        let mut slides =
            Mask::first(places.len()) & is_level & support.is_some() & !support.is_body();

        let mask = Words::from_fn(|lane| state(lane).mask);
        let filter = CollisionFilter::of_crates(mask, records.key(), bounds);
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
            sliding.extend(is_free.then_some(place(lane)));
        }
    }
    let mut taken = sliding.iter().peekable();
    contested.retain(|place: &Place| taken.next_if_eq(&place).is_none());
}
