//! The points of the page's two charts.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use serde::Serialize;

use super::allowance::Allowance;
use super::figures::{Amount, Fork, Position};
use crate::error::Result;
use crate::planning::{Planned, midpoint_plan};
use crate::render::picture::payments::Payments;

/// The probes that are played out for all the secrets together. A plan can be endlessly deep.
const MOST_PROBES: usize = 1_000_000;
/// How many of those may differ, and so have to be worked out.
const MOST_ASKED: usize = 30_000;

/// What each first probe costs, in order. The plan's own and both ends are always among them.
pub fn first_probes(
    Planned { plan, unit, .. }: &Planned,
    allowance: Allowance,
) -> Result<Vec<Fork>> {
    let Some(planned) = plan.first_probe() else { return Ok(Vec::new()) };
    let whole = plan.problem().candidates();
    let probes = plan.problem().probes_in(whole.clone())?;
    let musts = BTreeSet::from([probes.start, planned, probes.end - 1]);
    let others = allowance.charted(probes.start..=probes.end - 1).filter(|at| !musts.contains(at));
    let fork = |probe| Ok(Fork::new(*unit, whole.clone(), &plan.choice(whole.clone(), probe)?));
    let mut forks: Vec<Fork> =
        musts.iter().copied().chain(others).map(fork).collect::<Result<_>>()?;
    forks.sort_by_key(|fork| fork.probe);
    Ok(forks)
}

#[derive(Serialize)]
pub struct Bill {
    pub secret: Position,
    plan: Amount,
    midpoint: Amount,
}

/// What each secret costs, in order. One that takes too long to reach is left out.
pub fn bills(Planned { plan, unit, .. }: &Planned, allowance: Allowance) -> Result<Vec<Bill>> {
    let halving = midpoint_plan(plan.problem())?;
    let mut by_plan = Payments::new(plan, MOST_PROBES);
    let mut by_halving = Payments::new(&halving, usize::MAX);
    // Secrets share their first probes, which are the slowest to work out.
    let mut known = HashMap::new();
    let mut probe_in = |candidates: RangeInclusive<u64>| -> Result<Option<u64>> {
        if !known.contains_key(&candidates) && known.len() < MOST_ASKED && allowance.has_time(true)
        {
            known.insert(candidates.clone(), plan.probe_in(candidates.clone())?);
        }
        Ok(known.get(&candidates).copied().flatten())
    };

    let mut bills = Vec::new();
    for secret in allowance.charted(plan.problem().candidates()) {
        let planned = by_plan.paid_for(secret, &mut probe_in)?;
        let halved = by_halving.paid_for(secret, |left| Ok(halving.probe_in(left)?))?;
        bills.extend(planned.zip(halved).map(|(planned, halved)| Bill {
            secret: Position(secret),
            plan: Amount::new(*unit, planned),
            midpoint: Amount::new(*unit, halved),
        }));
    }
    bills.sort_by_key(|bill| bill.secret);
    Ok(bills)
}
