//! Lets serde read a JavaScript value.
//!
//! `serde-wasm-bindgen` looks up only the fields that a struct has, so it would pass over a
//! misspelt key. It also takes no typed array for a vector.

use js_sys::{Array, ArrayBuffer, Object};
use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor};
use wasm_bindgen::{JsCast, JsValue};

/// Whole numbers are exact up to this.
const MAX_SAFE_INTEGER: f64 = js_sys::Number::MAX_SAFE_INTEGER;

pub struct Js(pub JsValue);

pub fn is_list(value: &JsValue) -> bool {
    Array::is_array(value) || ArrayBuffer::is_view(value)
}

/// The keys of an object and their values. A key that is `undefined` counts as left out.
pub fn entries(object: &JsValue) -> impl Iterator<Item = (JsValue, JsValue)> + use<> {
    let pairs = Object::entries(object.unchecked_ref::<Object>()).into_iter();
    let pairs = pairs.map(JsCast::unchecked_into::<Array>).map(|pair| (pair.get(0), pair.get(1)));
    pairs.filter(|(_, value)| !value.is_undefined())
}

impl Js {
    fn map<'de>(&self) -> MapDeserializer<'de, impl Iterator<Item = (Self, Self)> + use<>, Error> {
        MapDeserializer::new(entries(&self.0).map(|(key, value)| (Self(key), Self(value))))
    }
}

impl<'de> Deserializer<'de> for Js {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let value = &self.0;
        if value.is_bigint() {
            let out_of_range = |_| Error::custom("a bigint must be from 0 to 2^64 - 1");
            visitor.visit_u64(self.0.try_into().map_err(out_of_range)?)
        } else if let Some(number) = value.as_f64() {
            if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER {
                visitor.visit_i64(number as i64)
            } else {
                visitor.visit_f64(number)
            }
        } else if let Some(flag) = value.as_bool() {
            visitor.visit_bool(flag)
        } else if let Some(text) = value.as_string() {
            visitor.visit_string(text)
        } else if is_list(value) {
            SeqDeserializer::new(Array::from(value).into_iter().map(Self)).deserialize_any(visitor)
        } else if value.is_object() {
            self.map().deserialize_any(visitor)
        } else {
            let kind = if value.is_null() { None } else { value.js_typeof().as_string() };
            Err(Error::invalid_type(Unexpected::Other(kind.as_deref().unwrap_or("null")), &visitor))
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null_or_undefined() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// A variant is its name, or an object with that name as its one key.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if let Some(name) = self.0.as_string() {
            visitor.visit_enum(name.into_deserializer())
        } else if self.0.is_object() && !is_list(&self.0) && entries(&self.0).count() == 1 {
            visitor.visit_enum(MapAccessDeserializer::new(self.map()))
        } else {
            Err(Error::custom(format_args!("expected one of `{}`", variants.join("`, `"))))
        }
    }

    /// It does not look inside, where an object may lead back to itself.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct newtype_struct seq tuple tuple_struct map struct identifier
    }
}

impl IntoDeserializer<'_, Error> for Js {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
