//! Measurements whose level rises or falls at the answer.
//!
//! `scale` prepares the values, `regression` weighs a step against luck, warm-up, drift and a
//! slope, and `modes` does so for runs that fall into two modes. This file averages those models,
//! and looks for further steps. `medians` checks the result.

mod medians;
mod modes;
mod regression;
mod scale;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub(super) use self::medians::{has_own_level, stands_out};
use self::modes::Modes;
use self::regression::MAX_OTHER_STEPS;
use self::scale::Scaled;
use super::likelihood::{Channel, Family, Fit, Likelihoods, argmax, normalize};
use super::sample::{Run, Sample, Update};
use crate::{Change, Spec};

/// The prior probability of two modes, at each threshold that is tried.
const TWO_MODES: f64 = 0.5;
/// A further step looks like luck between builds, so none is sought unless luck is this probable.
const HINT: f64 = 0.6;
/// It is kept if the logarithm of its odds is this high.
const FURTHER_STEP: f64 = 6.0;
/// A level that lasts for so few sites is their luck, and not a pair of steps.
const LUCKY_SITES: usize = 2;
/// A step stands out from a slope, or from others, if it has this share of all the change.
const LEAST_SHARE: f64 = 0.2;
/// The fit is renewed each time that the readings have grown by about this share, as a power of
/// two. So a whole search takes time in proportion to its readings.
const REFIT_SHIFT: u32 = 7;
/// What is less likely than the accepted risk by this many nats is left out of sums.
const NEGLIGIBLE: f64 = 8.0;

pub(super) struct Measured {
    min_change: Option<f64>,
    risk: f64,
    /// The last fit, and how many runs it is of.
    cached: Option<(usize, Likelihoods, Shape)>,
}

/// What the measurements look like along the history.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    /// The groups of the steps beside the largest.
    pub other_steps: Vec<usize>,
    /// The share that the largest step has of all the steps and the slope.
    largest_share: f64,
    /// The probability of a slope, with or without a step.
    pub slope: f64,
}

impl Shape {
    /// Whether the change is spread so widely that no step stands out.
    pub fn is_spread_out(&self) -> bool {
        // There may be more steps than are told apart, which would leave each a smaller share.
        let is_full = self.other_steps.len() == MAX_OTHER_STEPS;
        self.slope > 0.99 && self.largest_share < LEAST_SHARE
            || is_full && self.largest_share < 2.0 * LEAST_SHARE
    }
}

/// The runs that are fitted, and what every model needs to know of them.
#[derive(Clone, Copy)]
struct Readings<'a> {
    sample: &'a Sample,
    runs: &'a [Run],
    /// One for each run, from about 0 to 1.
    values: &'a [f64],
    rounding: f64,
    /// How far along the history each site is.
    positions: &'a [f64],
    /// On the scale of the values.
    min_change: Option<f64>,
    /// Whatever is less likely than the best by this many nats may be left out.
    depth: f64,
}

impl Measured {
    pub fn new(spec: &Spec) -> Measured {
        Measured { min_change: spec.min_change, risk: 1.0 - spec.confidence, cached: None }
    }

    pub fn update(&mut self, update: &Update) {
        self.cached.take_if(|(runs, ..)| *runs > update.old_runs);
    }

    pub fn likelihoods(&mut self, sample: &Sample) -> (Likelihoods, Shape) {
        let all = sample.runs.len();
        let stride = (all >> REFIT_SHIFT).checked_ilog2().map_or(1, |bits| 1 << bits);
        let runs = (all - all % stride).max(sample.sites.last().map_or(0, |it| it.first_run + 1));
        let cached = self.cached.take().filter(|cached| cached.0 == runs).unwrap_or_else(|| {
            let (likelihoods, shape) = self.fit(sample, &sample.runs[..runs]);
            (runs, likelihoods, shape)
        });
        let (_, likelihoods, shape) = self.cached.insert(cached);
        (likelihoods.clone(), shape.clone())
    }

