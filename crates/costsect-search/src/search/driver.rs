//! The loop that gives the engine's advice to a runner, and the runner's results to the engine.

use std::collections::{HashMap, hash_map};
use std::time::{Duration, Instant};

use costsect_bisect::journal::{Entry, Names, Record};
use costsect_bisect::{
    Advice, Candidate, Event, Finding, Observation, Probe, Purpose, Reading, Timing, Undecided,
    Worker,
};

use super::measurements::Measurements;
use super::{Search, draft_undo};
use crate::error::{Error, ErrorKind, Result};
use crate::git::weights::Pace;
use crate::hint::Message;
use crate::journal::{Abort, RunDetails, Stop};
use crate::outcome::Outcome;
use crate::runner::{Job, JobEnd, JobResult, Runner, WorkerState};
use crate::statement::rules::Meaning;
use crate::{failure, interrupt, state_folder, workers};

/// How often the time limit is looked at.
const TICK: Duration = Duration::from_millis(100);
/// Workers that are planned together split the suspects better than one by one, so cancelled ones
/// are given this long to join the idle ones.
const REGROUP: Duration = Duration::from_millis(500);

/// Follows a search as it runs. `()` is one that does nothing.
pub trait Watcher {
    /// Whether the probes' output should go to [`Sink::output`](crate::Sink::output) as it comes.
    fn wants_output(&self) -> bool {
        false
    }

    /// The workers are ready. Some may be running what a killed search left.
    fn opened(&mut self, _search: &Search, _workers: &[WorkerState]) {}

    /// A probe is about to start. The number is that of its log, if it has one.
    fn starting(
        &mut self,
        _search: &mut Search,
        _probe: Probe,
        _number: Option<u64>,
    ) -> Result<()> {
        Ok(())
    }

    /// A job has ended. `price` is what it added to the spending, by the prices that were given.
    fn ended(&mut self, _search: &Search, _result: &JobResult, _price: Option<u128>) {}
}

impl Watcher for () {}

impl Search {
    /// Runs the statement's test until the search ends, and checks the answer. A search that has
    /// not been [saved](Search::save) gets a journal in the state folder.
    ///
    /// What stops the search on the way, such as a wrong end, is in the outcome's status.
    pub fn run(&mut self, watcher: &mut dyn Watcher) -> Result<Outcome> {
        if self.statement.rules.command.is_empty() {
            return Err(Error::input("the statement has no test to run"));
        }
        workers::check(&self.statement.rules, self.statement.commits())?;
        if self.journal.path().as_os_str().is_empty() {
            self.save(&state_folder::new_journal(&self.statement.id)?)?;
        }
        // A search that has its answer, on the word of whoever gave the verdicts, keeps it.
        let has_answer = matches!(self.session.advise(&[])?.finding(), Some(Finding::Found(_)));
        if !has_answer && self.statement.check_by_default() {
            self.journal.draft_settings(&self.statement, false)?;
            self.replay(self.session.spec().clone().confirm_auto())?;
        }
        let logs = self.journal.logs();
        match workers::open(self.context(&logs, watcher.wants_output())) {
            Ok((runner, pending)) => self.drive(runner, pending, watcher),
            Err(error) => self.conclude(Err(error), None),
        }
    }

    /// Like [`Search::run`], with a runner of the caller's own.
    pub fn run_with(&mut self, runner: Box<dyn Runner>, to: &mut dyn Watcher) -> Result<Outcome> {
        self.drive(runner, Vec::new(), to)
    }

    /// What the workers must know of this search. `logs` are those that the journal names.
    pub fn context<'a>(&'a self, logs: &'a [String], show_output: bool) -> workers::Context<'a> {
        workers::Context {
            id: &self.statement.id,
            journal: self.journal.path(),
            directory: &self.statement.directory,
            rules: &self.statement.rules,
            commits: self.statement.commits(),
            show_output,
            recorded_logs: logs,
            reporter: &self.reporter,
        }
    }

