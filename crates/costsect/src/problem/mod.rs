//! What is to be solved: candidates, prices, weights, feedback and objective.

mod builder;
mod feedback;
mod for_solvers;
mod function;
mod prices;
mod span;
mod values;
mod weights;

use std::ops::RangeInclusive;

pub use builder::ProblemBuilder;
pub use feedback::{Feedback, Verdict};
pub(crate) use for_solvers::Branch;
pub use prices::Prices;
pub(crate) use prices::Trend;
pub(crate) use span::Span;
pub use weights::Weights;

use crate::{Cost, Error, Plan, Result, Solver};

/// Which cost a plan keeps low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Objective {
    /// The least money that always suffices.
    #[default]
    Worst,
    /// The least average cost, by the problem's [`Weights`].
    Expected,
}

/// A row of candidates, one of which is the answer, and a price for probing each.
///
/// A problem is valid once built, and cheap to clone.
///
/// ```
/// use costsect::{Feedback, Prices, Problem};
///
/// // Five builds, of which the second is cached. The last is known to be broken.
/// let problem = Problem::builder(1..=5)
///     .feedback(Feedback::PassFail)
///     .prices(Prices::list([60u32, 1, 60, 60, 60]))
///     .build()?;
/// assert_eq!(problem.solve()?.cost(), 121);
/// # Ok::<(), costsect::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    first: u64,
    last: u64,
    feedback: Feedback,
    objective: Objective,
    prices: Prices,
    /// Present only where they differ from `prices`, which are then those of a failure.
    pass_prices: Option<Prices>,
    weights: Weights,
    max_failures: Option<u32>,
}

impl Problem {
    /// The highest position that a candidate may have: 10^18.
    pub const MAX_POSITION: u64 = 10u64.pow(18);
    /// The highest price: 2^120, so that the cost of halving any range fits in 128 bits.
    pub const MAX_PRICE: u128 = 1 << 120;
    /// The most candidates that are ever listed one by one: 2^24.
    pub const MAX_LISTED: u64 = 1 << 24;

    /// The guessing game: a wrong guess `x` costs `x`, and the worst case counts.
    ///
    /// # Errors
    ///
    /// If the range is empty, or goes past [`Problem::MAX_POSITION`].
    pub fn game(candidates: RangeInclusive<u64>) -> Result<Problem> {
        Problem::builder(candidates).build()
    }

    /// Starts to state a problem over these candidates.
    pub fn builder(candidates: RangeInclusive<u64>) -> ProblemBuilder {
        ProblemBuilder::new(candidates)
    }

    /// Finds a plan with the default [`Solver`].
    ///
    /// # Errors
    ///
    /// If a price or weight function fails.
    pub fn solve(&self) -> Result<Plan> {
        Solver::new().solve(self)
    }

    /// The positions that may be the answer.
    pub fn candidates(&self) -> RangeInclusive<u64> {
        self.first..=self.last
    }

    /// How many candidates there are.
    pub fn candidate_count(&self) -> u64 {
        self.last - self.first + 1
    }

    /// What a probe answers.
    pub fn feedback(&self) -> Feedback {
        self.feedback
    }

    /// Which cost a plan keeps low.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// The [cap on failing probes](ProblemBuilder::max_failures), if there is one.
    pub fn max_failures(&self) -> Option<u32> {
        self.max_failures
    }

    /// The probes worth asking when only `candidates` are left. Empty if the search is over.
    /// If only one failure is allowed, only the lowest candidate can be risked.
    ///
    /// # Errors
    ///
    /// If `candidates` is empty, or not within the problem.
    pub fn probes_in(&self, candidates: RangeInclusive<u64>) -> Result<std::ops::Range<u64>> {
        let span = self.checked_span(candidates)?;
        Ok(match self.max_failures {
            _ if !self.is_open(span) => span.start..span.start,
            Some(left @ (0 | 1)) => span.start..span.start + u64::from(left),
            _ => span.probes(),
        })
    }

    /// What `probe` costs when it answers `verdict`. A skip costs as much as a failure.
    ///
    /// # Errors
    ///
    /// If the problem has no such probe or verdict, or a price function fails.
    pub fn price(&self, probe: u64, verdict: Verdict) -> Result<Cost> {
        self.check_probe(probe, self.whole())?;
        let skips = verdict == Verdict::Skip && self.feedback == Feedback::PassFail;
        if !skips && !self.feedback.verdicts().contains(&verdict) {
            return Err(Error::WrongVerdict { verdict });
        }
        self.charge(probe, verdict).map(Cost::from)
    }

    /// How likely `candidate` is to be the answer, relative to the others. Equal weights are 1,
    /// and [wide ones](Weights::wide_list) are scaled down to fit.
    ///
    /// # Errors
    ///
    /// If the problem has no such candidate, or a weight function fails.
    pub fn weight(&self, candidate: u64) -> Result<u64> {
        self.checked_span(candidate..=candidate)?;
        Ok((self.weight_in(candidate..=candidate)? >> self.weights.excess_bits()) as u64)
    }

    /// The same problem with fewer candidates, at the same positions. If none of them has any
    /// weight, they become equally likely. A cap on failures stays whole: a [`Search`](crate::Search)
    /// counts the failures that it has seen against the cap of whichever plan it follows.
    ///
    /// # Errors
    ///
    /// If `candidates` is empty or not within the problem, or a function fails.
    pub fn narrowed(&self, candidates: RangeInclusive<u64>) -> Result<Problem> {
        let probes = self.checked_span(candidates.clone())?;
        let (first, last) = candidates.into_inner();
        let narrow = |prices: &Prices| prices.narrowed(probes, last - first + 1);
        let weights = self.weights.narrowed(first..last + 1)?;
        Ok(Problem {
            first,
            last,
            prices: narrow(&self.prices)?,
            pass_prices: self.pass_prices.as_ref().map(narrow).transpose()?,
            weights: if weights.sum(first..last + 1)? == 0 { Weights::default() } else { weights },
            ..*self
        })
    }
}

fn check_length(entries: usize, candidates: u64) -> Result<()> {
    match entries as u64 {
        length if length > Problem::MAX_LISTED => Err(Error::ListTooLong),
        length if length != candidates => Err(Error::WrongLength { entries, candidates }),
        _ => Ok(()),
    }
}
