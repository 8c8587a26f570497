//! The loop that gives the engine's advice to a runner, and the runner's outcomes to the engine.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use costsect_bisect::journal::Names;
use costsect_bisect::{Advice, Candidate, Event, Finding, Observation, Probe, Timing, Worker};

use super::search::Search;
use super::verdicts::draft_undo;
use crate::error::{Error, Result};
use crate::journal::RunDetails;
use crate::runner::{Job, JobEnd, JobResult, Runner, WorkerState};
use crate::{interrupt, terminal};

/// How often the time limit is looked at.
const TICK: Duration = Duration::from_millis(100);
/// Workers that are planned together split the suspects better than one by one, so cancelled ones
/// are given this long to join the idle ones.
const REGROUP: Duration = Duration::from_millis(500);

/// Whatever shows how a search is going.
pub trait Watcher {
    fn starting(&mut self, search: &mut Search, probe: Probe) -> Result<()>;

    /// `cost` is what the probe added to the spending, by the costs that were given.
    fn ended(&mut self, search: &Search, outcome: &JobResult, cost: Option<u128>);
}

pub struct Driver<'a, 'b> {
    search: &'a mut Search<'b>,
    runner: &'a mut dyn Runner,
    watcher: &'a mut dyn Watcher,
    began: Instant,
    /// The seconds on the clock that earlier runs of this search took.
    earlier: f64,
    /// The slots that have been asked to stop, and have not yet.
    cancelling: HashSet<u32>,
    last_loss: String,
}

impl<'a, 'b> Driver<'a, 'b> {
    pub fn new(
        search: &'a mut Search<'b>,
        runner: &'a mut dyn Runner,
        watcher: &'a mut dyn Watcher,
    ) -> Result<Self> {
        let (began, earlier) = (Instant::now(), search.session.spending()?.clock());
        let (cancelling, last_loss) = Default::default();
        Ok(Driver { search, runner, watcher, began, earlier, cancelling, last_loss })
    }

    /// Probes until there is a finding. `pending` came in while no search was there to take them.
    pub fn run(mut self, pending: Vec<JobResult>) -> Result<Finding> {
        let finding =
            pending.into_iter().try_for_each(|it| self.take(it)).and_then(|()| self.turn());
        // Probes that finish as the others are ended still count.
        self.cancel_all();
        while self.is_busy() {
            let _ = self.runner.wait(TICK).map(|outcome| self.take(outcome));
        }
        finding
    }

    fn turn(&mut self) -> Result<Finding> {
        self.tell_running()?;
        loop {
            interrupt::check()?;
            let workers = self.runner.workers();
            let idle = workers.iter().filter(|worker| worker.probing.is_none());
            let idle: Vec<_> = idle.map(|it| it.worker).collect();
            let advice = self.search.session.advise(&idle)?;
            if let Some(finding) = advice.finding().filter(|_| !self.is_busy()) {
                return Ok(finding.clone());
            }
            if self.cancel(advice.cancel().iter().map(|probe| probe.worker())) {
                self.regroup()?;
                continue;
            }
            self.start(&advice)?;
            if !self.is_busy() {
                return Err(Error::unfinished(format!("no worker is left. {}", self.last_loss)));
            }
            self.wait()?;
        }
    }

    fn start(&mut self, advice: &Advice) -> Result<()> {
        for &probe in advice.start() {
            interrupt::check()?;
            self.watcher.starting(self.search, probe)?;
            let candidate = probe.candidate();
            self.search.session.apply(Event::Started(probe.worker(), candidate))?;
            let (name, prefix) =
                (self.search.catalog.name(candidate), self.search.prefix(candidate));
            self.runner.start(probe.worker(), Job { candidate: name, prefix });
        }
        Ok(())
    }

    /// Takes the next outcome, and any others that are ready too.
    fn wait(&mut self) -> Result<()> {
        loop {
            if let Some(outcome) = self.runner.wait(TICK) {
                self.take(outcome)?;
                break;
            }
            if self.search.statement.options.max_seconds.is_some_and(|limit| self.clock() >= limit)
            {
                self.cancel_all();
            }
        }
        while let Some(outcome) = self.is_busy().then(|| self.runner.wait(Duration::ZERO)).flatten()
        {
            self.take(outcome)?;
        }
        Ok(())
    }

