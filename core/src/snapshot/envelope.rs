//! What surrounds the bytes of one thing's state: a word that says what they are, and a hash.

use super::encode::Encode;
use super::reader::{self, Reader, Result, ensure};
use super::{FORMAT, hash};
use crate::api::validate::Validator;
use crate::{Config, Error};

/// The first three bytes. The fourth is the format.
pub(super) type Magic = [u8; 3];

/// No state is longer.
const MOST_BYTES: usize = 160;

/// The format that brought in states.
const FIRST_FORMAT: u32 = 2;

pub(super) fn seal(magic: Magic, write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(MOST_BYTES);
    bytes.extend(magic);
    bytes.push(FORMAT as u8);
    write(&mut bytes);
    (hash::of_words(&bytes) as u32).encode(&mut bytes);
    debug_assert!(bytes.len() <= MOST_BYTES);
    bytes
}

/// `read` is given the checks that a value of any world passes.
pub(super) fn open<T>(
    magic: Magic,
    bytes: &[u8],
    read: impl FnOnce(&mut Reader, Validator) -> Result<T>,
) -> Result<T> {
    ensure(bytes.starts_with(&magic), "it does not start as a state of this kind does")?;
    let truncated = Error::DamagedSnapshot("it is truncated");
    let format = u32::from(*bytes.get(magic.len()).ok_or(truncated)?);
    if format > FORMAT {
        return Err(Error::NewerSnapshot(format));
    }
    let (sealed, sum) = bytes.split_last_chunk().ok_or(truncated)?;
    let body = sealed.get(magic.len() + 1..).ok_or(truncated)?;
    let is_whole = bytes.len() <= MOST_BYTES
        && format >= FIRST_FORMAT
        && hash::of_words(sealed) as u32 == u32::from_le_bytes(*sum);
    ensure(is_whole, "it is truncated or altered")?;

    let check = |subpixel_bits| Validator::new(&Config { subpixel_bits, ..Config::default() });
    let any_world = Validator { unit: check(8).unit, range: check(4).range };
    reader::whole(body, format, |reader| read(reader, any_world))
}
