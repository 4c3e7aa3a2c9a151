//! All obstacles together, and the grids that find them.

use super::{
    Aabb, Colliders, Crates, Entry, Grid, Groups, Key, List, Place, Platforms, Table, Terrain,
    TileMap, Turns, View,
};
use crate::lanes::Bounds;
use crate::{Config, Jobs, ObstacleId, ObstacleKind};

#[derive(Clone, Debug)]
pub(crate) struct Obstacles {
    pub terrain: Terrain,
    pub platforms: Platforms,
    pub crates: Crates,
    /// The keys of the obstacles that were edited since the last tick; `Key::NONE` stands for an
    /// edit to what a player can meet.
    pub edited: Vec<Key>,
    pub platform_grid: Grid,
    pub crate_grid: Grid,
    /// Platforms and crates that were put somewhere since their grids were built.
    recent: Grid,
    /// The ladders, and the sensors, that are parts of platforms; each over its last step.
    pub ladder_grid: Grid,
    pub sensor_grid: Grid,
    pub turns: Turns,
    pub colliders: Colliders,
}

impl Obstacles {
    pub fn new(config: &Config) -> Self {
        Self {
            terrain: Terrain::new(config),
            platforms: Platforms::default(),
            crates: Crates::default(),
            edited: Vec::new(),
            platform_grid: Grid::new(config),
            crate_grid: Grid::new(config),
            recent: Grid::new(config),
            ladder_grid: Grid::new(config),
            sensor_grid: Grid::new(config),
            turns: Turns::default(),
            colliders: Colliders::new(config),
        }
    }

    /// The table of platforms, or for any other kind that of crates.
    pub fn mover_table(&mut self, kind: ObstacleKind) -> &mut Table {
        match kind {
            ObstacleKind::Platform => &mut self.platforms.table,
            _ => &mut self.crates.table,
        }
    }

    /// The handle of the obstacle with this key, if there is one.
    #[inline]
    pub fn id(&self, key: Key) -> Option<ObstacleId> {
        let index = key.index();
        let generation = match key.kind()? {
            ObstacleKind::Platform => self.platforms.arena.generation(index),
            ObstacleKind::Crate => self.crates.arena.generation(index),
            kind => self.terrain.arena(kind).generation(index),
        };
        Some(ObstacleId { key, generation: generation? })
    }

    /// The same with its tag.
    #[inline]
    pub fn tagged(&self, key: Key) -> Option<(ObstacleId, u64)> {
        fn of<T>(entry: Option<&Entry<T>>, tag: fn(&T) -> u64) -> Option<(u32, u64)> {
            Some((entry?.generation, tag(entry?.value.as_ref()?)))
        }
        let index = key.index();
        let (generation, tag) = match key.kind()? {
            ObstacleKind::Platform => of(self.platforms.arena.entries.at(index), |it| it.tag),
            ObstacleKind::Crate => of(self.crates.arena.entries.at(index), |it| it.tag),
            kind => of(self.terrain.arena(kind).entries.at(index), |it| it.tag),
        }?;
        Some((ObstacleId { key, generation }, tag))
    }

    /// The tile map with this key, if it is one.
    #[inline]
    pub fn map(&self, key: Key) -> Option<&TileMap> {
        key.is(ObstacleKind::Tiles).then(|| self.terrain.map(key.index()))?
    }

    /// One more than the highest index that an obstacle of this kind has ever had.
    pub fn indices_used(&self, kind: ObstacleKind) -> usize {
        match kind {
            ObstacleKind::Platform => self.platforms.arena.entries.len(),
            ObstacleKind::Crate => self.crates.arena.entries.len(),
            _ => self.terrain.arena(kind).entries.length(),
        }
    }

    /// Whether a whole crate has a support, and has moved just as that has in this tick.
    pub fn crate_has_kept_its_place(&self, index: usize) -> bool {
        let (key, moved) =
            (self.crates.arena[index].support, self.crates.table.records[index].moved);
        let table = match key.kind() {
            None => return false,
            Some(ObstacleKind::Platform) => &self.platforms.table,
            Some(ObstacleKind::Crate) => &self.crates.table,
            Some(_) if self.platforms.member(key).is_some() => self.platforms.table_of(key),
            Some(_) => return moved == [0.0; 2],
        };
        if self.platforms.member(key).is_some_and(|it| it.has_turned()) {
            return false;
        }
        let support = &table.records[key.index()];
        support.key() == key && support.moved == moved
    }

