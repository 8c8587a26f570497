//! What is to be solved: candidates, prices, weights, feedback and objective.

mod builder;
mod function;
mod prices;
mod span;
mod values;
mod weights;

use std::borrow::Cow;
use std::ops::RangeInclusive;

pub use builder::ProblemBuilder;
pub use prices::Prices;
pub(crate) use prices::Trend;
pub(crate) use span::Span;
pub use weights::Weights;

use crate::cost::{Total, rough};
use crate::{Cost, Error, Feedback, Result, Verdict};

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
    /// weight, they become equally likely. A cap on failures is unchanged.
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

// The solvers' view: spans of probes, and the candidates that they stand for.
impl Problem {
    pub(crate) fn whole(&self) -> Span {
        self.span(&self.candidates())
    }

    pub(crate) fn span(&self, candidates: &RangeInclusive<u64>) -> Span {
        Span { start: *candidates.start(), end: candidates.end() + 1 - self.feedback.unprobed() }
    }

    pub(crate) fn checked_span(&self, candidates: RangeInclusive<u64>) -> Result<Span> {
        let (first, last) = (*candidates.start(), *candidates.end());
        if first > last {
            return Err(Error::EmptyRange { first, last });
        }
        match [first, last].into_iter().find(|end| !self.candidates().contains(end)) {
            Some(position) => Err(Error::OutOfRange { position, allowed: self.candidates() }),
            None => Ok(self.span(&candidates)),
        }
    }

    pub(crate) fn check_probe(&self, probe: u64, span: Span) -> Result<()> {
        if span.probes().contains(&probe) {
            return Ok(());
        }
        Err(Error::OutOfRange { position: probe, allowed: span.start..=span.end.saturating_sub(1) })
    }

    /// Refuses a span that needs a probe when no failure is left.
    pub(crate) fn check_failures(&self, span: Span) -> Result<()> {
        if self.max_failures == Some(0) && self.is_open(span) {
            return Err(Error::NoFailuresLeft { remaining: self.candidates_in(span) });
        }
        Ok(())
    }

    /// This problem with so many `failures` taken off its cap.
    pub(crate) fn after_failures(&self, failures: u32) -> Cow<'_, Problem> {
        match self.max_failures {
            Some(most) if failures > 0 => {
                let max_failures = Some(most.saturating_sub(failures));
                Cow::Owned(Problem { max_failures, ..self.clone() })
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The candidates of a span that is not empty.
    pub(crate) fn candidates_in(&self, span: Span) -> RangeInclusive<u64> {
        span.start..=span.end + self.feedback.unprobed() - 1
    }

    /// Whether a search of `span` still needs a probe.
    pub(crate) fn is_open(&self, span: Span) -> bool {
        span.len() > self.feedback.spare_probes()
    }

    /// What midpoint search probes: the middle candidate, or the lower of two.
    pub(crate) fn middle(&self, span: Span) -> u64 {
        span.start.midpoint(*self.candidates_in(span).end())
    }

    /// The tie-break among equally good probes: up from the middle, and then down from it.
    pub(crate) fn by_preference(&self, span: Span) -> impl Iterator<Item = u64> {
        let middle = self.middle(span);
        (middle..span.end).chain((span.start..middle).rev())
    }

    pub(crate) fn is_listable(&self) -> bool {
        self.candidate_count() <= Problem::MAX_LISTED
    }

    /// The prices of a probe that leaves the span before it.
    pub(crate) fn lower_prices(&self) -> &Prices {
        &self.prices
    }

    /// The prices of a probe that leaves the span after it.
    pub(crate) fn higher_prices(&self) -> &Prices {
        self.pass_prices.as_ref().unwrap_or(&self.prices)
    }

    /// The prices going lower, and going higher.
    pub(crate) fn both_prices(&self) -> [&Prices; 2] {
        [self.lower_prices(), self.higher_prices()]
    }

    /// The slopes of [`Problem::both_prices`], if both are linear.
    pub(crate) fn slopes(&self) -> Option<[i128; 2]> {
        let [lower, higher] = self.both_prices();
        Some([lower.slope(self.whole())?, higher.slope(self.whole())?])
    }

    /// What `probe` costs going lower and going higher, for heuristics.
    #[inline(always)]
    pub(crate) fn rough_prices(&self, probe: u64) -> Result<[f64; 2]> {
        let lower = self.prices.at(probe)?;
        let higher = self.pass_prices.as_ref().map_or(Ok(lower), |prices| prices.at(probe))?;
        Ok([lower, higher].map(rough))
    }

    pub(crate) fn depends_on_outcome(&self) -> bool {
        self.pass_prices.is_some()
    }

    /// The way that the prices of both outcomes go, if they are known never to turn back.
    pub(crate) fn trend(&self) -> Option<Trend> {
        let trend = |prices: &Prices| prices.trend(self.whole());
        trend(&self.prices)?.and(self.pass_prices.as_ref().map_or(Some(Trend::Level), trend)?)
    }

    /// No price of any outcome is above this.
    pub(crate) fn price_ceiling(&self) -> u128 {
        let ceiling = |prices: &Prices| prices.ceiling(self.whole());
        ceiling(self.lower_prices()).max(ceiling(self.higher_prices()))
    }

    /// [`Problem::price`], for a probe and verdict that are known to exist.
    pub(crate) fn charge(&self, probe: u64, verdict: Verdict) -> Result<u128> {
        match verdict {
            Verdict::Hit if !self.feedback.pays_for_answer() => Ok(0),
            Verdict::Higher | Verdict::Pass => self.higher_prices().at(probe),
            _ => self.lower_prices().at(probe),
        }
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.weights
    }

    pub(crate) fn weight_in(&self, candidates: RangeInclusive<u64>) -> Result<u128> {
        self.weights.sum(*candidates.start()..candidates.end() + 1)
    }

    /// Solvers add up prices, times weights for an average. This turns their sum into a cost.
    pub(crate) fn cost_of(&self, total: Total, span: Span) -> Result<Cost> {
        Ok(match self.objective {
            Objective::Worst => Cost::whole(total),
            Objective::Expected => Cost::average(total, self.weight_in(self.candidates_in(span))?),
        })
    }

    /// Each answer that `probe` can give within an open span, from the lowest candidates up.
    pub(crate) fn branches(&self, span: Span, probe: u64) -> impl Iterator<Item = Result<Branch>> {
        let before = self.candidates_in(span);
        self.feedback.verdicts().iter().filter_map(move |&verdict| {
            let candidates = verdict.leaves(probe, &before)?;
            let next = Some(self.span(&candidates))
                .filter(|&next| verdict != Verdict::Hit && self.is_open(next));
            Some(self.charge(probe, verdict).map(|price| Branch {
                verdict,
                price,
                candidates,
                next,
            }))
        })
    }
}

/// One answer to a probe.
pub(crate) struct Branch {
    pub verdict: Verdict,
    pub price: u128,
    pub candidates: RangeInclusive<u64>,
    /// What is left to search, unless the search is over.
    pub next: Option<Span>,
}

impl Branch {
    /// How many failures this answer uses up.
    pub fn failures(&self) -> u32 {
        (self.verdict == Verdict::Fail).into()
    }
}

fn check_length(entries: usize, candidates: u64) -> Result<()> {
    match entries as u64 {
        length if length > Problem::MAX_LISTED => Err(Error::ListTooLong),
        length if length != candidates => Err(Error::WrongLength { entries, candidates }),
        _ => Ok(()),
    }
}
