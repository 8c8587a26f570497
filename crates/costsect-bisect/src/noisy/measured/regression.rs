//! Bayesian regression of the measurements on a step, with a random effect for each build and for
//! each visit.
//!
//! ```text
//! value = level + step + warm-up + drift + slope + build's luck + visit's luck + run's noise
//! ```
//!
//! Visits lie within sites, so the inverse of the covariance has a closed form, and one pass over
//! the readings gives sums of products that serve every group. The spread of a run and all
//! coefficients are integrated out exactly, and the two variances of luck on a grid. That takes
//! O(readings + grid × sites) on a line.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use super::Readings;
use crate::noisy::likelihood::{Fit, Mixture, Parameters, Prediction};

/// Always 1.
const LEVEL: usize = 0;
/// The first of the variables that are 1 from another step on.
const OTHER_STEPS: usize = 1;
pub(super) const MAX_OTHER_STEPS: usize = 3;
/// 1 for the first run after a move.
const WARM_UP: usize = OTHER_STEPS + MAX_OTHER_STEPS;
/// From -1 to 1 over the runs so far.
const TIME: usize = WARM_UP + 1;
/// The first of the cosines over those runs, with 1, 1.5, 2 and 2.5 periods.
const WAVES: usize = TIME + 1;
/// How far along the history the site is, from 0 to 1.
const POSITION: usize = WAVES + 4;
const VALUE: usize = POSITION + 1;
const COUNT: usize = VALUE + 1;

type Vector = [f64; COUNT];
type Matrix = [Vector; COUNT];

/// The prior standard deviation of each coefficient, in those of a reading.
const SIZES: [f64; VALUE] = [f64::INFINITY, 10.0, 10.0, 10.0, 4.0, 3.0, 0.6, 0.5, 0.4, 0.3, 6.0];
/// The same for a small step and a large one, which are equally likely.
const STEP_SIZES: [f64; 2] = [1.4, 7.0];
/// Models with ever more variables: how many each has, and its prior probability.
const MODELS: [(usize, f64); 4] = [(WARM_UP, 0.55), (WAVES, 0.26), (POSITION, 0.15), (VALUE, 0.04)];
/// The variances of a visit's luck, in that of a run's noise.
const VISIT_LUCK: [f64; 3] = [0.0, 0.6, 4.0];
/// The prior probability of the first. The others share the rest.
const NO_VISIT_LUCK: f64 = 0.6;
/// The prior probability that builds do not differ.
const NO_BUILD_LUCK: f64 = 0.5;
/// Otherwise the variance of their luck is this times a power of four, in that of a visit's first
/// run, and each power is less likely than the last by `LUCK_DECAY`.
const LEAST_BUILD_LUCK: f64 = 0.25;
const LUCK_DECAY: f64 = 0.6;
/// Fewer suspects than this cannot show how much builds differ. They are then taken to differ no
/// more than runs do, or any step could be put down to luck.
const FEWEST_FOR_LUCK: u64 = 4;
/// The least step that is worth a search, in standard deviations, unless the spec gives one.
const NOTABLE_STEP: f64 = 0.5;
/// The logarithm of the spread is taken to be uniform over an interval this wide.
const LOG_SPREAD_WIDTH: f64 = 8.0;

