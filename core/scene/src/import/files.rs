//! Where a level's files come from: the disk, or the host.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::Error;
use crate::read::text;

/// Gives an import the files that it asks for, from memory, an archive or anywhere else.
///
/// Any `FnMut(&Path) -> io::Result<Vec<u8>>` is one. A path is that of the level, joined with the
/// name that the level gives, and with each `.` and `..` resolved: `maps/../art/a.tsx` is asked
/// for as `art/a.tsx`.
pub trait Files {
    /// The bytes of a file.
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names of the files in a folder; by default none. An import needs them only to find a
    /// Tiled project that [`Options::project`](super::Options::project) does not name, and for a
    /// Tiled world that gives its maps by a pattern.
    fn list(&mut self, folder: &Path) -> Vec<String> {
        let _ = folder;
        Vec::new()
    }
}

impl<F: FnMut(&Path) -> io::Result<Vec<u8>>> Files for F {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// Files in memory, by their paths.
impl Files for BTreeMap<PathBuf, Vec<u8>> {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.get(path).or_else(|| {
            self.iter().find_map(|(name, bytes)| (clean(name) == path).then_some(bytes))
        });
        let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not among those given");
        found.cloned().ok_or_else(missing)
    }

    fn list(&mut self, folder: &Path) -> Vec<String> {
        let inside = self.keys().filter(|path| clean(path).parent() == Some(folder));
        inside.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }
}

pub enum Storage<'a> {
    Disk,
    Host(&'a mut dyn Files),
}

impl Storage<'_> {
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let Self::Host(files) = self else { return text::read_bytes(path) };
        let bytes = files.read(&clean(path)).map_err(text::unreadable)?;
        text::check_size(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// In order of name.
    pub fn list(&mut self, folder: &Path) -> Vec<String> {
        let mut names = match self {
            Self::Host(files) => files.list(&clean(folder)),
            Self::Disk => {
                let entries = Path::new(".").join(folder).read_dir().into_iter().flatten();
                entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
            }
        };
        names.sort();
        names
    }
}

/// `path` without `.`, and with `..` only at its start.
fn clean(path: &Path) -> PathBuf {
    let mut cleaned = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if cleaned.file_name().is_some() => drop(cleaned.pop()),
            _ => cleaned.push(part),
        }
    }
    cleaned
}
