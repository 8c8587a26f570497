//! A plan read off a table of every span's best total.

use super::{Lane, Row};
use crate::problem::Span;
use crate::strategy::Strategy;
use crate::{Cost, Problem, Result};

/// The best total of every span of a row.
pub(crate) trait Totals<T>: Send + Sync {
    fn total(&self, start: usize, end: usize) -> T;
}

pub(crate) struct Tabled<T, S> {
    pub row: Row<T>,
    pub totals: S,
}

impl<T: Lane, S: Totals<T>> Strategy for Tabled<T, S> {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        Ok(best_probe(&self.row, &self.totals, &self.totals, problem, span))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        cost(&self.totals, problem, span)
    }
}

/// The preferred probe among those that attain a span's total. The sides before probes have their
/// totals in `befores`.
pub(crate) fn best_probe<T: Lane, S: Totals<T>>(
    row: &Row<T>,
    befores: &S,
    totals: &S,
    problem: &Problem,
    span: Span,
) -> u64 {
    let origin = problem.whole().start;
    let (start, end) = (span.indices(origin).start, span.indices(origin).end);
    let best = totals.total(start, end);
    let is_best = |&probe: &u64| {
        let probe = (probe - origin) as usize;
        let (before, after) = (befores.total(start, probe), totals.total(probe + 1, end));
        row.total(start, probe, end, before, after) == best
    };
    problem.by_preference(span).find(is_best).expect("some probe attains the best total")
}

pub(crate) fn cost<T: Lane>(
    totals: &impl Totals<T>,
    problem: &Problem,
    span: Span,
) -> Result<Cost> {
    let indices = span.indices(problem.whole().start);
    problem.cost_of(totals.total(indices.start, indices.end).widen(), span)
}

/// One cell for each `start <= end`. Spans with the same end lie side by side, in a *column*.
pub(crate) struct Triangle<T>(Vec<T>);

impl<T: Clone> Triangle<T> {
    pub fn new(probes: usize, blank: T) -> Triangle<T> {
        Triangle(vec![blank; column_offset(probes + 1)])
    }

    pub fn set(&mut self, start: usize, end: usize, value: T) {
        self.0[column_offset(end) + start] = value;
    }

    /// The columns before `end`, to read, and the column of `end`, to fill.
    pub fn split_at_column(&mut self, end: usize) -> (Columns<'_, T>, &mut [T]) {
        let (earlier, rest) = self.0.split_at_mut(column_offset(end));
        (Columns(earlier), &mut rest[..=end])
    }
}

impl<T: Lane> Totals<T> for Triangle<T> {
    #[inline(always)]
    fn total(&self, start: usize, end: usize) -> T {
        Columns(&self.0).total(start, end)
    }
}

/// The first columns of a [`Triangle`].
pub(crate) struct Columns<'a, T>(&'a [T]);

impl<T: Copy> Columns<'_, T> {
    #[inline(always)]
    pub fn total(&self, start: usize, end: usize) -> T {
        self.0[column_offset(end) + start]
    }
}

#[inline(always)]
fn column_offset(end: usize) -> usize {
    end * (end + 1) / 2
}
