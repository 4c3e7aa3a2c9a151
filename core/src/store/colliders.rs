//! Players as obstacles. While any player is solid, each living one has a record here, and the
//! kernels find it as they find a crate.
//!
//! It follows from the players, so no snapshot holds it.

use super::{Aabb, Block, Grid, Key, Keys, Place, Places, Players, Record, Records, Status, Table};
use crate::Config;
use crate::lanes::{Bounds, Mask, Select, WIDTH, Words};

/// What decides whom eight players meet.
#[derive(Clone, Copy, Debug, Default)]
struct Layers {
    mask: Words,
    /// Their layers if they are solid, and else none.
    solid: Words,
}

#[derive(Clone, Debug)]
pub(crate) struct Colliders {
    /// A record's layers are none unless its player is solid. A rebuild puts each in its player's slot.
    pub table: Table,
    layers: Vec<Layers>,
    /// For the index of each player: where its record is, plus one; or 0.
    entries: Vec<u32>,
    count: usize,
    /// How many more listings the grids have room for, until they are rebuilt.
    spare: usize,
    /// They list each player somewhere that includes its record, maybe twice. Only solid players
    /// search the second.
    pub solid_grid: Grid,
    pub passable_grid: Grid,
    /// Where the host has put one player into another since the last tick.
    pub overlaps: Vec<Aabb>,
}

