//! Following one Slurm job, through its folder on the shared file system and through the queue.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::queue::{self, Queue, State};
use crate::error::Error;
use crate::hint::RunnerHint;
use crate::interrupt;
use crate::runner::backend::{Attempt, Failure, POLL_INTERVAL, Run, Task};
use crate::runner::{tail, wrapper};

/// The file in which a job notes its own state after its test, for when Slurm has forgotten it.
pub const LAST_STATE: &str = "state";

/// The folder shows most ends, so the queue is asked at intervals that double from this one.
const FIRST_INTERVAL: Duration = Duration::from_secs(1);
/// They start again from this one when the job is about to end.
const FIRST_INTERVAL_AT_END: Duration = Duration::from_millis(100);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
/// How long a network file system may take to show a file, and the controller may stay silent.
const PATIENCE: Duration = Duration::from_secs(90);
/// How long a job has to end its probe, besides the probe's grace, before Slurm is asked to.
const TIME_TO_NOTICE: Duration = Duration::from_secs(3);
/// How long a job may be blocked for one reason, with no start in sight.
const LONGEST_BLOCK: Duration = Duration::from_secs(3600);
/// The reasons that only mean that other jobs come first.
const WAITING_ITS_TURN: &[&str] = &["None", "Priority", "Resources", "Dependency", "Licenses"];

pub struct Job<'a> {
    task: &'a mut Task,
    queue: &'a Queue,
    folder: PathBuf,
    /// How much of the job's log has been passed on.
    relayed: u64,
    cancelled_at: Option<Instant>,
    is_scancelled: bool,
    block: Block,
    /// The reason for which the job was taken out of the queue, if it was.
    given_up_for: Option<String>,
}

/// Since when a pending job has been blocked, and why.
#[derive(Default)]
struct Block(Option<(String, Instant)>);

impl Block {
    /// Takes the job's latest state, and returns the reason if it has lasted too long.
    ///
    /// No reason is fatal in itself: Slurm shows even `InvalidAccount` for jobs that then start. A
    /// limit on the user's jobs is no block while others of the search run.
    fn update(&mut self, state: &State, others_run: bool, now: Instant) -> Option<String> {
        let reason = match state {
            State::Pending { reason, is_scheduled: false } if !others_run => Some(reason),
            _ => None,
        };
        let reason = reason.filter(|reason| !WAITING_ITS_TURN.contains(&reason.as_str()));
        self.0.take_if(|(earlier, _)| Some(&*earlier) != reason);
        let (reason, since) = self.0.get_or_insert((reason?.clone(), now));
        (now - *since >= LONGEST_BLOCK).then(|| reason.clone())
    }
}

