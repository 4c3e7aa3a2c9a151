//! What the host tells players to do, and does to them.

use crate::lanes::Lanes;
use crate::store::{Key, Move, Status};
use crate::{Buttons, Counters, Error, Input, PlayerId, Vec2, World, limits};

impl World {
    /// Sets what drives a player, until it is set again.
    #[inline]
    pub fn set_input(&mut self, id: PlayerId, input: impl Into<Input>) -> Result<(), Error> {
        let (input, (index, lane)) = (self.check().input(input.into())?, self.locate(id)?);
        let block = &mut self.players.blocks[index];
        let old = block.input.get(lane);
        let (mut new, command) = match input {
            Input::Buttons(buttons) => (old.with(buttons, false), Vec2::ZERO),
            Input::Stick(stick, buttons) => (old.with(buttons, false).with_stick(true), stick),
            Input::Velocity(velocity) => (old.with(Buttons::NONE, true), velocity),
        };
        if old.is_driven() || old.has_stick() || command != Vec2::ZERO {
            if old.is_driven() && !new.is_driven() {
                block.velocity.set(lane, Vec2::ZERO);
            }
            self.players.move_states[index].command.set(lane, command);
        }
        if !block.status.get(lane).contains(Status::ALIVE) && !new.is_driven() {
            new = new.released();
        }
        block.input.set(lane, new);
        Ok(())
    }

    /// Sets many inputs: all of them, or on an error none.
    pub fn set_inputs(&mut self, inputs: &[(PlayerId, Input)]) -> Result<(), Error> {
        for &(id, input) in inputs {
            self.check().input(input).and(self.locate(id))?;
        }
        inputs.iter().try_for_each(|&(id, input)| self.set_input(id, input))
    }

    /// What drives a player.
    pub fn input(&self, id: PlayerId) -> Result<Input, Error> {
        let (block, lane) = self.locate(id)?;
        let input = self.players.blocks[block].input.get(lane);
        let command = self.players.move_states[block].command.get(lane);
        Ok(match input {
            _ if input.is_driven() => Input::Velocity(command),
            _ if input.has_stick() => Input::Stick(command, input.held()),
            _ => Input::Buttons(input.held()),
        })
    }

    /// Adds to a living player's velocity, as a spring or a blow does, and ends any dash or hold. If
    /// that takes it off a platform, it gains the platform's velocity as a jump would.
    ///
    /// In the air, the horizontal part lasts until the player lands or meets a wall. On the ground
    /// it is run off by `ground_accel`, which without one takes a single tick.
    pub fn add_impulse(&mut self, id: PlayerId, impulse: impl Into<Vec2>) -> Result<(), Error> {
        let impulse = self.check().velocity(["impulse.x", "impulse.y"], impulse.into())?;
        let (index, lane) = self.interrupt(id)?;
        let block = &mut self.players.blocks[index];
        let add = |old: f32, more: f32| (old + more).clamp(-limits::SPEED, limits::SPEED);
        block.drift.set(lane, add(block.drift.get(lane), impulse.x));
        let fall = add(block.velocity.y.get(lane), impulse.y);
        self.set_fall(index, lane, fall);
        Ok(())
    }

    /// Replaces the whole of a living player's velocity, and ends any dash or hold. Nothing is left of
    /// earlier impulses, and nothing is taken from a platform. Its buttons and gravity go on from
    /// there, so the horizontal part is steered away as fast as the tuning accelerates.
    pub fn set_player_velocity(
        &mut self,
        id: PlayerId,
        velocity: impl Into<Vec2>,
    ) -> Result<(), Error> {
        let velocity = self.check().velocity(["velocity.x", "velocity.y"], velocity.into())?;
        let (index, lane) = self.interrupt(id)?;
        self.set_fall(index, lane, velocity.y);
        let block = &mut self.players.blocks[index];
        block.velocity.x.set(lane, velocity.x);
        block.drift.set(lane, 0.0);
        if !block.status.get(lane).contains(Status::GROUNDED) {
            block.support.set(lane, Key::NONE);
            block.clear_status(lane, Status::ON_MATERIAL);
        }
        Ok(())
    }

