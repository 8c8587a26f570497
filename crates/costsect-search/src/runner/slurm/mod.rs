//! Probes as Slurm jobs, in workspaces on the shared file system.
//!
//! One job runs both the setup and the test, and times them itself. So the wait in the queue
//! counts neither against a time-out nor as a cost.

mod job;
mod queue;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::backend::{Attempt, Backend, Failure, LocalWorkspace, POLL_INTERVAL, Run, Task};
use super::wrapper;
use crate::error::{Error, Result};
use crate::hint::RunnerHint;
use crate::interrupt;
use crate::journal::log_folder;
use crate::shell::Script;
use crate::workspace::{Launch, Workspace};
use job::Job;
pub use queue::Queue;

/// How long a cancelled job may take to go. By default Slurm kills it after 30 seconds.
const LONGEST_DEATH: Duration = Duration::from_secs(120);
/// That of a slot's folder of jobs.
const EXTENSION: &str = "slurm";

pub struct Slurm {
    workspace: LocalWorkspace,
    queue: Arc<Queue>,
    /// It has a folder for each of the slot's jobs, until the next one starts.
    jobs: PathBuf,
    /// The last job that was seen to end.
    ended: Option<String>,
}

impl Slurm {
    /// `directory` is where the search was started.
    pub fn new(
        workspace: Box<dyn Workspace>,
        directory: &Path,
        journal: &Path,
        slot: usize,
        queue: Arc<Queue>,
    ) -> Slurm {
        let jobs = log_folder(journal).join(format!("{slot}.{EXTENSION}"));
        let jobs = std::path::absolute(&jobs).unwrap_or(jobs);
        Slurm { workspace: LocalWorkspace::new(workspace, directory), queue, jobs, ended: None }
    }

    fn submit(&mut self, task: &Task, launch: &Launch) -> io::Result<()> {
        let folder = self.jobs.join(&task.record.job);
        fs::create_dir_all(&folder)?;
        if let Some(prefix) = &task.prefix {
            fs::write(folder.join("prefix"), prefix)?;
        }
        let mut opening = Script::default();
        opening
            .set("_cs_job", &folder)
            .code("_cs_prepare() {\n")
            .call("cd", &[&launch.directory])
            .code("}\n");
        for variable in launch.removed_variables {
            opening.call("unset", &[variable]);
        }
        for (variable, value) in &launch.set_variables {
            let assignment = [OsStr::new(variable), value].join(OsStr::new("="));
            opening.call("export", &[assignment]);
        }
        let setup = task.setup().map(|line| launch.setup.as_deref().unwrap_or(line));
        opening.set("_cs_setup", setup.unwrap_or_default());
        opening.call("set --", &launch.words);
        // `sbatch` refuses some text, such as a DOS line break, so the user's is not shown to it.
        fs::write(folder.join("script"), wrapper::script(task, &opening).as_bytes())?;
        // Other shells drop the functions that bash exports, such as `module`.
        let has_bash = Path::new("/bin/bash").exists();
        let mut batch = Script::new(if has_bash { "#!/bin/bash\n" } else { "#!/bin/sh\n" });
        batch.call(".", &[folder.join("script")]);
        let this_job = queue::squeue_arguments(std::slice::from_ref(&task.record.job));
        batch.code("[ $? = 0 ] || exit 1\nexec >").word(folder.join(job::LAST_STATE));
        batch.code("\n").call("squeue", &this_job).code("exit 0\n");
        let arguments = task.record.rules.workers.slurm.as_deref().unwrap_or_default();
        queue::submit(&task.record.job, arguments, &folder, &batch)
    }
}

impl Backend for Slurm {
    fn run(&mut self, task: &mut Task) -> Attempt {
        remove_jobs(&self.jobs, self.ended.as_deref()).map_err(lost)?;
        let launch = self.workspace.launch(task)?;
        if task.is_cancelled() {
            return Ok(Run::default());
        }
        if let Err(error) = self.submit(task, &launch) {
            // After any other failure, the controller may have taken the job all the same.
            self.ended = (error.kind() == io::ErrorKind::NotFound).then(|| task.record.job.clone());
            return Err(lost(error));
        }
        self.adopt(task)
    }

    fn adopt(&mut self, task: &mut Task) -> Attempt {
        let name = task.record.job.clone();
        let mut job = Job::new(task, &self.queue, self.jobs.join(&name));
        let state = job.wait().map_err(lost)?;
        self.ended = Some(name);
        job.conclude(&state)
    }

    fn leave(self: Box<Self>, is_over: bool) -> Result<()> {
        let removed = remove_jobs(&self.jobs, self.ended.as_deref()).map_err(not_removed);
        self.workspace.leave(is_over && removed.is_ok()).and(removed)
    }
}

/// Ends the jobs that an earlier run lost track of, before their worktrees are used again. Those
/// in the `adopted` slots are spared.
pub fn end_strays(journal: &Path, adopted: &[usize]) -> Result<()> {
    let is_stray = |path: &PathBuf| {
        let slot = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        path.extension().is_some_and(|ending| ending == EXTENSION)
            && slot.is_some_and(|slot| !adopted.contains(&slot))
    };
    let slots: Vec<PathBuf> = entries(&log_folder(journal)).filter(is_stray).collect();
    // This much works even if the controller does not answer.
    slots.iter().flat_map(|slot| entries(slot)).for_each(|folder| job::stop_at_once(&folder));
    slots.iter().try_for_each(|slot| remove_jobs(slot, None)).map_err(not_removed)
}

/// Makes sure that none of a slot's `jobs` runs, and removes their folders.
fn remove_jobs(jobs: &Path, ended: Option<&str>) -> io::Result<()> {
    for folder in entries(jobs) {
        let job = folder.file_name().unwrap_or_default().to_string_lossy();
        let began = Instant::now();
        job::stop_at_once(&folder);
        while ended != Some(&job) && !queue::states(&[job.to_string()])?[0].is_over() {
            queue::cancel(&job)?;
            if began.elapsed() > LONGEST_DEATH || interrupt::is_urgent() {
                return Err(io::Error::other(format!("the job costsect-{job} has yet to end")));
            }
            thread::sleep((began.elapsed() / 2).max(POLL_INTERVAL * 10));
        }
        let _ = fs::remove_dir_all(&folder);
    }
    let _ = fs::remove_dir(jobs);
    Ok(())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn not_removed(error: io::Error) -> Error {
    Error::unfinished(format!("a Slurm job may still be there ({error})"))
        .hint(RunnerHint::ResumeToCleanUp)
}

fn lost(error: io::Error) -> Failure {
    Failure::lost(format!("Slurm failed: {error}"))
}
