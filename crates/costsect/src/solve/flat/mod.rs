//! Prices that are the same at every position, though passing and failing may differ. Any size.
//!
//! A plan for `n` probes is `n` nodes at the top of an endless binary tree. Its worst case grows
//! with the dearest of them to reach, and its average with their sum, so the `n` cheapest nodes
//! are best for both. Those can be counted without being listed.

mod nodes;

use std::sync::OnceLock;

use self::nodes::Nodes;
use super::Solution;
use crate::cost::Total;
use crate::plan::Strategy;
use crate::problem::Span;
use crate::{Cost, Feedback, Objective, Problem, Result};

/// Nearly every span of a walk through the plan is shorter than this.
const REMEMBERED: usize = 1024;

pub(super) fn suits(problem: &Problem) -> bool {
    let prices = [problem.lower_prices(), problem.higher_prices()];
    prices.iter().all(|prices| prices.slope(problem.whole()) == Some(0))
        && (problem.objective() == Objective::Worst || problem.weights().are_equal())
}

pub(super) fn solve(problem: &Problem) -> Solution {
    let [lower, higher] = [problem.lower_prices(), problem.higher_prices()]
        .map(|prices| prices.at_ends(problem.whole())[0]);
    let offsets = vec![OnceLock::new(); REMEMBERED];
    Solution::new(Flat { lower, higher, nodes: Nodes::new(lower, higher), offsets }, 0)
}

struct Flat {
    lower: u128,
    higher: u128,
    nodes: Nodes,
    /// The answers of [`Flat::offset`], by length.
    offsets: Vec<OnceLock<u64>>,
}

impl Flat {
    /// How many probes lie before the best one. It depends only on the length of the span.
    fn offset(&self, problem: &Problem, span: Span) -> u64 {
        let (depth, others) = (self.nodes.depth(span.len()), span.len() - 1);
        // A side may take its nodes up to that depth. For the best average it must take all those
        // that are cheaper.
        let [lower, higher] = [self.lower, self.higher].map(|price| {
            let most = self.nodes.below((depth + 1).saturating_sub(price)).min(others);
            match problem.objective() {
                Objective::Worst => 0..=most,
                Objective::Expected => self.nodes.below(depth.saturating_sub(price))..=most,
            }
        });
        let least = *lower.start().max(&(others - higher.end()));
        let most = *lower.end().min(&(others - higher.start()));
        (problem.middle(span) - span.start).clamp(least, most)
    }
}

impl Strategy for Flat {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        let offset = || self.offset(problem, span);
        let known = usize::try_from(span.len()).ok().and_then(|len| self.offsets.get(len));
        Ok(span.start + known.map_or_else(offset, |known| *known.get_or_init(offset)))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        // What a node adds to the worst case and to the total, beyond the cost of reaching it.
        let (to_worst, to_total) = match problem.feedback() {
            Feedback::HigherLower => (0, 0),
            Feedback::PayHit => (self.lower, self.lower),
            Feedback::PassFail => (self.lower.max(self.higher), self.lower + self.higher),
        };
        let total = match problem.objective() {
            Objective::Worst => Total::from(self.nodes.depth(span.len()) + to_worst),
            Objective::Expected => {
                self.nodes.depth_sum(span.len()) + Total::from(to_total) * u128::from(span.len())
            }
        };
        problem.cost_of(total, span)
    }
}
