//! What a row and a graph of suspects have in common.

use crate::{Candidate, Result};

/// What a free probe is taken to cost, so that it is not asked for nothing.
const NEARLY_FREE: f64 = 1e-3;
/// Every suspect gets this share of the average weight, so that every probe teaches something.
pub(super) const LEAST_WEIGHT: f64 = 1e-9;

/// A value for each way that a probe can go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ByVerdict<T> {
    pub pass: T,
    pub fail: T,
}

impl<T> ByVerdict<T> {
    pub fn map<U>(self, mut f: impl FnMut(T) -> U) -> ByVerdict<U> {
        ByVerdict { pass: f(self.pass), fail: f(self.fail) }
    }

    pub fn try_map<U>(self, mut f: impl FnMut(T) -> Result<U>) -> Result<ByVerdict<U>> {
        Ok(ByVerdict { pass: f(self.pass)?, fail: f(self.fail)? })
    }

    pub fn get(self, fails: bool) -> T {
        if fails { self.fail } else { self.pass }
    }
}

impl ByVerdict<f64> {
    /// The average, if a failure has this `chance`.
    pub fn mean(self, chance: f64) -> f64 {
        chance * self.fail + (1.0 - chance) * self.pass
    }
}

/// A probe that would split the suspects.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offer {
    pub candidate: Candidate,
    /// How many of the suspects would make it fail.
    pub failing: u64,
    /// Their share of the weight.
    pub chance: f64,
    pub cost: ByVerdict<f64>,
    /// How many times it should expect to be skipped for each verdict.
    pub skip_odds: f64,
}

impl Offer {
    /// What a verdict should cost, if a failure has this `chance`.
    pub fn price(&self, chance: f64) -> f64 {
        self.cost.mean(chance).max(NEARLY_FREE) + self.skip_odds * self.cost.fail.max(NEARLY_FREE)
    }
}

/// How a probe divides some suspects.
pub(super) enum Division<S> {
    /// They all make it fail, or all make it pass.
    Alike {
        fails: bool,
    },
    Split(ByVerdict<S>),
}

/// Some candidates, of which one is the answer.
pub(super) trait Suspects: Clone {
    /// What it takes to divide any part of these suspects by one probe.
    type Cut: Clone;

    fn count(&self) -> u64;

    fn weight(&self) -> f64;

    /// The probes that are worth weighing up, when so many will be made at once. There is one
    /// if any probe can split the suspects. `is_even` says that the cuts should be even.
    fn offers(&self, probes: usize, is_even: bool) -> Result<Vec<Offer>>;

    fn cut(&self, candidate: Candidate) -> Self::Cut;

    fn is_split_by(&self, cut: &Self::Cut) -> bool;

    fn divide(&self, cut: &Self::Cut) -> Division<Self>;
}

/// The bits in a verdict that has this `chance`.
pub(super) fn entropy(chance: f64) -> f64 {
    let least = chance.min(1.0 - chance).max(f64::MIN_POSITIVE);
    -(least * libm::log(least) + (1.0 - least) * libm::log1p(-least)) / std::f64::consts::LN_2
}

/// The few probes that give the most information for their cost. It yields the best first.
pub(super) struct Shortlist {
    /// Each probe's number and its cost for a bit, the worst first.
    best: Vec<(usize, f64)>,
    len: usize,
}

impl Shortlist {
    pub fn new(len: usize) -> Shortlist {
        Shortlist { best: Vec::with_capacity(len + 1), len }
    }

    /// Of probes that are equally good, the first to be offered is preferred.
    pub fn offer(&mut self, probe: usize, chance: f64, cost: ByVerdict<f64>) {
        let price = cost.mean(chance).max(NEARLY_FREE);
        let limit = if self.best.len() < self.len { f64::INFINITY } else { self.best[0].1 };
        // The entropy is at most the root of this, which saves most of the logarithms.
        if price * price >= limit * limit * 4.0 * chance * (1.0 - chance) && limit.is_finite() {
            return;
        }
        let rate = price / entropy(chance);
        self.best.insert(self.best.partition_point(|rival| rival.1 > rate), (probe, rate));
        if self.best.len() > self.len {
            self.best.remove(0);
        }
    }
}

impl Iterator for Shortlist {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.best.pop().map(|(probe, _)| probe)
    }
}
