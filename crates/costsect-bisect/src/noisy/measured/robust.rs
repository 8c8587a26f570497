//! The likelihood of one step, when any reading may be an outlier.
//!
//! A reading is normal about its level, or else comes from a wide distribution. Summing over every
//! set of outliers is out of reach. But any guess at which readings are outliers, on each side of
//! the step, gives a lower bound for every group at once: the one that the EM algorithm raises.
//! Each group gets the best of a few: that from a fit with no step, and those from the likeliest.

use std::f64::consts::PI;

use super::moments::{Moments, STEP, VALUE, Variables};
use super::regression::{Regression, Summary, caution};
use super::scale::{Scaled, quantile};
use crate::noisy::likelihood::argmax;
use crate::noisy::sample::Sample;

/// How many groups get a fit of their own. The leader's alone would bend the drift to suit itself,
/// and dismiss what speaks for a rival as outliers.
const FITS: usize = 4;
/// How many times a fit and its outliers are estimated from each other.
const ROUNDS: usize = 3;
/// The prior of the share of outliers, as so many outliers and so many other readings.
const OUTLIER_PRIOR: (f64, f64) = (1.0, 20.0);
/// The scale of the Cauchy distribution of outliers, where the readings have a spread of 1.
const OUTLIER_WIDTH: f64 = 1.5;
/// A hypothesis that needs this share of outliers gets the most caution.
const MANY_OUTLIERS: f64 = 0.08;

/// The readings, in strata that each have a level of their own.
pub(super) struct Problem<'a> {
    pub sample: &'a Sample,
    pub scaled: &'a Scaled,
    /// The readings of each stratum.
    pub strata: Vec<Vec<usize>>,
    /// The stratum of the next reading.
    pub next_stratum: usize,
}

pub(super) struct Fit {
    pub groups: Vec<Summary>,
    pub null: Summary,
    /// The most probable group.
    pub leader: usize,
    /// For each reading, how many standard deviations it is from the best fit.
    pub residuals: Vec<f64>,
}

/// A guess at the outliers.
struct Guess {
    /// For each reading and each side of the step, its weight and its part of the bound.
    terms: Vec<[(f64, f64); 2]>,
    residuals: Vec<f64>,
    /// The bound for the hypothesis that it was fitted to.
    log: f64,
}