impl<'a> Job<'a> {
    pub fn new(task: &'a mut Task, queue: &'a Queue, folder: PathBuf) -> Job<'a> {
        task.log.restart(&wrapper::marker(task));
        queue.watch(&task.record.job);
        Job {
            task,
            queue,
            folder,
            relayed: 0,
            cancelled_at: None,
            is_scancelled: false,
            block: Block::default(),
            given_up_for: None,
        }
    }

    /// Waits until nothing of the job runs, or fails if that cannot be told.
    pub fn wait(&mut self) -> io::Result<State> {
        let (mut asked, mut answered) = (Instant::now(), Instant::now());
        let (mut interval, mut is_ending) = (FIRST_INTERVAL, false);
        loop {
            self.relay();
            self.cancel_if_asked()?;
            if interrupt::is_urgent() && !self.has("result") {
                return Err(io::Error::other("the job's end was not waited for"));
            }
            if !is_ending && (self.is_scancelled || self.has("result")) {
                (is_ending, asked, interval) = (true, Instant::now(), FIRST_INTERVAL_AT_END);
            }
            if asked.elapsed() < interval {
                thread::sleep(POLL_INTERVAL * 2);
                continue;
            }
            // Another job's recent question serves as well as one of this job's own.
            match self.queue.state(&self.task.record.job, asked + interval / 2) {
                Ok(state) if state.is_over() => return Ok(state),
                Ok(state) => {
                    answered = Instant::now();
                    self.check_progress(&state)?;
                }
                Err(error) if self.task.is_cancelled() => return Err(error),
                Err(_) if answered.elapsed() < PATIENCE => {}
                // A job that has started does not need the controller.
                Err(error) if self.has("pid") => self.warn_of_silence(&error),
                Err(error) => return Err(error),
            }
            asked = Instant::now();
            interval = LONGEST_INTERVAL.min(interval * 2);
        }
    }

    /// When Slurm ends a job, the test may die first, and leave a result that means nothing.
    /// Running out of memory, though, is the test's own doing.
    pub fn conclude(mut self, state: &State) -> Attempt {
        let is_believed = match state {
            State::Ended(state) => state == "COMPLETED" || state == "OUT_OF_MEMORY",
            _ => self.ran_undisturbed(),
        };
        if is_believed {
            self.wait_for_result();
        }
        self.relay();
        if is_believed && let Ok(result) = fs::read_to_string(self.folder.join("result")) {
            let stdout = tail::of_file(&self.folder.join("stdout"), self.task.max_report_size())
                .map_err(|error| {
                    Failure::lost(format!("on Slurm, the output was lost: {error}"))
                })?;
            self.task.log.append(&stdout);
            return wrapper::read_result(&result, self.task, stdout);
        }
        if self.cancelled_at.is_some() {
            return Ok(Run::default());
        }
        if let Some(reason) = &self.given_up_for {
            let text = format!("Slurm has not started the job for an hour ({reason})");
            return Err(Error::unfinished(text).hint(RunnerHint::CheckSlurmArguments).into());
        }
        Err(Failure::lost(match state {
            State::Ended(state) if state == "FAILED" && !self.has("pid") => format!(
                "the Slurm job failed at once: can the nodes write in {}?",
                self.folder.display()
            ),
            State::Ended(state) => format!("the Slurm job ended as {state}, with no result"),
            _ if self.has("result") => {
                "Slurm has forgotten the job, and may have ended its test".into()
            }
            _ => "the Slurm job is gone, with no result".into(),
        }))
    }

    /// Reports why the job waits, and takes it out of the queue if it seems that it never will start.
    fn check_progress(&mut self, state: &State) -> io::Result<()> {
        if let State::Pending { reason, .. } = state
            && reason != "None"
            && self.queue.is_first_to_report(reason)
        {
            self.task.reporter.note(format!("a job is waiting in Slurm's queue ({reason})"));
        }
        if let Some(reason) = self.block.update(state, self.queue.is_any_running(), Instant::now())
        {
            queue::cancel(&self.task.record.job)?;
            self.is_scancelled = true;
            self.given_up_for = Some(reason);
        }
        Ok(())
    }

    fn warn_of_silence(&self, error: &io::Error) {
        if self.queue.is_first_to_report("silence") {
            let text = format!("Slurm does not answer ({error}): waiting for the jobs that run");
            self.task.reporter.warn(text);
        }
    }

    /// Whether the job itself saw, after its test, that Slurm had not begun to end it.
    fn ran_undisturbed(&self) -> bool {
        let listing = fs::read_to_string(self.folder.join(LAST_STATE)).unwrap_or_default();
        State::read(&listing, None) == State::Running
    }

    fn wait_for_result(&self) {
        let ended = Instant::now();
        while !self.has("result") && ended.elapsed() < PATIENCE && !self.task.is_cancelled() {
            // Listing a folder makes a network file system look again.
            let _ = fs::read_dir(&self.folder).map(Iterator::count);
            self.task.pause(POLL_INTERVAL * 10);
        }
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

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.queue.unwatch(&self.task.record.job);
    }
}

/// Tells the job in `folder` to end its probe without grace, or never to start it.
pub fn stop_at_once(folder: &Path) {
    for flag in ["now", "cancel"] {
        let _ = File::create(folder.join(flag));
    }
}

#[test]
fn only_a_block_that_lasts_is_given_up() {
    let pending =
        |reason: &str, is_scheduled| State::Pending { reason: reason.into(), is_scheduled };
    let held = pending("JobHeldUser", false);
    let start = Instant::now();
    for (first, last, others_run, is_given_up) in [
        (&held, &held, false, true),
        (&held, &held, true, false),
        (&pending("InvalidAccount", false), &held, false, false),
        (&pending("Priority", false), &pending("Priority", false), false, false),
        (&pending("BeginTime", true), &pending("BeginTime", true), false, false),
        (&held, &State::Running, false, false),
    ] {
        let mut block = Block::default();
        assert_eq!(block.update(first, others_run, start), None);
        assert_eq!(block.update(first, others_run, start + LONGEST_BLOCK / 2), None);
        let reason = block.update(last, others_run, start + LONGEST_BLOCK);
        assert_eq!(reason.is_some(), is_given_up, "{first:?}, {last:?}");
    }
}
