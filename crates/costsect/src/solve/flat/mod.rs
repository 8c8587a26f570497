//! Prices that are the same at every position, though passing and failing may differ. Any size.
//!
//! A plan for `n` probes is `n` nodes at the top of an endless binary tree. Its worst case grows
//! with the highest cost of reaching one, and its average with the sum of those costs, so the `n`
//! cheapest nodes are best for both. Those can be counted without being listed. A cap on failures
//! only leaves some nodes out of the tree.

mod nodes;

use std::sync::OnceLock;

use self::nodes::Nodes;
use super::Solution;
use crate::cost::Total;
use crate::problem::Span;
use crate::strategy::Strategy;
use crate::{Cost, Feedback, Objective, Problem, Result};

/// Nearly every span of a walk through the plan is shorter than this.
const REMEMBERED: u64 = 1024;
/// The greatest cap on failures for which short spans are remembered apart.
const REMEMBERED_CAPS: u32 = 64;

pub(super) fn suits(problem: &Problem) -> bool {
    let prices = problem.both_prices();
    prices.iter().all(|prices| prices.slope(problem.whole()) == Some(0))
        && (problem.objective() == Objective::Worst || problem.weights().are_equal())
}

pub(super) fn solve(problem: &Problem) -> Solution {
    let prices = problem.both_prices().map(|prices| prices.at_ends(problem.whole())[0]);
    Solution::new(Flat::new(problem, prices, problem.objective()), 0)
}

/// The best plan if every probe had the same prices, and every candidate the same weight.
pub(super) struct Flat {
    /// Going lower, and going higher.
    prices: [u128; 2],
    objective: Objective,
    /// The answers of [`offset`]: by the cap, with 0 for none, and then by length.
    offsets: Vec<OnceLock<u64>>,
}

impl Flat {
    pub fn new(problem: &Problem, prices: [u128; 2], objective: Objective) -> Flat {
        let caps = problem.max_failures().map_or(0, |most| most.min(REMEMBERED_CAPS));
        let offsets = vec![OnceLock::new(); (caps as usize + 1) * REMEMBERED as usize];
        Flat { prices, objective, offsets }
    }
}

impl Strategy for Flat {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        let offset = || offset(problem, self.prices, self.objective, span);
        let cap = problem.max_failures().map(u64::from).filter(|&most| most < span.len());
        let known = (span.len() < REMEMBERED)
            .then(|| self.offsets.get((cap.unwrap_or(0) * REMEMBERED + span.len()) as usize));
        Ok(match (problem.max_failures(), known.flatten()) {
            (Some(1), _) => span.start,
            (_, Some(known)) => span.start + known.get_or_init(offset),
            (_, None) => span.start + offset(),
        })
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let total = total(problem, self.prices, self.objective, span.len());
        Ok(match self.objective {
            Objective::Worst => Cost::whole(total),
            Objective::Expected => {
                Cost::average(total, (span.len() + problem.feedback().unprobed()).into())
            }
        })
    }
}

/// How many probes lie before the best one. It depends only on the length of the span.
pub(super) fn offset(
    problem: &Problem,
    [lower, higher]: [u128; 2],
    objective: Objective,
    span: Span,
) -> u64 {
    let failures = problem.max_failures();
    let depth = Nodes::new(lower, higher, failures).depth(span.len());
    let others = span.len() - 1;
    // A side may take its nodes up to that depth. For the best average it must take all those
    // that are cheaper.
    let sides = [(lower, failures.map(|failures| failures - 1)), (higher, failures)];
    let [lower, higher] = sides.map(|(price, failures)| {
        let nodes = Nodes::new(lower, higher, failures);
        let below = |limit: Total| nodes.below(limit.saturating_sub(price.into()));
        let most = below(depth + 1).min(others);
        if objective == Objective::Worst { 0..=most } else { below(depth)..=most }
    });
    let least = *lower.start().max(&(others - higher.end()));
    let most = *lower.end().min(&(others - higher.start()));
    (problem.middle(span) - span.start).clamp(least, most)
}

/// The best worst case of so many `probes`, or the least that all their candidates pay together.
pub(super) fn total(
    problem: &Problem,
    [lower, higher]: [u128; 2],
    objective: Objective,
    probes: u64,
) -> Total {
    let nodes = Nodes::new(lower, higher, problem.max_failures());
    // What a node adds to the worst case and to the total, beyond the cost of reaching it.
    let (to_worst, to_total) = match problem.feedback() {
        Feedback::HigherLower => (0, 0),
        Feedback::PayHit => (lower, lower),
        Feedback::PassFail => (lower.max(higher), lower + higher),
    };
    match objective {
        Objective::Worst => nodes.depth(probes) + to_worst,
        Objective::Expected => nodes.depth_sum(probes) + Total::from(to_total) * u128::from(probes),
    }
}
