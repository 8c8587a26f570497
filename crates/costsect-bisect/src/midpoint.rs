//! What halving would cost, for comparison.

use crate::check::Check;
use crate::evidence::Evidence;
use crate::{
    Candidate, Forecast, Noise, Observation, Policy, Purpose, Reading, Result, Spec, Spending,
    Timing, Worker, cost_model,
};

/// There is none if the search is noisy, or has turned out to be.
pub(crate) fn forecast(spec: &Spec, evidence: &Evidence) -> Result<Option<Forecast>> {
    if spec.noise != Noise::None {
        return Ok(None);
    }
    let spec = halving(spec);
    let mut check = Check::new(&spec)?;
    if check.report(&spec, evidence)?.estimate.is_some() {
        return Ok(None);
    }
    check.forecast(&spec, evidence, 1)
}

/// What one worker spends to find `culprit`, if it meets no skip, and each probe takes as long as
/// those of `timed` that gave the same verdict.
pub(crate) fn spending(spec: &Spec, culprit: Candidate, timed: &Evidence) -> Result<Spending> {
    let (spec, failing) = (halving(spec), spec.candidates.descendants([culprit]));
    let (mut check, mut evidence) = (Check::new(&spec)?, Evidence::default());
    while let Some(probe) = check.advise(&spec, &evidence, &[Worker::new(0)])?.start.pop()
        && probe.purpose != Purpose::Check
    {
        let reading = if failing.contains(probe.candidate) { Reading::Fail } else { Reading::Pass };
        evidence.observe(Observation::of(probe, reading).timed(usual_timing(timed, reading)));
    }
    cost_model::spending(&spec, &evidence, &[Purpose::Search, Purpose::End])
}

/// The same search as `git bisect` would make it, with no limits and no check.
fn halving(spec: &Spec) -> Spec {
    let spec = spec.clone().policy(Policy::Midpoint).noise(Noise::None).confirm(0);
    let checks_ends = spec.checks_ends && spec.candidates.line().is_some();
    Spec { checks_ends, max_failures: None, max_probes: None, max_seconds: None, ..spec }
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
