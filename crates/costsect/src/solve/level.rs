//! An approximate plan that takes every probe to cost as much as the most expensive.
//!
//! It keeps any cap on failures, and its cost has a closed form however deep the plan is.

use super::flat::Flat;
use super::{Solution, on_demand};
use crate::cost::Precision;
use crate::problem::Span;
use crate::settings::Settings;
use crate::strategy::Strategy;
use crate::{Cost, Objective, Problem, Result};

/// How many prices are read of a function whose shape is not known.
const SAMPLES: u64 = 1009;

pub(super) fn solve(problem: &Problem, settings: &Settings) -> Result<Solution> {
    let whole = problem.whole();
    let (mut prices, mut precision) = ([0; 2], Precision::UpperBound);
    for (highest, side) in prices.iter_mut().zip(problem.both_prices()) {
        *highest = side.ceiling(whole);
        if *highest == Problem::MAX_PRICE {
            let mut samples = whole.probes().rev().step_by((whole.len() / SAMPLES + 1) as usize);
            *highest = samples.try_fold(0, |most, probe| side.at(probe).map(|at| at.max(most)))?;
            precision = Precision::Estimate;
        }
    }
    // The worst case bounds an average by any weights.
    let objective =
        if problem.weights().are_equal() { problem.objective() } else { Objective::Worst };
    let longest_walk = on_demand::longest_walk(problem, settings.effort / 200);
    let flat = Flat::new(problem, prices, objective);
    Ok(Solution::new(Level { flat, precision, longest_walk }, 0))
}

struct Level {
    flat: Flat,
    /// How the cost at the most expensive prices stands to the true one.
    precision: Precision,
    longest_walk: u64,
}

impl Strategy for Level {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        self.flat.probe(problem, span)
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        if span.len() <= self.longest_walk {
            return self.walked_cost(problem, span);
        }
        Ok(self.flat.cost(problem, span)?.at_best(self.precision))
    }
}
