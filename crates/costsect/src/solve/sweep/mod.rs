//! The worst case for any prices, keeping only the widest spans that each budget affords.
//!
//! The budget rises from nothing, as distance does in Dijkstra's algorithm. A probe joins the
//! widest span that ends at it with the widest that starts after it, and the union falls due when
//! the budget has risen by the probe's price. A step is one span that falls due, or one probe that
//! is looked at.

mod agenda;
mod bits;
mod dense;
mod forecast;
mod frontier;
mod history;
mod log;
mod run;
mod windows;

use std::ops::Range;

use self::forecast::STEP;
pub(super) use self::forecast::{demand, least_operations};
use self::history::History;
use self::windows::Windows;
use super::Solution;
use super::demand::Demand;
use super::listed::{Lane, Minima, Row, Totals};
use crate::problem::Span;
use crate::settings::Settings;
use crate::strategy::Strategy;
use crate::{Cost, Method, Problem, Result};

/// A span of a row, in half the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Extent {
    start: u32,
    end: u32,
}

impl Extent {
    fn len(self) -> u32 {
        self.end - self.start
    }
}

/// A span, and a budget that is enough for it.
#[derive(Clone, Copy)]
struct Entry<T> {
    budget: T,
    span: Extent,
}

impl<T> Entry<T> {
    fn moved_by(self, offset: u32) -> Entry<T> {
        let span = Extent { start: self.span.start + offset, end: self.span.end + offset };
        Entry { span, ..self }
    }
}

/// Gives nothing if the sweep takes more than `most_operations`.
pub(super) fn solve<T: Lane>(
    row: Row<T>,
    demand: Demand,
    most_operations: u64,
    settings: &Settings,
) -> Result<Option<Solution>> {
    // The error is nothing if the sweep is given up.
    let check = |steps: u64, spans: u64| {
        settings.report((steps * STEP) as f64 / demand.operations.max(1) as f64)?;
        let bytes = forecast::memory(size_of::<T>() as u64, row.len() as u64, spans);
        Demand { bytes, ..demand }.check(Method::Sweep, settings)?;
        if steps * STEP > most_operations { Err(None) } else { Ok(()) }
    };
    match Windows::TUNED.sweep(&row, check) {
        Ok((history, steps)) => {
            Ok(Some(Solution::new(Swept { prices: Minima::new(row.lower), history }, steps)))
        }
        Err(error) => error.map_or(Ok(None), Err),
    }
}

struct Swept<T> {
    prices: Minima<T>,
    history: History<T>,
}

impl<T: Lane> Swept<T> {
    /// The first or last of `probes` that wins `span` within `budget`. No probe of a group beats
    /// the group's least price with its shortest sides, so most groups are ruled out whole.
    fn winner(
        &self,
        span: &Range<usize>,
        budget: T,
        probes: Range<usize>,
        last: bool,
    ) -> Option<usize> {
        if probes.is_empty() {
            return None;
        }
        let left = budget - self.prices.least(probes.clone());
        let fits = |start, end| self.history.total(start, end) <= left;
        if !(fits(span.start, probes.start) && fits(probes.end, span.end)) {
            return None;
        }
        if probes.len() == 1 {
            return Some(probes.start);
        }
        let middle = probes.start.midpoint(probes.end);
        let mut halves = [probes.start..middle, middle..probes.end];
        halves.rotate_left(last.into());
        halves.into_iter().find_map(|half| self.winner(span, budget, half, last))
    }
}

impl<T: Lane> Strategy for Swept<T> {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        let origin = problem.whole().start;
        let (middle, span) = ((problem.middle(span) - origin) as usize, span.indices(origin));
        let budget = self.history.total(span.start, span.end);
        let winner = (self.winner(&span, budget, middle..middle + 1, false))
            .or_else(|| self.winner(&span, budget, middle + 1..span.end, false))
            .or_else(|| self.winner(&span, budget, span.start..middle, true));
        Ok(origin + winner.expect("some probe attains the best cost") as u64)
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let span = span.indices(problem.whole().start);
        Ok(Cost::whole(self.history.total(span.start, span.end).widen()))
    }
}
