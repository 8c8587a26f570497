//! Minimax with a cache: each span is solved once, and then looked up.
//!
//! There are n²/2 spans, with up to n probes each. A step is one call that has a span to solve,
//! whether it finds the span in the cache or not.

use super::Solution;
use super::listed::{Lane, Row, Tabled, Totals, Triangle};
use super::recursive::{Observer, minimax};
use crate::Result;
use crate::settings::Settings;

pub(super) const MAX_CANDIDATES: u64 = 2000;

/// The recursion goes one call deeper for each candidate that the cache has not seen. Taking
/// them on this many at a time keeps it within any thread's stack.
const DEEPEST: usize = 64;

pub(super) fn solve<T: Lane>(row: Row<T>, settings: &Settings) -> Result<Solution> {
    let mut cache = Cache { steps: 0, totals: Triangle::new(row.len(), T::ZERO) };
    for end in 0..=row.len() {
        for start in (0..end).filter(|&start| row.is_open(start, end)) {
            cache.totals.set(start, end, T::INFINITE);
        }
    }
    for end in (DEEPEST..row.len()).step_by(DEEPEST).chain([row.len()]) {
        settings.report((end as f64 / row.len().max(1) as f64).powi(3))?;
        for start in (0..end).step_by(DEEPEST).rev() {
            minimax(&row, start, end, &mut cache)?;
        }
    }
    Ok(Solution::new(Tabled { row, totals: cache.totals }, cache.steps))
}

struct Cache<T> {
    steps: u64,
    /// Infinite for a span that is not yet solved.
    totals: Triangle<T>,
}

impl<T: Lane> Observer<T> for Cache<T> {
    fn enter(&mut self, start: usize, end: usize) -> Result<Option<T>> {
        self.steps += 1;
        Ok(Some(self.totals.total(start, end)).filter(|&total| total != T::INFINITE))
    }

    fn leave(&mut self, start: usize, end: usize, total: T) {
        self.totals.set(start, end, total);
    }
}
