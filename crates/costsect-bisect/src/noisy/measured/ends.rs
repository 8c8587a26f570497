//! Noticing an end that has a level of its own.
//!
//! A search closes in on one step, so a step that lies beyond it shows only in the one reading of
//! an end, which the model takes for an outlier. This compares plain medians instead.

use super::scale::median;
use crate::noisy::sample::{Run, Sample};

/// A reading strays if it is so many times the median distance from the level of its side,
const STRAY_DISTANCES: f64 = 5.0;
/// and at least this share of the step.
const STRAY_SHARE: f64 = 0.15;

/// Whether all the readings of `site` stray the same way from the others on its side of `group`.
pub(in crate::noisy) fn has_own_level(sample: &Sample, site: usize, group: usize) -> bool {
    let side = |run: &Run| usize::from(sample.partition.is_after(run.site, group));
    let direction = |own: &Run| {
        let others = || {
            sample
                .runs
                .iter()
                .filter(|run| run.worker == own.worker && run.site != site && !run.is_cut_short)
        };
        // Halved, so that no difference overflows.
        let mut sides = [Vec::new(), Vec::new()];
        others().for_each(|run| sides[side(run)].push(run.value / 2.0));
        let levels = [median(&mut sides[0])?, median(&mut sides[1])?];
        let offset = |run: &Run| run.value / 2.0 - levels[side(run)];
        let typical = median(&mut Vec::from_iter(others().map(|run| offset(run).abs())))?;
        let least = (STRAY_DISTANCES * typical).max(STRAY_SHARE * (levels[1] - levels[0]).abs());
        (offset(own).abs() > least).then(|| offset(own) > 0.0)
    };
    let mut directions =
        sample.runs.iter().filter(|run| run.site == site && !run.is_cut_short).map(direction);
    let first = directions.next().flatten();
    first.is_some() && directions.all(|direction| direction == first)
}
