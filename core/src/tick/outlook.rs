//! A guess at where a block of players can get to in this tick. No result depends on it.

use super::carry::carry_of;
use crate::collide::{CollisionFilter, Rules};
use crate::lanes::{Bounds, Lanes, Vector};
use crate::moves::{self, TuningLanes};
use crate::store::{Block, MoveState, Status, View};

/// One block of players, before it has candidates.
pub(super) struct Outlook<'a> {
    pub rules: &'a Rules,
    pub view: &'a View<'a>,
    pub block: &'a mut Block,
    pub move_state: &'a MoveState,
    pub tuning: &'a TuningLanes,
}

pub(super) struct Guess {
    pub region: Bounds,
    pub carry: Vector,
}

impl Outlook<'_> {
    /// Starts the block's tick, and guesses at all of it.
    #[inline(always)]
    pub fn whole_tick(&mut self) -> Option<Guess> {
        let carry = self.begin();
        Some(self.usual_reach(carry))
    }

    /// Starts the block's tick. Returns each player's carry.
    #[inline(always)]
    pub fn begin(&mut self) -> Vector {
        self.block.previous = self.block.position;
        let filter = &CollisionFilter::between_ticks(self.block.mask);
        carry_of(self.rules, self.view, filter, &self.block.body(), &mut self.block.support)
    }

    /// All that players who are about to move by `carry` are likely to look at.
    #[inline(always)]
    pub fn usual_reach(&self, carry: Vector) -> Guess {
        let (block, tuning, rules) = (&*self.block, self.tuning, self.rules);
        let run =
            block.velocity.x.abs().max(tuning.run_speed) + block.drift.abs() + rules.touch_below;
        let slope = (run * rules.max_slope).only(block.is(Status::GROUNDED)) + rules.touch_below;
        let rise = (-block.velocity.y).max(tuning.jump_speed.only(moves::presses_jump(block)));
        let fall = (block.velocity.y + tuning.gravity).max(Lanes::ZERO);
        let mut bounds = block.body().bounds().swept(carry);
        bounds.min -= Vector::new(run, rise + rules.step_height + slope);
        bounds.max += Vector::new(run, fall + rules.snap_distance + slope);
        if tuning.has_moves.any() {
            bounds = moves::reach(bounds, block, self.move_state, tuning);
        }
        let driven = block.is_driven();
        if driven.any() {
            bounds = bounds.swept(self.move_state.command.only(driven));
        }
        Guess { region: bounds, carry }
    }
}
