//! Adding, placing and reading players.

use bytemuck::Zeroable;

use crate::api::validate;
use crate::collide::{Candidates, CollisionFilter};
use crate::lanes::{Mask, Vector, WIDTH};
use crate::moves::{HOLD_LOCK_TICKS, stand};
use crate::store::{Block, Columns, Key, Move, MoveState, PlayerEntry, Status};
use crate::{
    Collider, Error, Player, PlayerDef, PlayerId, Rect, Shape, State, TuningId, Vec2, World,
};

impl World {
    /// Adds a player, and sets it down on ground that is within `snap_distance` below.
    ///
    /// A capsule stands at the height of its box. If only its round end fits at `position`, it is
    /// put at the nearest place where it can stand. Other players are never in the way: two who keep out
    /// of each other part in the next tick.
    pub fn add_player(&mut self, def: &PlayerDef) -> Result<PlayerId, Error> {
        let size = self.check().body_size(def.size)?;
        self.tuning_entry(def.tuning)?;
        let index = self.players.arena.vacancy("players")?;
        let position = self.room_for(def.position, size, def.shape, def.mask)?;

        let slot = self.players.len();
        let id = self.insert_player(index, def.tuning, def.tag);
        let (block, lane) = (&mut self.players.blocks[slot / WIDTH], slot % WIDTH);
        block.mask.set(lane, def.mask);
        let mut status = status_of(def.shape);
        status.set(Status::WATCHES_LEDGES, def.watches_ledges);
        status.set(Status::SOLID, def.solid);
        block.status.set(lane, status);
        self.players.move_states[slot / WIDTH].standing_size.set(lane, size);
        self.players.move_states[slot / WIDTH].layers.set(lane, def.layers);
        self.players.move_states[slot / WIDTH].senses.set(lane, def.senses);
        self.players.note_interests(slot / WIDTH, lane);
        self.start_afresh(slot / WIDTH, lane, position);
        Ok(id)
    }

    /// Gives the next slot to a blank player. `index` is the arena's vacancy.
    pub(crate) fn insert_player(&mut self, index: u32, tuning: TuningId, tag: u64) -> PlayerId {
        let slot = self.players.len();
        let generation = self.players.arena.insert(PlayerEntry::new(slot, tag));
        self.players.make_room(slot);
        self.tunings[tuning.index()].users += 1;
        let (block, lane) = (&mut self.players.blocks[slot / WIDTH], slot % WIDTH);
        block.index.set(lane, index);
        block.tuning.set(lane, tuning.key);
        PlayerId { key: index, generation }
    }

    /// Removes a player, living or dead.
    pub fn remove_player(&mut self, id: PlayerId) -> Result<(), Error> {
        let (block, lane) = self.locate(id)?;
        self.tunings[self.players.blocks[block].tuning.get(lane) as usize].users -= 1;
        self.remove_collider(id);
        self.players.remove(id.index());
        // The last player has taken its slot.
        self.player_index.update(&self.players, self.players.len());
        self.player_index.update(&self.players, block * WIDTH + lane);
        Ok(())
    }

    /// Puts a living player somewhere else. It keeps its velocity and collider, and lets go of
    /// whatever it holds.
    pub fn teleport_player(
        &mut self,
        id: PlayerId,
        position: impl Into<Vec2>,
    ) -> Result<(), Error> {
        let player = self.living(id)?;
        let position = self.room_for(position.into(), player.size, player.shape, player.mask)?;
        let (block, lane) = self.locate(id)?;
        self.release(block, lane);
        self.put(block, lane, position);
        Ok(())
    }

    /// Starts a player afresh at `position`, standing and at rest, whether or not it was dead. It
    /// keeps its input.
    pub fn revive_player(&mut self, id: PlayerId, position: impl Into<Vec2>) -> Result<(), Error> {
        let (player, (block, lane)) = (self.player(id)?, self.locate(id)?);
        let size = self.players.move_states[block].standing_size.get(lane);
        let position = self.room_for(position.into(), size, player.shape, player.mask)?;
        self.start_afresh(block, lane, position);
        Ok(())
    }

    /// Changes the layers that a player meets. Whatever it is then inside has appeared on it.
    pub fn set_player_mask(&mut self, id: PlayerId, mask: u32) -> Result<(), Error> {
        let (block, lane) = self.locate(id)?;
        self.players.blocks[block].mask.set(lane, mask);
        self.obstacles.record_edit(Key::NONE);
        self.reindex(block, lane);
        Ok(())
    }

