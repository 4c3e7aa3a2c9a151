//! The platforms and crates that did something which a client could not have worked out alone.

use crate::store::{Crate, Key};
use crate::{EventKind, ObstacleId, ObstacleKind, World};

impl World {
    /// Fills `out`, by kind and index, with the platforms and crates whose states a server must
    /// send after this tick. Every other one did just what it would have done with no players about.
    ///
    /// They are those that the host added or changed, before the last tick or since; platforms that
    /// were blocked; the parts of all those; crates that are near a solid player; and crates that did
    /// anything but rest on, or ride, an obstacle that is not listed.
    ///
    /// A world that was loaded from bytes lists them all until its next tick.
    pub fn unpredictable_obstacles(&self, out: &mut Vec<ObstacleId>) {
        let (platforms, crates) = (&self.obstacles.platforms, &self.obstacles.crates);
        let id = |kind, index: usize, generation| ObstacleId {
            key: Key::new(kind, index as u32),
            generation,
        };
        out.clear();
        let changed = platforms.arena.iter().filter(|(.., it)| it.changed_for >= self.tick);
        out.extend(
            changed.map(|(index, generation, _)| id(ObstacleKind::Platform, index, generation)),
        );
        let stirred = crates.arena.iter().filter(|&(index, _, it)| self.is_stirred(index, it));
        out.extend(
            stirred.map(|(index, generation, _)| id(ObstacleKind::Crate, index, generation)),
        );

        use EventKind::{CrateCrushed, CrateLeftWorld, PlatformBlocked};
        let kinds = [PlatformBlocked, CrateCrushed, CrateLeftWorld];
        let named = self.events.iter().filter(|event| kinds.contains(&event.kind));
        let exists = |id: &ObstacleId| self.obstacles.id(id.key) == Some(*id);
        out.extend(named.filter_map(|event| event.obstacle).filter(exists));
        for at in 0..out.len() {
            let root = platforms.member(out[at].key).filter(|it| it.joint.is_none());
            let parts = platforms.members_from(root.map_or(Key::NONE, |it| it.next));
            let parts = parts.filter(|part| part.key.is(ObstacleKind::Platform));
            out.extend(parts.filter_map(|part| self.obstacles.id(part.key)));
        }
        out.sort_unstable();
        out.dedup();
        self.add_loads(out);
    }

    fn is_stirred(&self, index: usize, state: &Crate) -> bool {
        let is_active = state.had_own_motion
            || state.pushes != [0.0; 2]
            || state.was_pushed != [false; 2]
            || state.conveyor != 0.0
            || !self.obstacles.crate_has_kept_its_place(index)
            || self.is_near_solid_player(index);
        state.changed_for >= self.tick || state.destroyed.is_none() && is_active
    }

    fn is_near_solid_player(&self, crate_index: usize) -> bool {
        let (bounds, mut is_near) =
            (self.obstacles.crates.table.records[crate_index].bounds, false);
        self.obstacles.colliders.solid_grid.query(bounds, |_| is_near = true);
        is_near
    }

    /// Adds the crates that stand on what is listed, however high they are stacked.
    fn add_loads(&self, listed: &mut Vec<ObstacleId>) {
        let on_mover = |key: Key| {
            key.is(ObstacleKind::Platform)
                || key.is(ObstacleKind::Crate)
                || key.is(ObstacleKind::Ladder)
        };
        let crates = self.obstacles.crates.arena.iter();
        let loads = crates.filter(|(.., it)| it.destroyed.is_none() && on_mover(it.support));
        let mut loads: Vec<_> = loads
            .map(|(index, generation, it)| {
                (
                    self.obstacles.platforms.root_of(it.support),
                    ObstacleId { key: Key::new(ObstacleKind::Crate, index as u32), generation },
                )
            })
            .filter(|(_, load)| listed.binary_search(load).is_err())
            .collect();
        loads.sort_unstable();
        // A crate has one support, so none is added twice.
        let mut next = 0;
        while let Some(&ObstacleId { key, .. }) = listed.get(next) {
            let on_it = &loads[loads.partition_point(|load| load.0 < key)..];
            listed.extend(on_it.iter().take_while(|load| load.0 == key).map(|load| load.1));
            next += 1;
        }
        listed.sort_unstable();
    }

    /// Notes that the host has changed a platform or crate.
    pub(crate) fn note_change(&mut self, id: ObstacleId) {
        let (obstacles, next_tick) = (&mut self.obstacles, self.tick + 1);
        match id.kind() {
            ObstacleKind::Platform => obstacles.platforms.arena[id.index()].changed_for = next_tick,
            ObstacleKind::Crate => obstacles.crates.arena[id.index()].changed_for = next_tick,
            _ => {}
        }
    }
}
