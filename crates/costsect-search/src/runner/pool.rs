//! The workers of a search, each running its job on a thread.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use costsect_bisect::Worker;

use super::Runner;
use super::backend::{Attempt, Backend, Failure, Run, Task};
use super::job::{Job, JobEnd, JobResult, WorkerState};
use super::labels::check_labels;
use super::logs::Logs;
use super::reading::Reader;
use super::records::{JobRecord, JobRecords};
use crate::error::Error;
use crate::hint::Message;
use crate::statement::rules::{Place, Rules};
use crate::{Reporter, interrupt};

/// A worker is given up when so many of its jobs in a row are lost.
const MAX_LOSSES: u32 = 3;
/// How long a worker waits before its next job, for each that it has just lost.
const PAUSE_AFTER_LOSS: Duration = Duration::from_secs(1);

pub struct Pool {
    rules: Rules,
    slots: Vec<Slot>,
    spares: Vec<Box<dyn Backend>>,
    logs: Logs,
    records: JobRecords,
    reader: Reader,
    reporter: Reporter,
    sender: mpsc::Sender<Finished>,
    receiver: mpsc::Receiver<Finished>,
    /// The jobs whose outcomes have been given, and may not be in the journal yet.
    delivered: Vec<JobRecord>,
}

struct Slot {
    place: Place,
    state: State,
    /// The candidate whose setup has succeeded here.
    set_up: Option<String>,
    losses: u32,
}

enum State {
    Idle(Box<dyn Backend>),
    Busy { candidate: String, cancel: Arc<AtomicBool> },
}

struct Finished {
    backend: Box<dyn Backend>,
    task: Task,
    attempt: Attempt,
}

impl Pool {
    /// It has no workers until it is given its backends.
    pub fn new(
        rules: &Rules,
        journal: &Path,
        recorded_logs: &[String],
        show_output: bool,
        reporter: &Reporter,
    ) -> Pool {
        let (sender, receiver) = mpsc::channel();
        Pool {
            rules: rules.clone(),
            slots: Vec::new(),
            spares: Vec::new(),
            logs: Logs::beside(journal, recorded_logs, show_output, reporter),
            reporter: reporter.clone(),
            records: JobRecords::beside(journal),
            reader: Reader::new(recorded_logs.is_empty()),
            sender,
            receiver,
            delivered: Vec::new(),
        }
    }

    /// Adds the next slot.
    pub fn add(&mut self, place: Place, backend: Box<dyn Backend>) {
        self.slots.push(Slot { place, state: State::Idle(backend), set_up: None, losses: 0 });
    }

    /// Keeps a backend that has no slot, so that it tidies up with the others.
    pub fn add_spare(&mut self, backend: Box<dyn Backend>) {
        self.spares.push(backend);
    }

    /// Lets a slot go on with the job that a killed search gave it.
    pub fn adopt(&mut self, record: JobRecord) {
        self.spawn(self.task(record.adopted(), None, true), |backend, task| {
            // The workspace does not know what it holds, so the next job must be a move.
            backend.adopt(task).map(|run| Run { is_adopted: true, ..run })
        });
    }

    /// Ends jobs of a killed search that no slot can adopt, and gives the readings of those that
    /// had finished. Their backends become spares.
    pub fn end(&mut self, jobs: Vec<(JobRecord, Box<dyn Backend>)>) -> Vec<JobResult> {
        let finished: Vec<Finished> = thread::scope(|scope| {
            let end = |(record, mut backend): (JobRecord, Box<dyn Backend>)| {
                let mut task = self.task(record, None, true);
                task.cancel.store(true, Ordering::Relaxed);
                scope.spawn(move || Finished { attempt: backend.adopt(&mut task), backend, task })
            };
            let threads: Vec<_> = jobs.into_iter().map(end).collect();
            threads.into_iter().flat_map(|thread| thread.join()).collect()
        });
        let mut readings = Vec::new();
        for Finished { backend, task, attempt } in finished {
            let outcome = self.reader.outcome(&task, attempt);
            if matches!(outcome.kind, JobEnd::Reading { .. })
                && task.record.rules.tests_as(&self.rules)
            {
                readings.push(outcome);
            }
            self.spares.push(backend);
            self.delivered.push(task.record);
        }
        readings
    }

    fn task(&self, record: JobRecord, prefix: Option<String>, is_move: bool) -> Task {
        let (log, records) = (self.logs.open(&record.log), self.records.clone());
        records.write(&record);
        Task {
            record,
            records,
            prefix,
            is_move,
            log,
            cancel: Arc::default(),
            reporter: self.reporter.clone(),
        }
    }

