//! Crates. They go through the same kernels as players, in three stages:
//!
//! 1. `shove_crates`: platforms carry and push each crate as if nothing loose were in the way. The
//!    players then get the same.
//! 2. `pass_pushes_on`, in `chain`: where that has run loose things into each other, one of them
//!    gives way.
//! 3. `move_crates`, in `fall`: crates fall, and are moved by players and conveyors. They stop at
//!    whatever is there.

mod bystanders;
mod chain;
mod fall;
mod load;
mod loose;

pub(super) use fall::record_push;
pub(crate) use fall::stand_crate;

use super::carry::carry_of;
use super::{Shove, Shoved, shove};
use crate::collide::{Body, Candidates, CollisionFilter};
use crate::lanes::{Lanes, Mask, Vector, WIDTH, Words};
use crate::moves::material_under;
use crate::store::{Aabb, Crates, Key, Keys, Place, RawEvent, Record, Records};
use crate::{EventKind, ObstacleKind, Vec2, World};

/// Memory for the crates' stages.
#[derive(Debug, Default)]
pub(super) struct CrateScratch {
    /// Crates in the order of their turns.
    order: Vec<SortKey>,
    /// For each crate, the lowest bottom among itself and the row that pushes it.
    levels: Vec<f32>,
    /// For each block of crates, the bits of those that a platform may have reached.
    near_platforms: Vec<u8>,
    /// The supports that crates, and then players, began the tick on. A push from below changes
    /// them.
    carriers: [Vec<Key>; 2],
    bystanders: bystanders::Bystanders,
    chains: chain::Chains,
    to_visit: Vec<Place>,
    /// Keys and places.
    riders: Vec<(Key, Place)>,
    /// Where each of a load was before it was raised.
    tops: Vec<f32>,
}

/// A crate's place in the order: lowest first, then the front of a moving row.
#[derive(Clone, Copy, Debug)]
struct SortKey {
    level: f32,
    behind: f32,
    bottom: f32,
    index: u32,
}

fn sort(order: &mut [SortKey]) {
    order.sort_unstable_by(|a, b| {
        (b.level.total_cmp(&a.level))
            .then(a.behind.total_cmp(&b.behind))
            .then(b.bottom.total_cmp(&a.bottom))
            .then(a.index.cmp(&b.index))
    });
}

/// Up to eight crates that do not depend on each other.
#[derive(Clone, Copy, Default)]
struct Batch {
    indices: [u32; WIDTH],
    len: usize,
}

/// A batch as lanes.
struct Loaded {
    active: Mask,
    /// Where they were before this tick.
    shove: Shove,
    position: Vector,
    support: Keys,
    filter: CollisionFilter,
}

impl Batch {
    fn of(index: usize) -> Self {
        Self { indices: [index as u32; WIDTH], len: 1 }
    }

    fn push(&mut self, index: u32) {
        // Spare lanes repeat the last crate, so that every lane has one to load.
        self.indices[self.len..].fill(index);
        self.len += 1;
    }

    fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.indices[..self.len].iter().map(|&index| index as usize).enumerate()
    }

    fn holds(&self, key: Key) -> bool {
        key.is(ObstacleKind::Crate) && self.indices[..self.len].contains(&(key.index() as u32))
    }

    fn load(&self, crates: &Crates) -> Loaded {
        let records =
            Records::from_rows(self.indices.map(|index| crates.table.records[index as usize]));
        let states = self.indices.map(|index| &crates.arena[index as usize]);
        let (position, support) = (records.bounds.min, Keys::from_fn(|lane| states[lane].support));
        let start =
            Body::player(position - records.moved, records.bounds.max - position, Mask::NONE);
        let grounded = support.is_some();
        Loaded {
            active: Mask::first(self.len),
            shove: Shove::new(start, grounded, Lanes::ZERO),
            position,
            support,
            filter: CollisionFilter {
                mask: Words::from_fn(|lane| states[lane].mask),
                start: Some((start.bounds(), grounded)),
                crates: Some((records.key(), records.layers)),
            },
        }
    }
}

