//! The failure rates that are considered, and how likely each pair of them is.
//!
//! Rates are spaced evenly in the angle `asin(sqrt(rate))`, in which a run is as informative at one
//! rate as at any other.

use std::f64::consts::FRAC_PI_2;

use crate::noisy::likelihood::binary_entropy;

/// The most rates on a grid.
pub(super) const RATES: usize = 33;
/// No verdict is taken to be less likely than this, so that none is impossible.
pub(super) const LEAST_RATE: f64 = 1e-9;

/// A rate that lies between two points of a grid would pass for a step from one to the other.
const LEAST_GAP: f64 = 1.2 * FRAC_PI_2 / (RATES - 1) as f64;

/// A number for each rate of a grid.
pub(super) type Row = [f64; RATES];

/// How many runs passed, and how many failed.
pub(super) type Tally = [f64; 2];

#[derive(Clone)]
pub(super) struct Grid {
    pub len: usize,
    pub rates: Row,
    pub entropies: Row,
    log_fail: Row,
    log_pass: Row,
}

impl Grid {
    /// The rates from `low` to `high`, which may be one rate.
    pub fn new(low: f64, high: f64) -> Grid {
        let rates: Row = std::array::from_fn(|step| {
            let share = libm::sin(FRAC_PI_2 * step as f64 / (RATES - 1) as f64).powi(2);
            low + share * (high - low)
        });
        Grid {
            len: if low < high { RATES } else { 1 },
            rates,
            entropies: rates.map(binary_entropy),
            log_fail: rates.map(|rate| libm::log(rate.max(LEAST_RATE))),
            log_pass: rates.map(|rate| libm::log((1.0 - rate).max(LEAST_RATE))),
        }
    }

    /// The logarithm of the probability of these verdicts, at each rate.
    pub fn logs(&self, [passes, failures]: Tally) -> Row {
        std::array::from_fn(|step| failures * self.log_fail[step] + passes * self.log_pass[step])
    }

    /// The prior of the rate before the answer. It is `never` likely to be 0, and seldom high.
    pub fn prior_before(&self, never: f64) -> Row {
        self.prior(0, never, |step| libm::pow(1.0 - step as f64 / (RATES - 1) as f64, 7.0))
    }

    /// The prior of a rate that is the same everywhere.
    pub fn prior_unchanged(&self) -> Row {
        let mut prior = self.prior(0, 0.2, |_| 1.0);
        prior[self.len - 1] += 0.1;
        prior.map(|each| each / 1.1)
    }

    /// The prior of the rate from the answer on, which is above `before`. Some tests always fail
    /// there. A small rise is likelier than a large one, but nobody searches for a tiny one.
    pub fn prior_after(&self, before: f64) -> Row {
        self.prior(self.len - 1, 0.1, |step| {
            let gap = gap(before, self.rates[step]);
            let least = if before > 0.0 { LEAST_GAP } else { 0.0 };
            if gap > least { (gap / 0.15).min(1.0) / (gap + 0.2).sqrt() } else { 0.0 }
        })
    }

    /// Gives `share` to the rate at `peak`, and spreads the rest over the others by `weight`.
    fn prior(&self, peak: usize, share: f64, weight: impl Fn(usize) -> f64) -> Row {
        let weights: Row =
            std::array::from_fn(
                |step| if step == peak || step >= self.len { 0.0 } else { weight(step) },
            );
        let total: f64 = weights.iter().sum();
        let mut prior = weights.map(|it| it * (1.0 - share) / total.max(f64::MIN_POSITIVE));
        prior[peak] = if total > 0.0 { share } else { 1.0 };
        prior
    }
}

/// How far `after` is above `before`, as an angle.
pub(super) fn gap(before: f64, after: f64) -> f64 {
    let angle = |rate: f64| libm::asin(libm::sqrt(rate.min(1.0)));
    angle(after) - angle(before)
}
