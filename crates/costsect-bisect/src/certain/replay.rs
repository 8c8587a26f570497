//! Playing a search through to a known answer.

use crate::cost_model::spending;
use crate::evidence::Evidence;
use crate::{Candidate, Candidates, Observation, Reading, Result, Spec, Spending, Timing, Worker};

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
    let (mut belief, mut evidence) = (super::belief(&spec)?, Evidence::default());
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
