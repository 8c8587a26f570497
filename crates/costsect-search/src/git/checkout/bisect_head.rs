//! Naming the commit in `BISECT_HEAD`, where a script for `git bisect --no-checkout` looks for it.

use std::fs;
use std::path::PathBuf;

use super::context::Context;
use super::files::{self, cannot};
use super::lock;
use crate::error::Result;
use crate::git::command::Git;
use crate::statement::commits::Commits;

/// The ref in the user's own checkout, which one search at a time may use.
pub struct BisectHead {
    git: Git,
    /// Holds the value to put back, or nothing, for as long as the ref is the search's.
    backup: PathBuf,
}

impl BisectHead {
    pub fn take(Context { id, commits, reporter, .. }: &Context) -> Result<BisectHead> {
        let (backup, place) =
            (backup(id, commits), commits.top.as_ref().unwrap_or(&commits.git_dir));
        let lock = lock::lock(&commits.git_dir, place, backup.exists().then_some(reporter))?;
        let git = Git::of(commits).holding(Some(lock));
        if backup.exists() {
            lock::clear_stale(&commits.git_dir, &["BISECT_HEAD.lock"], lock::BRIEF_WAIT);
        } else {
            let before = git.resolve("BISECT_HEAD")?.unwrap_or_default();
            fs::write(&backup, before).map_err(cannot("write", &backup))?;
        }
        Ok(BisectHead { git, backup })
    }

    pub fn set(&self, commit: &str) -> Result<()> {
        set(&self.git, commit)
    }
}

fn set(git: &Git, commit: &str) -> Result<()> {
    git.run(&["update-ref", "--no-deref", "BISECT_HEAD", commit])
}

/// Puts back what the ref held before the search, if that has changed it.
pub fn restore(context: &Context) -> Result<()> {
    if !backup(&context.id, &context.commits).exists() {
        return Ok(());
    }
    let BisectHead { git, backup } = BisectHead::take(context)?;
    match fs::read_to_string(&backup).map_err(cannot("read", &backup))?.as_str() {
        "" => git.run(&["update-ref", "--no-deref", "-d", "BISECT_HEAD"])?,
        before => set(&git, before)?,
    }
    files::remove(&backup)
}

fn backup(id: &str, commits: &Commits) -> PathBuf {
    commits.git_dir.join(format!("costsect-{id}.bisect-head"))
}
