//! What every way of running a probe has in common.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::logs::Log;
use super::records::{JobRecord, JobRecords};
use super::status::Ending;
use crate::error::{Error, Result};
use crate::hint::{Message, RunnerHint};
use crate::workspace::{Launch, PrepareError, Workspace};
use crate::{Reporter, interrupt};

/// The longest that a cancellation or Ctrl-C goes unnoticed.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Runs the probes of one slot. When a call returns a [`Run`], nothing of it is still running.
pub trait Backend: Send {
    fn run(&mut self, task: &mut Task) -> Attempt;

    /// Reattaches to a job left by a killed run, and waits for it.
    fn adopt(&mut self, _task: &mut Task) -> Attempt {
        Ok(Run::default())
    }

    fn leave(self: Box<Self>, is_over: bool) -> Result<()>;
}

pub type Attempt = std::result::Result<Run, Failure>;

pub struct Task {
    pub record: JobRecord,
    pub records: JobRecords,
    pub prefix: Option<String>,
    /// Whether the candidate must be checked out and set up. With no setup it always is, which
    /// undoes what the last run did to the files.
    pub is_move: bool,
    pub log: Log,
    pub cancel: Arc<AtomicBool>,
    pub reporter: Reporter,
}

/// What ran. A step is missing if it was not needed, or was not reached.
#[derive(Debug, Default)]
pub struct Run {
    pub setup: Option<Step>,
    pub test: Option<Step>,
    /// The end of what holds the measurement: the test's standard output, or its report file.
    pub stdout: Vec<u8>,
    /// The name of the machine, if it is another.
    pub node: Option<String>,
    pub is_adopted: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub ending: Ending,
    pub seconds: f64,
}

#[derive(Debug)]
pub enum Failure {
    /// Another try, or another worker, may succeed.
    Lost(Message),
    /// The candidate cannot be tested, for this reason.
    Skip(String),
    Fatal(Error),
}

impl Failure {
    pub fn to_prepare(candidate: &str, error: PrepareError) -> Failure {
        match error {
            PrepareError::Skip(cause) => Failure::Skip(cause),
            PrepareError::Candidate(cause) => cause.hint(RunnerHint::Skip(candidate.into())).into(),
            PrepareError::Workspace(cause) => cause.into(),
        }
    }

    pub fn lost(cause: impl Into<Message>) -> Failure {
        Failure::Lost(cause.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Fatal(error)
    }
}

impl Step {
    pub fn has_passed(self) -> bool {
        self.ending == Ending::Exit(0)
    }
}

impl Task {
    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed) || interrupt::is_raised()
    }

    /// Sleeps, unless the task is cancelled.
    pub fn pause(&self, time: Duration) {
        let began = Instant::now();
        while began.elapsed() < time && !self.is_cancelled() {
            thread::sleep(POLL_INTERVAL.min(time));
        }
    }

    /// The line for `sh -c` that must run before the test.
    pub fn setup(&self) -> Option<&str> {
        self.record.rules.setup_command().filter(|_| self.is_move)
    }

    /// The most bytes in which a measurement is looked for.
    pub fn max_report_size(&self) -> usize {
        if self.record.rules.report_file().is_some() { 64 << 20 } else { 4 << 20 }
    }

    /// What both the setup and the test find in their environment, besides the prefix.
    pub fn variables(&self) -> [(&'static str, OsString); 2] {
        let JobRecord { candidate, slot, .. } = &self.record;
        [("COSTSECT_PROBE", candidate.into()), ("COSTSECT_SLOT", slot.to_string().into())]
    }
}

/// A workspace on this machine's file system, and how to test what it holds.
pub struct LocalWorkspace {
    workspace: Box<dyn Workspace>,
    /// Where the search was started.
    directory: PathBuf,
    launch: Option<Launch>,
}

impl LocalWorkspace {
    pub fn new(workspace: Box<dyn Workspace>, directory: &Path) -> LocalWorkspace {
        LocalWorkspace { workspace, directory: directory.into(), launch: None }
    }

    pub fn launch(&mut self, task: &Task) -> std::result::Result<Launch, Failure> {
        let scripts = task.record.rules.scripts.iter();
        scripts
            .filter(|script| !self.workspace.has_copy_of(script))
            .try_for_each(|script| check_script(&self.directory, script))?;
        if let Some(launch) = self.launch.clone().filter(|_| !task.is_move) {
            return Ok(launch);
        }
        self.launch = None;
        let candidate = &task.record.candidate;
        let launch =
            self.workspace.prepare(candidate).map_err(|it| Failure::to_prepare(candidate, it))?;
        Ok(self.launch.insert(launch).clone())
    }

    pub fn leave(self, is_over: bool) -> Result<()> {
        self.workspace.leave(is_over)
    }
}

/// An interpreter that cannot find its script fails, which would pass for a verdict.
pub fn check_script(directory: &Path, script: &str) -> Result<()> {
    let path: PathBuf = directory.join(script).components().collect();
    if path.exists() {
        return Ok(());
    }
    let error = Error::unfinished(format!("the test script {} is gone", path.display()));
    Err(error.hint(RunnerHint::RestoreScript))
}

pub fn cannot_run(program: &str, place: &str, cause: &str) -> Error {
    Error::unfinished(format!("cannot run {program} {place}: {cause}"))
        .hint(RunnerHint::NameAnExecutable)
}
