//! Searching when a candidate always gives the same verdict.
//!
//! `verdicts` works out the suspects, and `ends` which claims to check. `planner` chooses the
//! other probes: through `row` or `graph` for a lone worker, and through `spread` for several.

mod costs;
mod ends;
mod graph;
mod hazard;
mod planner;
mod row;
mod spread;
mod suspects;
mod verdicts;
mod walk;

use self::costs::Costs;
use self::planner::Planner;
use self::row::Plan;
use self::verdicts::Verdicts;
use crate::belief::Belief;
use crate::cost_model::spending;
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, CandidateSet, Candidates, End, Finding, Forecast, Observation, Policy,
    Probe, Purpose, Reading, Report, Result, Spec, Spending, Timing, Undecided, Worker,
};

#[derive(Default)]
struct Certain {
    /// The last plan for a row, which both advice and a forecast need.
    plan: Option<Plan>,
    /// The revision, the number of observations and the skips of the evidence that it is for.
    planned_for: (u64, usize, CandidateSet),
}

pub(crate) fn belief(_spec: &Spec) -> Result<Box<dyn Belief>> {
    Ok(Box::new(Certain::default()))
}

impl Certain {
    fn plan(&mut self, evidence: &Evidence) -> &mut Option<Plan> {
        let now = (evidence.revision(), evidence.observations().len(), evidence.skips().clone());
        if self.planned_for != now {
            *self = Certain { plan: None, planned_for: now };
        }
        &mut self.plan
    }
}

impl Belief for Certain {
    fn admit(&mut self, spec: &Spec, evidence: &Evidence, new: &Observation) -> Result<bool> {
        Verdicts::new(&spec.candidates, evidence).admit(new)
    }

    fn advise(&mut self, spec: &Spec, evidence: &Evidence, idle: &[Worker]) -> Result<Advice> {
        let verdicts = Verdicts::new(&spec.candidates, evidence);
        let urgent = ends::urgent(&verdicts);
        if let (Some(end), []) = (verdicts.wrong_end, &urgent[..]) {
            return Ok(Finding::WrongEnd(end).into());
        }
        let is_blind = spec.policy == Policy::Midpoint;
        let costs = if is_blind { Costs::EQUAL } else { Costs::new(spec, evidence)? };
        let workers = (idle.len() + evidence.running().len()).max(1);
        let planner = Planner::new(spec, &verdicts, costs, workers)?;
        let planner = planner.filter(|_| verdicts.wrong_end.is_none());
        let mut trusted = Vec::new();
        if spec.checks_ends && verdicts.wrong_end.is_none() && (planner.is_none() || workers > 1) {
            trusted = ends::trusted(&verdicts, &verdicts.suspects());
        }
        let later = ends::unprobed(&verdicts, trusted.iter().copied());
        match &planner {
            None if urgent.is_empty() && later.is_empty() => {
                return Ok(ends::finding(&verdicts, verdicts.suspects(), &trusted).into());
            }
            Some(planner) if planner.spare_failures == Some(0) && urgent.is_empty() => {
                return Ok(Finding::Undecided(Undecided::FailureLimit).into());
            }
            _ => {}
        }

        let (mut cancel, mut searching, mut busy) = (Vec::new(), Vec::new(), Vec::new());
        for &probe in evidence.running() {
            let is_check = urgent.iter().chain(&later).any(|end| end.candidate == probe.candidate);
            if is_check {
                busy.push(probe.candidate);
            } else if planner.as_ref().is_some_and(|it| it.is_useful(probe.candidate)) {
                searching.push(probe.candidate);
            } else {
                cancel.push(probe);
            }
        }
        let mut checks = |ends: &[End]| {
            let is_new = |end: &&End| {
                let is_new = !busy.contains(&end.candidate);
                busy.push(end.candidate);
                is_new
            };
            Vec::from_iter(
                ends.iter().filter(is_new).map(|&end| (end.candidate, Purpose::Check(end))),
            )
        };
        let mut wanted = checks(&urgent);
        if let Some(planner) = &planner {
            let mut room = idle.len().saturating_sub(wanted.len());
            // Probes that run side by side could all fail.
            if let Some(spare) = planner.spare_failures {
                room = room.min(usize::from(spare > 0 && searching.is_empty()));
            }
            let offers = planner.probes(&searching, room, self.plan(evidence))?;
            wanted.extend(offers.iter().map(|offer| (offer.candidate, Purpose::Search)));
        }
        // Workers that the search cannot use check the ends, which may save a round at the close.
        if planner.is_none() || spec.max_failures.is_none() {
            wanted.extend(checks(&later));
        }
        wanted.retain(|(at, purpose)| *purpose == Purpose::Search || !searching.contains(at));
        let start = idle.iter().zip(wanted);
        let start =
            start.map(|(&worker, (candidate, purpose))| Probe { worker, candidate, purpose });
        Ok(Advice { start: start.collect(), cancel, finding: None })
    }

