//! Values behind generational handles.

use crate::api::validate;
use crate::{Error, limits};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<T> {
    /// Counts from 1, so that no handle is all zeros.
    pub generation: u32,
    pub value: Option<T>,
}

#[derive(Debug)]
pub(crate) struct Arena<T> {
    pub entries: Vec<Entry<T>>,
    /// Empty entries that can be given out, last first.
    pub free: Vec<u32>,
    /// Entries emptied since `recycle`. Players name their support by index alone, so an
    /// obstacle's index waits here until a tick has made them forget it.
    pub retired: Vec<u32>,
}
clone_in_place!(Arena<T>: entries, free, retired);

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), free: Vec::new(), retired: Vec::new() }
    }
}

impl<T> Arena<T> {
    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len() - self.retired.len()
    }

    /// The index that the next `insert` uses, unless the arena is full of `name`.
    pub fn vacancy(&self, name: &'static str) -> Result<u32, Error> {
        let index = self.free.last().map_or(self.entries.len(), |&index| index as usize);
        validate::count(name, index + 1, 0, limits::COUNT).map(|()| index as u32)
    }

    /// Returns the generation.
    pub fn insert(&mut self, value: T) -> u32 {
        if let Some(index) = self.free.pop() {
            let entry = &mut self.entries[index as usize];
            *entry = Entry { generation: entry.generation % u32::MAX + 1, value: Some(value) };
            entry.generation
        } else {
            self.entries.push(Entry { generation: 1, value: Some(value) });
            1
        }
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        let value = self.entries[index].value.take()?;
        self.retired.push(index as u32);
        Some(value)
    }

    pub fn recycle(&mut self) {
        self.free.append(&mut self.retired);
    }

    #[inline]
    pub fn get(&self, index: usize, generation: u32) -> Option<&T> {
        self.entries.get(index).filter(|entry| entry.generation == generation)?.value.as_ref()
    }

    /// The generation of what is at `index`, if anything is.
    #[inline]
    pub fn generation(&self, index: usize) -> Option<u32> {
        self.entries.get(index).filter(|entry| entry.value.is_some()).map(|entry| entry.generation)
    }

    /// Index, generation and value, by index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u32, &T)> {
        let entries = self.entries.iter().enumerate();
        entries.filter_map(|(index, entry)| Some((index, entry.generation, entry.value.as_ref()?)))
    }
}

impl<T> std::ops::Index<usize> for Arena<T> {
    type Output = T;
    #[inline]
    fn index(&self, index: usize) -> &T {
        self.entries[index].value.as_ref().expect("the index of a live entry")
    }
}

impl<T> std::ops::IndexMut<usize> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.entries[index].value.as_mut().expect("the index of a live entry")
    }
}
