//! The row in blocks, each with the least that is known of its prices and weights.

use super::bits::{Mass, Run, is_weighted};
use crate::cost::rough;
use crate::problem::Span;
use crate::settings::Settings;
use crate::{Problem, Result};

/// The effort for each block of a list. With enough, each probe is a block.
const BLOCK: u64 = 3800;
const FEWEST_BLOCKS: u64 = 4096;
/// A block is cut wherever its price changes, unless that is more often than this.
const MOST_CHANGES: usize = 4;

pub(super) struct Block {
    /// The least price going lower, and going higher.
    pub prices: [u128; 2],
    pub run: Run,
    pub most_weight: f64,
}

pub(super) struct Blocks<'a> {
    problem: &'a Problem,
    /// Whether each list of prices is known from the ends of a block.
    are_monotone: [bool; 2],
    /// Where lists are read, the length of a block.
    stride: Option<u64>,
}

impl<'a> Blocks<'a> {
    /// Gives nothing if a function would have to be sampled.
    pub fn new(problem: &'a Problem, settings: &Settings) -> Option<Blocks<'a>> {
        let whole = problem.whole();
        let are_monotone =
            [problem.lower_prices(), problem.higher_prices()].map(|of| of.trend(whole).is_some());
        let (is_smooth, is_weighted) = (are_monotone == [true; 2], is_weighted(problem));
        if problem.is_listable() && (is_weighted || !is_smooth) {
            let stride = whole.len().div_ceil(FEWEST_BLOCKS.max(settings.effort / BLOCK)).max(1);
            // A price that has to be worked out is not read at every probe.
            let is_unlisted = is_smooth && whole.len() > Problem::MAX_LISTED / 16;
            let stride = if is_unlisted { stride.max(whole.len() >> 16) } else { stride };
            return Some(Blocks { problem, are_monotone, stride: Some(stride) });
        }
        let is_known = is_smooth && (!is_weighted || problem.weights().is_monotone());
        is_known.then_some(Blocks { problem, are_monotone, stride: None })
    }

    pub fn for_each(&self, mut visit: impl FnMut(&Block)) -> Result<()> {
        let whole = self.problem.whole();
        let mut take = |span| self.block(span).map(|block| visit(&block));
        let Some(stride) = self.stride else { return whole.slices().try_for_each(take) };
        for start in whole.probes().step_by(stride as usize) {
            let mut rest = Span { start, end: whole.end.min(start + stride) };
            // One cached probe would set the price of its whole block, so it gets its own.
            let changes = self.problem.lower_prices().changes(rest);
            if stride > 1 && changes.clone().nth(MOST_CHANGES).is_none() {
                for change in changes {
                    take(rest.before(change))?;
                    rest.start = change;
                }
            }
            take(rest)?;
        }
        Ok(())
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

    #[inline]
    fn block(&self, span: Span) -> Result<Block> {
        let problem = self.problem;
        let lower = problem.lower_prices().least(span, self.are_monotone[0])?;
        let higher = if problem.depends_on_outcome() {
            problem.higher_prices().least(span, self.are_monotone[1])?
        } else {
            lower
        };
        let (prices, count) = ([lower, higher], span.len() as f64);
        let run = Run { probes: span.len(), ..Run::default() };
        if !is_weighted(problem) {
            return Ok(Block { prices, run, most_weight: count });
        }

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
        let run = Run { own: Mass::new(least, heaviest), next, gaps, most_weight: most, ..run };
        Ok(Block { prices, run, most_weight: most })
    }
}
