//! Choosing the probe whose answer is worth the most for its price.
//!
//! An answer that had probability `p` gives `log2(1 / p)` bits.

use super::slices::{Slice, Slicer};
use super::treelet::Treelet;
use super::worth::{bit_prices, weigh_as_adversary};
use crate::problem::Span;
use crate::{Objective, Problem, Result};

/// Where the candidates cannot be listed, a probe must take away this share of them or of their
/// weight. Otherwise a free answer could make the plan too deep ever to follow.
const LEAST_SHARE: f64 = 1.0 / 512.0;

pub(super) struct Rule {
    slicer: Slicer,
}

impl Rule {
    pub fn new(problem: &Problem) -> Result<Rule> {
        Ok(Rule { slicer: Slicer::new(problem)? })
    }

    pub fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        if span.len() <= Treelet::MOST_PROBES as u64 {
            return Treelet::best_probe(problem, span);
        }
        let mut slices = self.slicer.slices(problem, span)?;
        if problem.objective() == Objective::Worst {
            weigh_as_adversary(&mut slices);
        } else if slices.iter().all(|slice| slice.weight == 0.0) {
            slices.iter_mut().for_each(|slice| slice.weight = slice.span.len() as f64);
        }
        let shares = shares_going_lower(&slices, |_| 1.0);
        let rates: Vec<f64> = match problem.objective() {
            Objective::Worst => slices.iter().zip(&shares).map(price_of_worse_bit).collect(),
            Objective::Expected => prices_for_worth(&slices, &shares, span),
        };
        let bids = slices.iter().zip(shares).zip(rates);
        let best = bids
            .filter(|((slice, share), _)| makes_progress(problem, span, slice.probe, *share))
            .map(|((slice, share), rate)| ((rate, (share - 0.5).abs()), slice.probe))
            .reduce(|best, bid| if bid.0 < best.0 { bid } else { best });
        Ok(best.map_or(problem.middle(span), |(_, probe)| probe))
    }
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

/// An adversary gives the answer whose bits are dearer.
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
    let is_enough = problem.is_listable()
        || by_count >= LEAST_SHARE
        || (problem.objective() == Objective::Expected && by_weight >= LEAST_SHARE);
    is_enough && share.min(1.0 - share) > 1e-12
}