    /// Sends a living player up as a jump of this `speed` would, for a stomp or a spring: it takes its
    /// platform's velocity, and is cut short unless `jump` is held. A faster rise goes on as it is.
    pub fn launch_player(&mut self, id: PlayerId, speed: f32) -> Result<(), Error> {
        let speed = self.check().speed("speed", speed)?;
        if self.living(id)?.velocity.y > -speed {
            let (index, lane) = self.interrupt(id)?;
            self.set_fall(index, lane, 0.0 - speed);
            let mut flags = Status::SKIPS_GRAVITY;
            let tuning = self.players.blocks[index].tuning.get(lane) as usize;
            flags.set(Status::JUMPING, self.tunings[tuning].tuning.has_moves());
            self.players.blocks[index].edit_status(lane, Status::empty(), flags);
        }
        Ok(())
    }

    /// Gives a player back its air jumps and its dash, as landing does. A cooldown runs on.
    pub fn restore_air_moves(&mut self, id: PlayerId) -> Result<(), Error> {
        let (index, lane) = self.locate(id)?;
        self.players.blocks[index].clear_status(lane, Status::DASH_SPENT);
        self.players.move_states[index].air_jumps_used.set(lane, 0.0);
        Ok(())
    }

    /// How far a player's moves have got. The dead have no counters but zeros.
    pub fn counters(&self, id: PlayerId) -> Result<Counters, Error> {
        let (index, lane) = self.locate(id)?;
        let (block, state) = (&self.players.blocks[index], &self.players.move_states[index]);
        let tuning = &self.tunings[block.tuning.get(lane) as usize].tuning;
        let status = block.status.get(lane);
        if !status.contains(Status::ALIVE) {
            return Ok(Counters::default());
        }
        let is_rested = status.intersects(Status::GROUNDED | Status::HOLDING);
        let ticks = |timer: Lanes| timer.get(lane) as u32;
        let used = if is_rested { 0 } else { ticks(state.air_jumps_used) };
        // These two timers are counted down before they are read.
        let [dash, lock] = [state.dash, state.steering_lock].map(|it| ticks(it).saturating_sub(1));
        let is_dashing = matches!(status.current_move(), Move::Dash | Move::Slide);
        let cooldown = if is_dashing { dash.min(tuning.dash_cooldown_ticks) } else { dash };
        let has_dash = is_rested || !status.contains(Status::DASH_SPENT);
        Ok(Counters {
            air_jumps: tuning.air_jumps.saturating_sub(used),
            can_dash: tuning.dash_speed.is_some() && has_dash && dash == 0,
            dash_ticks: dash - cooldown,
            dash_cooldown_ticks: cooldown,
            coyote_ticks: if is_rested { 0 } else { ticks(state.coyote) },
            jump_buffer_ticks: ticks(state.jump_buffer),
            wall_jump_lock_ticks: if is_rested { 0 } else { lock },
            hold_lock_ticks: ticks(state.hold_lock).saturating_sub(1),
            is_jumping: status.contains(Status::JUMPING) && block.velocity.y.get(lane) < 0.0,
        })
    }

    /// Ends whatever move a living player is in. Returns its block and lane.
    fn interrupt(&mut self, id: PlayerId) -> Result<(usize, usize), Error> {
        self.living(id)?;
        let (index, lane) = self.locate(id)?;
        self.release(index, lane);
        let jump = Status::JUMPING | Status::WALL_JUMPED | Status::SKIPS_GRAVITY;
        self.players.blocks[index].clear_status(lane, Status::MOVE | Status::DROPPING | jump);
        Ok((index, lane))
    }

    /// One that rises leaves the ground. It keeps its support, to take that velocity in the next tick.
    fn set_fall(&mut self, index: usize, lane: usize, fall: f32) {
        let block = &mut self.players.blocks[index];
        block.velocity.y.set(lane, fall);
        if fall < 0.0 {
            block.clear_status(lane, Status::GROUNDED);
            self.players.move_states[index].coyote.set(lane, 0.0);
        }
    }
}
