//! surefoot and its scalar reference, as engines to time.

use surefoot::{Jobs, Rayon, World};
use surefoot_scene::{Control, Engine, Error, Runner, Scene};

use crate::audit::Figure;
use crate::comparison::TimedEngine;
use crate::tick_inputs::TickInput;

/// What the two worlds have in common beyond [`Engine`].
pub trait OwnWorld: Engine {
    const NAME: &'static str;
}

impl OwnWorld for World {
    const NAME: &'static str = "surefoot";
}

impl OwnWorld for surefoot_reference::World {
    const NAME: &'static str = "scalar";
}

/// It takes only the players' inputs, and moves its platforms itself.
pub struct Own<W: OwnWorld> {
    runner: Runner<W>,
    shapes: Vec<surefoot::Shape>,
    threads: usize,
}

impl<W: OwnWorld> Own<W> {
    pub fn new(scene: &Scene, threads: usize) -> Result<Self, Error> {
        let mut scene = scene.clone();
        scene.players.iter_mut().for_each(|player| player.control = Control::default());
        let shapes = scene.players.iter().map(|player| player.shape).collect();
        Ok(Self { runner: Runner::new(&scene)?, shapes, threads })
    }
}

impl<W: OwnWorld> TimedEngine for Own<W> {
    fn name(&self) -> &'static str {
        W::NAME
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn tick(&mut self, tick_input: &TickInput) -> Result<(), Error> {
        self.runner.world_mut().set_inputs(&tick_input.inputs).map_err(Error::new)?;
        self.runner.step_on((self.threads > 1).then_some(&Rayon as &dyn Jobs))
    }

    fn figures(&self) -> Vec<Option<Figure>> {
        let figures = self.shapes.iter().enumerate().map(|(index, &shape)| {
            let player = self.runner.player(index).filter(|player| player.alive)?;
            let (position, size) = (player.position, player.size);
            Some(Figure { position, size, shape, grounded: player.grounded, riding: player.riding })
        });
        figures.collect()
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.runner.frame().checksum())
    }
}
