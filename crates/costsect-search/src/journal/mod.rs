//! The file that lets a search outlive its process. The engine's `journal` has the encoding.

mod details;

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use costsect_bisect::journal::{Contents, Entry, FORMAT, Record, first_line};

use self::details::Settings;
pub use self::details::{Abort, RunDetails, Stop};
use crate::error::{Error, Result};
use crate::hint::SearchHint;
use crate::lock::{self, Lock};
use crate::sink::Reporter;
use crate::statement::Statement;

/// How long a step waits for others that are recording their verdicts.
const PATIENCE: Duration = Duration::from_secs(5);

/// A search's records, and the file that holds them. The default one has no file yet.
///
/// Records are first drafted, so that a command can check them all before it writes any.
#[derive(Default)]
pub struct JournalFile {
    /// Absent if nothing is to be written.
    file: Option<(Lock, File)>,
    path: PathBuf,
    records: Vec<Record>,
    /// How many of them are in the file.
    written: usize,
    /// What must be written before another line can be.
    repair: String,
}

/// What a journal is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// To read it, which works while another process is searching.
    Read,
    /// To run the search. This is refused if another process has the journal.
    Search,
    /// To add a verdict. This waits a few seconds for another process that has the journal.
    Step,
}

impl JournalFile {
    /// The journal, and its statement as later records leave it.
    pub fn open(path: &Path, access: Access, reporter: &Reporter) -> Result<(Self, Statement)> {
        let (mut journal, bytes) = JournalFile::read(path, access)?;
        if bytes.is_empty() {
            let cause = "it is empty, since its search was killed as it began";
            return Err(cannot_read(path, cause).hint(SearchHint::StartAgain));
        }
        let contents = journal.take_records(&bytes)?;
        if contents.is_torn() && access != Access::Read {
            reporter.warn("the journal's last line was cut short, and is ignored");
        }
        let mut statement = amended(&contents).map_err(|error| cannot_read(path, error))?;
        if statement.directory.as_os_str().is_empty() {
            statement.directory = std::env::current_dir().map_err(|it| cannot_read(path, it))?;
        }
        Ok((journal, statement))
    }