/// Fits the runs that are `included`, beside steps at the groups `others`.
pub(super) fn fit(readings: &Readings, included: impl Fn(usize) -> bool, others: &[usize]) -> Fit {
    let sums = Sums::new(readings, included, others);
    let mut average = Average::new(readings, &sums);
    for (visit_luck, visit) in VISIT_LUCK.into_iter().enumerate() {
        let visit_prior = if visit == 0.0 { NO_VISIT_LUCK } else { (1.0 - NO_VISIT_LUCK) / 2.0 };
        let by_visit = sums.with_visit_luck(visit_luck);
        for (build, build_prior) in sums.build_luck(readings) {
            let noise = Noise { visit, build: build * (1.0 + visit) };
            let mut system = by_visit.with_build_luck(readings, noise.build, sums.next);
            let mut eliminated = 0;
            for (variables, prior) in MODELS {
                let is_used = |it: &usize| !(OTHER_STEPS + others.len()..WARM_UP).contains(it);
                for variable in (eliminated..variables).filter(is_used) {
                    system.eliminate(variable, noise.total() * SIZES[variable].powi(2));
                }
                eliminated = variables;
                average.add(
                    &system,
                    noise,
                    visit_prior * build_prior * prior,
                    variables > POSITION,
                );
            }
        }
    }
    average.finish()
}

/// The variances of luck, where a run's own noise has a variance of 1.
#[derive(Clone, Copy)]
struct Noise {
    visit: f64,
    build: f64,
}

impl Noise {
    fn total(self) -> f64 {
        1.0 + self.visit + self.build
    }
}

/// All that the regression needs of the readings.
struct Sums {
    runs: usize,
    /// The products of the variables, over all runs.
    products: Matrix,
    /// For each length of visit, how many there were, and the products of their sums.
    visits: BTreeMap<u32, (f64, Matrix)>,
    /// For each of `VISIT_LUCK` and each site, the weighted sum of its variables.
    sites: [Vec<Vector>; VISIT_LUCK.len()],
    /// The variables of the next reading, as far as they can be guessed.
    next: Vector,
    /// The least variance of a run.
    floor: f64,
}

impl Sums {
    fn new(readings: &Readings, included: impl Fn(usize) -> bool, others: &[usize]) -> Sums {
        let Readings { sample, runs, values, .. } = *readings;
        let of_site = |(site, &position): (usize, &f64)| {
            let mut vector = Vector::default();
            (vector[LEVEL], vector[POSITION]) = (1.0, position);
            for (variable, &step) in vector[OTHER_STEPS..].iter_mut().zip(others) {
                *variable = f64::from(sample.partition.is_after(site, step));
            }
            vector
        };
        let of_site = Vec::from_iter(readings.positions.iter().enumerate().map(of_site));
        let variables = |index: usize| {
            let mut vector = of_site[runs[index].site];
            vector[WARM_UP] = f64::from(runs[index].is_move);
            vector[TIME] = (2 * index + 1) as f64 / runs.len() as f64 - 1.0;
            // Chebyshev's recurrence gives each cosine from the two before it.
            let first = libm::cos(PI * (index as f64 + 0.5) / runs.len() as f64);
            let mut pair = [1.0, first];
            for wave in &mut vector[WAVES..POSITION] {
                *wave = 2.0 * first * pair[1] - pair[0];
                pair = [pair[1], *wave];
            }
            vector
        };
        let mut sums = Sums {
            runs: 0,
            products: Matrix::default(),
            visits: BTreeMap::new(),
            sites: std::array::from_fn(|_| vec![Vector::default(); of_site.len()]),
            next: runs.len().checked_sub(1).map_or_else(Vector::default, variables),
            floor: readings.rounding,
        };
        // Most visits are one run, whose products need not be taken twice.
        let (mut singles, mut longer) =
            ((0.0, Matrix::default()), BTreeMap::<usize, Vector>::new());
        for (index, run) in runs.iter().enumerate().filter(|it| included(it.0)) {
            let mut vector = variables(index);
            vector[VALUE] = values[index];
            sums.runs += 1;
            if sample.visits[run.visit].runs == 1 {
                singles.0 += 1.0;
                add_square(&mut singles.1, &vector, 1.0);
                sums.add_visit(run.site, &vector);
            } else {
                add_square(&mut sums.products, &vector, 1.0);
                add_scaled(longer.entry(run.visit).or_default(), &vector, 1.0);
            }
        }
        add_matrix(&mut sums.products, &singles.1, 1.0);
        sums.visits.insert(1, singles);
        for (visit, sum) in longer {
            let (count, products) = sums.visits.entry(sum[LEVEL] as u32).or_default();
            *count += 1.0;
            add_square(products, &sum, 1.0);
            sums.add_visit(sample.visits[visit].site, &sum);
        }
        // This bounds the ratio of luck to noise, and so the size of the grid.
        sums.floor = sums.floor.max(1e-6 * sums.variances().0);
        sums
    }

