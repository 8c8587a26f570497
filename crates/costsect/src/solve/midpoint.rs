//! Plain halving, which ignores the prices. It is what every plan is compared with.

use super::{Solution, on_demand};
use crate::problem::Span;
use crate::{Problem, Solver};

pub(super) fn solve(solver: &Solver) -> Solution {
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