    fn forecast(&mut self, spec: &Spec, evidence: &Evidence, _: u32) -> Result<Option<Forecast>> {
        let (verdicts, costs) =
            (Verdicts::new(&spec.candidates, evidence), Costs::new(spec, evidence)?);
        let planner = Planner::new(spec, &verdicts, costs, 1)?;
        let is_over = |it: &Planner| verdicts.wrong_end.is_some() || it.spare_failures == Some(0);
        let Some(planner) = planner.filter(|it| !is_over(it)) else { return Ok(None) };
        Ok(planner.outlook(self.plan(evidence))?.map(|outlook| Forecast {
            unit: costs.unit,
            expected: outlook.expected * costs.scale,
            worst: Some(outlook.worst * costs.scale),
            clock: outlook.expected * costs.scale,
        }))
    }

    fn report(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Report> {
        let verdicts = Verdicts::new(&spec.candidates, evidence);
        let remaining = verdicts.suspects();
        let is_settled = Planner::new(spec, &verdicts, Costs::EQUAL, 1)?.is_none();
        let warnings = ends::warnings(&verdicts, &remaining, is_settled);
        Ok(Report { remaining, warnings, ..Report::default() })
    }
}

/// What one worker spends to find `culprit`, if it meets no skip, and each probe takes as long as
/// those of `timed` that gave the same verdict.
pub(crate) fn play(spec: Spec, culprit: Candidate, timed: &Evidence) -> Result<Spending> {
    let descendants = match &spec.candidates {
        Candidates::Graph(graph) => graph.descendants(culprit),
        _ => Vec::new(),
    };
    let fails = |probe: Candidate| match spec.candidates.line() {
        Some(line) => line.rank(probe) >= line.rank(culprit),
        None => descendants[probe.index()],
    };
    let (mut belief, mut evidence) = (Certain::default(), Evidence::default());
    while let Some(probe) = belief.advise(&spec, &evidence, &[Worker::new(0)])?.start.pop() {
        let reading = if fails(probe.candidate) { Reading::Fail } else { Reading::Pass };
        evidence.observe(
            Observation::new(probe.candidate, reading).timed(usual_timing(timed, reading)),
        );
    }
    spending(&spec, &evidence)
}

/// The mean time of the runs with this reading, or else of all runs.
fn usual_timing(timed: &Evidence, reading: Reading) -> Timing {
    let mean = |time: &dyn Fn(&Observation) -> Option<f64>| {
        let times: Vec<f64> = timed.observations().iter().filter_map(time).collect();
        (!times.is_empty()).then(|| times.iter().sum::<f64>() / times.len() as f64)
    };
    let alike = mean(&|each| each.timing.run.filter(|_| each.reading == reading));
    let run = alike.or_else(|| mean(&|each| each.timing.run));
    Timing { run, setup: mean(&|each| each.timing.setup), clock: None }
}