    fn fit(&self, sample: &Sample, runs: &[Run]) -> (Likelihoods, Shape) {
        let (scaled, positions) = (Scaled::new(runs), positions(sample));
        let least_prior =
            sample.partition.groups().iter().fold(1.0, |least, it| it.prior.min(least));
        let readings = Readings {
            sample,
            runs,
            values: &scaled.values,
            rounding: scaled.rounding,
            positions: &positions,
            min_change: self.min_change.map(|share| scaled.size_of(share)),
            depth: NEGLIGIBLE - libm::log(self.risk * least_prior),
        };
        let whole = regression::fit(&readings, |_| true, &[]);
        let likelihoods = with_modes(&readings, &whole);
        let steps = steps(&readings, &whole, evidence(sample, &likelihoods.fit));
        let [_, others @ ..] = &steps[..] else {
            let shape = shape(sample, &likelihoods.fit, &[]);
            return (likelihoods, shape);
        };

        // The search follows the largest step, in what the others leave of the values.
        let rest = |(run, value): (&Run, &f64)| {
            let passed =
                others.iter().filter(|step| sample.partition.is_after(run.site, step.group));
            value - passed.map(|step| step.size).sum::<f64>()
        };
        let values = Vec::from_iter(runs.iter().zip(&scaled.values).map(rest));
        let readings = Readings { values: &values, ..readings };
        let likelihoods = with_modes(&readings, &regression::fit(&readings, |_| true, &[]));
        let shape = shape(sample, &likelihoods.fit, others);
        (likelihoods, shape)
    }
}

/// The average of `whole`, which has one mode, and of the models with two.
fn with_modes(readings: &Readings, whole: &Fit) -> Likelihoods {
    let thresholds = modes::thresholds(readings);
    let modes = Vec::from_iter(thresholds.into_iter().map(|it| Modes::new(readings, it)));
    let mut models = vec![(1.0 - TWO_MODES, whole)];
    models.extend(modes.iter().map(|modes| (TWO_MODES, &modes.fit)));
    let best = argmax(models.iter().map(|(_, fit)| evidence(readings.sample, fit)));
    let channels = match best.checked_sub(1) {
        Some(index) => modes[index].channels(),
        None => vec![Channel::new(Family::Normal, 1.0, whole)],
    };
    Likelihoods { fit: Fit::mix(&models), channels }
}

#[derive(Clone, Copy)]
struct Step {
    group: usize,
    size: f64,
}

/// The steps, the largest first, if several explain the readings far better than `single_step`,
/// which is the evidence for at most one. Otherwise none.
fn steps(readings: &Readings, whole: &Fit, single_step: f64) -> Vec<Step> {
    let sample = readings.sample;
    let leader = |fit: &Fit| argmax(log_masses(sample, fit));
    let mut groups = vec![leader(whole)];
    let (mut lucky, mut best) = (whole.groups[groups[0]].parameters.lucky, single_step);
    while lucky > HINT && groups.len() <= MAX_OTHER_STEPS {
        let fit = regression::fit(readings, |_| true, &groups);
        let places: f64 =
            groups.iter().map(|&it| libm::log(sample.partition.groups()[it].prior)).sum();
        let evidence = normalize(&mut log_masses(sample, &fit)) + places;
        let is_near = |&group: &usize| sites_between(sample, group, leader(&fit)) <= LUCKY_SITES;
        if evidence < best + FURTHER_STEP || groups.iter().any(is_near) {
            break;
        }
        groups.push(leader(&fit));
        (lucky, best) = (fit.groups[leader(&fit)].parameters.lucky, evidence);
    }
    if groups.len() == 1 {
        return Vec::new();
    }
    // Each step is fitted again beside the others, which pulled at it when it was first found.
    let mut steps = Vec::new();
    for index in 0..groups.len() {
        groups.remove(index);
        let fit = regression::fit(readings, |_| true, &groups);
        groups.insert(index, leader(&fit));
        steps.push(Step { group: groups[index], size: fit.groups[groups[index]].parameters.step });
    }
    steps.sort_by(|a, b| b.size.abs().total_cmp(&a.size.abs()));
    steps
}

