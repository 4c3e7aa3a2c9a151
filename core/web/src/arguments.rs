//! From JavaScript to the engine's values.

use js_sys::{Object, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot::*;
use wasm_bindgen::{JsCast, JsError, JsValue};

use crate::deserializer::{Js, entries, is_list};
use crate::results::ToJs;

/// What can be an argument.
pub trait FromJs: Sized {
    /// An error starts with the way from the argument to the value at fault, and then a colon.
    fn from_js(value: JsValue) -> Result<Self, String>;
}

/// Reads the argument that is called `name`.
pub fn read<T: FromJs>(name: &str, value: JsValue) -> crate::Result<T> {
    T::from_js(value).map_err(|fault| JsError::new(&format!("{name}{fault}")))
}

/// The same for one that may be left out.
pub fn read_or_default<T: FromJs + Default>(name: &str, value: JsValue) -> crate::Result<T> {
    if value.is_undefined() { Ok(T::default()) } else { read(name, value) }
}

pub fn deserialize<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_path_to_error::deserialize(Js(value)).map_err(|error| {
        let path = error.path().to_string();
        let joint = if path.starts_with('[') { "" } else { "." };
        let path = if path == "." { String::new() } else { format!("{joint}{path}") };
        format!("{path}: {}", error.inner())
    })
}

macro_rules! as_serde_has_them {
    ($($type:ty),*) => {$(
        impl FromJs for $type {
            fn from_js(value: JsValue) -> Result<Self, String> {
                deserialize(value)
            }
        }
    )*};
}

as_serde_has_them!(bool, u8, u32, u64, f32, String, Option<u32>);
as_serde_has_them!(
    PlayerId,
    ObstacleId,
    TuningId,
    Option<ObstacleId>,
    Option<PlayerId>,
    Vec<PlayerId>
);
as_serde_has_them!(Vec2, Rect, Outline, Shape, Collider, Cast, Vec<Cast>, Filter, Option<Filter>);
as_serde_has_them!(Config, Tuning, PlayerDef, Surface, Motion, Rotation);

/// Serde asks for every field of these. Here, only those that `new` takes are needed.
macro_rules! with_defaults {
    ($($type:ident::new($($field:ident: $placeholder:expr),*);)*) => {$(
        impl FromJs for $type {
            fn from_js(value: JsValue) -> Result<Self, String> {
                let defaults = $type::new($($placeholder),*);
                deserialize(fill_in(value, defaults, &[$(stringify!($field)),*]))
            }
        }
    )*};
}

with_defaults! {
    SolidDef::new(outline: Rect::default());
    PlatformDef::new(outline: Rect::default(), motion: Motion::STILL);
    TileMapDef::new(tile_size: Vec2::ZERO, columns: 0, tiles: Vec::new());
    CrateDef::new(rect: Rect::default());
    ZoneDef::new(rect: Rect::default());
}

/// A copy of `given`, with those of `defaults` that it lacks and that are not `required`.
fn fill_in(given: JsValue, defaults: impl Serialize, required: &[&str]) -> JsValue {
    let Ok(defaults) = defaults.to_js() else { return given };
    if !given.is_object() || is_list(&given) {
        return given;
    }
    let whole = Object::create(JsValue::NULL.unchecked_ref::<Object>());
    let optional = entries(&defaults).filter(|(key, _)| !required.iter().any(|name| key == name));
    for (key, value) in optional.chain(entries(&given)) {
        // A new, plain object takes any key.
        Reflect::set(&whole, &key, &value).ok();
    }
    whole.into()
}

/// An [`Input`], or only the buttons.
pub struct Control(pub Input);

impl FromJs for Control {
    fn from_js(value: JsValue) -> Result<Self, String> {
        let input = if value.is_object() {
            deserialize(value)?
        } else {
            Input::Buttons(deserialize(value)?)
        };
        Ok(Self(input))
    }
}
