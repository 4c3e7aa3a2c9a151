//! One player's state, read and written alone.

use bytemuck::Zeroable;

use super::encode::Encode;
use super::envelope::{self, Magic};
use super::players::{self, Records, Row};
use super::reader::Reader;
use super::{FORMAT, words};
use crate::lanes::{Vector, Words};
use crate::store::{Block, Key, MoveState, Status};
use crate::{Error, ObstacleId, PlayerId, TuningId, Vec2, World};

const MAGIC: Magic = *b"sfp";

/// All that one player's future depends on: for a client that predicts, or to hand the player to
/// another world. It leaves out the tag, and the numbers of the tuning.
///
/// ```
/// use surefoot::{Buttons, PlayerDef, PlayerState, World};
///
/// let (mut server, mut client) = (World::default(), World::default());
/// let hero = server.add_player(&PlayerDef::new([20.0, 84.0]))?;
/// let copy = client.add_player(&PlayerDef::default())?;
/// server.set_input(hero, Buttons::RIGHT)?;
/// server.step();
///
/// let bytes = server.player_state(hero)?.to_bytes();
/// client.set_player_state(copy, &PlayerState::from_bytes(&bytes)?)?;
/// server.step();
/// client.step();
/// assert_eq!(client.player(copy)?.position, server.player(hero)?.position);
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct PlayerState {
    record: Row,
    /// The record names its support and tuning by index alone.
    support: Option<ObstacleId>,
    tuning: TuningId,
    /// Something has appeared on it since the last tick, so it need not be free where it goes.
    is_buried: bool,
    /// It is known to be in just the sensors that it overlaps, as after every tick.
    is_sensed: bool,
}

impl PlayerState {
    /// The top-left corner of its bounding box.
    pub fn position(&self) -> Vec2 {
        Records::splat(&self.record).position.get(0)
    }

    /// The obstacle that it stands on or hangs from.
    pub fn support(&self) -> Option<ObstacleId> {
        self.support.filter(|id| !id.key.is_player())
    }

    /// The player that it stands on or hangs from.
    pub fn support_player(&self) -> Option<PlayerId> {
        self.support.and_then(ObstacleId::player)
    }

    /// Its tuning.
    pub fn tuning(&self) -> TuningId {
        self.tuning
    }

    /// The same at another place, for a world with another origin.
    #[must_use]
    pub fn shifted(self, by: impl Into<Vec2>) -> Self {
        let by = Vector::splat(by.into());
        self.with_record(|record| {
            record.position += by;
            record.previous += by;
        })
    }

    /// The same with the handle that its support has in another world. With `None`, nothing carries
    /// it in the next tick; it finds its ground again then, or lets go of its ledge.
    #[must_use]
    pub fn with_support(self, support: Option<ObstacleId>) -> Self {
        let word = words::from_key(support.map_or(Key::NONE, |id| id.key));
        Self { support, ..self }.with_record(|record| record.support = Words::splat(word))
    }

    /// The same for a support that is a player.
    #[must_use]
    pub fn with_support_player(self, support: PlayerId) -> Self {
        self.with_support(Some(ObstacleId::of_player(support)))
    }

    /// The same with the handle that its tuning has in another world.
    #[must_use]
    pub fn with_tuning(self, tuning: TuningId) -> Self {
        Self { tuning, ..self }.with_record(|record| record.tuning = Words::splat(tuning.key))
    }

    fn with_record(self, edit: impl FnOnce(&mut Records)) -> Self {
        let mut records = Records::splat(&self.record);
        edit(&mut records);
        Self { record: records.row(0), ..self }
    }

