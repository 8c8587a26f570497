//! From the engine's finding and the journal's details to an outcome.

use std::fs::File;
use std::path::PathBuf;

use costsect_bisect::journal::{Entry, Names, Verdict};
use costsect_bisect::{
    Ambiguity, Candidate, End, Estimate, Event, Finding, Purpose, Report, Role, Session, Undecided,
    Warning, Worker,
};
use costsect_input::Unit;

use super::{Answer, Outcome, Outlook, Reason, Run, RunningProbe, Status, Step};
use crate::catalog::Catalog;
use crate::error::{Error, ErrorKind, Result};
use crate::failure;
use crate::hint::{Hint, Message, SearchHint};
use crate::journal::{JournalFile, RunDetails};
use crate::sink::Reporter;
use crate::statement::Statement;

/// The parts of a search from which its outcome follows.
pub(crate) struct Judge<'a> {
    pub statement: &'a Statement,
    pub catalog: &'a Catalog,
    pub journal: &'a JournalFile,
    pub session: &'a mut Session,
    pub unit: Option<Unit>,
    pub reporter: &'a Reporter,
}

impl Judge<'_> {
    /// The outcome as it stands, for so many idle workers. With none, no probe is planned.
    pub fn current(mut self, workers: u32) -> Result<Outcome> {
        let advice = self.session.advise(&Vec::from_iter((0..workers).map(Worker::new)))?;
        if let Some(finding) = advice.finding() {
            return self.after(Ok(finding.clone()));
        }
        let running = self.running();
        let is_running = running.iter().any(|probe| !probe.is_abandoned);
        let outlook = Outlook {
            next: advice.start().into(),
            forecast: if workers > 0 { self.session.forecast(workers)? } else { None },
            stop: self.journal.last_stop().filter(|_| !is_running),
            running,
        };
        let report = self.session.report()?;
        let mut outcome = self.outcome(&report, Status::Open(outlook))?;
        if !is_running {
            outcome.hints.push(match self.statement.rules.command.is_empty() {
                true => SearchHint::GiveVerdict(self.path()).into(),
                false => SearchHint::Resume(self.path()).into(),
            });
        }
        Ok(outcome)
    }

    /// The outcome of a search that ended in this way.
    pub fn after(mut self, finding: Result<Finding>) -> Result<Outcome> {
        let report = self.session.report()?;
        let mut outcome = self.outcome(&report, Status::Found)?;
        outcome.status = match finding {
            Ok(finding) => self.conclude(finding, &report, &mut outcome)?,
            Err(mut error) => {
                let aborted = self.journal.last_stop().and_then(|stop| stop.aborted);
                for cause in aborted.iter().flat_map(|it| self.causes(&it.candidate, None)) {
                    error.message.append(cause);
                }
                let is_interrupt = error.kind == ErrorKind::Interrupted;
                outcome.hints.push(SearchHint::Resume(self.path()).into());
                Status::Failed(
                    if is_interrupt { Reason::Interrupted } else { Reason::Error },
                    error,
                )
            }
        };
        Ok(outcome)
    }

    fn outcome(&mut self, report: &Report, status: Status) -> Result<Outcome> {
        let mut outcome = Outcome {
            status,
            answer: None,
            remaining: report.remaining().clone(),
            estimate: report.estimate().cloned(),
            steps: self.steps()?,
            spent: report.spending(),
            spent_searching: report.search_spending(),
            spent_checking: report.check_spending(),
            unit: self.unit,
            remarks: self.remarks(report),
            warnings: self.reporter.warnings(),
            hints: Vec::new(),
        };
        outcome.answer = report.likely_answer().map(|it| self.answer(it, report, &outcome));
        Ok(outcome)
    }

    fn conclude(&self, finding: Finding, report: &Report, outcome: &mut Outcome) -> Result<Status> {
        // Only a search that was cut short keeps its likely answer.
        let likely = outcome.answer.take();
        if let Some(error) = self.never_ran(&finding, outcome) {
            return Ok(Status::Failed(Reason::Broken, error));
        }
        Ok(match finding {
            Finding::Found(culprit) | Finding::FirstFails(culprit)
                if self.catalog.is_cut_at(culprit) =>
            {
                let name = self.catalog.short_name(culprit);
                let text =
                    format!("{name} is bad, but this shallow clone lacks the commits before it");
                Status::Failed(Reason::Error, Error::unfinished(text).hint(SearchHint::Unshallow))
            }
            Finding::Found(culprit) => {
                let is_plain = report.estimate().is_none() && !self.statement.is_noisy();
                let midpoint = is_plain.then(|| self.session.midpoint_spending(culprit));
                let answer = self.answer(culprit, report, outcome);
                let (is_checked, midpoint) = (report.is_checked(), midpoint.transpose()?);
                outcome.answer = Some(Answer { is_checked, midpoint, ..answer });
                Status::Found
            }
            Finding::Ambiguous(suspects) => {
                outcome.remaining = suspects;
                let cause = report.estimate().and_then(Estimate::ambiguity);
                let cause = cause.unwrap_or(Ambiguity::Skips);
                if cause == Ambiguity::Skips && self.statement.commits().is_some() {
                    outcome.hints.push(SearchHint::Patch(self.path()).into());
                }
                Status::Ambiguous(cause)
            }
            Finding::Undecided(why) => {
                let reason = reason(why);
                outcome.answer = likely.filter(|_| reason.is_limit());
                outcome.hints.extend(self.hint(reason).map(Hint::from));
                Status::Undecided(reason)
            }
            Finding::FirstFails(first) => {
                outcome.remaining = (first..=first).into();
                outcome
                    .hints
                    .extend(self.log_of(first, outcome).map(SearchHint::SeeLog).map(Hint::from));
                outcome.hints.push(SearchHint::AcceptFirst(self.path()).into());
                Status::Undecided(Reason::FirstFails)
            }
            Finding::WrongEnd(end) => {
                Status::Failed(Reason::WrongEnd, self.wrong_end(end, outcome))
            }
            Finding::UncheckedEnd(culprit, end) => {
                let text = format!(
                    "{} was skipped, and no other probe shows that it is right\n\
                     If it is, the answer is {}",
                    self.name(end),
                    self.catalog.title(culprit)
                );
                let error = Error::unfinished(text).hint(SearchHint::TrustEnds(self.path()));
                Status::Failed(Reason::UncheckedEnd, error)
            }
            Finding::Broken(_) => Status::Failed(Reason::Broken, self.broken(outcome)),
            Finding::NoFailure => {
                let limit = self.catalog.short_name(Candidate::new(self.catalog.extremes().1));
                let error = Error::unfinished(format!("nothing fails up to the limit, {limit}"));
                Status::Failed(Reason::NoFailure, error.hint(SearchHint::RaiseLimit))
            }
        })
    }

    /// As one that has not been checked.
    fn answer(&self, first_bad: Candidate, report: &Report, outcome: &Outcome) -> Answer {
        let last_good = self.catalog.predecessor(first_bad);
        let output = last_failure(first_bad, outcome).and_then(|run| self.output(run));
        Answer {
            first_bad,
            last_good,
            fix: self.catalog.fix(first_bad),
            is_checked: false,
            support: report.support(),
            failure: output.and_then(failure::last_lines),
            failure_changes_at: report.failure_changes_at(),
            midpoint: None,
        }
    }

    fn steps(&self) -> Result<Vec<Step>> {
        let [observed, cancelled] = self.session.charges()?;
        let mut observed = self.session.observations().iter().zip(observed).peekable();
        let (mut cancelled, mut steps, mut number) = (cancelled.into_iter(), Vec::new(), 0);
        for record in self.journal.standing() {
            let (candidate, purpose, charge) = match record.event(self.catalog)? {
                Some(Event::Observed(new)) => {
                    // The session leaves out a repeat that tells it nothing.
                    let key = (new.candidate(), new.reading());
                    let kept = observed.next_if(|(it, _)| (it.candidate(), it.reading()) == key);
                    (new.candidate(), new.purpose(), kept.map(|(_, charge)| charge))
                }
                Some(Event::Cancelled(_, candidate, _)) => {
                    (candidate, Purpose::Search, cancelled.next())
                }
                Some(Event::Skipped(set)) => {
                    steps.push(Step::Skipped(set));
                    continue;
                }
                _ => continue,
            };
            let (verdict, value, info) = match *record.entry() {
                Entry::Probe { verdict, value, run, .. } => (Some(verdict), value, run),
                Entry::Cancel { run, .. } => (None, None, run),
                _ => continue,
            };
            let details: RunDetails = record.fields()?;
            let logged =
                details.log.as_ref().and_then(|log| log.strip_suffix(".log")?.parse().ok());
            number = logged.unwrap_or(number + 1);
            let charge = charge.filter(|_| self.unit.is_some());
            let run = Run { number, candidate, verdict, value, purpose, info, details, charge };
            steps.push(Step::Run(run));
        }
        Ok(steps)
    }

    fn remarks(&self, report: &Report) -> Vec<Message> {
        let title = |candidate| self.catalog.title(candidate);
        let flaky = report.flaky_at().map(|candidate| {
            let text = "did not give the same verdict each time, so the test is taken to be flaky";
            Message::new(format!("{} {text}", title(candidate)))
        });
        let others = report.warnings().iter().map(|&warning| match warning {
            Warning::SkippedEnd(end) => {
                format!("{} was skipped, so it is taken on trust", self.name(end)).into()
            }
            Warning::Interference(candidate) => Message::new(format!(
                "{} gave another verdict alone than beside other jobs, so the search went on \
                 alone: the jobs disturb each other, or the test is flaky",
                title(candidate)
            ))
            .hint(SearchHint::SeparateJobs),
            Warning::SeveralSteps => {
                "the measurements show more than one step, and this is the largest".into()
            }
            Warning::Slope => {
                "the measurements show a slope rather than a single step, and this is the largest \
                 step in it"
                    .into()
            }
        });
        flaky.into_iter().chain(others).collect()
    }

    fn hint(&self, reason: Reason) -> Option<SearchHint> {
        match reason {
            Reason::MaxProbes | Reason::MaxTime => Some(SearchHint::Resume(self.path())),
            Reason::MaxFailures => {
                let status = self.journal.aborts().last()?.details.status;
                Some(SearchHint::SettleAbort { journal: self.path(), status })
            }
            Reason::Interference => Some(SearchHint::SeparateJobs),
            Reason::Unconfirmed if !self.statement.is_noisy() => {
                Some(SearchHint::GoOnAsFlaky(self.path()))
            }
            _ => None,
        }
    }

    fn wrong_end(&self, end: End, outcome: &Outcome) -> Error {
        let (name, role) = (self.name(end), end.role());
        let mut error = Error::unfinished(match role {
            Role::Good => format!("{name} fails too"),
            Role::Bad => format!("{name} passes, so nothing fails"),
            Role::MergeBase => format!(
                "{name} is bad, so the fault is older, and was fixed on the way to the good end"
            ),
        })
        .hint(SearchHint::OtherEnd(role));
        if let Some(run) = outcome.runs().rfind(|run| run.candidate == end.candidate()) {
            error = self.explain(error, run);
        }
        error = error.hint(SearchHint::StartAfresh);
        let is_repeated = outcome.runs().filter(|it| it.candidate == end.candidate()).count() > 1;
        if is_repeated { error } else { error.hint(SearchHint::GoOnAsFlaky(self.path())) }
    }

    /// A test that breaks halfway, as when the disk fills, fails even where it passed before.
    fn broken(&self, outcome: &Outcome) -> Error {
        let mut text = String::from("the test has stopped working");
        let Some(run) = outcome.runs().rfind(|run| run.verdict.is_some()) else {
            return Error::unfinished(text);
        };
        let title = self.catalog.title(run.candidate);
        text += &format!("\nIt no longer passes even on {title}, where it should");
        if let Some(status) = run.details.status {
            text += &format!(", and exits with status {status}");
        }
        let cause = self.output(run).and_then(failure::last_lines);
        if let Some(line) = cause.as_deref().and_then(|lines| lines.lines().next_back()) {
            text += &format!(": {line}");
        }
        self.explain(Error::unfinished(text), run).hint(SearchHint::FixAndResume(self.path()))
    }

    /// Adds what `run` shows of why the test did not do what it should.
    fn explain(&self, mut error: Error, run: &Run) -> Error {
        let Some(log) = self.log(run) else { return error };
        let output =
            self.output(run).filter(|_| run.verdict != Some(Verdict::Good)).and_then(failure::tail);
        for cause in self.causes(&self.catalog.name(run.candidate), output.as_deref()) {
            error.message.append(cause);
        }
        if let Some(status) = self.doubtful_status(run) {
            error = error.hint(SearchHint::ShellStatus(status));
        }
        error.hint(SearchHint::SeeLog(log))
    }

    /// With no pass, a shell's own statuses mean that the test was never run at all.
    fn never_ran(&self, finding: &Finding, outcome: &Outcome) -> Option<Error> {
        let first = outcome.runs().find(|run| run.verdict == Some(Verdict::Bad))?;
        self.doubtful_status(first)?;
        let has_passed = outcome.runs().any(|run| run.verdict == Some(Verdict::Good));
        (!has_passed && !matches!(finding, Finding::WrongEnd(_)))
            .then(|| self.explain(Error::unfinished("nothing passed"), first))
    }

    fn doubtful_status(&self, run: &Run) -> Option<u8> {
        self.statement.rules.doubtful_status(run.details.status)
    }

    fn name(&self, end: End) -> String {
        let role = match end.role() {
            Role::Good => "the good end",
            Role::Bad => "the bad end",
            Role::MergeBase => "the merge base",
        };
        format!("{role}, {},", self.catalog.title(end.candidate()))
    }

    fn log_of(&self, candidate: Candidate, outcome: &Outcome) -> Option<PathBuf> {
        self.log(last_failure(candidate, outcome)?)
    }

    fn log(&self, run: &Run) -> Option<PathBuf> {
        run.details.log_path(self.journal.path())
    }

    fn output(&self, run: &Run) -> Option<File> {
        run.details.test_output(self.journal.path())
    }

    fn path(&self) -> PathBuf {
        self.journal.path().into()
    }
}

