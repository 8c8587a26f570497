//! How much of a plan a page holds, so that it stays small and quick at any size.
//!
//! The limits are counts and never times, so that a problem always gives the same page.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use costsect::Plan;

use crate::render::picture::rough::CostSource;

#[derive(Clone, Copy)]
pub struct Budget {
    /// Up to this many candidates, the page holds every sub-range, and so the whole game.
    pub table: u64,
    /// Up to this many candidates, the charts show them all.
    chart: u64,
    /// How many they show beyond that.
    samples: u64,
    /// Up to this many candidates, the page holds the whole tree.
    tree: u64,
    /// How many probes it holds beyond that.
    forks: u64,
    /// Into how many parts a sampled table cuts the range.
    pub grid: u64,
    /// How far a path is followed. A plan's depth has no useful bound.
    pub depth: usize,
}

impl Budget {
    pub fn new(plan: &Plan) -> Budget {
        let cost_source = CostSource::of(plan);
        let (samples, grid, depth) = match cost_source {
            CostSource::Lookup => (200, 32, 400),
            CostSource::Computed => (48, 16, 400),
            CostSource::Sampled => (16, 6, 100),
            CostSource::SampledDeep => (4, 3, 1),
            CostSource::SampledVeryDeep => (2, 2, 1),
        };
        let forks = cost_source.most_probes();
        Budget { table: 200, chart: 1000, samples, tree: 4000, forks, grid, depth }
    }

    /// For a page that long labels or long numbers have made too large.
    pub fn reduced(self) -> Budget {
        Budget {
            table: (self.table * 3 / 4).max(4),
            chart: self.chart / 2,
            samples: self.samples.div_ceil(2),
            tree: self.tree / 2,
            forks: self.forks.div_ceil(2),
            depth: self.depth.div_ceil(2),
            ..self
        }
    }

    /// How many probes of the tree the page holds.
    pub fn forks(self, candidates: u64) -> usize {
        (if candidates <= self.tree { candidates } else { self.forks }) as usize
    }

    /// The positions for a chart: all, or a sample that is spread over the range.
    pub fn charted(self, positions: RangeInclusive<u64>) -> BTreeSet<u64> {
        /// 2^64 over the golden ratio. Halves and quarters would favour midpoint search.
        const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
        let (first, count) = (*positions.start(), positions.end() - positions.start() + 1);
        if count <= self.chart {
            return positions.collect();
        }
        let scattered = |step: u64| {
            first + ((u128::from(step.wrapping_mul(STRIDE)) * u128::from(count)) >> 64) as u64
        };
        (1..=self.samples).map(scattered).collect()
    }
}

#[cfg(test)]
mod tests {
    use costsect::Problem;

    use super::*;

    #[test]
    fn a_chart_has_all_of_a_small_range_and_every_tenth_of_a_large_one() {
        let budget = Budget::new(&Problem::game(1..=10).unwrap().solve().unwrap());
        assert_eq!(budget.charted(5..=1004), BTreeSet::from_iter(5..=1004));
        let sparse = Budget { samples: 24, ..budget }.charted(0..=999_999);
        assert_eq!(BTreeSet::from_iter(sparse.iter().map(|at| at / 100_000)).len(), 10);
    }
}
