//! Two checks of the model by plain medians, which assume nothing of the noise.

use super::scale::{Scaled, median};
use crate::noisy::sample::{Run, Sample};

/// A reading strays if it is so many times the median distance from the level of its side,
const STRAY_DISTANCES: f64 = 5.0;
/// and at least this share of the step.
const STRAY_SHARE: f64 = 0.15;
/// A step stands out from the builds' luck if this share of pairs across it differ in its direction.
const ORDERED_PAIRS: f64 = 0.87;
/// With fewer sites than this on a side, all pairs must.
const FEW_SITES: usize = 4;

/// Whether the sites after `group` mostly lie above those before it, or mostly below.
///
/// Luck may have any shape, and among builds in two modes the model can take a slope for a step.
pub(in crate::noisy) fn stands_out(sample: &Sample, group: usize) -> bool {
    let mut by_site = vec![Vec::new(); sample.sites.len()];
    for (run, value) in sample.runs.iter().zip(Scaled::new(&sample.runs).values) {
        by_site[run.site].push(value);
    }
    let mut sides = [Vec::new(), Vec::new()];
    for (site, values) in by_site.iter_mut().enumerate() {
        sides[usize::from(sample.partition.is_after(site, group))].extend(median(values));
    }
    let [before, after] = &sides;
    let pairs = || before.iter().flat_map(|old| after.iter().map(move |new| (old, new)));
    let rises = pairs().filter(|(old, new)| old < new).count();
    let falls = pairs().filter(|(old, new)| old > new).count();
    let share = if before.len().min(after.len()) < FEW_SITES { 1.0 } else { ORDERED_PAIRS };
    rises.max(falls) as f64 >= share * (before.len() * after.len()) as f64
}

/// Whether all the readings of `site` stray the same way from the others on its side of `group`.
///
/// A search closes in on one step, so a step that lies beyond it shows only in the one reading of
/// an end, which the model takes for an outlier.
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
