//! Prices from the times of the probes so far.
//!
//! Acting on a difference that is only noise costs probes: believing in a ratio of two where there
//! is none costs 4% more of them. So a difference counts only as far as it stands out.

use super::journal::{Probe, Verdict};

/// Seconds added to every time, since starting a process varies by about this much.
const JITTER: f64 = 0.025;
/// How much the logarithm of a time is taken to vary before any has been seen.
const PRIOR_VARIANCE: f64 = 0.16;
/// How many probes that belief is worth.
const PRIOR_PROBES: f64 = 2.0;
/// A difference within this many standard errors is ignored.
const THRESHOLD: f64 = 2.5;

/// What a probe is expected to take, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    pub pass: f64,
    pub fail: f64,
}

/// Nothing is known until a command has been timed.
pub fn times(probes: &[Probe]) -> Option<Times> {
    let timed: Vec<&Probe> = probes.iter().filter(|probe| probe.log.is_some()).collect();
    // The first probe pays for cold caches whatever its verdict, so it counts only if it is quick.
    let (first, rest) = timed.split_first()?;
    let is_cold = !rest.is_empty() && rest.iter().all(|probe| probe.seconds < first.seconds);
    let warm = if is_cold { rest } else { &timed };
    let seconds = |verdict| -> Vec<f64> {
        warm.iter().filter(|probe| probe.verdict == verdict).map(|probe| probe.seconds).collect()
    };
    let (passes, fails) = (seconds(Verdict::Good), seconds(Verdict::Bad));
    let ratio = fail_to_pass_ratio(&passes, &fails);

    let total: f64 = passes.iter().chain(&fails).sum();
    let pass = total / (passes.len() as f64 + ratio * fails.len() as f64);
    (total > 0.0).then_some(Times { pass, fail: pass * ratio })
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
    (difference * (1.0 - noise / difference.powi(2)).max(0.0)).exp()
}

/// The mean of the logarithms, and the sum of their squared distances from it.
fn log_spread(seconds: &[f64]) -> (f64, f64) {
    let logs = seconds.iter().map(|time| (time + JITTER).ln());
    let mean = logs.clone().sum::<f64>() / seconds.len() as f64;
    (mean, logs.map(|log| (log - mean).powi(2)).sum())
}
