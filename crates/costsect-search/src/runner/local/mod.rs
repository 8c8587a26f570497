//! Probes on this machine.

mod orphans;
mod process;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use orphans::end_orphans;

use super::backend::{Attempt, Backend, LocalWorkspace, Run, Task};
use super::tail;
use crate::error::{Error, Result};
use crate::hint::RunnerHint;
use crate::statement::rules::Metric;
use crate::workspace::{Launch, Workspace};
use process::Process;

/// How often a timed test is run again because the search was suspended meanwhile.
const MAX_RETIMINGS: usize = 3;

pub struct Local {
    workspace: LocalWorkspace,
}

impl Local {
    /// `directory` is where the search was started.
    pub fn new(workspace: Box<dyn Workspace>, directory: &Path) -> Local {
        Local { workspace: LocalWorkspace::new(workspace, directory) }
    }
}

impl Backend for Local {
    fn run(&mut self, task: &mut Task) -> Attempt {
        let mut launch = self.workspace.launch(task)?;
        let prefix = write_prefix(task)?;
        launch.set_variables.extend(task.variables().map(|(name, value)| (name.into(), value)));
        launch.set_variables.push((orphans::MARKER.into(), task.record.job.clone().into()));
        launch
            .set_variables
            .extend(prefix.iter().map(|path| ("COSTSECT_PREFIX".into(), path.into())));
        let run = run_steps(&launch, task);
        if let Some(path) = prefix {
            let _ = fs::remove_file(path);
        }
        Ok(run?)
    }

    fn leave(self: Box<Self>, is_over: bool) -> Result<()> {
        self.workspace.leave(is_over)
    }
}

fn run_steps(launch: &Launch, task: &mut Task) -> Result<Run> {
    let rules = task.record.rules.clone();
    let mut run = Run::default();
    if let Some(line) = task.setup().filter(|_| !task.is_cancelled()) {
        let words =
            ["/bin/sh", "-c", launch.setup.as_deref().unwrap_or(line)].map(OsString::from).to_vec();
        let timeout = rules.setup.as_ref().and_then(|setup| setup.timeout);
        let setup = Process::start(&Launch { words, ..launch.clone() }, task, false)?;
        if !run.setup.insert(setup.wait(task, timeout).step).has_passed() {
            return Ok(run);
        }
    }
    for _ in 0..=MAX_RETIMINGS {
        if task.is_cancelled() {
            return Ok(Run { test: None, ..run });
        }
        let report = rules.report_file().map(|file| launch.directory.join(file));
        report.as_deref().map_or(Ok(()), remove_report)?;
        task.log.begin_test();
        let ended = Process::start(launch, task, rules.reads_output())?.wait(task, rules.timeout);
        (run.test, run.stdout) = (Some(ended.step), ended.stdout);
        if let Some(path) = report {
            run.stdout = tail::of_file(&path, task.max_report_size()).map_err(|error| {
                Error::unfinished(format!("cannot read {}: {error}", path.display()))
            })?;
        }
        let is_mistimed = ended.was_suspended && ended.step.ending.status().is_some();
        if !(is_mistimed && rules.metric == Some(Metric::Time)) {
            return Ok(run);
        }
    }
    Err(Error::unfinished(
        "the test cannot be timed, since costsect keeps being suspended or kept waiting",
    )
    .hint(RunnerHint::DoNotSuspend))
}

/// An old report must not pass for that of a test which writes none.
fn remove_report(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::unfinished(format!("cannot remove {}: {error}", path.display())))
        }
        _ => Ok(()),
    }
}

fn write_prefix(task: &Task) -> Result<Option<PathBuf>> {
    let Some(prefix) = &task.prefix else { return Ok(None) };
    let path = task.log.path().with_file_name(format!("{}.prefix", task.record.slot));
    let written = fs::write(&path, prefix).and_then(|()| std::path::absolute(&path));
    written
        .map(Some)
        .map_err(|error| Error::unfinished(format!("cannot write {}: {error}", path.display())))
}
