//! Bayesian linear regression of the measurements on a step, and on what else may move them.
//!
//! All of it works on sums of products, so a hypothesis costs the same however many readings there
//! are. The spread, each stratum's level and each coefficient are integrated out exactly.

use std::f64::consts::PI;
use std::ops::AddAssign;

use crate::noisy::knob;
use crate::noisy::likelihood::{Family, Hypothesis, Prediction, argmax, normalize};

/// The variables of a reading.
pub(super) type Variables = [f64; 8];
/// Always 1.
pub(super) const LEVEL: usize = 0;
/// How far along the history the site is, from 0 to 1.
pub(super) const POSITION: usize = 1;
/// 1 for the first run after a move.
pub(super) const WARM_UP: usize = 2;
/// The first three Legendre polynomials of the time.
pub(super) const DRIFT: [usize; 3] = [3, 4, 5];
/// 1 from the answer on.
pub(super) const STEP: usize = 6;
pub(super) const VALUE: usize = 7;

/// The least step that is worth a search, in standard deviations.
const NOTABLE_STEP: f64 = 0.5;
/// The belief in a tiny spread that keeps equal readings from being infinitely likely, as a number
/// of readings and their sum of squares.
const PRIOR_SPREAD: (f64, f64) = (0.25, 0.001);

/// What may move the measurements, apart from the step.
struct Model {
    prior: f64,
    /// The model that this one adds to.
    base: usize,
    /// The variables that it adds, each with the prior standard deviation of its coefficient, in
    /// standard deviations of the noise.
    adds: &'static [(usize, f64)],
}

const MODELS: [Model; 5] = [
    Model { prior: 0.6, base: 0, adds: &[] },
    Model { prior: 0.04, base: 0, adds: &[(POSITION, 6.0)] },
    Model { prior: 0.16, base: 0, adds: &[(WARM_UP, 4.0)] },
    Model { prior: 0.12, base: 2, adds: &[(DRIFT[0], 1.5)] },
    Model { prior: 0.08, base: 3, adds: &[(DRIFT[1], 1.0), (DRIFT[2], 1.0)] },
];
const SLOPE_MODEL: usize = 1;
/// How many prior sizes of the step there are.
const SIZES: usize = 2;

/// Weighted sums of the products of the variables.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    products: [Variables; 8],
    /// The part of the logarithm of the likelihood that no regression changes.
    pub offset: f64,
}

impl Moments {
    pub fn add(&mut self, variables: &Variables, weight: f64) {
        for (row, variable) in self.products.iter_mut().zip(variables) {
            add_scaled(row, variables, weight * variable);
        }
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Moments) {
        self.products.iter_mut().zip(&other.products).for_each(|(a, b)| add_scaled(a, b, 1.0));
        self.offset += other.offset;
    }
}

/// A regression from which some variables have been eliminated.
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
    step: f64,
    precision: f64,
    variance: f64,
}

impl Regression {
    /// Adds readings that share a level. `next` is given if the next reading will be one of them.
    pub fn add_stratum(&mut self, moments: Moments, next: Option<&Variables>) {
        let weight = moments.products[LEVEL][LEVEL];
        let mut stratum = Regression { moments, ..Regression::default() };
        stratum.next = next.copied().unwrap_or_default();
        stratum.eliminate(LEVEL, (1.0 - weight).max(0.0));
        stratum.moments.products[LEVEL] = Variables::default();
        stratum.moments.offset -= libm::log(weight.max(1.0)) / 2.0;
        self.moments += stratum.moments;
        add_scaled(&mut self.next, &stratum.next, 1.0);
        self.leverage += stratum.leverage;
        self.inliers += weight;
        self.degrees_of_freedom += (weight - 1.0).max(0.0);
    }

