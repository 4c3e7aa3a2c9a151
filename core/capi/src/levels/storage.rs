//! Owns the strings and arrays that a level lends to the host.

use std::any::Any;
use std::ffi::c_char;

/// Each item is a `Vec` that is never changed, so its buffer stays where it is.
#[derive(Default)]
pub(super) struct Storage(Vec<Box<dyn Any>>);

impl Storage {
    /// The address and length of an array of `items`. An empty one is at NULL.
    pub fn list<T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = impl Into<T>>,
    ) -> (*const T, usize) {
        let items: Vec<T> = items.into_iter().map(Into::into).collect();
        if items.is_empty() {
            return (std::ptr::null(), 0);
        }
        let array = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        array
    }

    /// Like [`list`](Self::list), for items that have strings or arrays of their own.
    pub fn nested<S, T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = S>,
        convert: impl Fn(S, &mut Self) -> T,
    ) -> (*const T, usize) {
        let items: Vec<T> = items.into_iter().map(|item| convert(item, self)).collect();
        self.list(items)
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        if text.is_empty() {
            return c"".as_ptr();
        }
        self.list::<u8>(text.bytes().chain([0])).0.cast()
    }
}
