//! Plain halving, which ignores the prices. It is what every plan is compared with.
//!
//! Under a cap on failures, it stays as near to the middle as the fewest probes allow.

use super::flat::Flat;
use super::{Solution, on_demand};
use crate::plan::Strategy;
use crate::problem::Span;
use crate::{Objective, Problem, Solver};

pub(super) fn solve(problem: &Problem, solver: &Solver) -> Solution {
    if problem.max_failures().is_some() {
        let fewest = Flat::new(problem, [1, 1], Objective::Worst);
        return on_demand::solve(solver, 100, move |problem, span| fewest.probe(problem, span));
    }
    on_demand::solve(solver, 100, |problem, span| Ok(problem.middle(span)))
}

/// Each span that halving probes in, with its probe, parents first.
pub(super) fn nodes(problem: &Problem) -> impl Iterator<Item = (Span, u64)> {
    let mut pending = vec![problem.whole()];
    std::iter::from_fn(move || {
        let span = std::iter::from_fn(|| pending.pop()).find(|&span| problem.is_open(span))?;
        let middle = problem.middle(span);
        pending.extend([span.before(middle), span.after(middle)]);
        Some((span, middle))
    })
}
