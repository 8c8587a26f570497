//! The fast likelihoods against naive ones, which build the covariance of all readings and
//! integrate numerically. The priors are as `docs/internals/confidence.md` gives them.

use std::f64::consts::PI;

use fastrand::Rng;

use super::modes::{Modes, thresholds};
use super::{Readings, positions, regression};
use crate::evidence::Evidence;
use crate::noisy::partition::Group;
use crate::noisy::sample::Sample;
use crate::{Candidate, Candidates, Observation, Reading, Spec, Worker};

const ROUNDING: f64 = 1e-4;

/// Calls `test` with a few runs of a few sites, by two workers, of which some are outliers.
fn for_random_readings(seeds: u64, test: impl Fn(u64, &Readings)) {
    for seed in 0..seeds {
        let (mut rng, mut evidence) = (Rng::with_seed(seed), Evidence::default());
        let (mut places, mut values) = ([0, 6], Vec::new());
        for _ in 0..rng.usize(4..13) {
            let worker = rng.usize(..2);
            places[worker] = if rng.bool() { rng.u64(..=6) } else { places[worker] };
            let (place, outlier) = (places[worker], f64::from(rng.u8(..4) == 0));
            values.push(
                0.1 * rng.f64() + 0.1 * f64::from(place > 3) + outlier * (0.5 + 0.3 * rng.f64()),
            );
            let observation = Observation::new(Candidate::new(place), Reading::Value(1.0));
            evidence.observe(observation.by(Worker::new(worker as u32)));
        }
        let mut sample = Sample::new(&Spec::new(Candidates::Range { good: 0, bad: 6 })).unwrap();
        sample.update(&evidence);
        let (runs, values, positions) = (&sample.runs[..], &values[..], &positions(&sample)[..]);
        let (sample, rounding) = (&sample, ROUNDING);
        test(
            seed,
            &Readings { sample, runs, values, rounding, positions, min_change: None, depth: 200.0 },
        );
    }
}

fn hypotheses(readings: &Readings) -> impl Iterator<Item = Option<usize>> {
    (0..readings.sample.partition.groups().len()).map(Some).chain([None])
}

fn is_after(readings: &Readings, run: usize, group: Option<usize>) -> bool {
    group.is_some_and(|group| readings.sample.partition.is_after(readings.runs[run].site, group))
}

fn variance(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64
}

/// The variances of a build's luck that are weighed for these runs, with their priors.
fn build_luck(readings: &Readings, runs: &[usize]) -> Vec<(f64, f64)> {
    let of_site = |site| runs.iter().filter(move |&&run| readings.runs[run].site == site);
    let sites = (0..readings.sample.sites.len())
        .map(|site| Vec::from_iter(of_site(site).map(|&run| readings.values[run])));
    let sites = Vec::from_iter(sites.filter(|values| !values.is_empty()));
    let within: f64 = sites.iter().map(|it| variance(it) * it.len() as f64).sum();
    let repeats = (runs.len() - sites.len()) as f64;
    let ratio = if repeats > 0.0 {
        variance(&sites.concat()) / (within / repeats).max(ROUNDING)
    } else {
        0.0
    };
    let last = (2..).find(|&power| 0.25 * 4f64.powi(power) >= ratio).unwrap();
    let point = |power| {
        (0.25 * 4f64.powi(power), 0.5 * 0.6f64.powi(power) * if power < last { 0.4 } else { 1.0 })
    };
    [(0.0, 0.5)].into_iter().chain((0..=last).map(point)).collect()
}

