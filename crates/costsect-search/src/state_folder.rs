//! Where searches are kept, and what they are called.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use crate::error::{Error, Result};

/// Where the journal of a new search goes.
pub fn new_journal(id: &str) -> Result<PathBuf> {
    Ok(made(&folder()?)?.join(format!("{id}.jsonl")))
}

/// Where a search makes its worktree: in the state folder, or failing that beside its journal.
pub fn new_worktree(id: &str, journal: Option<&Path>) -> Result<PathBuf> {
    let beside = || Some(std::path::absolute(journal?).ok()?.parent()?.into());
    let folder = made(&folder()?).or_else(|failure| beside().ok_or(failure))?;
    Ok(folder.join(format!("{id}.worktree")))
}

/// The journals in the state folder, oldest first.
pub fn journals() -> Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder()?).into_iter().flatten().flatten().map(|file| file.path());
    let mut journals: Vec<_> =
        files.filter(|it| it.extension() == Some("jsonl".as_ref())).collect();
    journals.sort();
    Ok(journals)
}

/// `$XDG_STATE_HOME/costsect`, which may not exist yet.
pub fn folder() -> Result<PathBuf> {
    let state = Xdg::new().ok().and_then(|folders| folders.state_dir());
    let state =
        state.ok_or_else(|| Error::unfinished("there is no home folder: set XDG_STATE_HOME"));
    Ok(state?.join("costsect"))
}

/// Makes `folder` if need be. It is private, as logs can hold secrets.
pub fn made(folder: &Path) -> Result<PathBuf> {
    match DirBuilder::new().recursive(true).mode(0o700).create(folder) {
        Ok(()) => Ok(folder.into()),
        Err(error) => Err(Error::unfinished(format!(
            "cannot make {}: {error}: set XDG_STATE_HOME",
            folder.display()
        ))),
    }
}
