//! The row in blocks, each with the least that is known of its prices and weights.

use super::bits::{Mass, WeightedRun, is_weighted};
use crate::cost::rough;
use crate::problem::Span;
use crate::settings::Settings;
use crate::{Problem, Result};

/// The effort for each block, where listed weights meet monotone prices.
const BLOCK: u64 = 3800;
const FEWEST_BLOCKS: u64 = 4096;

/// Prices are monotone within each block, so their least is at one of its ends.
pub(super) struct Blocks<'a> {
    problem: &'a Problem,
    /// Where lists are read, the length of a block.
    stride: Option<u64>,
}

impl<'a> Blocks<'a> {
    /// Gives nothing if a function would have to be sampled.
    pub fn new(problem: &'a Problem, settings: &Settings) -> Option<Blocks<'a>> {
        let whole = problem.whole();
        let is_monotone = problem.both_prices().iter().all(|prices| prices.trend(whole).is_some());
        let stride = match (problem.is_listable(), is_monotone, is_weighted(problem)) {
            // One cheap probe would set the price of its whole block, so each is a block.
            (true, false, _) => Some(1),
            (true, true, true) => {
                let blocks = FEWEST_BLOCKS.max(settings.effort / BLOCK);
                // A price that has to be worked out is not read at every probe.
                let is_unlisted = whole.len() > Problem::MAX_LISTED / 16;
                Some(
                    whole
                        .len()
                        .div_ceil(if is_unlisted { blocks.min(1 << 16) } else { blocks })
                        .max(1),
                )
            }
            (_, true, false) => None,
            (false, true, true) if problem.weights().is_monotone() => None,
            (false, ..) => return None,
        };
        Some(Blocks { problem, stride })
    }

    /// Visits each block in order, with its least prices going lower and going higher.
    pub fn for_each(&self, mut visit: impl FnMut(Span, [u128; 2]) -> Result<()>) -> Result<()> {
        let (problem, whole) = (self.problem, self.problem.whole());
        let mut take = |span| {
            let lower = problem.lower_prices().least_at_ends(span)?;
            let higher =
                problem.depends_on_outcome().then(|| problem.higher_prices().least_at_ends(span));
            visit(span, [lower, higher.unwrap_or(Ok(lower))?])
        };
        let Some(stride) = self.stride else { return whole.slices().try_for_each(take) };
        let mut starts = whole.probes().step_by(stride as usize);
        starts.try_for_each(|start| take(Span { start, end: whole.end.min(start + stride) }))
    }

    /// The weight of the last candidate, if it is never probed.
    pub fn last_weight(&self) -> Result<f64> {
        Ok(self.problem.feedback().unprobed() as f64 * self.weight(self.problem.whole().end)?)
    }

    fn weight(&self, candidate: u64) -> Result<f64> {
        if !is_weighted(self.problem) {
            return Ok(1.0);
        }
        let candidate = candidate.min(*self.problem.candidates().end());
        self.problem.weights().rough_sum(candidate..candidate + 1).map(rough)
    }

    pub fn weighted_run(&self, span: Span) -> Result<WeightedRun> {
        let (problem, count) = (self.problem, span.len() as f64);
        // Weights that are not listed are monotone, so their ends tell the rest.
        let step = if self.stride.is_some() { 1 } else { (span.len() - 1).max(1) };
        let (mut lightest, mut heaviest, mut sum) = (f64::INFINITY, 0.0f64, 0.0);
        for candidate in span.probes().step_by(step as usize) {
            let weight = self.weight(candidate)?;
            (lightest, heaviest, sum) = (lightest.min(weight), heaviest.max(weight), sum + weight);
        }
        let [least, most] = if step == 1 { [sum; 2] } else { [lightest * count, heaviest * count] };
        let next = self.weight(span.end)?;
        let gap = lightest.min(next);
        // Each feedback needs only one of these two, and each takes a logarithm.
        let [next, gaps] = match problem.feedback().unprobed() {
            0 => [Mass::default(), Mass::new(gap * count, gap)],
            _ => [Mass::new(next, next), Mass::default()],
        };
        let own = Mass::new(least, heaviest);
        Ok(WeightedRun { probes: span.len(), own, next, gaps, most_weight: most })
    }
}
