//! A picture needs hundreds of costs, where a thorough estimate of each would take minutes.

use costsect::{Plan, Problem, Solver};

use crate::failure::Result;

/// The same probes, with costs from smaller samples if they are sampled anyway.
pub fn quick_to_ask(plan: &Plan) -> Result<Plan> {
    // Below this size, the effort also decides which probes a method makes.
    if plan.cost().is_estimate() && plan.problem().candidate_count() > Problem::MAX_LISTED {
        return Ok(Solver::new().method(plan.method()).effort(0).solve(plan.problem())?);
    }
    Ok(plan.clone())
}
