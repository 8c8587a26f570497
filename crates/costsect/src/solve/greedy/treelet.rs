//! The best order in which to ask a few given probes, when the plans between them are fixed.
//!
//! This is the table method in doubles, on *runs* of those probes.
//! Rounding can only make it choose a little worse: what it chooses is costed exactly elsewhere.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};

use crate::problem::Span;
use crate::{Objective, Problem, Result};

const MOST_PROBES: usize = 31;
const EDGES: usize = MOST_PROBES + 1;
/// Runs of one length are solved this many at a time, so that the loops vectorise. Cells that lie
/// past the last probe fill up with values that nothing uses.
const LANES: usize = 8;
const PADDED: usize = EDGES + LANES;

/// A value for each run of probes, by its length and then by its start.
type ByRun = [[f64; PADDED]; EDGES];

pub(super) struct Treelet {
    /// What a run adds as the side before the next probe, with that probe's price.
    before: ByRun,
    /// What a run adds as the side after the previous probe, with that probe's price.
    after: ByRun,
    totals: ByRun,
    objective: Objective,
    pub steps: u64,
}

impl Treelet {
    pub const MOST_PROBES: usize = MOST_PROBES;

    pub fn new(objective: Objective) -> Treelet {
        let blank = [[0.0; PADDED]; EDGES];
        Treelet { before: blank, after: blank, totals: blank, objective, steps: 0 }
    }

    /// The best of `probes` to ask first, if whatever lies between them is free.
    pub fn best_probe(problem: &Problem, span: Span, probes: &[u64]) -> Result<u64> {
        let mut treelet = Treelet::new(problem.objective());
        treelet.solve(problem, span, probes, &[0.0; EDGES])?;
        Ok(probes[treelet.root(0, probes.len())])
    }

    /// `gaps` are the totals of the spans before, between and after `probes`, which lie in `span`.
    pub fn solve(
        &mut self,
        problem: &Problem,
        span: Span,
        probes: &[u64],
        gaps: &[f64],
    ) -> Result<()> {
        let edges = Edges::new(problem, span, probes)?;
        let count = probes.len();
        self.totals[0][..=count].copy_from_slice(&gaps[..=count]);
        dispatch!(Level::new(), _ => match self.objective {
            Objective::Worst => self.fill(&edges, count, higher_of, |price, _| price),
            Objective::Expected => self.fill(&edges, count, |a, b| a + b, |price, weight| price * weight),
        });
        self.steps += (count as u64).pow(3) / 6 + 1;
        Ok(())
    }

    pub fn total(&self, start: usize, end: usize) -> f64 {
        self.totals[end - start][start]
    }

    /// The place of the best of the probes `start..end`; of several, the one nearest the middle.
    pub fn root(&self, start: usize, end: usize) -> usize {
        let middle = start.midpoint(end);
        let is_best = |&probe: &usize| {
            let before = self.before[probe - start][start];
            let after = self.after[end - probe - 1][probe + 1];
            let total = match self.objective {
                Objective::Worst => higher_of(before, after),
                Objective::Expected => before + after,
            };
            total == self.total(start, end)
        };
        (middle..end).chain((start..middle).rev()).find(is_best).unwrap_or(middle)
    }

    /// `join` combines the two sides of a probe, and `paid` a price and the weight that pays it.
    #[inline(always)]
    fn fill(
        &mut self,
        edges: &Edges,
        count: usize,
        join: impl Fn(f64, f64) -> f64,
        paid: impl Fn(f64, f64) -> f64,
    ) {
        for len in 0..=count {
            for start in (0..=count - len).step_by(LANES) {
                let mut totals = match len {
                    0 => lanes(&self.totals[0], start),
                    _ => [f64::INFINITY; LANES],
                };
                for probes_before in 0..len {
                    let before = lanes(&self.before[probes_before], start);
                    let after =
                        lanes(&self.after[len - 1 - probes_before], start + probes_before + 1);
                    for lane in 0..LANES {
                        let total = join(before[lane], after[lane]);
                        totals[lane] = if total < totals[lane] { total } else { totals[lane] };
                    }
                }
                if len == 1 {
                    let is_open = &edges.is_open[start..][..LANES];
                    totals = from_fn(|lane| if is_open[lane] { totals[lane] } else { 0.0 });
                }
                let side = |prices: [f64; LANES], through: &[f64; PADDED]| -> [f64; LANES] {
                    let (from, to) = (lanes(&edges.to_gap, start), lanes(through, start + len));
                    from_fn(|lane| totals[lane] + paid(prices[lane], to[lane] - from[lane]))
                };
                let before = side(lanes(&edges.next_price, start + len), &edges.to_probe);
                let after = side(lanes(&edges.previous_price, start), &edges.through_gap);
                self.before[len][start..][..LANES].copy_from_slice(&before);
                self.after[len][start..][..LANES].copy_from_slice(&after);
                self.totals[len][start..][..LANES].copy_from_slice(&totals);
            }
        }
    }
}

#[inline(always)]
fn lanes(values: &[f64; PADDED], start: usize) -> [f64; LANES] {
    *values[start..].first_chunk().expect("the values are padded")
}

/// Unlike `f64::max`, this is one instruction.
#[inline(always)]
fn higher_of(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}

/// The prices and weights around each gap: the one before each probe, and the one after the last.
struct Edges {
    /// Whether the gap, the next probe and the next gap together need a probe.
    is_open: [bool; PADDED],
    /// What the probe after the gap costs going lower.
    next_price: [f64; PADDED],
    /// What the probe before the gap costs going higher.
    previous_price: [f64; PADDED],
    /// The weight from the start of the whole span to the start of the gap.
    to_gap: [f64; PADDED],
    /// The same, to the last candidate that pays for the next probe going lower.
    to_probe: [f64; PADDED],
    /// The same, to the last candidate of the gap.
    through_gap: [f64; PADDED],
}

impl Edges {
    #[inline(always)]
    fn new(problem: &Problem, span: Span, probes: &[u64]) -> Result<Edges> {
        let (feedback, blank) = (problem.feedback(), [0.0; PADDED]);
        let mut edges = Edges {
            is_open: [false; PADDED],
            next_price: blank,
            previous_price: blank,
            to_gap: blank,
            to_probe: blank,
            through_gap: blank,
        };
        let weigh = |from, to| problem.weights().sum(from..to).map(crate::cost::rough);
        let mut start = span.start;
        for (place, &end) in probes.iter().chain([&span.end]).enumerate() {
            let is_probe = end < span.end;
            if is_probe {
                let next_end = probes.get(place + 1).copied().unwrap_or(span.end);
                edges.is_open[place] = problem.is_open(Span { start, end: next_end });
                [edges.next_price[place], edges.previous_price[place + 1]] =
                    problem.rough_prices(end)?;
            }
            if problem.objective() == Objective::Expected {
                let before = edges.to_gap[place] + weigh(start, end)?;
                let own =
                    if is_probe || feedback.unprobed() > 0 { weigh(end, end + 1)? } else { 0.0 };
                edges.to_probe[place] = before + if feedback.pays_for_answer() { own } else { 0.0 };
                edges.through_gap[place] = before + feedback.unprobed() as f64 * own;
                edges.to_gap[place + 1] = before + own;
            }
            start = end + 1;
        }
        Ok(edges)
    }
}