impl Problem<'_> {
    pub fn fit(&self) -> Fit {
        let mut best = self.guess(None);
        let (mut groups, mut null) = self.summaries(&best);
        let mut fitted = Vec::new();
        while fitted.len() < FITS.min(groups.len()) {
            // Outliers can mislead the likelihood, and drift the ranks.
            let by_rank = (fitted.len() == 1).then(|| self.leader_by_rank());
            let by_rank = by_rank.filter(|group| !fitted.contains(group));
            let group = by_rank.unwrap_or_else(|| self.leader(&groups, &fitted));
            let guess = self.guess(Some(group));
            let (new_groups, new_null) = self.summaries(&guess);
            let old = groups.iter_mut().chain([&mut null]);
            for (old, new) in old.zip(new_groups.into_iter().chain([new_null])) {
                if new.hypothesis.log > old.hypothesis.log {
                    *old = new;
                }
            }
            if fitted.is_empty() || guess.log > best.log {
                best = guess;
            }
            fitted.push(group);
        }
        Fit { leader: self.leader(&groups, &[]), groups, null, residuals: best.residuals }
    }

    /// For each group, how far the `scores` of the readings after it stand out within their
    /// strata, as the square of a standard score. The scores should have a variance of about 1.
    pub fn contrasts(&self, scores: &[f64]) -> Vec<f64> {
        let partition = &self.sample.partition;
        let mut totals = vec![(0.0, 1e-9); partition.groups().len()];
        for stratum in &self.strata {
            let count = stratum.len() as f64;
            let mean = stratum.iter().map(|&run| scores[run]).sum::<f64>() / count;
            let mut sums = vec![0.0; self.sample.sites.len()];
            let mut counts = sums.clone();
            for &run in stratum {
                sums[self.sample.runs[run].site] += scores[run] - mean;
                counts[self.sample.runs[run].site] += 1.0;
            }
            let after = partition.sums_after(&sums).into_iter().zip(partition.sums_after(&counts));
            for (total, (sum, after)) in totals.iter_mut().zip(after) {
                *total = (total.0 + sum, total.1 + after * (count - after) / count);
            }
        }
        totals.into_iter().map(|(sum, variance)| sum * sum / variance).collect()
    }

    /// The most probable group, but for those `left_out`.
    fn leader(&self, groups: &[Summary], left_out: &[usize]) -> usize {
        let groups = groups.iter().zip(self.sample.partition.groups()).enumerate();
        argmax(groups.map(|(index, (summary, group))| match left_out.contains(&index) {
            true => f64::NEG_INFINITY,
            false => summary.hypothesis.log + libm::log(group.prior),
        }))
    }

    fn leader_by_rank(&self) -> usize {
        let (rows, mut ranks) = (&self.scaled.rows, vec![0.0; self.scaled.rows.len()]);
        for mut stratum in self.strata.iter().cloned() {
            stratum.sort_unstable_by(|&a, &b| rows[a][VALUE].total_cmp(&rows[b][VALUE]));
            let mut below = 0;
            for ties in stratum.chunk_by(|&a, &b| rows[a][VALUE] == rows[b][VALUE]) {
                let rank = (2 * below + ties.len()) as f64 / stratum.len() as f64;
                ties.iter().for_each(|&run| ranks[run] = rank);
                below += ties.len();
            }
        }
        argmax(self.contrasts(&ranks))
    }

    /// Fits a step at `group`, or none.
    fn guess(&self, group: Option<usize>) -> Guess {
        let (rows, runs) = (&self.scaled.rows, &self.sample.runs);
        let is_after =
            |site| group.is_some_and(|group| self.sample.partition.is_after(site, group));
        let sides: Vec<usize> = runs.iter().map(|run| usize::from(is_after(run.site))).collect();
        let (mut terms, mut residuals) = (vec![[(1.0, 0.0); 2]; rows.len()], vec![0.0; rows.len()]);
        for round in 0.. {
            let mut regression = Regression::default();
            for stratum in &self.strata {
                let mut moments = Moments::default();
                stratum
                    .iter()
                    .for_each(|&run| add(&mut moments, &rows[run], sides[run], terms[run], 1.0));
                regression.add_stratum(moments, None);
            }
            if round == ROUNDS {
                let log = self.summary(&regression, group.is_some()).hypothesis.log;
                return Guess { terms, residuals, log };
            }
            let (coefficients, variance) =
                regression.coefficients(group.is_some(), self.scaled.rounding);
            let (step, mut deviation) = (coefficients[STEP], libm::sqrt(variance));
            for stratum in &self.strata {
                let (mut sum, mut weights) = (0.0, 1e-9);
                for &run in stratum {
                    let explained: f64 =
                        rows[run].iter().zip(coefficients).map(|(a, b)| a * b).sum();
                    residuals[run] = rows[run][VALUE] - explained - step * sides[run] as f64;
                    sum += terms[run][sides[run]].0 * residuals[run];
                    weights += terms[run][sides[run]].0;
                }
                stratum.iter().for_each(|&run| residuals[run] -= sum / weights);
            }
            // Outliers inflate the first estimates of the spread, and hide each other behind it.
            if group.is_some() && round + 1 < ROUNDS {
                let mut distances = Vec::from_iter(residuals.iter().map(|it| it.abs()));
                let typical = 1.2 * quantile(&mut distances, 0.65).unwrap_or(0.0);
                deviation =
                    deviation.min(libm::sqrt(typical * typical + self.scaled.rounding + 1e-4));
            }
            let (prior_outliers, prior_inliers) = OUTLIER_PRIOR;
            let outliers = rows.len() as f64 - regression.inliers + prior_outliers;
            let odds = outliers / (regression.inliers + prior_inliers);
            for (run, residual) in residuals.iter_mut().enumerate() {
                let before = *residual + step * sides[run] as f64;
                let weigh = |residual: f64| weigh(residual, deviation, rows[run][VALUE], odds);
                let is_needed =
                    |side| group.is_some() && (round + 1 == ROUNDS || side == sides[run]);
                let first =
                    if group.is_none() || is_needed(0) { weigh(before) } else { (0.0, 0.0) };
                terms[run] = [first, if is_needed(1) { weigh(before - step) } else { first }];
                *residual /= deviation;
            }
        }
        unreachable!("the last round returns")
    }

    /// The bound that `guess` gives for each group, and for no step.
    fn summaries(&self, guess: &Guess) -> (Vec<Summary>, Summary) {
        let (partition, next) = (&self.sample.partition, self.scaled.next());
        let mut groups = vec![Regression::default(); partition.groups().len()];
        let mut nulls = [Regression::default(); 2];
        for (index, stratum) in self.strata.iter().enumerate() {
            let mut shifts = vec![Moments::default(); self.sample.sites.len()];
            let mut all_before = Moments::default();
            for &run in stratum {
                let (row, terms) = (&self.scaled.rows[run], guess.terms[run]);
                let shift = &mut shifts[self.sample.runs[run].site];
                add(&mut all_before, row, 0, terms, 1.0);
                add(shift, row, 0, terms, -1.0);
                add(shift, row, 1, terms, 1.0);
            }
            let next = Some(&next).filter(|_| index == self.next_stratum);
            for (regression, mut moments) in groups.iter_mut().zip(partition.sums_after(&shifts)) {
                moments += all_before;
                regression.add_stratum(moments, next);
            }
            let mut all_after = all_before;
            shifts.into_iter().for_each(|shift| all_after += shift);
            nulls[0].add_stratum(all_before, next);
            nulls[1].add_stratum(all_after, next);
        }
        let [low, high] = nulls.map(|null| self.summary(&null, false));
        let null = if high.hypothesis.log > low.hypothesis.log { high } else { low };
        (groups.iter().map(|regression| self.summary(regression, true)).collect(), null)
    }

    /// Integrates out the share of outliers too.
    fn summary(&self, regression: &Regression, has_step: bool) -> Summary {
        let mut summary = regression.summary(has_step, self.scaled.rounding);
        let outliers = (self.scaled.rows.len() as f64 - regression.inliers).max(0.0);
        let (prior_outliers, prior_inliers) = OUTLIER_PRIOR;
        summary.hypothesis.log += libm::lgamma(outliers + prior_outliers)
            + libm::lgamma(regression.inliers + prior_inliers);
        let share = outliers / (outliers + regression.inliers + 1.0) / MANY_OUTLIERS;
        summary.hypothesis.caution = summary.hypothesis.caution.max(caution(share));
        summary
    }
}

fn add(moments: &mut Moments, row: &Variables, side: usize, terms: [(f64, f64); 2], sign: f64) {
    let (mut row, (weight, offset)) = (*row, terms[side]);
    row[STEP] = side as f64;
    moments.add(&row, sign * weight);
    moments.offset += sign * offset;
}

/// The probability that a reading is no outlier, and its part of the bound: the entropy of that
/// guess, and its share of the logarithm of an outlier's density.
fn weigh(residual: f64, deviation: f64, value: f64, outlier_odds: f64) -> (f64, f64) {
    let density = OUTLIER_WIDTH / (PI * (OUTLIER_WIDTH * OUTLIER_WIDTH + value * value));
    let exponent = -(residual / deviation).powi(2) / 2.0;
    let scale = 1.0 / (deviation * libm::sqrt(2.0 * PI) * outlier_odds * density);
    let odds = scale * libm::exp(exponent);
    let weight = odds / (1.0 + odds);
    let entropy = libm::log(1.0 + odds) - weight * (libm::log(scale) + exponent);
    (weight, entropy + (1.0 - weight) * libm::log(density))
}
