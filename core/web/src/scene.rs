//! The class `Scene`: a scene file in motion.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use surefoot::{ObstacleId, PlayerId};
use surefoot_scene::Runner;
use wasm_bindgen::prelude::*;

use crate::arguments::read;
use crate::results::{Void, hexadecimal};
use crate::world::{Owner, World};
use crate::{Result, freed};

/// A scene file's world, which runs with the file's inputs, bots and rules. `load` makes one.
#[wasm_bindgen]
pub struct Scene {
    owner: Rc<RefCell<Owner>>,
    ticks: u64,
}

impl Scene {
    fn borrow(&self) -> Result<RefMut<'_, Runner>> {
        let runner = RefMut::filter_map(self.owner.borrow_mut(), |owner| match owner {
            Owner::Scene(runner) => Some(&mut **runner),
            _ => None,
        });
        runner.map_err(|_| freed("scene"))
    }
}

#[wasm_bindgen]
impl Scene {
    /// Reads and checks the text of a scene file.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "string")] text: JsValue) -> Result<Scene> {
        let scene = surefoot_scene::Scene::from_toml(&read::<String>("text", text)?)?;
        let owner = Owner::Scene(Box::new(Runner::new(&scene)?));
        Ok(Self { owner: Rc::new(RefCell::new(owner)), ticks: scene.ticks })
    }

    /// Its world, to read, or to steer a player that the file gives no input. Freeing either frees both.
    #[wasm_bindgen(getter)]
    pub fn world(&self) -> World {
        World(Rc::clone(&self.owner))
    }

    /// How long the file says that a run lasts.
    #[wasm_bindgen(getter)]
    pub fn ticks(&self) -> f64 {
        self.ticks as f64
    }

    /// How many ticks it has run.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> Result<f64> {
        Ok(self.borrow()?.tick() as f64)
    }

    /// What `surefoot run --json` prints after as many ticks.
    #[wasm_bindgen(getter)]
    pub fn checksum(&self) -> Result<String> {
        Ok(hexadecimal(self.borrow()?.frame().checksum()))
    }

    /// What `free` does.
    #[wasm_bindgen(skip_typescript)]
    pub fn release(&self) {
        self.world().release();
    }
}

methods! { Scene, |runner|
    /// Runs this many ticks, or one.
    step(; ticks: Option<u32>) -> Void => (0..ticks.unwrap_or(1)).try_for_each(|_| runner.step())?;
    /// Works out the next tick's inputs ahead of `step`, for timing that without the bots.
    think() -> Void => runner.think();
    /// The handles of the file's players, in its order.
    playerIds() -> Vec<PlayerId> => runner.player_ids().to_vec();
    /// The handle of the file's platform with this index, once it has appeared.
    platformId(index: u32) -> Option<ObstacleId> => runner.platform_id(index as usize);
    /// The handle of the file's crate with this index.
    crateId(index: u32) -> Option<ObstacleId> => runner.crate_id(index as usize);
}