    /// Gives a player another tag.
    pub fn set_player_tag(&mut self, id: PlayerId, tag: u64) -> Result<(), Error> {
        self.locate(id)?;
        self.players.arena[id.index()].set_tag(tag);
        self.encounters.retag_player(id, tag);
        Ok(())
    }

    /// Changes the layers that a player is on.
    pub fn set_player_layers(&mut self, id: PlayerId, layers: u32) -> Result<(), Error> {
        let (block, lane) = self.locate(id)?;
        self.players.move_states[block].layers.set(lane, layers);
        self.reindex(block, lane);
        Ok(())
    }

    /// A player as it is now.
    #[inline]
    pub fn player(&self, id: PlayerId) -> Result<Player, Error> {
        self.locate(id).map(|_| self.describe(id))
    }

    /// Every player, living or dead, by index.
    pub fn players(&self) -> impl Iterator<Item = Player> {
        let id = |(index, generation, _)| PlayerId { key: index as u32, generation };
        self.players.arena.iter().map(move |entry| self.describe(id(entry)))
    }

    /// How many players there are, living or dead.
    pub fn player_count(&self) -> usize {
        self.players.len()
    }

    /// Writes each player's position to the same index of `out`, which is as long as `ids`.
    pub fn positions(&self, ids: &[PlayerId], out: &mut [Vec2]) -> Result<(), Error> {
        self.read(ids, out, |block| &block.position)
    }

    /// Like [`positions`](Self::positions), but from before the last tick.
    pub fn previous_positions(&self, ids: &[PlayerId], out: &mut [Vec2]) -> Result<(), Error> {
        self.read(ids, out, |block| &block.previous)
    }

    /// The block and lane of a player.
    #[inline]
    pub(crate) fn locate(&self, id: PlayerId) -> Result<(usize, usize), Error> {
        let entry = self.players.arena.get(id.key as usize, id.generation);
        let slot = entry.ok_or(Error::StalePlayer(id))?.slot as usize;
        Ok((slot / WIDTH, slot % WIDTH))
    }

    /// Lets queries and other bodies see what the host has done to the player in this block and lane.
    pub(crate) fn reindex(&mut self, block: usize, lane: usize) {
        self.player_index.update(&self.players, block * WIDTH + lane);
        self.update_collider(block * WIDTH + lane);
    }

    pub(super) fn living(&self, id: PlayerId) -> Result<Player, Error> {
        Some(self.player(id)?).filter(|player| player.alive).ok_or(Error::Dead(id))
    }

    fn read(
        &self,
        ids: &[PlayerId],
        out: &mut [Vec2],
        field: impl Fn(&Block) -> &Vector,
    ) -> Result<(), Error> {
        validate::count("the length of out", out.len(), ids.len(), ids.len())?;
        ids.iter().try_for_each(|&id| self.locate(id).map(drop))?;
        for (id, out) in ids.iter().zip(out) {
            let (block, lane) = self.players.locate(id.index());
            *out = field(&self.players.blocks[block]).get(lane);
        }
        Ok(())
    }

    #[inline]
    fn describe(&self, id: PlayerId) -> Player {
        let (block, lane) = self.players.locate(id.index());
        let (block, move_state) = (&self.players.blocks[block], &self.players.move_states[block]);
        let (status, tuning) = (block.status.get(lane), block.tuning.get(lane));
        let is = |flag| status.contains(flag);
        Player {
            id,
            position: block.position.get(lane),
            previous_position: block.previous.get(lane),
            size: block.size.get(lane),
            shape: if is(Status::CAPSULE) { Shape::Capsule } else { Shape::Box },
            velocity: block.velocity.get(lane) + Vec2::new(block.drift.get(lane), 0.0),
            alive: is(Status::ALIVE),
            grounded: is(Status::GROUNDED),
            state: match status.current_move() {
                Move::Dash => State::Dash,
                Move::Slide => State::Slide,
                Move::WallSlide => State::WallSlide,
                Move::WallGrab => State::WallGrab,
                Move::Ledge => State::Ledge,
                Move::Ladder => State::Ladder,
                Move::None if is(Status::LOW) => State::Crouch,
                Move::None if is(Status::GROUNDED) => State::Ground,
                Move::None => State::Air,
            },
            faces_left: is(Status::FACES_LEFT),
            wall_left: is(Status::STOPPED_LEFT),
            wall_right: is(Status::STOPPED_RIGHT),
            ledge_left: is(Status::LEDGE_LEFT),
            ledge_right: is(Status::LEDGE_RIGHT),
            watches_ledges: is(Status::WATCHES_LEDGES),
            solid: is(Status::SOLID),
            support: self.obstacles.id(block.support.get(lane)),
            support_player: self.players.id(block.support.get(lane)),
            tuning: TuningId {
                key: tuning,
                generation: self.tunings.entries[tuning as usize].generation,
            },
            mask: block.mask.get(lane),
            layers: move_state.layers.get(lane),
            senses: move_state.senses.get(lane),
            tag: self.players.arena[id.index()].tag(),
        }
    }