/// The density of the values of `runs`, with a step at `group`.
fn naive_regression(readings: &Readings, runs: &[usize], group: Option<usize>) -> f64 {
    if runs.len() < 2 {
        return 1.0;
    }
    let mut density = 0.0;
    for (visit, visit_prior) in [(0.0, 0.6), (0.6, 0.2), (4.0, 0.2)] {
        for (build, build_prior) in build_luck(readings, runs) {
            for (variables, prior) in [(0, 0.55), (2, 0.26), (6, 0.15), (7, 0.04)] {
                for step in [1.4, 7.0] {
                    let build = build * (1.0 + visit);
                    let effects = |run: usize| {
                        let time = (2 * run + 1) as f64 / readings.runs.len() as f64 - 1.0;
                        let wave = |periods: f64| (PI * periods * (time + 1.0)).cos();
                        let all = [
                            step * f64::from(is_after(readings, run, group)),
                            4.0 * f64::from(readings.runs[run].is_move),
                            3.0 * time,
                            0.6 * wave(1.0),
                            0.5 * wave(1.5),
                            0.4 * wave(2.0),
                            0.3 * wave(2.5),
                            6.0 * readings.positions[readings.runs[run].site],
                        ];
                        all.into_iter().take(1 + variables)
                    };
                    let covariance = |a: usize, b: usize| {
                        let (first, second) = (readings.runs[a], readings.runs[b]);
                        let shared: f64 = effects(a).zip(effects(b)).map(|(a, b)| a * b).sum();
                        f64::from(a == b)
                            + visit * f64::from(first.visit == second.visit)
                            + build * f64::from(first.site == second.site)
                            + (1.0 + visit + build) * shared
                    };
                    let weight = visit_prior * build_prior * prior / 2.0;
                    density += weight * density_of_differences(readings, runs, covariance);
                }
            }
        }
    }
    density
}

/// A level that may be anything leaves only the differences from the first run.
fn density_of_differences(
    readings: &Readings,
    runs: &[usize],
    of: impl Fn(usize, usize) -> f64,
) -> f64 {
    let (first, rest) = (runs[0], &runs[1..]);
    let covariance = |a, b| of(a, b) - of(a, first) - of(first, b) + of(first, first);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut cholesky, mut whitened, mut root) = (Vec::<Vec<f64>>::new(), Vec::<f64>::new(), 1.0);
    for (at, &run) in rest.iter().enumerate() {
        let mut line = Vec::new();
        for (column, earlier) in cholesky.iter().enumerate() {
            line.push((covariance(run, rest[column]) - dot(&line, earlier)) / earlier[column]);
        }
        line.push((covariance(run, run) - dot(&line, &line)).sqrt());
        let difference = readings.values[run] - readings.values[first];
        whitened.push((difference - dot(&line, &whitened)) / line[at]);
        root *= line[at];
        cholesky.push(line);
    }
    let count = rest.len() as f64;
    let squares = dot(&whitened, &whitened) + ROUNDING * count;
    let at_spread = |log: f64| {
        let variance = (2.0 * log).exp();
        (-squares / variance / 2.0).exp() * (2.0 * PI * variance).powf(-count / 2.0) / root
    };
    (-80..120).map(|step| at_spread(f64::from(step) / 8.0) / 8.0).sum::<f64>() / 8.0
}

fn integral(of: impl Fn(f64) -> f64) -> f64 {
    (0..2000).map(|step| of((f64::from(step) + 0.5) / 2000.0)).sum::<f64>() / 2000.0
}

/// Gives the number of the run, visit or build for which the mode of a run is drawn.
type Unit<'a> = &'a dyn Fn(usize) -> usize;

/// The probability that just the runs above `threshold` are in the upper mode.
fn naive_modes(readings: &Readings, threshold: f64, group: Option<usize>) -> f64 {
    let all = Vec::from_iter(0..readings.runs.len());
    let units: [(Unit, f64, f64); 3] = [
        (&|run| run, 0.8, 0.25),
        (&|run| readings.runs[run].visit, 0.13, 0.25),
        (&|run| readings.runs[run].site, 0.07 * (6.0f64 / 64.0).powi(2), 0.0),
    ];
    let by_unit = |(unit, prior, pure): (Unit, f64, f64)| {
        let (mut sides, mut strays, mut followers) = ([[0; 2]; 2], 0, 0);
        for name in 0..all.len() {
            let runs = Vec::from_iter(all.iter().copied().filter(|&run| unit(run) == name));
            let Some(&first) = runs.first() else { continue };
            let upper = runs.iter().filter(|&&run| readings.values[run] > threshold).count() as i32;
            let lower = runs.len() as i32 - upper;
            sides[usize::from(is_after(readings, first, group))][usize::from(upper > lower)] += 1;
            strays += lower.min(upper);
            followers += if runs.len() > 1 { lower.max(upper) } else { 0 };
        }
        let pure = if group.is_some() { pure } else { 0.0 };
        let side = |[lower, upper]: [i32; 2]| {
            let at = |rate: f64| rate.powi(upper) * (1.0 - rate).powi(lower);
            pure * (at(0.0) + at(1.0)) + (1.0 - 2.0 * pure) * integral(at)
        };
        // The root of a share whose prior is Beta(1/2, 6) has no pole.
        let straying = |strays, followers| {
            integral(|root| root.powi(2 * strays) * (1.0 - root * root).powi(5 + followers))
        };
        prior * side(sides[0]) * side(sides[1]) * straying(strays, followers) / straying(0, 0)
    };
    units.into_iter().map(by_unit).sum()
}

