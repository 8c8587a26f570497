//! A picture needs hundreds of costs, where a thorough estimate of each would take minutes.

use costsect::{Method, Plan, Solver};

use super::payments::Payments;
use crate::error::Result;

/// Up to here, a plan that keeps no costs is walked anew for each of a picture's.
const MAX_WALKED: u64 = 10_000;
/// Halving takes at most 60 probes.
const LONG_PATH: usize = 100;
const VERY_LONG_PATH: usize = 250;
/// The efforts at which a method costs a range from a few hundred of its probes.
const MIDPOINT_EFFORT: u64 = 25_000;
const GREEDY_EFFORT: u64 = 5_000_000;
const CAPPED_EFFORT: u64 = 500_000;

/// How a plan gets the cost of a range, from the fastest way to the slowest.
#[derive(Clone, Copy)]
pub enum CostSource {
    Lookup,
    Computed,
    Sampled,
    /// From a sample whose paths are long.
    SampledDeep,
    /// From a sample whose paths are very long.
    SampledVeryDeep,
}

impl CostSource {
    pub fn of(plan: &Plan) -> CostSource {
        match plan.problem().candidate_count() {
            _ if plan.cost().is_estimate() && is_deeper(plan, VERY_LONG_PATH) => {
                CostSource::SampledVeryDeep
            }
            _ if plan.cost().is_estimate() && is_deeper(plan, LONG_PATH) => CostSource::SampledDeep,
            _ if plan.cost().is_estimate() => CostSource::Sampled,
            ..=1_000_000 if !plan.cost().is_upper_bound() => CostSource::Lookup,
            _ => CostSource::Computed,
        }
    }

    /// The most probes of a large tree that are costed by default.
    pub fn most_probes(self) -> u64 {
        match self {
            CostSource::Lookup => 1000,
            CostSource::Computed => 255,
            CostSource::Sampled => 31,
            CostSource::SampledDeep => 7,
            CostSource::SampledVeryDeep => 3,
        }
    }
}

fn is_deeper(plan: &Plan, probes: usize) -> bool {
    let (first, third) =
        (*plan.problem().candidates().start(), plan.problem().candidate_count() / 3);
    let mut payments = Payments::new(plan, probes);
    [first + third, first + 2 * third]
        .into_iter()
        .any(|at| matches!(payments.paid_for(at), Ok(None)))
}

/// The same probes, with costs from small samples where exact ones are slow or not to be had.
pub fn with_fast_costs(plan: &Plan) -> Result<Plan> {
    let is_rough = plan.cost().is_estimate() || plan.cost().is_upper_bound();
    let is_long = plan.problem().candidate_count() > MAX_WALKED;
    let is_capped = plan.problem().max_failures().is_some();
    let effort = match plan.method() {
        Method::Midpoint if is_long => MIDPOINT_EFFORT,
        Method::Greedy if is_long && is_capped => CAPPED_EFFORT,
        Method::Greedy if is_rough => GREEDY_EFFORT,
        _ => return Ok(plan.clone()),
    };
    Ok(Solver::new().method(plan.method()).effort(effort).solve(plan.problem())?)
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
    fn under_a_cap_the_quick_plan_bounds_the_true_cost() {
        let problem = Problem::builder(1..=50_000).feedback(Feedback::PassFail).max_failures(3);
        let plan = Solver::new().method(Method::Greedy).solve(&problem.build().unwrap()).unwrap();
        let quick = with_fast_costs(&plan).unwrap();
        assert!(quick.cost().is_upper_bound() && quick.cost() >= plan.cost());
        for secret in [1, 777, 50_000] {
            assert_eq!(probes(&quick, secret), probes(&plan, secret));
        }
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
                let quick = with_fast_costs(&plan).unwrap();
                for secret in [1, last / 7, last / 2, last] {
                    assert_eq!(probes(&quick, secret), probes(&plan, secret), "{plan:?}");
                }
            }
        }
    }
}
