//! A picture needs hundreds of costs, where a thorough estimate of each would take minutes.

use costsect::{Method, Plan, Solver};

use super::payments::Payments;

use crate::error::Result;

/// Up to here, midpoint search is walked anew for each of a picture's costs.
const MOST_WALKED: u64 = 10_000;
/// The efforts at which a method costs a range from a few hundred of its probes.
const MIDPOINT_EFFORT: u64 = 25_000;
const GREEDY_EFFORT: u64 = 5_000_000;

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
    let is_rough = plan.cost().is_estimate() || plan.cost().is_upper_bound();
    let effort = match plan.method() {
        Method::Midpoint if plan.problem().candidate_count() > MOST_WALKED => MIDPOINT_EFFORT,
        Method::Greedy if is_rough => GREEDY_EFFORT,
        _ => return Ok(plan.clone()),
    };
    let quick = Solver::new().method(plan.method()).effort(effort).solve(plan.problem())?;
    // A greedy plan is the better of two rules by a sample, and a smaller one may pick the other.
    Ok(if pay_alike(plan, &quick)? { quick } else { plan.clone() })
}

/// Whether two plans start alike, and pay the same for a few secrets.
fn pay_alike(one: &Plan, other: &Plan) -> Result<bool> {
    let (first, count) = (*one.problem().candidates().start(), one.problem().candidate_count());
    let bills = |plan| {
        let mut payments = Payments::new(plan, 200);
        (0..7).map(|part| payments.paid_for(first + count / 7 * part)).collect::<Result<Vec<_>>>()
    };
    Ok(one.first_probe() == other.first_probe() && bills(one)? == bills(other)?)
}

#[cfg(test)]
mod tests {
    use costsect::{Feedback, Method, Objective, Prices, Problem, Search, Weights};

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
