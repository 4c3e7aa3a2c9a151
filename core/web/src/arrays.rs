//! Typed arrays, which cross in one copy. Each type here is named as JavaScript names it.

use surefoot::{PlayerId, Vec2};
use wasm_bindgen::{JsCast, JsError, JsValue};

use crate::Result;
use crate::arguments::FromJs;
use crate::results::ToJs;

macro_rules! typed_arrays {
    ($($name:ident: $item:ty),*) => {$(
        pub struct $name(pub Vec<$item>);

        impl FromJs for $name {
            fn from_js(value: JsValue) -> std::result::Result<Self, String> {
                let array = value.dyn_ref::<js_sys::$name>();
                Ok(Self(array.ok_or(concat!(": expected a ", stringify!($name)))?.to_vec()))
            }
        }

        impl ToJs for $name {
            fn to_js(self) -> Result<JsValue> {
                Ok(js_sys::$name::from(&self.0[..]).into())
            }
        }
    )*};
}

typed_arrays!(Uint8Array: u8, Float32Array: f32, BigUint64Array: u64);

/// The handles of many players: a `BigUint64Array`, or more slowly an array.
pub struct PlayerIds(pub Vec<PlayerId>);

impl FromJs for PlayerIds {
    fn from_js(value: JsValue) -> std::result::Result<Self, String> {
        if js_sys::Array::is_array(&value) {
            return Vec::from_js(value).map(Self);
        }
        Ok(Self(BigUint64Array::from_js(value)?.0.into_iter().map(PlayerId::from_bits).collect()))
    }
}

impl PlayerIds {
    /// Refuses the array that is called `name`, unless it has `each` numbers for each player.
    pub fn check_length<T>(&self, name: &str, array: &[T], each: usize) -> Result<()> {
        let (found, players) = (array.len(), self.0.len());
        let wanted = each * players;
        if found == wanted {
            return Ok(());
        }
        Err(JsError::new(&format!("{name} has {found} numbers, and {players} ids need {wanted}")))
    }
}

impl Float32Array {
    /// Each `x` and then its `y`.
    pub fn from_vectors(vectors: &[Vec2]) -> Self {
        Self(vectors.iter().flat_map(|vector| [vector.x, vector.y]).collect())
    }

    pub fn vectors(&self) -> impl Iterator<Item = Vec2> {
        self.0.chunks_exact(2).map(|pair| Vec2::new(pair[0], pair[1]))
    }
}
