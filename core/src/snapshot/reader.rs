//! Reads words, and the small values made of them, from bytes that may be anything.

use crate::store::{Arena, Entry, Key};
use crate::{Error, ObstacleId, Rect, Side, Surface, Vec2, limits};

pub(super) type Result<T> = std::result::Result<T, Error>;

pub(super) fn ensure(holds: bool, complaint: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::DamagedSnapshot(complaint)) }
}

/// Reads all of `bytes`. A value that the public API would refuse counts as damage here.
pub(super) fn whole<T>(
    bytes: &[u8],
    format: u32,
    read: impl FnOnce(&mut Reader) -> Result<T>,
) -> Result<T> {
    let mut reader = Reader { rest: bytes, format };
    let value = read(&mut reader).map_err(|error| match error {
        Error::Polygon(_) => Error::DamagedSnapshot("a polygon is not convex"),
        Error::OutOfRange { .. } => Error::DamagedSnapshot("a number is out of range"),
        _ => error,
    })?;
    ensure(reader.rest.is_empty(), "there is more after its end")?;
    Ok(value)
}

pub(super) struct Reader<'a> {
    pub rest: &'a [u8],
    pub format: u32,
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

    pub fn points(&mut self) -> Result<Vec<Vec2>> {
        self.list(|reader, _| reader.vector())
    }

    pub fn rect(&mut self) -> Result<Rect> {
        Ok(Rect::new(self.number()?, self.number()?, self.number()?, self.number()?))
    }

    pub fn surface(&mut self) -> Result<Surface> {
        let sides =
            [None, Some(Side::Top), Some(Side::Bottom), Some(Side::Left), Some(Side::Right)];
        let (side, layers) =
            (self.choice(&sides[..if self.format >= 2 { 5 } else { 2 }])?, self.word()?);
        let (one_way, face) = (side.is_some(), side.unwrap_or(Side::Top));
        let (conveyor, grip) = (self.number()?, self.number()?);
        let bounce = if self.format >= 2 { self.number()? } else { 0.0 };
        Ok(Surface { one_way, face, layers, conveyor, grip, bounce })
    }

    /// Reads the generation that goes with a key.
    pub fn handle_of(&mut self, key: Key) -> Result<Option<ObstacleId>> {
        let generation = self.word()?;
        ensure(key.is_none() == (generation == 0), "a handle is impossible")?;
        Ok(key.is_some().then_some(ObstacleId { key, generation }))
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
        Ok(Arena::from_lists(entries, free, retired))
    }
}
