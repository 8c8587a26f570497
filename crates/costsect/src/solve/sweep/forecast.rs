//! How long a sweep will take, judged from sweeps of a few short stretches of the row.
//!
//! Uneven prices give each probe a handful of widest spans, however long the row. Smooth ones give
//! it hundreds, and more as the row grows. So each stretch is swept at two lengths.

use super::run::Sweep;
use crate::problem::Span;
use crate::solve::demand::Demand;
use crate::solve::listed::Width;
use crate::{Problem, Result};

/// The operations that a step takes, on two cores.
pub(super) const STEP: u64 = 16;
/// The longer of the two lengths.
const STRETCH: u64 = 1024;

/// What even the easiest prices take.
pub(in crate::solve) fn least_operations(problem: &Problem) -> u64 {
    12 * STEP * problem.whole().len()
}

pub(in crate::solve) fn demand(problem: &Problem) -> Result<Demand> {
    let probes = problem.whole().len();
    let stretch = STRETCH.min(probes / 4);
    let [steps, spans] = if stretch < 64 {
        [probes * probes; 2]
    } else {
        let (short, long) = (per_probe(problem, stretch / 4)?, per_probe(problem, stretch)?);
        let quadruplings = libm::log2(probes as f64 / stretch as f64) / 2.0;
        [0, 1].map(|of| (probes as f64 * extrapolate(short[of], long[of], quadruplings)) as u64)
    };
    let bytes = memory(Width::of(problem) as u64, probes, spans);
    Ok(Demand { operations: steps.saturating_mul(STEP), bytes })
}

/// The bytes that a sweep holds, with its logs and their indexes.
pub(super) fn memory(lane: u64, probes: u64, spans: u64) -> u64 {
    (probes * (48 + 4 * lane)).saturating_add(spans.saturating_mul(14 + 3 * lane))
}

/// The steps taken and the spans kept for each probe, in stretches of this length.
fn per_probe(problem: &Problem, len: u64) -> Result<[f64; 2]> {
    const PLACES: [u64; 4] = [1, 3, 5, 7];
    let (whole, spare) = (problem.whole(), problem.feedback().spare_probes() as u32);
    let mut counts = [0, 0];
    for eighths in PLACES {
        let start = whole.start + (whole.len() - len) * eighths / 8;
        // Twelve probes at the highest price still fit.
        let stretch = Span { start, end: start + len };
        let prices = problem.lower_prices().collect(stretch, |price| price as i128)?;
        let mut sweep = Sweep::from_nothing(&prices, spare);
        // A stretch that runs past this is no case for the sweep, however it goes on.
        sweep.run(len as u32, len * len / 4);
        counts = [counts[0] + sweep.steps, counts[1] + sweep.log.len() as u64];
    }
    Ok(counts.map(|count| count as f64 / (PLACES.len() as u64 * len) as f64))
}

fn extrapolate(short: f64, long: f64, quadruplings: f64) -> f64 {
    match (long / short).max(1.0) {
        // This much is the growth of a logarithm, which does not compound.
        growth @ ..2.2 => long + (long - long / growth) * quadruplings,
        growth => long * libm::pow(growth, quadruplings),
    }
}
