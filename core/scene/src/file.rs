//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::Error;

/// Writes `bytes` to `path`. An old file there is replaced whole, or else left as it was.
///
/// The file keeps its permissions, and a read-only one is refused. A symbolic link stays, and the
/// file that it points to is written. A pipe or a device is written to directly.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    let path = path.as_ref();
    write(path, bytes)
        .map_err(|error| Error::new(format_args!("cannot write the file: {error}")).in_file(path))
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        // A rename needs only the folder's permission, so it would not stop at this.
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => Some(old.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = link_target(path);
    // `tempfile`'s own files are private to the user. This one gets the usual permissions.
    let mut temporary =
        tempfile::Builder::new().make_in(folder(&target), |name| File::create_new(name))?;
    let file = temporary.as_file_mut();
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    temporary.persist(target)?;
    Ok(())
}

/// Where a chain of symbolic links ends, even if nothing is there yet. `path` has no loop, since
/// reading its metadata would have failed.
fn link_target(path: &Path) -> PathBuf {
    fs::read_link(path).map_or(path.to_owned(), |next| link_target(&folder(path).join(next)))
}

/// The folder that holds `file`. It is empty for a bare name.
pub(crate) fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}
