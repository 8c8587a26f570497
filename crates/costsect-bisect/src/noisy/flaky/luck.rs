//! Builds that each fail at a rate of their own.
//!
//! The log-odds of a build's rate are spread about those of its side. Builds are independent given
//! that rate, so each site has a likelihood of its own, which is kept until it has new verdicts.

use super::rates::{Grid, RATES, Row, Tally};
use crate::noisy::likelihood::{log_beta, normalize};

/// The variance of the luck in log-odds. It moves a low rate by a factor of two to three.
pub(super) const VARIANCE: f64 = 1.2;
/// The probability that a build before the answer fails for a reason of its own, at any rate. That
/// is so on a second branch that has the same fault.
const OWN_FAULT: f64 = 0.002;
/// A build's log-odds are summed over so many points, this far apart.
const POINTS: usize = 81;
const SPACING: f64 = 0.3;

pub(super) struct Luck {
    /// For each site, the logarithm of the likelihood of its verdicts at each rate of its side.
    pub logs: Vec<Row>,
    /// The verdicts that those are for.
    tallies: Vec<Tally>,
    /// For each rate of the side, the probability of each point. Luck leaves 0 and 1 as they are.
    kernels: Vec<Option<[f64; POINTS]>>,
    /// At each point, the logarithms of the probabilities of a pass and of a failure.
    points: [[f64; 2]; POINTS],
    is_before: bool,
}

impl Luck {
    pub fn new(grid: &Grid, is_before: bool) -> Luck {
        let log_odds: [f64; POINTS] =
            std::array::from_fn(|at| (at as f64 - (POINTS / 2) as f64) * SPACING);
        let kernel = |&rate: &f64| {
            let middle = libm::log(rate / (1.0 - rate));
            (middle.abs() < log_odds[POINTS - 1]).then(|| {
                let weights =
                    log_odds.map(|at| libm::exp(-(at - middle).powi(2) / (2.0 * VARIANCE)));
                let total: f64 = weights.iter().sum();
                weights.map(|weight| weight / total)
            })
        };
        Luck {
            logs: Vec::new(),
            tallies: Vec::new(),
            kernels: grid.rates[..grid.len].iter().map(kernel).collect(),
            points: log_odds.map(|at| [at, -at].map(|it| -libm::log1p(libm::exp(it)))),
            is_before,
        }
    }

    pub fn update(&mut self, grid: &Grid, tallies: &[Tally]) {
        self.logs.resize(tallies.len(), [0.0; RATES]);
        self.tallies.resize(tallies.len(), Tally::default());
        for (site, &tally) in tallies.iter().enumerate() {
            if self.tallies[site] != tally {
                (self.logs[site], self.tallies[site]) = (self.site_logs(grid, tally), tally);
            }
        }
    }

    fn site_logs(&self, grid: &Grid, tally: Tally) -> Row {
        let at_points = self.points.map(|[pass, fail]| tally[0] * pass + tally[1] * fail);
        let top = at_points.iter().copied().fold(f64::MIN, f64::max);
        let shares = at_points.map(|log| libm::exp(log - top));
        let mut logs = grid.logs(tally);
        for (log, kernel) in logs.iter_mut().zip(&self.kernels) {
            if let Some(kernel) = kernel {
                *log = top + libm::log(kernel.iter().zip(&shares).map(|(a, b)| a * b).sum());
            }
        }
        if self.is_before {
            let own = libm::log(OWN_FAULT) + log_beta([tally[0] + 1.0, tally[1] + 1.0]);
            logs = logs.map(|log| normalize(&mut [log + libm::log1p(-OWN_FAULT), own]));
        }
        logs
    }
}