    /// `pending` came in while no search was there to take them.
    fn drive(
        &mut self,
        mut runner: Box<dyn Runner>,
        pending: Vec<JobResult>,
        watcher: &mut dyn Watcher,
    ) -> Result<Outcome> {
        watcher.opened(self, &runner.workers());
        let mut driver = Driver {
            search: self,
            runner: runner.as_mut(),
            watcher,
            purposes: HashMap::new(),
            cancelling: HashMap::new(),
            last_loss: None,
            aborted: None,
            measurements: Measurements::default(),
        };
        let finding = driver.run(pending);
        let aborted = driver.aborted;
        // What would speed up a resumed search is kept. None of this is worth losing the answer.
        let may_go_on = matches!(finding, Err(_) | Ok(Finding::Undecided(_) | Finding::Broken(_)));
        runner.close(!may_go_on).into_iter().for_each(|failure| self.reporter.warn(failure));
        self.conclude(finding, aborted)
    }

    fn conclude(&mut self, finding: Result<Finding>, aborted: Option<Abort>) -> Result<Outcome> {
        // Ctrl-C also reaches a git that is at work, whose failure is then only a symptom.
        let finding = finding.map_err(|error| interrupt::check().err().unwrap_or(error));
        if let Err(error) = &finding {
            let stop = Stop {
                message: self.reporter.describe(&error.message),
                interrupted: error.kind == ErrorKind::Interrupted,
                clock: self.clock(),
                aborted,
            };
            self.journal.draft(Record::new(Entry::Stop).with(&stop)?);
            // The error may well be that the journal cannot be written.
            let _ = self.journal.flush();
        }
        self.judge().after(finding)
    }

    /// The text for `COSTSECT_PREFIX`, in a search whose probes run all rows up to their own.
    fn prefix(&self, candidate: Candidate) -> Option<String> {
        let rows = (1..=candidate.get()).map(|row| self.catalog.name(Candidate::new(row)) + "\n");
        self.statement.has_prefixes().then(|| rows.collect())
    }

    /// Writes down what came of a probe. It was paid for, so it is kept even if it contradicts.
    fn record(&mut self, event: Event, details: &RunDetails) -> Result<()> {
        let applied = self.session.apply(event.clone());
        if matches!(applied, Ok(true) | Err(costsect_bisect::Error::Contradiction { .. })) {
            self.draft(&event, details)?;
            self.journal.flush()?;
        }
        applied
            .map(drop)
            .map_err(|error| Error { kind: ErrorKind::Unfinished, ..self.explain(error) })
    }
}

struct Driver<'a> {
    search: &'a mut Search,
    runner: &'a mut dyn Runner,
    watcher: &'a mut dyn Watcher,
    /// Why each busy worker was started, by its number.
    purposes: HashMap<u32, Purpose>,
    /// The workers that have been asked to stop, and have not yet, with the clock at that time.
    cancelling: HashMap<u32, f64>,
    last_loss: Option<Message>,
    aborted: Option<Abort>,
    measurements: Measurements,
}

