//! What players sense and what kills them, between ticks.

use std::ops::Range;

use crate::lanes::{Bounds, Mask, Vector, WIDTH, Words};
use crate::store::{Block, Occupant, Status, Tagged, Touch};
use crate::tick::{Figure, for_each_sensor_on};
use crate::{Error, ObstacleId, ObstacleKind, Player, PlayerId, World, limits};

impl World {
    /// Kills a living player where it is. The next tick reports it as
    /// [`Killed`](crate::EventKind::Killed), so that a game can handle all deaths in one place.
    pub fn kill_player(&mut self, id: PlayerId) -> Result<(), Error> {
        let (Player { tag, .. }, (index, lane)) = (self.living(id)?, self.locate(id)?);
        let block = &mut self.players.blocks[index];
        let position = block.position.get(lane);
        block.previous.set(lane, position);
        block.kill(Mask::from_bits(1 << lane));
        self.encounters.killed.push(Tagged { id, tag });
        self.reindex(index, lane);
        Ok(())
    }

    /// Changes the layers of the players whose touch a player reports.
    pub fn set_player_senses(&mut self, id: PlayerId, senses: u32) -> Result<(), Error> {
        let (index, lane) = self.locate(id)?;
        self.players.move_states[index].senses.set(lane, senses);
        self.players.note_interests(index, lane);
        Ok(())
    }

    /// Changes whether the ticks keep a player's [`ledge_left`](Player::ledge_left) and
    /// [`ledge_right`](Player::ledge_right).
    pub fn set_player_watches_ledges(&mut self, id: PlayerId, watches: bool) -> Result<(), Error> {
        let (index, lane) = self.locate(id)?;
        let all = Status::WATCHES_LEDGES | Status::LEDGE_LEFT | Status::LEDGE_RIGHT;
        let (clear, set) = if watches {
            (Status::empty(), Status::WATCHES_LEDGES)
        } else {
            (all, Status::empty())
        };
        self.players.blocks[index].edit_status(lane, clear, set);
        self.players.note_interests(index, lane);
        Ok(())
    }

    /// Whether an obstacle is a sensor that kills. For a tile map, its kinds of tile tell.
    pub fn kills(&self, id: ObstacleId) -> Result<bool, Error> {
        self.obstacle(id)?;
        let sensors = self.obstacles.terrain.arena(ObstacleKind::Sensor);
        Ok(id.kind() == ObstacleKind::Sensor && sensors[id.index()].kills)
    }

    /// Whether the sensors that it is known to be in are just those that it overlaps.
    pub(crate) fn is_sensed(&self, player: &Player) -> bool {
        let known = &self.encounters.occupants[self.occupancy_of(player.id)];
        known.iter().map(Occupant::place).eq(self.sensors_on(player).iter().map(Occupant::place))
    }

    /// Makes it known to be in the sensors that it overlaps; or else in none.
    pub(crate) fn set_sensed(&mut self, player: &Player, is_sensed: bool) {
        let occupants = if is_sensed { self.sensors_on(player) } else { Vec::new() };
        self.encounters.occupants.splice(self.occupancy_of(player.id), occupants);
    }

    fn occupancy_of(&self, player: PlayerId) -> Range<usize> {
        let occupants = &self.encounters.occupants;
        let start = occupants.partition_point(|it| it.player.id < player);
        start..start + occupants[start..].partition_point(|it| it.player.id == player)
    }

    /// As a tick would list them.
    fn sensors_on(&self, &Player { id, tag, .. }: &Player) -> Vec<Occupant> {
        let ((index, lane), mut found) = (self.players.locate(id.index()), Vec::new());
        let home = (&self.players.blocks[index], lane);
        for_each_sensor_on((&self.rules, &self.obstacles), home, |key, tile| {
            found.push((key, tile))
        });
        found.sort_unstable();
        let occupant = |(key, tile)| Occupant::new(Tagged { id, tag }, key, tile, &self.obstacles);
        let mut occupants: Vec<_> =
            found.into_iter().take(limits::SENSORS).filter_map(occupant).collect();
        occupants.sort_unstable_by_key(Occupant::place);
        occupants
    }

    /// Makes it known to touch, and to be touched by, just the players that it overlaps; but not
    /// where either has been put in its place since the last tick.
    pub(crate) fn set_touching(&mut self, player: &Player) {
        let (players, touches) = (&self.players, &mut self.encounters.touches);
        touches.retain(|it| it.player.id != player.id && it.other.id != player.id);
        let is_settled =
            |block: &Block| block.status.matches(Status::ALIVE | Status::PLACED, Status::ALIVE);
        let (index, lane) = players.locate(player.id.index());
        if !(players.may_sense && is_settled(&players.blocks[index]).get(lane)) {
            return;
        }
        let ours = Tagged { id: player.id, tag: player.tag };
        let figure = Figure::new(&players.blocks[index], lane, player.position);
        let (min, max) =
            (Vector::splat(player.position), Vector::splat(player.position + player.size));
        let (bounds, count) = (Bounds { min, max }, touches.len());
        for (at, (block, state)) in players.blocks.iter().zip(&players.move_states).enumerate() {
            let own_slot = index * WIDTH + lane;
            let near = is_settled(block)
                & !block.index.eq(Words::splat(player.id.key))
                & block.body().bounds().touches(&bounds);
            for lane in near.lanes() {
                let mut figures = [figure, Figure::new(block, lane, block.position.get(lane))];
                if players.meet([own_slot, at * WIDTH + lane]) {
                    figures = figures.map(Figure::in_contact);
                }
                let overlaps = figures[0].overlaps(&figures[1]);
                let Some(theirs) = players.tagged(block.index.get(lane)).filter(|_| overlaps)
                else {
                    continue;
                };
                if player.senses & state.layers.get(lane) != 0 {
                    touches.push(Touch { player: ours, other: theirs });
                }
                if player.layers & state.senses.get(lane) != 0 {
                    touches.push(Touch { player: theirs, other: ours });
                }
            }
        }
        if touches.len() > count {
            touches.sort_by_key(Touch::ids);
        }
    }
}
