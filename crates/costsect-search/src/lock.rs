//! An exclusive lock on a journal or a checkout, also where the file system has no `flock`.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Keep it for as long as the locked file is open.
#[derive(Debug)]
pub(crate) struct Lock {
    marker: Option<PathBuf>,
}

/// Another process has the lock.
#[derive(Debug)]
pub(crate) struct Held {
    /// The file that says so, if there is no `flock`. One that was left by a crash on another
    /// machine must be removed by hand.
    pub marker: Option<PathBuf>,
}

/// Locks `file`, which is the open file or folder at `path`.
///
/// Lustre, Cray DVS and some NFS mounts refuse `flock`, each with an error of its own. There a
/// marker file names the holder's machine and process.
pub(crate) fn try_lock(file: &File, path: &Path) -> Result<Lock, Held> {
    match file.try_lock() {
        Ok(()) => Ok(Lock { marker: None }),
        Err(TryLockError::WouldBlock) => Err(Held { marker: None }),
        Err(TryLockError::Error(_)) if path.is_dir() => try_mark(path.join("costsect.lock")),
        Err(TryLockError::Error(_)) => try_mark(path.with_added_extension("lock")),
    }
}

fn try_mark(marker: PathBuf) -> Result<Lock, Held> {
    if fs::read_to_string(&marker).is_ok_and(|holder| has_exited(&holder)) {
        let _ = fs::remove_file(&marker);
    }
    match create(&marker) {
        Ok(()) => Ok(Lock { marker: Some(marker) }),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Err(Held { marker: Some(marker) })
        }
        // The folder is read-only or full, which the first real write will report.
        Err(_) => Ok(Lock { marker: None }),
    }
}

/// Atomic, so that a crash leaves no marker without a holder.
fn create(marker: &Path) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(marker.parent().unwrap_or(Path::new(".")))?;
    write!(draft, "{} {}", std::process::id(), machine())?;
    draft.persist_noclobber(marker)?;
    Ok(())
}

/// False for a holder on another machine, about which nothing is known.
fn has_exited(holder: &str) -> bool {
    holder.split_once(' ').is_some_and(|(process, on)| {
        on == machine() && process.parse().is_ok_and(|process| !exists(process))
    })
}

#[cfg(unix)]
fn machine() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

/// Whether a process on this machine has this number.
#[cfg(unix)]
pub(crate) fn exists(process: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let pid = i32::try_from(process).ok().and_then(Pid::from_raw);
    pid.is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn machine() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

#[cfg(not(unix))]
fn exists(_process: u32) -> bool {
    true
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(marker) = &self.marker {
            let _ = fs::remove_file(marker);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_marker_excludes_others_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let marker = folder.path().join("lock");
        let lock = try_mark(marker.clone()).unwrap();
        assert_eq!(try_mark(marker.clone()).unwrap_err().marker.as_ref(), Some(&marker));
        drop(lock);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn only_a_dead_holder_on_this_machine_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let marker = folder.path().join("lock");
        fs::write(&marker, format!("{} elsewhere", i32::MAX)).unwrap();
        assert!(try_mark(marker.clone()).is_err());
        fs::write(&marker, format!("{} {}", i32::MAX, machine())).unwrap();
        assert!(try_mark(marker).is_ok());
    }
}
