//! What every way of running a probe has in common.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::logs::Log;
use super::notes::{Note, Notes};
use super::status::Ending;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::workspace::{Launch, PrepareError, Workspace};

/// The longest that a cancellation or Ctrl-C goes unnoticed.
pub const NAP: Duration = Duration::from_millis(20);

/// The most bytes, from the end of standard output, in which a measurement is looked for.
pub const OUTPUT_KEPT: usize = 4 << 20;

/// Runs the probes of one slot. When a call returns a [`Run`], nothing of it is still running.
pub trait Engine: Send {
    fn run(&mut self, task: &mut Task) -> Attempt;

    /// Sees to its end a task that a killed search started.
    fn adopt(&mut self, _task: &mut Task) -> Attempt {
        Ok(Run::default())
    }

    fn leave(self: Box<Self>, is_over: bool) -> Result<()>;
}

pub type Attempt = std::result::Result<Run, Failure>;

pub struct Task {
    pub note: Note,
    pub notes: Notes,
    pub prefix: Option<String>,
    /// Whether the candidate must be checked out and set up. With no setup it always is, which
    /// undoes what the last run did to the files.
    pub is_move: bool,
    pub log: Log,
    pub cancel: Arc<AtomicBool>,
}

/// What ran. A step is missing if it was not needed, or was not reached.
#[derive(Debug, Default)]
pub struct Run {
    pub setup: Option<Step>,
    pub test: Option<Step>,
    /// The end of the test's standard output, if it holds the measurement.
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
    Lost(String),
    Fatal(Error),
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
            thread::sleep(NAP.min(time));
        }
    }

    /// The line for `sh -c` that must run before the test.
    pub fn setup(&self) -> Option<&str> {
        self.note.rules.setup_command().filter(|_| self.is_move)
    }

    /// What both the setup and the test find in their environment, besides the prefix.
    pub fn variables(&self) -> [(&'static str, OsString); 2] {
        let Note { candidate, slot, .. } = &self.note;
        [("COSTSECT_PROBE", candidate.into()), ("COSTSECT_SLOT", slot.to_string().into())]
    }
}

/// A workspace on this machine's file system, and how to test what it holds.
pub struct Prepared {
    workspace: Box<dyn Workspace>,
    /// Where the search was started.
    directory: PathBuf,
    launch: Option<Launch>,
}

impl Prepared {
    pub fn new(workspace: Box<dyn Workspace>, directory: &Path) -> Prepared {
        Prepared { workspace, directory: directory.into(), launch: None }
    }

    pub fn launch(&mut self, task: &Task) -> Result<Launch> {
        let scripts = task.note.rules.scripts.iter();
        scripts
            .filter(|script| !self.workspace.has_copy_of(script))
            .try_for_each(|script| check_script(&self.directory, script))?;
        if let Some(launch) = self.launch.clone().filter(|_| !task.is_move) {
            return Ok(launch);
        }
        self.launch = None;
        let candidate = &task.note.candidate;
        let launch = self.workspace.prepare(candidate).map_err(|failure| match failure {
            PrepareError::Candidate(cause) => Error::unfinished(format!(
                "{cause}\nIf that cannot be fixed, resume with --skip {candidate:.12}"
            )),
            PrepareError::Workspace(cause) => cause,
        })?;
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
    Err(Error::unfinished(format!(
        "the test script {} is gone: put it back, or resume with another command after --",
        path.display()
    )))
}

pub fn cannot_run(program: &str, place: &str, cause: &str) -> Error {
    Error::unfinished(format!(
        "cannot run {program} {place}: {cause}. No shell is involved, so name an executable file, \
         with its arguments as separate words"
    ))
}
