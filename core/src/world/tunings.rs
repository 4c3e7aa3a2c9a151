//! Tunings, which players share.

use crate::moves::TuningEntry;
use crate::{Error, PlayerId, Tuning, TuningId, World};

impl World {
    /// Adds a tuning for players to use.
    pub fn add_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, Error> {
        let (tuning, key) = (self.check().tuning(tuning)?, self.tunings.vacancy("tunings")?);
        Ok(TuningId { key, generation: self.tunings.insert(TuningEntry::new(tuning, 0)) })
    }

    /// Changes a tuning, for all who have it, from the next tick on. That includes
    /// [`TuningId::DEFAULT`].
    pub fn set_tuning(&mut self, id: TuningId, tuning: &Tuning) -> Result<(), Error> {
        let users = self.tuning_entry(id)?.users;
        self.tunings[id.index()] = TuningEntry::new(self.check().tuning(tuning)?, users);
        Ok(())
    }

    /// A tuning, as snapped to the world's grid.
    pub fn tuning(&self, id: TuningId) -> Result<Tuning, Error> {
        Ok(self.tuning_entry(id)?.tuning)
    }

    /// Removes a tuning that no player has.
    pub fn remove_tuning(&mut self, id: TuningId) -> Result<(), Error> {
        if self.tuning_entry(id)?.users > 0 || id == TuningId::DEFAULT {
            return Err(Error::TuningInUse(id));
        }
        self.tunings.remove(id.index());
        self.tunings.recycle();
        Ok(())
    }

    /// Gives a player another tuning.
    pub fn set_player_tuning(&mut self, player: PlayerId, tuning: TuningId) -> Result<(), Error> {
        let (block, lane) = self.locate(player)?;
        self.tuning_entry(tuning)?;
        let indices = &mut self.players.blocks[block].tuning;
        self.tunings[indices.get(lane) as usize].users -= 1;
        self.tunings[tuning.index()].users += 1;
        indices.set(lane, tuning.key);
        Ok(())
    }

    pub(crate) fn tuning_entry(&self, id: TuningId) -> Result<&TuningEntry, Error> {
        self.tunings.get(id.key as usize, id.generation).ok_or(Error::StaleTuning(id))
    }
}
