//! Measurements whose level rises or falls at the answer.
//!
//! `scale` prepares the values, `regression` weighs a step against warm-up, drift and a slope, and
//! `robust` allows for outliers. `ends` notices a step that the search would pass by.
//! This file looks for further steps, and keeps to the largest.

mod ends;
mod moments;
mod regression;
mod robust;
mod scale;

use std::collections::BTreeMap;

pub(super) use self::ends::has_own_level;
use self::regression::Summary;
use self::robust::{Fit, Problem};
use self::scale::Scaled;
use super::likelihood::{Family, Likelihoods, argmax, normalize};
use super::sample::{Run, Sample};
use crate::Change;

/// The most steps that are told apart.
const MAX_STEPS: usize = 8;
/// A further step is fitted only if the residuals show one by this many standard errors.
const HINT: f64 = 3.0;
/// It is kept if the logarithm of its odds is this high.
const FURTHER_STEP: f64 = 6.0;
/// A step stands out from a slope, or from many others, if it has this share of all the change.
const LEAST_SHARE: f64 = 0.2;
/// No residual counts as larger than this in looking for a hint.
const MAX_RESIDUAL: f64 = 3.0;

/// What the measurements look like along the history.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    /// The levels on each side of the largest step.
    pub change: Option<Change>,
    pub steps: usize,
    /// The share that the largest step has of all the steps and the slope.
    largest_share: f64,
    /// The probability of a slope, with or without a step.
    pub slope: f64,
}

impl Shape {
    /// Whether the change is spread so widely that no step stands out.
    pub fn is_spread_out(&self) -> bool {
        (self.slope > 0.99 || self.steps > 4) && self.largest_share < LEAST_SHARE
    }
}

/// The predictions are for a reading on `host`.
pub(super) fn likelihoods(sample: &Sample, host: u32) -> (Likelihoods, Shape) {
    let scaled = Scaled::new(sample);
    let beside = |steps: &[usize]| problem(sample, &scaled, steps, host);
    let mut main = beside(&[]);
    let mut fit = main.fit();

    let (mut steps, mut residuals) = (vec![fit.leader], fit.residuals.clone());
    while steps.len() < MAX_STEPS {
        let rest = beside(&steps);
        residuals.iter_mut().for_each(|it| *it = it.clamp(-MAX_RESIDUAL, MAX_RESIDUAL));
        if rest.contrasts(&residuals).iter().all(|&contrast| contrast < HINT * HINT) {
            break;
        }
        let next = rest.fit();
        if log_odds_of_step(sample, &next) < FURTHER_STEP {
            break;
        }
        steps.push(next.leader);
        residuals = next.residuals;
    }

    let mut other_steps = 0.0;
    if steps.len() > 1 {
        // Each step is fitted again beside the others, which pulled at it when it was first found.
        let mut fits = Vec::new();
        for index in 0..steps.len() {
            let mut others = steps.clone();
            others.remove(index);
            let problem = beside(&others);
            let fit = problem.fit();
            steps[index] = fit.leader;
            fits.push((problem, fit));
        }
        let size = |(problem, fit): &(Problem, Fit)| {
            change(problem, fit.leader).map_or(0.0, |it| (it.after / 2.0 - it.before / 2.0).abs())
        };
        (main, fit) = fits.swap_remove(argmax(fits.iter().map(size)));
        other_steps = fits.iter().map(|(_, fit)| fit.groups[fit.leader].step.abs()).sum();
    }

    let Summary { step, rise, .. } = fit.groups[fit.leader];
    let shape = Shape {
        change: change(&main, fit.leader),
        steps: steps.len(),
        largest_share: step.abs() / (step.abs() + other_steps + rise.abs()),
        slope: slope(sample, &fit),
    };
    let groups = fit.groups.iter().map(|summary| summary.hypothesis).collect();
    (Likelihoods { groups, null: fit.null.hypothesis, family: Family::Normal }, shape)
}

/// Readings share a level only if they are from one host, and on one side of each of `steps`.
fn problem<'a>(sample: &'a Sample, scaled: &'a Scaled, steps: &[usize], host: u32) -> Problem<'a> {
    let mut strata = BTreeMap::<(u32, u32), Vec<usize>>::new();
    for (index, run) in sample.runs.iter().enumerate() {
        let sides = steps.iter().map(|&step| u32::from(sample.partition.is_after(run.site, step)));
        let sides = sides.fold(0, |bits, side| 2 * bits + side);
        strata.entry((run.host, sides)).or_default().push(index);
    }
    let recency = strata.iter().map(|(key, runs)| (key.0 == host, runs.last()));
    let next_stratum = recency.enumerate().max_by_key(|it| it.1).map_or(0, |it| it.0);
    Problem { sample, scaled, strata: strata.into_values().collect(), next_stratum }
}

fn log_masses(sample: &Sample, fit: &Fit) -> Vec<f64> {
    let groups = fit.groups.iter().zip(sample.partition.groups());
    groups.map(|(summary, group)| summary.hypothesis.log + libm::log(group.prior)).collect()
}

fn log_odds_of_step(sample: &Sample, fit: &Fit) -> f64 {
    normalize(&mut log_masses(sample, fit)) - fit.null.hypothesis.log
}

fn slope(sample: &Sample, fit: &Fit) -> f64 {
    let mut masses = log_masses(sample, fit);
    masses.push(fit.null.hypothesis.log);
    normalize(&mut masses);
    fit.groups
        .iter()
        .chain([&fit.null])
        .zip(masses)
        .map(|(it, mass)| it.hypothesis.slope * mass)
        .sum()
}

/// The levels on each side of `group`, in the stratum that has most readings on both.
fn change(problem: &Problem, group: usize) -> Option<Change> {
    let Sample { runs, partition, .. } = problem.sample;
    let sides = problem.strata.iter().map(|stratum| {
        let runs = stratum.iter().map(|&run| &runs[run]);
        runs.partition::<Vec<&Run>, _>(|run| !partition.is_after(run.site, group))
    });
    let mut sides: [Vec<&Run>; 2] = sides.max_by_key(|(a, b)| a.len().min(b.len()))?.into();
    // A first run may be slow, so like is compared with like where there is enough of it.
    let is_enough = |is_move| {
        sides
            .iter()
            .all(|side| 2 * side.iter().filter(|it| it.is_move == is_move).count() > side.len())
    };
    if let Some(is_move) = [false, true].into_iter().find(|&is_move| is_enough(is_move)) {
        sides.iter_mut().for_each(|side| side.retain(|run| run.is_move == is_move));
    }
    Some(Change { before: trimmed_mean(&sides[0])?, after: trimmed_mean(&sides[1])? })
}

/// The mean of all but the lowest and highest fifth.
fn trimmed_mean(runs: &[&Run]) -> Option<f64> {
    let mut values = Vec::from_iter(runs.iter().map(|run| run.value));
    values.sort_unstable_by(f64::total_cmp);
    let cut = (values.len() + 2) / 5;
    let kept = &values[cut..values.len() - cut];
    let (&middle, count) = (kept.get(kept.len() / 2)?, kept.len() as f64);
    Some(middle + kept.iter().map(|value| value / count - middle / count).sum::<f64>())
}
