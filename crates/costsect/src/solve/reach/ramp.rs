//! Higher-lower under prices that rise linearly. Steps 1 to 5 of `docs/internals/proofs.md`.
//!
//! Rather than ask what a range costs, ask how far a budget reaches from the range's right end.

use std::cell::Cell;

use super::savings::{best_saving, longest_saving, saving};
use crate::problem::Span;
use crate::solve::threshold::least_passing;

/// Probing `x` costs `base + slope * x`, with a slope above zero.
pub(super) struct Ramp {
    base: u128,
    slope: u128,
    /// The ranges whose reach or cost was worked out.
    steps: Cell<u64>,
}

impl Ramp {
    pub fn new(base: u128, slope: u128) -> Ramp {
        Ramp { base, slope, steps: Cell::new(0) }
    }

    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    pub fn price(&self, probe: u64) -> u128 {
        self.base + self.slope * u128::from(probe)
    }

    /// The least budget that wins `span`.
    pub fn cost(&self, span: Span) -> u128 {
        self.narrow_cost(span).unwrap_or_else(|| {
            least_passing(0, self.halving_cost(span), |budget| self.affords(span, budget))
        })
    }

    pub fn affords(&self, span: Span, budget: u128) -> bool {
        self.reach(span, budget) == span.start
    }

    /// Step 1: the least start within `span` from which `budget` wins up to its end.
    fn reach(&self, mut span: Span, mut budget: u128) -> u64 {
        loop {
            self.steps.update(|steps| steps + 1);
            if span.len() < 2 || self.halving_cost(span) <= budget {
                return span.start;
            }
            if let Some(start) = self.narrow_reach(span, budget) {
                return start;
            }
            let Some(root) = self.root(span, budget) else { return span.end - 1 };
            (span, budget) = (span.before(root), budget - self.price(root));
        }
    }

    /// Steps 1 and 3: the probe that lets `budget` reach furthest.
    pub fn root(&self, span: Span, budget: u128) -> Option<u64> {
        self.first_fit(Span { start: self.safe_start(span, budget), ..span }, span.end, budget)
    }

    /// Step 2: the first probe of `span` below `limit` whose right side fits the budget.
    pub fn first_fit(&self, span: Span, limit: u64, budget: u128) -> Option<u64> {
        let mut probe = span.start;
        while probe < limit {
            let rest = budget.checked_sub(self.price(probe))?;
            if let Some(root) = self.narrow_fit(Span { start: probe, ..span }, budget) {
                return (root < limit).then_some(root);
            }
            match self.reach(span.after(probe), rest) - 1 {
                same if same == probe => return Some(probe),
                later => probe = later,
            }
        }
        None
    }

    /// Step 3: a probe whose left side is so cheap that no earlier root need be tried.
    fn safe_start(&self, span: Span, budget: u128) -> u64 {
        let Some(slack) = budget.checked_sub(2 * self.price(span.end - 2)) else {
            return span.start;
        };
        // Halving what lies before `s - 1` pays no more than the price of `s - 3` at each level.
        let affordable_price = slack / u128::from(span.len().ilog2());
        let Some(rise) = affordable_price.checked_sub(self.base) else { return span.start };
        (rise / self.slope + 3).clamp(span.start.into(), (span.end - 2).into()) as u64
    }

    /// Step 4: whether prices differ so little that the fewest probes are the cheapest.
    fn is_narrow(&self, length: u64, top: u128) -> bool {
        u128::from(length.ilog2() + 1) * (u128::from(length - 1) * self.slope) <= top
    }

    /// Step 4: the cost in closed form, if the span is narrow.
    fn narrow_cost(&self, span: Span) -> Option<u128> {
        self.steps.update(|steps| steps + 1);
        if span.len() < 2 {
            return Some(0);
        }
        let top = self.price(span.end - 1);
        self.is_narrow(span.len(), top)
            .then(|| u128::from(span.len().ilog2()) * top - self.slope * saving(span.len()))
    }

    /// Step 5: the reach, if it ends within the narrow part of `span`.
    fn narrow_reach(&self, span: Span, budget: u128) -> Option<u64> {
        let top = self.price(span.end - 1);
        let unsaved = |depth: u32| (u128::from(depth) * top).saturating_sub(budget);
        let affordable = |&depth: &u32| {
            self.is_narrow(1 << depth, top) && unsaved(depth) <= self.slope * best_saving(depth, 0)
        };
        let depth = (1..=deepest(span.len(), budget, top)).rev().find(affordable).unwrap_or(0);
        if !self.is_narrow(((1 << depth) + 1).min(span.len()), top) {
            return None;
        }
        let length = longest_saving(depth, 0, self.in_slopes(unsaved(depth))).min(span.len());
        // The closed form vouches for the length only if it also covers the next, which fails.
        self.is_narrow((length + 1).min(span.len()), top).then(|| span.end - length)
    }

    /// Step 5: the first probe of `span` whose right side fits, if all their right sides are narrow
    /// and no earlier probe would fit as well.
    fn narrow_fit(&self, span: Span, budget: u128) -> Option<u64> {
        let (longest, top) = (span.len() - 1, self.price(span.end - 1));
        if longest == 0 || !self.is_narrow(longest, top) {
            return None;
        }
        self.steps.update(|steps| steps + 1);
        // The probe itself saves a slope for each candidate on its right, which is a weight of 1.
        let unsaved = |depth: u32| (u128::from(depth + 1) * top).saturating_sub(budget);
        let affordable = |&depth: &u32| unsaved(depth) <= self.slope * best_saving(depth, 1);
        let depth = (0..=deepest(longest, budget, top)).rev().find(affordable)?;
        let length = longest_saving(depth, 1, self.in_slopes(unsaved(depth)));
        (length <= longest).then(|| span.end - 1 - length)
    }

    /// How many slopes make up `money`. Dividing is slow, and the game does not need it.
    fn in_slopes(&self, money: u128) -> u128 {
        if self.slope == 1 { money } else { money.div_ceil(self.slope) }
    }

    fn halving_cost(&self, span: Span) -> u128 {
        u128::from(span.len().ilog2()) * self.price(span.end - 2)
    }
}

/// No narrow range within `length` that `budget` affords is deeper, as all its savings together
/// come to less than the `top` price.
fn deepest(length: u64, budget: u128, top: u128) -> u32 {
    (budget / top.max(1) + 1).min(length.ilog2().into()) as u32
}
