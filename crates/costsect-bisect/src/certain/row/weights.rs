//! The weight of any stretch of a row.

use std::ops::{Range, RangeInclusive};

use crate::certain::costs::Costs;
use crate::certain::suspects::LEAST_WEIGHT;
use crate::{Candidate, Result};

/// The most slices whose weight is kept. Within a slice, all suspects are taken to weigh the same.
const SLICES: u64 = 1 << 16;

pub(super) enum Weights {
    Equal,
    /// Each doubling of the rank is as likely as any other.
    Logarithmic,
    /// Ranks in order, each with the weight of those before it.
    Sums(Vec<(u64, f64)>),
}

impl Weights {
    /// If the `ranks` have no weight at all, they become equally likely.
    pub fn new(
        costs: &Costs,
        ranks: RangeInclusive<u64>,
        candidate: impl Fn(u64) -> Candidate,
    ) -> Result<Weights> {
        let Some(series) = costs.weights else { return Ok(Weights::Equal) };
        let (first, end) = (*ranks.start(), ranks.end() + 1);
        let weight = |rank| costs.weight(candidate(rank));
        let widest = (end - first).div_ceil(SLICES);
        let (mut sums, mut start, mut sum) = (vec![(first, 0.0)], first, 0.0);
        while start < end {
            // A function is sampled, so slices are thin near the ends, where a skewed one peaks.
            let width = ((start - first).min(end - start) / 16).clamp(1, widest);
            sum += if series.is_list() {
                (start..start + width).map(weight).sum::<Result<f64>>()?
            } else {
                weight(start + width / 2)? * width as f64
            };
            start += width;
            sums.push((start, sum));
        }
        Ok(if sum > 0.0 { Weights::Sums(sums) } else { Weights::Equal })
    }

    /// Above zero, unless `ranks` is empty.
    pub fn of(&self, ranks: Range<u64>) -> f64 {
        let count = (ranks.end - ranks.start) as f64;
        match self {
            Weights::Equal => count,
            Weights::Logarithmic => libm::log1p(count / ranks.start as f64),
            Weights::Sums(sums) => {
                let slice = |rank| sums.partition_point(|sum| sum.0 <= rank).min(sums.len() - 1);
                let density = |at: usize| {
                    (sums[at].1 - sums[at - 1].1) / (sums[at].0 - sums[at - 1].0) as f64
                };
                let (from, to) = (slice(ranks.start), slice(ranks.end));
                let weight = if from == to {
                    density(from) * count
                } else {
                    density(from) * (sums[from].0 - ranks.start) as f64
                        + (sums[to - 1].1 - sums[from].1)
                        + density(to) * (ranks.end - sums[to - 1].0) as f64
                };
                let (end, total) = sums[sums.len() - 1];
                weight + count * LEAST_WEIGHT * total / (end - sums[0].0) as f64
            }
        }
    }
}
