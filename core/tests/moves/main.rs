//! The rules of feel over many numbers, the tuning keys, and the host's controls.

mod control;
mod feel;
mod keys;
mod moving_openings;
mod recipes;

use surefoot::*;

const SHAPES: [Shape; 2] = [Shape::Box, Shape::Capsule];

/// A world with one 8 × 16 px player.
struct Game {
    world: World,
    hero: PlayerId,
}

impl Game {
    fn new(solids: &[[f32; 4]], at: [f32; 2], shape: Shape, tuning: Tuning) -> Self {
        let mut world = World::default();
        for &rect in solids {
            world.add_solid(&SolidDef::new(Rect::from(rect))).unwrap();
        }
        Self::within(world, at, shape, tuning)
    }

    fn within(mut world: World, at: [f32; 2], shape: Shape, tuning: Tuning) -> Self {
        let mut def = PlayerDef::new(at);
        (def.shape, def.tuning) = (shape, world.add_tuning(&tuning).unwrap());
        Self { hero: world.add_player(&def).unwrap(), world }
    }

    /// A box that stands at the origin, on a floor at y 16.
    fn on_floor(tuning: Tuning) -> Self {
        Self::new(&[[-4000.0, 16.0, 8000.0, 16.0]], [0.0, 0.0], Shape::Box, tuning)
    }

    fn play(&mut self, input: impl Into<Input>, ticks: u32) -> Player {
        self.world.set_input(self.hero, input).unwrap();
        (0..ticks).for_each(|_| self.world.step());
        self.player()
    }

    /// The least y that it comes to.
    fn apex(&mut self, buttons: Buttons, ticks: u32) -> f32 {
        (0..ticks).map(|_| self.play(buttons, 1).position.y).fold(f32::MAX, f32::min)
    }

    fn player(&self) -> Player {
        self.world.player(self.hero).unwrap()
    }

    fn counters(&self) -> Counters {
        self.world.counters(self.hero).unwrap()
    }

    fn has(&self, kind: EventKind) -> bool {
        self.world.events().iter().any(|event| event.kind == kind)
    }
}

fn edited(mut tuning: Tuning, edit: impl FnOnce(&mut Tuning)) -> Tuning {
    edit(&mut tuning);
    tuning
}

fn with_platform(rect: [f32; 4], velocity: [f32; 2]) -> World {
    let mut world = World::default();
    let def = PlatformDef::new(Rect::from(rect), Motion::Velocity(velocity.into()));
    world.add_platform(&def).unwrap();
    world
}
