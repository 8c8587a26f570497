//! Choosing the probe whose answer is worth the most for its price.
//!
//! An answer that had probability `p` gives `log2(1 / p)` bits.

use super::slices::{Slice, Slicer};
use super::treelet::Treelet;
use super::worth::{bit_prices, weigh_as_adversary};
use crate::problem::Span;
use crate::{Objective, Problem, Result};

/// Unless the whole tree is made, a probe must take away this share of the candidates or of their
/// weight. Otherwise a nearly free answer could make the plan too deep ever to follow.
const LEAST_SHARE: f64 = 1.0 / 512.0;
/// A rule that is seldom asked ranks only the cheapest of each so many listed prices.
const SPARSE: u64 = 16;
/// A slice with no more than this share of the weight is unlikely to hold the answer.
const UNLIKELY: f64 = 1e-4;

pub(in crate::solve) struct Rule {
    slicer: Slicer,
    is_for_whole_tree: bool,
}

impl Rule {
    pub fn new(problem: &Problem, is_for_whole_tree: bool) -> Result<Rule> {
        let stride = if is_for_whole_tree { 1 } else { SPARSE };
        Ok(Rule { slicer: Slicer::new(problem, stride)?, is_for_whole_tree })
    }

    pub fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        if span.len() <= Treelet::MOST_PROBES as u64 {
            return Treelet::best_probe(problem, span, &span.probes().collect::<Vec<_>>());
        }
        // With equal weights, a thinner slice at an end holds no probe that makes progress.
        let is_even = problem.objective() == Objective::Expected && problem.weights().are_equal();
        let share = if is_even && !self.is_for_whole_tree { LEAST_SHARE / 2.0 } else { 0.0 };
        let mut slices = self.slicer.slices(problem, span, (share * span.len() as f64) as u64)?;
        if problem.objective() == Objective::Worst {
            weigh_as_adversary(&mut slices);
        } else if slices.iter().all(|slice| slice.weight == 0.0) {
            slices.iter_mut().for_each(|slice| slice.weight = slice.span.len() as f64);
        } else if let Some(probes) = around_the_likely(problem, span, &slices) {
            return Treelet::best_probe(problem, span, &probes);
        }
        let shares = shares_going_lower(&slices, |_| 1.0);
        let rates: Vec<f64> = match problem.objective() {
            Objective::Worst => slices.iter().zip(&shares).map(price_of_worse_bit).collect(),
            Objective::Expected => prices_for_worth(&slices, &shares, span),
        };
        let scored = slices.iter().zip(shares).zip(rates);
        let best = scored
            .filter(|((_, share), _)| share.min(1.0 - share) > 1e-12)
            .filter(|((slice, share), _)| {
                self.is_for_whole_tree || makes_progress(problem, span, slice.probe, *share)
            })
            .map(|((slice, share), rate)| ((rate, (share - 0.5).abs()), slice.probe))
            .reduce(|best, next| if next.0 < best.0 { next } else { best });
        Ok(best.map_or(problem.middle(span), |(_, probe)| probe))
    }
}

/// If a few candidates hold nearly all the weight, the probes that tell them from the rest. Such
/// a probe may promise no information at all, and still be the one that ends the search.
fn around_the_likely(problem: &Problem, span: Span, slices: &[Slice]) -> Option<Vec<u64>> {
    let weight: f64 = slices.iter().map(|slice| slice.weight).sum();
    let likely = || slices.iter().filter(|slice| slice.weight > UNLIKELY * weight);
    if likely().any(|slice| slice.span.len() > 1) {
        return None;
    }
    let around =
        |slice: &Slice| slice.probe.saturating_sub(problem.feedback().unprobed())..=slice.probe;
    let mut probes: Vec<u64> = likely().flat_map(around).collect();
    probes.retain(|probe| span.probes().contains(probe));
    probes.dedup();
    (1..=Treelet::MOST_PROBES).contains(&probes.len()).then_some(probes)
}

/// For each slice's probe, the share of the weight at or before it. Each slice's weight counts
/// `factor` times, by the slice's place.
fn shares_going_lower(slices: &[Slice], factor: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut sum = 0.0;
    let weight_through_probe = |(place, slice): (usize, &Slice)| {
        let weight = slice.weight * factor(place);
        let after = (slice.span.end - 1 - slice.probe) as f64 / slice.span.len() as f64;
        sum += weight;
        sum - after * weight
    };
    let weights: Vec<f64> = slices.iter().enumerate().map(weight_through_probe).collect();
    weights.into_iter().map(|weight| weight / sum.max(f64::MIN_POSITIVE)).collect()
}

/// An adversary gives the answer whose bits are more expensive.
fn price_of_worse_bit((slice, &share): (&Slice, &f64)) -> f64 {
    (slice.prices[0] / bits(share)).max(slice.prices[1] / bits(1.0 - share))
}

/// Each probe's average price, over what its bits would cost to buy later.
fn prices_for_worth(slices: &[Slice], shares: &[f64], span: Span) -> Vec<f64> {
    let later = bit_prices(slices, span.len() / 8);
    let worth_shares = shares_going_lower(slices, |place| later[place]);
    let rate = |((slice, &share), worth): ((&Slice, &f64), f64)| {
        let price = share * slice.prices[0] + (1.0 - share) * slice.prices[1];
        price / (worth * bits(share) + (1.0 - worth) * bits(1.0 - share))
    };
    slices.iter().zip(shares).zip(worth_shares).map(rate).collect()
}

/// Never zero and never infinite, so that it can be divided by.
fn bits(probability: f64) -> f64 {
    -libm::log2(probability.clamp(f64::EPSILON, 1.0 - f64::EPSILON))
}

fn makes_progress(problem: &Problem, span: Span, probe: u64, share: f64) -> bool {
    let place = (probe - span.start) as f64 / span.len() as f64;
    let (by_count, by_weight) =
        if place < 0.5 { (place, share) } else { (1.0 - place, 1.0 - share) };
    by_count >= LEAST_SHARE
        || (problem.objective() == Objective::Expected && by_weight >= LEAST_SHARE)
}
