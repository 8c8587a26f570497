//! A test that fails at one rate before the answer, and at a higher one from it on.
//!
//! Three kinds of flakiness are averaged. In the steady kind, all runs on one side are alike. In
//! `luck`, each build has a rate of its own about that of its side. In `streaks`, the rate depends
//! on a state of the machine that lasts for many runs.

mod luck;
mod rates;
mod streaks;

use std::ops::Range;

use self::luck::Luck;
use self::rates::{Grid, RATES, Row, Tally, gap};
use self::streaks::Streaks;
use super::likelihood::{
    Channel, Family, Fit, Hypothesis, Likelihoods, Parameters, Prediction, argmax, binary_entropy,
    normalize,
};
use super::sample::{Sample, Update};

/// The prior probabilities of luck between builds and of streaks. The rest is for steady rates.
const LUCK_PRIOR: f64 = 0.3;
const STREAK_PRIOR: f64 = 0.15;
/// The prior probability that the test never fails before the answer, if rates are steady, and if
/// they vary by luck. It is mostly the fault itself that shows more often in some builds.
const NEVER_IF_STEADY: f64 = 0.35;
const NEVER_IF_LUCKY: f64 = 0.8;
/// The least change that is worth a search, as an angle: from 0 to 2%, or from 30% to 43%.
const NOTABLE_GAP: f64 = 0.14;
/// What is less likely than the accepted risk by this many nats is left out of sums.
const NEGLIGIBLE: f64 = 8.0;

/// The places of the grids, of which those for a rate that holds everywhere come last.
const BEFORE: usize = 0;
const AFTER: usize = 1;
const UNCHANGED: usize = 2;

pub(super) struct Flaky {
    grids: Vec<Grid>,
    /// The prior of each pair of rates, by the rate before: if they are steady, and if they are not.
    steady_prior: Vec<Row>,
    lucky_prior: Vec<Row>,
    /// For each rate before, the first rate after that is a notable change.
    first_notable: Vec<usize>,
    /// The priors of the rates that may hold everywhere, for each grid from `UNCHANGED` on.
    unchanged: Vec<Row>,
    /// Whatever is less likely than the best by this many nats is left out.
    depth: f64,
    /// One for each grid.
    luck: Vec<Luck>,
    streaks: Streaks,
}

/// The logarithm of the likelihood at each rate of a grid.
struct Logs {
    /// For each group, that of the verdicts before it and that of the rest.
    sides: Vec<[Row; 2]>,
    /// That of all verdicts, on each grid from `UNCHANGED` on.
    unchanged: Vec<Row>,
}

/// The likelihood of some verdicts at each rate of a grid, as a share of the greatest.
struct Curve {
    log_scale: f64,
    shares: Row,
    /// The rates whose shares are not negligible.
    support: Range<usize>,
}

