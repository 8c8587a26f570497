//! Bayesian linear regression of the measurements on a step, and on what else may move them.
//!
//! All of it works on sums of products, so a hypothesis costs the same however many readings there
//! are. The spread, each stratum's level and each coefficient are integrated out exactly.

use std::f64::consts::PI;

use super::moments::{DRIFT, LEVEL, Moments, POSITION, STEP, VALUE, Variables, WARM_UP};
use crate::noisy::likelihood::{Family, Hypothesis, Prediction, argmax, normalize};

/// The least step that is worth a search, in standard deviations.
const NOTABLE_STEP: f64 = 0.5;
/// The caution for a hypothesis that depends on drift or outliers.
const MAX_CAUTION: f64 = 4.5;
/// The belief in a tiny spread that keeps equal readings from being infinitely likely, as a number
/// of readings and their sum of squares.
const PRIOR_SPREAD: (f64, f64) = (0.25, 0.001);

/// What may move the measurements, apart from the step.
struct Model {
    prior: f64,
    variables: std::ops::Range<usize>,
    /// The prior standard deviation of the coefficients that the model before it lacks, in
    /// standard deviations of the noise.
    size: f64,
}

/// A slope, and then ever more of warm-up and drift. Freer waves would take the level of a new
/// candidate for drift, wherever a search stays long at each.
const MODELS: [Model; 6] = [
    Model { prior: 0.04, variables: POSITION..POSITION + 1, size: 6.0 },
    Model { prior: 0.4, variables: WARM_UP..WARM_UP, size: 0.0 },
    Model { prior: 0.2, variables: WARM_UP..DRIFT, size: 4.0 },
    Model { prior: 0.16, variables: WARM_UP..DRIFT + 1, size: 1.2 },
    Model { prior: 0.12, variables: WARM_UP..DRIFT + 3, size: 0.7 },
    Model { prior: 0.08, variables: WARM_UP..POSITION, size: 0.3 },
];
/// The prior standard deviations of a small step and of a large one, which are equally likely.
const STEP_SIZES: [f64; 2] = [1.3, 6.0];
const SIZES: usize = STEP_SIZES.len();
const SOLUTIONS: usize = MODELS.len() * SIZES;

/// A regression from which the levels, and perhaps more variables, have been eliminated.
#[derive(Clone, Copy, Default)]
pub(super) struct Regression {
    moments: Moments,
    /// The variables of the next reading, less what those eliminated explain.
    next: Variables,
    /// The variance of its predicted value, as a share of that of the noise.
    leverage: f64,
    /// The sum of the weights of the readings.
    pub inliers: f64,
    degrees_of_freedom: f64,
}

/// What a regression says under all models together.
pub(super) struct Summary {
    pub hypothesis: Hypothesis,
    /// The expected size of the step, and that of the slope from end to end.
    pub step: f64,
    pub rise: f64,
}

/// A regression under one model and one prior size of the step.
#[derive(Clone, Copy, Default)]
struct Solution {
    /// The logarithm of its weight, up to a constant.
    log: f64,
    step: f64,
    /// That of the step, where the noise has a variance of 1.
    precision: f64,
    /// That of the noise.
    variance: f64,
    next_step: f64,
    next_value: f64,
    leverage: f64,
}

impl Regression {
    /// Adds readings that share a level. `next` is given if the next reading will be one of them.
    pub fn add_stratum(&mut self, moments: Moments, next: Option<&Variables>) {
        let weight = moments.get(LEVEL, LEVEL);
        let mut stratum = Regression { moments, ..Regression::default() };
        stratum.next = next.copied().unwrap_or_default();
        let pivot = stratum.eliminate(LEVEL, (1.0 - weight).max(0.0));
        self.moments += stratum.moments;
        self.moments.offset -= libm::log(pivot) / 2.0;
        if next.is_some() {
            (self.next, self.leverage) = (stratum.next, stratum.leverage);
        }
        self.inliers += weight;
        self.degrees_of_freedom += (weight - 1.0).max(0.0);
    }

