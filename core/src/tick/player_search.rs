//! Finds players anywhere on the ways that platforms and crates take them in this tick.

use crate::api::Config;
use crate::lanes::Mask;
use crate::store::{Aabb, Block, Colliders, Grid, Place, Places, Players, Status};

/// While any player is solid, the [`Colliders`] have each one where it began the tick. So only those who
/// are moved need a place in this grid.
#[derive(Debug)]
pub(super) struct PlayerSearch {
    grid: Grid,
    is_prepared: bool,
}

impl Default for PlayerSearch {
    fn default() -> Self {
        Self { grid: Grid::new(&Config::default()), is_prepared: false }
    }
}

impl PlayerSearch {
    pub fn begin_tick(&mut self) {
        self.is_prepared = false;
    }

    /// Builds the grid, unless this tick has needed it before.
    pub fn prepare(&mut self, players: &Players, config: &Config) {
        if std::mem::replace(&mut self.is_prepared, true) {
            return;
        }
        let lists_all = Mask::splat(!players.may_be_solid);
        let listed = |block: &Block| {
            block.is(Status::ALIVE) & (lists_all | !block.position.eq(block.previous))
        };
        let count = match players.may_be_solid {
            true => players.blocks.iter().map(|block| listed(block).count() as usize).sum(),
            false => players.len(),
        };
        let way = |block: &Block| block.bounds().swept(block.previous - block.position);
        let blocks = players.blocks.iter().map(|block| (way(block), listed(block)));
        self.grid.adopt(config);
        self.grid.rebuild(blocks, Place::of_player, count);
    }

    /// Lets queries find a player in `region` too.
    pub fn extend(&mut self, place: Place, region: Aabb) {
        self.grid.fill(&region.splat(), Places::splat(place), Mask::first(1));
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
        self.grid.query(region, &mut found);
        let grids = [&colliders.solid_grid, &colliders.passable_grid];
        for grid in &grids[..1 + usize::from(wants_all)] {
            grid.query(region, |place| {
                let record = &colliders.table.records[place.index()];
                if record.bounds.touches(region) {
                    found(Place::of_player(players.arena[record.key().index()].slot as usize));
                }
            });
        }
    }
}