impl Curve {
    fn new(logs: &[f64], depth: f64) -> Curve {
        let log_scale = peak(logs);
        let (mut shares, mut first, mut end) = ([0.0; RATES], RATES, 0);
        for (step, &log) in logs.iter().enumerate() {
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
    pub fn new(
        [before, after]: [Option<f64>; 2],
        has_good_end: bool,
        min_change: Option<f64>,
        risk: f64,
    ) -> Flaky {
        let (low, high) = (before.unwrap_or(0.0), after.unwrap_or(1.0));
        let grid = |rate: Option<f64>| Grid::new(rate.unwrap_or(low), rate.unwrap_or(high));
        let mut grids = vec![grid(before), grid(after)];
        let least_gap = NOTABLE_GAP.min(gap(low, high) / 2.0);
        let is_small = |from: f64, to: f64| match min_change {
            Some(least) => to - from < least,
            None => gap(from, to) < least_gap,
        };
        let rates_before = || grids[BEFORE].rates.into_iter().take(grids[BEFORE].len);
        let [steady_prior, lucky_prior] = [NEVER_IF_STEADY, NEVER_IF_LUCKY].map(|never| {
            let row = |(rate, weight)| grids[AFTER].prior_after(rate).map(|share| share * weight);
            rates_before().zip(grids[BEFORE].prior_before(never)).map(row).collect()
        });
        let first_notable = |rate| grids[AFTER].rates.partition_point(|&it| is_small(rate, it));
        let first_notable = rates_before().map(first_notable).collect();

        let may_fail_everywhere = has_good_end || before.is_none();
        let mut ranges = Vec::from_iter(before.map(|rate| (rate, rate, 1.0)));
        if may_fail_everywhere {
            ranges.extend(after.map(|rate| (rate, rate, 1.0)));
            ranges.push((0.0, 1.0, if before.and(after).is_some() { 0.1 } else { 1.0 }));
        }
        let total: f64 = ranges.iter().map(|range| range.2).sum();
        let mut unchanged = Vec::new();
        for (low, high, weight) in ranges {
            let grid = Grid::new(low, high);
            unchanged.push(grid.prior_unchanged().map(|share| share * weight / total));
            grids.push(grid);
        }
        Flaky {
            luck: grids
                .iter()
                .enumerate()
                .map(|(at, grid)| Luck::new(grid, at == BEFORE))
                .collect(),
            streaks: Streaks::new([before, after], may_fail_everywhere),
            grids,
            steady_prior,
            lucky_prior,
            first_notable,
            unchanged,
            depth: NEGLIGIBLE - libm::log(risk),
        }
    }

    pub fn update(&mut self, sample: &Sample, update: &Update) {
        self.streaks.update(sample, update);
        for (luck, grid) in self.luck.iter_mut().zip(&self.grids) {
            luck.update(grid, &tallies(sample));
        }
    }

    pub fn likelihoods(&self, sample: &Sample) -> Likelihoods {
        let steady = self.fit(sample, &self.steady_logs(sample, false), &self.steady_prior);
        let mut lucky = self.fit(sample, &self.lucky_logs(sample), &self.lucky_prior);
        for Hypothesis { parameters, .. } in lucky.groups.iter_mut().chain([&mut lucky.null]) {
            parameters.lucky = 1.0;
        }
        let streaky = self.streaks.fit();
        let steady_share = 1.0 - LUCK_PRIOR - STREAK_PRIOR;
        let fit =
            Fit::mix(&[(steady_share, &steady), (LUCK_PRIOR, &lucky), (STREAK_PRIOR, &streaky)]);
        Likelihoods { channels: vec![Channel::new(Family::Bernoulli, 1.0, &fit)], fit }
    }

    /// The logarithm of the likelihood that the rate falls somewhere.
    pub fn log_of_fall(&self, sample: &Sample) -> f64 {
        let fit = self.fit(sample, &self.steady_logs(sample, true), &self.steady_prior);
        let groups = fit.groups.iter().zip(sample.partition.groups());
        normalize(&mut Vec::from_iter(groups.map(|(it, group)| it.log + libm::log(group.prior))))
    }

    /// If `is_reversed`, the sides of each group change places.
    fn steady_logs(&self, sample: &Sample, is_reversed: bool) -> Logs {
        let tallies = tallies(sample);
        let all = sum(&tallies);
        let sides = |after: Tally| {
            let before = difference(&all, &after);
            let [before, after] = if is_reversed { [after, before] } else { [before, after] };
            [self.grids[BEFORE].logs(before), self.grids[AFTER].logs(after)]
        };
        Logs {
            sides: sample.partition.sums_after(&tallies).into_iter().map(sides).collect(),
            unchanged: self.grids[UNCHANGED..].iter().map(|grid| grid.logs(all)).collect(),
        }
    }

    fn lucky_logs(&self, sample: &Sample) -> Logs {
        let [before, after] =
            [BEFORE, AFTER].map(|it| sample.partition.sums_after(&self.luck[it].logs));
        let all_before = sum(&self.luck[BEFORE].logs);
        let sides = |(not_before, after): (&Row, Row)| [difference(&all_before, not_before), after];
        Logs {
            sides: before.iter().zip(after).map(sides).collect(),
            unchanged: self.luck[UNCHANGED..].iter().map(|luck| sum(&luck.logs)).collect(),
        }
    }

    fn fit(&self, sample: &Sample, logs: &Logs, prior: &[Row]) -> Fit {
        let (null, groups) = (self.null(&logs.unchanged), sample.partition.groups());
        let sides =
            |group: usize| [BEFORE, AFTER].map(|it| &logs.sides[group][it][..self.grids[it].len]);

        // The best rates bound a likelihood, which rules most groups out at little cost.
        let bounds =
            Vec::from_iter((0..groups.len()).map(|it| sides(it).map(peak).iter().sum::<f64>()));
        let log_priors = Vec::from_iter(groups.iter().map(|group| libm::log(group.prior)));
        let best = argmax(bounds.iter().zip(&log_priors).map(|(bound, prior)| bound + prior));
        let top = self.step(sides(best), prior).log + log_priors[best];
        let weigh = |group: usize| {
            // To show that nothing changes, even the least probable group must be ruled out.
            let challenges_null = null.log > top - 1.0 && bounds[group] > null.log - self.depth;
            let matters = bounds[group] + log_priors[group] > top - self.depth || challenges_null;
            if matters { self.step(sides(group), prior) } else { Hypothesis::IMPOSSIBLE }
        };
        Fit { groups: (0..groups.len()).map(weigh).collect(), null }
    }

    /// The hypothesis that gives these logarithms before the answer, and from it on.
    fn step(&self, sides: [&[f64]; 2], prior: &[Row]) -> Hypothesis {
        let [before, after] = sides.map(|logs| Curve::new(logs, self.depth));
        let (mut rows, mut columns, mut notable) = ([0.0; RATES], [0.0; RATES], 0.0);
        let Range { start, end } = after.support;
        for row in before.support {
            let mut add = |range: Range<usize>| {
                let cells = prior[row][range.clone()].iter().zip(&after.shares[range.clone()]);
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
        Hypothesis {
            log: before.log_scale + after.log_scale + libm::log(total),
            parameters: Parameters { notable: notable / total, ..Parameters::NONE },
            predictions: [
                predict(&self.grids[BEFORE], &rows),
                predict(&self.grids[AFTER], &columns),
            ],
        }
    }

    /// The hypothesis that one rate holds everywhere.
    fn null(&self, logs: &[Row]) -> Hypothesis {
        let on_grid = |((grid, prior), logs): ((&Grid, &Row), &Row)| {
            let curve = Curve::new(&logs[..grid.len], f64::INFINITY);
            let joint: Row = std::array::from_fn(|step| prior[step] * curve.shares[step]);
            let log = curve.log_scale + libm::log(joint.iter().sum());
            (
                1.0,
                Hypothesis {
                    log,
                    predictions: [predict(grid, &joint); 2],
                    ..Hypothesis::IMPOSSIBLE
                },
            )
        };
        let parts = self.grids[UNCHANGED..].iter().zip(&self.unchanged).zip(logs).map(on_grid);
        Hypothesis::mix(Vec::from_iter(parts).into_iter())
    }
}

/// The variance of a build's luck, in that of one verdict, at a site with these verdicts. It is
/// small where nearly all agree, since luck leaves a rate of 0 or 1 as it is.
pub(super) fn luck_ratio(runs: u32, failures: u32) -> f64 {
    let rate = (f64::from(failures) + 1.2) / (f64::from(runs) + 2.4);
    luck::VARIANCE * rate * (1.0 - rate)
}

fn tallies(sample: &Sample) -> Vec<Tally> {
    sample.sites.iter().map(|it| [it.runs - it.failures, it.failures].map(f64::from)).collect()
}

fn sum<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    rows.iter().fold([0.0; N], |sum, row| std::array::from_fn(|at| sum[at] + row[at]))
}

fn difference<const N: usize>(all: &[f64; N], part: &[f64; N]) -> [f64; N] {
    std::array::from_fn(|at| all[at] - part[at])
}

fn peak(logs: &[f64]) -> f64 {
    logs.iter().fold(f64::MIN, |a, &b| if a > b { a } else { b })
}

/// The next verdict, if the rates of `grid` have these weights.
fn predict(grid: &Grid, weights: &Row) -> Prediction {
    let total: f64 = weights.iter().sum();
    let average = |row: &Row| row.iter().zip(weights).map(|(a, b)| a * b).sum::<f64>() / total;
    let mean = average(&grid.rates);
    Prediction::rate(mean, (binary_entropy(mean) - average(&grid.entropies)).max(0.0))
}
