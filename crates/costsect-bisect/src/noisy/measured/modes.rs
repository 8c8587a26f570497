//! Measurements in two modes: outliers, a slow mode of the runs, busy spells, or slow builds.
//!
//! Each run is put in a mode by a threshold, which does not depend on where the answer is. The
//! answer may change how often a run is in the upper mode, the level of either mode, or several of
//! these. The likelihood is exact for that one assignment of runs to modes, and so is a lower bound
//! on the sum over all of them.

use super::scale::sorted_sample;
use super::{Readings, regression};
use crate::noisy::likelihood::{
    Channel, Family, Fit, Hypothesis, Parameters, Prediction, argmax, binary_entropy, log_beta,
};

/// Which of the mode's rate, the lower level and the upper level change, and the prior probability.
const CHANGES: [([bool; 3], f64); 7] = [
    ([true, false, false], 0.35),
    ([false, true, true], 0.25),
    ([true, true, true], 0.1),
    ([false, true, false], 0.15),
    ([false, false, true], 0.05),
    ([true, true, false], 0.05),
    ([true, false, true], 0.05),
];
/// The prior weight of a step from one mode to the other, beside a smaller step elsewhere.
const TWO_STEPS: f64 = 0.02;
/// The prior probabilities that the mode is drawn for each visit or for each build, and not each run.
const VISIT_MODES: f64 = 0.13;
const BUILD_MODES: f64 = 0.07;
/// A history with fewer suspects than this could never rule out builds in two modes, whatever its
/// step. So their prior shrinks with it.
const ROOM_FOR_BUILD_MODES: f64 = 64.0;
/// The prior probability that one side has only the lower mode, and likewise the upper.
const PURE: f64 = 0.25;
/// The Beta prior of the share of runs that are not in the mode of their visit or build.
const STRAYS: [f64; 2] = [0.5, 6.0];
/// The least change in the mode's rate that is worth a search, as a difference of
/// `asin(sqrt(rate))`, unless the spec gives a least change.
const NOTABLE_GAP: f64 = 0.2;

/// Up to two places at which the values may divide into modes: the best for modes of equal spread,
/// and the best for unequal ones (Kittler and Illingworth's minimum error threshold).
pub(super) fn thresholds(readings: &Readings) -> Vec<f64> {
    let sorted = sorted_sample(readings.values);
    let count = sorted.len() as f64;
    let moments = |sums: [f64; 2], value: &f64| [sums[0] + value, sums[1] + value * value];
    let scatter = |[sum, squares]: [f64; 2], count: f64| {
        (squares - sum * sum / count).max(0.0) + count * readings.rounding
    };
    let (all, mut below) = (sorted.iter().fold([0.0; 2], moments), [0.0; 2]);
    let undivided = count * libm::log(scatter(all, count) / count);
    let mut gains = [Vec::new(), Vec::new()];
    for (index, pair) in sorted.windows(2).enumerate() {
        below = moments(below, &pair[0]);
        let (lower, upper) = ((index + 1) as f64, count - (index + 1) as f64);
        let scatters =
            [scatter(below, lower), scatter([all[0] - below[0], all[1] - below[1]], upper)];
        let pooled = (scatters[0] + scatters[1]) / count;
        let own = |scatter: f64, count: f64| count * libm::log((scatter + pooled) / (count + 1.0));
        let cost = if pair[0] < pair[1] { count * binary_entropy(lower / count) } else { f64::MAX };
        let divided =
            [count * libm::log(pooled), own(scatters[0], lower) + own(scatters[1], upper)];
        for (gains, divided) in gains.iter_mut().zip(divided) {
            gains.push((undivided - divided) / 2.0 - cost);
        }
    }
    let best = |gains: &Vec<f64>| {
        let best = argmax(gains.iter().copied());
        (*gains.get(best)? > 0.0).then(|| sorted[best].midpoint(sorted[best + 1]))
    };
    let mut thresholds = Vec::from_iter(gains.iter().filter_map(best));
    thresholds.dedup();
    thresholds
}

/// The readings, divided at one threshold.
pub(super) struct Modes {
    pub fit: Fit,
    /// The fits of the mode's rate, of the lower level and of the upper level.
    parts: [Fit; 3],
    upper_share: f64,
}