    /// At most 160 bytes, which any CPU, and any later release, can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(MAGIC, |bytes| {
            bytes.extend_from_slice(self.record.as_flattened());
            put!(bytes; self.support.map_or(0, |id| id.generation), self.tuning.generation);
            (u32::from(self.is_buried) | u32::from(self.is_sensed) << 1).encode(bytes);
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Bytes from anywhere are safe to load.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        envelope::open(MAGIC, bytes, |reader, check| {
            let (mut block, mut state) = (Block::zeroed(), MoveState::zeroed());
            players::read(reader, check, (&mut block, &mut state, 0))?;
            let support = reader.handle_of(block.support.get(0))?;
            let tuning = TuningId { key: block.tuning.get(0), generation: reader.word()? };
            let flags = reader.choice(&[0, 1, 2, 3])?;
            Ok(Self {
                record: Records::of(&block, &state).row(0),
                support,
                tuning,
                is_buried: flags & 1 != 0,
                is_sensed: flags & 2 != 0,
            })
        })
    }
}

impl std::fmt::Debug for PlayerState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("PlayerState");
        fields.field("position", &self.position()).field("support", &self.support);
        fields.field("tuning", &self.tuning).finish_non_exhaustive()
    }
}

impl World {
    /// A player's state, living or dead.
    pub fn player_state(&self, id: PlayerId) -> Result<PlayerState, Error> {
        let (index, lane) = self.locate(id)?;
        let (block, player) = (&self.players.blocks[index], self.player(id)?);
        let mut records = Records::of(block, &self.players.move_states[index]);
        let support = self.support_id(block.support.get(lane));
        if support.is_none() {
            // It may name a support that has been removed.
            records.support = Words::splat(words::from_key(Key::NONE));
        }
        let may_be_buried = player.alive && !self.obstacles.edited.is_empty();
        Ok(PlayerState {
            record: records.row(lane),
            support,
            tuning: player.tuning,
            is_buried: may_be_buried
                && self.obstruction(&player.collider(), player.mask, false).is_some(),
            is_sensed: self.is_sensed(&player),
        })
    }

    /// Overwrites all of a player but its handle and tag. The state may be any player's, from any
    /// world. It is then in the sensors, and touches the players, that it overlaps, with no event.
    ///
    /// It is refused if its support or tuning is not in this world, or if it would be outside the
    /// range or inside an obstacle. So set the platforms and crates near it first.
    pub fn set_player_state(&mut self, id: PlayerId, state: &PlayerState) -> Result<(), Error> {
        let (index, lane) = self.locate(id)?;
        let (mut block, mut move_state) =
            (self.players.blocks[index], self.players.move_states[index]);
        self.fit_state(state, (&mut block, &mut move_state, lane))?;
        if state.is_buried {
            self.obstacles.record_edit(Key::NONE);
        }
        self.set_player_tuning(id, state.tuning)?;
        (self.players.blocks[index], self.players.move_states[index]) = (block, move_state);
        self.expect_solid_players(block.support.get(lane));
        self.reindex(index, lane);
        self.players.note_interests(index, lane);
        self.set_sensed(&self.player(id)?, state.is_sensed);
        self.set_touching(&self.player(id)?);
        Ok(())
    }

    /// Adds a player that has this state, such as one who comes in from another room or server. It is
    /// refused where [`set_player_state`](Self::set_player_state) would be.
    pub fn add_player_from_state(
        &mut self,
        state: &PlayerState,
        tag: u64,
    ) -> Result<PlayerId, Error> {
        self.fit_state(state, (&mut Block::zeroed(), &mut MoveState::zeroed(), 0))?;
        let id = self.insert_player(self.players.arena.vacancy("players")?, state.tuning, tag);
        self.set_player_state(id, state).map(|()| id)
    }

    /// Reads a state into one lane, unless it does not fit this world.
    fn fit_state(
        &self,
        state: &PlayerState,
        (block, move_state, lane): (&mut Block, &mut MoveState, usize),
    ) -> Result<(), Error> {
        self.tuning_entry(state.tuning)?;
        self.check_support(state.support)?;
        let reader = &mut Reader { rest: state.record.as_flattened(), format: FORMAT };
        players::read(reader, self.check(), (block, move_state, lane))?;
        if !state.is_buried && block.status.get(lane).contains(Status::ALIVE) {
            let collider = block.collider(lane);
            if let Some(by) = self.obstruction(&collider, block.mask.get(lane), false) {
                return Err(self.blocked(collider.rect.position(), by));
            }
        }
        Ok(())
    }
}
