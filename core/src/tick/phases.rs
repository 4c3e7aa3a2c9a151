//! A tick that stops early, for benchmarks. The players' phases run a block at a time, so the only
//! way to time one is to time the tick up to it, and take away the tick up to the one before.

use super::{Outlook, SharedState};
use crate::World;
use crate::api::Inline;

/// Not part of the API: these may change in any release.
#[doc(hidden)]
impl World {
    pub const PHASES: [&str; 8] = [
        "platforms",
        "grid",
        "blocking",
        "candidates",
        "carry_and_push",
        "input_and_move",
        "ground",
        "events",
    ];

    /// Runs the first `count` phases of a tick in a world without crates. Unless that is all of
    /// them, the world is then fit only to be restored.
    pub fn step_through(&mut self, count: usize) {
        if count >= Self::PHASES.len() {
            return self.step();
        }
        self.begin_tick();
        let extent = self.move_platforms();
        if count >= 2 {
            self.rebuild_grid(&extent);
        }
        if count >= 3 {
            self.block_platforms();
        }
        if count >= 4 {
            let shared =
                SharedState::new(&self.rules, self.obstacles.view_without_crates(), &self.tunings);
            let plan = |outlook: &mut Outlook| outlook.whole_tick();
            self.scratch.workers.for_each_block(
                &Inline,
                &shared,
                &mut self.players,
                plan,
                |batch, carry| {
                    (count >= 5).then(|| batch.be_moved(carry, None));
                    if let Some(on_one_ways) =
                        (count >= 6).then(|| batch.walk()).filter(|_| count >= 7)
                    {
                        batch.settle(on_one_ways, false);
                    }
                },
            );
        }
        self.scratch.workers.first().raw_events.clear();
    }
}
