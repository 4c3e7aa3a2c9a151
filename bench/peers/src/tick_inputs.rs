//! What every engine is told on each tick, worked out ahead and off the clock.

use surefoot::{Input, PlayerId, Vec2};
use surefoot_scene::{Error, Runner, Scene};

/// One tick's instructions.
pub struct TickInput {
    /// The inputs that change. A handle's index is the player's number in the scene.
    pub inputs: Vec<(PlayerId, Input)>,
    /// Each platform's top-left corner after the tick, once it has appeared.
    pub platforms: Vec<Option<Vec2>>,
}

/// Runs the scene as `surefoot run` does, and records each tick's input.
pub struct InputRecorder {
    runner: Runner,
    platforms: usize,
    inputs: Vec<Input>,
}

impl InputRecorder {
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let inputs = vec![Input::default(); scene.players.len()];
        Ok(Self { runner: Runner::new(scene)?, platforms: scene.platforms.len(), inputs })
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    pub fn next_tick_input(&mut self) -> Result<TickInput, Error> {
        self.runner.prepare()?;
        let mut inputs = Vec::new();
        for (&id, known) in self.runner.player_ids().iter().zip(&mut self.inputs) {
            let input = self.runner.world().input(id).map_err(Error::new)?;
            if std::mem::replace(known, input) != input {
                inputs.push((id, input));
            }
        }
        self.runner.step()?;
        Ok(TickInput { inputs, platforms: self.platforms() })
    }

    /// Where the platforms are after the latest tick.
    pub fn platforms(&self) -> Vec<Option<Vec2>> {
        (0..self.platforms).map(|index| self.runner.platform(index)).collect()
    }

    /// Each player's input after the latest tick.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }
}
