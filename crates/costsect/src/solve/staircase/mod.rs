//! Approximate plans for prices that only rise or only fall, at any size, with a proven bound.
//!
//! Such prices change little from one probe to the next, so a few thousand steps can stand in for
//! the whole row. Each objective cuts its steps in its own way.

mod average;
mod worst;

use super::{Solution, midpoint};
use crate::settings::Settings;
use crate::{Objective, Prices, Problem, Result};

pub(super) fn suits(problem: &Problem) -> bool {
    match problem.objective() {
        Objective::Worst => problem.trend().is_some(),
        Objective::Expected => {
            let is_monotone = |prices: &&Prices| prices.trend(problem.whole()).is_some();
            problem.weights().are_equal() && problem.both_prices().iter().all(is_monotone)
        }
    }
}

pub(super) fn solve(problem: &Problem, settings: &Settings) -> Result<Solution> {
    match problem.objective() {
        _ if !problem.is_open(problem.whole()) => Ok(midpoint::solve(problem, settings)),
        Objective::Worst => worst::solve(problem, settings),
        Objective::Expected => average::solve(problem, settings),
    }
}
