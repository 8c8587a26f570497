//! Applying the user's patches to a commit.
//!
//! The result is a new commit on no branch, made without touching any checkout. It is then checked
//! out like any other, so a conflict leaves nothing to clean up.

use std::fs;
use std::path::Path;

use costsect_input::printable;

use super::files::{self, cannot};
use crate::error::{Error, Result};
use crate::git::command::Git;
use crate::statement::commits::{Checkout, Commits, Patch};

/// What came of applying the patches to a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Patched {
    /// The commit to check out: the same one if it has every patch, or else a child of it.
    Commit(String),
    /// Why the commit must be skipped.
    Conflict(String),
}

/// Adds the patch in the file `name`, or else that of the commit `name`.
pub fn add(commits: &mut Commits, name: &Path) -> Result<()> {
    if commits.checkout == Checkout::None {
        return Err(Error::input(
            "nothing is checked out in this search, so nothing can be patched",
        ));
    }
    let (git, text) = (Git::of(commits), name.to_string_lossy());
    let refuse = |cause: &str| Error::input(format!("`{}` {cause}", printable(&text)));
    let patch = if name.exists() && !name.is_dir() {
        let diff = fs::read(name).map_err(|error| refuse(&format!("cannot be read: {error}")))?;
        Patch { name: text.to_string(), commit: None, diff }
    } else {
        let commit = git.resolve(&text)?.ok_or_else(|| refuse("is neither a file nor a commit"))?;
        let before = git.resolve(&format!("{commit}^"))?.map_or_else(|| git.empty_tree(), Ok)?;
        let diff =
            git.read_bytes(&["diff-tree", "-p", "-M", "--binary", &before, &commit, "--"])?;
        Patch { name: format!("{commit:.12}"), commit: Some(commit), diff }
    };
    let folder = files::temporary_folder()?;
    let file = folder.path().join("patch");
    fs::write(&file, &patch.diff).map_err(cannot("write", &file))?;
    git.run(&[Path::new("apply"), Path::new("--numstat"), &file])
        .map_err(|cause| refuse(&format!("holds no patch that git can read: {cause}")))?;
    if !commits.contents.patches.iter().any(|known| known.diff == patch.diff) {
        commits.contents.patches.push(patch);
    }
    Ok(())
}

/// Applies each patch that `commit` lacks, in order. The same input gives the same hash.
pub fn apply(commits: &Commits, commit: &str) -> Result<Patched> {
    let patches = &commits.contents.patches;
    if patches.is_empty() {
        return Ok(Patched::Commit(commit.into()));
    }
    let folder = files::temporary_folder()?;
    let file = folder.path().join("patch");
    let git = Git::of(commits).with_variable("GIT_INDEX_FILE", folder.path().join("index"));
    let applies = |options: &[&str]| -> Result<bool> {
        let command = [&["apply", "--cached", "--whitespace=nowarn"], options].concat();
        let command: Vec<&Path> = command.into_iter().map(Path::new).chain([&*file]).collect();
        Ok(git.ask(&command)?.is_some())
    };
    git.run(&["read-tree", "--no-recurse-submodules", commit])?;
    for patch in patches {
        if let Some(source) = &patch.commit
            && git.ask(&["merge-base", "--is-ancestor", source, commit])?.is_some()
        {
            continue;
        }
        fs::write(&file, &patch.diff).map_err(cannot("write", &file))?;
        // A merge is exact, where the others go by nearby lines. It needs git 2.32.
        let is_merged = patch.commit.is_some() && applies(&["--3way"])?;
        if !(is_merged
            || applies(&["--reverse", "--check"])?
            || applies(&[])?
            || applies(&["--3way"])?)
        {
            return Ok(conflict(patch));
        }
        // A merge that fails leaves its conflicts in the index.
        if !git.read_bytes(&["ls-files", "--unmerged"])?.is_empty() {
            return Ok(conflict(patch));
        }
    }
    let tree = git.read(&["write-tree"])?;
    if tree == git.read(&["rev-parse", &format!("{commit}^{{tree}}")])? {
        return Ok(Patched::Commit(commit.into()));
    }
    let date =
        git.read(&["log", "-1", "--no-show-signature", "--format=@%ct +0000", commit, "--"])?;
    let git =
        git.with_variable("GIT_AUTHOR_DATE", &date).with_variable("GIT_COMMITTER_DATE", &date);
    git.commit_tree(&tree, commit, "Patches applied by costsect").map(Patched::Commit)
}

fn conflict(patch: &Patch) -> Patched {
    Patched::Conflict(format!("the patch {} conflicts with it", printable(&patch.name)))
}
