//! An open range before its first failure.
//!
//! The search looks only a little way past the last pass. Within that window each doubling of the
//! rank is taken to be as likely as any other, so with equal costs one worker doubles the rank.

use super::weights::Weights;
use super::{Order, Row, Skips};
use crate::candidates::Line;
use crate::certain::costs::Costs;
use crate::evidence::Evidence;
use crate::{CostUnit, Reading};

/// No probe's rank is more than this many times that of the first suspect.
const FACTOR: u64 = 4;
/// After a run of skips the window widens, since the answer may lie past a broken stretch. It
/// doubles for every so many skips, not counting as many at the start or two for each worker.
const PATIENCE: usize = 8;

/// What decides how far ahead to look.
pub(in crate::certain) struct Reach {
    workers: usize,
    widening: u64,
    spare_failures: Option<u32>,
}

impl Reach {
    pub fn new(evidence: &Evidence, workers: usize, spare_failures: Option<u32>) -> Reach {
        let workers = if spare_failures.is_some() { 1 } else { workers };
        let latest = evidence.observations().iter().rev();
        let skips = latest.take_while(|each| each.reading == Reading::Skip).count();
        let doublings = skips.saturating_sub(PATIENCE.max(2 * workers)) / PATIENCE;
        Reach { workers, widening: 1 << doublings.min(60), spare_failures }
    }

    /// The suspects from rank `first` on. Some probe must be left up to the limit.
    pub fn window<'a>(&self, costs: Costs<'a>, line: Line, first: u64, skips: &Skips) -> Row<'a> {
        let next = skips.gaps(first..line.len() + 1).first().map_or(first, |gap| gap.start);
        let base = if next < first.saturating_mul(FACTOR) { first } else { next };
        let base = base.saturating_mul(self.widening);
        // Even cuts of the window end at two doublings, or at one for a lone worker. Where costs
        // are known not to rise, each worker takes a doubling.
        let is_level = costs.unit == CostUnit::Given && costs.is_constant();
        let doublings = self.workers.min(if is_level { 60 } else { 2 }) as f64;
        let factor = libm::exp2(doublings * (1.0 + 1.0 / self.workers as f64));
        let last = ((base as f64 * factor) as u64 - 1).clamp(next + 1, 1 << 63);

        // With `k` failures to spare, steps of `rank^(1 - 1/k)` leave about as many probes for each.
        let step = |k: u32| libm::pow(next as f64, 1.0 - 1.0 / f64::from(k)) as u64;
        let safe = self.spare_failures.map_or(last, |spare| next + step(spare).max(1));
        let near = if is_level { last } else { base.saturating_mul(FACTOR) };
        let probes = first..last.min(near).min(safe).min(line.len() + 1);
        Row::with_weights(
            costs,
            Order::Line(line),
            first..=last,
            probes,
            skips,
            Weights::Logarithmic,
        )
    }
}
