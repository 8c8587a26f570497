//! Where a search stands: the one judgement that the text, the JSON, the page and Python all show.

mod judge;
mod summary;

use std::time::SystemTime;

use costsect_bisect::journal::{RunInfo, Verdict};
use costsect_bisect::{
    Ambiguity, Candidate, CandidateSet, Charge, Estimate, Forecast, Probe, Purpose, Spending,
    Support,
};
use costsect_input::Unit;
use serde::Serialize;

pub(crate) use self::judge::Judge;
pub use self::summary::{ForecastSummary, Summary};
use crate::error::Error;
use crate::hint::{Hint, Message};
use crate::journal::{RunDetails, Stop};

/// The status of a search, its evidence, and what to do next.
#[derive(Debug)]
pub struct Outcome {
    /// How the search ended, if it has.
    pub status: Status,
    /// The answer if the status is [`Status::Found`]. Otherwise the likely one, which has not
    /// passed its check, if the search has got that far.
    pub answer: Option<Answer>,
    /// The candidates that can still be the answer.
    pub remaining: CandidateSet,
    /// The probabilities, in a flaky or measured search.
    pub estimate: Option<Estimate>,
    /// What still counts of all that has happened, in order.
    pub steps: Vec<Step>,
    /// What all the probes took.
    pub spent: Spending,
    /// The part of that which narrowed the suspects.
    pub spent_searching: Spending,
    /// The part which tested the ends and the answer.
    pub spent_checking: Spending,
    /// What the whole numbers of prices stand for, if any were given.
    pub unit: Option<Unit>,
    /// What the readings showed besides the answer, such as that the test is flaky.
    pub remarks: Vec<Message>,
    /// What went wrong on the way. The search's sink has had each of these.
    pub warnings: Vec<Message>,
    /// What the user could do next. Those of a failure are in its error.
    pub hints: Vec<Hint>,
}

/// How a search ended, if it has.
#[derive(Debug)]
pub enum Status {
    /// It can go on.
    Open(Outlook),
    /// It has its answer.
    Found,
    /// The answer is one of the remaining candidates, and probes cannot tell which.
    Ambiguous(Ambiguity),
    /// It ended with no answer.
    Undecided(Reason),
    /// It could not be finished. The first line of the error's text is short.
    Failed(Reason, Error),
}

/// Why a search has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It has made as many probes as it may.
    MaxProbes,
    /// It has taken as long as it may.
    MaxTime,
    /// Another probe could fail more often than is allowed.
    MaxFailures,
    /// The ends do not differ.
    NoDifference,
    /// The test fails more often at the good end than at the bad one.
    Reversed,
    /// The measurements change gradually.
    Gradual,
    /// Further runs teach nothing.
    Stalled,
    /// Every probe was skipped.
    NoReadings,
    /// Repeats do not bear the likely answer out.
    Unconfirmed,
    /// The same, after probes that ran side by side.
    Interference,
    /// The first candidate fails already, so the fault may be older, or lie in the test.
    FirstFails,
    /// Nothing fails up to the limit of an open range.
    NoFailure,
    /// A probe refuted what was claimed of an end.
    WrongEnd,
    /// The answer rests on an end that was skipped.
    UncheckedEnd,
    /// The test has stopped working, or never did.
    Broken,
    /// A signal stopped the search.
    Interrupted,
    /// Anything else that stopped it.
    Error,
}

/// The first bad candidate, and the evidence for it.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The first bad candidate.
    pub first_bad: Candidate,
    /// The candidate just before it, if there is exactly one.
    pub last_good: Option<Candidate>,
    /// In a search that goes back in time, the commit that fixed it.
    pub fix: Option<Candidate>,
    /// Whether it passed its check.
    pub is_checked: bool,
    /// Its own runs, and those of what precedes it.
    pub support: Option<Support>,
    /// The last lines of its failing output.
    pub failure: Option<String>,
    /// Where the test starts to fail as the bad end does, if that is later.
    pub failure_changes_at: Option<Candidate>,
    /// What halving would have spent, where that could have found it.
    pub midpoint: Option<Spending>,
}

/// What is to come in a search that can go on.
#[derive(Debug)]
pub struct Outlook {
    /// What to probe now.
    pub next: Vec<Probe>,
    /// What the rest should cost.
    pub forecast: Option<Forecast>,
    /// The probes that another process has started.
    pub running: Vec<RunningProbe>,
    /// Why the last process stopped, if nothing has happened since.
    pub stop: Option<Stop>,
}

/// A probe that has started, and whose result is not in the journal.
#[derive(Clone, Debug)]
pub struct RunningProbe {
    /// Its worker's number.
    pub slot: usize,
    /// Its machine, for people.
    pub host: String,
    /// The name of what it tests.
    pub candidate: String,
    /// When it started.
    pub since: SystemTime,
    /// Whether the search that started it has been killed.
    pub is_abandoned: bool,
}

/// Something that happened.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every step is a run")]
pub enum Step {
    /// The test ran, or the user said how it went.
    Run(Run),
    /// These were skipped without a probe.
    Skipped(CandidateSet),
}

/// One run of the test.
#[derive(Clone, Debug)]
pub struct Run {
    /// The number of its log, or else one more than that of the run before it.
    pub number: u64,
    /// What was probed.
    pub candidate: Candidate,
    /// What it said, unless it was cancelled.
    pub verdict: Option<Verdict>,
    /// The measurement, if it is one.
    pub value: Option<f64>,
    /// Why it was run.
    pub purpose: Purpose,
    /// Who ran it, and when.
    pub info: RunInfo,
    /// How its process ended.
    pub details: RunDetails,
    /// What it cost, if prices were given. These add up to the total.
    pub charge: Option<Charge>,
}

impl Outcome {
    /// The answer, if the search has found it.
    pub fn first_bad(&self) -> Option<Candidate> {
        let found = self.answer.as_ref().filter(|_| matches!(self.status, Status::Found));
        found.map(|answer| answer.first_bad)
    }

    /// The runs among the steps.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = &Run> {
        self.steps.iter().filter_map(|step| match step {
            Step::Run(run) => Some(run),
            Step::Skipped(_) => None,
        })
    }

    /// The unit of the measurements.
    pub fn measure_unit(&self) -> costsect_input::MeasureUnit {
        let mut units = self.runs().map(|run| run.details.unit());
        units.find(|unit| *unit != Default::default()).unwrap_or_default()
    }
}

impl Status {
    /// One word for it.
    pub fn name(&self) -> &'static str {
        match self {
            Status::Open(_) => "open",
            Status::Found => "found",
            Status::Ambiguous(_) => "ambiguous",
            Status::Undecided(_) => "undecided",
            Status::Failed(..) => "failed",
        }
    }
}

impl Reason {
    /// Whether the search stopped at a limit of the user's, and so can go on with its suspects.
    pub fn is_limit(self) -> bool {
        matches!(self, Reason::MaxProbes | Reason::MaxTime | Reason::MaxFailures)
    }
}
