//! One player's machine. It runs ahead of the server, and goes back when that proves it wrong.

use std::collections::VecDeque;

use surefoot::{Buttons, PlayerId, PlayerState, Snapshot, World};

use crate::Result;
use crate::link::{Inputs, Update};

/// Each message repeats this many inputs.
const REPEATS: usize = 4;

/// A tick that the server has not yet confirmed.
struct Prediction {
    buttons: Buttons,
    state: PlayerState,
    /// The world after it.
    snapshot: Snapshot,
}

pub struct Client {
    world: World,
    hero: PlayerId,
    /// Oldest first.
    predictions: VecDeque<Prediction>,
    pub confirmed: usize,
    pub corrected: usize,
    pub others_seen: usize,
}

impl Client {
    /// Joins late, with the level that it has loaded itself and the bytes of all the rest.
    pub fn join(mut world: World, bytes: &[u8], hero: PlayerId) -> Result<Self> {
        world.restore(&Snapshot::from_bytes_with_terrain(bytes, &world)?);
        // Others are drawn where the server says they are, and so need no place in this world.
        let others: Vec<_> = world.players().map(|it| it.id).filter(|&id| id != hero).collect();
        others.into_iter().try_for_each(|id| world.remove_player(id))?;
        let predictions = VecDeque::new();
        Ok(Self { world, hero, predictions, confirmed: 0, corrected: 0, others_seen: 0 })
    }

    /// Runs a tick, and gives the message for the server.
    pub fn predict(&mut self, buttons: Buttons) -> Result<Inputs> {
        self.world.set_input(self.hero, buttons)?;
        self.world.step();
        let (state, snapshot) = (self.world.player_state(self.hero)?, self.world.snapshot());
        self.predictions.push_back(Prediction { buttons, state, snapshot });
        let latest = self.predictions.iter().rev().take(REPEATS);
        Ok(latest.map(|it| (it.snapshot.tick(), it.buttons)).collect())
    }

    pub fn reconcile(&mut self, update: &Update) -> Result<()> {
        self.others_seen = update.others;
        self.predictions.retain(|it| it.snapshot.tick() >= update.tick);
        let Some(predicted) = self.predictions.pop_front() else { return Ok(()) };
        if predicted.state == update.own {
            self.confirmed += 1;
        } else {
            self.corrected += 1;
        }

        // A platform may be wrong even where the player is not yet.
        self.world.restore(&predicted.snapshot);
        for (id, state) in &update.obstacles {
            self.world.set_obstacle_state(*id, state)?;
        }
        self.world.set_player_state(self.hero, &update.own)?;
        for Prediction { buttons, .. } in std::mem::take(&mut self.predictions) {
            self.predict(buttons)?;
        }
        Ok(())
    }
}
