//! Costs from the times of the probes so far.
//!
//! Acting on a difference that is only noise costs probes: believing in a ratio of two where there
//! is none costs 4% more of them. So a difference counts only as far as it stands out.

use crate::{Observation, Reading};

/// Seconds added to every time, since starting a process varies by about this much.
const JITTER: f64 = 0.025;
/// How much the logarithm of a time is taken to vary before any has been seen.
const PRIOR_VARIANCE: f64 = 0.16;
/// How many probes that belief is worth.
const PRIOR_PROBES: f64 = 2.0;
/// A difference within this many standard errors is ignored.
const THRESHOLD: f64 = 2.5;

/// What a probe is expected to take, in seconds. A measurement counts as a pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LearnedCosts {
    pub pass: f64,
    pub fail: f64,
    pub setup: f64,
}

impl LearnedCosts {
    /// Nothing is known until a run has been timed.
    pub fn of(observations: &[Observation]) -> Option<LearnedCosts> {
        let runs = observations.iter().filter_map(|each| Some((each.timing.run?, each.reading)));
        let runs = warm(runs.collect(), |run| run.0);
        let (mut passes, mut fails) = (Vec::new(), Vec::new());
        for (seconds, reading) in runs {
            match reading {
                Reading::Pass | Reading::Value(_) | Reading::AtLeast(_) => passes.push(seconds),
                Reading::Fail => fails.push(seconds),
                Reading::Skip => {}
            }
        }
        let ratio = fail_to_pass_ratio(&passes, &fails);
        let total: f64 = passes.iter().chain(&fails).sum();
        let pass = total / (passes.len() as f64 + ratio * fails.len() as f64);

        let setups = observations.iter().filter_map(|each| each.timing.setup);
        let setups = warm(setups.collect(), |&seconds| seconds);
        let setup = setups.iter().sum::<f64>() / setups.len().max(1) as f64;
        (total > 0.0).then_some(LearnedCosts { pass, fail: pass * ratio, setup })
    }
}

/// The first probe pays for cold caches whatever its verdict, so it counts only if it is quick.
fn warm<T>(mut timed: Vec<T>, seconds: impl Fn(&T) -> f64) -> Vec<T> {
    if let [first, rest @ ..] = &timed[..]
        && !rest.is_empty()
        && rest.iter().all(|later| seconds(later) < seconds(first))
    {
        timed.remove(0);
    }
    timed
}

fn fail_to_pass_ratio(passes: &[f64], fails: &[f64]) -> f64 {
    if passes.is_empty() || fails.is_empty() {
        return 1.0;
    }
    let ((pass, pass_squares), (fail, fail_squares)) = (log_spread(passes), log_spread(fails));
    let (passes, fails) = (passes.len() as f64, fails.len() as f64);
    let variance = (PRIOR_PROBES * PRIOR_VARIANCE + pass_squares + fail_squares)
        / (PRIOR_PROBES + passes + fails - 2.0);
    let noise = THRESHOLD.powi(2) * variance * (1.0 / passes + 1.0 / fails);
    let difference = fail - pass;
    libm::exp(difference * (1.0 - noise / difference.powi(2)).max(0.0))
}

/// The mean of the logarithms, and the sum of their squared distances from it.
fn log_spread(seconds: &[f64]) -> (f64, f64) {
    let logs = seconds.iter().map(|time| libm::log(time + JITTER));
    let mean = logs.clone().sum::<f64>() / seconds.len() as f64;
    (mean, logs.map(|log| (log - mean).powi(2)).sum())
}
