//! Moving a checkout for a person who tests each commit by hand.

use std::path::{Path, PathBuf};

use crate::error::{CliError, Result};
use crate::git::commits::Commits;

/// Checks out `commit`, and gives the folder in which to test it, unless nothing is checked out.
pub fn move_to(
    _id: &str,
    _directory: &Path,
    _commits: &Commits,
    _commit: &str,
) -> Result<Option<PathBuf>> {
    Err(CliError::unfinished("checking out step by step is not written yet"))
}

/// Puts the checkout back where the search found it, and removes the search's worktrees.
pub fn put_back(_id: &str, _directory: &Path, _commits: &Commits) -> Result<()> {
    Err(CliError::unfinished("checking out step by step is not written yet"))
}
