//! The path through a plan that costs the most.

use std::ops::RangeInclusive;

use costsect::{Cost, Objective, Plan};

use super::payments::Payments;
use super::point::Point;
use crate::error::Result;

/// Up to here, a plan that is made for the average is walked to find its costliest secret.
const MAX_WALKED: u64 = 100_000;

pub struct CostliestPath {
    /// The candidates that are left where the path ends, or is no longer followed.
    end: RangeInclusive<u64>,
}

impl CostliestPath {
    /// Follows the path to its end, or at least for `depth` probes.
    pub fn of(plan: &Plan, depth: usize) -> Result<CostliestPath> {
        if let Some(secret) = CostliestPath::secret(plan)? {
            return Ok(CostliestPath { end: secret..=secret });
        }
        let mut end = plan.problem().candidates();
        for answer in Point::start(plan).costliest_answers().take(depth) {
            end = answer?.candidates();
        }
        Ok(CostliestPath { end })
    }

    /// The costliest secret, where the costliest answers do not lead to it and a walk can.
    pub fn secret(plan: &Plan) -> Result<Option<u64>> {
        if !is_walked(plan) {
            return Ok(None);
        }
        let mut payments = Payments::new(plan, usize::MAX);
        let mut costliest = (Some(Cost::ZERO), *plan.problem().candidates().start());
        for secret in plan.problem().candidates() {
            costliest = costliest.max((payments.paid_for(secret)?, secret));
        }
        Ok(Some(costliest.1))
    }

    /// Whether the path passes the point of the plan where `candidates` are left.
    pub fn passes(&self, candidates: &RangeInclusive<u64>) -> bool {
        candidates.contains(self.end.start()) && candidates.contains(self.end.end())
    }

    pub fn name(plan: &Plan) -> &'static str {
        let is_exact = !plan.cost().is_estimate() && !plan.cost().is_upper_bound();
        match is_walked(plan) || (plan.problem().objective() == Objective::Worst && is_exact) {
            true => "the costliest path",
            false => "the path that looks costliest",
        }
    }
}

fn is_walked(plan: &Plan) -> bool {
    let problem = plan.problem();
    problem.objective() != Objective::Worst && problem.candidate_count() <= MAX_WALKED
}
