//! What is known so far, as data.

use crate::{Candidate, CandidateSet, End, Estimate};

/// The state of a search.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(crate) remaining: CandidateSet,
    pub(crate) estimate: Option<Estimate>,
    pub(crate) spending: Spending,
    pub(crate) warnings: Vec<Warning>,
}

impl Report {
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

    /// The reasons to doubt the result.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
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

/// A reason to doubt a result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The check of this end was skipped, so it is taken on trust.
    SkippedEnd(End),
    /// Nothing passed and no end is claimed to, so the fault may be older than every candidate.
    NothingPassed,
    /// This answer has no parent, so nothing shows that the test can pass on its line.
    RootCulprit(Candidate),
    /// This answer never failed itself. It is the one suspect that the failing commits share, so it
    /// is wrong if they fail for different reasons.
    UntestedCulprit(Candidate),
    /// A repeat of this candidate disagreed with the plain search, which went on as a flaky one.
    NotConfirmed(Candidate),
    /// Every run has failed since the first that did, even where the test had passed before.
    StaysBroken,
    /// The measurements change in more than one place. The largest step is reported.
    SeveralSteps,
    /// The measurements change gradually. The largest step is reported.
    Slope,
}
