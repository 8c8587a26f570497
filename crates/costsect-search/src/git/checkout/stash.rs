//! Undoing what a probe does to the stash, which all worktrees of a repository share.
//!
//! In a clean checkout `git stash` saves nothing, so the `git stash pop` after it takes the user's
//! entry. The entries are therefore written down before each probe. The user may push and pop
//! meanwhile, so a change is undone only if git's trace shows that the probe ran `git stash`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{self, Stamp, cannot};
use super::lock;
use super::repository::Repository;
use crate::error::Result;
use crate::git::command::Git;
use crate::sink::Reporter;

/// These two are in the checkout's git folder for as long as a probe may be running.
const SAVED: &str = "costsect-stash";
const TRACE: &str = "costsect-trace";
const TRACE_VARIABLE: &str = "GIT_TRACE2";

/// The stash as a probe found it.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// The probe's `HEAD`.
    head: String,
    /// The newest first.
    entries: Vec<Entry>,
    log: Option<Stamp>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    commit: String,
    /// What `HEAD` was when it was pushed.
    base: String,
    date: String,
    subject: String,
}

/// Writes the stash down before a probe of `head`, and gives the variable that the probe must have.
pub fn save(root: &Repository, head: &str) -> Result<Option<(String, OsString)>> {
    let (file, trace) = (root.git_dir.join(SAVED), root.git_dir.join(TRACE));
    // A trace of the user's stays where it is. Having none of ours counts as having run `git stash`.
    let is_traced = std::env::var_os(TRACE_VARIABLE).is_none();
    if is_traced {
        fs::write(&trace, "").map_err(cannot("write", &trace))?;
    }
    lock::one_at_a_time(&root.git_dir, |_| {
        let log = log_stamp(root);
        let mut entries = if log.is_some() { list(&root.git)? } else { Vec::new() };
        if !entries.is_empty() {
            let worktrees = fs::read_dir(files::common_dir(&root.git_dir).join("worktrees"));
            let others = worktrees.into_iter().flatten().flatten();
            let others: Vec<Saved> =
                others.filter_map(|other| Saved::load(&other.path())).collect();
            entries.retain(|entry| !others.iter().any(|other| other.was_pushed_by_probe(entry)));
        }
        let saved = serde_json::to_vec(&Saved { head: head.into(), entries, log });
        fs::write(&file, saved.expect("it is plain data")).map_err(cannot("write", &file))
    })?;
    Ok(is_traced.then(|| (TRACE_VARIABLE.into(), trace.into())))
}

/// Undoes what the last probe in this checkout did to the stash, even if it was killed long ago.
pub fn restore(root: &Repository, reporter: &Reporter) -> Result<()> {
    if let Some(saved) = Saved::load(&root.git_dir).filter(|saved| saved.log != log_stamp(root)) {
        lock::one_at_a_time(&root.git_dir, |_| saved.restore(root, reporter))?;
    }
    [SAVED, TRACE].iter().try_for_each(|file| files::remove(&root.git_dir.join(file)))
}

impl Saved {
    fn load(git_dir: &Path) -> Option<Saved> {
        serde_json::from_slice(&fs::read(git_dir.join(SAVED)).ok()?).ok()
    }

    fn was_pushed_by_probe(&self, entry: &Entry) -> bool {
        entry.base == self.head
            && entry.subject.contains("(no branch)")
            && !self.entries.contains(entry)
    }

    fn restore(&self, root: &Repository, reporter: &Reporter) -> Result<()> {
        let now = list(&root.git)?;
        let missing: Vec<&Entry> = self.entries.iter().filter(|it| !now.contains(it)).collect();
        if !has_run_stash(&root.git_dir.join(TRACE)) {
            for Entry { commit, subject, .. } in missing {
                reporter.note(format!(
                    "\"{subject}\" left the stash during a probe. If you did not take it, \
                     git stash store {commit:.12} puts it back"
                ));
            }
            return Ok(());
        }
        let is_users_new =
            |it: &&Entry| !self.entries.contains(it) && !self.was_pushed_by_probe(it);
        let wanted: Vec<&Entry> = now.iter().filter(is_users_new).chain(&self.entries).collect();
        replace(&root.git, &now, &wanted)?;
        for Entry { subject, .. } in missing {
            reporter
                .note(format!("the test took \"{subject}\" from your stash, so it was put back"));
        }
        Ok(())
    }
}

/// Adds before it deletes, so that being killed loses no entry.
fn replace(git: &Git, now: &[Entry], wanted: &[&Entry]) -> Result<()> {
    let shared = now.iter().rev().zip(wanted.iter().rev()).take_while(|(a, b)| a == *b).count();
    let added = &wanted[..wanted.len() - shared];
    for Entry { commit, date, subject, .. } in added.iter().rev() {
        git.with_variable("GIT_COMMITTER_DATE", date).run(&[
            "update-ref",
            "--create-reflog",
            "-m",
            subject,
            "refs/stash",
            commit,
        ])?;
    }
    // Git adds no entry for a commit that is on top already.
    let surplus = list(git)?.len().saturating_sub(wanted.len());
    let below = format!("stash@{{{}}}", added.len());
    (0..surplus).try_for_each(|_| git.run(&["stash", "drop", "--quiet", &below]))
}

fn list(git: &Git) -> Result<Vec<Entry>> {
    let format = "--format=%H%n%P%n@%ct +0000%n%gs";
    let log = git.ask(&["log", "-g", "-z", "--no-show-signature", format, "refs/stash", "--"])?;
    let entry = |text: &str| {
        let [commit, parents, date, subject] = text.splitn(4, '\n').collect::<Vec<_>>()[..] else {
            return None;
        };
        let base = parents.split(' ').next()?.into();
        Some(Entry { commit: commit.into(), base, date: date.into(), subject: subject.into() })
    };
    Ok(log.unwrap_or_default().split('\0').filter_map(entry).collect())
}

/// Changes whenever the stash does, and is absent only if there is no stash.
fn log_stamp(root: &Repository) -> Option<Stamp> {
    let logs: [PathBuf; 2] = ["logs/refs/stash", "reftable/tables.list"]
        .map(|file| files::common_dir(&root.git_dir).join(file));
    logs.iter().find_map(|log| Stamp::of(log))
}

fn has_run_stash(trace: &Path) -> bool {
    fs::read(trace).map_or(true, |trace| memchr::memmem::find(&trace, b"cmd_name stash").is_some())
}
