//! The workers of a search, each running its job on a thread.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::Runner;
use super::engine::{Attempt, Engine, Failure, Run, Task};
use super::job::{Job, JobEnd, JobResult, Worker};
use super::labels::check_labels;
use super::logs::Logs;
use super::notes::{Note, Notes};
use super::reading::Reader;
use crate::error::Error;
use crate::interrupt;
use crate::statement::rules::{Place, Rules};

/// A worker is given up when so many of its jobs in a row are lost.
const MOST_LOSSES: u32 = 3;
/// How long a worker waits before its next job, for each that it has just lost.
const PAUSE_AFTER_LOSS: Duration = Duration::from_secs(1);

pub struct Pool {
    rules: Rules,
    slots: Vec<Slot>,
    spares: Vec<Box<dyn Engine>>,
    logs: Logs,
    notes: Notes,
    reader: Reader,
    sender: mpsc::Sender<Finished>,
    receiver: mpsc::Receiver<Finished>,
    /// The jobs whose outcomes have been given, and may not be in the journal yet.
    delivered: Vec<Note>,
}

struct Slot {
    place: Place,
    state: State,
    /// The candidate whose setup has succeeded here.
    set_up: Option<String>,
    losses: u32,
}

enum State {
    Idle(Box<dyn Engine>),
    Busy { candidate: String, cancel: Arc<AtomicBool> },
}

struct Finished {
    engine: Box<dyn Engine>,
    task: Task,
    attempt: Attempt,
}

impl Pool {
    /// It has no workers until it is given its engines.
    pub fn new(rules: &Rules, journal: &Path, recorded_logs: &[String], show_output: bool) -> Pool {
        let (sender, receiver) = mpsc::channel();
        Pool {
            rules: rules.clone(),
            slots: Vec::new(),
            spares: Vec::new(),
            logs: Logs::beside(journal, recorded_logs, show_output),
            notes: Notes::beside(journal),
            reader: Reader::new(recorded_logs.is_empty()),
            sender,
            receiver,
            delivered: Vec::new(),
        }
    }

    /// Adds the next slot.
    pub fn add(&mut self, place: Place, engine: Box<dyn Engine>) {
        self.slots.push(Slot { place, state: State::Idle(engine), set_up: None, losses: 0 });
    }

    /// Keeps an engine that has no slot, so that it tidies up with the others.
    pub fn add_spare(&mut self, engine: Box<dyn Engine>) {
        self.spares.push(engine);
    }

    /// Lets a slot go on with the job that a killed search gave it.
    pub fn adopt(&mut self, note: Note) {
        self.spawn(self.task(note.adopted(), None, true), |engine, task| {
            // The workspace does not know what it holds, so the next job must be a move.
            engine.adopt(task).map(|run| Run { is_adopted: true, ..run })
        });
    }

    /// Ends jobs of a killed search that no slot can adopt, and gives the readings of those that
    /// had finished. Their engines become spares.
    pub fn end(&mut self, jobs: Vec<(Note, Box<dyn Engine>)>) -> Vec<JobResult> {
        let finished: Vec<Finished> = thread::scope(|scope| {
            let end = |(note, mut engine): (Note, Box<dyn Engine>)| {
                let mut task = self.task(note, None, true);
                task.cancel.store(true, Ordering::Relaxed);
                scope.spawn(move || Finished { attempt: engine.adopt(&mut task), engine, task })
            };
            let threads: Vec<_> = jobs.into_iter().map(end).collect();
            threads.into_iter().flat_map(|thread| thread.join()).collect()
        });
        let mut readings = Vec::new();
        for Finished { engine, task, attempt } in finished {
            let outcome = self.reader.outcome(&task, attempt);
            if matches!(outcome.kind, JobEnd::Reading(_)) && task.note.rules.tests_as(&self.rules) {
                readings.push(outcome);
            }
            self.spares.push(engine);
            self.delivered.push(task.note);
        }
        readings
    }

    fn task(&self, note: Note, prefix: Option<String>, is_move: bool) -> Task {
        let (log, notes) = (self.logs.open(&note.log), self.notes.clone());
        notes.write(&note);
        Task { note, notes, prefix, is_move, log, cancel: Arc::default() }
    }

