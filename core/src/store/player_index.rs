//! The living players in a grid, for queries. The first query after a tick builds it, and edits to
//! single players keep it up. No tick reads it.

use std::sync::{Mutex, OnceLock};

use bytemuck::{Pod, Zeroable, cast};

use super::{Aabb, Grid, Place, Players, Status};
use crate::Config;
use crate::api::{Inline, lock};
use crate::lanes::{Bounds, Lanes, Mask, WIDTH, Words};

/// What a query needs of eight players.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Targets {
    pub bounds: Bounds,
    /// Of a capsule's corners.
    pub radius: Lanes,
    /// None for the dead, and for lanes with no player.
    pub layers: Words,
    pub index: Words,
    pub generation: Words,
}

/// The same of one, so that eight transpose into lanes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
struct Target {
    bounds: Aabb,
    radius: f32,
    layers: u32,
    index: u32,
    generation: u32,
}

impl Targets {
    #[inline(always)]
    fn of(players: &Players, at: usize) -> Self {
        let block = &players.blocks[at];
        let generation = |lane| players.arena.entries[block.index.get(lane) as usize].generation;
        Self {
            bounds: Bounds { min: block.position, max: block.position + block.size },
            radius: (block.size.x.min(block.size.y) * Lanes::HALF).only(block.is(Status::CAPSULE)),
            layers: block.is(Status::ALIVE).select(players.move_states[at].layers, Words::ZERO),
            index: block.index,
            generation: Words::from_fn(generation),
        }
    }

    #[inline(always)]
    fn from_rows(rows: [Target; WIDTH]) -> Self {
        cast(<Lanes>::transpose(cast(rows)))
    }

    #[inline(always)]
    fn to_rows(self) -> [Target; WIDTH] {
        cast(<Lanes>::transpose(cast(self)))
    }

    /// The lanes that are on any of `layers`.
    #[inline(always)]
    pub fn are_on(&self, layers: u32) -> Mask {
        !(self.layers & Words::splat(layers)).eq(Words::ZERO)
    }
}

#[derive(Debug)]
pub(crate) struct PlayerIndex {
    /// It lists the players that have any layers.
    pub grid: Grid,
    /// By slot.
    targets: Vec<Target>,
    /// Updates do not reshape the grid, so after as many as it has entries it is built anew.
    updates_left: usize,
}

impl PlayerIndex {
    fn rebuild(&mut self, players: &Players, config: &Config) {
        let (mut count, mut extent) = (0, Bounds::EMPTY);
        self.targets.resize(players.blocks.len() * WIDTH, Target::zeroed());
        for (at, rows) in self.targets.as_chunks_mut().0.iter_mut().enumerate() {
            let targets = Targets::of(players, at);
            let listed = targets.are_on(u32::MAX);
            count += listed.count() as usize;
            extent = listed.select(extent.union(targets.bounds), extent);
            *rows = targets.to_rows();
        }
        let listed = self.targets.as_chunks::<WIDTH>().0.iter().map(|&rows| {
            let targets = Targets::from_rows(rows);
            (targets.bounds, targets.are_on(u32::MAX))
        });
        self.updates_left = count + WIDTH;
        self.grid.adopt(config);
        self.grid.tolerate_crowding();
        self.grid.rebuild_within(&extent, listed, (Place::of_player(0), count), &Inline);
    }

    fn update(&mut self, players: &Players, slot: usize) {
        self.targets.resize(self.targets.len().max(slot + 1), Target::zeroed());
        let mut new = Target::zeroed();
        if slot < players.len() {
            new = Targets::of(players, slot / WIDTH).to_rows()[slot % WIDTH];
        }
        let old = std::mem::replace(&mut self.targets[slot], new);
        let listed = |target: Target| if target.layers == 0 { Aabb::EMPTY } else { target.bounds };
        self.grid.relist(listed(old), listed(new), Place::of_player(slot));
        self.updates_left -= 1;
    }

    /// The players at these places. `Place::NONE` gives some player, or none.
    #[inline(always)]
    pub fn targets(&self, places: &[Place; WIDTH]) -> Targets {
        let mut rows = [Target::zeroed(); WIDTH];
        for (row, place) in rows.iter_mut().zip(places) {
            *row = self.targets[place.index()];
        }
        Targets::from_rows(rows)
    }
}

/// Builds the index when it is first asked for, on whichever thread asks.
#[derive(Debug, Default)]
pub(crate) struct LazyPlayerIndex {
    built: OnceLock<PlayerIndex>,
    /// The memory of the last one.
    spare: Mutex<Option<PlayerIndex>>,
}

impl Clone for LazyPlayerIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl LazyPlayerIndex {
    #[inline]
    pub fn get(&self, players: &Players, config: &Config) -> &PlayerIndex {
        self.built.get_or_init(|| {
            let spare = lock(&self.spare).take();
            let mut index = spare.unwrap_or_else(|| PlayerIndex {
                grid: Grid::new(config),
                targets: Vec::new(),
                updates_left: 0,
            });
            index.rebuild(players, config);
            index
        })
    }

    /// For when all the players may have moved.
    #[inline]
    pub fn forget(&mut self) {
        if let Some(index) = self.built.take() {
            self.spare = Mutex::new(Some(index));
        }
    }

    /// For when the player in one slot has come, changed or gone.
    pub fn update(&mut self, players: &Players, slot: usize) {
        match self.built.get_mut() {
            Some(built) if built.updates_left > 0 => built.update(players, slot),
            _ => self.forget(),
        }
    }
}
