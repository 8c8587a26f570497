//! How likely each candidate is to be the answer before any probe.

use crate::candidates::Line;
use crate::{Candidates, Result, Series, Spec};

/// The share of the prior that ignores the weights, so that readings can overrule them.
const UNWEIGHTED_SHARE: f64 = 0.1;
/// The most weights that are looked up on a line. A longer one is cut into so many blocks.
const MAX_BLOCKS: u64 = 1 << 16;

/// A prior over the ranks of a line, which is level within each block.
pub(super) struct LinePrior {
    /// Block `i` holds the ranks after `edges[i]`, up to `edges[i + 1]`.
    edges: Vec<u64>,
    /// The probability of each rank of a block.
    densities: Vec<f64>,
    /// The probability of the ranks up to each edge.
    totals: Vec<f64>,
}

impl LinePrior {
    pub fn new(spec: &Spec, line: Line, weights: Option<&Series>) -> Result<LinePrior> {
        let is_open = matches!(spec.candidates, Candidates::Open { .. });
        let blocks = if weights.is_some() { MAX_BLOCKS } else { 1 };
        let mut edges = vec![0];
        while let Some(&edge) = edges.last().filter(|&&edge| edge < line.len()) {
            let width = if is_open { 1 + edge / 64 } else { line.len().div_ceil(blocks) };
            edges.push(line.len().min(edge + width));
        }
        let (mut plain, mut values) = (Vec::new(), Vec::new());
        for block in edges.windows(2) {
            let (size, middle) = ((block[1] - block[0]) as f64, block[1].midpoint(block[0] + 1));
            // In an open range, each doubling is as likely to hold the answer as any other.
            plain.push(if is_open { size / (middle + 1) as f64 } else { size });
            values.push(weights.map_or(Ok(1), |it| it.at(line.candidate(middle)))?);
        }
        let (mut densities, mut totals) = (Vec::new(), vec![0.0]);
        for (block, mass) in blend(&plain, &values).into_iter().enumerate() {
            densities.push(mass / (edges[block + 1] - edges[block]) as f64);
            totals.push(totals[block] + mass);
        }
        Ok(LinePrior { edges, densities, totals })
    }

    /// The probability of the ranks after `from`, up to `to`.
    pub fn mass(&self, from: u64, to: u64) -> f64 {
        let (first, last) = (self.block(from + 1), self.block(to));
        if first >= last {
            return (to - from) as f64 * self.densities[last];
        }
        let head = (self.edges[first + 1] - from) as f64 * self.densities[first];
        let tail = (to - self.edges[last]) as f64 * self.densities[last];
        head + (self.totals[last] - self.totals[first + 1]) + tail
    }

    /// The rank at which `share` of the probability after `from`, up to `to`, is reached.
    pub fn quantile(&self, from: u64, to: u64, share: f64) -> u64 {
        let (first, last) = (self.block(from + 1), self.block(to));
        let mass = share * self.mass(from, to);
        let later_edges = &self.edges[first + 1..last + 1];
        let block = first + later_edges.partition_point(|&edge| self.mass(from, edge) < mass);
        let start = from.max(self.edges[block]);
        let steps = ((mass - self.mass(from, start)) / self.densities[block]).ceil();
        start.saturating_add(steps as u64).clamp(from + 1, to)
    }

    /// For each block, its ranks after `from` up to `to`, and the probability of each.
    pub fn blocks(&self, from: u64, to: u64) -> impl Iterator<Item = (u64, u64, f64)> {
        (self.block(from + 1)..=self.block(to)).map(move |block| {
            (from.max(self.edges[block]) + 1, to.min(self.edges[block + 1]), self.densities[block])
        })
    }

    fn block(&self, rank: u64) -> usize {
        self.edges.partition_point(|&edge| edge < rank).clamp(1, self.densities.len()) - 1
    }
}

/// Probabilities that mostly follow `plain` times `weights`, and partly `plain` alone.
pub(super) fn blend(plain: &[f64], weights: &[u128]) -> Vec<f64> {
    let weighted = plain.iter().zip(weights).map(|(plain, &weight)| plain * weight as f64);
    let (plain_total, total): (f64, f64) = (plain.iter().sum(), weighted.clone().sum());
    let mix = |(plain, weighted): (&f64, f64)| {
        let plain = plain / plain_total;
        let weighted = if total > 0.0 { weighted / total } else { plain };
        weighted + UNWEIGHTED_SHARE * (plain - weighted)
    };
    plain.iter().zip(weighted).map(mix).collect()
}
