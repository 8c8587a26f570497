//! Plain minimax: try every probe, and solve both of its sides afresh.
//!
//! One more candidate triples the work, because the same spans are solved over and over.
//! A step is one call that has a span to solve.

use super::Solution;
use super::listed::{Lane, Row, Tabled, Triangle};
use crate::Result;
use crate::settings::Settings;

pub(super) const MAX_CANDIDATES: u64 = 20;

/// Sees each call of the recursion, and may answer it from memory.
pub(super) trait Observer<T> {
    fn enter(&mut self, start: usize, end: usize) -> Result<Option<T>>;
    fn leave(&mut self, start: usize, end: usize, total: T);
}

/// The definition of a span's best total.
pub(super) fn minimax<T: Lane>(
    row: &Row<T>,
    start: usize,
    end: usize,
    observer: &mut impl Observer<T>,
) -> Result<T> {
    if !row.is_open(start, end) {
        return Ok(T::ZERO);
    }
    if let Some(known) = observer.enter(start, end)? {
        return Ok(known);
    }
    let mut best = T::INFINITE;
    for probe in start..end {
        let before = minimax(row, start, probe, observer)?;
        let after = minimax(row, probe + 1, end, observer)?;
        best = best.min(row.total(start, probe, end, before, after));
    }
    observer.leave(start, end, best);
    Ok(best)
}

pub(super) fn solve<T: Lane>(row: Row<T>, settings: &Settings) -> Result<Solution> {
    let expected_steps = 3f64.powi(row.len() as i32 - 1 - row.spare_probes as i32);
    let mut recorder =
        Recorder { settings, expected_steps, steps: 0, totals: Triangle::new(row.len(), T::ZERO) };
    minimax(&row, 0, row.len(), &mut recorder)?;
    Ok(Solution::new(Tabled { row, totals: recorder.totals }, recorder.steps))
}

/// Records the totals for the plan, without using them as a cache.
struct Recorder<'a, T> {
    settings: &'a Settings,
    expected_steps: f64,
    steps: u64,
    totals: Triangle<T>,
}

impl<T: Lane> Observer<T> for Recorder<'_, T> {
    fn enter(&mut self, start: usize, end: usize) -> Result<Option<T>> {
        if end - start > 12 {
            self.settings.report(self.steps as f64 / self.expected_steps)?;
        }
        self.steps += 1;
        Ok(None)
    }

    fn leave(&mut self, start: usize, end: usize, total: T) {
        self.totals.set(start, end, total);
    }
}
