//! The file that lets a search outlive its process.

mod entry;

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use costsect_bisect::journal::{Contents, FORMAT, Record};
use serde::Serialize;
use serde_json::{Value, json};

use self::entry::Amendment;
pub use self::entry::{Entry, Probe, RunDetails, RunInfo, Verdict};
use crate::error::{Error, Result};
use crate::state_folder as state;
use crate::statement::Statement;
use crate::statement::stored_path;
use crate::terminal;

/// How long a step waits for others that are recording their verdicts.
const PATIENCE: Duration = Duration::from_secs(5);

/// Records are first drafted, so that a command can check them all before it writes any.
#[derive(Default)]
pub struct JournalFile {
    /// Locked for as long as it is open. Absent if nothing is to be written.
    file: Option<File>,
    path: PathBuf,
    records: Vec<Record>,
    /// How many of them are in the file.
    written: usize,
    /// The version of the format that the drafts need.
    version: u64,
    /// How many records there were when the command was last replaced, if it was.
    command_replaced_at: Option<usize>,
    /// What must be written before another line can be.
    repair: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// This works while another process is searching.
    Read,
    Search,
    Step,
}

impl JournalFile {
    /// Gives a new journal its file: at `path`, or else in the user's state folder.
    pub fn create(&mut self, path: Option<&Path>, statement: &Statement) -> Result<()> {
        #[derive(Serialize)]
        struct FirstLine<'a> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            statement: &'a Statement,
        }
        let path = match path {
            Some(path) => absolute(path)?,
            None => state::made(&state::folder()?)?.join(format!("{}.jsonl", statement.id)),
        };
        let file = create_new(&path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Error::input(format!(
                "{} exists already: name another --journal, or go on with: {}",
                path.display(),
                resume_command(&path)
            )),
            _ => cannot_write(&path, error),
        })?;
        lock(&file, &path, Duration::ZERO)?;
        let write = || {
            let mut out = BufWriter::with_capacity(1 << 16, &file);
            let line = FirstLine { format: FORMAT, version: statement.version(), statement };
            serde_json::to_writer(&mut out, &line)?;
            writeln!(out).and_then(|()| out.flush()).and_then(|()| file.sync_data())
        };
        if let Err(error) = write() {
            // Half a first line cannot be resumed, and would be in the way of another try.
            let _ = std::fs::remove_file(&path);
            return Err(cannot_write(&path, error));
        }
        // The file's name must survive a power cut too. Not every file system can sync a folder.
        let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
        (self.file, self.path) = (Some(file), path);
        self.flush()
    }

    /// The journal, and its statement as later events leave it.
    pub fn open(path: &Path, access: Access) -> Result<(JournalFile, Statement)> {
        let path = absolute(path)?;
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::input(format!("cannot read the journal {}: {cause}", path.display()))
        };
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(refuse(&"it is not a file"));
        }
        let opened = OpenOptions::new().read(true).append(access != Access::Read).open(&path);
        let mut file = opened.map_err(|error| refuse(&error))?;
        match access {
            Access::Read => {}
            Access::Search => lock(&file, &path, Duration::ZERO)?,
            Access::Step => lock(&file, &path, PATIENCE)?,
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(|error| refuse(&error))?;
        let contents = Contents::parse(&bytes).map_err(|error| refuse(&error))?;
        let mut statement: Statement = contents.header().map_err(|error| refuse(&error))?;
        if contents.is_torn() && access != Access::Read {
            terminal::warn("the journal's last line was cut short, and is ignored");
        }

        let mut command_replaced_at = None;
        for (number, record) in contents.records().iter().enumerate() {
            let amendment = record.fields().map_err(|error| refuse(&error))?;
            if matches!(&amendment, Amendment::Rules(rules) if rules.command != statement.rules.command)
            {
                command_replaced_at = Some(number);
            }
            amendment.apply(&mut statement);
        }
        let (records, repair) = (contents.records().to_vec(), contents.repair());
        let file = (access != Access::Read).then_some(file);
        if statement.directory.as_os_str().is_empty() {
            statement.directory = std::env::current_dir().map_err(|error| refuse(&error))?;
        }
        let (written, version) = (records.len(), 1);
        Ok((
            JournalFile { file, path, records, written, version, command_replaced_at, repair },
            statement,
        ))
    }

    pub fn draft(&mut self, record: Record) {
        self.version = self.version.max(record.version());
        self.records.push(record);
    }

    /// Drafts the fields of two objects as one record.
    pub fn draft_fields(&mut self, mut fields: Value, more: Value) -> Result<()> {
        if let (Some(fields), Value::Object(more)) = (fields.as_object_mut(), more) {
            fields.extend(more);
        }
        self.draft(Record::from_fields(&fields)?);
        Ok(())
    }

    /// Drafts that the rules are now those of `statement`.
    pub fn draft_rules(&mut self, statement: &Statement, is_new_command: bool) -> Result<()> {
        self.version = self.version.max(statement.version());
        if is_new_command {
            self.command_replaced_at = Some(self.records.len());
        }
        self.draft_fields(json!({ "event": "rules" }), json!(statement.rules))
    }

    /// Drafts that the costs and the options are now those of `statement`.
    pub fn draft_settings(&mut self, statement: &Statement, with_candidates: bool) -> Result<()> {
        let directory = stored_path::serialize(&statement.directory, serde_json::value::Serializer);
        let settings = json!({
            "directory": directory.map_err(Error::unfinished)?,
            "objective": statement.objective,
            "prices": statement.prices,
            "options": statement.options,
            "candidates": with_candidates.then_some(&statement.candidates),
        });
        self.draft_fields(json!({ "event": "settings" }), settings)
    }

    /// Returns once the drafts are on the disk.
    pub fn flush(&mut self) -> Result<()> {
        let drafts = &self.records[self.written..];
        let Some(mut file) = self.file.as_ref().filter(|_| !drafts.is_empty()) else {
            return Ok(());
        };
        let mut lines = std::mem::take(&mut self.repair);
        lines.extend(drafts.iter().map(|record| format!("{record}\n")));
        let raised = if self.version > 1 { raise_version(file, &self.path) } else { Ok(()) };
        let written = raised.and_then(|()| file.write_all(lines.as_bytes()));
        written.and_then(|()| file.sync_data()).map_err(|error| cannot_write(&self.path, error))?;
        (self.written, self.version) = (self.records.len(), 1);
        Ok(())
    }

    /// Writes the journal again if it has been deleted, as by a test that runs `git clean`.
    pub fn restore(&mut self) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        if self.path.try_exists()? {
            return Ok(());
        }
        let mut copy = create_new(&self.path)?;
        copy.try_lock()?;
        file.rewind()?;
        io::copy(file, &mut copy)?;
        *file = copy;
        terminal::warn("the journal was deleted, and is restored: keep it out of the test's way");
        file.sync_data()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The records that still count, in order.
    pub fn standing(&self) -> Vec<&Record> {
        Record::standing(&self.records)
    }

    /// The same, with the command line's own fields.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        entries(&self.records)
    }

    /// The logs that any record names, whether or not it still counts.
    pub fn logs(&self) -> Vec<String> {
        self.records.iter().filter_map(|record| record.fields::<RunDetails>().ok()?.log).collect()
    }

    /// How many seconds the search has taken on the clock, as far as its records say.
    pub fn clock(&self) -> f64 {
        let clock = |record: &Record| record.fields::<Value>().ok()?["clock"].as_f64();
        self.records.iter().filter_map(clock).fold(0.0, f64::max)
    }

    /// The entries that came after the command was replaced, if it was.
    pub fn entries_by_new_command(&self) -> Result<Vec<Entry>> {
        entries(&self.records[self.command_replaced_at.unwrap_or(self.records.len())..])
    }
}