    /// Where a player can stand that is to be put at `position`.
    fn room_for(&self, position: Vec2, size: Vec2, shape: Shape, mask: u32) -> Result<Vec2, Error> {
        let position = self.check().position(["position.x", "position.y"], position, size)?;
        let collider = Collider::new(Rect::new(position.x, position.y, size.x, size.y), shape);
        let Some(by) = self.obstruction(&collider, mask, false) else {
            return Ok(position);
        };
        let round_end_fits =
            shape == Shape::Capsule && self.obstruction(&collider, mask, true).is_none();
        let spot = round_end_fits.then(|| self.stance_near(&collider, mask)).flatten();
        spot.ok_or_else(|| self.blocked(position, by))
    }

    pub(crate) fn blocked(&self, position: Vec2, by: Key) -> Error {
        let by = self.obstacles.id(by).unwrap_or(crate::ObstacleId { key: by, generation: 0 });
        Error::Blocked { position, by }
    }

    fn start_afresh(&mut self, index: usize, lane: usize, position: Vec2) {
        let (block, move_state) =
            (&mut self.players.blocks[index], &mut self.players.move_states[index]);
        let mut fresh = MoveState::zeroed();
        (fresh.command, fresh.standing_size) = (move_state.command, move_state.standing_size);
        (fresh.layers, fresh.senses) = (move_state.layers, move_state.senses);
        move_state.copy_lane(&fresh, lane);
        block.size.set(lane, move_state.standing_size.get(lane));
        block.velocity.set(lane, Vec2::ZERO);
        block.drift.set(lane, 0.0);
        block.edit_status(lane, !Status::LASTING, Status::ALIVE);
        self.put(index, lane, position);
    }

    /// Ends a hold.
    pub(super) fn release(&mut self, index: usize, lane: usize) {
        let block = &mut self.players.blocks[index];
        if block.is(Status::HOLDING).get(lane) {
            block.clear_status(lane, Status::MOVE);
            block.velocity.set(lane, Vec2::ZERO);
            self.players.move_states[index].hold_lock.set(lane, HOLD_LOCK_TICKS);
        }
    }

    /// Puts a player at a free place, and runs the ground check.
    fn put(&mut self, index: usize, lane: usize, position: Vec2) {
        let block = &mut self.players.blocks[index];
        block.position.set(lane, position);
        block.support.set(lane, Key::NONE);
        block.clear_status(lane, Status::WALL_LEFT | Status::WALL_RIGHT);
        block.edit_status(
            lane,
            Status::STOPPED | Status::LEDGE_LEFT | Status::LEDGE_RIGHT,
            Status::PLACED,
        );
        self.players.move_states[index].coyote.set(lane, 0.0);
        // Which players it can stand on depends on its own record.
        self.update_collider(index * WIDTH + lane);
        self.with_candidates(index, lane, |candidates, block, active| {
            stand(candidates, block, candidates.rules.snap_distance, active);
            block.previous = block.position;
        });
        self.reindex(index, lane);
    }

    /// Runs a kernel on one player, between ticks. The other lanes are left as they were.
    pub(super) fn with_candidates<T>(
        &mut self,
        index: usize,
        lane: usize,
        work: impl FnOnce(&mut Candidates, &mut Block, Mask) -> T,
    ) -> T {
        let (mut block, view) = (self.players.blocks[index], self.obstacles.view().with_players());
        let mut candidates = Candidates::new(
            &self.rules,
            &view,
            self.scratch.cache(),
            CollisionFilter::of_players(&block, block.position),
        );
        let result = work(&mut candidates, &mut block, Mask::from_fn(|other| other == lane));
        self.players.blocks[index].copy_lane(&block, lane);
        result
    }
}

pub(super) fn status_of(shape: Shape) -> Status {
    if shape == Shape::Capsule { Status::CAPSULE } else { Status::empty() }
}
