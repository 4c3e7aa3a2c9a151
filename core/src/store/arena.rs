//! Values behind generational handles.

use std::marker::PhantomData;

use super::{List, SharedList};
use crate::api::validate;
use crate::{Error, limits};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<T> {
    /// Counts from 1, so that no handle is all zeros.
    pub generation: u32,
    pub value: Option<T>,
}

#[derive(Debug)]
pub(crate) struct Arena<T, E = Vec<Entry<T>>, F = Vec<u32>> {
    pub entries: E,
    /// Empty entries that can be given out, last first.
    pub free: F,
    /// Entries emptied since `recycle`. Players name their support by index alone, so an
    /// obstacle's index waits here until a tick has made them forget it.
    pub retired: F,
    values: PhantomData<T>,
}
clone_in_place!(Arena<T, E, F>: entries, free, retired, values);

/// An arena whose copies share all that they have not changed.
pub(crate) type SharedArena<T> = Arena<T, SharedList<Entry<T>>, SharedList<u32>>;

impl<T, E: Default, F: Default> Default for Arena<T, E, F> {
    fn default() -> Self {
        Self::from_lists(E::default(), F::default(), F::default())
    }
}

impl<T, E, F> Arena<T, E, F> {
    pub fn from_lists(entries: E, free: F, retired: F) -> Self {
        Self { entries, free, retired, values: PhantomData }
    }
}

impl<T: Clone> Arena<T> {
    pub fn into_shared(self) -> SharedArena<T> {
        let [free, retired] = [self.free, self.retired].map(SharedList::from_iter);
        Arena::from_lists(SharedList::from_iter(self.entries), free, retired)
    }
}

impl<T, E: List<Entry<T>>, F: List<u32>> Arena<T, E, F> {
    pub fn len(&self) -> usize {
        self.entries.length() - self.free.length() - self.retired.length()
    }

    /// The index that the next `insert` uses, unless the arena is full of `name`.
    pub fn vacancy(&self, name: &'static str) -> Result<u32, Error> {
        let last_free = self.free.length().checked_sub(1).and_then(|last| self.free.at(last));
        let index = last_free.map_or(self.entries.length(), |&index| index as usize);
        validate::count(name, index + 1, 0, limits::COUNT).map(|()| index as u32)
    }

    /// Returns the generation.
    pub fn insert(&mut self, value: T) -> u32 {
        if let Some(index) = self.free.take_last() {
            let entry = self.entries.at_mut(index as usize);
            *entry = Entry { generation: entry.generation % u32::MAX + 1, value: Some(value) };
            entry.generation
        } else {
            self.entries.add_last(Entry { generation: 1, value: Some(value) });
            1
        }
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        let value = self.entries.at_mut(index).value.take()?;
        self.retired.add_last(index as u32);
        Some(value)
    }

    pub fn recycle(&mut self) {
        self.retired.items().for_each(|&index| self.free.add_last(index));
        while self.retired.take_last().is_some() {}
    }

    #[inline]
    pub fn get(&self, index: usize, generation: u32) -> Option<&T> {
        self.entries.at(index).filter(|entry| entry.generation == generation)?.value.as_ref()
    }

    /// What is at `index`, if anything is.
    #[inline]
    pub fn value(&self, index: usize) -> Option<&T> {
        self.entries.at(index)?.value.as_ref()
    }

    /// The generation of what is at `index`, if anything is.
    #[inline]
    pub fn generation(&self, index: usize) -> Option<u32> {
        self.entries.at(index).filter(|entry| entry.value.is_some()).map(|entry| entry.generation)
    }

    /// Index, generation and value, by index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u32, &T)> {
        let entries = self.entries.items().enumerate();
        entries.filter_map(|(index, entry)| Some((index, entry.generation, entry.value.as_ref()?)))
    }
}

impl<T, E: List<Entry<T>>, F: List<u32>> std::ops::Index<usize> for Arena<T, E, F> {
    type Output = T;
    #[inline]
    fn index(&self, index: usize) -> &T {
        self.value(index).expect("the index of a live entry")
    }
}

impl<T, E: List<Entry<T>>, F: List<u32>> std::ops::IndexMut<usize> for Arena<T, E, F> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.entries.at_mut(index).value.as_mut().expect("the index of a live entry")
    }
}
