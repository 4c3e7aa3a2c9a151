//! Solid players between ticks: keeping their records true while the host edits them.

use crate::lanes::{Select, WIDTH};
use crate::store::{Aabb, Key, Keys, Status};
use crate::{Error, ObstacleKind, PlayerId, Vec2, World};

impl World {
    /// Makes a player an obstacle to the bodies whose masks have its layers, or no longer one. Whatever
    /// it is then inside has appeared on it.
    pub fn set_player_solid(&mut self, id: PlayerId, solid: bool) -> Result<(), Error> {
        let (block, lane) = self.locate(id)?;
        let flag = if solid { Status::SOLID } else { Status::empty() };
        self.players.blocks[block].edit_status(lane, Status::SOLID, flag);
        self.reindex(block, lane);
        Ok(())
    }

    /// Lets other bodies meet the player in `slot` as it is now. If it is inside one, they part in the
    /// next tick.
    pub(super) fn update_collider(&mut self, slot: usize) {
        let Some(block) =
            self.players.blocks.get(slot / WIDTH).filter(|_| slot < self.players.len())
        else {
            return;
        };
        let key = Key::player(block.index.get(slot % WIDTH));
        if block.is(Status::SOLID).get(slot % WIDTH) {
            self.expect_solid_players(key);
        } else if !self.players.may_be_solid {
            return;
        }
        let obstacles = &mut self.obstacles;
        if obstacles.colliders.is_full() {
            let players = &self.players;
            obstacles
                .colliders
                .rebuild(players, &self.rules.config, |at| players.blocks[at].bounds());
        }
        obstacles.colliders.update(&self.players, slot, true);
        let Some(place) = obstacles.colliders.place_of(key) else { return };

        let (view, mut is_inside) = (obstacles.view(), false);
        let record = *view.record(place);
        obstacles.colliders.query(place, record.bounds, |other| {
            is_inside |= view.record(other).bounds.overlaps(record.bounds)
        });
        if record.layers != 0 {
            view.query(record.bounds, |other| {
                let theirs = view.record(other);
                is_inside |=
                    theirs.key().is(ObstacleKind::Crate) && theirs.bounds.overlaps(record.bounds);
            });
        }
        if is_inside {
            obstacles.colliders.overlaps.push(record.bounds);
            obstacles.record_edit(Key::NONE);
        }
    }

    /// Gives all players records, if this key of a support is a player's.
    pub(crate) fn expect_solid_players(&mut self, support: Key) {
        if support.is_player() && !std::mem::replace(&mut self.players.may_be_solid, true) {
            self.rebuild_colliders();
        }
    }

    /// For a world that has got other players altogether.
    pub(crate) fn rebuild_colliders(&mut self) {
        let (players, colliders) = (&self.players, &mut self.obstacles.colliders);
        colliders.clear();
        if players.may_be_solid {
            colliders.rebuild(players, &self.rules.config, |at| players.blocks[at].bounds());
            if !self.obstacles.edited.is_empty() {
                colliders
                    .overlaps
                    .push(Aabb::new(Vec2::ZERO, Vec2::ZERO).grown(self.rules.config.range()));
            }
        }
    }

    /// For a player who is about to be removed. Another may get its index at once, so no body may go on
    /// naming it as its support.
    pub(super) fn remove_collider(&mut self, id: PlayerId) {
        let key = Key::player(id.key);
        if self.players.may_be_solid {
            self.obstacles.colliders.remove(key);
            for block in &mut self.players.blocks {
                block.support.update(block.support.eq(Keys::splat(key)), Keys::NONE);
            }
            let loads = self.obstacles.crates.living_mut().filter(|(_, it)| it.support == key);
            loads.for_each(|(_, state)| state.support = Key::NONE);
        }
    }
}
