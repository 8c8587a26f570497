//! A worktree that is made for one search, and removed after it.

use std::fs;
use std::path::Path;

use super::changes;
use crate::error::{CliError, Result};
use crate::git::command::Git;

/// The file, among git's own for a worktree, that names the search which made it.
const OWNER: &str = "costsect-search";

/// Makes the worktree of the search `id`, unless an earlier run has left it at `path`.
pub fn open(repository: &Git, path: &Path, id: &str, commit: &str) -> Result<()> {
    let git = Git::within(path);
    if owner(path)?.as_deref() == Some(id) {
        // The journal is locked, so only a git that was killed with the search can have left these.
        for lock in ["index.lock", "HEAD.lock"] {
            let _ = fs::remove_file(git.path_of(lock)?);
        }
        return Ok(());
    }
    // Forcing takes over the record of a worktree that was deleted. It overwrites no file.
    let add = ["worktree", "add", "--force", "--detach", "--no-checkout"];
    repository.run(&[&add[..], &[&path.to_string_lossy(), commit]].concat())?;
    fs::write(git.path_of(OWNER)?, id).map_err(|error| {
        CliError::unfinished(format!("cannot set up the worktree {}: {error}", path.display()))
    })
}

/// Drops the edits that a build made to tracked files, and keeps everything untracked.
pub fn check_out(git: &Git, top: &Path, commit: &str) -> Result<()> {
    // Git leaves the files of a submodule behind, where they would pass for part of the commit.
    if top.join(".gitmodules").exists() {
        let changes = changes::on_the_way_to(git, commit)?;
        for change in changes.iter().filter(|change| change.ends_submodule) {
            let _ = fs::remove_dir_all(top.join(&change.path));
        }
    }
    git.read_tree(&["--reset", commit])?;
    // For a test that was written for `git bisect --no-checkout`.
    git.set_bisect_head(commit)?;
    git.detach_head(commit)
}

pub fn remove(repository: &Git, path: &Path) -> Result<()> {
    repository.run(&["worktree", "remove", "--force", &path.to_string_lossy()])
}

/// The search that made the worktree at `path`, if one did.
pub fn owner(path: &Path) -> Result<Option<String>> {
    if !path.join(".git").is_file() {
        return Ok(None);
    }
    Ok(fs::read_to_string(Git::within(path).path_of(OWNER)?).ok())
}
