//! From a file as people save it to text that TOML accepts.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, limits};

pub(crate) fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes <= limits::FILE_SIZE as u64 {
        return Ok(());
    }
    let limit = limits::FILE_SIZE >> 20;
    Err(Error::new(format_args!("it is larger than the limit of {limit} MiB for a file")))
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    Error::new(format_args!("cannot read the file: {error}"))
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let file = File::open(path).map_err(unreadable)?;
    check_size(file.metadata().map_err(unreadable)?.len())?;
    // A pipe or a device has no length, and may have no end.
    let mut bytes = Vec::new();
    file.take(limits::FILE_SIZE as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub(super) fn read(path: &Path) -> Result<String, Error> {
    // A byte-order mark selects UTF-16. All that a run reads of a scene is ASCII, so it still runs
    // from a legacy code page.
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path)?).0.into_owned())
}

/// Drops byte-order marks, and ends every line with `\n`.
pub(crate) fn normalise(text: String) -> String {
    if !text.contains(['\r', '\u{FEFF}']) {
        return text;
    }
    text.replace('\u{FEFF}', "").replace("\r\n", "\n").replace('\r', "\n")
}

/// [`normalise`], with no-break spaces made plain too. A string that needs one escapes it.
pub(super) fn normalise_scene(text: String) -> String {
    normalise(if text.contains('\u{A0}') { text.replace('\u{A0}', " ") } else { text })
}
