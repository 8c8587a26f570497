//! One probe after another, when one of the two answers is free. Exact at any size.
//!
//! No search knows that a candidate is the first failure until that very candidate has failed. If
//! passes are free, probing upwards from the lowest pays for that one failure and nothing else, so
//! no plan is cheaper for any secret. Free failures are the mirror image.

use rayon::prelude::*;

use super::Solution;
use crate::cost::{Precision, Total, rough};
use crate::problem::Span;
use crate::strategy::Strategy;
use crate::{Cost, Objective, Prices, Problem, Result};

/// The totals of blocks of this many probes are kept.
const BLOCK: u64 = 512;

pub(super) fn suits(problem: &Problem) -> bool {
    let free_failures = problem.lower_prices().ceiling(problem.whole()) == 0;
    problem.depends_on_outcome()
        && (has_free_passes(problem) || free_failures && problem.max_failures().is_none())
}

fn has_free_passes(problem: &Problem) -> bool {
    problem.higher_prices().ceiling(problem.whole()) == 0
}

pub(super) fn solve(problem: &Problem) -> Result<Solution> {
    let (whole, upwards) = (problem.whole(), has_free_passes(problem));
    let prices = if upwards { problem.lower_prices() } else { problem.higher_prices() }.clone();
    let has_formula = match problem.objective() {
        Objective::Worst => prices.trend(whole).is_some(),
        Objective::Expected => prices.slope(whole).is_some() && problem.weights().are_equal(),
    };
    let mut scan = Scan { upwards, prices, has_formula, blocks: Vec::new() };
    if !has_formula && problem.is_listable() {
        let starts = (0..whole.len() / BLOCK).into_par_iter().map(|at| whole.start + at * BLOCK);
        let totals: Vec<_> = starts.map(|start| scan.read(problem, start..start + BLOCK)).collect();
        scan.blocks = totals.into_iter().collect::<Result<_>>()?;
    }
    Ok(Solution::new(scan, 0))
}

struct Scan {
    upwards: bool,
    /// Those of the answer that is not free.
    prices: Prices,
    /// Whether a span's cost follows from the prices at its ends.
    has_formula: bool,
    blocks: Vec<Total>,
}

impl Scan {
    /// The weight of the candidates that pay for the probes of `span`.
    fn payers(&self, problem: &Problem, span: Span) -> Result<u128> {
        let shift = u64::from(!self.upwards);
        problem.weights().rough_sum(span.start + shift..span.end + shift)
    }

    fn read(&self, problem: &Problem, mut probes: impl Iterator<Item = u64>) -> Result<Total> {
        probes.try_fold(Total::ZERO, |total, probe| {
            let mut paid = Total::from(self.prices.at(probe)?);
            if problem.objective() == Objective::Expected {
                paid *= self.payers(problem, Span { start: probe, end: probe + 1 })?;
            }
            Ok(join(problem, total, paid))
        })
    }

    /// From a probe in each slice of a span that is too long to read.
    fn estimate(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let (mut worst, mut total) = (0, 0.0);
        let unpaid = if self.upwards { span.end } else { span.start };
        let mut weight = rough(problem.weight_in(unpaid..=unpaid)?);
        for slice in span.slices() {
            let price = self.prices.at(slice.start.midpoint(slice.end))?;
            let payers = rough(self.payers(problem, slice)?);
            (worst, total, weight) =
                (price.max(worst), total + rough(price) * payers, weight + payers);
        }
        Ok(match problem.objective() {
            Objective::Worst => Cost::from(worst).at_best(Precision::Estimate),
            Objective::Expected => Cost::estimated(total / weight.max(1.0)),
        })
    }
}

fn join(problem: &Problem, one: Total, other: Total) -> Total {
    if problem.objective() == Objective::Worst { one.max(other) } else { one + other }
}

impl Strategy for Scan {
    fn probe(&self, _: &Problem, span: Span) -> Result<u64> {
        Ok(if self.upwards { span.start } else { span.end - 1 })
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let total = if self.has_formula {
            let [first, last] = self.prices.at_ends(span).map(Total::from);
            match problem.objective() {
                Objective::Worst => first.max(last),
                Objective::Expected => (first + last) * u128::from(span.len()) / 2,
            }
        } else if span.len() < 2 * BLOCK {
            self.read(problem, span.probes())?
        } else if problem.is_listable() {
            let origin = problem.whole().start;
            let (from, to) = ((span.start - origin).div_ceil(BLOCK), (span.end - origin) / BLOCK);
            let ends = (span.start..origin + from * BLOCK).chain(origin + to * BLOCK..span.end);
            let blocks = self.blocks[from as usize..to as usize].iter();
            blocks.fold(self.read(problem, ends)?, |total, &block| join(problem, total, block))
        } else {
            return self.estimate(problem, span);
        };
        problem.cost_of(total, span)
    }
}
