//! Keeping other searches out of a checkout, and clearing the locks of a git that was killed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::files::{self, cannot};
use crate::error::{Error, Result};
use crate::git::command::LockedFolder;
use crate::hint::CheckoutHint;
use crate::interrupt;
use crate::lock::{Held, try_lock};
use crate::sink::Reporter;

/// Long enough for a git that is merely looking, such as an editor's.
pub const BRIEF_WAIT: Duration = Duration::from_secs(2);
/// Long enough for a git that is checking out a large commit.
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// What git locks in the git folder of one checkout.
pub const GIT_LOCKS: [&str; 4] =
    ["index.lock", "HEAD.lock", "BISECT_HEAD.lock", "reftable/tables.list.lock"];

/// The git folders that this process has locked.
static HELD: Mutex<Vec<(PathBuf, Weak<LockedFolder>)>> = Mutex::new(Vec::new());

/// Whether one of this process's own jobs has the checkout.
pub fn is_held_here(git_dir: &Path) -> bool {
    let held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    held.iter().any(|(folder, lock)| folder == git_dir && lock.strong_count() > 0)
}

/// Locks a checkout by its git folder.
///
/// A search that has been here before gives `waiting`: the holder is then a git that outlived it,
/// and is waited for.
pub fn lock(
    git_dir: &Path,
    checkout: &Path,
    waiting: Option<&Reporter>,
) -> Result<Arc<LockedFolder>> {
    let file = File::open(git_dir).map_err(cannot("lock", git_dir))?;
    let (started, mut has_said) = (Instant::now(), false);
    loop {
        let Held { marker } = match try_lock(&file, git_dir) {
            Ok(marker) => {
                let lock = Arc::new(LockedFolder { file, _marker: Some(marker) });
                let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
                held.retain(|(_, lock)| lock.strong_count() > 0);
                held.push((git_dir.into(), Arc::downgrade(&lock)));
                return Ok(lock);
            }
            Err(held) => held,
        };
        if started.elapsed() > if waiting.is_some() { LONGEST_WAIT } else { BRIEF_WAIT } {
            let source = marker.map(|marker| format!(", according to {}", marker.display()));
            let error = Error::input(format!(
                "another search is using {}{}",
                checkout.display(),
                source.unwrap_or_default()
            ));
            return Err(error.hint(CheckoutHint::StopOtherSearch).hint(CheckoutHint::NewWorktree));
        }
        if let Some(reporter) = waiting.filter(|_| started.elapsed() > BRIEF_WAIT && !has_said) {
            has_said = true;
            reporter.note(format!("waiting for a git that still works in {}", checkout.display()));
        }
        interrupt::check()?;
        thread::sleep(POLL_INTERVAL);
    }
}

/// Runs `work` while no other search changes what the worktrees of a repository share.
pub fn one_at_a_time<T>(git_dir: &Path, work: impl FnOnce(Option<Arc<LockedFolder>>) -> T) -> T {
    // The threads of one process take turns even where the file system cannot lock.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let objects = File::open(files::common_dir(git_dir).join("objects")).ok();
    let locked = objects.filter(|folder| folder.lock().is_ok());
    work(locked.map(|file| Arc::new(LockedFolder { file, _marker: None })))
}

/// Removes each of these locks of git's that does not go by itself within `patience`.
pub fn clear_stale(git_dir: &Path, locks: &[&str], patience: Duration) {
    let started = Instant::now();
    for lock in locks.iter().map(|name| git_dir.join(name)) {
        while lock.exists() && started.elapsed() < patience {
            thread::sleep(POLL_INTERVAL);
        }
        let _ = fs::remove_file(lock);
    }
}
