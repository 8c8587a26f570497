//! How much of a plan a page takes in, so that it stays small and quick at any size.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// A plan that is slow to ask gets fewer samples, rather than a long wait.
const PATIENCE: Duration = Duration::from_secs(2);
/// The wait for what a part of the page would be pointless without.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const FEWEST_POINTS: usize = 24;

#[derive(Clone, Copy)]
pub struct Allowance {
    /// Up to this many candidates, the page holds every sub-range, and so the whole game.
    pub table: u64,
    /// Up to this many candidates, the charts show them all.
    pub chart: u64,
    /// Up to this many candidates, the page holds the whole tree.
    pub tree: u64,
    /// A small problem is never hurried.
    started: Option<Instant>,
}

impl Allowance {
    pub fn new(candidates: u64) -> Allowance {
        let table = 200;
        let started = (candidates > table).then(Instant::now);
        Allowance { table, chart: 1000, tree: 4000, started }
    }

    /// For a page that long labels or long numbers have made too large.
    pub fn reduced(self) -> Allowance {
        Allowance {
            table: self.table * 3 / 4,
            chart: self.chart / 2,
            tree: self.tree / 2,
            started: Some(Instant::now()),
        }
    }

    pub fn has_time(self, is_essential: bool) -> bool {
        let limit = if is_essential { LONGEST_WAIT } else { PATIENCE };
        self.started.is_none_or(|started| started.elapsed() < limit)
    }

    /// The positions for a chart: all, or a sample. Wherever the list is cut short, it is spread
    /// over the range.
    pub fn charted(self, positions: RangeInclusive<u64>) -> impl Iterator<Item = u64> {
        /// 2^64 over the golden ratio. Halves and quarters would flatter midpoint search.
        const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
        let (first, last) = positions.into_inner();
        let count = last - first + 1;
        let scattered = (1..).map(move |step: u64| {
            first + ((u128::from(step.wrapping_mul(STRIDE)) * u128::from(count)) >> 64) as u64
        });
        let mut seen = std::collections::HashSet::new();
        let distinct = scattered.filter(move |&at| seen.insert(at));
        let wanted = if count <= self.chart { count } else { self.chart / 5 };
        let timely = move |&(index, _): &(usize, u64)| self.has_time(index < FEWEST_POINTS);
        distinct.take(wanted as usize).enumerate().take_while(timely).map(|(_, at)| at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_has_every_position_of_a_small_range() {
        for last in [5, 6, 7, 104, 1004] {
            let mut charted: Vec<u64> = Allowance::new(1).charted(5..=last).collect();
            charted.sort();
            assert_eq!(charted, Vec::from_iter(5..=last));
        }
    }

    #[test]
    fn a_sample_that_is_cut_short_still_reaches_every_tenth_of_the_range() {
        let charted = Allowance::new(1).charted(0..=999_999).take(FEWEST_POINTS);
        let tenths: std::collections::BTreeSet<u64> = charted.map(|at| at / 100_000).collect();
        assert_eq!(tenths.len(), 10);
    }
}