fn entries(records: &[Record]) -> Result<Vec<Entry>> {
    Record::standing(records).into_iter().map(|record| Ok(record.fields()?)).collect()
}

/// Changes the one digit of the statement's version, so that an older release refuses the journal
/// rather than misread what follows.
fn raise_version(file: &File, path: &Path) -> io::Result<()> {
    let mut opening = [0; 256];
    let length = file.read_at(&mut opening, 0)?;
    let field = opening[..length].windows(9).position(|name| name == b"\"version\"");
    let digit = field.and_then(|field| (field..length).find(|&at| opening[at].is_ascii_digit()));
    let Some(at) = digit.filter(|&at| opening[at] == b'1') else { return Ok(()) };
    // A file that is open for appending cannot be written anywhere else.
    OpenOptions::new().write(true).open(path)?.write_all_at(b"2", at as u64)
}

pub fn is_journal(path: &Path) -> bool {
    let mut opening = Vec::new();
    let mut read = || File::open(path)?.take(64).read_to_end(&mut opening);
    path.is_file() && read().is_ok() && String::from_utf8_lossy(&opening).contains(FORMAT)
}

pub fn resume_command(path: &Path) -> String {
    format!("costsect resume {}", shlex::try_quote(&path.to_string_lossy()).unwrap_or_default())
}

fn create_new(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).append(true).create_new(true).open(path)
}

fn lock(file: &File, path: &Path, patience: Duration) -> Result<()> {
    let asked = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(cannot_write(path, error)),
            Err(TryLockError::WouldBlock) if asked.elapsed() >= patience => {
                let path = path.display();
                return Err(Error::input(format!(
                    "{path} is in use by another search: stop that one first"
                )));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path)
        .map_err(|error| Error::input(format!("{path:?} cannot be a journal: {error}")))
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::unfinished(format!("cannot write the journal {}: {error}", path.display()))
}