    /// `rounding` is a variance that is added to that of the readings.
    pub fn summary(&self, has_step: bool, rounding: f64) -> Summary {
        let (solutions, [sloping, _]) = self.solve(has_step, rounding);
        let mut shares = solutions.map(|solution| solution.log);
        let half = (self.degrees_of_freedom + PRIOR_SPREAD.0) / 2.0;
        let constant = libm::lgamma(half) - half * libm::log(PI);
        let log = normalize(&mut shares) + self.moments.offset + constant;
        let (mut step, mut notable) = (0.0, 0.0);
        for (solution, share) in solutions.iter().zip(shares).filter(|it| has_step && it.1 > 1e-6) {
            (step, notable) = (step + share * solution.step, notable + share * solution.notable());
        }

        // A slope makes no prediction, since it would need one for each candidate.
        let slope = shares[..SIZES].iter().sum();
        let flat_total: f64 = shares[SIZES..].iter().sum();
        let mut sides = [Prediction::NONE; 2];
        for (solution, share) in solutions.iter().zip(shares).skip(SIZES) {
            let share = (share + 1e-200) / (flat_total + 1e-200 * (SOLUTIONS - SIZES) as f64);
            sides[0].add(&solution.predict(0.0), share);
            sides[1].add(&solution.predict(1.0), share);
        }
        let predictions = sides.map(|side| Prediction {
            entropy: Family::Normal.entropy(side.mean, side.mean_square),
            learning: libm::log1p(side.learning) / 2.0,
            ..side
        });
        let moment = |variable| sloping.moments.get(POSITION, variable);
        let rise = slope * (moment(VALUE) - step * moment(STEP)) / moment(POSITION);
        let has_drift = |it: &(&Model, _)| it.0.variables.contains(&DRIFT);
        let drifting = MODELS.iter().zip(shares.chunks(SIZES)).filter(has_drift);
        let caution = caution(drifting.flat_map(|it| it.1).sum());
        Summary { hypothesis: Hypothesis { log, notable, slope, caution, predictions }, step, rise }
    }

    /// The coefficients under the likeliest model, but not the levels, and the noise's variance.
    pub fn coefficients(&self, has_step: bool, rounding: f64) -> (Variables, f64) {
        let (solutions, [sloping, drifting]) = self.solve(has_step, rounding);
        let best = argmax(solutions.map(|solution| solution.log));
        let moments = if best < SIZES { sloping.moments } else { drifting.moments };
        let mut coefficients = Variables::default();
        coefficients[STEP] = solutions[best].step;
        for variable in MODELS[best / SIZES].variables.clone().rev() {
            let later =
                (variable + 1..VALUE).map(|it| moments.get(variable, it) * coefficients[it]);
            let rest = moments.get(variable, VALUE) - later.sum::<f64>();
            coefficients[variable] = rest / moments.get(variable, variable);
        }
        (coefficients, solutions[best].variance)
    }

    /// The solutions, and the regressions of the first model and of the last.
    fn solve(&self, has_step: bool, rounding: f64) -> ([Solution; SOLUTIONS], [Regression; 2]) {
        let (mut solutions, mut branches) = ([Solution::default(); SOLUTIONS], [*self; 2]);
        let (mut determinants, mut eliminated) = ([1.0; 2], [POSITION, WARM_UP]);
        let count = self.degrees_of_freedom + PRIOR_SPREAD.0;
        let sizes = if has_step { STEP_SIZES } else { [1e-9; SIZES] };
        for (index, model) in MODELS.iter().enumerate() {
            let (branch, prior_variance) = (index.min(1), model.size * model.size);
            let regression = &mut branches[branch];
            for variable in eliminated[branch]..model.variables.end {
                let pivot = regression.eliminate(variable, 1.0 / prior_variance);
                determinants[branch] *= prior_variance * pivot;
            }
            eliminated[branch] = model.variables.end;
            let Regression { ref moments, ref next, leverage, .. } = *regression;
            for (solution, size) in solutions[index * SIZES..].iter_mut().zip(sizes) {
                let precision = moments.get(STEP, STEP).max(0.0) + 1.0 / (size * size);
                let step = moments.get(STEP, VALUE) / precision;
                let squares = (moments.get(VALUE, VALUE) - step * moments.get(STEP, VALUE))
                    .max(0.0)
                    + PRIOR_SPREAD.1
                    + rounding * self.degrees_of_freedom;
                let factor = model.prior / (determinants[branch] * precision * size * size).sqrt();
                let log = libm::log(factor) - count / 2.0 * libm::log(squares);
                let (variance, next_step, next_value) = (squares / count, next[STEP], next[VALUE]);
                *solution =
                    Solution { log, step, precision, variance, next_step, next_value, leverage };
            }
        }
        (solutions, branches)
    }

