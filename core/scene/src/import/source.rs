//! The files that a level is made of, as text.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::budget::{Budget, Cost};
use super::files::Storage;
use crate::file::folder;
use crate::read::text;
use crate::{Error, limits};

pub type Result<T> = std::result::Result<T, Error>;

/// Puts `error` in `file`, unless it is in another already.
pub fn with_file(error: Error, file: &Path) -> Error {
    if error.file().is_some() { error } else { error.in_file(file) }
}

/// Puts `error` in a layer of the level, unless it is in another file.
pub fn in_layer(error: Error, name: &str) -> Error {
    if error.file().is_some() { error } else { error.under(format_args!("layer `{name}`")) }
}

/// The path of the file that `owner` refers to as `name`.
pub fn resolve(owner: &Path, name: &str) -> PathBuf {
    folder(owner).join(name.replace('\\', "/"))
}

/// What every reader needs: the files, and the count of what has been used.
pub struct Context<'a> {
    pub storage: Storage<'a>,
    pub budget: Budget,
}

impl<'a> Context<'a> {
    pub fn new(storage: Storage<'a>) -> Self {
        Self { storage, budget: Budget::default() }
    }

    pub fn open(&mut self, path: &Path) -> Result<Source> {
        self.budget.spend(Cost::Bytes, 0)?;
        let bytes = self.storage.read(path).map_err(|error| error.in_file(path))?;
        self.budget.spend(Cost::Bytes, bytes.len())?;
        let text = declared_encoding(&bytes).unwrap_or(UTF_8).decode(&bytes).0.into_owned();
        Ok(Source { path: path.to_owned(), text: text::normalise(text) })
    }

    /// The file that `owner` refers to as `name`; `kind` says what it should be.
    pub fn open_beside(&mut self, owner: &Path, name: &str, kind: &str) -> Result<Source> {
        self.open(&resolve(owner, name))
            .map_err(|error| Error::new(format_args!("its {kind} {error}")).in_file(owner))
    }
}

/// The encoding that an XML declaration names. One that can be read as ASCII is not in UTF-16,
/// whatever it says.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes()).map(Encoding::output_encoding)
}

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// The keys that tell one kind of JSON file from another.
#[derive(Deserialize)]
pub struct Header {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub layers: Option<IgnoredAny>,
    pub defs: Option<IgnoredAny>,
    #[serde(rename = "layerInstances")]
    pub layer_instances: Option<IgnoredAny>,
    maps: Option<IgnoredAny>,
    patterns: Option<IgnoredAny>,
    pub folders: Option<IgnoredAny>,
}

impl Header {
    pub fn is_world(&self) -> bool {
        self.kind.as_deref() == Some("world") || self.maps.is_some() || self.patterns.is_some()
    }
}

impl Source {
    pub fn is_xml(&self) -> bool {
        self.text.trim_start().starts_with('<')
    }

    pub fn header(&self) -> Result<Header> {
        self.json()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        self.check_elements()?;
        serde_json::from_str(&self.text).map_err(|error| {
            Error::new(error.to_string()).on_line(error.line()).in_file(&self.path)
        })
    }

    /// An element takes a hundred times more room in memory than it may in the file.
    pub fn check_elements(&self) -> Result<()> {
        let (opening, limit) = (if self.is_xml() { b'<' } else { b'{' }, limits::LEVEL_ELEMENTS);
        if self.text.bytes().filter(|&byte| byte == opening).count() <= limit {
            return Ok(());
        }
        let cause = format!("it has more than the limit of {limit} XML tags or JSON objects");
        Err(Error::new(cause).in_file(&self.path))
    }
}