    fn add_visit(&mut self, site: usize, sum: &Vector) {
        for (sites, luck) in self.sites.iter_mut().zip(VISIT_LUCK) {
            add_scaled(&mut sites[site], sum, 1.0 / (1.0 + luck * sum[LEVEL]));
        }
    }

    /// The variance of all values, and that within sites if any has two runs.
    fn variances(&self) -> (f64, Option<f64>) {
        let (runs, squares) = (self.runs.max(1) as f64, self.products[VALUE][VALUE]);
        let sites = self.sites[0].iter().filter(|site| site[LEVEL] > 0.0);
        let between: f64 = sites.clone().map(|site| site[VALUE].powi(2) / site[LEVEL]).sum();
        let repeats = self.runs - sites.count();
        let within = (repeats > 0).then(|| (squares - between) / repeats as f64);
        ((squares - self.products[LEVEL][VALUE].powi(2) / runs) / runs, within)
    }

    /// The grid of the builds' luck, with priors. It stops where the readings leave no room for
    /// more, and its last point stands for all beyond.
    fn build_luck(&self, readings: &Readings) -> Vec<(f64, f64)> {
        let (all, within) = self.variances();
        let mut most = within.map_or(0.0, |within| all / within.max(self.floor)).max(4.0);
        if readings.sample.partition.size() < FEWEST_FOR_LUCK {
            if within.is_some_and(|within| within < self.floor / 2.0) {
                return vec![(0.0, 1.0)];
            }
            most = 1.0;
        }
        let mut grid = vec![(0.0, NO_BUILD_LUCK)];
        let (mut luck, mut rest) = (LEAST_BUILD_LUCK, 1.0 - NO_BUILD_LUCK);
        while luck < most {
            grid.push((luck, rest * (1.0 - LUCK_DECAY)));
            (luck, rest) = (4.0 * luck, rest * LUCK_DECAY);
        }
        grid.push((luck, rest));
        grid
    }

    fn with_visit_luck(&self, index: usize) -> VisitSums<'_> {
        let (luck, mut products, mut log_determinant) = (VISIT_LUCK[index], self.products, 0.0);
        for (&length, (count, squares)) in &self.visits {
            let inflation = 1.0 + luck * f64::from(length);
            add_matrix(&mut products, squares, -luck / inflation);
            log_determinant += count * libm::log(inflation);
        }
        VisitSums { products, sites: &self.sites[index], log_determinant }
    }
}

/// The sums, weighted by the inverse of the covariance that visits give.
struct VisitSums<'a> {
    products: Matrix,
    sites: &'a [Vector],
    log_determinant: f64,
}

impl VisitSums<'_> {
    fn with_build_luck(&self, readings: &Readings, luck: f64, next: Vector) -> System {
        let (mut products, mut log_determinant) = (self.products, self.log_determinant);
        let mut sites = self.sites.to_vec();
        for site in sites.iter_mut().filter(|site| luck > 0.0 && site[LEVEL] > 0.0) {
            let inflation = 1.0 + luck * site[LEVEL];
            add_square(&mut products, site, -luck / inflation);
            log_determinant += libm::log(inflation);
            *site = site.map(|sum| sum / inflation);
        }
        let step = |products: Vector| Step { products, square: products[LEVEL], ..Step::default() };
        let steps = readings.sample.partition.sums_after(&sites).into_iter().map(step).collect();
        System { products, steps, next, leverage: 0.0, log_determinant, last: 0.0 }
    }
}

