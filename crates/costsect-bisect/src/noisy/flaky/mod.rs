//! A test that fails at one rate before the answer, and at a higher one from it on.

mod rates;

use std::ops::{AddAssign, Range};

use self::rates::{Grid, RATES, Row, gap};
use super::likelihood::{
    Family, Hypothesis, Likelihoods, Prediction, argmax, binary_entropy, normalize,
};
use super::sample::Sample;

/// The least change that is worth a search, as an angle: from 0 to 2%, or from 30% to 43%.
const NOTABLE_GAP: f64 = 0.14;
/// What is less likely than the accepted risk by this many nats is left out of sums.
const NEGLIGIBLE: f64 = 8.0;
/// The caution when both rates are given. The posterior is then exact, and this is only a margin.
const GIVEN_CAUTION: f64 = 1.35;
/// The caution when only the rate before is given.
const HALF_GIVEN_CAUTION: f64 = 1.7;
/// Otherwise caution grows with the rate before, from this one on.
const HARMLESS_RATE: f64 = 0.003;

pub(super) struct Flaky {
    before: Grid,
    after: Grid,
    /// The prior of each pair of rates, by the rate before.
    prior: Vec<Row>,
    /// For each rate before, the first rate after that is a notable change.
    first_notable: Vec<usize>,
    /// The rates that may hold everywhere, with their priors.
    unchanged: Vec<(Grid, Row)>,
    /// Whatever is less likely than the best by this many nats is left out.
    depth: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    failures: u32,
    passes: u32,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.failures += other.failures;
        self.passes += other.passes;
    }
}

/// The likelihood of a tally at each rate of a grid, as a share of the greatest.
struct Curve {
    log_scale: f64,
    shares: Row,
    /// The rates whose shares are not negligible.
    support: Range<usize>,
}

impl Curve {
    fn new(grid: &Grid, tally: Tally, depth: f64) -> Curve {
        let log_scale = peak(grid, tally);
        let (mut shares, mut first, mut end) = ([0.0; RATES], RATES, 0);
        for (step, log) in grid.logs(tally.failures, tally.passes).enumerate() {
            if log > log_scale - depth {
                shares[step] = libm::exp(log - log_scale);
                (first, end) = (first.min(step), step + 1);
            }
        }
        Curve { log_scale, shares, support: first..end }
    }
}

impl Flaky {
    /// Without `has_good_end`, a test that fails everywhere as it should after the answer is no
    /// sign that nothing changes: the first candidate may be the answer.
    pub fn new(before: Option<f64>, after: Option<f64>, has_good_end: bool, risk: f64) -> Flaky {
        let (low, high) = (before.unwrap_or(0.0), after.unwrap_or(1.0));
        let grid = |rate: Option<f64>| Grid::new(rate.unwrap_or(low), rate.unwrap_or(high));
        let (before_grid, after_grid) = (grid(before), grid(after));
        let least_gap = NOTABLE_GAP.min(gap(low, high) / 2.0);
        let (mut prior, mut first_notable) = (Vec::new(), Vec::new());
        let weights = before_grid.prior_before();
        for (&rate, weight) in before_grid.rates.iter().zip(weights).take(before_grid.len) {
            prior.push(after_grid.prior_after(rate).map(|share| share * weight));
            first_notable.push(after_grid.rates.partition_point(|&it| gap(rate, it) < least_gap));
        }

        let mut ranges = Vec::from_iter(before.map(|rate| (rate, rate, 1.0)));
        if has_good_end || before.is_none() {
            ranges.extend(after.map(|rate| (rate, rate, 1.0)));
            ranges.push((0.0, 1.0, if before.and(after).is_some() { 0.1 } else { 1.0 }));
        }
        let total: f64 = ranges.iter().map(|range| range.2).sum();
        let unchanged = ranges.into_iter().map(|(low, high, weight)| {
            let grid = Grid::new(low, high);
            let prior = grid.prior_unchanged().map(|share| share * weight / total);
            (grid, prior)
        });
        let unchanged = unchanged.collect();
        let depth = NEGLIGIBLE - libm::log(risk);
        Flaky { before: before_grid, after: after_grid, prior, first_notable, unchanged, depth }
    }

    pub fn likelihoods(&self, sample: &Sample) -> Likelihoods {
        let (total, sides) = tallies(sample);
        let (null, groups) = (self.null(total), sample.partition.groups());

        // The best rates bound a likelihood, which rules most groups out at little cost.
        let bound =
            |[before, after]: &[Tally; 2]| peak(&self.before, *before) + peak(&self.after, *after);
        let bounds: Vec<f64> = sides.iter().map(bound).collect();
        let log_priors: Vec<f64> = groups.iter().map(|group| libm::log(group.prior)).collect();
        let best = argmax(bounds.iter().zip(&log_priors).map(|(bound, prior)| bound + prior));
        let top = self.step(sides[best]).log + log_priors[best];
        let weigh = |group: usize| {
            // To show that nothing changes, even the least probable group must be ruled out.
            let challenges_null = null.log > top - 1.0 && bounds[group] > null.log - self.depth;
            let matters = bounds[group] + log_priors[group] > top - self.depth || challenges_null;
            if matters { self.step(sides[group]) } else { Hypothesis::IMPOSSIBLE }
        };
        let groups = (0..groups.len()).map(weigh).collect();
        Likelihoods { groups, null, family: Family::Bernoulli }
    }

