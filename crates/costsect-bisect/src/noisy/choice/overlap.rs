//! How much of what a probe would teach is already being asked by others.
//!
//! Whether a probe is on the bad side is a variable, and two such variables are correlated by how
//! alike the probes split the suspects. Each running probe is a noisy look at one of them, and
//! takes variance from the others as it would if all were normal.

use crate::noisy::likelihood::argmax;

pub(super) struct Overlap {
    /// For each option, the probability that it is on the bad side.
    splits: Vec<f64>,
    /// The variance of the noise in one look.
    noise: f64,
    /// The covariances of the options, row by row. Empty until a probe is added.
    covariances: Vec<f64>,
}

/// Even a probe that splits nothing has something of its own to teach.
const OWN_VARIANCE: f64 = 1e-9;

impl Overlap {
    /// `strength` is the share of its uncertainty that one probe at an even split removes.
    pub fn new(splits: Vec<f64>, strength: f64) -> Overlap {
        let strength = strength.clamp(1e-6, 0.99);
        Overlap { splits, noise: 0.25 * (1.0 - strength) / strength, covariances: Vec::new() }
    }

    /// Takes note of a probe that splits the suspects so, as if it were the nearest option.
    pub fn add(&mut self, split: f64) {
        let len = self.splits.len();
        if self.covariances.is_empty() {
            let pairs = (0..len * len).map(|cell| self.prior(cell / len, cell % len));
            self.covariances = pairs.collect();
        }
        let option = self.nearest(split);
        let own = self.covariances[option * len..][..len].to_vec();
        for (row, with_row) in self.covariances.chunks_mut(len).zip(&own) {
            let gain = with_row / (own[option] + self.noise);
            row.iter_mut().zip(&own).for_each(|(cell, with_column)| *cell -= gain * with_column);
        }
    }

    pub fn nearest(&self, split: f64) -> usize {
        argmax(self.splits.iter().map(|other| -(other - split).abs()))
    }

    /// The share of its worth that `option` keeps.
    pub fn novelty(&self, option: usize) -> f64 {
        let variance = self.covariances.get(option * self.splits.len() + option);
        variance.map_or(1.0, |variance| variance.max(OWN_VARIANCE) / self.prior(option, option))
    }

    fn prior(&self, a: usize, b: usize) -> f64 {
        let (low, high) = (self.splits[a].min(self.splits[b]), self.splits[a].max(self.splits[b]));
        low * (1.0 - high) + if a == b { OWN_VARIANCE } else { 0.0 }
    }
}
