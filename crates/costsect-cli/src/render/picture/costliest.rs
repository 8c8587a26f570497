//! The path through a plan that costs the most.

use std::ops::RangeInclusive;

use costsect::{Cost, Objective, Plan};

use super::payments::Payments;
use crate::error::Result;

/// Up to here, a plan that is made for the average is walked to find its costliest secret.
const MOST_WALKED: u64 = 100_000;

pub struct CostliestPath {
    /// The candidates that are left where the path ends, or is no longer followed.
    pub end: RangeInclusive<u64>,
    /// False if the path only takes the answers that look costliest.
    is_certain: bool,
}

impl CostliestPath {
    /// Follows the path to its end, or at least while `goes_on` accepts the number of probes.
    pub fn of(plan: &Plan, goes_on: impl Fn(usize) -> bool) -> Result<CostliestPath> {
        let problem = plan.problem();
        let is_for_worst = problem.objective() == Objective::Worst;
        if !is_for_worst && problem.candidate_count() <= MOST_WALKED {
            let secret = costliest_secret(plan)?;
            return Ok(CostliestPath { end: secret..=secret, is_certain: true });
        }
        let mut end = problem.candidates();
        for _ in (0..).take_while(|&level| goes_on(level)) {
            let Some(probe) = plan.probe_in(end.clone())? else { break };
            let choice = plan.choice(end, probe)?;
            end = choice.costliest().candidates();
            if choice.costliest().ends_search() {
                break;
            }
        }
        Ok(CostliestPath { end, is_certain: is_for_worst && !plan.cost().is_estimate() })
    }

    /// Whether the path passes the point of the plan where `candidates` are left.
    pub fn passes(&self, candidates: &RangeInclusive<u64>) -> bool {
        candidates.contains(self.end.start()) && candidates.contains(self.end.end())
    }

    pub fn name(&self) -> &'static str {
        if self.is_certain { "the costliest path" } else { "the path that looks costliest" }
    }
}

fn costliest_secret(plan: &Plan) -> Result<u64> {
    let mut payments = Payments::new(plan, usize::MAX);
    let mut costliest = (Some(Cost::ZERO), *plan.problem().candidates().start());
    for secret in plan.problem().candidates() {
        let paid = payments.paid_for(secret, |candidates| Ok(plan.probe_in(candidates)?))?;
        costliest = costliest.max((paid, secret));
    }
    Ok(costliest.1)
}
