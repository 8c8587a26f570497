//! Careful work on the files of a checkout.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// What the file system says of a file, which changes whenever the file is written or replaced.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Stamp> {
        let file = path.symlink_metadata().ok()?;
        Some(Stamp {
            inode: file.ino(),
            size: file.len(),
            changed: (file.ctime(), file.ctime_nsec()),
        })
    }
}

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

/// `path` without links or `..`, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let resolve =
        |known: &Path| Some(under(&known.canonicalize().ok()?, path.strip_prefix(known).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.into())
}

/// The path that is all of a file of git's, after `prefix`. It may be relative to that file.
pub fn read_pointer(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = fs::read(file).ok()?;
    let path = OsStr::from_bytes(text.strip_prefix(prefix.as_bytes())?.trim_ascii_end());
    file.parent()?.join(path).canonicalize().ok()
}

/// The git folder that all worktrees of a repository share.
pub fn common_dir(git_dir: &Path) -> PathBuf {
    read_pointer(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.into())
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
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
