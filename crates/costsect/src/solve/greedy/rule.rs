//! Choosing a probe by what it costs, less what its answer is worth.
//!
//! An answer that had probability `p` gives `log2(1 / p)` bits. Each bit is worth what it would
//! cost to buy later, which is judged by the cheap probes on that side.

use libm::{exp2, log2};

use super::slices::{Slice, Slicer};
use super::treelet::Treelet;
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
        let bit_prices: Vec<f64> = slices.iter().map(|slice| bit_price(slice.prices)).collect();
        if problem.objective() == Objective::Worst {
            weigh_as_adversary(&mut slices, &bit_prices);
        } else if slices.iter().all(|slice| slice.weight == 0.0) {
            slices.iter_mut().for_each(|slice| slice.weight = slice.span.len() as f64);
        }

        let weight: f64 = slices.iter().map(|slice| slice.weight).sum();
        let worth_of = |(slice, bit_price): (&Slice, &f64)| slice.weight / weight * bit_price;
        let worth: f64 = slices.iter().zip(&bit_prices).map(worth_of).sum();
        let (mut share_before, mut worth_before) = (0.0, 0.0);
        let mut best = (problem.middle(span), (f64::INFINITY, 0.0));
        for (slice, bit_price) in slices.iter().zip(&bit_prices) {
            let part = (slice.probe + 1 - slice.span.start) as f64 / slice.span.len() as f64;
            let lower = share_before + part * slice.weight / weight;
            let lower_worth = worth_before + part * worth_of((slice, bit_price));
            let higher = (1.0 - lower).max(0.0);
            let price = lower * slice.prices[0] + higher * slice.prices[1];
            let gain = lower_worth * bits(lower) + (worth - lower_worth) * bits(higher);
            // The price of a bit is only a guess, so free probes are ranked by their balance.
            let rank = (price - gain, (lower - 0.5).abs());
            if rank < best.1 && makes_progress(problem, span, slice.probe, lower) {
                best = (slice.probe, rank);
            }
            share_before += slice.weight / weight;
            worth_before += worth_of((slice, bit_price));
        }
        Ok(best.0)
    }
}

fn bits(probability: f64) -> f64 {
    if probability > 1e-15 { -log2(probability) } else { 0.0 }
}

fn makes_progress(problem: &Problem, span: Span, probe: u64, lower_share: f64) -> bool {
    let place = (probe - span.start) as f64 / span.len() as f64;
    let (by_count, by_weight) =
        if place < 0.5 { (place, lower_share) } else { (1.0 - place, 1.0 - lower_share) };
    problem.is_listable()
        || by_count >= LEAST_SHARE
        || (problem.objective() == Objective::Expected && by_weight >= LEAST_SHARE)
}

/// What a bit costs if probes at these prices can be had anywhere: the `b` for which
/// `2^(-lower / b) + 2^(-higher / b) = 1`.
fn bit_price([lower, higher]: [f64; 2]) -> f64 {
    let (cheap, dear) = (lower.min(higher), lower.max(higher));
    if cheap == dear {
        return dear;
    }
    // Newton's method on the bits that the dear answer gives, which rises to the root from below.
    let ratio = (cheap / dear).max(1e-12);
    let mut dear_bits = 1.0 - 0.7 * log2(ratio);
    for _ in 0..3 {
        let (rare, common) = (exp2(-dear_bits), exp2(-dear_bits * ratio));
        dear_bits += (rare + common - 1.0) / (std::f64::consts::LN_2 * (rare + common * ratio));
    }
    dear / dear_bits
}

/// A budget `B` buys `B / b` bits where a bit costs `b`, so a candidate there takes up
/// `2^(-B / b)` of the plan. Finds the budget at which these shares add up to one, and weighs the
/// slices by them.
fn weigh_as_adversary(slices: &mut [Slice], bit_prices: &[f64]) {
    let dearest = bit_prices.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let rates: Vec<f64> = bit_prices.iter().map(|&price| (dearest / price).min(1e9)).collect();
    if dearest == f64::MIN_POSITIVE {
        return;
    }
    let mut budget = 0.0;
    for _ in 0..6 {
        let (mut sum, mut slope) = (0.0, 0.0);
        for (slice, rate) in slices.iter_mut().zip(&rates) {
            slice.weight = slice.span.len() as f64 * exp2(-budget * rate);
            (sum, slope) = (sum + slice.weight, slope + slice.weight * rate);
        }
        budget += (log2(sum) * sum / slope).max(if budget == 0.0 { 1.0 } else { 0.0 });
    }
}