    /// `rounding` is a variance that is added to that of the readings.
    pub fn summary(&self, has_step: bool, rounding: f64) -> Summary {
        let (models, solutions, mut shares) = self.solve(has_step, rounding);
        let half = (self.degrees_of_freedom + PRIOR_SPREAD.0) / 2.0;
        let constant = libm::lgamma(half) - half * libm::log(PI);
        let log = normalize(&mut shares) + self.moments.offset + constant;
        let (mut moments, mut notable) = ([[0.0; 3]; 2], 0.0);
        for (index, (solution, share)) in solutions.iter().zip(shares).enumerate() {
            let model = &models[index / SIZES];
            for (side, sums) in moments.iter_mut().enumerate() {
                let lever = side as f64 + model.next[STEP];
                let mean = solution.step * lever - model.next[VALUE];
                let leverage = model.leverage + lever * lever / solution.precision;
                sums[0] += share * mean;
                sums[1] += share * (mean * mean + solution.variance * (1.0 + leverage));
                sums[2] += share * solution.variance;
            }
            if has_step && share > 1e-6 {
                notable += share * solution.notable();
            }
        }
        let predictions = moments.map(|[mean, mean_square, noise]| {
            let entropy = Family::Normal.entropy(mean, mean_square);
            Prediction { mean, mean_square, entropy, learning: entropy - libm::log(noise) / 2.0 }
        });
        let slope = shares[SLOPE_MODEL * SIZES..][..SIZES].iter().sum();
        Summary { hypothesis: Hypothesis { log, notable, predictions }, slope }
    }

    /// The coefficients under the likeliest model, but not the levels, and the noise's variance.
    pub fn coefficients(&self, has_step: bool, rounding: f64) -> (Variables, f64) {
        let (models, solutions, logs) = self.solve(has_step, rounding);
        let best = argmax(logs);
        let (mut model, Solution { step, variance, .. }) = (best / SIZES, solutions[best]);
        let (products, mut coefficients) = (models[model].moments.products, Variables::default());
        coefficients[STEP] = step;
        while model > 0 {
            for &(variable, _) in MODELS[model].adds {
                coefficients[variable] =
                    products[variable][VALUE] - step * products[variable][STEP];
            }
            model = MODELS[model].base;
        }
        (coefficients, variance)
    }

    /// Each model, each solution, and the logarithm of its weight up to a constant.
    fn solve(
        &self,
        has_step: bool,
        rounding: f64,
    ) -> ([Regression; 5], [Solution; 5 * SIZES], [f64; 5 * SIZES]) {
        let mut models = [*self; MODELS.len()];
        let (mut solutions, mut logs) = ([Solution::default(); 5 * SIZES], [0.0; 5 * SIZES]);
        let mut determinants = [1.0; MODELS.len()];
        let count = self.degrees_of_freedom + PRIOR_SPREAD.0;
        let sizes = if has_step { [knob!("T1", 1.3), knob!("T2", 6.0)] } else { [1e-9; SIZES] };
        for (index, Model { prior, base, adds }) in MODELS.iter().enumerate() {
            let (mut model, mut determinant) = (models[*base], determinants[*base]);
            for &(variable, size) in *adds {
                determinant *= size * size * model.eliminate(variable, size.powi(-2));
            }
            let products = &model.moments.products;
            for (place, size) in (index * SIZES..).zip(sizes) {
                let precision = products[STEP][STEP].max(0.0) + size.powi(-2);
                let step = products[STEP][VALUE] / precision;
                let squares = (products[VALUE][VALUE] - step * products[STEP][VALUE]).max(0.0)
                    + PRIOR_SPREAD.1
                    + rounding * self.degrees_of_freedom;
                let factor = prior / libm::sqrt(determinant * precision * size * size);
                logs[place] = libm::log(factor) - count / 2.0 * libm::log(squares);
                solutions[place] = Solution { step, precision, variance: squares / count };
            }
            (models[index], determinants[index]) = (model, determinant);
        }
        (models, solutions, logs)
    }

    /// One step of Gauss-Jordan elimination, after which the row of `variable` holds its
    /// coefficients. `ridge` is the precision of their prior. Gives the pivot.
    fn eliminate(&mut self, variable: usize, ridge: f64) -> f64 {
        let products = &mut self.moments.products;
        let pivot = products[variable][variable] + ridge;
        let row = products[variable].map(|product| product / pivot);
        self.leverage += self.next[variable].powi(2) / pivot;
        for other in products.iter_mut().chain([&mut self.next]) {
            add_scaled(other, &row, -other[variable]);
        }
        products[variable] = row;
        pivot
    }
}

impl Solution {
    /// The probability that the step is notable, in either direction.
    fn notable(&self) -> f64 {
        let (size, scale) =
            (self.step / libm::sqrt(self.variance), libm::sqrt(self.precision / 2.0));
        (libm::erfc((NOTABLE_STEP - size) * scale) + libm::erfc((NOTABLE_STEP + size) * scale))
            / 2.0
    }
}

fn add_scaled(sum: &mut Variables, row: &Variables, scale: f64) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += scale * value);
}
