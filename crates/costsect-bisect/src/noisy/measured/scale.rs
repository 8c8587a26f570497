//! Putting measurements on one scale, on which their noise is nearly the same everywhere.

use std::collections::BTreeMap;

use crate::noisy::sample::{Run, log_ratio};

/// The variance of rounding to whole numbers is 1/12. This leaves room for a value on the edge.
const ROUNDING: f64 = 0.15;
/// The least variance of a run, so that equal readings are not infinitely likely.
const LEAST_VARIANCE: f64 = 1e-10;
/// A run that was cut short counts as at least this many times the highest that finished.
const CUT_SHORT_FACTOR: f64 = 2.0;
/// An offset within this many standard errors of zero is ignored.
const LEAST_OFFSET: f64 = 2.5;
/// How many times the offsets are estimated from each other.
const ALIGNMENT_ROUNDS: usize = 3;

pub(super) struct Scaled {
    /// One for each run, from 0 to 1.
    pub values: Vec<f64>,
    /// The variance that is added because values are coarse. Without it, a few equal readings
    /// would make the next value look out of reach.
    pub rounding: f64,
    /// Timings vary, drift and differ between hosts by factors, which logarithms make equal.
    is_logarithmic: bool,
    /// What was taken off each value before it was scaled, for its host and worker.
    offsets: Vec<f64>,
    /// The lowest value and the distance to the highest, before they were scaled.
    lowest: f64,
    range: f64,
}

impl Scaled {
    pub fn new(runs: &[Run]) -> Scaled {
        let is_logarithmic = runs.iter().all(|run| run.value > 0.0 || run.is_cut_short);
        let mut values = transformed(runs, is_logarithmic);
        let resolution = resolution(&values);

        let mut offsets = vec![0.0; runs.len()];
        if runs.iter().any(|run| run.worker != runs[0].worker) {
            // Our own jobs slow each other down, so runs made alone have a level of their own too.
            let factors: [&dyn Fn(usize) -> u32; 3] =
                [&|run| runs[run].worker.host(), &|run| runs[run].worker.id(), &|run| {
                    u32::from(runs[run].is_alone)
                }];
            for class in factors {
                let found = class_offsets(runs, &values, class);
                for run in 0..runs.len() {
                    let offset = found.get(&class(run)).copied().unwrap_or(0.0);
                    values[run] -= offset;
                    offsets[run] += offset;
                }
            }
        }

        let (lowest, highest) = bounds(values.iter().copied());
        let range = if highest > lowest { highest - lowest } else { 1.0 };
        values.iter_mut().for_each(|value| *value = (*value - lowest) / range);
        let rounding =
            LEAST_VARIANCE + ROUNDING * resolution.map_or(0.0, |it| (it / range).min(1.0).powi(2));
        Scaled { values, rounding, is_logarithmic, offsets, lowest, range }
    }

    /// How far a change by this share of the level moves a value.
    pub fn size_of(&self, share: f64) -> f64 {
        let level = (self.lowest + self.range / 2.0).abs();
        (if self.is_logarithmic { libm::log1p(share) } else { share * level }) / self.range
    }

    /// The measurement of a run, as the first worker would have made it.
    pub fn aligned(&self, runs: &[Run], run: usize) -> f64 {
        let (value, offset) = (runs[run].value, self.offsets[run]);
        if self.is_logarithmic { value * libm::exp(-offset) } else { value - offset / SHRINK }
    }
}

/// Plain values are made this much smaller, so that no difference of them overflows.
const SHRINK: f64 = 1.0 / 64.0;

fn transformed(runs: &[Run], is_logarithmic: bool) -> Vec<f64> {
    let transform = |run: &Run| if is_logarithmic { run.log_ratio } else { run.value * SHRINK };
    let finished = || runs.iter().filter(|run| !run.is_cut_short);
    let Some(first) = finished().next() else { return vec![0.0; runs.len()] };
    let (lowest, highest) = bounds(finished().map(transform));
    let stand_in = |bound: f64| match is_logarithmic {
        true => log_ratio(bound, first.value).max(highest + libm::log(CUT_SHORT_FACTOR)),
        false => (bound * SHRINK).max(highest + (highest - lowest).max(highest.abs()).max(SHRINK)),
    };
    runs.iter()
        .map(|run| if run.is_cut_short { stand_in(run.value) } else { transform(run) })
        .collect()
}

