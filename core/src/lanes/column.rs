//! Eight 32-bit values of a type of their own, such as keys or sets of flags.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable, cast};

use super::{Compiled, Isa, Mask, Select, Words};

/// [`Words`] that each hold a `T`. The module that defines `T` adds the methods that read them.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Column<T, I = Compiled>(Words<I>, PhantomData<T>);

impl<T: Pod, I: Isa> Column<T, I> {
    #[inline(always)]
    pub const fn from_words(words: Words<I>) -> Self {
        Self(words, PhantomData)
    }

    #[inline(always)]
    pub const fn words(self) -> Words<I> {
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
    pub fn eq(self, other: Self) -> Mask<I> {
        self.0.eq(other.0)
    }
}

impl<T: Pod, I: Isa> Default for Column<T, I> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod, I: Isa> Select<I> for Column<T, I> {
    #[inline(always)]
    fn select(mask: Mask<I>, if_true: Self, if_false: Self) -> Self {
        Self::from_words(mask.select(if_true.0, if_false.0))
    }

    #[inline(always)]
    fn update(&mut self, mask: Mask<I>, value: Self) {
        self.0.update(mask, value.0);
    }
}