/// What only a search that runs commands can tell.
#[cfg(feature = "runner")]
impl Judge<'_> {
    fn running(&self) -> Vec<RunningProbe> {
        crate::workers::running(self.journal.path())
    }

    /// Why the test may have gone wrong on `candidate`, given its `output` if it failed.
    fn causes(&self, candidate: &str, output: Option<&str>) -> Vec<Message> {
        let Statement { rules, directory, .. } = self.statement;
        let checkout = self.statement.commits().zip(output).and_then(|(commits, output)| {
            crate::git::checkout::explain_failures(commits, directory, rules, output)
        });
        let substitution = crate::workspace::explain_substitution(&rules.command, candidate);
        substitution.into_iter().chain(checkout).collect()
    }
}

#[cfg(not(feature = "runner"))]
impl Judge<'_> {
    fn running(&self) -> Vec<RunningProbe> {
        Vec::new()
    }

    fn causes(&self, _candidate: &str, _output: Option<&str>) -> Vec<Message> {
        Vec::new()
    }
}

fn last_failure(candidate: Candidate, outcome: &Outcome) -> Option<&Run> {
    outcome.runs().rfind(|run| run.candidate == candidate && run.verdict == Some(Verdict::Bad))
}

fn reason(undecided: Undecided) -> Reason {
    match undecided {
        Undecided::ProbeLimit => Reason::MaxProbes,
        Undecided::TimeLimit => Reason::MaxTime,
        Undecided::FailureLimit => Reason::MaxFailures,
        Undecided::NoDifference => Reason::NoDifference,
        Undecided::Reversed => Reason::Reversed,
        Undecided::Gradual => Reason::Gradual,
        Undecided::Stalled => Reason::Stalled,
        Undecided::NoReadings => Reason::NoReadings,
        Undecided::Unconfirmed => Reason::Unconfirmed,
        Undecided::Interference => Reason::Interference,
    }
}
