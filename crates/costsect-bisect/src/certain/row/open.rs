//! An open range before its first failure.
//!
//! The search looks only a little way past the last pass. Within that window each doubling of the
//! rank is taken to be as likely as any other, so with equal costs one worker doubles the rank.

use super::weights::Weights;
use super::{Order, Row, Skips};
use crate::CostUnit;
use crate::candidates::Line;
use crate::certain::costs::Costs;

/// No probe's rank is more than this many times that of the first suspect.
const REACH: u64 = 4;
/// After every so many skips the window doubles, since the answer may lie beyond a broken stretch.
const PATIENCE: usize = 8;

/// The suspects from rank `first` on, as so many `workers` should see them. Some probe must be
/// left up to the limit.
pub(in crate::certain) fn window<'a>(
    costs: Costs<'a>,
    line: Line,
    first: u64,
    skips: &Skips,
    workers: usize,
    max_failures: Option<u32>,
) -> Row<'a> {
    let next = skips.gaps(first..line.len() + 1).first().map_or(first, |gap| gap.start);
    let omens = skips.omens.iter().filter(|&&omen| omen >= first).count();
    let widening = libm::exp2((omens / PATIENCE) as f64);
    // The even cuts of the window end at twice the rank for one worker, and for more at its reach.
    // Where costs are known not to rise, each worker takes a doubling.
    let is_level = costs.unit == CostUnit::Given && costs.is_constant();
    let doublings = if is_level { workers.min(60) } else { workers.min(2) } as f64;
    let base = if first.saturating_mul(REACH) > next { first } else { next };
    let times = |factor: f64| ((base as f64 * widening * factor) as u64).min(1 << 63);
    let end = times(libm::exp2(doublings * (1.0 + 1.0 / workers as f64))).max(next + 2);

    let reach = if is_level { end } else { base.saturating_mul(REACH * widening.min(1e9) as u64) };
    // With `k` failures to spare, steps of `rank^(1 - 1/k)` leave about as many probes for each.
    let step = |k: u32| libm::pow(next as f64, 1.0 - 1.0 / f64::from(k)) as u64;
    let safe = max_failures.map_or(u64::MAX, |failures| next + step(failures).max(1));
    let probes = first..(end - 1).min(reach).min(safe).min(line.len() + 1);
    Row::with_weights(
        costs,
        Order::Line(line),
        first..=end - 1,
        probes,
        skips,
        Weights::Logarithmic,
    )
}
