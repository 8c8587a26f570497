//! The table of every span, filled from short spans to long ones.
//!
//! Both sides of a probe are shorter than its span, so they are ready when they are needed: no
//! recursion, and no cache to consult. A step is one probe tried.

use super::Solution;
use super::listed::{Lane, Row, Tabled, Totals, Triangle};
use crate::Result;
use crate::settings::Settings;

pub(super) const MAX_CANDIDATES: u64 = 3000;

pub(super) fn solve<T: Lane>(row: Row<T>, settings: &Settings) -> Result<Solution> {
    let mut totals = Triangle::new(row.len(), T::ZERO);
    let mut steps = 0;
    for end in 1..=row.len() {
        settings.report((end as f64 / row.len() as f64).powi(3))?;
        for start in (0..end).rev().filter(|&start| row.is_open(start, end)) {
            let total = |probe| {
                row.total(
                    start,
                    probe,
                    end,
                    totals.total(start, probe),
                    totals.total(probe + 1, end),
                )
            };
            let best = (start..end).map(total).fold(T::INFINITE, T::min);
            totals.set(start, end, best);
            steps += (end - start) as u64;
        }
    }
    Ok(Solution::new(Tabled { row, totals }, steps))
}