    pub fn record_edit(&mut self, key: Key) {
        if self.edited.last() != Some(&key) {
            self.edited.push(key);
        }
    }

    /// Lets queries find a platform, a crate or a part that was at `old`, and is now at `new`.
    pub fn relocate(&mut self, place: Place, old: Aabb, new: Aabb) {
        let grid = match place {
            _ if place == Place::of_ladder(place.index()) => &mut self.ladder_grid,
            _ if place == Place::of_sensor(place.index()) => &mut self.sensor_grid,
            _ => &mut self.recent,
        };
        grid.remove(old, place);
        if new != Aabb::EMPTY {
            grid.insert(new, place);
        }
    }

    #[inline]
    pub fn recent_grid(&self) -> &Grid {
        &self.recent
    }

    /// For when both grids are about to be rebuilt.
    pub fn forget_recent(&mut self) {
        self.recent.clear();
    }

    /// Lists each platform over all that it covered in this tick, which is within `extent`.
    pub fn rebuild_platform_grid(&mut self, extent: &Bounds, jobs: &dyn Jobs) {
        self.swap_envelopes();
        let Platforms { arena, table, .. } = &self.platforms;
        let places = (Place::of_platform(0), arena.len());
        self.platform_grid.rebuild_within(extent, table.ways(), places, jobs);
        self.swap_envelopes();
    }

    /// A turning platform covers more than its record tells. Doing this twice changes nothing.
    fn swap_envelopes(&mut self) {
        for turn in &mut self.turns.list {
            let record = &mut self.platforms.table.records[turn.platform as usize];
            std::mem::swap(&mut record.bounds, &mut turn.envelope);
        }
    }

    pub fn rebuild_crate_grid(&mut self) {
        let Crates { arena, table, .. } = &self.crates;
        if arena.len() != 0 || !self.crate_grid.is_empty() {
            self.crate_grid.rebuild(table.ways(), Place::of_crate, arena.len());
        }
    }

    /// Lists the ladders and sensors that are parts.
    pub fn rebuild_zone_grids(&mut self) {
        let Groups { ladders, sensors, .. } = &self.platforms.groups;
        for (table, grid) in [(ladders, &mut self.ladder_grid), (sensors, &mut self.sensor_grid)] {
            let parts = table.records.iter().filter(|it| it.key().is_some());
            grid.rebuild_from(parts.map(|it| (it.swept(), Place::of_member(it.key()))));
        }
    }

    /// Whether there is any sensor, fixed or moving.
    pub fn has_sensors(&self) -> bool {
        !(self.terrain.pieces.sensor_grid.is_empty() && self.sensor_grid.is_empty())
    }

    /// Rebuilds the grids of all that moves from the records alone.
    pub fn rebuild_grids(&mut self, config: &Config) {
        let Self { platform_grid, crate_grid, recent, ladder_grid, sensor_grid, .. } = self;
        for grid in [platform_grid, crate_grid, recent, ladder_grid, sensor_grid] {
            grid.adopt(config);
        }
        let Platforms { arena, table, .. } = &self.platforms;
        self.platform_grid.rebuild(table.ways(), Place::of_platform, arena.len());
        self.rebuild_crate_grid();
        self.rebuild_zone_grids();
        self.forget_recent();
    }

    /// Tidies up after a tick.
    pub fn settle(&mut self) {
        self.terrain.mark_seen();
        if self.edited.is_empty() {
            return;
        }
        self.platforms.arena.recycle();
        self.crates.arena.recycle();
        let mut edited = std::mem::take(&mut self.edited);
        for &key in &edited {
            if let Some(kind @ (ObstacleKind::Platform | ObstacleKind::Crate)) = key.kind() {
                self.mover_table(kind).details[key.index()].teleported = false;
            } else if self.platforms.member(key).is_some() {
                self.platforms.table_of_mut(key).details[key.index()].teleported = false;
            }
        }
        self.terrain.settle(&edited);
        edited.clear();
        self.edited = edited;
    }

    /// Terrain and platforms. The crates' records can be read, but no search finds them.
    #[inline]
    pub fn view_without_crates(&self) -> View<'_> {
        let Self { terrain, platforms, crates, colliders, turns, edited, .. } = self;
        let view = View::new((terrain, platforms, crates, colliders), turns, !edited.is_empty());
        view.with_grid(&self.platform_grid).with_grid(&self.ladder_grid)
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        self.view_without_crates().with_grid(&self.crate_grid).with_grid(&self.recent)
    }
}
