//! What one probe would cost, and why.

use std::ops::RangeInclusive;

use crate::{Cost, Verdict};

/// A probe, with each way that it can turn out. Made by [`Plan::choice`](crate::Plan::choice).
#[derive(Clone, Debug)]
pub struct Choice {
    pub(super) probe: u64,
    pub(super) cost: Cost,
    pub(super) outcomes: Vec<Outcome>,
}

/// One answer that a probe can give, and what follows from it.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(super) verdict: Verdict,
    pub(super) price: u128,
    pub(super) candidates: RangeInclusive<u64>,
    pub(super) ends_search: bool,
    pub(super) rest: Cost,
    pub(super) probability: f64,
}

impl Choice {
    /// The candidate that is probed.
    pub fn probe(&self) -> u64 {
        self.probe
    }

    /// The cost of this probe and of finishing after it, by the problem's objective.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The answers that are possible, from the lowest candidates to the highest.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The answer that an adversary gives. Of two that cost the same, it leaves more candidates.
    pub fn costliest(&self) -> &Outcome {
        let harm = |outcome: &&Outcome| {
            (
                outcome.cost(),
                outcome.candidates.end() - outcome.candidates.start(),
                outcome.verdict != Verdict::Hit,
            )
        };
        self.outcomes.iter().max_by_key(harm).expect("a probe among the candidates has an answer")
    }
}

impl Outcome {
    /// What the probe answers.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// What the probe itself costs with this answer.
    pub fn price(&self) -> Cost {
        self.price.into()
    }

    /// The candidates that this answer leaves.
    pub fn candidates(&self) -> RangeInclusive<u64> {
        self.candidates.clone()
    }

    /// Whether no further probe is needed.
    pub fn ends_search(&self) -> bool {
        self.ends_search
    }

    /// What it costs to finish after this answer.
    pub fn rest(&self) -> Cost {
        self.rest
    }

    /// The price and the rest together.
    pub fn cost(&self) -> Cost {
        self.rest.plus(self.price)
    }

    /// How likely this answer is, by the problem's weights. Zero if no candidate has any weight.
    pub fn probability(&self) -> f64 {
        self.probability
    }
}
