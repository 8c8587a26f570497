//! A span cut into slices, each with one cheap probe that stands for it.

use rayon::prelude::*;

use crate::cost::rough;
use crate::problem::Span;
use crate::solve::ranking::Ranking;
use crate::{Objective, Problem, Result};

/// The span is cut evenly into this many slices, and those at its ends are halved over and over.
const EVEN_SLICES: u64 = 16;
/// A slice that holds more than this share of the weight is halved.
const HEAVIEST: f64 = 0.15;
/// Up to this many prices of a function are all read, rather than sampled.
const READ_IN_FULL: u64 = 8;
/// So many blocks are worth a thread.
const PARALLEL: usize = 1 << 14;

pub(super) struct Slice {
    pub span: Span,
    pub weight: f64,
    pub probe: u64,
    /// What the probe costs going lower, and going higher.
    pub prices: [f64; 2],
}

pub(super) struct Slicer {
    /// For listed prices: blocks of `stride` probes, by the rough price of their cheapest.
    ranking: Option<Ranking>,
    stride: u64,
}

impl Slicer {
    pub fn new(problem: &Problem, stride: u64) -> Result<Slicer> {
        // Monotone prices have no cheap probes to look for.
        if !problem.is_listable() || (stride > 1 && problem.trend().is_some()) {
            return Ok(Slicer { ranking: None, stride });
        }
        let whole = problem.whole();
        let rank = |block: usize| {
            let start = whole.start + block as u64 * stride;
            let (_, [lower, higher]) = cheapest_of(problem, start..whole.end.min(start + stride))?;
            // The bits of floats that are not negative sort as their values do.
            Ok(((lower + higher) as f32).to_bits())
        };
        let mut ranks = vec![0; whole.len().div_ceil(stride) as usize];
        let blocks = ranks.par_iter_mut().enumerate().with_min_len(PARALLEL);
        let failure = blocks.find_map_first(|(block, to)| rank(block).map(|it| *to = it).err());
        failure.map_or(Ok(()), Err)?;
        Ok(Slicer { ranking: Some(Ranking::new(0, ranks)), stride })
    }

    /// The slices of `span` in order. One of them starts at its middle, and those at its ends are
    /// halved until they have about `thinnest` probes.
    pub fn slices(&self, problem: &Problem, span: Span, thinnest: u64) -> Result<Vec<Slice>> {
        let weigh = |span: Span| match problem.objective() {
            Objective::Worst => Ok(span.len() as f64),
            Objective::Expected => problem.weights().rough_sum(span.probes()).map(rough),
        };
        let edges = edges(span, problem.middle(span), thinnest);
        let pieces = edges.windows(2).rev().map(|pair| Span { start: pair[0], end: pair[1] });
        let mut pieces: Vec<(Span, f64)> =
            pieces.map(|piece| Ok((piece, weigh(piece)?))).collect::<Result<_>>()?;
        let heaviest = HEAVIEST * pieces.iter().map(|(_, weight)| weight).sum::<f64>();

        let mut slices = Vec::with_capacity(pieces.len());
        while let Some((span, weight)) = pieces.pop() {
            // A sampled peak may prove far heavier than it first looked, hence the cap.
            if weight > heaviest && span.len() > 1 && slices.len() + pieces.len() < 256 {
                let middle = span.start.midpoint(span.end);
                for half in [Span { start: middle, ..span }, span.before(middle)] {
                    pieces.push((half, weigh(half)?));
                }
            } else {
                let (probe, prices) = self.cheapest(problem, span)?;
                slices.push(Slice { span, weight, probe, prices });
            }
        }
        if problem.objective() == Objective::Expected && !problem.weights().are_equal() {
            // The last candidate of a pass-fail search is never probed, but has its weight.
            let last = Span { start: span.end, end: span.end + problem.feedback().unprobed() };
            let prices = slices[slices.len() - 1].prices;
            let slice = Slice { span: last, weight: weigh(last)?, probe: last.start, prices };
            slices.extend(Some(slice).filter(|slice| slice.weight > 0.0));
        }
        Ok(slices)
    }

    fn cheapest(&self, problem: &Problem, span: Span) -> Result<(u64, [f64; 2])> {
        let (origin, stride) = (problem.whole().start, self.stride);
        match &self.ranking {
            Some(ranking) if stride == 1 || span.len() >= 2 * stride => {
                let (start, end) =
                    ((span.start - origin).div_ceil(stride), (span.end - origin) / stride);
                let block = origin + stride * ranking.first_in(Span { start, end });
                // The ranking knows nothing of the ends, which fill no whole block.
                let before = span.start..origin + stride * start;
                let after = origin + stride * end..span.end;
                cheapest_of(problem, before.chain(block..block + stride).chain(after))
            }
            // What is cached tends to be so at round numbers.
            None if span.len() > READ_IN_FULL => {
                cheapest_of(problem, [span.start, roundest(span, 10), roundest(span, 2)])
            }
            _ => cheapest_of(problem, span.probes()),
        }
    }
}

/// The first of the cheapest among some `probes`, with its prices.
#[inline]
fn cheapest_of(
    problem: &Problem,
    probes: impl IntoIterator<Item = u64>,
) -> Result<(u64, [f64; 2])> {
    let mut best = (0, [f64::INFINITY; 2]);
    for probe in probes {
        let prices = problem.rough_prices(probe)?;
        if prices[0] + prices[1] < best.1[0] + best.1[1] {
            best = (probe, prices);
        }
    }
    Ok(best)
}

fn edges(span: Span, middle: u64, thinnest: u64) -> Vec<u64> {
    let half = EVEN_SLICES / 2;
    let mut edges = Vec::with_capacity(32);
    for (from, to) in [(span.start, middle), (middle, span.end)] {
        edges.extend((0..=half).map(|place| from + (to - from) * place / half));
    }
    let mut width = span.len() / EVEN_SLICES / 2;
    while width >= thinnest.max(1) {
        edges.extend([span.start + width, span.end - width]);
        width /= 2;
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// A probe that is a multiple of the greatest power of `base` that the span is long enough for.
fn roundest(span: Span, base: u64) -> u64 {
    span.start.next_multiple_of(base.pow(span.len().ilog(base)))
}