impl Modes {
    pub fn new(readings: &Readings, threshold: f64) -> Modes {
        let is_upper = |run: usize| readings.values[run] > threshold;
        let parts = [
            fit_rates(readings, threshold),
            regression::fit(readings, |run| !is_upper(run), &[]),
            regression::fit(readings, is_upper, &[]),
        ];
        let (divides, two_steps) = (divides(readings, threshold), two_steps(readings, &parts));
        let fit = Fit::from_fn(parts[0].groups.len(), |group| {
            let change = |&(changes, prior): &([bool; 3], f64)| {
                let part = |index: usize| match changes[index] && group.is_some() {
                    true => *parts[index].get(group),
                    false => unchanged(parts[index].null),
                };
                (prior, joint(std::array::from_fn(part)))
            };
            let larger = group.filter(|&group| divides[group]).map(|_| (TWO_STEPS, two_steps));
            Hypothesis::mix(CHANGES.iter().map(change).chain(larger))
        });
        let upper = (0..readings.runs.len()).filter(|&run| is_upper(run)).count();
        Modes { fit, parts, upper_share: upper as f64 / readings.runs.len() as f64 }
    }

    pub fn channels(&self) -> Vec<Channel> {
        let shares = [1.0, 1.0 - self.upper_share, self.upper_share];
        let families = [Family::Bernoulli, Family::Normal, Family::Normal];
        let channel = |(index, part): (usize, &Fit)| {
            // Under each group, this part may change or not.
            let either =
                |group| Hypothesis::mix([(0.5, *part.get(group)), (0.5, part.null)].into_iter());
            Channel::new(families[index], shares[index], &Fit::from_fn(part.groups.len(), either))
        };
        self.parts.iter().enumerate().map(channel).collect()
    }
}

/// For each group, whether all runs before it are in one mode, and all the rest in the other.
fn divides(readings: &Readings, threshold: f64) -> Vec<bool> {
    let mut by_site = vec![Counts::default(); readings.sample.sites.len()];
    for (run, &value) in readings.runs.iter().zip(readings.values) {
        by_site[run.site][usize::from(value > threshold)] += 1.0;
    }
    let [lower, upper] = total(&by_site);
    let after = readings.sample.partition.sums_after(&by_site);
    after.into_iter().map(|after| after == [lower, 0.0] || after == [0.0, upper]).collect()
}

/// The hypothesis that the modes are two sides of a step, and that one has a smaller step within
/// it. Without this, that step would win, and the larger would pass for a few slow builds.
fn two_steps(readings: &Readings, [_, lower, upper]: &[Fit; 3]) -> Hypothesis {
    let anywhere = |level: &Fit| {
        let groups = readings.sample.partition.groups().iter().zip(&level.groups);
        Hypothesis::mix(groups.map(|(group, step)| (group.prior, *step)))
    };
    let parameters = Parameters { notable: 1.0, ..Parameters::NONE };
    let step = Hypothesis { log: 0.0, parameters, ..Hypothesis::IMPOSSIBLE };
    let either = [[step, anywhere(lower), upper.null], [step, lower.null, anywhere(upper)]];
    Hypothesis::mix(either.into_iter().map(|parts| (0.5, joint(parts))))
}

fn unchanged(mut part: Hypothesis) -> Hypothesis {
    part.parameters.notable = 0.0;
    part
}

/// The hypothesis that all its parts hold.
fn joint(parts: [Hypothesis; 3]) -> Hypothesis {
    let mut joint = Hypothesis { log: 0.0, ..Hypothesis::IMPOSSIBLE };
    for Hypothesis { log, parameters: own, .. } in parts {
        let all = &mut joint.parameters;
        joint.log += log;
        all.notable = all.notable.max(own.notable);
        all.lucky = all.lucky.max(own.lucky);
        all.slope = all.slope.max(own.slope);
        all.build_share = all.build_share.max(own.build_share);
        all.visit_share = all.visit_share.max(own.visit_share);
    }
    joint
}

/// How many runs, visits or builds are in the lower mode, and how many in the upper.
type Counts = [f64; 2];

