//! Putting measurements on a scale on which their noise is nearly the same everywhere.

use std::f64::consts::FRAC_PI_2;

use super::moments::{DRIFT, LEVEL, POSITION, VALUE, Variables, WARM_UP};
use crate::noisy::sample::Sample;

/// No value counts as further from the middle than this many times the spread, so that sums of
/// squares keep their precision.
const MAX_DISTANCE: f64 = 1e4;
/// The variance of rounding to whole numbers is 1/12. This leaves room for a value on the edge.
const ROUNDING: f64 = 0.15;

/// The readings of a sample as variables, in the same order.
pub(super) struct Scaled {
    pub rows: Vec<Variables>,
    /// The variance that is added because values are coarse. Without it, a few equal readings
    /// would make the next value look out of reach.
    pub rounding: f64,
}

impl Scaled {
    pub fn new(sample: &Sample) -> Scaled {
        let runs = &sample.runs;
        // Timings vary, drift and differ between hosts by factors, which logarithms make equal.
        let is_positive = runs.iter().all(|run| run.value > 0.0);
        let transform =
            |value: f64| if is_positive { log_ratio(value, runs[0].value) } else { value / 4.0 };
        let mut values: Vec<f64> = runs.iter().map(|run| transform(run.value)).collect();

        let mut order: Vec<usize> = (0..runs.len()).collect();
        order.sort_unstable_by(|&a, &b| {
            runs[a].host.cmp(&runs[b].host).then(values[a].total_cmp(&values[b]))
        });
        let mut resolution = f64::INFINITY;
        for host in order.chunk_by(|&a, &b| runs[a].host == runs[b].host) {
            let gaps = host.windows(2).map(|pair| values[pair[1]] - values[pair[0]]);
            resolution = gaps.filter(|&gap| gap > 0.0).fold(resolution, f64::min);
            let middle = values[host[host.len() / 2]];
            host.iter().for_each(|&run| values[run] -= middle);
        }
        let mut distances = Vec::from_iter(values.iter().map(|it| it.abs()).filter(|&it| it > 0.0));
        let spread = quantile(&mut distances, 0.7).unwrap_or(1.0);

        let positions = positions(sample);
        let row = |(index, value): (usize, &f64)| {
            let time = (2 * index + 1) as f64 / runs.len() as f64 - 1.0;
            let mut row = variables(time, runs[index].is_move);
            row[POSITION] = positions[runs[index].site];
            row[VALUE] = (value / spread).clamp(-MAX_DISTANCE, MAX_DISTANCE);
            row
        };
        let rounding = ROUNDING * (resolution / spread).min(1.0).powi(2);
        Scaled { rows: values.iter().enumerate().map(row).collect(), rounding }
    }

    /// The variables of the next reading, as far as they are known.
    pub fn next(&self) -> Variables {
        variables(1.0, self.rows.last().is_some_and(|last| last[WARM_UP] > 0.0))
    }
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

/// It keeps the difference between two large values that are close, as their logarithms would not.
fn log_ratio(value: f64, reference: f64) -> f64 {
    let rise = (value - reference) / reference;
    if rise.abs() < 0.5 { libm::log1p(rise) } else { libm::log(value) - libm::log(reference) }
}

/// `time` runs from -1 to 1 over the search so far.
fn variables(time: f64, is_move: bool) -> Variables {
    let mut variables = Variables::default();
    variables[LEVEL] = 1.0;
    variables[WARM_UP] = f64::from(is_move);
    variables[DRIFT] = time;
    let first = libm::cos(FRAC_PI_2 * (time + 1.0));
    let (mut longer, mut wave) = (1.0, first);
    for variable in &mut variables[DRIFT + 1..POSITION] {
        (longer, wave) = (wave, 2.0 * first * wave - longer);
        *variable = wave;
    }
    variables
}

pub(super) fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let place = (share * values.len() as f64) as usize;
    (place < values.len()).then(|| *values.select_nth_unstable_by(place, f64::total_cmp).1)
}
