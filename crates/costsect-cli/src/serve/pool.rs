//! The server's side of its workers: assigns questions, and enforces the limits.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::form::Form;
use super::message::Message;
use crate::render::search::words::duration;

/// A page asks for its game, its tree and its charts side by side.
const WORKERS: usize = 4;
/// How often progress is sent. A failed write also detects a disconnect.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// What one request may take.
#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub bytes: u64,
}

pub struct Pool {
    program: PathBuf,
    limits: Limits,
    /// The table that the server was started with, if it is too large for the form.
    kept_table: Option<String>,
    /// Least recently used first.
    idle: Mutex<VecDeque<Worker>>,
    has_idle: Condvar,
}

struct Worker {
    process: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    /// The problem whose plan it holds.
    problem: Option<Form>,
}

/// Why a question got no outcome from its worker.
enum Failure {
    Disconnected(io::Error),
    TooSlow,
    Died,
}

impl Pool {
    pub fn start(limits: Limits, kept_table: Option<String>) -> io::Result<Pool> {
        let program = std::env::current_exe()?;
        let idle = (0..WORKERS).map(|_| Worker::start(&program, limits));
        let idle = Mutex::new(idle.collect::<io::Result<_>>()?);
        Ok(Pool { program, limits, kept_table, idle, has_idle: Condvar::new() })
    }

    /// Writes the progress and the outcome of a question to `page`.
    pub fn ask(&self, problem: &Form, question: &Value, page: &mut impl Write) -> io::Result<()> {
        let started = Instant::now();
        let mut worker = loop {
            if let Some(worker) = self.take(problem) {
                break worker;
            } else if started.elapsed() > self.limits.time {
                let busy = Message::refusal("The server is busy with other problems.");
                return page.write_all(busy.to_line().as_bytes());
            }
            page.write_all(Message::working("Waiting for a turn").to_line().as_bytes())?;
        };
        let outcome = self.relay(&mut worker, problem, question, started, page);
        let last_line = outcome.or_else(|failure| self.replace(&mut worker, failure));
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push_back(worker);
        self.has_idle.notify_one();
        page.write_all(last_line?.as_bytes())
    }

    /// An idle worker, preferably one that has solved this problem already.
    fn take(&self, problem: &Form) -> Option<Worker> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waited =
            self.has_idle.wait_timeout_while(idle, PROGRESS_INTERVAL, |idle| idle.is_empty());
        let (mut idle, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let place = idle.iter().position(|worker| worker.problem.as_ref() == Some(problem));
        idle.remove(place.unwrap_or(0))
    }

    /// Passes on the worker's progress, and returns its last line.
    fn relay(
        &self,
        worker: &mut Worker,
        problem: &Form,
        question: &Value,
        started: Instant,
        page: &mut impl Write,
    ) -> Result<String, Failure> {
        let is_new = worker.problem.replace(problem.clone()).as_ref() != Some(problem);
        let new_problem = is_new.then(|| problem.with_kept_table(self.kept_table.as_deref()));
        let request = json!({ "problem": new_problem, "question": question }).to_string() + "\n";
        worker.input.write_all(request.as_bytes()).map_err(|_| Failure::Died)?;

        let (mut progress, mut last_sent) = (Message::working("Working").to_line(), Instant::now());
        while started.elapsed() < self.limits.time {
            match worker.lines.recv_timeout(PROGRESS_INTERVAL.saturating_sub(last_sent.elapsed())) {
                Ok(line) if Message::is_progress(&line) => progress = line,
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Failure::Died),
            }
            if last_sent.elapsed() >= PROGRESS_INTERVAL {
                page.write_all(progress.as_bytes()).map_err(Failure::Disconnected)?;
                last_sent = Instant::now();
            }
        }
        Err(Failure::TooSlow)
    }

    /// Kills and restarts a worker. Returns the line that tells the page why.
    fn replace(&self, worker: &mut Worker, failure: Failure) -> io::Result<String> {
        let _ = worker.process.kill();
        let signal = worker.process.wait().ok().and_then(|status| status.signal());
        // If none can be started now, the next question finds this one dead and tries again.
        let restarted = Worker::start(&self.program, self.limits).map(|fresh| *worker = fresh);
        let why = match (failure, restarted) {
            (Failure::Disconnected(error), _) => return Err(error),
            (_, Err(error)) => {
                format!("The solver cannot be started: {error}. Restart the server.")
            }
            (Failure::TooSlow, _) => format!(
                "This takes more than {}: use fewer candidates, or run costsect serve with a \
                 longer --time-limit.",
                duration(self.limits.time.as_secs_f64())
            ),
            // Rust aborts when it is refused memory.
            (Failure::Died, _) if signal == Some(signal_hook::consts::SIGABRT) => format!(
                "This takes more than {} MB: use fewer candidates, or run costsect serve with more \
                 --memory.",
                self.limits.bytes / 1_000_000
            ),
            (Failure::Died, _) => "The solver ended without an answer.".into(),
        };
        Ok(Message::refusal(why).to_line())
    }
}

impl Worker {
    /// Nothing from a request is ever among the arguments.
    fn start(program: &Path, limits: Limits) -> io::Result<Worker> {
        let mut process = Command::new(program)
            .args(["serve", "--worker", "--memory", &format!("{}kB", limits.bytes.div_ceil(1000))])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).expect("both piped");
        let (sender, lines) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut lines = BufReader::new(output).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line + "\n"))
        })?;
        Ok(Worker { process, input, lines, problem: None })
    }
}