fn sites_between(sample: &Sample, first: usize, second: usize) -> usize {
    let is_after = |site, group| sample.partition.is_after(site, group);
    (0..sample.sites.len()).filter(|&site| is_after(site, first) != is_after(site, second)).count()
}

fn shape(sample: &Sample, fit: &Fit, others: &[Step]) -> Shape {
    let mut masses = log_masses(sample, fit);
    let largest = fit.groups[argmax(masses.iter().copied())].parameters;
    let (step, rest) = (largest.step.abs(), others.iter().map(|it| it.size.abs()).sum::<f64>());
    masses.push(fit.null.log);
    normalize(&mut masses);
    let hypotheses = fit.groups.iter().chain([&fit.null]).zip(masses);
    Shape {
        other_steps: others.iter().map(|step| step.group).collect(),
        largest_share: step / (step + rest + largest.rise.abs()),
        slope: hypotheses.map(|(it, mass)| it.parameters.slope * mass).sum(),
    }
}

fn log_masses(sample: &Sample, fit: &Fit) -> Vec<f64> {
    let groups = fit.groups.iter().zip(sample.partition.groups());
    groups.map(|(hypothesis, group)| hypothesis.log + libm::log(group.prior)).collect()
}

/// The logarithm of the likelihood of a model, wherever the answer is and if there is none.
fn evidence(sample: &Sample, fit: &Fit) -> f64 {
    let mut logs = log_masses(sample, fit);
    logs.push(fit.null.log);
    normalize(&mut logs)
}

/// How far along the history each site is. With only two places, a slope is the same as a step,
/// and all are 0.
fn positions(sample: &Sample) -> Vec<f64> {
    let depths = Vec::from_iter((0..sample.sites.len()).map(|site| sample.partition.depth(site)));
    let [first, last] = [depths.iter().min(), depths.iter().max()].map(|it| *it.unwrap_or(&0));
    let has_middle = depths.iter().any(|&depth| first < depth && depth < last);
    let position = |depth: u64| (depth - first) as f64 / (last - first) as f64;
    depths.into_iter().map(|depth| if has_middle { position(depth) } else { 0.0 }).collect()
}

/// The levels on each side of `group`, between the nearest of the other steps.
pub(super) fn change(sample: &Sample, shape: &Shape, group: usize) -> Option<Change> {
    let (runs, partition, scaled) = (&sample.runs, &sample.partition, Scaled::new(&sample.runs));
    let mut strata = BTreeMap::<Vec<bool>, [Vec<usize>; 2]>::new();
    // A bound of zero says nothing of the level.
    for (index, run) in runs.iter().enumerate().filter(|it| !it.1.is_cut_short || it.1.value > 0.0)
    {
        let sides = shape.other_steps.iter().map(|&step| partition.is_after(run.site, step));
        let side = usize::from(partition.is_after(run.site, group));
        strata.entry(sides.collect()).or_default()[side].push(index);
    }
    let mut sides = strata.into_values().max_by_key(|[a, b]| a.len().min(b.len()))?;
    // A first run may be slow, so like is compared with like where there is enough of it.
    let is_enough = |is_move: bool| {
        let count =
            |side: &[usize]| side.iter().filter(|&&run| runs[run].is_move == is_move).count();
        sides.iter().all(|side| 2 * count(side) > side.len())
    };
    if let Some(is_move) = [false, true].into_iter().find(|&is_move| is_enough(is_move)) {
        sides.iter_mut().for_each(|side| side.retain(|&run| runs[run].is_move == is_move));
    }
    let [before, after] =
        sides.map(|side| trimmed_mean(side.iter().map(|&run| scaled.aligned(runs, run)).collect()));
    Some(Change { before: before?, after: after? })
}

/// The mean of all but the lowest and highest fifth.
fn trimmed_mean(mut values: Vec<f64>) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let cut = (values.len() + 2) / 5;
    let kept = &values[cut..values.len() - cut];
    let (&middle, count) = (kept.get(kept.len() / 2)?, kept.len() as f64);
    Some(middle + kept.iter().map(|value| value / count - middle / count).sum::<f64>())
}
