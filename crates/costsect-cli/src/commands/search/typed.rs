//! A runner that asks the user for each reading.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use costsect_bisect::{Reading, Worker};
use costsect_input::Measurement;
use costsect_search::hint::RunnerHint;
use costsect_search::runner::{Job, JobEnd, JobResult, Runner, WorkerState};
use costsect_search::workspace::{PrepareError, Workspace};
use costsect_search::{Error, Message, Result, interrupt};

use crate::terminal::{self, prompt};

pub struct Typed {
    workspace: Box<dyn Workspace>,
    is_measured: bool,
    probing: Option<String>,
}

impl Typed {
    pub fn new(workspace: Box<dyn Workspace>, is_measured: bool) -> Typed {
        Typed { workspace, is_measured, probing: None }
    }

    fn ask(&self) -> Result<JobEnd> {
        let replies = if self.is_measured { "a value" } else { "good, bad" };
        let replies = format!("{replies}, skip, undo or quit");
        loop {
            let line = read_line(format!("    {replies}? "))?.ok_or_else(|| {
                Error::unfinished(
                    "the input ended before the search did: type each verdict, or give a command after --",
                )
            })?;
            let reading = match line.to_lowercase().as_str() {
                "u" | "undo" => return Ok(JobEnd::Undo),
                "q" | "quit" => return Err(Error::unfinished("stopped before the answer")),
                "s" | "skip" => Some(Reading::Skip.into()),
                _ if self.is_measured => parse_value(&line).ok().map(JobEnd::from),
                "g" | "good" | "p" | "pass" | "old" => Some(Reading::Pass.into()),
                "b" | "bad" | "f" | "fail" | "new" => Some(Reading::Fail.into()),
                _ => None,
            };
            match reading {
                Some(reading) => return Ok(reading),
                None => terminal::warn(format!("`{line}` is not a verdict: type {replies}")),
            }
        }
    }
}

impl Runner for Typed {
    fn workers(&self) -> Vec<WorkerState> {
        vec![WorkerState {
            worker: Worker::new(0),
            name: String::new(),
            probing: self.probing.clone(),
        }]
    }

    fn start(&mut self, _worker: Worker, job: Job) {
        self.probing = Some(job.candidate);
    }

    fn wait(&mut self, _limit: Duration) -> Option<JobResult> {
        let candidate = self.probing.take()?;
        let prepared = self.workspace.prepare(&candidate);
        let asked = Instant::now();
        let kind = match prepared {
            Ok(_) => self.ask().unwrap_or_else(JobEnd::Error),
            Err(PrepareError::Skip(cause)) => {
                JobEnd::Reading { reading: Reading::Skip, origin: None, cause: Some(cause) }
            }
            Err(PrepareError::Candidate(cause)) => {
                JobEnd::Error(cause.hint(RunnerHint::Skip(candidate.clone())))
            }
            Err(PrepareError::Workspace(error)) => JobEnd::Error(error),
        };
        let seconds = asked.elapsed().as_secs_f64();
        let (setup_seconds, status, timed_out) = (None, None, false);
        Some(JobResult {
            worker: Worker::new(0),
            node: None,
            output: String::new(),
            candidate,
            seconds,
            setup_seconds,
            status,
            timed_out,
            log: String::new(),
            log_offset: 0,
            kind,
        })
    }

    fn cancel(&mut self, _worker: Worker) {
        self.probing = None;
    }

    fn close(self: Box<Self>, is_over: bool) -> Vec<Message> {
        Vec::from_iter(self.workspace.leave(is_over).err().map(Message::from))
    }
}

/// Reads on a thread, so that Ctrl-C is noticed while waiting.
fn read_line(question: String) -> Result<Option<String>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(prompt::read_line(&question)).is_ok());
    loop {
        interrupt::check()?;
        if let Ok(line) = receiver.recv_timeout(Duration::from_millis(50)) {
            return line.map_err(Error::unfinished);
        }
    }
}

/// A measurement, and whether it is a duration in seconds.
pub(super) fn parse_value(text: &str) -> std::result::Result<Measurement, String> {
    let refusal = |_| format!("{text:?} is no measurement: write one such as 1042, -0.5 or 12.1ms");
    text.parse().map_err(refusal)
}
