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

pub(super) use fall::note_push;
pub(crate) use fall::stand_crate;

use super::carry::carry_of;
use super::{Note, Shove, Shoved, shove};
use crate::collide::{Body, Scope, Viewer};
use crate::lanes::{Lanes, Mask, Vector, WIDTH, Words};
use crate::moves::texture_under;
use crate::store::{Aabb, Crates, Record, Records, key};
use crate::{EventKind, ObstacleKind, Vec2, World};

/// Memory for the crates' stages.
#[derive(Debug, Default)]
pub(super) struct Yard {
    /// Crates in the order of their turns.
    order: Vec<Place>,
    /// For each crate, the lowest bottom among itself and the row that pushes it.
    levels: Vec<f32>,
    /// For each block of crates, the bits of those that a platform may have reached.
    near_platforms: Vec<u8>,
    /// The supports that crates, and then players, began the tick on. A push from below changes
    /// them.
    carriers: [Vec<u32>; 2],
    bystanders: bystanders::Bystanders,
    chains: chain::Chains,
    to_visit: Vec<u32>,
    /// Keys and places.
    riders: Vec<(u32, u32)>,
    /// Where each of a load was before it was raised.
    tops: Vec<f32>,
}

/// A crate's place in the order: lowest first, then the front of a moving row.
#[derive(Clone, Copy, Debug)]
struct Place {
    level: f32,
    behind: f32,
    bottom: f32,
    index: u32,
}

fn sort(order: &mut [Place]) {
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
    support: Words,
    viewer: Viewer,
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

    fn holds(&self, key: u32) -> bool {
        key::is(key, ObstacleKind::Crate) && self.indices[..self.len].contains(&(key & key::INDEX))
    }

    fn load(&self, crates: &Crates) -> Loaded {
        let records =
            Records::from_rows(self.indices.map(|index| crates.table.records[index as usize]));
        let states = self.indices.map(|index| &crates.arena[index as usize]);
        let (position, support) = (records.bounds.min, Words::from_fn(|lane| states[lane].support));
        let start =
            Body::player(position - records.moved, records.bounds.max - position, Mask::NONE);
        let grounded = !support.has(key::NONE);
        Loaded {
            active: Mask::first(self.len),
            shove: Shove::new(start, grounded, Lanes::ZERO),
            position,
            support,
            viewer: Viewer {
                mask: Words::from_fn(|lane| states[lane].mask),
                start: Some((start.bounds(), grounded)),
                crates: Some((records.key(), records.layers)),
            },
        }
    }
}

impl World {
    pub(super) fn shove_crates(&mut self) {
        self.note_carriers();
        self.find_crates_near_platforms();
        let edited = !self.scenery.edited.is_empty();
        let mut order = std::mem::take(&mut self.scratch.crates.order);
        order.clear();
        order.reserve(self.scenery.crates.arena.len());

        // Those on other crates wait until their supports have moved.
        let mut batch = Batch::default();
        for index in 0..self.scenery.crates.arena.entries.len() {
            let Crates { arena, table } = &mut self.scenery.crates;
            let Some(state) = &mut arena.entries[index].value else { continue };
            let record = &mut table.records[index];
            (record.moved, state.own_motion) = ([0.0; 2], Vec2::ZERO);
            if state.wreck.is_some() {
                continue;
            } else if key::is(state.support, ObstacleKind::Crate) {
                let bottom = record.bounds.bottom;
                order.push(Place { level: bottom, behind: 0.0, bottom, index: index as u32 });
            } else if edited || self.is_near_platform(index) {
                self.add_to_shove(&mut batch, index as u32);
            }
        }
        sort(&mut order);
        for &Place { index, .. } in &order {
            let support = self.scenery.crates.arena[index as usize].support;
            if batch.holds(support) {
                self.shove_batch(&mut batch);
            }
            let carried = self.scenery.crates.table.records[key::index(support)].moved != [0.0; 2];
            if edited || carried || self.is_near_platform(index as usize) {
                self.add_to_shove(&mut batch, index);
            }
        }
        self.shove_batch(&mut batch);
        self.scratch.crates.order = order;
        self.scenery.rebuild_crate_grid();
    }

    fn find_crates_near_platforms(&mut self) {
        let (margin, grid) = (Vector::both(self.rules.touch_below), &self.scenery.platform_grid);
        let near = |records: Records| grid.may_touch(&records.bounds.grown(margin)).bits() as u8;
        self.scratch.crates.near_platforms.clear();
        self.scratch.crates.near_platforms.extend(self.scenery.crates.table.blocks().map(near));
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
            (batch.load(&self.scenery.crates), self.scenery.view_without_crates());
        let mut scope = Scope::new(&self.rules, &view, self.scratch.nearby(), loaded.viewer);
        let carry =
            carry_of(&self.rules, &view, &loaded.viewer, &loaded.shove.start, &mut loaded.support);
        scope.expect(loaded.shove.start.bounds().swept(carry), loaded.active);
        let shoved = shove(&mut scope, &loaded.shove, carry, loaded.active);
        // An edit may have started, stopped or taken away a conveyor.
        let body = loaded.shove.start.at(shoved.position);
        let conveyors =
            view.edited.then(|| texture_under(&mut scope, &body, loaded.support, loaded.active).0);
        for (lane, index) in batch.iter() {
            let state = &mut self.scenery.crates.arena[index];
            state.support = loaded.support.get(lane);
            state.conveyor = conveyors.map_or(state.conveyor, |speeds| speeds.get(lane));
            self.accept_for_crate(index, &shoved, lane);
        }
    }

    /// Takes the outcome of carries and pushes into a crate.
    fn accept_for_crate(&mut self, index: usize, shoved: &Shoved, lane: usize) {
        let lifter = shoved.lifter.get(lane) & key::NONE;
        if lifter != key::NONE && lifter & key::KIND != key::PLAYER {
            let state = &mut self.scenery.crates.arena[index];
            (state.support, state.fall_speed, state.unsettled) = (lifter, 0.0, true);
        }
        if shoved.stuck.get(lane) {
            self.destroy_crate(index, EventKind::CrateCrushed, shoved.by.get(lane));
        } else {
            self.place_crate(index, shoved.position.get(lane));
        }
    }

    fn place_crate(&mut self, index: usize, position: Vec2) {
        let record = &mut self.scenery.crates.table.records[index];
        let bounds = Aabb::new(position, record.bounds.size());
        if bounds.is_outside(self.rules.config.range()) {
            return self.destroy_crate(index, EventKind::CrateLeftWorld, key::NONE);
        }
        *record =
            Record { bounds, moved: (position - record.before().position()).into(), ..*record };
    }

    fn destroy_crate(&mut self, index: usize, kind: EventKind, by: u32) {
        let key = key::new(ObstacleKind::Crate, index as u32);
        self.scratch.notes.push(Note::about_obstacle(kind, key, by));
        self.scenery.crates.destroy(index);
    }
}
