//! Writes a file atomically.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub enum Destination {
    Stdout,
    /// A pipe or a device, which must not be replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// Checks that the path can be written, before any slow work.
    pub fn new(path: &Path) -> io::Result<Destination> {
        if ["-", "/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&path) {
            return Ok(Destination::Stdout);
        }
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let file = match fs::metadata(path) {
            found if names_folder || found.as_ref().is_ok_and(fs::Metadata::is_dir) => {
                return Err(io::Error::other("it is a folder"));
            }
            Ok(found) if !found.is_file() => return Ok(Destination::Stream(path.into())),
            Ok(found) if found.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            // A link stays a link.
            Ok(_) => fs::canonicalize(path)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => std::path::absolute(path)?,
            Err(error) => return Err(error),
        };
        temporary_beside(&file)?;
        Ok(Destination::File(file))
    }

    pub fn replaces(&self, other: &Path) -> bool {
        matches!(self, Destination::File(file) if fs::canonicalize(other).is_ok_and(|it| it == *file))
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Destination::Stdout => {
                io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
            }
            Destination::Stream(path) => fs::write(path, bytes),
            Destination::File(path) => {
                let mut draft = temporary_beside(path)?;
                if let Ok(old) = fs::metadata(path) {
                    draft.as_file().set_permissions(old.permissions())?;
                }
                draft.as_file_mut().write_all(bytes)?;
                draft.as_file().sync_all()?;
                draft.persist(path)?;
                Ok(())
            }
        }
    }
}

/// A file beside `path` that is removed unless it is kept, with the permissions of any new file.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new()
        .prefix(".costsect")
        .make_in(folder, |draft| fs::File::create_new(draft))
}
