//! Reads words, and the small values made of them, from bytes that may be anything.

use crate::store::{Arena, Entry, Key};
use crate::{Error, Vec2, limits};

pub(super) type Result<T> = std::result::Result<T, Error>;

pub(super) fn ensure(holds: bool, complaint: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::DamagedSnapshot(complaint)) }
}

pub(super) struct Reader<'a> {
    pub rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let (bytes, rest) =
            self.rest.split_at_checked(count).ok_or(Error::DamagedSnapshot("it ends early"))?;
        self.rest = rest;
        Ok(bytes)
    }

    pub fn word(&mut self) -> Result<u32> {
        Ok(self.bytes(4)?.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
    }

    pub fn long(&mut self) -> Result<u64> {
        Ok(u64::from(self.word()?) | u64::from(self.word()?) << 32)
    }

    pub fn number(&mut self) -> Result<f32> {
        self.word().map(f32::from_bits)
    }

    pub fn vector(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.number()?, self.number()?))
    }

    pub fn key(&mut self) -> Result<Key> {
        super::words::to_key(self.word()?)
    }

    pub fn choice<T: Copy>(&mut self, among: &[T]) -> Result<T> {
        among
            .get(self.word()? as usize)
            .copied()
            .ok_or(Error::DamagedSnapshot("a choice is unknown"))
    }

    pub fn truth(&mut self) -> Result<bool> {
        self.choice(&[false, true])
    }

    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.truth()?.then(|| read(self)).transpose()
    }

    /// Memory grows with what has really been read, never with what a count claims.
    pub fn list<T>(
        &mut self,
        mut read: impl FnMut(&mut Self, usize) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..self.word()? as usize).map(|index| read(self, index)).collect()
    }

    pub fn arena<T>(
        &mut self,
        mut read: impl FnMut(&mut Self, usize) -> Result<T>,
    ) -> Result<Arena<T>> {
        let entries = self.list(|reader, index| {
            let generation = reader.word()?;
            ensure(index < limits::COUNT && generation != 0, "a handle is impossible")?;
            Ok(Entry { generation, value: reader.option(|reader| read(reader, index))? })
        })?;
        let (free, retired) =
            (self.list(|reader, _| reader.word())?, self.list(|reader, _| reader.word())?);

        let mut listed: Vec<_> = free.iter().chain(&retired).map(|&index| index as usize).collect();
        listed.sort_unstable();
        let empty = (0..entries.len()).filter(|&index| entries[index].value.is_none());
        ensure(listed.into_iter().eq(empty), "a list of free handles is wrong")?;
        Ok(Arena { entries, free, retired })
    }
}
