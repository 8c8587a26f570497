//! The methods. `choose` picks one, and each has a file or a folder.

mod bound;
mod choose;
mod demand;
mod flat;
mod greedy;
mod job;
mod level;
mod listed;
mod memo;
mod midpoint;
mod needs;
mod on_demand;
mod queue;
mod ranking;
mod reach;
mod recursive;
mod rounded;
mod scan;
mod staircase;
mod sweep;
mod table;
mod threshold;
mod tiles;
mod trace;

use std::sync::{Arc, OnceLock};

pub(crate) use bound::of as lower_bound;
pub(crate) use choose::solve;
pub(crate) use reach::Sequence;
pub use trace::Call;
pub(crate) use trace::trace;

use crate::strategy::Strategy;
use crate::{Cost, Problem, Result};

/// What a method returns.
pub(crate) struct Solution {
    pub strategy: Arc<dyn Strategy>,
    pub steps: u64,
    pub lower_bound: Option<Cost>,
    /// Kept once it is known, as it may take a walk of the whole plan.
    cost: OnceLock<Cost>,
}

impl Solution {
    fn new(strategy: impl Strategy + 'static, steps: u64) -> Solution {
        Solution { strategy: Arc::new(strategy), steps, lower_bound: None, cost: OnceLock::new() }
    }

    /// The cheaper of two plans for the whole problem, with the better of their lower bounds.
    fn or(self, other: Solution, problem: &Problem) -> Result<Solution> {
        let (steps, lower_bound) =
            (self.steps + other.steps, self.lower_bound.max(other.lower_bound));
        let best = if self.cost(problem)? <= other.cost(problem)? { self } else { other };
        Ok(Solution { steps, lower_bound, ..best })
    }

    /// Whether the plan costs at most this `share` more than `bound`.
    fn is_within(&self, bound: Cost, share: f64, problem: &Problem) -> Result<bool> {
        Ok(self.cost(problem)?.to_f64() <= (1.0 + share) * bound.to_f64())
    }

    /// The cost of the whole problem.
    pub fn cost(&self, problem: &Problem) -> Result<Cost> {
        let whole = problem.whole();
        match self.cost.get() {
            Some(&cost) => Ok(cost),
            None if !problem.is_open(whole) => Ok(Cost::ZERO),
            None => self.strategy.cost(problem, whole).map(|cost| *self.cost.get_or_init(|| cost)),
        }
    }
}
