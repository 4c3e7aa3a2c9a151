//! Finds players anywhere on the ways that platforms and crates take them in this tick.

use crate::api::{Config, Inline};
use crate::lanes::Mask;
use crate::store::{Aabb, Block, Colliders, Grid, Place, Places, Players, Status};

/// A grid that lists few players at first is shaped for one in this many, since any may be pushed.
const PLAYERS_PER_ENTRY: usize = 8;

/// While any player is solid, the [`Colliders`] have each one where it was before it was moved. So only
/// those who are moved need a place here.
#[derive(Debug)]
pub(super) struct PlayerSearch {
    /// For solid players, and for the rest.
    grids: [Grid; 2],
    is_prepared: bool,
}

impl Default for PlayerSearch {
    fn default() -> Self {
        Self { grids: [(); 2].map(|()| Grid::coarse(&Config::default())), is_prepared: false }
    }
}

impl PlayerSearch {
    pub fn begin_tick(&mut self) {
        self.is_prepared = false;
    }

    /// Builds the grids, unless this tick has needed them before.
    pub fn prepare(&mut self, (players, colliders): (&Players, &Colliders), config: &Config) {
        if std::mem::replace(&mut self.is_prepared, true) {
            return;
        }
        let way = |block: &Block| block.bounds().swept(block.previous - block.position);
        for grid in &mut self.grids {
            grid.adopt(config);
            grid.tolerate_crowding();
        }
        let [solid, passable] = &mut self.grids;
        if !players.may_be_solid {
            solid.clear();
            let blocks = players.blocks.iter().map(|block| (way(block), block.is(Status::ALIVE)));
            return passable.rebuild(blocks, Place::of_player, players.len());
        }
        for (grid, all, is_solid) in
            [(solid, &colliders.solid_grid, true), (passable, &colliders.passable_grid, false)]
        {
            let moved = |block: &Block| block.living(is_solid) & !block.position.eq(block.previous);
            let blocks = &players.blocks[..if all.is_empty() { 0 } else { players.blocks.len() }];
            let count: usize = blocks.iter().map(|block| moved(block).count() as usize).sum();
            let places = (Place::of_player(0), count.max(all.len() / PLAYERS_PER_ENTRY));
            let blocks = blocks.iter().map(|block| (way(block), moved(block)));
            grid.rebuild_within(&all.extent().splat(), blocks, places, &Inline);
        }
    }

    /// Lets queries find a player in `region` too.
    pub fn extend(&mut self, place: Place, is_solid: bool, region: Aabb) {
        let grid = &mut self.grids[usize::from(!is_solid)];
        grid.fill(&region.splat(), Places::splat(place), Mask::first(1));
    }

    /// Calls `found` with the solid players in `region`, and if it `wants_all` with the rest; maybe twice,
    /// and maybe with others.
    #[inline]
    pub fn query(
        &self,
        (players, colliders): (&Players, &Colliders),
        region: Aabb,
        wants_all: bool,
        mut found: impl FnMut(Place),
    ) {
        let grids = self.grids.iter().zip([&colliders.solid_grid, &colliders.passable_grid]);
        for (moved, all) in grids.take(1 + usize::from(wants_all)) {
            moved.query(region, &mut found);
            all.query(region, |place| {
                let record = &colliders.table.records[place.index()];
                if record.bounds.touches(region) {
                    found(Place::of_player(players.arena[record.key().index()].slot as usize));
                }
            });
        }
    }
}
