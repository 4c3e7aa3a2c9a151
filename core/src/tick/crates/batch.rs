//! Up to eight crates, side by side in lanes.

use crate::collide::CollisionFilter;
use crate::lanes::{Mask, WIDTH, Words};
use crate::store::{Crate, Keys, Place, Records, View};

pub(super) struct Batch<'a> {
    /// Spare lanes repeat the last crate.
    pub states: [&'a Crate; WIDTH],
    pub lanes: Mask,
    pub records: Records,
    pub support: Keys,
    pub filter: CollisionFilter,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn load(view: &View<'a>, places: &[Place]) -> Self {
        let place = |lane: usize| places[lane.min(places.len() - 1)];
        let states = std::array::from_fn(|lane| &view.crates.arena[place(lane).index()]);
        let records: Records = view.records(place);
        let mask = Words::from_fn(|lane| states[lane].mask);
        Self {
            states,
            lanes: Mask::first(places.len()),
            records,
            support: Keys::from_fn(|lane| states[lane].support),
            filter: CollisionFilter::of_crates(mask, records.key(), records.bounds),
        }
    }
}