    /// `ridge` is the precision of the coefficient's prior. Gives the pivot.
    fn eliminate(&mut self, variable: usize, ridge: f64) -> f64 {
        let row = self.moments.eliminate(variable, ridge);
        let factor = self.next[variable] / row[0];
        self.leverage += factor * self.next[variable];
        self.next[variable..].iter_mut().zip(row).for_each(|(next, each)| *next -= factor * each);
        row[0]
    }
}

/// Drift and outliers are the parts of the model that real noise fits worst. `irregularity` says how
/// far a hypothesis leans on them, from 0 to 1.
pub(super) fn caution(irregularity: f64) -> f64 {
    1.0 + (MAX_CAUTION - 1.0) * irregularity.min(1.0)
}

impl Solution {
    /// At least the probability that the step is notable, and at most twice that.
    fn notable(&self) -> f64 {
        let (size, scale) = (self.step / self.variance.sqrt(), (self.precision / 2.0).sqrt());
        let shortfall = (NOTABLE_STEP - size.abs()) * scale;
        if shortfall > 0.0 { libm::erfc(shortfall) } else { 1.0 }
    }

    /// With no entropy, and for `learning` the share of the variance that the step's size adds.
    fn predict(&self, side: f64) -> Prediction {
        let lever = side + self.next_step;
        let (mean, doubt) = (self.step * lever - self.next_value, lever * lever / self.precision);
        let mean_square = mean * mean + self.variance * (1.0 + self.leverage + doubt);
        Prediction { mean, mean_square, entropy: 0.0, learning: doubt / (1.0 + self.leverage) }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// The logarithm of the likelihood, up to a constant, from the covariance of all readings.
    fn naive(strata: &[Vec<Variables>], step_sizes: &[f64]) -> f64 {
        let rows =
            strata.iter().enumerate().flat_map(|(at, it)| it.iter().map(move |row| (at, row)));
        let rows = Vec::from_iter(rows);
        let count = (rows.len() - strata.len()) as f64 + PRIOR_SPREAD.0;
        let size =
            |variable| MODELS.iter().find(|it| it.variables.contains(&variable)).unwrap().size;
        let mut total = 0.0;
        for (model, step) in
            MODELS.iter().flat_map(|it| step_sizes.iter().map(move |&step| (it, step)))
        {
            let sizes = model.variables.clone().map(|it| (it, size(it))).chain([(STEP, step)]);
            let covariance = |a: usize, b: usize| {
                let shared =
                    sizes.clone().map(|(it, size)| size * size * rows[a].1[it] * rows[b].1[it]);
                // A level that may be anything is one with a huge variance.
                f64::from(a == b) + 1e8 * f64::from(rows[a].0 == rows[b].0) + shared.sum::<f64>()
            };
            let (mut cholesky, mut whitened) = (Vec::<Vec<f64>>::new(), Vec::<f64>::new());
            let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
            let mut root = 1.0;
            for a in 0..rows.len() {
                let mut line = Vec::new();
                for (b, earlier) in cholesky.iter().enumerate() {
                    line.push((covariance(a, b) - dot(&line, earlier)) / earlier[b]);
                }
                line.push((covariance(a, a) - dot(&line, &line)).sqrt());
                whitened.push((rows[a].1[VALUE] - dot(&line, &whitened)) / line[a]);
                root *= line[a];
                cholesky.push(line);
            }
            let squares = dot(&whitened, &whitened) + PRIOR_SPREAD.1;
            total += model.prior / root * squares.powf(-count / 2.0);
        }
        total.ln()
    }

    #[test]
    fn the_odds_of_a_step_are_those_that_the_full_covariance_gives() {
        for seed in 0..200 {
            let mut rng = Rng::with_seed(seed);
            let (mut strata, mut regression) =
                (vec![Vec::new(); rng.usize(1..4)], Regression::default());
            let step = 3.0 * rng.f64();
            for stratum in &mut strata {
                let mut moments = Moments::default();
                for _ in 0..rng.usize(2..10) {
                    let mut row: Variables = std::array::from_fn(|_| rng.f64());
                    (row[LEVEL], row[STEP]) = (1.0, f64::from(rng.bool()));
                    row[VALUE] += step * row[STEP];
                    moments.add(&row, 1.0);
                    stratum.push(row);
                }
                regression.add_stratum(moments, None);
            }
            let [with, without] =
                [true, false].map(|it| regression.summary(it, 0.0).hypothesis.log);
            let expected = naive(&strata, &STEP_SIZES) - naive(&strata, &[0.0; SIZES]);
            assert!((with - without - expected).abs() < 1e-4, "seed {seed}");
        }
    }
}
