//! From the engine's values to JavaScript.

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use surefoot::{ObstacleId, PlayerId, Vec2};
use wasm_bindgen::{JsError, JsValue};

use crate::Result;

/// What a call can give.
pub trait ToJs {
    fn to_js(self) -> Result<JsValue>;
}

/// Handles and tags have 64 bits, so they are `bigint`s. `None` is `null`.
impl<T: Serialize> ToJs for T {
    fn to_js(self) -> Result<JsValue> {
        const FORMAT: Serializer = Serializer::new()
            .serialize_large_number_types_as_bigints(true)
            .serialize_missing_as_null(true)
            .serialize_maps_as_objects(true);
        if size_of::<T>() == size_of::<Void>() {
            return Ok(JsValue::UNDEFINED);
        }
        self.serialize(&FORMAT).map_err(|error| JsError::new(&error.to_string()))
    }
}

/// No result.
pub type Void = ();

/// A value that is in JavaScript already, and was a `T`: one that borrows from the world, say.
pub struct Converted<T>(JsValue, std::marker::PhantomData<T>);

impl<T> Converted<T> {
    pub fn new(value: impl Into<JsValue>) -> Self {
        Self(value.into(), std::marker::PhantomData)
    }
}

impl<T> ToJs for Converted<T> {
    fn to_js(self) -> Result<JsValue> {
        Ok(self.0)
    }
}

/// A checksum as the command prints it.
pub fn hexadecimal(checksum: u64) -> String {
    format!("{checksum:016x}")
}

/// The name of a variant as serde would spell it, for an enum that serde does not know.
pub fn variant_name(variant: impl std::fmt::Debug) -> String {
    heck::AsSnakeCase(format!("{variant:?}")).to_string()
}

/// A line or a polygon from `debugDraw`.
#[derive(Serialize)]
pub struct DebugShape {
    /// The two ends of a line, or the corners of a convex polygon.
    pub points: Vec<Vec2>,
    /// What it shows, such as `"one_way"` or `"contact"`.
    pub kind: String,
    /// A CSS colour that tells its kind from the others.
    pub color: String,
    /// The obstacle that it outlines, or that a contact is with.
    pub obstacle: Option<ObstacleId>,
    /// The player whose collider, velocity or contact it is.
    pub player: Option<PlayerId>,
}

impl From<surefoot::DebugShape<'_>> for DebugShape {
    fn from(shape: surefoot::DebugShape<'_>) -> Self {
        Self {
            points: shape.points.to_vec(),
            kind: variant_name(shape.kind),
            color: format!("#{:06x}", shape.kind.color()),
            obstacle: shape.obstacle,
            player: shape.player,
        }
    }
}

/// What one player has in view.
#[derive(Serialize)]
pub struct Seen {
    /// The other players, by index.
    pub players: Vec<PlayerId>,
    /// The obstacles, by kind and index.
    pub obstacles: Vec<ObstacleId>,
}
