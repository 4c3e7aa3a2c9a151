//! Decodes the tile ids of a layer or chunk.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use surefoot::limits;

use super::document::Data;

/// Exactly `width` × `height` global tile ids, flags included, or why not.
pub fn gids(data: Data, compression: &str, width: u32, height: u32) -> Result<Vec<u32>, String> {
    let count = u64::from(width) * u64::from(height);
    if count > limits::TILES as u64 {
        return Err(format!("{width} × {height} tiles is more than {}", limits::TILES));
    }
    let gids = match data {
        Data::Gids(gids) => gids,
        Data::Base64(mut text) => {
            text.retain(|c| !c.is_whitespace());
            let packed = STANDARD_NO_PAD
                .decode(text.trim_end_matches('='))
                .map_err(|error| format!("its data is not base64: {error}"))?;
            // One id too many is enough to tell that there are too many.
            let bytes = unpack(&packed, compression, (count + 1) * 4)
                .map_err(|error| format!("its {compression} data cannot be unpacked: {error}"))?;
            bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect()
        }
    };
    match gids.len() as u64 {
        found if found < count => Err(format!("it has {found} of its {width} × {height} tiles")),
        found if found > count => Err(format!("it has more than its {width} × {height} tiles")),
        _ => Ok(gids),
    }
}

fn unpack(packed: &[u8], compression: &str, limit: u64) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(MultiGzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        _ => {
            return Err(io::Error::other("the compression is not zlib, gzip or zstd"));
        }
    };
    let mut bytes = Vec::new();
    reader.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