    fn spawn(
        &mut self,
        mut task: Task,
        work: impl FnOnce(&mut dyn Backend, &mut Task) -> Attempt + Send + 'static,
    ) {
        let (candidate, cancel) = (task.record.candidate.clone(), task.cancel.clone());
        let state = &mut self.slots[task.record.slot].state;
        let State::Idle(mut backend) = std::mem::replace(state, State::Busy { candidate, cancel })
        else {
            panic!("a worker runs one job at a time");
        };
        let sender = self.sender.clone();
        thread::spawn(move || {
            // A job with no outcome would be waited for without end.
            let attempt = panic::catch_unwind(AssertUnwindSafe(|| work(&mut *backend, &mut task)))
                .unwrap_or_else(|_| Err(Error::unfinished("a worker crashed").into()));
            let _ = sender.send(Finished { backend, task, attempt });
        });
    }

    fn settle(&mut self, Finished { backend, task, attempt }: Finished) -> JobResult {
        let slot = &mut self.slots[task.record.slot];
        slot.state = State::Idle(backend);
        let is_set_up = attempt.as_ref().is_ok_and(|run| {
            !run.is_adopted && run.setup.map_or(!task.is_move, |setup| setup.has_passed())
        });
        slot.set_up = is_set_up.then(|| task.record.candidate.clone());
        let mut outcome = self.reader.outcome(&task, attempt);
        match &mut outcome.kind {
            JobEnd::Reading { .. } => slot.losses = 0,
            JobEnd::Lost { is_retired, .. } => {
                slot.losses += 1;
                *is_retired = slot.losses >= MAX_LOSSES;
            }
            JobEnd::Cancelled | JobEnd::Error(_) | JobEnd::Undo => {}
        }
        self.delivered.push(task.record);
        outcome
    }

    fn forget_delivered(&mut self) {
        self.delivered.drain(..).for_each(|record| self.records.remove(&record));
    }
}

impl Slot {
    fn cancel(&self) {
        if let State::Busy { cancel, .. } = &self.state {
            cancel.store(true, Ordering::Relaxed);
        }
    }
}

impl Runner for Pool {
    fn workers(&self) -> Vec<WorkerState> {
        let live = self.slots.iter().enumerate().filter(|(_, slot)| slot.losses < MAX_LOSSES);
        live.map(|(number, Slot { place, state, .. })| WorkerState {
            worker: Worker::new(number as u32).on_host(place.host()),
            name: place.name().into(),
            probing: match state {
                State::Idle(_) => None,
                State::Busy { candidate, .. } => Some(candidate.clone()),
            },
        })
        .collect()
    }

    fn next_number(&self) -> Option<u64> {
        Some(self.logs.next_number())
    }

    fn start(&mut self, worker: Worker, Job { candidate, prefix }: Job) {
        let slot = worker.id() as usize;
        self.forget_delivered();
        let is_move = self.slots[slot].set_up.as_ref() != Some(&candidate);
        let pause = PAUSE_AFTER_LOSS * self.slots[slot].losses;
        let record = JobRecord::new(slot, candidate, self.logs.next_name(), &self.rules);
        self.spawn(self.task(record, prefix, is_move), move |backend, task| {
            check_labels(&task.record.rules.command, [&task.record.candidate])?;
            task.pause(pause);
            if task.is_cancelled() {
                return Ok(Run::default());
            }
            // Ctrl-C also reaches a git that is at work, whose failure then means nothing.
            backend.run(task).or_else(|failure: Failure| match interrupt::is_raised() {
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

    fn cancel(&mut self, worker: Worker) {
        self.slots[worker.id() as usize].cancel();
    }

    fn close(mut self: Box<Self>, is_over: bool) -> Vec<Message> {
        self.slots.iter().for_each(Slot::cancel);
        while self.slots.iter().any(|slot| matches!(slot.state, State::Busy { .. })) {
            self.wait(Duration::from_secs(1));
        }
        self.forget_delivered();
        let backends = self.slots.into_iter().filter_map(|slot| match slot.state {
            State::Idle(backend) => Some(backend),
            State::Busy { .. } => None,
        });
        let failures =
            backends.chain(self.spares).filter_map(|backend| backend.leave(is_over).err());
        failures.map(Message::from).collect()
    }
}
