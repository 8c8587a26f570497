//! The search that a command acts on when no journal is named.
//!
//! The state folder has a link to its journal for each checkout or folder in which a search was
//! started. Those that go step by step are kept apart, so that a quick `run` cannot replace one.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use costsect_search::state_folder as state;

use crate::error::{CliError, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Steps,
    Run,
}

pub fn directory() -> Result<PathBuf> {
    std::env::current_dir()
        .map_err(|error| CliError::input(format!("cannot tell the current folder: {error}")))
}

/// The journal of the search that was started in `directory` or above it, within one checkout.
pub fn find(directory: &Path) -> Option<PathBuf> {
    let of_mode = |mode| homes(directory).find_map(|folder| at(folder, mode));
    of_mode(Mode::Steps).or_else(|| of_mode(Mode::Run))
}

/// `directory` and the folders above it, within one checkout.
pub fn homes(directory: &Path) -> impl Iterator<Item = &Path> {
    let is_top = |folder: &Path| folder.join(".git").exists();
    let depth = directory.ancestors().position(is_top).map_or(usize::MAX, |top| top + 1);
    directory.ancestors().take(depth)
}

/// Where a search that was started in this folder is kept until it has both its ends.
pub fn pending_file(folder: &Path) -> Result<PathBuf> {
    Ok(link(folder, Mode::Steps)?.with_extension("pending"))
}

/// The journal of the search that was started in exactly this folder.
pub fn at(folder: &Path, mode: Mode) -> Option<PathBuf> {
    fs::read_link(link(folder, mode).ok()?).ok()
}

pub fn set(folder: &Path, mode: Mode, journal: &Path) -> Result<()> {
    let link = link(folder, mode)?;
    state::made(link.parent().unwrap_or(&link))?;
    let draft = link.with_added_extension(std::process::id().to_string());
    symlink(journal, &draft)
        .and_then(|()| fs::rename(&draft, &link))
        .map_err(|error| CliError::unfinished(format!("cannot write {}: {error}", link.display())))
}

/// Forgets `journal`, if it is the search of this folder.
pub fn clear(folder: &Path, journal: &Path) {
    for mode in [Mode::Steps, Mode::Run] {
        if at(folder, mode).is_some_and(|linked| is_same(&linked, journal)) {
            let _ = link(folder, mode).map(fs::remove_file);
        }
    }
}

/// Whether two paths lead to one journal.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Named by a hash of the folder.
fn link(folder: &Path, mode: Mode) -> Result<PathBuf> {
    let hash = costsect_search::fnv(folder.as_os_str().as_bytes().iter().copied());
    let mode = if mode == Mode::Steps { "steps" } else { "run" };
    Ok(state::folder()?.join("current").join(format!("{hash:016x}.{mode}")))
}
