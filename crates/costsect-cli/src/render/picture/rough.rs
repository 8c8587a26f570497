//! A picture needs hundreds of costs, where a thorough estimate of each would take minutes.

use costsect::{Method, Plan, Problem, Solver};

use crate::error::Result;

/// Up to here, midpoint search is walked anew for each of a picture's costs.
const MOST_WALKED: u64 = 10_000;

/// How a plan comes by the cost of a range, from the quickest way to the slowest.
pub enum Pace {
    LooksUp,
    WorksOut,
    Samples,
}

impl Pace {
    pub fn of(plan: &Plan) -> Pace {
        match plan.problem().candidate_count() {
            _ if plan.cost().is_estimate() => Pace::Samples,
            ..=1_000_000 => Pace::LooksUp,
            _ => Pace::WorksOut,
        }
    }
}

/// The same probes, with costs from small samples where exact ones are slow or not to be had.
pub fn quick_to_ask(plan: &Plan) -> Result<Plan> {
    let count = plan.problem().candidate_count();
    let is_slow = match plan.method() {
        Method::Midpoint => count > MOST_WALKED,
        // Below this size, the effort also decides which probes a method makes.
        _ => plan.cost().is_estimate() && count > Problem::MAX_LISTED,
    };
    match is_slow {
        true => Ok(Solver::new().method(plan.method()).effort(0).solve(plan.problem())?),
        false => Ok(plan.clone()),
    }
}

#[cfg(test)]
mod tests {
    use costsect::{Feedback, Method, Objective, Prices, Search, Weights};

    use super::*;

    fn probes(plan: &Plan, secret: u64) -> Vec<u64> {
        let mut search = Search::new(plan.clone());
        search.play_out(secret).unwrap();
        search.rounds().iter().map(|round| round.probe()).collect()
    }

    #[test]
    fn the_quick_plan_makes_the_same_probes() {
        for last in [Problem::MAX_LISTED + 1, Problem::MAX_POSITION] {
            for (method, objective) in [
                (Method::Auto, Objective::Worst),
                (Method::Auto, Objective::Expected),
                (Method::Midpoint, Objective::Expected),
            ] {
                let problem = Problem::builder(1..=last)
                    .feedback(Feedback::PassFail)
                    .prices(Prices::from_fn(|x| u128::from(x.isqrt() + x % 7)))
                    .weights(Weights::from_fn(|x| x / 1000 + 1))
                    .objective(objective);
                let plan = Solver::new().method(method).solve(&problem.build().unwrap()).unwrap();
                assert!(plan.cost().is_estimate());
                let quick = quick_to_ask(&plan).unwrap();
                for secret in [1, last / 7, last / 2, last] {
                    assert_eq!(probes(&quick, secret), probes(&plan, secret), "{plan:?}");
                }
            }
        }
    }
}
