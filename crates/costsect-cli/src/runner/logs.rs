//! The folder beside a journal that holds each probe's output.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, test_kill_process_group};

use crate::bisect::journal::Probe;

pub fn log_path(journal: &Path, probe: &Probe) -> Option<PathBuf> {
    Some(Logs::beside(journal).folder.join(probe.log.as_ref()?))
}

pub struct Logs {
    folder: PathBuf,
    next_number: u64,
}

impl Logs {
    pub fn beside(journal: &Path) -> Logs {
        Logs { folder: journal.with_added_extension("logs"), next_number: 1 }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A new log, with its file name. That of a probe that was cut short is kept.
    pub fn create(&mut self) -> io::Result<(File, String)> {
        fs::create_dir_all(&self.folder)?;
        loop {
            let name = format!("{:03}.log", self.next_number);
            self.next_number += 1;
            match File::create_new(self.folder.join(&name)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => return Ok((file?, name)),
            }
        }
    }

    /// Notes the process group of the probe in flight. It serves only a warning, so may fail.
    pub fn note_running(&self, group: Option<Pid>) {
        let _ = match group {
            Some(group) => fs::write(self.running(), group.as_raw_nonzero().to_string()),
            None => fs::remove_file(self.running()),
        };
    }

    /// The process group of a probe that seems to have outlived a killed search.
    pub fn survivor(&self) -> Option<i32> {
        let group: i32 = fs::read_to_string(self.running()).ok()?.parse().ok()?;
        test_kill_process_group(Pid::from_raw(group.max(0))?).is_ok().then_some(group)
    }

    fn running(&self) -> PathBuf {
        self.folder.join("running")
    }
}
