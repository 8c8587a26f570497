//! The solvers' side of a problem: spans of probes, and the candidates that they stand for.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::{Objective, Prices, Problem, Span, Trend, Verdict, Weights};
use crate::cost::{Total, rough};
use crate::{Cost, Error, Result};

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

    /// What `probe` costs going lower and going higher, for heuristics.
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