impl Colliders {
    pub fn new(config: &Config) -> Self {
        let (table, layers, entries, overlaps) = Default::default();
        let (solid_grid, passable_grid) = (Grid::coarse(config), Grid::coarse(config));
        Self { table, layers, entries, count: 0, spare: 0, solid_grid, passable_grid, overlaps }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn clear(&mut self) {
        if !self.is_empty() {
            self.entries.clear();
            self.count = 0;
            self.solid_grid.clear();
            self.passable_grid.clear();
        }
        self.overlaps.clear();
    }

    /// Lists each living player over the `region` of its block, which includes its box.
    pub fn rebuild(
        &mut self,
        players: &Players,
        config: &Config,
        region: impl Fn(usize) -> Bounds + Sync,
    ) {
        self.count = players.blocks.len() * WIDTH;
        self.spare = self.count / 2 + WIDTH;
        self.table.make_room(self.count);
        self.layers.resize(players.blocks.len(), Layers::default());
        self.entries.clear();
        self.entries.resize(players.arena.entries.len(), 0);
        let mut solid_count = 0;
        for (at, (block, state)) in players.blocks.iter().zip(&players.move_states).enumerate() {
            let (alive, solid) = (block.is(Status::ALIVE), block.is(Status::SOLID));
            self.layers[at] =
                Layers { mask: block.mask, solid: solid.select(state.layers, Words::ZERO) };
            alive.lanes().for_each(|lane| {
                self.entries[block.index.get(lane) as usize] = (at * WIDTH + lane + 1) as u32
            });
            solid_count += solid.count() as usize;
            self.update_block(at, block);
        }
        let grids = [
            (&mut self.solid_grid, true, solid_count),
            (&mut self.passable_grid, false, players.len() - solid_count),
        ];
        for (grid, solid, count) in grids {
            let blocks =
                players.blocks.iter().enumerate().take(if count == 0 { 0 } else { usize::MAX });
            grid.adopt(config);
            grid.tolerate_crowding();
            grid.rebuild(
                blocks.map(|(at, block)| (region(at), block.living(solid))),
                Place::of_player,
                count,
            );
        }
    }

    /// For a block whose players have kept their slots since the rebuild.
    #[inline]
    pub fn update_block(&mut self, at: usize, block: &Block) {
        self.table.records.as_chunks_mut().0[at] = Self::records(block, self.layers[at].solid);
    }

    /// The records of players who are solid to these `layers`.
    #[inline(always)]
    pub fn records(block: &Block, layers: Words) -> [Record; WIDTH] {
        let mut records = Records::from_rows([Record::NONE; WIDTH]);
        let word = Keys::of_players(block.index).with_no_flags();
        let (bounds, moved) = (block.bounds(), block.position - block.previous);
        records.update(block.is(Status::ALIVE), Records { bounds, moved, layers, word });
        records.to_rows()
    }

    /// Brings the record of the player in `slot` up to date. If it `may_be_unlisted`, the grid learns of
    /// its place.
    #[inline]
    pub fn update(&mut self, players: &Players, slot: usize, may_be_unlisted: bool) {
        let (block, lane) = (&players.blocks[slot / WIDTH], slot % WIDTH);
        let (key, status) = (Key::player(block.index.get(lane)), block.status.get(lane));
        if !status.contains(Status::ALIVE) {
            return self.remove(key);
        }
        let place = self.place_of(key).unwrap_or_else(|| self.add(key));
        let (at, is_solid) = (place.index(), status.contains(Status::SOLID));
        let layers = if is_solid { players.move_states[slot / WIDTH].layers.get(lane) } else { 0 };
        self.layers[at / WIDTH].mask.set(at % WIDTH, block.mask.get(lane));
        self.layers[at / WIDTH].solid.set(at % WIDTH, layers);
        let position = block.position.get(lane);
        let (bounds, moved) =
            (Aabb::new(position, block.size.get(lane)), position - block.previous.get(lane));
        self.table.records[at] = Record { bounds, moved: moved.into(), layers, word: key.into() };
        if may_be_unlisted {
            self.list(place, is_solid, bounds);
        }
    }

    /// Lets searches find a player in `region` too.
    pub fn list(&mut self, place: Place, is_solid: bool, region: Aabb) {
        let grid = if is_solid { &mut self.solid_grid } else { &mut self.passable_grid };
        grid.fill(&region.splat(), Places::splat(place), Mask::first(1));
        self.spare = self.spare.saturating_sub(1);
    }

    /// Whether the grids have outgrown their shape. If they are rebuilt then, each listing costs the
    /// same on average, however many there are.
    pub fn is_full(&self) -> bool {
        self.spare == 0
    }

    fn add(&mut self, key: Key) -> Place {
        self.count += 1;
        self.table.make_room(self.count);
        self.layers.resize(self.count.div_ceil(WIDTH), Layers::default());
        self.entries.resize(self.entries.len().max(key.index() + 1), 0);
        self.entries[key.index()] = self.count as u32;
        Place::of_player(self.count - 1)
    }

    pub fn remove(&mut self, key: Key) {
        if let Some(place) = self.place_of(key) {
            self.table.records[place.index()] = Record::NONE;
        }
    }

    /// `None` unless the key is a player's.
    #[inline]
    pub fn place_of(&self, key: Key) -> Option<Place> {
        let entry = self.entries.get(key.index()).filter(|_| key.is_player())?;
        Some(Place::of_player(entry.checked_sub(1)? as usize))
    }

    #[inline]
    pub fn mask(&self, place: Place) -> u32 {
        self.layers[place.index() / WIDTH].mask.get(place.index() % WIDTH)
    }

    /// None unless it is solid.
    #[inline]
    pub fn solid_layers(&self, place: Place) -> u32 {
        self.layers[place.index() / WIDTH].solid.get(place.index() % WIDTH)
    }

    /// Whether these are two players who keep out of each other.
    #[inline]
    pub fn meet(&self, a: Place, b: Place) -> bool {
        a != b && self.mask(a) & self.solid_layers(b) | self.mask(b) & self.solid_layers(a) != 0
    }

    /// Calls `found` with each other player that one keeps out of, and that is listed in `region`; maybe
    /// twice.
    #[inline]
    pub fn query(&self, own: Place, region: Aabb, mut found: impl FnMut(Place)) {
        let count = 1 + usize::from(self.solid_layers(own) != 0);
        for grid in &[&self.solid_grid, &self.passable_grid][..count] {
            grid.query(region, |other| {
                if self.meet(own, other) {
                    found(other);
                }
            });
        }
    }
}
