//! The class `Snapshot`, and the methods of a world that use one.

use std::cell::{RefCell, RefMut};

use wasm_bindgen::prelude::*;

use crate::arguments::read;
use crate::arrays::Uint8Array;
use crate::world::World;
use crate::{Result, freed};

/// A whole world at one tick, to go back to or to send.
#[wasm_bindgen]
pub struct Snapshot(RefCell<Option<surefoot::Snapshot>>);

impl From<surefoot::Snapshot> for Snapshot {
    fn from(snapshot: surefoot::Snapshot) -> Self {
        Self(RefCell::new(Some(snapshot)))
    }
}

impl Snapshot {
    fn borrow(&self) -> Result<RefMut<'_, surefoot::Snapshot>> {
        RefMut::filter_map(self.0.borrow_mut(), Option::as_mut).map_err(|_| freed("snapshot"))
    }
}

#[wasm_bindgen]
impl Snapshot {
    /// Reads what `toBytes` wrote, in any build. Bytes from anywhere are safe to load.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] bytes: JsValue,
    ) -> Result<Snapshot> {
        Ok(surefoot::Snapshot::from_bytes(&read::<Uint8Array>("bytes", bytes)?.0)?.into())
    }

    /// The same, but bytes that have no terrain take that of `level`.
    #[wasm_bindgen(js_name = fromBytesWithTerrain)]
    pub fn from_bytes_with_terrain(
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] bytes: JsValue,
        level: &World,
    ) -> Result<Snapshot> {
        let Uint8Array(bytes) = read("bytes", bytes)?;
        Ok(surefoot::Snapshot::from_bytes_with_terrain(&bytes, &*level.borrow()?)?.into())
    }

    /// How many ticks the world had run.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> Result<f64> {
        Ok(self.borrow()?.tick() as f64)
    }

    /// What `free` does.
    #[wasm_bindgen(skip_typescript)]
    pub fn release(&self) {
        self.0.take();
    }
}

methods! { Snapshot, |snapshot|
    /// Bytes that any build, and any later release, can read.
    toBytes() -> Uint8Array => Uint8Array(snapshot.to_bytes());
    /// The same with a checksum in place of the terrain, for a peer that has the level.
    toBytesWithoutTerrain() -> Uint8Array => Uint8Array(snapshot.to_bytes_without_terrain());
}

#[wasm_bindgen]
impl World {
    /// A new snapshot of this world.
    pub fn snapshot(&self) -> Result<Snapshot> {
        Ok(self.borrow()?.snapshot().into())
    }

    /// Overwrites a snapshot with this world, in the memory that it has.
    pub fn save(&self, into: &Snapshot) -> Result<()> {
        self.borrow()?.save(&mut *into.borrow()?);
        Ok(())
    }

    /// Makes this world what the snapshot's was.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<()> {
        self.borrow()?.restore(&*snapshot.borrow()?);
        Ok(())
    }
}