impl Driver<'_> {
    fn run(&mut self, pending: Vec<JobResult>) -> Result<Finding> {
        let taken = pending.into_iter().try_for_each(|result| self.take(result));
        let finding = taken.and_then(|()| self.probe_until_finding());
        // Probes that finish as the others are ended still count.
        self.cancel_all();
        while self.is_busy() {
            let _ = self.runner.wait(TICK).map(|result| self.take(result));
        }
        finding
    }

    fn probe_until_finding(&mut self) -> Result<Finding> {
        self.search.drop_doubtful_verdicts()?;
        let aborts = self.settle_aborts()?;
        self.tell_running()?;
        loop {
            interrupt::check()?;
            let pace = match self.search.statement.is_measured() {
                true => Pace::Foreground,
                false => Pace::Background(self.search.clock()),
            };
            self.search.refine_at(pace)?;
            let workers = self.runner.workers().into_iter();
            let idle =
                Vec::from_iter(workers.filter(|it| it.probing.is_none()).map(|it| it.worker));
            let advice = self.search.session.advise(&idle)?;
            if !self.is_busy()
                && let Some(finding) = advice.finding().cloned().or(self.limit_reached(aborts))
            {
                return Ok(finding);
            }
            if self.cancel(advice.cancel().iter().map(|probe| probe.worker())) {
                self.regroup()?;
                continue;
            }
            self.start(&advice)?;
            if !self.is_busy() {
                let loss = self.last_loss.take().unwrap_or_else(|| "all are given up".into());
                let error = Error { message: loss, ..Error::unfinished("") };
                return Err(error.context("no worker is left"));
            }
            self.wait()?;
        }
    }

    /// Under a cap on failures, a probe that aborted may have used one up, so it is not run again
    /// if its status has a meaning now. Returns how many still have none.
    fn settle_aborts(&mut self) -> Result<usize> {
        if self.search.statement.options.max_failures.is_none() {
            return Ok(0);
        }
        let mut unsettled = 0;
        for Abort { candidate, seconds, details } in self.search.journal.aborts() {
            let reading = match self.search.statement.rules.meaning_of(details.status) {
                Meaning::Good => Reading::Pass,
                Meaning::Bad => Reading::Fail,
                Meaning::Skip => Reading::Skip,
                Meaning::Abort => {
                    unsettled += 1;
                    continue;
                }
            };
            let observation = Observation::new(self.find(&candidate)?, reading);
            self.search.record(observation.timed(Timing::run(seconds)).into(), &details)?;
        }
        Ok(unsettled)
    }

    /// The engine does not know of the probes that aborted, each of which may have failed.
    fn limit_reached(&self, aborts: usize) -> Option<Finding> {
        let observations = self.search.session.observations().iter();
        let failures = || observations.filter(|it| it.reading() == Reading::Fail).count();
        let cap = self.search.statement.options.max_failures.filter(|_| aborts > 0);
        if cap.is_some_and(|most| aborts + failures() >= most as usize) {
            return Some(Finding::Undecided(Undecided::FailureLimit));
        }
        None
    }

    fn start(&mut self, advice: &Advice) -> Result<()> {
        for &probe in advice.start() {
            interrupt::check()?;
            self.watcher.starting(self.search, probe, self.runner.next_number())?;
            let (worker, candidate) = (probe.worker(), probe.candidate());
            self.search.session.apply(Event::Started(worker, candidate))?;
            self.purposes.insert(worker.id(), probe.purpose());
            let prefix = self.search.prefix(candidate);
            self.runner
                .start(worker, Job { candidate: self.search.catalog.name(candidate), prefix });
        }
        Ok(())
    }

    /// Takes the next result, and any others that are ready too.
    fn wait(&mut self) -> Result<()> {
        let limit = self.search.statement.options.max_seconds;
        loop {
            if let Some(result) = self.runner.wait(TICK) {
                self.take(result)?;
                break;
            }
            if limit.is_some_and(|limit| self.search.clock() >= limit) {
                self.cancel_all();
            }
        }
        while let Some(result) = self.is_busy().then(|| self.runner.wait(Duration::ZERO)).flatten()
        {
            self.take(result)?;
        }
        Ok(())
    }

    fn regroup(&mut self) -> Result<()> {
        let asked = Instant::now();
        while !self.cancelling.is_empty() && asked.elapsed() < REGROUP {
            self.runner.wait(TICK).map_or(Ok(()), |result| self.take(result))?;
        }
        Ok(())
    }

    fn take(&mut self, result: JobResult) -> Result<()> {
        let cancelled_at = self.cancelling.remove(&result.worker.id());
        let purpose = self.purposes.remove(&result.worker.id()).unwrap_or_default();
        self.search.journal.restore(&self.search.reporter)?;
        let before = self.search.session.spending()?.cost();
        let (candidate, details) = (self.find(&result.candidate)?, details(&result));
        let mut timing = Timing::run(result.seconds).ending_at(self.search.clock());
        if let Some(seconds) = result.setup_seconds {
            timing = timing.after_setup(seconds);
        }
        let recorded = match result.kind {
            JobEnd::Error(error) => {
                let has_run = details.status.is_some() || details.timed_out;
                let JobResult { candidate, seconds, .. } = result;
                if has_run && self.aborted.is_none() {
                    self.aborted = Some(Abort { candidate, seconds, details });
                }
                return Err(error);
            }
            JobEnd::Reading { reading, ref origin, .. } => {
                if origin.is_some() {
                    let checked = self.measurements.check_comparable(self.search, &details);
                    checked.map_err(|error| Error { kind: ErrorKind::Unfinished, ..error })?;
                }
                let doubtful = self.search.statement.rules.doubtful_status(result.status);
                let mut observation = Observation::new(candidate, reading)
                    .by(result.worker)
                    .timed(timing)
                    .with_purpose(purpose)
                    .doubtful(doubtful.is_some());
                if reading == Reading::Fail {
                    let kind = failure::kind(result.status, &result.output, &result.candidate);
                    observation = observation.failing_as(kind);
                }
                let recorded = self.search.record(observation.into(), &details);
                match (reading, origin) {
                    (Reading::Value(value), Some(origin)) if recorded.is_ok() => {
                        self.measurements.check_varies(self.search, value, origin)
                    }
                    _ => recorded,
                }
            }
            JobEnd::Cancelled => {
                let details = RunDetails { cancelled_at, ..details };
                self.search.record(Event::Cancelled(result.worker, candidate, timing), &details)
            }
            JobEnd::Lost { ref cause, .. } => {
                self.last_loss = Some(cause.clone());
                self.forget_probe()
            }
            JobEnd::Undo => {
                self.measurements = Measurements::default();
                let reporter = &self.search.reporter;
                match draft_undo(&mut self.search.journal) {
                    Ok(subject) => reporter.note(format!("Withdrew the verdict on {subject}.")),
                    Err(error) => reporter.warn(error),
                }
                self.search.journal.flush().and_then(|()| self.forget_probe())
            }
        };
        let after = self.search.session.spending()?.cost();
        let price = after.zip(before).map(|(after, before)| after.saturating_sub(before));
        self.watcher.ended(self.search, &result, price);
        recorded
    }

    /// Leaves the session with what the journal says, and with the probes that still run.
    fn forget_probe(&mut self) -> Result<()> {
        self.search.replay(self.search.session.spec().clone())?;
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

    /// Returns whether any of `workers` had not been asked before.
    fn cancel(&mut self, workers: impl Iterator<Item = Worker>) -> bool {
        let asked_before = self.cancelling.len();
        for worker in workers {
            if let hash_map::Entry::Vacant(entry) = self.cancelling.entry(worker.id()) {
                entry.insert(self.search.clock());
                self.runner.cancel(worker);
            }
        }
        self.cancelling.len() > asked_before
    }

    fn cancel_all(&mut self) {
        let busy = self.runner.workers().into_iter().filter(|state| state.probing.is_some());
        self.cancel(busy.map(|state| state.worker));
    }

    fn is_busy(&self) -> bool {
        self.runner.workers().iter().any(|state| state.probing.is_some())
    }

    fn find(&self, name: &str) -> Result<Candidate> {
        self.search.catalog.find(name).ok_or_else(|| {
            Error::unfinished(format!("a probe of {name} was running, but that is no candidate"))
        })
    }
}

fn details(result: &JobResult) -> RunDetails {
    let origin =
        if let JobEnd::Reading { origin, .. } = &result.kind { origin.as_ref() } else { None };
    RunDetails {
        status: result.status,
        timed_out: result.timed_out,
        cancelled_at: None,
        log: Some(result.log.clone()).filter(|log| !log.is_empty()),
        log_offset: Some(result.log_offset).filter(|&offset| offset > 0),
        unit: origin.map(|origin| origin.unit.clone()),
        tool: origin.and_then(|origin| origin.tool).map(String::from),
        ..RunDetails::default()
    }
}