    fn spawn(
        &mut self,
        mut task: Task,
        work: impl FnOnce(&mut dyn Engine, &mut Task) -> Attempt + Send + 'static,
    ) {
        let (candidate, cancel) = (task.note.candidate.clone(), task.cancel.clone());
        let state = &mut self.slots[task.note.slot].state;
        let State::Idle(mut engine) = std::mem::replace(state, State::Busy { candidate, cancel })
        else {
            panic!("a worker runs one job at a time");
        };
        let sender = self.sender.clone();
        thread::spawn(move || {
            // A job with no outcome would be waited for without end.
            let attempt = panic::catch_unwind(AssertUnwindSafe(|| work(&mut *engine, &mut task)))
                .unwrap_or_else(|_| Err(Error::unfinished("a worker crashed").into()));
            let _ = sender.send(Finished { engine, task, attempt });
        });
    }

    fn settle(&mut self, Finished { engine, task, attempt }: Finished) -> JobResult {
        let slot = &mut self.slots[task.note.slot];
        slot.state = State::Idle(engine);
        let is_set_up = attempt.as_ref().is_ok_and(|run| {
            !run.is_adopted && run.setup.map_or(!task.is_move, |setup| setup.has_passed())
        });
        slot.set_up = is_set_up.then(|| task.note.candidate.clone());
        let mut outcome = self.reader.outcome(&task, attempt);
        match &mut outcome.kind {
            JobEnd::Reading(_) => slot.losses = 0,
            JobEnd::Lost { is_retired, .. } => {
                slot.losses += 1;
                *is_retired = slot.losses >= MOST_LOSSES;
            }
            JobEnd::Cancelled | JobEnd::Error(_) | JobEnd::Undo => {}
        }
        self.delivered.push(task.note);
        outcome
    }

    fn forget_delivered(&mut self) {
        self.delivered.drain(..).for_each(|note| self.notes.remove(&note));
    }
}

impl Runner for Pool {
    fn workers(&self) -> Vec<Worker> {
        let live = self.slots.iter().enumerate().filter(|(_, slot)| slot.losses < MOST_LOSSES);
        live.map(|(number, Slot { place, state, .. })| Worker {
            slot: number,
            host: place.host(),
            name: place.name().into(),
            probing: match state {
                State::Idle(_) => None,
                State::Busy { candidate, .. } => Some(candidate.clone()),
            },
        })
        .collect()
    }

    fn start(&mut self, slot: usize, Job { candidate, prefix }: Job) {
        self.forget_delivered();
        let is_move = self.slots[slot].set_up.as_ref() != Some(&candidate);
        let pause = PAUSE_AFTER_LOSS * self.slots[slot].losses;
        let note = Note::new(slot, candidate, self.logs.next_name(), &self.rules);
        self.spawn(self.task(note, prefix, is_move), move |engine, task| {
            check_labels(&task.note.rules.command, [&task.note.candidate])?;
            task.pause(pause);
            if task.is_cancelled() {
                return Ok(Run::default());
            }
            // Ctrl-C also reaches a git that is at work, whose failure is then no news.
            engine.run(task).or_else(|failure: Failure| match interrupt::is_raised() {
                true => Ok(Run::default()),
                false => Err(failure),
            })
        });
    }

    fn wait(&mut self, limit: Duration) -> Option<JobResult> {
        self.forget_delivered();
        let finished = self.receiver.recv_timeout(limit).ok()?;
        Some(self.settle(finished))
    }

    fn cancel(&mut self, slot: usize) {
        if let State::Busy { cancel, .. } = &self.slots[slot].state {
            cancel.store(true, Ordering::Relaxed);
        }
    }

    fn close(mut self: Box<Self>, is_over: bool) -> Vec<String> {
        (0..self.slots.len()).for_each(|slot| self.cancel(slot));
        while self.slots.iter().any(|slot| matches!(slot.state, State::Busy { .. })) {
            self.wait(Duration::from_secs(1));
        }
        self.forget_delivered();
        let engines = self.slots.into_iter().filter_map(|slot| match slot.state {
            State::Idle(engine) => Some(engine),
            State::Busy { .. } => None,
        });
        let failures = engines.chain(self.spares).filter_map(|engine| engine.leave(is_over).err());
        failures.map(|failure| failure.to_string()).collect()
    }
}
