//! Searching when a candidate always gives the same verdict.
//!
//! `verdicts` works out the suspects, and `ends` which claims to check. `planner` chooses the
//! other probes: through `row` or `graph` for a lone worker, and through `spread` for several.
//! The methods are described in `docs/engine.md`.

mod assign;
mod costs;
mod ends;
mod graph;
mod hazard;
mod plan;
mod planner;
mod remaining;
mod replay;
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
pub(crate) use self::replay::play;
use self::verdicts::Verdicts;
use crate::belief::Belief;
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, CandidateSet, End, Finding, Forecast, Observation, Policy, Probe, Purpose,
    Report, Result, Spec, Undecided, Worker,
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

pub(crate) fn belief(_spec: &Spec) -> Result<Box<dyn Belief>> {
    Ok(Box::new(Certain::default()))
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
    fn admit(&mut self, spec: &Spec, evidence: &Evidence, new: &Observation) -> Result<bool> {
        Verdicts::admit(&spec.candidates, evidence, new)
    }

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
        let planner = match verdicts.wrong_end {
            Some(_) => None,
            None => Planner::new(spec, &verdicts, costs, (idle.len() + running.len()).max(1))?,
        };

        // Workers that the search cannot use check the ends early, which may save a round.
        let has_spare_workers = idle.len() > 1 || !running.is_empty();
        let is_time = planner.is_none() || has_spare_workers && spec.max_failures.is_none();
        let is_checking = spec.checks_ends && is_time && verdicts.wrong_end.is_none();
        let trusted = if is_checking { ends::trusted(&verdicts) } else { Vec::new() };
        let (urgent, later) = (ends::urgent(&verdicts), ends::unprobed(&verdicts, &trusted));
        if urgent.is_empty() && later.is_empty() && planner.is_none() {
            return Ok(ends::finding(&verdicts, &trusted).into());
        } else if urgent.is_empty() && planner.is_some() && verdicts.spare_failures(spec) == Some(0)
        {
            return Ok(Finding::Undecided(Undecided::FailureLimit).into());
        }

        let is_check =
            |probe: &Probe| urgent.iter().chain(&later).any(|end| end.candidate == probe.candidate);
        let (searching, cancel): (Vec<Probe>, _) = (running.iter())
            .filter(|probe| !is_check(probe))
            .partition(|probe| planner.is_some() && is_useful(&probe.candidate));
        let mut wanted = Vec::new();
        add_checks(&mut wanted, &urgent, running);
        if let Some(planner) = planner.filter(|_| wanted.len() < idle.len()) {
            let searching: Vec<Candidate> = searching.iter().map(|probe| probe.candidate).collect();
            let room = idle.len() - wanted.len();
            let offers = planner.probes(&searching, room, self.plan(evidence, &costs))?;
            wanted.extend(offers.iter().map(|offer| (offer.candidate, Purpose::Search)));
        }
        add_checks(&mut wanted, &later, running);
        Ok(Advice { start: assign(wanted, idle, evidence), cancel, finding: None })
    }

    fn forecast(
        &mut self,
        spec: &Spec,
        evidence: &Evidence,
        workers: u32,
    ) -> Result<Option<Forecast>> {
        let verdicts = Verdicts::new(&spec.candidates, evidence);
        if verdicts.wrong_end.is_some() || verdicts.spare_failures(spec) == Some(0) {
            return Ok(None);
        }
        let costs = Costs::new(spec, evidence)?;
        let Some(planner) = Planner::new(spec, &verdicts, costs, 1)? else { return Ok(None) };
        planner.forecast(workers as usize, self.plan(evidence, &costs))
    }

    fn report(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Report> {
        let verdicts = Verdicts::new(&spec.candidates, evidence);
        let remaining = verdicts.remaining.to_set();
        // Without skips, any two suspects can be told apart.
        let may_be_settled = remaining.len() <= 1 || !evidence.skips().is_empty();
        let is_settled =
            may_be_settled && Planner::new(spec, &verdicts, Costs::EQUAL, 1)?.is_none();
        let warnings = ends::warnings(&verdicts, &remaining, is_settled);
        Ok(Report { remaining, warnings, ..Report::default() })
    }
}

/// Adds the checks of those `ends` that are not being probed already.
fn add_checks(wanted: &mut Vec<(Candidate, Purpose)>, ends: &[End], running: &[Probe]) {
    for &end in ends {
        let mut taken = running.iter().map(|it| it.candidate).chain(wanted.iter().map(|it| it.0));
        if taken.all(|candidate| candidate != end.candidate) {
            wanted.push((end.candidate, Purpose::Check(end)));
        }
    }
}
