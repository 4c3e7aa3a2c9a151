//! What a level's author set on a thing or a room.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null;

use surefoot_scene::{Properties, Property};

use super::storage::Storage;
use crate::memory;

/// The type of a property.
#[repr(C)]
pub enum SfPropertyKind {
    /// `integer` is 0 or 1.
    Bool = 0,
    /// `integer`, and `number` too.
    Int = 1,
    /// `number`.
    Float = 2,
    /// `text`: a string, a colour, the name of a file, or a value of an enum.
    Text = 3,
    /// `items`, which have no names. A place is a list of two numbers.
    List = 4,
    /// `items`: the members of a class.
    Table = 5,
    /// Another thing: `text` is its id, and `tag` and `room` say where it is.
    Reference = 6,
}

/// A property, a member of a class, or an item of a list. What its kind does not use is 0 or empty.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfProperty {
    /// As the author spelled it.
    pub name: *const c_char,
    /// An `SfPropertyKind`.
    pub kind: u32,
    /// A whole number, or a truth value.
    pub integer: i64,
    /// A number of either type.
    pub number: f64,
    /// A string, or the id that is referred to.
    pub text: *const c_char,
    /// The items of a list, or the members of a class. `sf_property_items` gives it with its type.
    pub items: *const c_void,
    /// How many `items` there are.
    pub item_count: usize,
    /// The tag of the thing that is referred to, or 0 if that is not in this level.
    pub tag: u64,
    /// The room of the thing that is referred to, if that is another.
    pub room: *const c_char,
}

pub(super) fn table(properties: &Properties, storage: &mut Storage) -> (*const SfProperty, usize) {
    storage.nested(properties, |(name, value), storage| convert(name, value, storage))
}

fn convert(name: &str, value: &Property, storage: &mut Storage) -> SfProperty {
    let mut out = SfProperty {
        name: storage.text(name),
        kind: 0,
        integer: value.as_int().or(value.as_bool().map(i64::from)).unwrap_or(0),
        number: value.as_float().unwrap_or(0.0),
        text: storage.text(value.as_str().unwrap_or("")),
        items: null(),
        item_count: 0,
        tag: 0,
        room: c"".as_ptr(),
    };
    let mut hold = |(items, count): (*const SfProperty, _)| {
        (out.items, out.item_count) = (items.cast(), count);
    };
    out.kind = match value {
        Property::Bool(_) => SfPropertyKind::Bool,
        Property::Int(_) => SfPropertyKind::Int,
        Property::Float(_) => SfPropertyKind::Float,
        Property::Text(_) => SfPropertyKind::Text,
        Property::List(items) => {
            hold(storage.nested(items, |it, storage| convert("", it, storage)));
            SfPropertyKind::List
        }
        Property::Table(members) => {
            hold(table(members, storage));
            SfPropertyKind::Table
        }
        Property::Reference(reference) => {
            out.text = storage.text(&reference.id.to_string());
            (out.tag, out.room) = (reference.tag, storage.text(&reference.room));
            SfPropertyKind::Reference
        }
        _ => unreachable!("a property that the ABI lacks"),
    } as u32;
    out
}

/// The array of a property's `item_count` items or members. NULL gives NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sf_property_items(property: Option<&SfProperty>) -> *const SfProperty {
    property.map_or(null(), |property| property.items.cast())
}

/// The one of a level's `properties` that has exactly this name, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_find_property(
    properties: *const SfProperty,
    count: usize,
    name: *const c_char,
) -> *const SfProperty {
    if name.is_null() {
        return null();
    }
    // SAFETY: the crate's contract; and the name of a level's property is never null.
    unsafe {
        let properties = memory::slice("properties", properties, count).unwrap_or_default();
        let found = properties.iter().find(|it| CStr::from_ptr(it.name) == CStr::from_ptr(name));
        found.map_or(null(), std::ptr::from_ref)
    }
}
