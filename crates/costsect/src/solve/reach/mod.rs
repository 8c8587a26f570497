//! The worst case for linear prices, exact at any size and with no table.
//!
//! `ramp` solves higher-lower under rising prices. This file turns every other variant into that
//! one, which is step 6 of `docs/internals/proofs.md`. The answers are proven there; the running time is
//! only measured. A step is one range whose reach is worked out.

mod ramp;
mod savings;
mod sequence;

pub(crate) use sequence::Sequence;

use self::ramp::Ramp;
use super::Solution;
use crate::problem::Span;
use crate::strategy::Strategy;
use crate::{Cost, Feedback, Problem, Result};

/// The slope of the prices, if they are linear.
pub(super) fn slope(problem: &Problem) -> Option<i128> {
    problem.lower_prices().slope(problem.whole())
}

pub(super) fn solve(problem: &Problem) -> Solution {
    let (whole, slope) = (problem.whole(), slope(problem).expect("the prices are linear"));
    let cheapest = problem.lower_prices().at_ends(whole)[usize::from(slope < 0)];
    let stretch = if problem.feedback() == Feedback::HigherLower { 1 } else { 2 };
    let mut reach = Reach { whole, cheapest, slope, stretch, whole_cost: None };
    let ramp = reach.ramp();
    if problem.is_open(whole) {
        reach.whole_cost = Some(reach.stretched_cost(&ramp, whole));
    }
    Solution::new(reach, ramp.steps())
}

struct Reach {
    whole: Span,
    cheapest: u128,
    slope: i128,
    /// Where a lone probe must be paid for, each probe stands for two of the ramp, at twice the price.
    stretch: u64,
    whole_cost: Option<u128>,
}

impl Reach {
    fn ramp(&self) -> Ramp {
        Ramp::new(self.cheapest * u128::from(self.stretch), self.slope.unsigned_abs())
    }

    /// Where the edge just before a probe lies on the ramp. Falling prices are read backwards.
    fn edge(&self, probe: u64) -> u64 {
        self.stretch
            * if self.slope < 0 { self.whole.end - probe } else { probe - self.whole.start }
    }

    fn on_ramp(&self, span: Span) -> Span {
        let (one, other) = (self.edge(span.start), self.edge(span.end));
        Span { start: one.min(other), end: one.max(other) }
    }

    fn off_ramp(&self, root: u64) -> u64 {
        let steps = root / self.stretch;
        if self.slope < 0 { self.whole.end - 1 - steps } else { self.whole.start + steps }
    }

    fn stretched_cost(&self, ramp: &Ramp, span: Span) -> u128 {
        self.whole_cost
            .filter(|_| span == self.whole)
            .unwrap_or_else(|| ramp.cost(self.on_ramp(span)))
    }
}

impl Strategy for Reach {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        let middle = problem.middle(span);
        if self.slope == 0 {
            return Ok(middle);
        }
        let ramp = self.ramp();
        let roots =
            Roots { budget: self.stretched_cost(&ramp, span), span: self.on_ramp(span), ramp };
        let edge = self.edge(middle);
        let (after, before) = (|| roots.first(edge, roots.span.end), || roots.last_before(edge));
        let root = if self.slope < 0 { before().or_else(after) } else { after().or_else(before) };
        Ok(self.off_ramp(root.expect("some probe attains the best cost")))
    }

    fn cost(&self, _: &Problem, span: Span) -> Result<Cost> {
        Ok(Cost::from(self.stretched_cost(&self.ramp(), span) / u128::from(self.stretch)))
    }
}

/// The probes that win a span within its budget.
struct Roots {
    ramp: Ramp,
    span: Span,
    budget: u128,
}

impl Roots {
    /// If the first probe whose right side fits cannot afford its left side, no later one can.
    fn first(&self, from: u64, limit: u64) -> Option<u64> {
        let root = self.ramp.first_fit(Span { start: from, ..self.span }, limit, self.budget)?;
        self.ramp
            .affords(self.span.before(root), self.budget - self.ramp.price(root))
            .then_some(root)
    }

    fn last_before(&self, mut limit: u64) -> Option<u64> {
        let mut last = self.first(self.span.start, limit)?;
        while last + 1 < limit {
            let from = last.midpoint(limit);
            match self.first(from, limit) {
                Some(root) => last = root,
                None => limit = from,
            }
        }
        Some(last)
    }
}