    /// The logarithm of the odds that the rate falls somewhere, against its being level.
    pub fn log_odds_of_fall(&self, sample: &Sample) -> f64 {
        let (total, sides) = tallies(sample);
        let groups = sides.iter().zip(sample.partition.groups());
        let logs = groups.map(|(&[before, after], group)| {
            self.step([after, before]).log + libm::log(group.prior)
        });
        normalize(&mut Vec::from_iter(logs)) - self.null(total).log
    }

    /// The hypothesis that these are the verdicts before the answer, and from it on.
    fn step(&self, [before, after]: [Tally; 2]) -> Hypothesis {
        let before = Curve::new(&self.before, before, self.depth);
        let after = Curve::new(&self.after, after, self.depth);
        let (mut rows, mut columns, mut notable) = ([0.0; RATES], [0.0; RATES], 0.0);
        let Range { start, end } = after.support;
        for row in before.support {
            let mut add = |range: Range<usize>| {
                let cells = self.prior[row][range.clone()].iter().zip(&after.shares[range.clone()]);
                let joints = cells.map(|(prior, share)| prior * share * before.shares[row]);
                columns[range].iter_mut().zip(joints).fold(0.0, |sum, (column, joint)| {
                    *column += joint;
                    sum + joint
                })
            };
            let split = self.first_notable[row].clamp(start, end);
            let (small, large) = (add(start..split), add(split..end));
            (rows[row], notable) = (small + large, notable + large);
        }
        let total: f64 = rows.iter().sum();
        if total == 0.0 {
            return Hypothesis::IMPOSSIBLE;
        }
        let predictions = [predict(&self.before, &rows), predict(&self.after, &columns)];
        Hypothesis {
            log: before.log_scale + after.log_scale + libm::log(total),
            notable: notable / total,
            slope: 0.0,
            caution: self.caution(predictions[0].mean),
            predictions,
        }
    }

    /// Most wrong answers come from dismissing a rival by which the test also fails `before` it.
    fn caution(&self, before: f64) -> f64 {
        match (self.before.len, self.after.len) {
            (1, 1) => GIVEN_CAUTION,
            (1, _) => HALF_GIVEN_CAUTION,
            _ => libm::cbrt(before / HARMLESS_RATE).max(1.0),
        }
    }

    /// The hypothesis that one rate holds everywhere.
    fn null(&self, tally: Tally) -> Hypothesis {
        let (mut logs, mut predictions) = (Vec::new(), Vec::new());
        for (grid, prior) in &self.unchanged {
            let curve = Curve::new(grid, tally, f64::INFINITY);
            let joint: Row = std::array::from_fn(|step| prior[step] * curve.shares[step]);
            logs.push(curve.log_scale + libm::log(joint.iter().sum()));
            predictions.push(predict(grid, &joint));
        }
        let (log, mut average) = (normalize(&mut logs), Prediction::NONE);
        predictions.iter().zip(logs).for_each(|(each, share)| average.add(each, share));
        Hypothesis { log, predictions: [average; 2], ..Hypothesis::IMPOSSIBLE }
    }
}

/// All verdicts, and for each group those before it and those after it.
fn tallies(sample: &Sample) -> (Tally, Vec<[Tally; 2]>) {
    let sites = sample.sites.iter();
    let sites =
        sites.map(|site| Tally { failures: site.failures, passes: site.runs - site.failures });
    let (sites, mut total) = (Vec::from_iter(sites), Tally::default());
    sites.iter().for_each(|&site| total += site);
    let sides = |after: Tally| {
        let (failures, passes) = (total.failures - after.failures, total.passes - after.passes);
        [Tally { failures, passes }, after]
    };
    (total, sample.partition.sums_after(&sites).into_iter().map(sides).collect())
}

/// The logarithm of the likelihood at the rate that fits best.
fn peak(grid: &Grid, tally: Tally) -> f64 {
    grid.logs(tally.failures, tally.passes).fold(f64::MIN, |a, b| if a > b { a } else { b })
}

/// The next verdict, if the rates of `grid` have these weights.
fn predict(grid: &Grid, weights: &Row) -> Prediction {
    let total: f64 = weights.iter().sum();
    let average = |row: &Row| row.iter().zip(weights).map(|(a, b)| a * b).sum::<f64>() / total;
    let mean = average(&grid.rates);
    let entropy = binary_entropy(mean);
    let learning = (entropy - average(&grid.entropies)).max(0.0);
    Prediction { mean, mean_square: mean, entropy, learning }
}