impl World {
    pub(super) fn shove_crates(&mut self) {
        self.record_carriers();
        self.find_crates_near_platforms();
        let edited = !self.obstacles.edited.is_empty();
        let mut order = std::mem::take(&mut self.scratch.crates.order);
        order.clear();
        order.reserve(self.obstacles.crates.arena.len());

        // Those on other crates wait until their supports have moved.
        let mut batch = Batch::default();
        for index in 0..self.obstacles.crates.arena.entries.len() {
            let Crates { arena, table } = &mut self.obstacles.crates;
            let Some(state) = &mut arena.entries[index].value else { continue };
            let record = &mut table.records[index];
            (record.moved, state.own_motion) = ([0.0; 2], Vec2::ZERO);
            if state.destroyed.is_some() {
                continue;
            } else if state.support.is(ObstacleKind::Crate) {
                let bottom = record.bounds.bottom;
                order.push(SortKey { level: bottom, behind: 0.0, bottom, index: index as u32 });
            } else if edited || self.is_near_platform(index) {
                self.add_to_shove(&mut batch, index as u32);
            }
        }
        sort(&mut order);
        for &SortKey { index, .. } in &order {
            let support = self.obstacles.crates.arena[index as usize].support;
            if batch.holds(support) {
                self.shove_batch(&mut batch);
            }
            let carried = self.obstacles.crates.table.records[support.index()].moved != [0.0; 2];
            if edited || carried || self.is_near_platform(index as usize) {
                self.add_to_shove(&mut batch, index);
            }
        }
        self.shove_batch(&mut batch);
        self.scratch.crates.order = order;
        self.obstacles.rebuild_crate_grid();
    }

    fn find_crates_near_platforms(&mut self) {
        let (margin, grid) = (Vector::both(self.rules.touch_below), &self.obstacles.platform_grid);
        let near = |records: Records| grid.may_touch(&records.bounds.grown(margin)).bits() as u8;
        self.scratch.crates.near_platforms.clear();
        self.scratch.crates.near_platforms.extend(self.obstacles.crates.table.blocks().map(near));
    }

    fn is_near_platform(&self, index: usize) -> bool {
        self.scratch.crates.near_platforms[index / WIDTH] >> (index % WIDTH) & 1 != 0
    }

    fn add_to_shove(&mut self, batch: &mut Batch, index: u32) {
        batch.push(index);
        if batch.len == WIDTH {
            self.shove_batch(batch);
        }
    }

    fn shove_batch(&mut self, batch: &mut Batch) {
        let batch = std::mem::take(batch);
        if batch.len == 0 {
            return;
        }
        let (mut loaded, view) =
            (batch.load(&self.obstacles.crates), self.obstacles.view_without_crates());
        let mut candidates =
            Candidates::new(&self.rules, &view, self.scratch.cache(), loaded.filter);
        let carry =
            carry_of(&self.rules, &view, &loaded.filter, &loaded.shove.start, &mut loaded.support);
        candidates.expect(loaded.shove.start.bounds().swept(carry), loaded.active);
        let shoved = shove(&mut candidates, &loaded.shove, carry, loaded.active);
        // An edit may have started, stopped or taken away a conveyor.
        let body = loaded.shove.start.at(shoved.position);
        let conveyors = view
            .edited
            .then(|| material_under(&mut candidates, &body, loaded.support, loaded.active).0);
        for (lane, index) in batch.iter() {
            let state = &mut self.obstacles.crates.arena[index];
            state.support = loaded.support.get(lane);
            state.conveyor = conveyors.map_or(state.conveyor, |speeds| speeds.get(lane));
            self.accept_for_crate(index, &shoved, lane);
        }
    }

    /// Takes the outcome of carries and pushes into a crate.
    fn accept_for_crate(&mut self, index: usize, shoved: &Shoved, lane: usize) {
        let lifter = shoved.lifter.get(lane).key();
        if lifter.is_some() && !lifter.is_player() {
            let state = &mut self.obstacles.crates.arena[index];
            (state.support, state.fall_speed, state.unsettled) = (lifter, 0.0, true);
        }
        if shoved.stuck.get(lane) {
            self.destroy_crate(index, EventKind::CrateCrushed, shoved.by.get(lane));
        } else {
            self.place_crate(index, shoved.position.get(lane));
        }
    }

    fn place_crate(&mut self, index: usize, position: Vec2) {
        let record = &mut self.obstacles.crates.table.records[index];
        let bounds = Aabb::new(position, record.bounds.size());
        if bounds.is_outside(self.rules.config.range()) {
            return self.destroy_crate(index, EventKind::CrateLeftWorld, Key::NONE);
        }
        *record =
            Record { bounds, moved: (position - record.before().position()).into(), ..*record };
    }

    fn destroy_crate(&mut self, index: usize, kind: EventKind, by: Key) {
        let key = Key::new(ObstacleKind::Crate, index as u32);
        self.scratch.raw_events.push(RawEvent::about_obstacle(kind, key, by));
        self.obstacles.crates.destroy(index);
    }
}
