//! The files that a level is made of.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::Error;
use crate::file::folder;
use crate::read::text;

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
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let text = text::read(path).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.to_owned(), text: text::normalise(text) })
    }

    /// The file that `owner` refers to as `name`; `kind` says what it should be.
    pub fn beside(owner: &Path, name: &str, kind: &str) -> Result<Self> {
        Self::read(&resolve(owner, name))
            .map_err(|error| Error::new(format_args!("its {kind} {error}")).in_file(owner))
    }

    pub fn is_xml(&self) -> bool {
        self.text.trim_start().starts_with('<')
    }

    pub fn header(&self) -> Result<Header> {
        self.json()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|error| {
            Error::new(error.to_string()).on_line(error.line()).in_file(&self.path)
        })
    }
}