#[test]
fn the_regression_agrees_with_the_full_covariance() {
    for_random_readings(30, |seed, readings| {
        let fit = regression::fit(readings, |_| true, &[]);
        for group in hypotheses(readings) {
            let naive = naive_regression(readings, &Vec::from_iter(0..readings.runs.len()), group);
            assert!((fit.get(group).log - naive.ln()).abs() < 1e-3, "seed {seed}, {group:?}");
        }
    });
}

#[test]
fn two_modes_agree_with_the_sum_over_what_may_change() {
    for_random_readings(20, |seed, readings| {
        let (upper, lower): (Vec<_>, Vec<_>) =
            (0..readings.runs.len()).partition(|&run| readings.values[run] > 0.4);
        if upper.is_empty() || lower.is_empty() {
            return;
        }
        let parts = |group| {
            let [lower, upper] =
                [&lower, &upper].map(|runs| naive_regression(readings, runs, group));
            [naive_modes(readings, 0.4, group), lower, upper]
        };
        let (fit, [rate, lower, upper]) = (Modes::new(readings, 0.4).fit, parts(None));
        let groups = readings.sample.partition.groups().iter().enumerate();
        let smaller_step = |(group, it): (usize, &Group)| {
            let [_, new_lower, new_upper] = parts(Some(group));
            it.prior * (new_lower * upper + lower * new_upper) / 2.0
        };
        let smaller_step: f64 = groups.map(smaller_step).sum();
        for group in hypotheses(readings) {
            let agrees = |run| is_after(readings, run, group) == (readings.values[run] > 0.4);
            let divides = (0..readings.runs.len()).all(|run| agrees(run) == agrees(0));
            let [new_rate, new_lower, new_upper] = parts(group);
            let naive = new_rate * lower * (0.35 * upper + 0.05 * new_upper)
                + new_rate * new_lower * (0.05 * upper + 0.1 * new_upper)
                + rate * new_lower * (0.15 * upper + 0.25 * new_upper)
                + rate * lower * 0.05 * new_upper
                + 0.02 * f64::from(divides) * smaller_step;
            assert!((fit.get(group).log - naive.ln()).abs() < 1e-3, "seed {seed}, {group:?}");
        }
    });
}

#[test]
fn the_first_threshold_is_the_best_of_all_for_modes_of_equal_spread() {
    for_random_readings(200, |seed, readings| {
        let count = readings.values.len() as f64;
        let log_likelihood = |threshold: f64| {
            let (upper, lower): (Vec<f64>, Vec<f64>) =
                readings.values.iter().partition(|&&it| it > threshold);
            let modes = [lower, upper].into_iter().filter(|mode| !mode.is_empty());
            let shares =
                Vec::from_iter(modes.map(|mode| (mode.len() as f64 / count, variance(&mode))));
            let pooled =
                shares.iter().map(|(share, variance)| share * variance).sum::<f64>() + ROUNDING;
            shares.iter().map(|(share, _)| share * share.ln()).sum::<f64>() - pooled.ln() / 2.0
        };
        let best = readings.values.iter().map(|&it| log_likelihood(it)).fold(f64::MIN, f64::max);
        if best > log_likelihood(f64::MAX) + 1e-9 {
            assert!((log_likelihood(thresholds(readings)[0]) - best).abs() < 1e-9, "seed {seed}");
        }
    });
}
