//! Stating a problem, and checking it once.

use std::ops::RangeInclusive;

use super::{Objective, Prices, Problem, Weights};
use crate::{Error, Feedback, Result};

/// Collects the parts of a [`Problem`]. Whatever is not set is as in the game.
#[derive(Clone, Debug)]
#[must_use]
pub struct ProblemBuilder {
    candidates: RangeInclusive<u64>,
    feedback: Feedback,
    objective: Objective,
    prices: Prices,
    pass_prices: Option<Prices>,
    fail_prices: Option<Prices>,
    weights: Weights,
    max_failures: Option<u32>,
}

impl ProblemBuilder {
    pub(super) fn new(candidates: RangeInclusive<u64>) -> ProblemBuilder {
        ProblemBuilder {
            candidates,
            feedback: Feedback::default(),
            objective: Objective::default(),
            prices: Prices::linear(0, 1),
            pass_prices: None,
            fail_prices: None,
            weights: Weights::default(),
            max_failures: None,
        }
    }

    /// Sets what a probe answers.
    pub fn feedback(self, feedback: Feedback) -> Self {
        Self { feedback, ..self }
    }

    /// Sets which cost the plan should keep low.
    pub fn objective(self, objective: Objective) -> Self {
        Self { objective, ..self }
    }

    /// Sets what a probe costs.
    pub fn prices(self, prices: Prices) -> Self {
        Self { prices, ..self }
    }

    /// Sets what a probe costs when it passes. Needs [`Feedback::PassFail`].
    pub fn pass_prices(self, prices: Prices) -> Self {
        Self { pass_prices: Some(prices), ..self }
    }

    /// Sets what a probe costs when it fails. Needs [`Feedback::PassFail`].
    pub fn fail_prices(self, prices: Prices) -> Self {
        Self { fail_prices: Some(prices), ..self }
    }

    /// Sets how likely each candidate is. Averages depend on it; the worst case does not.
    pub fn weights(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    /// Allows no search to see more than this many failing probes, as when a failure destroys a
    /// device. Needs [`Feedback::PassFail`].
    ///
    /// ```
    /// use costsect::{Feedback, Prices, Problem};
    ///
    /// // Two eggs and 100 floors. The last candidate stands for an egg that never breaks.
    /// let drops = Problem::builder(1..=101).feedback(Feedback::PassFail).prices(Prices::linear(1, 0));
    /// assert_eq!(drops.max_failures(2).build()?.solve()?.cost(), 14);
    /// # Ok::<(), costsect::Error>(())
    /// ```
    pub fn max_failures(self, failures: u32) -> Self {
        Self { max_failures: Some(failures), ..self }
    }

    /// Checks the parts, and makes the problem.
    ///
    /// # Errors
    ///
    /// If the range is empty or too high, a list has the wrong length, a price is negative or too
    /// large, a function fails, every weight is zero, or no failure is allowed.
    pub fn build(self) -> Result<Problem> {
        let (first, last) = self.candidates.into_inner();
        if first > last {
            return Err(Error::EmptyRange { first, last });
        }
        if last > Problem::MAX_POSITION {
            return Err(Error::PositionTooLarge { position: last });
        }
        let by_outcome = self.pass_prices.is_some() || self.fail_prices.is_some();
        if by_outcome && self.feedback != Feedback::PassFail {
            return Err(Error::OutcomePricesNeedPassFail);
        }
        if self.max_failures.is_some() && self.feedback != Feedback::PassFail {
            return Err(Error::MaxFailuresNeedsPassFail);
        }

        let mut problem = Problem {
            first,
            last,
            feedback: self.feedback,
            objective: self.objective,
            prices: self.fail_prices.unwrap_or_else(|| self.prices.clone()),
            pass_prices: None,
            weights: self.weights.settle(first..last + 1)?,
            max_failures: self.max_failures,
        };
        problem.check_failures(problem.whole())?;
        let (probes, candidates) = (problem.whole(), problem.candidate_count());
        problem.prices = problem.prices.settle(probes, candidates)?;
        if by_outcome {
            let pass_prices = self.pass_prices.unwrap_or(self.prices).settle(probes, candidates)?;
            problem.pass_prices =
                Some(pass_prices).filter(|prices| !prices.equals(&problem.prices, probes));
        }
        let weight = problem.weight_in(problem.candidates())?;
        if weight == 0 {
            return Err(Error::NoWeight);
        }
        let bits = |number: u128| 128 - number.leading_zeros();
        let product = bits(weight) + bits(problem.price_ceiling()) + bits(candidates.into());
        if problem.weights.excess_bits() > 0 && (bits(weight) > 127 || product > 252) {
            return Err(Error::WeightsTooLarge);
        }
        Ok(problem)
    }
}