/// The normal equations of every group at once, from which variables are eliminated in turn.
struct System {
    products: Matrix,
    steps: Vec<Step>,
    /// The variables of the next reading, less what those eliminated explain.
    next: Vector,
    /// The variance of its predicted value, as a share of that of a run's noise.
    leverage: f64,
    log_determinant: f64,
    /// The coefficient of the last variable to be eliminated, if there is no step.
    last: f64,
}

/// The variable that is 1 after a group.
#[derive(Clone, Copy, Default)]
struct Step {
    products: Vector,
    square: f64,
    /// For the next reading, if it is before the group.
    next: f64,
    /// How much of the last eliminated coefficient a step of 1 accounts for.
    share_of_last: f64,
}

impl System {
    /// One step of Gaussian elimination, for a coefficient with this prior variance.
    fn eliminate(&mut self, variable: usize, variance: f64) {
        let row = self.products[variable];
        let pivot = (row[variable] + 1.0 / variance).max(1e-12);
        self.log_determinant +=
            libm::log(pivot * if variance.is_finite() { variance } else { 1.0 });
        let (inverse, next) = (1.0 / pivot, self.next[variable]);
        for step in &mut self.steps {
            let factor = step.products[variable] * inverse;
            step.square -= factor * step.products[variable];
            step.next -= factor * next;
            step.share_of_last = factor;
            add_scaled(&mut step.products, &row, -factor);
        }
        self.last = row[VALUE] * inverse;
        self.leverage += next * next * inverse;
        add_scaled(&mut self.next, &row, -next * inverse);
        add_square(&mut self.products, &row, -inverse);
    }
}

/// The average over all models so far.
struct Average {
    groups: Vec<Mixture>,
    null: Mixture,
    /// The logarithm of the likelihood that a weight of 1 stands for.
    log_unit: f64,
    /// What is less likely than that by this many nats is left out.
    depth: f64,
    degrees_of_freedom: f64,
    /// Added to every sum of squares.
    least_squares: f64,
    /// The part of the logarithm of the likelihood that all models share.
    constant: f64,
    min_change: Option<f64>,
}

impl Average {
    fn new(readings: &Readings, sums: &Sums) -> Average {
        let partition = &readings.sample.partition;
        let degrees_of_freedom = (sums.runs.max(2) - 1) as f64;
        let half = degrees_of_freedom / 2.0;
        // One reading says nothing of the spread, and is as likely anywhere in the range.
        let (least_squares, constant) = match sums.runs {
            ..2 => (1.0, 0.0),
            _ => (
                sums.floor * degrees_of_freedom,
                libm::lgamma(half) - half * libm::log(PI) - libm::log(2.0 * LOG_SPREAD_WIDTH),
            ),
        };
        Average {
            groups: vec![Mixture::EMPTY; partition.groups().len()],
            null: Mixture::EMPTY,
            log_unit: f64::MIN,
            depth: readings.depth,
            degrees_of_freedom,
            least_squares,
            constant,
            min_change: readings.min_change,
        }
    }

