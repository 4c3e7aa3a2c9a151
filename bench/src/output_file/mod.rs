//! The rules for what a command may write over.

mod signature;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use surefoot_scene::import::referenced_files;
use surefoot_scene::{Error, Scene, limits, write_file};

pub use signature::FileFormat;

/// Only this much of an old file is read, so a larger one counts as edited. It leaves room for
/// the largest scene with CRLF line endings.
const MAX_VERIFIED_SIZE: u64 = 2 * limits::FILE_SIZE as u64;

/// A file that a command was told to write.
#[derive(Clone, Copy, Debug)]
pub struct OutputFile<'a> {
    /// Where it goes.
    pub path: &'a Path,
    /// What it will hold.
    pub format: FileFormat,
    /// Whether to replace a file that was edited, or that something else wrote.
    pub force: bool,
}

impl OutputFile<'_> {
    /// Refuses to replace the scene or level `input`, or any file that it reads or names. `force`
    /// makes no difference.
    pub fn check_against_input(&self, input: &Path) -> Result<(), Error> {
        if !self.path.is_file() {
            return Ok(());
        }
        let input_name = input.display();
        let what = if self.is(input) {
            format!("the input {input_name}")
        } else if referenced_files(input).iter().any(|file| self.is(file)) {
            format!("a file that {input_name} uses")
        } else {
            return Ok(());
        };
        Err(self.error(format!(
            "the output would replace {what}, which --force does not allow; give -o another name"
        )))
    }

    /// Refuses to replace a file unless it is empty, or still as [`write`](Self::write) left it.
    pub fn check_replaceable(&self) -> Result<(), Error> {
        if self.force || self.is_stdout() || !self.path.is_file() {
            return Ok(());
        }
        let mut old = Vec::new();
        let read =
            File::open(self.path).and_then(|it| it.take(MAX_VERIFIED_SIZE).read_to_end(&mut old));
        let cause = match read {
            Ok(0) => return Ok(()),
            Ok(_) if self.format.verify(old) => return Ok(()),
            Ok(_) => "this file was edited, or has no checksum from surefoot".to_owned(),
            Err(error) => format!("cannot read the file to see whether it was edited: {error}"),
        };
        Err(self.error(format!("{cause}; choose another name, or replace it with --force")))
    }

    /// Whether this is the regular file `other`, under any name or link.
    pub fn is(&self, other: &Path) -> bool {
        // The comparison opens both, and opening a pipe can block.
        [self.path, other].iter().all(|path| fs::metadata(path).is_ok_and(|it| it.is_file()))
            && same_file::is_same_file(self.path, other).unwrap_or(false)
    }

    /// Whether this is standard output, which then must get nothing else.
    pub fn is_stdout(&self) -> bool {
        self.path == Path::new("/dev/stdout")
    }

    /// Signs `content` and writes it, whole or not at all, if the old file is replaceable.
    pub fn write(&self, content: Vec<u8>) -> Result<(), Error> {
        let bytes = self.format.sign(content);
        if self.format == FileFormat::Scene && bytes.len() > limits::FILE_SIZE {
            let limit = limits::FILE_SIZE >> 20;
            return Err(self.error(format!("the scene is larger than the limit of {limit} MiB")));
        }
        self.check_replaceable()?;
        if !self.is_stdout() {
            return write_file(self.path, &bytes);
        }
        // The shell may have sent it to a file, which has to be written to and not replaced.
        match io::stdout().write_all(&bytes) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(self.error(format!("cannot write the file: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// [`write`](Self::write), for a scene.
    pub fn write_scene(&self, scene: &Scene) -> Result<(), Error> {
        self.write(scene.to_toml().into_bytes())
    }

    fn error(&self, cause: String) -> Error {
        Error::new(cause).in_file(self.path)
    }
}
