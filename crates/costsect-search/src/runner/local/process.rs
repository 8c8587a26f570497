//! One run of the user's command, in a process group of its own.

use std::ffi::OsString;
use std::io::{self, PipeWriter};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::orphans;
use crate::error::{Error, Result};
use crate::hint::RunnerHint;
use crate::interrupt;
use crate::runner::backend::{POLL_INTERVAL, Step, Task, cannot_run};
use crate::runner::output::Output;
use crate::runner::records;
use crate::runner::status::Ending;
use crate::statement::rules::duration;
use crate::workspace::Launch;

/// A longer gap between two looks at a probe means that the search itself stood still.
const LONGEST_GAP: Duration = Duration::from_secs(1);

pub struct Process {
    /// The child leads its own group, so this is never the group of `costsect`.
    group: Pid,
    /// From a thread that does nothing but wait, so that the time is exact.
    exits: Receiver<(Ending, Instant)>,
    exit: Option<(Ending, Instant)>,
    output: Output,
    clock: Clock,
}

pub struct Ended {
    pub step: Step,
    pub stdout: Vec<u8>,
    /// Whether the time is in doubt.
    pub was_suspended: bool,
}

impl Process {
    pub fn start(launch: &Launch, task: &mut Task, keeps_stdout: bool) -> Result<Process> {
        let process =
            Process::try_start(launch, keeps_stdout, task.max_report_size()).map_err(|error| {
                if let Some(Errno::MFILE | Errno::NFILE | Errno::AGAIN) =
                    Errno::from_io_error(&error)
                {
                    return Error::unfinished(format!("cannot start another probe: {error}"))
                        .hint(RunnerHint::FewerJobs);
                }
                let place = format!("in {}", launch.directory.display());
                cannot_run(&launch.words[0].to_string_lossy(), &place, &error.to_string())
            })?;
        task.record.leader = Some((process.group.as_raw_pid().unsigned_abs(), records::now()));
        task.records.write(&task.record);
        Ok(process)
    }

    fn try_start(launch: &Launch, keeps_stdout: bool, limit: usize) -> io::Result<Process> {
        let mut output = Output::new(limit);
        let stderr = output.pipe(false)?;
        let stdout = if keeps_stdout { output.pipe(true)? } else { stderr.try_clone()? };
        let (sender, exits) = mpsc::channel();
        let (child_sender, children) = mpsc::channel::<Child>();
        // It is started first, so that starting it is no part of the time.
        thread::Builder::new().spawn(move || {
            let Ok(status) = children.recv().map(|mut child| child.wait()) else { return };
            let now = Instant::now();
            let ending = match status {
                Ok(status) if !interrupt::may_have_reached_probes() => {
                    let exit = Ending::Exit(status.code().unwrap_or_default() as u8);
                    status.signal().map_or(exit, Ending::Signal)
                }
                _ => Ending::Cancelled,
            };
            let _ = sender.send((ending, now));
        })?;
        let (child, clock) = spawn(launch, &stdout, &stderr)?;
        let group = Pid::from_child(&child);
        let _ = child_sender.send(child);
        Ok(Process { group, exits, exit: None, output, clock })
    }

    pub fn wait(mut self, task: &mut Task, timeout: Option<f64>) -> Ended {
        let (ending, elapsed) = self.watch(task, timeout.map_or(Duration::MAX, duration));
        if ending.status().is_none() {
            self.end(task);
        }
        let step = Step { ending, seconds: elapsed.as_secs_f64() };
        let was_suspended = self.clock.has_stood_still();
        Ended { step, stdout: self.output.finish(&mut task.log), was_suspended }
    }

    fn watch(&mut self, task: &mut Task, timeout: Duration) -> (Ending, Duration) {
        loop {
            let elapsed = self.clock.read(Instant::now());
            let is_stopping = task.is_cancelled() || elapsed >= timeout;
            if !is_stopping {
                self.relay(task, POLL_INTERVAL.min(timeout - elapsed));
            } else if self.has_exited() {
                // After a suspension, the waiting thread may not have told of the exit yet.
                self.exit = self.exits.recv().ok();
            }
            if let Some((ending, time)) = self.exit {
                return (ending, self.clock.read(time));
            }
            if is_stopping {
                let why = if elapsed >= timeout { Ending::TimeOut } else { Ending::Cancelled };
                return (why, elapsed);
            }
            if self.has_just_stopped() {
                task.reporter.warn(
                    "the probe is suspended, as happens if it asks for a password: a probe cannot \
                     use the terminal",
                );
            }
        }
    }

