//! The file that lets a search outlive its process.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use costsect_bisect::journal::{Contents, Journal};
use costsect_bisect::{Error, Event, Session, Spec};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::{JournalError, of_engine};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct JournalSettings {
    path: PathBuf,
    names: Names,
    decimals: i32,
}

#[derive(FromPyObject)]
enum Names {
    Labels(Vec<String>),
    /// The name of the first row, and whether those after it rise.
    Numbers(i64, bool),
}

/// Locked for as long as it is open, as the command line locks it.
pub struct JournalFile {
    journal: Journal,
    file: File,
    path: PathBuf,
    /// The one that holds the lock.
    process: u32,
}

impl JournalFile {
    /// The journal, which is made if there is none, and the search as it leaves it.
    pub fn open(spec: Spec, settings: JournalSettings) -> PyResult<(JournalFile, Session)> {
        let JournalSettings { path, names, decimals } = settings;
        // A search that is refused must leave no file.
        let fresh = Session::new(spec.clone()).map_err(of_engine)?;
        let journal = match names {
            Names::Labels(labels) => Journal::labelled(spec, labels),
            Names::Numbers(first, is_rising) => Journal::numbered(spec, first, is_rising),
        };
        let journal = journal.map_err(of_engine)?.with_decimals(decimals);

        let (file, saved) = lock_and_read(&path)?;
        let mut opened = JournalFile { journal, file, path, process: std::process::id() };
        if saved.is_empty() {
            opened.append(&opened.journal.header().map_err(of_engine)?)?;
            // Its name must survive a power cut too. Not every system can sync a folder.
            let _ = opened.path.parent().map(|folder| File::open(folder)?.sync_all());
            return Ok((opened, fresh));
        }
        let (session, addition) = opened.resume(&saved).map_err(|error| match error {
            Error::Function { .. } | Error::Contradiction { .. } => of_engine(error),
            _ => refusal(&opened.path, error),
        })?;
        opened.append(&addition)?;
        Ok((opened, session))
    }

    /// Returns once the event is on the disk.
    pub fn record(&mut self, event: &Event) -> PyResult<()> {
        self.append(&self.journal.line(event))
    }

    fn resume(&self, saved: &[u8]) -> Result<(Session, String), Error> {
        let saved = Contents::parse(saved)?;
        Ok((self.journal.resume(&saved)?, saved.repair() + &self.journal.amendment(&saved)?))
    }

    fn append(&mut self, text: &str) -> PyResult<()> {
        if text.is_empty() {
            return Ok(());
        }
        let mut write = || {
            let length = self.file.metadata()?.len();
            // Half a line would damage the journal as soon as another followed it.
            self.file
                .write_all(text.as_bytes())
                .inspect_err(|_| drop(self.file.set_len(length)))?;
            self.file.sync_data()
        };
        write().map_err(|error| os_error(&self.path, &error))
    }
}

impl Drop for JournalFile {
    fn drop(&mut self) {
        // A process that the test has forked would otherwise keep the lock.
        if self.process == std::process::id() {
            let _ = self.file.unlock();
        }
    }
}

fn lock_and_read(path: &Path) -> PyResult<(File, Vec<u8>)> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(refusal(path, "it is not a file"));
    }
    let opened = OpenOptions::new().read(true).append(true).create(true).open(path);
    let mut file = opened.map_err(|error| os_error(path, &error))?;
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => refusal(path, "another search has it open: close that first"),
        TryLockError::Error(error) => os_error(path, &error),
    })?;
    let mut saved = Vec::new();
    file.read_to_end(&mut saved).map_err(|error| os_error(path, &error))?;
    Ok((file, saved))
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> PyErr {
    JournalError::new_err(format!("cannot use the journal {}: {cause}", path.display()))
}

/// Python picks the subclass, such as `FileNotFoundError`, by the number.
fn os_error(path: &Path, error: &io::Error) -> PyErr {
    let cause = format!("cannot write the journal: {}", error.kind());
    PyOSError::new_err((error.raw_os_error(), cause, path.as_os_str().to_owned()))
}
