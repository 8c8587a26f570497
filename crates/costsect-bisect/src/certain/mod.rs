//! Searching when a candidate always gives the same verdict.
//!
//! `verdicts` works out the suspects. `planner` chooses the
//! probes: through `row` or `graph` for a lone worker, and through `spread` for several.
//! The methods are described in `docs/internals/engine.md`.

mod assign;
mod costs;
mod graph;
mod hazard;
mod plan;
mod planner;
mod remaining;
mod row;
mod simulate;
mod spread;
mod suspects;
mod verdicts;
mod walk;

use self::assign::assign;
use self::costs::Costs;
use self::plan::Plan;
use self::planner::Planner;
pub(crate) use self::remaining::narrowed;
pub(crate) use self::verdicts::Verdicts;
use crate::belief::Belief;
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, CandidateSet, Finding, Forecast, Policy, Probe, Report, Result, Spec,
    Undecided, Worker,
};

/// The most probes that one piece of advice starts, since choosing them takes quadratic time.
const MOST_STARTED: usize = 1024;

#[derive(Default)]
struct Certain {
    /// A lone worker's last plan, which both advice and a forecast need.
    plan: Option<Plan>,
    /// What it was made from: the revision of the evidence, its number of observations, its skips,
    /// and the candidates that needed no setup.
    planned_for: (u64, usize, CandidateSet, Vec<Candidate>),
}

pub(crate) fn belief() -> Box<dyn Belief> {
    Box::new(Certain::default())
}

impl Certain {
    fn plan(&mut self, evidence: &Evidence, costs: &Costs) -> &mut Option<Plan> {
        let (skips, prepared) = (evidence.skips().clone(), costs.prepared.to_vec());
        let planned_for = (evidence.revision(), evidence.observations().len(), skips, prepared);
        if self.planned_for != planned_for {
            *self = Certain { plan: None, planned_for };
        }
        &mut self.plan
    }
}

impl Belief for Certain {
    fn advise(&mut self, spec: &Spec, evidence: &Evidence, idle: &[Worker]) -> Result<Advice> {
        let verdicts = Verdicts::new(&spec.candidates, evidence);
        let (idle, running) = (&idle[..idle.len().min(MOST_STARTED)], evidence.running());
        let is_useful = |probe: &Candidate| verdicts.remaining.is_split_by(*probe);
        // A worker can be at a useful candidate only if its verdict there was taken back.
        let positions = idle.iter().filter_map(|&worker| evidence.position(worker));
        let is_unprobed = |&at: &Candidate| verdicts.reading(at).is_none();
        let prepared: Vec<Candidate> = positions.filter(is_unprobed).filter(is_useful).collect();
        let costs = match spec.policy {
            Policy::Midpoint if spec.max_failures.is_none() => Costs::EQUAL,
            _ => Costs::new(spec, evidence)?.with_prepared(&prepared),
        };
        let workers = (idle.len() + running.len()).max(1);
        let Some(planner) = Planner::new(spec, &verdicts, costs, workers)? else {
            return Ok(verdicts.finding().into());
        };
        if verdicts.spare_failures(spec) == Some(0) {
            return Ok(Finding::Undecided(Undecided::FailureLimit).into());
        }

        let (useful, cancel): (Vec<Probe>, _) =
            running.iter().partition(|probe| is_useful(&probe.candidate));
        let mut wanted = Vec::new();
        if !idle.is_empty() {
            let useful: Vec<Candidate> = useful.iter().map(|probe| probe.candidate).collect();
            let offers = planner.probes(&useful, idle.len(), self.plan(evidence, &costs))?;
            wanted.extend(offers.iter().map(|offer| offer.candidate));
        }
        Ok(Advice { start: assign(wanted, idle, evidence), cancel, finding: None })
    }

    fn forecast(
        &mut self,
        spec: &Spec,
        evidence: &Evidence,
        workers: u32,
    ) -> Result<Option<Forecast>> {
        let verdicts = Verdicts::new(&spec.candidates, evidence);
        if verdicts.spare_failures(spec) == Some(0) {
            return Ok(None);
        }
        let costs = Costs::new(spec, evidence)?;
        let Some(planner) = Planner::new(spec, &verdicts, costs, 1)? else { return Ok(None) };
        planner.forecast(workers as usize, self.plan(evidence, &costs))
    }

    fn report(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Report> {
        let remaining = Verdicts::new(&spec.candidates, evidence).remaining.to_set();
        Ok(Report { remaining, ..Report::default() })
    }
}
