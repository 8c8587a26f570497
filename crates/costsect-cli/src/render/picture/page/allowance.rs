//! How much of a plan a page takes in, so that it stays small and quick at any size.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// A plan that is slow to ask gets fewer samples, rather than a long wait.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Allowance {
    /// Up to this many candidates, the page holds every sub-range, and so the whole game.
    pub table: u64,
    /// Up to this many candidates, the charts show them all.
    pub chart: u64,
    /// Up to this many candidates, the page holds the whole tree.
    pub tree: u64,
    deadline: Option<Instant>,
}

impl Allowance {
    pub fn new(candidates: u64) -> Allowance {
        let table = 200;
        let deadline = (candidates > table).then(|| Instant::now() + PATIENCE);
        Allowance { table, chart: 1000, tree: 4000, deadline }
    }

    /// For a page that long labels or long numbers have made too large.
    pub fn reduced(self) -> Allowance {
        Allowance {
            table: self.table * 3 / 4,
            chart: self.chart / 2,
            tree: self.tree / 2,
            deadline: self.deadline.map(|_| Instant::now() + PATIENCE),
        }
    }

    pub fn has_time(self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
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
        // The ends can lie far deeper in a plan than the rest, and must not use up its time.
        let early = scattered.clone().take(32).chain([last, first]);
        let distinct = early.chain(scattered).filter(move |&at| seen.insert(at));
        let wanted = if count <= self.chart { count } else { self.chart / 4 };
        let timely = move |&(index, _): &(usize, u64)| index < 3 || self.has_time();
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
    fn a_chart_that_is_out_of_time_keeps_three_points() {
        let late = Allowance { deadline: Some(Instant::now()), ..Allowance::new(1) };
        assert_eq!(Vec::from_iter(late.charted(1..=1_000_000)), [618_034, 236_068, 854_102]);
    }
}
