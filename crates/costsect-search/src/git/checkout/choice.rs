//! Checking, before a search starts, that it can use the checkout which the user names.

use std::path::Path;

use super::managed::Use;
use super::record::Record;
use super::repository::Repository;
use super::{files, lock, recovery, scripts, submodules, user_files, worktree};
use crate::error::{Error, Result};
use crate::git::command::Git;
use crate::hint::CheckoutHint;
use crate::statement::commits::{Checkout, Commits};

/// The user's own checkout, if it can be borrowed.
pub fn in_place(commits: &Commits, purpose: Use) -> Result<Checkout> {
    let bare = || Error::input("a bare repository has no checkout").hint(CheckoutHint::NewWorktree);
    borrow(commits, commits.top.as_ref().ok_or_else(bare)?, purpose)
}

/// A new worktree at `path`, or the user's worktree there if it can be borrowed.
pub fn worktree(commits: &Commits, path: &Path, purpose: Use) -> Result<Checkout> {
    let refuse = |cause: &str| Error::input(format!("{} {cause}", path.display()));
    let path = path.canonicalize().or_else(|_| std::path::absolute(path));
    let path = path.map_err(|error| refuse(&format!("cannot be used: {error}")))?;
    if files::is_absent_or_empty(&path) {
        return Ok(Checkout::Own { path });
    }
    if !Git::of(commits).has_worktree(&path) {
        return Err(refuse(
            "is neither empty nor a worktree of this repository: name a new folder",
        ));
    }
    if worktree::owner(&path).is_some() {
        return Err(
            refuse("belongs to an unfinished search").hint(CheckoutHint::ResumeOrRemoveWorktree)
        );
    }
    borrow(commits, &path, purpose)
}

/// Adds a file to copy into each worktree, as it is named from the current folder.
pub fn add_copy(commits: &mut Commits, file: &Path) -> Result<()> {
    let refuse = |cause: &str| Error::input(format!("{} {cause}", file.display()));
    let found = scripts::locate(Path::new("."), file).filter(|path| path.is_file());
    let found = found.ok_or_else(|| refuse("is not a file: name each file by itself"))?;
    let inside = scripts::inside(commits, &found).ok_or_else(|| {
        refuse("is not in your checkout, so it has no place in a worktree: use its full path in the test")
    })?;
    if !commits.contents.copies.iter().any(|known| known == inside) {
        commits.contents.copies.push(inside.into());
    }
    Ok(())
}

fn borrow(commits: &Commits, path: &Path, purpose: Use) -> Result<Checkout> {
    let root = Repository::of(commits, path)?;
    let _lock = lock::lock(&root.git_dir, path, None)?;
    let record = Record::load(&root)?;
    recovery::check_free(&root, &record, purpose == Use::Steps)?;
    if root.git.resolve("HEAD")?.is_none() {
        return Err(Error::input(format!(
            "{} is on a branch with no commit yet: check out another",
            path.display()
        ))
        .hint(CheckoutHint::NewWorktree));
    }
    // What another search has left is put right first, and the checkout is looked at then.
    if purpose == Use::Probes && record.entries.is_empty() {
        user_files::check_clean(&root)?;
        if !commits.contents.no_submodules {
            submodules::survey(&root)?.0.iter().try_for_each(user_files::check_clean)?;
        }
    }
    Ok(Checkout::Borrowed { path: path.into() })
}
