//! A part of a row, and the few of its probes that are worth weighing up.

use std::ops::Range;

use super::weights::Weights;
use super::{Order, Row};
use crate::certain::suspects::{ByVerdict, Division, Offer, Suspects};
use crate::{Candidate, Result};

/// Into how many slices a stretch is cut for its offers.
const SLICES: u64 = 32;

/// The groups from `first` to `last`.
#[derive(Clone, Copy)]
pub(in crate::certain) struct Stretch<'a> {
    pub(super) row: &'a Row<'a>,
    pub(super) first: u64,
    pub(super) last: u64,
}

impl<'a> Stretch<'a> {
    pub(super) fn split(self, probe: u64) -> ByVerdict<Stretch<'a>> {
        ByVerdict {
            pass: Stretch { first: probe + 1, ..self },
            fail: Stretch { last: probe, ..self },
        }
    }

    pub(super) fn offer(self, probe: u64) -> Result<Offer> {
        let (failing, row) = (self.split(probe).fail, self.row);
        Ok(Offer {
            candidate: row.candidate(probe),
            failing: failing.count(),
            chance: (failing.weight() / self.weight()).min(1.0),
            cost: row.cost(probe)?,
            skip_odds: row.hazard.odds_at(row.rank(probe)),
        })
    }

    /// The probe that comes nearest to halving the suspects.
    pub(super) fn middle(self) -> u64 {
        let middle = self.ranks().start.midpoint(self.ranks().end - 1);
        let after = self.row.probes_before(middle).min(self.last - 1);
        let distance = |probe| self.row.rank(probe).abs_diff(middle);
        let before = after.saturating_sub(1).max(self.first);
        if distance(before) < distance(after) { before } else { after }
    }

    /// What midpoint search would probe.
    pub fn halving_offer(self) -> Result<Offer> {
        self.offer(self.middle())
    }

    /// The first probe that this `share` of the weight would make fail, or else the last.
    pub(super) fn quantile(self, share: f64) -> u64 {
        let (wanted, mut probes) = (share * self.weight(), self.first..self.last - 1);
        while !probes.is_empty() {
            let middle = probes.start.midpoint(probes.end);
            if self.split(middle).fail.weight() < wanted {
                probes.start = middle + 1;
            } else {
                probes.end = middle;
            }
        }
        probes.start
    }

    /// A cheap probe from each of so many `slices`, by count and also by weight. They are in order.
    pub(super) fn shortlist(self, slices: u64) -> Result<Vec<u64>> {
        let count = self.last - self.first;
        if count <= slices {
            return Ok((self.first..self.last).collect());
        }
        let part = |at| (u128::from(count) * u128::from(at) / u128::from(slices)) as u64;
        let mut edges: Vec<u64> = (0..=slices).map(|at| self.first + part(at)).collect();
        if !matches!(self.row.weights, Weights::Equal) {
            edges.extend((1..slices).map(|at| self.quantile(at as f64 / slices as f64)));
            edges.sort_unstable();
            edges.dedup();
        }
        edges.windows(2).map(|edge| self.row.cheapest(edge[0]..edge[1])).collect()
    }

    fn ranks(self) -> Range<u64> {
        let before = self.first.checked_sub(1).map(|group| self.row.rank(group));
        before.map_or(*self.row.ranks.start(), |rank| rank + 1)..self.row.rank(self.last) + 1
    }
}

impl Suspects for Stretch<'_> {
    /// The probe's rank.
    type Cut = u64;

    fn count(&self) -> u64 {
        self.ranks().end - self.ranks().start
    }

    fn weight(&self) -> f64 {
        self.row.weights.of(self.ranks())
    }

    fn offers(&self, probes: usize, is_even: bool) -> Result<Vec<Offer>> {
        if self.first == self.last {
            return Ok(Vec::new());
        }
        let is_plain = is_even && self.row.costs.is_equal() && self.row.hazard.odds == 0.0;
        let mut list = if is_plain { Vec::new() } else { self.shortlist(SLICES)? };
        // The even cuts that are nearest to the middle, by count and by weight.
        let parts = probes as u64 + 1;
        for part in [parts / 2, parts.div_ceil(2)] {
            let count = u128::from(self.count()) * u128::from(part) / u128::from(parts);
            let by_count = self.row.probes_before(self.ranks().start + count as u64);
            let by_weight = self.quantile(part as f64 / parts as f64);
            list.extend([by_count, by_weight].map(|at| [at.saturating_sub(1), at]).as_flattened());
        }
        for clear in &self.row.hazard.clear {
            let [first, end] = [clear.start, clear.end].map(|rank| self.row.probes_before(rank));
            list.extend([first, end.saturating_sub(1)]);
        }
        list.iter_mut().for_each(|probe| *probe = (*probe).clamp(self.first, self.last - 1));
        list.sort_unstable();
        list.dedup();
        list.into_iter().map(|probe| self.offer(probe)).collect()
    }

    fn cut(&self, candidate: Candidate) -> u64 {
        match &self.row.order {
            Order::Line(line) => line.rank(candidate),
            Order::Chain { probes, .. } => {
                probes.iter().position(|&probe| probe == candidate).map_or(0, |at| at as u64 + 1)
            }
        }
    }

    fn is_split_by(&self, rank: &u64) -> bool {
        self.first < self.last && (self.ranks().start..=self.row.rank(self.last - 1)).contains(rank)
    }

    fn divide(&self, rank: &u64) -> Division<Self> {
        if self.is_split_by(rank) {
            Division::Split(self.split(self.row.probes_before(*rank)))
        } else {
            Division::Alike { fails: *rank >= self.ranks().start }
        }
    }
}
