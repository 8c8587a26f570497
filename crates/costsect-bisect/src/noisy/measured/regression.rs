//! Bayesian linear regression of the measurements on a step, and on what else may move them.
//!
//! All of it works on sums of products, so a hypothesis costs the same however many readings there
//! are. The spread, each stratum's level and each coefficient are integrated out exactly.

use std::f64::consts::PI;

use super::moments::{DRIFT, LEVEL, Moments, POSITION, STEP, VALUE, Variables, WARM_UP};
use crate::noisy::knob;
use crate::noisy::likelihood::{Family, Hypothesis, Prediction, argmax, normalize};

/// The least step that is worth a search, in standard deviations.
const NOTABLE_STEP: f64 = 0.5;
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

/// A slope, and then ever more of warm-up and drift.
const MODELS: [Model; 6] = [
    Model { prior: 0.04, variables: POSITION..POSITION + 1, size: 6.0 },
    Model { prior: 0.4, variables: WARM_UP..WARM_UP, size: 0.0 },
    Model { prior: 0.2, variables: WARM_UP..DRIFT, size: 4.0 },
    Model { prior: 0.16, variables: WARM_UP..DRIFT + 1, size: 1.5 },
    Model { prior: 0.12, variables: WARM_UP..DRIFT + 3, size: 1.0 },
    Model { prior: 0.08, variables: WARM_UP..POSITION, size: 0.6 },
];
/// How many prior sizes of the step there are.
const SIZES: usize = 2;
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
    /// The probability that the measurements have a slope.
    pub slope: f64,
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
        let solutions = self.solve(has_step, rounding).0;
        let mut shares = solutions.map(|solution| solution.log);
        let half = (self.degrees_of_freedom + PRIOR_SPREAD.0) / 2.0;
        let constant = libm::lgamma(half) - half * libm::log(PI);
        let log = normalize(&mut shares) + self.moments.offset + constant;
        let (mut sides, mut notable) = ([Prediction::NONE; 2], 0.0);
        for (solution, share) in solutions.iter().zip(shares) {
            sides[0].add(&solution.predict(0.0), share);
            sides[1].add(&solution.predict(1.0), share);
            if has_step && share > 1e-6 {
                notable += share * solution.notable();
            }
        }
        let predictions = sides.map(|side| Prediction {
            entropy: Family::Normal.entropy(side.mean, side.mean_square),
            learning: libm::log1p(side.learning) / 2.0,
            ..side
        });
        let slope = shares[..SIZES].iter().sum();
        Summary { hypothesis: Hypothesis { log, notable, predictions }, slope }
    }

    /// The coefficients under the likeliest model, but not the levels, and the noise's variance.
    pub fn coefficients(&self, has_step: bool, rounding: f64) -> (Variables, f64) {
        let (solutions, [sloping, drifting]) = self.solve(has_step, rounding);
        let best = argmax(solutions.map(|solution| solution.log));
        let moments = if best < SIZES { sloping.moments } else { drifting.moments };
        let mut coefficients = Variables::default();
        coefficients[STEP] = solutions[best].step;
        for variable in MODELS[best / SIZES].variables.clone().rev() {
            let later = (variable + 1..VALUE).map(|it| moments.get(variable, it) * coefficients[it]);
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
        let sizes = if has_step { [knob!("T1", 1.3), knob!("T2", 6.0)] } else { [1e-9; SIZES] };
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
                let squares = (moments.get(VALUE, VALUE) - step * moments.get(STEP, VALUE)).max(0.0)
                    + PRIOR_SPREAD.1
                    + rounding * self.degrees_of_freedom;
                let factor = model.prior / (determinants[branch] * precision * size * size).sqrt();
                let log = libm::log(factor) - count / 2.0 * libm::log(squares);
                let (variance, next_step, next_value) = (squares / count, next[STEP], next[VALUE]);
                *solution = Solution { log, step, precision, variance, next_step, next_value, leverage };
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
