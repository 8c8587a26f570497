//! The file that lets a search outlive its process. It is only ever appended to.

mod format;
mod place;
mod read;

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub use format::*;
pub use place::{new_id, state_folder};

use super::progress;
use crate::error::{CliError, Result};
use crate::terminal;

pub struct Journal {
    /// Locked for as long as it is open.
    file: File,
    path: PathBuf,
    rules: Rules,
    probes: Vec<Probe>,
    /// The candidates that were probed since the command was replaced, if it was.
    by_new_command: Option<Vec<String>>,
    /// What must be written before another line can be.
    repair: String,
}

impl Journal {
    /// Starts a journal at `path`, or else in the user's state folder.
    pub fn create(path: Option<&Path>, start: &Start) -> Result<Journal> {
        let path = match path {
            Some(path) => absolute(path)?,
            None => state_folder()?.join(format!("{}.jsonl", start.id)),
        };
        let file = create_new(&path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => CliError::input(format!(
                "{} exists already: name another --journal, or go on with: {}",
                path.display(),
                resume_command(&path)
            )),
            _ => cannot_write(&path, error),
        })?;
        lock(&file, &path)?;
        let mut journal = Journal::without_events(file, path, start);
        if let Err(failure) = journal.write(start) {
            // Half a first line cannot be resumed, and would be in the way of another try.
            let _ = std::fs::remove_file(&journal.path);
            return Err(failure);
        }
        // The file's name must survive a power cut too. Not every file system can sync a folder.
        let _ = journal.path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(journal)
    }

    pub fn open(path: &Path) -> Result<(Journal, Start)> {
        let path = absolute(path)?;
        let refuse = |cause: &dyn std::fmt::Display| {
            CliError::input(format!("cannot resume from {}: {cause}", path.display()))
        };
        let opened = OpenOptions::new().read(true).append(true).open(&path);
        let mut file = opened.map_err(|error| refuse(&error))?;
        if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Err(refuse(&"it is not a file"));
        }
        lock(&file, &path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(|error| refuse(&error))?;
        let contents = read::parse(&bytes).map_err(|cause| refuse(&cause))?;

        let mut journal = Journal::without_events(file, path, &contents.start);
        if !bytes.ends_with(b"\n") {
            journal.repair += "\n";
        }
        if contents.is_torn {
            terminal::warn("the journal's last line was cut short, and is ignored");
            journal.repair += read::TORN;
        }
        for event in contents.events {
            journal.apply(event);
        }
        Ok((journal, contents.start))
    }

    /// Returns once the event is on the disk.
    pub fn record(&mut self, event: Event) -> Result<()> {
        self.write(&event)?;
        self.apply(event);
        Ok(())
    }

    /// Writes the journal again if it has been deleted, as by a test that runs `git clean`.
    pub fn restore(&mut self) -> io::Result<()> {
        if self.path.try_exists()? {
            return Ok(());
        }
        let mut copy = create_new(&self.path)?;
        copy.try_lock()?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut copy)?;
        self.file = copy;
        terminal::warn("the journal was deleted, and is restored: keep it out of the test's way");
        self.file.sync_data()
    }

    pub fn withdraw(&mut self, candidate: &str) -> Result<()> {
        self.record(Event::Withdraw { candidate: candidate.into() })?;
        progress::say(format_args!("Withdrew the verdict on {}.", terminal::printable(candidate)));
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The probes whose verdicts stand, in order.
    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }

    /// The probes whose verdicts stand, and came from a command that replaced the first.
    pub fn probes_by_new_command(&self) -> impl Iterator<Item = &Probe> {
        let recent = self.by_new_command.as_deref().unwrap_or_default();
        self.probes.iter().filter(|probe| recent.contains(&probe.candidate))
    }

    pub fn resume_command(&self) -> String {
        resume_command(&self.path)
    }

    fn without_events(file: File, path: PathBuf, start: &Start) -> Journal {
        let rules = start.rules.clone();
        Journal {
            file,
            path,
            rules,
            probes: Vec::new(),
            by_new_command: None,
            repair: String::new(),
        }
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Probe(probe) => {
                if let Some(recent) = &mut self.by_new_command {
                    recent.push(probe.candidate.clone());
                }
                self.probes.push(probe);
            }
            Event::Withdraw { candidate } => self.probes.retain(|old| old.candidate != candidate),
            Event::Rules(rules) => {
                if rules.command != self.rules.command {
                    self.by_new_command = Some(Vec::new());
                }
                self.rules = rules;
            }
            Event::Torn => {}
        }
    }

    fn write(&mut self, value: &impl serde::Serialize) -> Result<()> {
        let repair = std::mem::take(&mut self.repair);
        serde_json::to_string(value)
            .map_err(io::Error::from)
            .and_then(|line| self.file.write_all((repair + &line + "\n").as_bytes()))
            .and_then(|()| self.file.sync_data())
            .map_err(|error| cannot_write(&self.path, error))
    }
}

pub fn is_journal(path: &Path) -> bool {
    let mut opening = Vec::new();
    let mut read = || File::open(path)?.take(64).read_to_end(&mut opening);
    path.is_file() && read().is_ok() && read::looks_like_start(&opening)
}

fn create_new(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).append(true).create_new(true).open(path)
}

fn lock(file: &File, path: &Path) -> Result<()> {
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => CliError::input(format!(
            "{} is in use by another search: stop that one first",
            path.display()
        )),
        TryLockError::Error(error) => cannot_write(path, error),
    })
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path)
        .map_err(|error| CliError::input(format!("{path:?} cannot be a journal: {error}")))
}

fn resume_command(path: &Path) -> String {
    format!("costsect resume {}", shlex::try_quote(&path.to_string_lossy()).unwrap_or_default())
}

fn cannot_write(path: &Path, error: io::Error) -> CliError {
    CliError::unfinished(format!("cannot write the journal {}: {error}", path.display()))
}
