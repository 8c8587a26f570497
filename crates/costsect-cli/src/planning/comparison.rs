//! A plan beside plain midpoint search.

use costsect::{Evaluation, Method, Plan, Problem};

use super::watched_solver;
use crate::error::Result;
use crate::terminal::progress;

/// What a plan and midpoint search each cost, at worst and on average.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub plan: Evaluation,
    pub midpoint: Evaluation,
}

impl Comparison {
    /// Up to this many candidates, a comparison takes no time worth mentioning.
    pub const QUICK_UP_TO: u64 = 10_000;

    /// Walks both plans to every secret. Past [`Problem::MAX_LISTED`] candidates it samples
    /// instead, and each cost says whether it is an estimate.
    pub fn of(plan: &Plan) -> Result<Comparison> {
        let of_plan = progress::during("Walking the plan", || plan.evaluate())?;
        let midpoint = progress::during("Walking midpoint search", || {
            midpoint_plan(plan.problem())?.evaluate()
        })?;
        Ok(Comparison { plan: of_plan, midpoint })
    }
}

/// The plan that always probes the middle candidate. Its own [`Plan::cost`] is only an estimate
/// for a large problem, so that making it is quick.
pub fn midpoint_plan(problem: &Problem) -> std::result::Result<Plan, costsect::Error> {
    const EFFORT: u64 = 10_000_000;
    watched_solver().method(Method::Midpoint).effort(EFFORT).solve(problem)
}
