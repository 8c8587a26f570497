//! The user's work in a repository, of which git has no copy.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files;
use super::repository::{Change, Kind, Repository};
use crate::error::{Error, Result};
use crate::hint::CheckoutHint;
use crate::statement::stored_path;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct UserFiles {
    /// Ignored or not. A folder ends in a slash, and stands for all that is in it.
    #[serde(with = "stored_path::list")]
    untracked: Vec<PathBuf>,
    /// Tracked files whose edits git was told to overlook.
    #[serde(with = "stored_path::list")]
    pub hidden: Vec<PathBuf>,
}

impl UserFiles {
    pub fn list(repository: &Repository) -> Result<UserFiles> {
        let mut untracked =
            repository.git.read_fields(&["ls-files", "-z", "--others", "--directory"])?;
        // Git does not look into the folder of a submodule, whether or not that is checked out.
        let is_filled = |path: &PathBuf| !files::is_absent_or_empty(&repository.top.join(path));
        let stays = |path: &PathBuf| !repository.top.join(path).join(".git").exists();
        untracked.extend(repository.gitlinks("HEAD")?.into_keys().filter(is_filled).filter(stays));
        let hidden = hidden_files(repository)?.into_iter().map(|(_, path)| path).collect();
        Ok(UserFiles { untracked, hidden })
    }

    /// Tells whether a path is one of the untracked files, lies within one, or holds one.
    pub fn matcher(&self) -> impl Fn(&Path) -> bool + use<> {
        // The file system may ignore case.
        let key = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
        let own: BTreeSet<PathBuf> = self.untracked.iter().map(|path| key(path)).collect();
        move |path| {
            let path = key(path);
            path.ancestors().any(|step| own.contains(step))
                || own.range(path.clone()..).next().is_some_and(|next| next.starts_with(&path))
        }
    }

    /// The files whose edits git has been told to overlook since this list was made.
    pub fn newly_hidden(&self, repository: &Repository) -> Result<Vec<PathBuf>> {
        let known: BTreeSet<&PathBuf> = self.hidden.iter().collect();
        let hidden = hidden_files(repository)?.into_iter().map(|(_, path)| path);
        Ok(hidden.filter(|path| !known.contains(path)).collect())
    }

    pub fn remove(&mut self, path: &Path) {
        self.untracked.retain(|own| own != path);
    }

    /// Git removes a folder along with the last tracked file in it.
    pub fn restore_folders(&self, top: &Path) {
        let folders = self.untracked.iter().filter(|it| it.as_os_str().as_bytes().ends_with(b"/"));
        for folder in folders {
            let _ = fs::create_dir_all(top.join(folder));
        }
    }
}

/// What is there, untracked, where `changes` would put something else.
pub fn obstacles<'a>(top: &Path, changes: &'a [Change]) -> Vec<&'a Path> {
    let tracked: BTreeSet<&Path> =
        changes.iter().filter(|it| it.before == Kind::File).map(|it| it.path.as_path()).collect();
    let obstacle = |change: &'a Change| {
        // From the top down, so as to stop at a file or link where a folder must be.
        let steps: Vec<&Path> = change.path.ancestors().filter(|step| *step != "").collect();
        for step in steps.into_iter().rev() {
            if !top.join(step).symlink_metadata().ok()?.is_dir() {
                return Some(step).filter(|file| !tracked.contains(file));
            }
        }
        (change.after == Kind::File).then_some(change.path.as_path())
    };
    let arrivals = changes.iter().filter(|it| it.before != Kind::File && it.after != Kind::Absent);
    arrivals.filter_map(obstacle).collect()
}

/// Refuses a repository with work in it that probing would lose.
pub fn check_clean(repository: &Repository) -> Result<()> {
    let refuse = |fault: String| {
        let top = repository.top.display();
        Err(Error::input(format!("{top} {fault}")).hint(CheckoutHint::NewWorktree))
    };
    if repository.is_in_operation()? {
        return refuse("is in the middle of a merge, a rebase or the like: finish that".into());
    }
    let status = ["status", "--porcelain=v2", "--untracked-files=no", "--ignore-submodules=dirty"];
    // A submodule that is merely at another commit is put back there.
    let is_work = |line: &&str| !line.starts_with("1 .M S") && !line.starts_with('#');
    if let Some(line) = repository.git.read(&status)?.lines().find(is_work) {
        let path = line.splitn(9, ' ').last().unwrap_or(line);
        return refuse(format!(
            "has uncommitted changes ({path}), which probing there would lose: commit or stash them"
        ));
    }
    // Git resets these along with all others, though its status overlooks them.
    match hidden_files(repository)?.into_iter().find(|(tag, _)| *tag == b'h') {
        Some((_, file)) => refuse(format!(
            "may have edits in {}, which is marked assume-unchanged: unmark it",
            file.display()
        )),
        None => Ok(()),
    }
}

/// Refuses to let a repository of ours be deleted if it holds work, as `git worktree remove` does.
///
/// We left it at the commit `at`.
pub fn check_disposable(repository: &Repository, at: &str) -> Result<()> {
    let head = repository.head()?.commit;
    if head != at && !repository.is_reachable(&head)? {
        return Err(Error::unfinished(format!(
            "{} has a commit of yours, {head:.12}, which would be lost: put it on a branch of \
             your own repository, or check out {at:.12} again",
            repository.top.display()
        )));
    }
    let status = ["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"];
    match repository.git.read(&status)?.lines().next() {
        Some(change) => Err(Error::unfinished(format!(
            "{} has changes of yours ({}), which would be lost: move them away, or undo them",
            repository.top.display(),
            change.trim()
        ))),
        None => Ok(()),
    }
}

/// The files that are marked assume-unchanged, or are there though marked skip-worktree.
///
/// Each comes with git's letter for its marks.
fn hidden_files(repository: &Repository) -> Result<Vec<(u8, PathBuf)>> {
    let hidden = |entry: &PathBuf| match entry.as_os_str().as_bytes() {
        [tag @ (b'h' | b'S' | b's'), b' ', path @ ..] => {
            let path = PathBuf::from(OsStr::from_bytes(path));
            (*tag == b'h' || files::exists(&repository.top.join(&path))).then_some((*tag, path))
        }
        _ => None,
    };
    Ok(repository.git.read_fields(&["ls-files", "-z", "-v"])?.iter().filter_map(hidden).collect())
}
