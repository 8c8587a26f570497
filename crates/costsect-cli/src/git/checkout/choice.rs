//! Checking, before a search starts, that it can use the checkout which the user names.

use std::path::Path;

use super::{loan, worktree};
use crate::error::{CliError, Result};
use crate::git::command::Git;
use crate::git::commits::{Checkout, Commits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Edits are dropped after each probe, so there must be none to begin with.
    Probes,
    /// Edits are carried along.
    Steps,
}

pub fn in_place(commits: &Commits, purpose: Use) -> Result<Checkout> {
    let bare = || CliError::input("a bare repository has no checkout: drop --in-place");
    borrow(&Git::of(commits), commits.top.as_ref().ok_or_else(bare)?, purpose)
}

pub fn worktree(commits: &Commits, path: &Path, purpose: Use) -> Result<Checkout> {
    let refuse = |cause: &str| CliError::input(format!("--worktree: {} {cause}", path.display()));
    let path = path.canonicalize().or_else(|_| std::path::absolute(path));
    let path = path.map_err(|error| refuse(&format!("cannot be used: {error}")))?;
    if !path.exists() || path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Ok(Checkout::Own { path });
    }
    if !Git::of(commits).has_worktree(&path) {
        return Err(refuse(
            "is neither empty nor a worktree of this repository: name a new folder",
        ));
    }
    if worktree::owner(&path)?.is_some() {
        return Err(refuse(
            "belongs to an unfinished search: resume that, or remove it with git worktree remove --force",
        ));
    }
    borrow(&Git::within(&path), &path, purpose)
}

/// Adds a file of `--copy`, as it is named from the current folder.
pub fn add_copy(commits: &mut Commits, file: &Path) -> Result<()> {
    let refuse = |cause: &str| CliError::input(format!("--copy: {} {cause}", file.display()));
    let found = super::scripts::locate(Path::new("."), file).filter(|path| path.is_file());
    let found = found.ok_or_else(|| refuse("is not a file: name each file by itself"))?;
    let inside = commits.top.as_ref().and_then(|top| found.strip_prefix(top).ok());
    let inside = inside.filter(|path| !path.starts_with(".git")).ok_or_else(|| {
        refuse("is not in your checkout, so it has no place in a worktree: use its full path in the test")
    })?;
    if !commits.contents.copies.iter().any(|known| known == inside) {
        commits.contents.copies.push(inside.into());
    }
    Ok(())
}

fn borrow(git: &Git, path: &Path, purpose: Use) -> Result<Checkout> {
    if purpose == Use::Probes {
        loan::check_clean(git, path)?;
    }
    Ok(Checkout::Borrowed { path: path.into() })
}
