//! Which sensors a player is in, between ticks.

use super::search::Search;
use crate::tick::Occupants;
use crate::{Filter, ObstacleKind, Player, PlayerId, World, limits};

impl World {
    /// Whether the sensors that it is known to be in are just those that it overlaps.
    pub(crate) fn is_sensed(&self, player: &Player) -> bool {
        self.occupants[self.occupancy_of(player.id)] == self.sensors_on(player)
    }

    /// Makes it known to be in the sensors that it overlaps; or else in none.
    pub(crate) fn set_sensed(&mut self, player: &Player, is_sensed: bool) {
        let pairs = if is_sensed { self.sensors_on(player) } else { Vec::new() };
        self.occupants.splice(self.occupancy_of(player.id), pairs);
    }

    fn occupancy_of(&self, player: PlayerId) -> std::ops::Range<usize> {
        let start = self.occupants.partition_point(|pair| pair.0 < player);
        start..start + self.occupants[start..].partition_point(|pair| pair.0 == player)
    }

    /// As a tick would list them.
    fn sensors_on(&self, player: &Player) -> Occupants {
        let mut pairs = Vec::new();
        if player.alive && !self.obstacles.terrain.pieces.sensor_grid.is_empty() {
            let filter = Filter { mask: player.mask, zones: true, ..Filter::NONE };
            let (collider, mut zones) = (player.collider(), Vec::new());
            Search::new(self, &filter).list_obstacles(&collider, &mut zones);
            let sensors = zones.into_iter().filter(|id| id.kind() == ObstacleKind::Sensor);
            pairs.extend(sensors.take(limits::SENSORS).map(|sensor| (player.id, sensor)));
        }
        pairs
    }
}