/// How well a change in the rate of the upper mode explains which runs are in it.
fn fit_rates(readings: &Readings, threshold: f64) -> Fit {
    let Readings { sample, runs, values, .. } = *readings;
    let mut by_site = vec![Counts::default(); sample.sites.len()];
    let mut by_visit = vec![Counts::default(); sample.visits.len()];
    let mut sums = [0.0; 2];
    for (run, &value) in runs.iter().zip(values) {
        let mode = usize::from(value > threshold);
        by_site[run.site][mode] += 1.0;
        by_visit[run.visit][mode] += 1.0;
        sums[mode] += value;
    }
    let [lower, upper] = total(&by_site);
    let distance = sums[1] / upper - sums[0] / lower;
    // A rate changes by no more than its angle does.
    let least_gap = readings.min_change.map_or(NOTABLE_GAP, |least| least / distance);

    let visits = by_visit.iter().zip(&sample.visits).map(|(&counts, visit)| (visit.site, counts));
    let (visits, visit_strays) = majorities(visits, by_site.len());
    let (builds, build_strays) = majorities(by_site.iter().copied().enumerate(), by_site.len());
    let visit_luck = Parameters { visit_share: 0.8, ..Parameters::NONE };
    let build_luck = Parameters { lucky: 1.0, build_share: 0.95, ..Parameters::NONE };
    // A side on which all builds are in one mode is no different from one on which all runs are.
    let units = [
        (&by_site, 0.0, PURE, Parameters::NONE),
        (&visits, visit_strays, PURE, visit_luck),
        (&builds, build_strays, 0.0, build_luck),
    ];
    let fits = units.map(|(sites, log_strays, pure, parameters)| {
        let (all, after) = (total(sites), sample.partition.sums_after(sites));
        Fit::from_fn(after.len(), |group| {
            let Some(after) = group.map(|group| after[group]) else {
                let (log, prediction) = side(all, 0.0);
                return Hypothesis {
                    log: log + log_strays,
                    parameters,
                    predictions: [prediction; 2],
                };
            };
            let counts = [[all[0] - after[0], all[1] - after[1]], after];
            let [before, after] = counts.map(|counts| side(counts, pure));
            Hypothesis {
                log: before.0 + after.0 + log_strays,
                parameters: Parameters { notable: notable(counts, least_gap), ..parameters },
                predictions: [before.1, after.1],
            }
        })
    });
    let room = (sample.partition.size() as f64 / ROOM_FOR_BUILD_MODES).min(1.0);
    let priors = [1.0 - VISIT_MODES - BUILD_MODES, VISIT_MODES, BUILD_MODES * room * room];
    Fit::mix(&Vec::from_iter(priors.into_iter().zip(&fits)))
}

/// Puts each unit in the mode of most of its runs. Returns the counts of units for each site, and
/// the logarithm of the probability that the runs stray from their units as they do.
fn majorities(units: impl Iterator<Item = (usize, Counts)>, sites: usize) -> (Vec<Counts>, f64) {
    let (mut counts, mut strays) = (vec![Counts::default(); sites], STRAYS);
    for (site, [lower, upper]) in units.filter(|(_, counts)| *counts != [0.0; 2]) {
        counts[site][usize::from(upper > lower)] += 1.0;
        strays[0] += lower.min(upper);
        // A lone run is as likely to be in its mode as any unit is, whether or not it strays.
        strays[1] += lower.max(upper) - f64::from(lower + upper == 1.0);
    }
    (counts, log_beta(strays) - log_beta(STRAYS))
}

/// The logarithm of the probability of one side's modes, and the next one's. The rate is 0 and 1
/// with the probability `pure` each, and otherwise uniform.
fn side([lower, upper]: Counts, pure: f64) -> (f64, Prediction) {
    let log_mixed = libm::log(1.0 - 2.0 * pure) + log_beta([lower + 1.0, upper + 1.0]);
    let (rate, learning) = ((upper + 1.0) / (lower + upper + 2.0), 0.5 / (lower + upper + 3.0));
    if lower > 0.0 && upper > 0.0 {
        return (log_mixed, Prediction::rate(rate, learning));
    }
    let (mixed, never, always) =
        (libm::exp(log_mixed), pure * f64::from(upper == 0.0), pure * f64::from(lower == 0.0));
    let all = mixed + never + always;
    (libm::log(all), Prediction::rate((mixed * rate + always) / all, learning * mixed / all))
}

/// At least the probability that the rates of the sides differ by `least_gap`.
fn notable(sides: [Counts; 2], least_gap: f64) -> f64 {
    let angles = sides.map(|[lower, upper]| libm::atan(((upper + 0.4) / (lower + 0.4)).sqrt()));
    let variance: f64 = sides.iter().map(|[lower, upper]| 0.25 / (lower + upper + 0.5)).sum();
    let shortfall = least_gap - (angles[1] - angles[0]).abs();
    libm::erfc(shortfall.max(0.0) / (2.0 * variance).sqrt())
}

fn total(counts: &[Counts]) -> Counts {
    counts.iter().fold([0.0; 2], |sum, each| [sum[0] + each[0], sum[1] + each[1]])
}
