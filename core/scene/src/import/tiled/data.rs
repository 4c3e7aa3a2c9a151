//! Decodes the tile ids of a layer or chunk.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::document::{Chunk, Data};
use crate::Error;
use crate::import::source::Result;

/// Packed data is read this many ids at a time, so that it is never in memory whole.
const BLOCK: usize = 1 << 14;

/// Gives `fill` the column, row, length and global id, flags included, of each run of equal ids
/// in a row of `chunk`. Fails unless it has just as many ids as cells.
pub fn runs(
    Chunk { x, y, width, height, data }: Chunk,
    compression: &str,
    mut fill: impl FnMut(i32, i32, u32, u32) -> Result<()>,
) -> Result<()> {
    let (count, mut found) = (u64::from(width) * u64::from(height), 0);
    let mut add = |mut gids: &[u32]| {
        if found + gids.len() as u64 > count {
            return Err(Error::new(format!("it has more than its {width} × {height} tiles")));
        }
        while !gids.is_empty() {
            let (mut column, row) = (found % u64::from(width), found / u64::from(width));
            let (line, rest) = gids.split_at(gids.len().min((u64::from(width) - column) as usize));
            for run in line.chunk_by(|a, b| a == b) {
                let left = x.saturating_add_unsigned(column as u32);
                fill(left, y.saturating_add_unsigned(row as u32), run.len() as u32, run[0])?;
                column += run.len() as u64;
            }
            (found, gids) = (found + line.len() as u64, rest);
        }
        Ok(())
    };
    match data {
        Data::Gids(gids) => add(&gids)?,
        Data::Base64(text) => unpack(text, compression, add)?,
    }
    if found < count {
        return Err(Error::new(format!("it has {found} of its {width} × {height} tiles")));
    }
    Ok(())
}

fn unpack(
    mut text: String,
    compression: &str,
    mut add: impl FnMut(&[u32]) -> Result<()>,
) -> Result<()> {
    text.retain(|c| !c.is_whitespace());
    let packed = STANDARD_NO_PAD
        .decode(text.trim_end_matches('='))
        .map_err(|error| Error::new(format!("its data is not base64: {error}")))?;
    let damaged = |error| Error::new(format!("its {compression} data cannot be unpacked: {error}"));
    let mut reader = decoder(&packed, compression).map_err(damaged)?;
    let (mut bytes, mut gids) = (Vec::new(), Vec::new());
    while (&mut reader).take(4 * BLOCK as u64).read_to_end(&mut bytes).map_err(damaged)? > 0 {
        gids.extend(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)));
        add(&gids)?;
        bytes.clear();
        gids.clear();
    }
    Ok(())
}

fn decoder<'a>(packed: &'a [u8], compression: &str) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(MultiGzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        _ => return Err(io::Error::other("the compression is not zlib, gzip or zstd")),
    })
}