    /// The journal with no records yet, and the bytes that hold them.
    pub(crate) fn read(path: &Path, access: Access) -> Result<(JournalFile, Vec<u8>)> {
        let path = absolute(path)?;
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(cannot_read(&path, "it is not a file"));
        }
        let refuse = |error: io::Error| cannot_read(&path, &error).caused_by(error);
        let opened = OpenOptions::new().read(true).append(access != Access::Read).open(&path);
        let mut file = opened.map_err(refuse)?;
        let lock = match access {
            Access::Read => None,
            Access::Search => Some(lock(&file, &path, Duration::ZERO)?),
            Access::Step => Some(lock(&file, &path, PATIENCE)?),
        };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(refuse)?;
        let file = lock.map(|lock| (lock, file));
        Ok((JournalFile { file, path, ..JournalFile::default() }, bytes))
    }

    /// Parses what [`JournalFile::read`] gave.
    pub(crate) fn take_records<'a>(&mut self, bytes: &'a [u8]) -> Result<Contents<'a>> {
        let contents = Contents::parse(bytes).map_err(|error| cannot_read(&self.path, error))?;
        self.records = contents.records().to_vec();
        self.written = self.records.len();
        self.repair = contents.repair();
        Ok(contents)
    }

    /// Gives a new journal its file, and writes the drafts. A file that is there must be empty.
    pub(crate) fn create(&mut self, path: &Path, statement: &Statement) -> Result<()> {
        let path = absolute(path)?;
        let exists = || {
            Error::input(format!("{} exists already", path.display()))
                .hint(SearchHint::OtherJournal)
                .hint(SearchHint::Resume(path.clone()))
        };
        let is_taken = |metadata: std::fs::Metadata| !metadata.is_file() || metadata.len() > 0;
        if path.symlink_metadata().is_ok_and(is_taken) {
            return Err(exists());
        }
        let file = open_to_append(&path).map_err(|error| cannot_write(&path, error))?;
        let lock = lock(&file, &path, Duration::ZERO)?;
        // Another search may have had the lock in between.
        if file.metadata().is_ok_and(is_taken) {
            return Err(exists());
        }
        let write = || {
            let mut out = BufWriter::with_capacity(1 << 16, &file);
            serde_json::to_writer(&mut out, &first_line(statement))?;
            writeln!(out).and_then(|()| out.flush()).and_then(|()| file.sync_data())
        };
        if let Err(error) = write() {
            // Half a first line cannot be resumed, and would be in the way of another try.
            let _ = std::fs::remove_file(&path);
            return Err(cannot_write(&path, error));
        }
        // The file's name must survive a power cut too. Not every file system can sync a folder.
        let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
        (self.file, self.path) = (Some((lock, file)), path);
        self.flush()
    }

    /// Adds a record, which the next [flush](JournalFile::flush) writes.
    pub fn draft(&mut self, record: Record) {
        self.records.push(record);
    }

    /// Drafts that the rules are now those of `statement`.
    pub fn draft_rules(&mut self, statement: &Statement) -> Result<()> {
        self.draft(Record::new(Entry::Rules).with(&statement.rules)?);
        Ok(())
    }

    /// Drafts that the prices and the options are now those of `statement`.
    pub fn draft_settings(&mut self, statement: &Statement, with_candidates: bool) -> Result<()> {
        self.draft(Record::new(Entry::Settings).with(&Settings::of(statement, with_candidates))?);
        Ok(())
    }

    /// Returns once the drafts are on the disk.
    pub fn flush(&mut self) -> Result<()> {
        let drafts = &self.records[self.written..];
        let Some((_, file)) = self.file.as_mut().filter(|_| !drafts.is_empty()) else {
            return Ok(());
        };
        let mut lines = self.repair.clone();
        lines.extend(drafts.iter().map(|record| format!("{record}\n")));
        let mut write = || {
            let length = file.metadata()?.len();
            // Half a line would damage the journal as soon as another followed it.
            file.write_all(lines.as_bytes()).inspect_err(|_| drop(file.set_len(length)))?;
            file.sync_data()
        };
        write().map_err(|error| cannot_write(&self.path, error))?;
        self.written = self.records.len();
        self.repair.clear();
        Ok(())
    }

    /// Lets go of the file and its lock. The records can still be read.
    pub fn close(&mut self) {
        self.file = None;
    }

    /// Writes the journal again if it has been deleted, as by a test that runs `git clean`.
    pub(crate) fn restore(&mut self, reporter: &Reporter) -> Result<()> {
        if self.path.try_exists().unwrap_or(true) {
            return Ok(());
        }
        let Some((old_lock, mut file)) = self.file.take() else { return Ok(()) };
        let mut copy = || {
            let mut copy = open_to_append(&self.path)?;
            file.rewind()?;
            io::copy(&mut file, &mut copy)?;
            copy.sync_data().map(|()| copy)
        };
        match copy() {
            Ok(copy) => {
                drop(old_lock);
                self.file = Some((lock(&copy, &self.path, Duration::ZERO)?, copy));
                reporter.warn(
                    "the journal was deleted, and is restored: keep it out of the test's way",
                );
            }
            // To stop now would lose the verdicts for certain.
            Err(error) => {
                self.file = Some((old_lock, file));
                reporter.warn(format!("the journal is gone, and cannot be restored: {error}"));
            }
        }
        Ok(())
    }

    /// Where the file is. It is empty if there is none.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every record, whether or not it still counts.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The records that still count, in order.
    pub fn standing(&self) -> Vec<&Record> {
        Record::standing(&self.records)
    }

    /// How many readings still count.
    pub fn probe_count(&self) -> usize {
        self.standing().into_iter().filter_map(Record::probed).count()
    }

    /// The logs that any run names, whether or not it still counts.
    pub fn logs(&self) -> Vec<String> {
        self.records.iter().filter_map(|record| record.fields::<RunDetails>().ok()?.log).collect()
    }

    /// How many seconds the search has taken on the clock, as far as its records say.
    pub fn clock(&self) -> f64 {
        let clock = |record: &Record| match record.entry() {
            Entry::Probe { run, .. } | Entry::Cancel { run, .. } => run.clock,
            _ => stop_of(record).map(|stop| stop.clock),
        };
        self.records.iter().filter_map(clock).fold(0.0, f64::max)
    }

    /// Why the search stopped, if nothing has happened since.
    pub fn last_stop(&self) -> Option<Stop> {
        stop_of(self.records.last()?)
    }

    /// The probes that stopped the search, and have been given no verdict since.
    pub(crate) fn aborts(&self) -> Vec<Abort> {
        let logs = self.logs();
        let aborts = self.records.iter().filter_map(|record| stop_of(record)?.aborted);
        aborts.filter(|it| it.details.log.as_ref().is_some_and(|log| !logs.contains(log))).collect()
    }
}

/// Whether the file at `path` starts as a journal does.
pub fn is_journal(path: &Path) -> bool {
    let mut opening = Vec::new();
    let mut read = || File::open(path)?.take(64).read_to_end(&mut opening);
    path.is_file() && read().is_ok() && String::from_utf8_lossy(&opening).contains(FORMAT)
}

/// The folder that holds the output of each probe.
pub fn log_folder(journal: &Path) -> PathBuf {
    journal.with_added_extension("logs")
}

fn amended(contents: &Contents) -> std::result::Result<Statement, costsect_bisect::Error> {
    let mut statement: Statement = contents.header()?;
    for record in contents.records() {
        match record.entry() {
            Entry::Rules => statement.rules = record.fields()?,
            Entry::Settings => record.fields::<Settings>()?.apply(&mut statement),
            _ => drop(record.fields::<RunDetails>()?),
        }
    }
    Ok(statement)
}

fn stop_of(record: &Record) -> Option<Stop> {
    if let Entry::Stop = record.entry() { record.fields().ok() } else { None }
}

fn open_to_append(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).append(true).create(true).open(path)
}

fn lock(file: &File, path: &Path, patience: Duration) -> Result<Lock> {
    let asked = Instant::now();
    loop {
        match lock::try_lock(file, path) {
            Ok(lock) => return Ok(lock),
            Err(held) if asked.elapsed() >= patience => {
                let error = Error::input(format!("{} is in use by another search", path.display()));
                return Err(error.hint(SearchHint::StopOtherSearch { marker: held.marker }));
            }
            Err(_) => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path)
        .map_err(|error| Error::input(format!("{path:?} cannot be a journal: {error}")))
}

pub(crate) fn cannot_read(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot read the journal {}: {cause}", path.display()))
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::unfinished(format!("cannot write the journal {}: {error}", path.display()))
        .caused_by(error)
}
