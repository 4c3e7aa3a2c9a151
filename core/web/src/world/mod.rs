//! The class `World`.

mod crowds;
mod obstacles;
mod players;
mod queries;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use surefoot::{Config, Event, Tuning, TuningId};
use surefoot_scene::Runner;
use wasm_bindgen::prelude::*;

use crate::arguments::read_or_default;
use crate::results::{Void, hexadecimal};
use crate::{Result, freed};

/// What holds an engine's world. A scene and its `world` share one.
pub enum Owner {
    Host(Box<surefoot::World>),
    Scene(Box<Runner>),
    Freed,
}

/// Players, and all that they move among. Units are pixels and ticks, and y points down.
#[wasm_bindgen]
pub struct World(pub(crate) Rc<RefCell<Owner>>);

impl From<surefoot::World> for World {
    fn from(world: surefoot::World) -> Self {
        Self(Rc::new(RefCell::new(Owner::Host(Box::new(world)))))
    }
}

impl World {
    pub(crate) fn borrow(&self) -> Result<RefMut<'_, surefoot::World>> {
        let world = RefMut::filter_map(self.0.borrow_mut(), |owner| match owner {
            Owner::Host(world) => Some(&mut **world),
            Owner::Scene(runner) => Some(runner.world_mut()),
            Owner::Freed => None,
        });
        world.map_err(|_| freed("world"))
    }
}

#[wasm_bindgen]
impl World {
    /// An empty world.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "Init.Config")] config: JsValue,
    ) -> Result<World> {
        Ok(surefoot::World::new(read_or_default("config", config)?)?.into())
    }

    /// What `free` does.
    #[wasm_bindgen(skip_typescript)]
    pub fn release(&self) {
        self.0.replace(Owner::Freed);
    }

    /// How many ticks it has run.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> Result<f64> {
        Ok(self.borrow()?.tick() as f64)
    }

    /// How many players there are, living or dead.
    #[wasm_bindgen(getter = playerCount)]
    pub fn player_count(&self) -> Result<usize> {
        Ok(self.borrow()?.player_count())
    }
}

methods! { World, |world|
    /// Runs one tick.
    step() -> Void => world.step();
    /// What happened in the last tick.
    events() -> Vec<Event> => world.events().to_vec();
    /// Its settings, as snapped to its grid.
    config() -> Config => world.config();
    /// A hash of all that the future depends on, in 16 hexadecimal digits, to compare with a peer's.
    checksum() -> String => hexadecimal(world.checksum());
    /// A hash of the solids, tiles, ladders and sensors alone.
    terrainChecksum() -> String => hexadecimal(world.terrain_checksum());

    /// Adds a tuning for players to use. Keys that are left out are as in the classic one.
    addTuning(tuning: Tuning) -> TuningId => world.add_tuning(&tuning)?;
    /// Replaces a tuning, for all who have it, from the next tick on.
    setTuning(id: TuningId, tuning: Tuning) -> Void => world.set_tuning(id, &tuning)?;
    /// A tuning, as snapped to the world's grid.
    tuning(id: TuningId) -> Tuning => world.tuning(id)?;
    /// Removes a tuning that no player has.
    removeTuning(id: TuningId) -> Void => world.remove_tuning(id)?;
}
