//! The players near crates, as obstacles to them.
//!
//! Listing every player would cost more than all the crates do. So only those within a margin of
//! some crate are listed, and a crate that goes farther than that first has `cover` find the rest.

use crate::Config;
use crate::lanes::{Bounds, Lanes, Mask, Vector, WIDTH};
use crate::store::{
    Aabb, Block, Grid, Keys, Obstacles, Place, Places, Players, Record, Records, Status, Table,
};

/// In pixels: enough for a crate that is pushed, or has fallen a few tiles.
const MARGIN: f32 = 14.0;

/// `cover` looks at every player. After this many calls in a tick, it is cheaper to list them all.
const MAX_SEARCHES: u32 = 64;

#[derive(Debug)]
pub(super) struct Bystanders {
    /// By slot. Only the records of those that are listed mean anything.
    pub table: Table,
    pub grid: Grid,
    /// For each block, the bits of those that are listed.
    listed: Vec<u8>,
    /// For each crate, a region in which all players are listed.
    covered: Vec<Aabb>,
    searches: u32,
}

impl Default for Bystanders {
    fn default() -> Self {
        let grid = Grid::new(&Config::default());
        Self { table: Table::default(), grid, listed: Vec::new(), covered: Vec::new(), searches: 0 }
    }
}

impl Bystanders {
    pub fn gather(&mut self, players: &Players, obstacles: &Obstacles, config: &Config) {
        let crates = &obstacles.crates;
        self.covered.clear();
        self.covered.extend(crates.table.records.iter().map(|record| record.swept().grown(MARGIN)));
        self.grid.adopt(config);
        let count = players.len().min(4 * crates.arena.len());
        self.grid.reset(self.covered.iter().fold(Aabb::EMPTY, |all, &one| all.union(one)), count);
        self.table.records.resize(players.blocks.len() * WIDTH, Record::NONE);
        self.listed.clear();
        self.listed.resize(players.blocks.len(), 0);
        self.searches = 0;

        let margin = Vector::both(Lanes::splat(MARGIN));
        self.list(players, |way| obstacles.crate_grid.may_touch(&way.grown(margin)));
    }

    /// Lists the players in `region`, where the crate with this index is about to go.
    pub fn cover(&mut self, players: &Players, index: usize, region: Aabb) {
        if self.covered[index].union(region) != self.covered[index] && self.searches <= MAX_SEARCHES
        {
            self.searches += 1;
            let (bounds, everyone) = (region.splat(), Mask::splat(self.searches > MAX_SEARCHES));
            self.list(players, |way| way.touches(&bounds) | everyone);
        }
    }

    /// Follows a change to the listed player in this slot.
    pub fn update(&mut self, block: &Block, slot: usize) {
        let new = as_obstacles(block).to_rows()[slot % WIDTH];
        let old = std::mem::replace(&mut self.table.records[slot], new);
        self.grid.relist(old.swept(), new.swept(), Place::of_player(slot));
    }

    #[inline(always)]
    fn list(&mut self, players: &Players, wanted: impl Fn(&Bounds) -> Mask) {
        for (index, block) in players.blocks.iter().enumerate() {
            let way = block.body().bounds().swept(block.previous - block.position);
            let new =
                (wanted(&way) & block.is(Status::ALIVE)).bits() & !u32::from(self.listed[index]);
            if new != 0 {
                self.listed[index] |= new as u8;
                self.table.records.as_chunks_mut().0[index] = as_obstacles(block).to_rows();
                let places = Places::starting_at(Place::of_player(index * WIDTH));
                self.grid.fill(&way, places, Mask::from_fn(|lane| new >> lane & 1 != 0));
            }
        }
    }
}

fn as_obstacles(block: &Block) -> Records {
    let living = Records {
        bounds: block.body().bounds(),
        moved: block.position - block.previous,
        layers: block.mask,
        word: Keys::players(block.index).with_no_flags(),
    };
    block.is(Status::ALIVE).select(living, Records::from_rows([Record::NONE; WIDTH]))
}