/// The smallest gap between two values, if any differ.
fn resolution(values: &[f64]) -> Option<f64> {
    let sorted = sorted_sample(values);
    sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).reduce(f64::min)
}

/// At most a thousand or so of the values, in order.
pub(super) fn sorted_sample(values: &[f64]) -> Vec<f64> {
    // An odd stride does not keep missing one of two sites that are run in turn.
    let mut sample = Vec::from_iter(values.iter().copied().step_by((values.len() / 512) | 1));
    sample.sort_unstable_by(f64::total_cmp);
    sample
}

/// The level of each class of runs, against that of the first run's. Only runs of the same site are
/// compared, so the offsets do not depend on where the answer is.
fn class_offsets(runs: &[Run], values: &[f64], class: &dyn Fn(usize) -> u32) -> BTreeMap<u32, f64> {
    let mut cells = BTreeMap::<(usize, u32), Vec<f64>>::new();
    let finished = (0..runs.len()).filter(|&run| !runs[run].is_cut_short);
    for run in finished.clone() {
        cells.entry((runs[run].site, class(run))).or_default().push(values[run]);
    }
    let differences = cells.values().flat_map(|it| it.windows(2).map(|it| (it[1] - it[0]).abs()));
    // The median difference of two normal readings is close to their standard deviation.
    let noise = median(&mut Vec::from_iter(differences)).unwrap_or(0.0);
    let cells = cells.into_iter().map(|((site, class), mut values)| Cell {
        site,
        class,
        runs: values.len() as f64,
        level: median(&mut values).expect("a cell has a run"),
    });
    let cells = Vec::from_iter(cells);
    let sites = Vec::from_iter(cells.chunk_by(|a, b| a.site == b.site).filter(|it| it.len() > 1));

    let mut offsets = BTreeMap::from_iter(finished.take(1).map(|run| (class(run), 0.0)));
    let reference = offsets.keys().next().copied();
    for _ in 0..ALIGNMENT_ROUNDS {
        // For each class, the weighted sum of its distances from the others, and the weight.
        let mut distances = BTreeMap::<u32, Vec<(f64, f64)>>::new();
        for site in &sites {
            let known = |cell: &Cell| {
                offsets.get(&cell.class).map(|it| (cell.runs, cell.runs * (cell.level - it)))
            };
            let (runs, sum) =
                site.iter().filter_map(known).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            for cell in site.iter().filter(|cell| Some(cell.class) != reference) {
                let (own_runs, own_sum) = known(cell).unwrap_or((0.0, 0.0));
                let others = runs - own_runs;
                if others > 0.0 {
                    let distance = cell.level - (sum - own_sum) / others;
                    let weight = cell.runs * others / (cell.runs + others);
                    distances.entry(cell.class).or_default().push((distance, weight));
                }
            }
        }
        for (class, mut distances) in distances {
            let weight: f64 = distances.iter().map(|it| it.1).sum();
            let offset = weighted_median(&mut distances, weight);
            let is_clear = offset.abs() > LEAST_OFFSET * noise / weight.sqrt();
            offsets.insert(class, if is_clear { offset } else { 0.0 });
        }
    }
    offsets
}

/// The runs of one class at one site.
struct Cell {
    site: usize,
    class: u32,
    runs: f64,
    level: f64,
}

fn weighted_median(pairs: &mut [(f64, f64)], total: f64) -> f64 {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut below = 0.0;
    let middle = pairs.iter().find(|(_, weight)| {
        below += weight;
        below >= total / 2.0
    });
    middle.map_or(0.0, |pair| pair.0)
}

fn bounds(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)))
}

pub(super) fn median(values: &mut [f64]) -> Option<f64> {
    let (len, place) = (values.len(), values.len().checked_sub(1)? / 2);
    let (_, &mut lower, above) = values.select_nth_unstable_by(place, f64::total_cmp);
    let upper = above.iter().copied().reduce(f64::min).filter(|_| len.is_multiple_of(2));
    Some(lower.midpoint(upper.unwrap_or(lower)))
}
