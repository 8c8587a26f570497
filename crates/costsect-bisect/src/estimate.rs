//! What a noisy search believes.

use crate::{Candidate, CandidateSet};

/// The probabilities of a noisy search.
#[derive(Clone, Debug, Default)]
pub struct Estimate {
    pub(crate) confidence: f64,
    pub(crate) suspects: Vec<Suspect>,
    pub(crate) distribution: Vec<(CandidateSet, f64)>,
    pub(crate) change: Option<Change>,
    pub(crate) ambiguity: Option<Ambiguity>,
}

/// What keeps probes from telling the last suspects apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ambiguity {
    /// Every candidate that would split them is skipped.
    Skips,
    /// Builds differ so much by luck that repeating their runs teaches no more.
    Noise,
}

impl Estimate {
    /// The probability that the finding is right, or before there is one, the leading suspect.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The few likeliest candidates, the likeliest first.
    pub fn suspects(&self) -> &[Suspect] {
        &self.suspects
    }

    /// Every group of candidates that no probe has told apart, with its total probability.
    pub fn distribution(&self) -> impl Iterator<Item = (&CandidateSet, f64)> {
        self.distribution.iter().map(|(group, probability)| (group, *probability))
    }

    /// The failure rates or the measured levels, once there are readings to tell them from.
    pub fn change(&self) -> Option<Change> {
        self.change
    }

    /// The cause, if the finding is [`Finding::Ambiguous`](crate::Finding::Ambiguous).
    pub fn ambiguity(&self) -> Option<Ambiguity> {
        self.ambiguity
    }
}

/// A candidate, and how likely it is to be the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    pub(crate) candidate: Candidate,
    pub(crate) probability: f64,
}

impl Suspect {
    /// Which candidate.
    pub fn candidate(self) -> Candidate {
        self.candidate
    }

    /// From 0 to 1.
    pub fn probability(self) -> f64 {
        self.probability
    }
}

/// A failure rate or a measured level, on each side of the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub(crate) before: f64,
    pub(crate) after: f64,
}

impl Change {
    /// Before the answer.
    pub fn before(self) -> f64 {
        self.before
    }

    /// From the answer on.
    pub fn after(self) -> f64 {
        self.after
    }
}
