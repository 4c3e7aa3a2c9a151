//! Which sensors a player is in, between ticks.

use super::queries::{body_of, bounds_of};
use crate::collide::overlaps;
use crate::{Filter, ObstacleId, ObstacleKind, Player, PlayerId, World};

impl World {
    /// Whether the sensors that it is known to be in are just those that it overlaps.
    pub(crate) fn is_sensed(&self, player: &Player) -> bool {
        let known = &self.occupants[self.occupancy_of(player.id)];
        let (mut count, mut are_known) = (0, true);
        self.for_each_sensor_on(player, |sensor| {
            count += 1;
            are_known &= known.binary_search(&(player.id, sensor)).is_ok();
        });
        are_known && count == known.len()
    }

    /// Makes it known to be in the sensors that it overlaps; or else in none.
    pub(crate) fn set_sensed(&mut self, player: &Player, is_sensed: bool) {
        let mut pairs = Vec::new();
        if is_sensed {
            self.for_each_sensor_on(player, |sensor| pairs.push((player.id, sensor)));
            pairs.sort_unstable();
        }
        self.occupants.splice(self.occupancy_of(player.id), pairs);
    }

    fn occupancy_of(&self, player: PlayerId) -> std::ops::Range<usize> {
        let start = self.occupants.partition_point(|pair| pair.0 < player);
        start..start + self.occupants[start..].partition_point(|pair| pair.0 == player)
    }

    fn for_each_sensor_on(&self, player: &Player, mut found: impl FnMut(ObstacleId)) {
        if !player.alive || self.obstacles.terrain.arena(ObstacleKind::Sensor).len() == 0 {
            return;
        }
        let (collider, zones) = (player.collider(), Filter { zones: true, ..Filter::NONE });
        let body = body_of(&collider).with_round_feet();
        let filter = Filter { mask: player.mask, ..zones };
        self.for_each_hull(bounds_of(&collider), &filter, |hull, present| {
            let inside = overlaps(hull, &body, present & hull.slot.is(ObstacleKind::Sensor));
            let keys = inside.lanes().map(|lane| hull.slot.key().get(lane));
            keys.filter_map(|key| self.obstacles.id(key)).for_each(&mut found);
        });
    }
}