    fn add(&mut self, system: &System, noise: Noise, prior: f64, has_slope: bool) {
        let (count, total) = (self.degrees_of_freedom, noise.total());
        let (raw_squares, least_squares) = (system.products[VALUE][VALUE], self.least_squares);
        // The precision of a step, its size, and the sum of squares that it leaves.
        let solve = |step: &Step, variance: f64| {
            let precision = step.square.max(0.0) + 1.0 / variance;
            let size = step.products[VALUE] / precision;
            (precision, size, (raw_squares - size * step.products[VALUE]).max(0.0) + least_squares)
        };
        let variances = STEP_SIZES.map(|size| size * size * total);
        let level_squares = raw_squares.max(0.0) + least_squares;
        let fewest =
            system.steps.iter().fold(level_squares, |it, step| it.min(solve(step, variances[1]).2));
        let log = libm::log(prior) - (system.log_determinant + count * libm::log(fewest)) / 2.0;
        if log > self.log_unit {
            let factor = libm::exp(self.log_unit - log);
            self.groups.iter_mut().chain([&mut self.null]).for_each(|it| *it = it.scaled(factor));
            self.log_unit = log;
        }
        let scale = libm::exp(log - self.log_unit);
        let most = fewest * libm::exp(2.0 * (self.depth + log - self.log_unit) / count);
        let likelihood = |squares: f64| scale * power((fewest / squares).sqrt(), count as u32);
        // How notable a step is matters only to rule it out, and is costly to compute.
        let may_be_level = self.min_change.is_some() || likelihood(level_squares) > 1e-8 * scale;

        let shared = Parameters {
            lucky: f64::from(noise.build > 0.0),
            build_share: noise.build / total,
            visit_share: noise.visit / total,
            slope: f64::from(has_slope),
            ..Parameters::NONE
        };
        let min_change = self.min_change;
        let add = |mixture: &mut Mixture, weight: f64, step: &Step, solution: (f64, f64, f64)| {
            let (precision, size, squares) = solution;
            let variance = squares / count;
            let predictions = [0.0, 1.0].map(|side| {
                let (lever, spread) = (side + step.next, total + system.leverage);
                let (mean, doubt) = (size * lever - system.next[VALUE], lever * lever / precision);
                let mean_square = mean * mean + variance * (spread + doubt);
                // Close to half the logarithm of `1 + doubt / spread`, and cheaper.
                let learning = doubt / (2.0 * spread + 0.6 * doubt);
                Prediction { mean, mean_square, entropy: 0.0, learning }
            });
            let mut parameters = Parameters { step: size, notable: 1.0, ..shared };
            if may_be_level {
                let least = min_change.unwrap_or_else(|| NOTABLE_STEP * (variance * total).sqrt());
                let shortfall = (least - size.abs()) * (precision / variance / 2.0).sqrt();
                // At least the probability, and at most twice that.
                parameters.notable = libm::erfc(shortfall.max(0.0));
            }
            if has_slope {
                parameters.rise = system.last - size * step.share_of_last;
            }
            mixture.add(weight, &parameters, &predictions);
        };
        for (mixture, step) in self.groups.iter_mut().zip(&system.steps) {
            for variance in variances {
                let solution @ (precision, _, squares) = solve(step, variance);
                if squares < most {
                    let weight = likelihood(squares) / (precision * variance).sqrt();
                    add(mixture, weight / STEP_SIZES.len() as f64, step, solution);
                }
            }
        }
        let level = (f64::MAX, 0.0, level_squares);
        add(&mut self.null, likelihood(level_squares), &Step::default(), level);
    }

    fn finish(&self) -> Fit {
        Fit::from_fn(self.groups.len(), |group| {
            let mixture = group.map_or(&self.null, |group| &self.groups[group]);
            mixture.hypothesis(self.log_unit + self.constant)
        })
    }
}

/// Unlike `powi`, this gives the same bits on every platform.
fn power(mut base: f64, mut exponent: u32) -> f64 {
    let mut product = 1.0;
    while exponent > 0 {
        product *= if exponent % 2 == 1 { base } else { 1.0 };
        (base, exponent) = (base * base, exponent / 2);
    }
    product
}

fn add_scaled(sum: &mut Vector, vector: &Vector, scale: f64) {
    for index in 0..COUNT {
        sum[index] += scale * vector[index];
    }
}

fn add_square(sum: &mut Matrix, vector: &Vector, scale: f64) {
    for index in 0..COUNT {
        add_scaled(&mut sum[index], vector, scale * vector[index]);
    }
}

fn add_matrix(sum: &mut Matrix, matrix: &Matrix, scale: f64) {
    for index in 0..COUNT {
        add_scaled(&mut sum[index], &matrix[index], scale);
    }
}
