//! Why a scene was refused, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a scene was refused. It prints as `file:line: key: cause`, less what is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    line: Option<usize>,
    key: String,
    cause: String,
}

impl Error {
    /// An error with no place yet.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, line: None, key: String::new(), cause: cause.to_string() }
    }

    /// The same error, in `file`.
    #[must_use]
    pub fn in_file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    /// The same error, on `line`.
    #[must_use]
    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The same error, inside the table or entry `parent`.
    #[must_use]
    pub fn under(self, parent: impl fmt::Display) -> Self {
        let joint = if self.key.is_empty() || self.key.starts_with('[') { "" } else { "." };
        Self { key: format!("{parent}{joint}{}", self.key), ..self }
    }

    /// The file, if the scene came from one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The path to the value, such as `player[2].position`; empty if no one value is at fault.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        if !self.key.is_empty() {
            write!(f, "{}: ", self.key)?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
