//! The best order in which to ask a few given probes, when the plans between them are fixed.
//!
//! This is the table method in doubles. Rounding can only make it choose a little worse: the cost
//! of what it chooses is worked out elsewhere, exactly.

use crate::problem::Span;
use crate::{Objective, Problem, Result};

const MOST_PROBES: usize = 31;
const EDGES: usize = MOST_PROBES + 1;

pub(super) struct Treelet {
    /// For probes `start..end`, by `[start][probe]`: what the probe and the side before it add.
    before: [[f64; EDGES]; EDGES],
    /// By `[end][probe]`: what the probe and the side after it add.
    after: [[f64; EDGES]; EDGES],
    totals: [[f64; EDGES]; EDGES],
    objective: Objective,
    pub steps: u64,
}

impl Treelet {
    pub const MOST_PROBES: usize = MOST_PROBES;

    pub fn new(objective: Objective) -> Treelet {
        let blank = [[0.0; EDGES]; EDGES];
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
        for end in 0..=probes.len() {
            for start in (0..=end).rev() {
                let total = match () {
                    () if start == end => gaps[start],
                    () if !problem.is_open(edges.span(start, end)) => 0.0,
                    () => self.least(start, end),
                };
                self.totals[start][end] = total;
                if end < probes.len() {
                    self.before[start][end] = total + edges.paid_going_lower(start, end);
                }
                if start > 0 {
                    self.after[end][start - 1] = total + edges.paid_going_higher(start - 1, end);
                }
            }
        }
        self.steps += (probes.len() as u64).pow(3) / 6 + 1;
        Ok(())
    }

    pub fn total(&self, start: usize, end: usize) -> f64 {
        self.totals[start][end]
    }

    /// The place of the best of the probes `start..end`; of several, the one nearest the middle.
    pub fn root(&self, start: usize, end: usize) -> usize {
        let middle = start.midpoint(end);
        let is_best = |&probe: &usize| {
            self.join(self.before[start][probe], self.after[end][probe]) == self.totals[start][end]
        };
        (middle..end).chain((start..middle).rev()).find(is_best).unwrap_or(middle)
    }

    #[inline(always)]
    fn least(&self, start: usize, end: usize) -> f64 {
        let sides = self.before[start][start..end].iter().zip(&self.after[end][start..end]);
        let totals = sides.map(|(&before, &after)| self.join(before, after));
        totals.fold(f64::INFINITY, |least, total| if total < least { total } else { least })
    }

    #[inline(always)]
    fn join(&self, before: f64, after: f64) -> f64 {
        match self.objective {
            Objective::Worst if before > after => before,
            Objective::Worst => after,
            Objective::Expected => before + after,
        }
    }
}

/// The positions, prices and weights around each probe of a treelet.
struct Edges {
    objective: Objective,
    /// The gap before each probe, and the one after the last.
    gaps: [Span; EDGES],
    prices: [[f64; 2]; EDGES],
    /// The weight from the start of the whole span to the start of each gap.
    to_gap: [f64; EDGES + 1],
    /// The same, to the last candidate that pays for each probe going lower.
    to_probe: [f64; EDGES],
    /// The same, to the last candidate of each gap.
    through_gap: [f64; EDGES],
}

impl Edges {
    fn new(problem: &Problem, span: Span, probes: &[u64]) -> Result<Edges> {
        let (feedback, blank) = (problem.feedback(), [0.0; EDGES]);
        let mut edges = Edges {
            objective: problem.objective(),
            gaps: [span; EDGES],
            prices: [[0.0; 2]; EDGES],
            to_gap: [0.0; EDGES + 1],
            to_probe: blank,
            through_gap: blank,
        };
        let weigh = |from, to| problem.weights().sum(from..to).map(crate::cost::rough);
        let mut start = span.start;
        for (place, &end) in probes.iter().chain([&span.end]).enumerate() {
            edges.gaps[place] = Span { start, end };
            let is_probe = end < span.end;
            if is_probe {
                edges.prices[place] = problem.rough_prices(end)?;
            }
            if edges.objective == Objective::Expected {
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

    fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.gaps[start].start, end: self.gaps[end].end }
    }

    fn paid_going_lower(&self, start: usize, probe: usize) -> f64 {
        self.weigh(self.prices[probe][0], self.to_probe[probe] - self.to_gap[start])
    }

    fn paid_going_higher(&self, probe: usize, end: usize) -> f64 {
        self.weigh(self.prices[probe][1], self.through_gap[end] - self.to_gap[probe + 1])
    }

    fn weigh(&self, price: f64, weight: f64) -> f64 {
        if self.objective == Objective::Expected { price * weight } else { price }
    }
}
