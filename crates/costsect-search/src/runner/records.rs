//! A file for each probe in flight, from which another process can tell what is running.
//!
//! It is written before the probe starts, and removed once the outcome is in the journal.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use costsect_bisect::Worker;
use serde::{Deserialize, Serialize};

use crate::journal::log_folder;
use crate::statement::rules::{Place, Rules};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobRecord {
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
    /// They may have changed by the time that the record is read.
    pub rules: Rules,
}

impl JobRecord {
    pub(super) fn new(slot: usize, candidate: String, log: String, rules: &Rules) -> JobRecord {
        let job = std::iter::repeat_with(|| fastrand::digit(36)).take(12).collect();
        let (since, owner, rules) = (now(), std::process::id(), rules.clone());
        JobRecord { slot, candidate, log, job, since, owner, leader: None, rules }
    }

    pub(super) fn adopted(self) -> JobRecord {
        JobRecord { owner: std::process::id(), ..self }
    }

    pub fn place(&self) -> Place {
        self.rules.workers.places().into_iter().nth(self.slot).unwrap_or(Place::Local)
    }

    /// The worker that ran the job. Each Slurm `node` counts as a host when measuring, since it may
    /// have a level of its own.
    pub fn worker(&self, node: Option<&str>) -> Worker {
        let host = match (self.place(), node) {
            (Place::Slurm, Some(node)) if self.rules.is_measured() => host_of_node(node),
            (place, _) => place.host(),
        };
        Worker::new(self.slot as u32).on_host(host)
    }

    pub fn is_abandoned(&self) -> bool {
        !crate::lock::exists(self.owner)
    }
}

/// FNV-1a, since the number must be the same in every run. The top bit sets it apart from ssh hosts.
fn host_of_node(name: &str) -> u32 {
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    name.bytes().fold(0x811c_9dc5, mix) | 1 << 31
}

pub(super) fn now() -> u32 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as u32)
}

/// Records matter only after a crash, so a probe runs even if its record cannot be written.
#[derive(Clone)]
pub struct JobRecords {
    folder: PathBuf,
}

impl JobRecords {
    const EXTENSION: &str = "running";

    pub fn beside(journal: &Path) -> JobRecords {
        JobRecords { folder: log_folder(journal) }
    }

    /// In the order of their slots.
    pub fn read(&self) -> Vec<JobRecord> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut records: Vec<JobRecord> = paths
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|ending| ending == JobRecords::EXTENSION))
            .filter_map(|path| serde_json::from_slice(&fs::read(path).ok()?).ok())
            .collect();
        records.sort_by_key(|record| record.slot);
        records
    }

    pub(super) fn write(&self, record: &JobRecord) {
        let (path, draft) = (self.path(record), self.path(record).with_extension("draft"));
        let text = serde_json::to_vec(record).unwrap_or_default();
        let _ = fs::write(&draft, text).and_then(|()| fs::rename(&draft, path));
    }

    pub fn remove(&self, record: &JobRecord) {
        let _ = fs::remove_file(self.path(record));
    }

    /// By slot and machine, so that the next probe there replaces it.
    fn path(&self, record: &JobRecord) -> PathBuf {
        let name = format!("{}-{}", record.place().host(), record.slot);
        self.folder.join(name).with_extension(JobRecords::EXTENSION)
    }
}
