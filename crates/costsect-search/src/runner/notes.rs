//! A file for each probe in flight, from which another process can tell what is running.
//!
//! It is written before the probe starts, and removed once the outcome is in the journal.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use serde::{Deserialize, Serialize};

use super::logs::log_folder;
use crate::statement::rules::{Place, Rules};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub slot: usize,
    pub candidate: String,
    pub log: String,
    /// A random name for the job, which its processes find in `COSTSECT_JOB`.
    pub job: String,
    /// In seconds since 1970.
    pub since: u32,
    /// The process of the search.
    owner: u32,
    /// The leader of a local probe's process group, and when it started.
    pub leader: Option<(u32, u32)>,
    /// They may have changed by the time that the note is read.
    pub rules: Rules,
}

impl Note {
    pub(super) fn new(slot: usize, candidate: String, log: String, rules: &Rules) -> Note {
        let job = std::iter::repeat_with(|| fastrand::digit(36)).take(12).collect();
        let (since, owner, rules) = (now(), std::process::id(), rules.clone());
        Note { slot, candidate, log, job, since, owner, leader: None, rules }
    }

    pub(super) fn adopted(self) -> Note {
        Note { owner: std::process::id(), ..self }
    }

    pub fn place(&self) -> Place {
        self.rules.workers.places().into_iter().nth(self.slot).unwrap_or(Place::Local)
    }

    pub fn is_abandoned(&self) -> bool {
        let owner = i32::try_from(self.owner).ok().and_then(Pid::from_raw);
        owner.is_none_or(|owner| test_kill_process(owner) == Err(Errno::SRCH))
    }
}

pub(super) fn now() -> u32 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as u32)
}

/// Notes matter only after a crash, so a probe runs even if its note cannot be written.
#[derive(Clone)]
pub struct Notes {
    folder: PathBuf,
}

impl Notes {
    const EXTENSION: &str = "running";

    pub fn beside(journal: &Path) -> Notes {
        Notes { folder: log_folder(journal) }
    }

    /// In the order of their slots.
    pub fn read(&self) -> Vec<Note> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut notes: Vec<Note> = paths
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|ending| ending == Notes::EXTENSION))
            .filter_map(|path| serde_json::from_slice(&fs::read(path).ok()?).ok())
            .collect();
        notes.sort_by_key(|note| note.slot);
        notes
    }

    pub(super) fn write(&self, note: &Note) {
        let (path, draft) = (self.path(note), self.path(note).with_extension("draft"));
        let text = serde_json::to_vec(note).unwrap_or_default();
        let _ = fs::write(&draft, text).and_then(|()| fs::rename(&draft, path));
    }

    pub fn remove(&self, note: &Note) {
        let _ = fs::remove_file(self.path(note));
    }

    /// By slot and machine, so that the next probe there replaces it.
    fn path(&self, note: &Note) -> PathBuf {
        let name = format!("{}-{}", note.place().host(), note.slot);
        self.folder.join(name).with_extension(Notes::EXTENSION)
    }
}
