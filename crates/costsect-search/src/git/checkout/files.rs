//! Careful work on the files of a checkout.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// For `map_err`, as in `cannot("write", path)`.
pub fn cannot(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::unfinished(format!("cannot {action} {}: {error}", path.display()))
}

pub fn temporary_folder() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(cannot("make a folder in", &std::env::temp_dir()))
}

/// Like `join`, but an empty `path` adds no slash.
pub fn under(top: &Path, path: &Path) -> PathBuf {
    top.components().chain(path.components()).collect()
}

/// A link counts, whatever it points to.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn is_absent_or_empty(path: &Path) -> bool {
    !exists(path) || path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}

/// A commit may have a link where another has a folder, which must not lead us out of `top`.
pub fn has_link_on_the_way(top: &Path, path: &Path) -> bool {
    path.ancestors().skip(1).any(|step| step != "" && top.join(step).is_symlink())
}

/// Removes whatever is at `path`, if anything is. No link is followed.
pub fn remove(path: &Path) -> Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    match if metadata.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(cannot("remove", path)(error)),
        _ => Ok(()),
    }
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(cannot("make the folder", path))
}

/// Removes all but `.git`, by which a checkout is still known for ours if this is cut short.
pub fn empty_checkout(top: &Path) -> Result<()> {
    let entries = top.read_dir().map_err(cannot("read", top))?.flatten();
    entries.filter(|entry| entry.file_name() != ".git").try_for_each(|entry| remove(&entry.path()))
}
