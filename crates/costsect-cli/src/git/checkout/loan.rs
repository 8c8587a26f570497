//! One of the user's own checkouts, borrowed for a search and then put back as it was.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::changes;
use crate::error::{CliError, Result};
use crate::git::command::Git;

/// The file, among git's own for the checkout, from which a killed search can be undone.
const NOTE: &str = "costsect-loan";
/// What git keeps while it is in the middle of something that moving `HEAD` would spoil.
const OPERATIONS: [&str; 5] =
    ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];

pub struct BorrowedCheckout {
    git: Git,
    top: PathBuf,
    /// The user's untracked and ignored files, of which git has no copy.
    belongings: Vec<PathBuf>,
    note_path: PathBuf,
    note: Note,
    /// Keeps a second search out.
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Note {
    /// The branch or commit to go back to.
    home: String,
    /// The commit being probed.
    away: String,
    /// The untracked files that the search has put there.
    copies: Vec<PathBuf>,
}

impl BorrowedCheckout {
    pub fn take(git: Git, path: &Path) -> Result<BorrowedCheckout> {
        let note_path = git.path_of(NOTE)?;
        let lock = lock(note_path.parent().unwrap_or(path), path)?;
        check_clean(&git, path)?;
        let head = match git.ask(&["symbolic-ref", "--quiet", "HEAD"])? {
            Some(branch) => branch,
            None => git.read(&["rev-parse", "--verify", "HEAD"])?,
        };
        // If the user has moved on since a search was killed, its note is out of date.
        let left =
            fs::read(&note_path).ok().and_then(|note| serde_json::from_slice::<Note>(&note).ok());
        let note = left.filter(|note| note.away == head).unwrap_or(Note {
            home: head.clone(),
            away: head,
            copies: Vec::new(),
        });
        let belongings = changes::untracked(&git)?;
        Ok(BorrowedCheckout { git, top: path.into(), belongings, note_path, note, _lock: lock })
    }

    /// Whether a search was killed before it could give the checkout back.
    pub fn is_outstanding(git: &Git) -> Result<bool> {
        Ok(git.path_of(NOTE)?.exists())
    }

    pub fn check_out(&mut self, commit: &str) -> Result<()> {
        self.remove_copies();
        self.unstage_belongings()?;
        // The first drops a build's edits. The second, unlike it, never overwrites an untracked file.
        self.git.read_tree(&["--reset", "HEAD"])?;
        self.spare_belongings(commit)?;
        self.git.read_tree(&["-m", "HEAD", commit])?;
        self.note.away = commit.into();
        self.write_note()?;
        self.git.detach_head(commit)
    }

    /// Has a file that is about to be made removed again before the next checkout.
    pub fn note_copy(&mut self, copy: &Path) -> Result<()> {
        self.note.copies.push(copy.into());
        self.write_note()
    }

    pub fn give_back(mut self) -> Result<()> {
        self.remove_copies();
        let (git, home) = (&self.git, &self.note.home);
        // Whatever is in the way was made by a probe, since the checkout was clean at home.
        let gone_home = self.unstage_belongings().and_then(|()| {
            git.read_tree(&["--reset", home])?;
            if home.starts_with("refs/") {
                git.run(&["symbolic-ref", "-m", "costsect", "HEAD", home])
            } else {
                git.detach_head(home)
            }
        });
        gone_home.map_err(|cause| {
            CliError::unfinished(format!("cannot put the checkout back on {home}: {cause}"))
        })?;
        let _ = fs::remove_file(&self.note_path);
        Ok(())
    }

    /// Git overwrites an ignored file without a word, such as a `.env` that was once committed.
    fn spare_belongings(&self, commit: &str) -> Result<()> {
        let changes = changes::on_the_way_to(&self.git, commit)?;
        let added = changes.iter().filter(|change| change.is_added);
        let mut obstacles = added.filter_map(|change| self.in_the_way_of(&change.path));
        match obstacles.find(|path| self.is_users(path)) {
            Some(path) => Err(CliError::unfinished(format!(
                "your {} would be overwritten by checking out {commit:.12}: move it away",
                self.top.join(path).display()
            ))),
            None => Ok(()),
        }
    }

    /// If a probe has run `git add`, dropping its edits would delete what it added.
    fn unstage_belongings(&self) -> Result<()> {
        if changes::newly_staged(&self.git)?.iter().any(|path| self.is_users(path)) {
            self.git.run(&["read-tree", "--no-recurse-submodules", "--reset", "HEAD"])?;
        }
        Ok(())
    }

    fn is_users(&self, path: &Path) -> bool {
        self.belongings.iter().any(|own| own.starts_with(path) || path.starts_with(own))
    }

    /// Whatever is at `path`, or else a file where a folder on the way there must be.
    fn in_the_way_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let existing = |step: &'a Path| Some((step, self.top.join(step).symlink_metadata().ok()?));
        let (nearest, metadata) = path.ancestors().find_map(existing)?;
        (nearest == path || !metadata.is_dir()).then_some(nearest)
    }

    fn remove_copies(&mut self) {
        for copy in self.note.copies.drain(..) {
            let _ = fs::remove_file(copy);
        }
    }

    fn write_note(&self) -> Result<()> {
        let written = serde_json::to_vec(&self.note)
            .map_err(Into::into)
            .and_then(|note| fs::write(&self.note_path, note));
        written.map_err(|error| {
            CliError::unfinished(format!("cannot write {}: {error}", self.note_path.display()))
        })
    }
}

/// Refuses a checkout with work in it that probing would lose.
pub fn check_clean(git: &Git, path: &Path) -> Result<()> {
    let refuse = |fault: String| {
        Err(CliError::input(format!("{} {fault}, or search in a new worktree", path.display())))
    };
    // Untracked files are safe, except in a submodule, which is checked out by force.
    let status = ["status", "--porcelain", "--untracked-files=no", "--ignore-submodules=none"];
    if let Some(change) = git.read(&status)?.lines().next() {
        return refuse(format!(
            "has uncommitted changes ({}), which probing there would lose: commit or stash them",
            change.trim()
        ));
    }
    for operation in OPERATIONS {
        if git.path_of(operation)?.exists() {
            return refuse("is in the middle of a merge, a rebase or the like: finish that".into());
        }
    }
    // `git status` is blind to edits in the files that it was told to assume unchanged.
    let files = git.read(&["ls-files", "-v"])?;
    match files.lines().find_map(|line| line.strip_prefix("h ")) {
        Some(file) => {
            refuse(format!("may have edits in {file}, which is marked assume-unchanged: unmark it"))
        }
        None => Ok(()),
    }
}

fn lock(git_dir: &Path, checkout: &Path) -> Result<File> {
    let cannot =
        |error| CliError::unfinished(format!("cannot lock {}: {error}", git_dir.display()));
    let folder = File::open(git_dir).map_err(cannot)?;
    match folder.try_lock() {
        Err(TryLockError::WouldBlock) => Err(CliError::input(format!(
            "another search is probing in {}: stop that one first",
            checkout.display()
        ))),
        // Some network file systems cannot lock a folder, which is no reason to refuse them.
        _ => Ok(folder),
    }
}
