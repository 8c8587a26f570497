//! The worst-case table in quadratic time.
//!
//! As a probe moves right, the side before it costs more and the side after it less. So up to
//! some *crossing* the side after decides its cost, and from there on the side before. The
//! crossing moves one way as a span grows at either end, so the best probe on each side of it is
//! the minimum of a sliding window. A step is one span, or one move of a crossing.
//!
//! The crossing is orderly only if passing and failing differ in price by a constant.

use std::collections::VecDeque;

use super::Solution;
use super::listed::{Lane, Row, Tabled, Triangle};
use crate::settings::Settings;
use crate::{Problem, Result};

pub(super) fn suits(problem: &Problem) -> bool {
    let (lower, higher, whole) = (problem.lower_prices(), problem.higher_prices(), problem.whole());
    let gap = |probe| Some(lower.at(probe).ok()? as i128 - higher.at(probe).ok()? as i128);
    !problem.depends_on_outcome() || whole.probes().all(|probe| gap(probe) == gap(whole.start))
}

pub(super) fn solve<T: Lane>(row: Row<T>, settings: &Settings) -> Result<Solution> {
    let (lower, higher) = (&row.lower[..], row.higher());
    let mut totals = Triangle::new(row.len(), T::ZERO);
    // One window for each start, over the probes from the crossing to the end.
    let mut by_start: Vec<Window<T>> = (0..row.len()).map(|_| Window::default()).collect();
    // One window for the current end, over the probes from the start to the crossing.
    let mut by_end = Window::default();
    let mut steps = 0;

    for end in 1..=row.len() {
        settings.report((end as f64 / row.len() as f64).powi(2))?;
        let (earlier, column) = totals.split_at_column(end);
        let last = end - 1;
        // A probe that costs no less than its neighbour is beaten by it while both are in a
        // window. So it is left out, and tried only when it stands at the crossing.
        let last_is_a_dip = last > 0 && lower[last] < lower[last - 1];
        let mut crossing = end;
        by_end.clear();

        for start in (0..end.saturating_sub(row.spare_probes)).rev() {
            let via_lower = |probe: usize| lower[probe] + earlier.total(start, probe);
            let via_higher = |probe: usize| higher[probe] + column[probe + 1];
            while crossing > start && via_lower(crossing - 1) > via_higher(crossing - 1) {
                crossing -= 1;
            }

            let mut best = T::INFINITE;
            if start < last && higher[start] < higher[start + 1] {
                by_end.push(start, via_higher(start));
            }
            if crossing > start {
                best = via_higher(crossing - 1).min(by_end.least(|probe| probe < crossing));
            }
            if last_is_a_dip && start < last {
                by_start[start].push(last, via_lower(last));
            }
            if crossing < end {
                best = best
                    .min(via_lower(crossing))
                    .min(by_start[start].least(|probe| probe >= crossing));
            }
            column[start] = best;
        }
        steps += (end + end - crossing) as u64;
    }
    Ok(Solution::new(Tabled { row, totals }, steps))
}

/// The least cost among probes that leave in the order in which they came.
struct Window<T>(VecDeque<(u32, T)>);

impl<T> Default for Window<T> {
    fn default() -> Self {
        Window(VecDeque::new())
    }
}

impl<T: Lane> Window<T> {
    fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    fn push(&mut self, probe: usize, cost: T) {
        while self.0.pop_back_if(|&mut (_, older)| older >= cost).is_some() {}
        self.0.push_back((probe as u32, cost));
    }

    #[inline(always)]
    fn least(&mut self, stays: impl Fn(usize) -> bool) -> T {
        while self.0.pop_front_if(|&mut (probe, _)| !stays(probe as usize)).is_some() {}
        self.0.front().map_or(T::INFINITE, |&(_, cost)| cost)
    }
}