    fn regroup(&mut self) -> Result<()> {
        let asked = Instant::now();
        while !self.cancelling.is_empty() && asked.elapsed() < REGROUP {
            self.runner.wait(TICK).map_or(Ok(()), |outcome| self.take(outcome))?;
        }
        Ok(())
    }

    fn take(&mut self, outcome: JobResult) -> Result<()> {
        self.cancelling.remove(&outcome.worker.id());
        // To stop now would lose the verdicts for certain.
        if let Err(error) = self.search.journal.restore() {
            terminal::warn(format!("the journal is gone, and cannot be restored: {error}"));
        }
        let before = self.search.session.spending()?.cost();
        let (worker, timing) = (outcome.worker, self.timing(&outcome));
        let (candidate, details) = (self.find(&outcome.candidate)?, details(&outcome));
        let recorded = match outcome.kind {
            JobEnd::Error(error) => return Err(error),
            JobEnd::Reading { reading, .. } => {
                let observation = Observation::new(candidate, reading);
                self.search.record(observation.by(worker).timed(timing).into(), &details)
            }
            // Version 1 of the journal has no way to say so.
            JobEnd::Cancelled if self.search.statement.version() == 1 => Ok(()),
            JobEnd::Cancelled => {
                self.search.record(Event::Cancelled(worker, candidate, timing), &details)
            }
            JobEnd::Lost { ref cause, .. } => {
                self.last_loss.clone_from(&cause.text);
                self.forget_probe()
            }
            JobEnd::Undo => {
                match draft_undo(&mut self.search.journal) {
                    Ok(subject) => terminal::note(format!("Withdrew the verdict on {subject}.")),
                    Err(error) => terminal::warn(error),
                }
                self.search.journal.flush().and_then(|()| self.forget_probe())
            }
        };
        let after = self.search.session.spending()?.cost();
        let cost = after.zip(before).map(|(after, before)| after.saturating_sub(before));
        self.watcher.ended(self.search, &outcome, cost);
        recorded
    }

    /// Leaves the session with what the journal says, and with the probes that still run.
    fn forget_probe(&mut self) -> Result<()> {
        self.search.replay()?;
        self.tell_running()
    }

    fn tell_running(&mut self) -> Result<()> {
        for WorkerState { worker, probing, .. } in self.runner.workers() {
            if let Some(name) = probing {
                self.search.session.apply(Event::Started(worker, self.find(&name)?))?;
            }
        }
        Ok(())
    }

    /// Says whether any of `workers` had not been asked before.
    fn cancel(&mut self, workers: impl Iterator<Item = Worker>) -> bool {
        let new: Vec<_> = workers.filter(|it| self.cancelling.insert(it.id())).collect();
        new.iter().for_each(|&it| self.runner.cancel(it));
        !new.is_empty()
    }

    fn cancel_all(&mut self) {
        let busy = self.runner.workers().into_iter().filter(|worker| worker.probing.is_some());
        self.cancel(busy.map(|it| it.worker));
    }

    fn is_busy(&self) -> bool {
        self.runner.workers().iter().any(|worker| worker.probing.is_some())
    }

    fn clock(&self) -> f64 {
        self.earlier + self.began.elapsed().as_secs_f64()
    }

    fn timing(&self, outcome: &JobResult) -> Timing {
        let timing = outcome
            .setup_seconds
            .into_iter()
            .fold(Timing::run(outcome.seconds), Timing::after_setup);
        if self.search.statement.version() > 1 { timing.ending_at(self.clock()) } else { timing }
    }

    fn find(&self, name: &str) -> Result<Candidate> {
        self.search.catalog.find(name).ok_or_else(|| {
            Error::unfinished(format!("a probe of {name} was running, but that is no candidate"))
        })
    }
}

fn details(outcome: &JobResult) -> RunDetails {
    let is_seconds = matches!(outcome.kind, JobEnd::Reading { is_seconds: true, .. });
    let log = Some(outcome.log.clone()).filter(|log| !log.is_empty());
    RunDetails { status: outcome.status, timed_out: outcome.timed_out, log, is_seconds }
}