    /// Waits at most `patience` for output or for the exit.
    fn relay(&mut self, task: &mut Task, patience: Duration) {
        let exit = if self.output.is_closed() && self.exit.is_none() {
            self.exits.recv_timeout(patience).ok()
        } else {
            self.output.relay(&mut task.log, patience);
            self.exits.try_recv().ok()
        };
        self.exit = self.exit.or(exit);
    }

    /// Leaves the child for the waiting thread to reap, unless it already has.
    fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        matches!(waitid(WaitId::Pid(self.group), options), Ok(Some(_)) | Err(Errno::CHILD))
    }

    fn has_just_stopped(&self) -> bool {
        let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG;
        matches!(waitid(WaitId::Pid(self.group), options), Ok(Some(_)))
    }

    /// Sends SIGTERM, then SIGKILL after the grace period. A signal fails only when its group is already gone.
    fn end(&mut self, task: &mut Task) {
        let mut groups = orphans::groups_of(&task.record.job);
        groups.extend(Some(self.group).filter(|group| !groups.contains(group)));
        let signal = |groups: &[Pid], signal| {
            for &group in groups {
                let _ = kill_process_group(group, signal);
            }
        };
        signal(&groups, Signal::TERM);
        // A probe that tried to read the terminal is stopped, and would not notice.
        signal(&groups, Signal::CONT);
        let (asked, grace) = (Instant::now(), task.record.rules.grace());
        while !groups.is_empty() && asked.elapsed() < grace && !interrupt::is_urgent() {
            // Ever less often, since a probe that is slow to go may take all of its grace.
            self.relay(task, (asked.elapsed() / 4).clamp(POLL_INTERVAL / 20, POLL_INTERVAL * 5));
            // While the child runs, so does a group, and the process table need not be read.
            if self.exit.is_some() {
                orphans::retain_running(&mut groups);
            }
        }
        signal(&groups, Signal::KILL);
        // The child itself may have left its group.
        if self.exit.is_none() && self.exits.recv_timeout(POLL_INTERVAL).is_err() {
            let _ = kill_process(self.group, Signal::KILL);
            let _ = self.exits.recv();
        }
    }
}

fn spawn(launch: &Launch, stdout: &PipeWriter, stderr: &PipeWriter) -> io::Result<(Child, Clock)> {
    let mut words: Vec<OsString> = launch.words.clone();
    let mut tries = 0;
    loop {
        let mut command = Command::new(&words[0]);
        for variable in launch.removed_variables.iter().chain(&["COSTSECT_PREFIX"]) {
            command.env_remove(variable);
        }
        command.args(&words[1..]).current_dir(&launch.directory).env("PWD", &launch.directory);
        command.envs(launch.set_variables.iter().cloned()).process_group(0);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let clock = Clock::start();
        let error = match command.spawn() {
            Ok(child) => return Ok((child, clock)),
            Err(error) => error,
        };
        tries += 1;
        match Errno::from_io_error(&error) {
            // As with `execvp` and `git bisect run`, a script needs no `#!` line.
            Some(Errno::NOEXEC) if tries < 50 => words.insert(0, "/bin/sh".into()),
            // Another job's child can hold a script that was just copied, until it has started.
            Some(Errno::TXTBSY) if tries < 50 => thread::sleep(POLL_INTERVAL),
            _ => return Err(error),
        }
    }
}

/// Leaves out the time for which the search stood still, as after Ctrl-Z. A probe's output is not
/// read meanwhile, so the probe may have stood still too.
struct Clock {
    started: Instant,
    last_read: Instant,
    left_out: Duration,
    continuations: usize,
    continuations_at_start: usize,
}

impl Clock {
    fn start() -> Clock {
        let (continuations, now) = (interrupt::continuations(), Instant::now());
        let (left_out, continuations_at_start) = (Duration::ZERO, continuations);
        Clock { started: now, last_read: now, left_out, continuations, continuations_at_start }
    }

    fn read(&mut self, now: Instant) -> Duration {
        let gap = now.saturating_duration_since(self.last_read);
        if gap > POLL_INTERVAL * 5 {
            // The thread that counts continuations has only just woken too.
            thread::sleep(POLL_INTERVAL / 4);
        }
        let before = std::mem::replace(&mut self.continuations, interrupt::continuations());
        if gap > LONGEST_GAP || before != self.continuations {
            self.left_out += gap;
        }
        self.last_read = self.last_read.max(now);
        now.saturating_duration_since(self.started).saturating_sub(self.left_out)
    }

    fn has_stood_still(&self) -> bool {
        !self.left_out.is_zero() || interrupt::continuations() != self.continuations_at_start
    }
}
