//! What a session tells its caller to do, and what that should cost.

use crate::{Candidate, CandidateSet, End, Probe};

/// What to do now. With no probe to start and no finding, wait for a running probe to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Advice {
    pub(crate) start: Vec<Probe>,
    pub(crate) cancel: Vec<Probe>,
    pub(crate) finding: Option<Finding>,
}

impl Advice {
    /// At most one probe for each idle worker, the most useful first.
    pub fn start(&self) -> &[Probe] {
        &self.start
    }

    /// The running probes that can no longer teach anything.
    pub fn cancel(&self) -> &[Probe] {
        &self.cancel
    }

    /// How the search ended, if it has.
    pub fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref()
    }
}

impl From<Finding> for Advice {
    fn from(finding: Finding) -> Advice {
        Advice { finding: Some(finding), ..Advice::default() }
    }
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// This is the first bad candidate.
    Found(Candidate),
    /// The first bad candidate is one of these, and probes cannot tell which. Skips are the cause,
    /// unless [`Estimate::ambiguity`](crate::Estimate::ambiguity) gives another.
    Ambiguous(CandidateSet),
    /// A probe refuted what was claimed of this end.
    WrongEnd(End),
    /// This candidate would be the answer, but it rests on an end whose check was skipped.
    UncheckedEnd(Candidate, End),
    /// This candidate already fails and nothing precedes it, so the fault may be older, or the
    /// test may never pass. It is the answer instead if [the ends](crate::Spec::check_ends) are
    /// trusted, or if it is a list's first row and no [check](crate::Spec::confirm) was asked for.
    FirstFails(Candidate),
    /// The test now fails even where it used to pass, so something other than the candidates has
    /// broken. This many of the last observations are doubtful. Once the cause is fixed,
    /// [`Event::Dropped`](crate::Event::Dropped) lets the search go on.
    Broken(usize),
    /// Nothing fails up to the limit of an open range.
    NoFailure,
    /// The search stopped with no answer. Its report has the suspects so far.
    Undecided(Undecided),
}

/// Why a search stopped with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecided {
    /// It reached [`Spec::max_probes`](crate::Spec::max_probes).
    ProbeLimit,
    /// It reached [`Spec::max_seconds`](crate::Spec::max_seconds).
    TimeLimit,
    /// It reached [`Spec::max_failures`](crate::Spec::max_failures).
    FailureLimit,
    /// The ends do not differ.
    NoDifference,
    /// The test fails more often at the good end than at the bad one.
    Reversed,
    /// The measurements change gradually, and no step stands out.
    Gradual,
    /// The verdicts fit no single answer, and repeats do not change them.
    Unconfirmed,
    /// Runs made alone do not bear out the answer of runs made side by side.
    Interference,
    /// Further runs have stopped teaching anything: the noise is too great, or no one change
    /// explains the readings.
    Stalled,
    /// Probes all over the candidates were skipped, and none gave a reading.
    NoReadings,
}

/// What it should cost to finish the search, without the ends and the check. Once there is a likely
/// answer, what the rest of the check should cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    pub(crate) unit: CostUnit,
    pub(crate) expected: f64,
    pub(crate) worst: Option<f64>,
    pub(crate) clock: f64,
}

/// What a forecast counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostUnit {
    /// The unit of the costs that were given.
    Given,
    /// Seconds, as learned from the probes so far.
    Seconds,
    /// Probes, since nothing has been timed yet.
    Probes,
}

impl Forecast {
    /// What the figures count.
    pub fn unit(self) -> CostUnit {
        self.unit
    }

    /// The average total, over all workers, with cancelled work included.
    pub fn expected(self) -> f64 {
        self.expected
    }

    /// The highest total, where there is one. For several workers it is known only if the suspects
    /// are few, and for very many suspects it comes from a sample, and may be too low.
    pub fn worst(self) -> Option<f64> {
        self.worst
    }

    /// The average wait, if costs are times. With one worker it is the total.
    pub fn clock(self) -> f64 {
        self.clock
    }
}
