//! What checking out another commit would add to a checkout, and take from it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::error::Result;
use crate::git::command::Git;

/// The mode of a path that a commit does not have.
const ABSENT: &str = "000000";
/// The mode of a submodule.
pub const GITLINK: &str = "160000";

pub struct Change {
    /// From the top of the checkout.
    pub path: PathBuf,
    pub is_added: bool,
    pub ends_submodule: bool,
}

pub fn on_the_way_to(git: &Git, commit: &str) -> Result<Vec<Change>> {
    let diff = ["diff-tree", "-r", "-z", "--ignore-submodules=none", "HEAD", commit, "--"];
    // Each change is `:OLD_MODE NEW_MODE …`, and then its path.
    let change = |[modes, path]: &[PathBuf; 2]| {
        let modes = modes.to_string_lossy();
        let mut modes = modes.split([':', ' ']).skip(1);
        let (old, new) = (modes.next(), modes.next());
        let ends_submodule = old == Some(GITLINK) && new != old;
        Change { path: path.clone(), is_added: old == Some(ABSENT), ends_submodule }
    };
    Ok(fields(git, &diff)?.as_chunks().0.iter().map(change).collect())
}

/// What git does not track in the checkout, ignored or not. A folder stands for all that is in it.
pub fn untracked(git: &Git) -> Result<Vec<PathBuf>> {
    fields(git, &["ls-files", "-z", "--others", "--directory", "--no-empty-directory"])
}

/// The files that the index has, and `HEAD` does not.
pub fn newly_staged(git: &Git) -> Result<Vec<PathBuf>> {
    fields(git, &["diff-index", "--cached", "-z", "--name-only", "--diff-filter=A", "HEAD", "--"])
}

/// A file's name need not be UTF-8.
fn fields(git: &Git, args: &[&str]) -> Result<Vec<PathBuf>> {
    let output = git.read_bytes(args)?;
    let fields = output.split(|&byte| byte == 0).filter(|field| !field.is_empty());
    Ok(fields.map(|field| OsStr::from_bytes(field).into()).collect())
}
