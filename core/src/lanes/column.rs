//! Eight 32-bit values of a type of their own, such as keys or sets of flags.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable, cast};

use super::{Mask, Select, Words};

/// [`Words`] that each hold a `T`. The module that defines `T` adds the methods that read them.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Column<T>(Words, PhantomData<T>);

impl<T: Pod> Column<T> {
    #[inline(always)]
    pub const fn from_words(words: Words) -> Self {
        Self(words, PhantomData)
    }

    #[inline(always)]
    pub const fn words(self) -> Words {
        self.0
    }

    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self::from_words(Words::splat(cast(value)))
    }

    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> T) -> Self {
        Self::from_words(Words::from_fn(|lane| cast(value(lane))))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> T {
        cast(self.0.get(lane))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: T) {
        self.0.set(lane, cast(value));
    }

    #[inline(always)]
    pub fn eq(self, other: Self) -> Mask {
        self.0.eq(other.0)
    }
}

impl<T: Pod> Default for Column<T> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod> Select for Column<T> {
    #[inline(always)]
    fn select(mask: Mask, if_true: Self, if_false: Self) -> Self {
        Self::from_words(mask.select(if_true.0, if_false.0))
    }

    #[inline(always)]
    fn update(&mut self, mask: Mask, value: Self) {
        self.0.update(mask, value.0);
    }
}
