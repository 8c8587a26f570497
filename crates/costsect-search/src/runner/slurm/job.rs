//! Following one Slurm job, through its folder on the shared file system and through the queue.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::thread;
use std::time::{Duration, Instant};

use super::queue::{self, State};
use crate::runner::backend::{Attempt, Failure, OUTPUT_KEPT, POLL_INTERVAL, Run, Task};
use crate::runner::wrapper;
use crate::{Reporter, interrupt};

/// The queue is asked ever less often, to spare the controller. The folder tells of most ends.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);
/// How long a network file system may take to show a file, and the controller may stay silent.
const PATIENCE: Duration = Duration::from_secs(90);
/// How long a job has to end its probe, besides the probe's grace, before Slurm is asked to.
const TIME_TO_NOTICE: Duration = Duration::from_secs(3);

pub struct Job<'a> {
    task: &'a mut Task,
    folder: PathBuf,
    /// How much of the job's log has been passed on.
    relayed: u64,
    cancelled_at: Option<Instant>,
    is_scancelled: bool,
}

impl Job<'_> {
    pub fn new(task: &mut Task, folder: PathBuf) -> Job<'_> {
        task.log.restart(&wrapper::marker(task));
        Job { task, folder, relayed: 0, cancelled_at: None, is_scancelled: false }
    }

    /// Waits until nothing of the job runs, or fails if that cannot be told.
    pub fn wait(&mut self) -> io::Result<State> {
        let (mut asked, mut answered) = (Instant::now(), Instant::now());
        let (mut interval, mut phase) = (SHORTEST_INTERVAL, (false, false));
        let mut stuck = None;
        loop {
            self.relay();
            self.cancel_if_asked()?;
            if interrupt::is_urgent() && !self.has("result") {
                return Err(io::Error::other("the job's end was not waited for"));
            }
            let before = std::mem::replace(&mut phase, (self.has("result"), self.is_scancelled));
            interval = if before == phase { interval } else { Duration::ZERO };
            if asked.elapsed() < interval {
                thread::sleep(POLL_INTERVAL * 2);
                continue;
            }
            match queue::state(&self.task.record.job) {
                Ok(State::Active) => answered = Instant::now(),
                Ok(State::Stuck(reason)) => {
                    queue::cancel(&self.task.record.job)?;
                    stuck = Some(State::Stuck(reason));
                }
                Ok(state) => return Ok(stuck.unwrap_or(state)),
                Err(error) if self.task.is_cancelled() => return Err(error),
                Err(_) if answered.elapsed() < PATIENCE => {}
                // A job that has started does not need the controller.
                Err(_) if self.has("result") => return Ok(State::Unknown),
                Err(error) if self.has("pid") => warn_of_silence(&error, &self.task.reporter),
                Err(error) => return Err(error),
            }
            asked = Instant::now();
            interval = interval.mul_f64(1.3).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        }
    }

    /// When Slurm ends a job, the test may die first, and leave a result that means nothing.
    /// Running out of memory, though, is the test's own doing.
    pub fn conclude(mut self, state: &State) -> Attempt {
        let is_complete = matches!(state, State::Ended(state) if state == "COMPLETED");
        let ended = Instant::now();
        while is_complete && !self.has("result") && ended.elapsed() < PATIENCE {
            // Listing a folder makes a network file system look again.
            let _ = fs::read_dir(&self.folder).map(Iterator::count);
            self.task.pause(POLL_INTERVAL * 10);
            if self.task.is_cancelled() {
                break;
            }
        }
        self.relay();
        let is_believed = match state {
            State::Ended(state) => is_complete || state == "OUT_OF_MEMORY",
            _ => !self.is_scancelled,
        };
        if let Some(result) =
            fs::read_to_string(self.folder.join("result")).ok().filter(|_| is_believed)
        {
            let stdout = read_end(&self.folder.join("stdout")).map_err(|error| {
                Failure::lost(format!("on Slurm, the output was lost: {error}"))
            })?;
            self.task.log.append(&stdout);
            return wrapper::read_result(&result, self.task, stdout);
        }
        if self.cancelled_at.is_some() {
            return Ok(Run::default());
        }
        Err(Failure::lost(match state {
            State::Stuck(reason) => {
                format!("Slurm cannot start the job ({reason}): check --slurm-args")
            }
            State::Ended(state) if state == "FAILED" && !self.has("pid") => format!(
                "the Slurm job failed at once: can the nodes write in {}?",
                self.folder.display()
            ),
            State::Ended(state) => format!("the Slurm job ended as {state}, with no result"),
            _ => "the Slurm job is gone, with no result".into(),
        }))
    }

    /// A job that runs is asked first, since it then keeps to `--kill-after`, and tells its time.
    fn cancel_if_asked(&mut self) -> io::Result<()> {
        if !self.task.is_cancelled() || self.is_scancelled || self.has("result") {
            return Ok(());
        }
        let asked = *self.cancelled_at.get_or_insert_with(|| {
            let _ = File::create(self.folder.join("cancel"));
            Instant::now()
        });
        if interrupt::is_urgent() {
            stop_at_once(&self.folder);
        }
        let allowed = self.task.record.rules.grace().saturating_add(TIME_TO_NOTICE);
        if !self.has("pid") || asked.elapsed() > allowed || interrupt::is_urgent() {
            queue::cancel(&self.task.record.job)?;
            self.is_scancelled = true;
        }
        Ok(())
    }

    fn has(&self, file: &str) -> bool {
        self.folder.join(file).exists()
    }

    /// The log is opened anew each time, since only that makes a network file system look again.
    fn relay(&mut self) {
        let Ok(mut log) = File::open(self.folder.join("log")) else { return };
        let size = log.metadata().map_or(0, |metadata| metadata.len());
        let mut buffer = [0; 1 << 16];
        while self.relayed < size
            && let Ok(length @ 1..) =
                log.seek(SeekFrom::Start(self.relayed)).and_then(|_| log.read(&mut buffer))
        {
            self.task.log.append(&buffer[..length]);
            self.relayed += length as u64;
        }
    }
}

/// Tells the job in `folder` to end its probe without grace, or never to start it.
pub fn stop_at_once(folder: &Path) {
    for flag in ["now", "cancel"] {
        let _ = File::create(folder.join(flag));
    }
}

fn warn_of_silence(error: &io::Error, reporter: &Reporter) {
    static WARNING: Once = Once::new();
    WARNING.call_once(|| {
        reporter.warn(format!("Slurm does not answer ({error}): waiting for the jobs that run"));
    });
}

/// Empty if there is no such file.
fn read_end(path: &Path) -> io::Result<Vec<u8>> {
    let mut end = Vec::new();
    if path.exists() {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(OUTPUT_KEPT as u64)))?;
        file.take(OUTPUT_KEPT as u64).read_to_end(&mut end)?;
    }
    Ok(end)
}
