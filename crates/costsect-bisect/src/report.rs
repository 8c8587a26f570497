//! What is known so far, as data.

use crate::{Candidate, CandidateSet, End, Estimate};

/// The state of a search.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(crate) remaining: CandidateSet,
    pub(crate) estimate: Option<Estimate>,
    pub(crate) spending: Spending,
    pub(crate) search_spending: Spending,
    pub(crate) check_spending: Spending,
    pub(crate) standing: Standing,
    pub(crate) warnings: Vec<Warning>,
}

/// What the check has established.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub likely_answer: Option<Candidate>,
    pub support: Option<Support>,
    pub is_checked: bool,
    pub flaky_at: Option<Candidate>,
    pub failure_changes_at: Option<Candidate>,
}

impl Report {
    /// The answer, as soon as there is one. It may still change while the check runs.
    pub fn likely_answer(&self) -> Option<Candidate> {
        self.standing.likely_answer
    }

    /// Whether the answer has passed its check: it was seen to fail, what precedes it was seen to
    /// pass, and chance and a broken set-up have been ruled out. An answer that rests on the
    /// caller's word has not.
    pub fn is_checked(&self) -> bool {
        self.standing.is_checked
    }

    /// The runs of the likely answer, and of what precedes it.
    pub fn support(&self) -> Option<Support> {
        self.standing.support
    }

    /// The candidate whose verdict showed that the test is flaky, in a search that began as a plain
    /// one. From then on it has an [estimate](Report::estimate).
    pub fn flaky_at(&self) -> Option<Candidate> {
        self.standing.flaky_at
    }

    /// The candidate from which the test fails as the bad end does, if the answer is an earlier one
    /// that fails [in another way](crate::Observation::failing_as).
    pub fn failure_changes_at(&self) -> Option<Candidate> {
        self.standing.failure_changes_at
    }

    /// The candidates that can still be the answer. In a noisy search, the fewest that hold it
    /// with the confidence that was asked for.
    pub fn remaining(&self) -> &CandidateSet {
        &self.remaining
    }

    /// The probabilities, in a noisy search. A plain one becomes noisy if a confirmation fails.
    pub fn estimate(&self) -> Option<&Estimate> {
        self.estimate.as_ref()
    }

    /// What the probes have cost.
    pub fn spending(&self) -> Spending {
        self.spending
    }

    /// The part of the spending that narrowed the suspects, with all cancelled probes. Its clock is
    /// what is left once the check's time is taken out.
    pub fn search_spending(&self) -> Spending {
        self.search_spending
    }

    /// The rest of the spending: the probes of the ends, and the check.
    pub fn check_spending(&self) -> Spending {
        self.check_spending
    }

    /// The reasons to doubt the result.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// The runs on which an answer rests most directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    pub(crate) answer: Tally,
    pub(crate) before: Tally,
}

impl Support {
    /// The answer's own runs.
    pub fn answer(self) -> Tally {
        self.answer
    }

    /// The runs of the candidate before it, or of all its parents.
    pub fn before(self) -> Tally {
        self.before
    }
}

/// A count of runs. A measurement is a failure if it is nearer the level from the answer on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub(crate) runs: u32,
    pub(crate) failures: u32,
}

impl Tally {
    /// How many gave a reading other than a skip.
    pub fn runs(self) -> u32 {
        self.runs
    }

    /// How many failed.
    pub fn failures(self) -> u32 {
        self.failures
    }

    /// How many passed.
    pub fn passes(self) -> u32 {
        self.runs - self.failures
    }
}

/// What probes cost. Cancelled ones count, and withdrawn ones do not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spending {
    pub(crate) probes: u64,
    pub(crate) setups: u64,
    pub(crate) seconds: f64,
    pub(crate) clock: f64,
    pub(crate) cost: Option<u128>,
}

impl Spending {
    /// How many runs gave a reading.
    pub fn probes(self) -> u64 {
        self.probes
    }

    /// How many times a worker moved to another candidate.
    pub fn setups(self) -> u64 {
        self.setups
    }

    /// The time of all workers together.
    pub fn seconds(self) -> f64 {
        self.seconds
    }

    /// The time on the clock.
    pub fn clock(self) -> f64 {
        self.clock
    }

    /// The total by the costs that were given, if any were. A cancelled probe counts in full.
    pub fn cost(self) -> Option<u128> {
        self.cost
    }
}

/// What one probe cost, by the costs that were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charge {
    /// For the run of the test.
    pub run: u128,
    /// For the move to its candidate, if there was one.
    pub setup: u128,
}

/// A reason to doubt a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Warning {
    /// The check of this end was skipped, so it is taken on trust.
    SkippedEnd(End),
    /// This candidate's verdict changed when it ran alone, so jobs disturb each other or the test is
    /// flaky. The answer rests only on runs that were made alone.
    Interference(Candidate),
    /// The measurements change in more than one place. The largest step is reported.
    SeveralSteps,
    /// The measurements change gradually. The largest step is reported.
    Slope,
}
