//! A part of a row, and the few of its probes that are worth weighing up.

use std::ops::Range;

use super::weights::Weights;
use super::{Order, Row};
use crate::certain::suspects::{ByVerdict, Division, Offer, Suspects};
use crate::{Candidate, Result};

/// Into how many slices a stretch is cut for its offers.
const SLICES: u64 = 32;
/// The most blocks whose cheapest probe is kept.
const BLOCKS: u64 = 1 << 16;
/// The most costs that are read in search of cheap probes, if they come from a function.
const MOST_CALLS: u64 = 1 << 18;
/// The same if they are only looked up.
const MOST_LOOKUPS: u64 = 1 << 26;
/// How many neighbours of a slice's middle are read on either side, where not all can be.
const NEIGHBOURS: u64 = 5;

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
    /// The probe's group. A skipped candidate counts as the probe after it.
    type Cut = u64;

    fn count(&self) -> u64 {
        self.ranks().end - self.ranks().start
    }

    fn weight(&self) -> f64 {
        self.row.weights.of(self.ranks())
    }

    fn offers(&self, probes: usize) -> Result<Vec<Offer>> {
        if self.first == self.last {
            return Ok(Vec::new());
        }
        let mut list = self.shortlist(SLICES)?;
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
        list.retain(|probe| (self.first..self.last).contains(probe));
        list.sort_unstable();
        list.dedup();
        list.into_iter().map(|probe| self.offer(probe)).collect()
    }

    fn cut(&self, candidate: Candidate) -> u64 {
        let rank = match &self.row.order {
            Order::Line(line) => line.rank(candidate),
            Order::Chain { probes, .. } => {
                probes.iter().position(|&probe| probe == candidate).map_or(0, |at| at as u64 + 1)
            }
        };
        if rank < *self.row.ranks.start() { u64::MAX } else { self.row.probes_before(rank) }
    }

    fn divide(&self, &probe: &u64) -> Division<Self> {
        if (self.first..self.last).contains(&probe) {
            Division::Split(self.split(probe))
        } else {
            Division::Alike { fails: probe >= self.last && probe != u64::MAX }
        }
    }
}

impl Row<'_> {
    /// A cheap probe of `slice`, and of those that are equally cheap the nearest to its middle.
    fn cheapest(&self, slice: Range<u64>) -> Result<u64> {
        let middle = slice.start.midpoint(slice.end - 1);
        if self.is_smooth() {
            return Ok(middle);
        }
        let bargains = self.bargains()?;
        let [from, to] =
            [slice.start, slice.end].map(|at| bargains.partition_point(|it| it.0 < at));
        let mut known = bargains[from..to].to_vec();
        if bargains.len() as u64 != self.whole().last {
            let reach = self.whole().last.checked_div(bargains.len() as u64).unwrap_or(0);
            let reach = if known.is_empty() { reach.max(NEIGHBOURS) } else { 0 };
            let near =
                middle.saturating_sub(reach).max(slice.start)..slice.end.min(middle + reach + 1);
            for probe in near.chain(self.round_numbers(slice)) {
                known.push((probe, self.cost(probe)?.mean(0.5)));
            }
        }
        Ok(cheapest_of(known, middle).map_or(middle, |(probe, _)| probe))
    }

    /// Whether costs change too evenly for any probe to be a bargain.
    fn is_smooth(&self) -> bool {
        self.costs.is_constant() || self.costs.is_linear() && matches!(self.order, Order::Line(_))
    }

    /// The probes of `slice` whose numbers end in the most zeros, in decimal and in binary. A
    /// formula that makes a few probes cheap is likely to favour those.
    fn round_numbers(&self, slice: Range<u64>) -> impl Iterator<Item = u64> {
        let [a, b] = [slice.start, slice.end - 1].map(|probe| self.candidate(probe).get());
        let roundest = move |base: u64| {
            let powers = std::iter::successors(Some(1u64), |power| power.checked_mul(base));
            powers.map(|power| a.max(b) / power * power).take_while(|&it| it >= a.min(b)).last()
        };
        let Order::Line(line) = self.order else { return [None; 2].into_iter().flatten() };
        let probe = |number| self.probes_before(line.rank(Candidate::new(number)));
        [10, 2].map(|base| roundest(base).map(probe)).into_iter().flatten()
    }

    /// Empty if there are too many costs to read.
    fn bargains(&self) -> Result<&[(u64, f64)]> {
        if let Some(bargains) = self.bargains.get() {
            return Ok(bargains);
        }
        let (count, mut bargains) = (self.whole().last, Vec::new());
        let is_listed = self.costs.is_quick() || matches!(self.order, Order::Chain { .. });
        if count <= if is_listed { MOST_LOOKUPS } else { MOST_CALLS } {
            let (width, mut block) = (count.div_ceil(BLOCKS), Vec::new());
            for start in (0..count).step_by(width as usize) {
                for probe in start..count.min(start + width) {
                    block.push((probe, self.cost(probe)?.mean(0.5)));
                }
                bargains.extend(cheapest_of(block.drain(..), start + width / 2));
            }
        }
        Ok(self.bargains.get_or_init(|| bargains))
    }
}

fn cheapest_of(costs: impl IntoIterator<Item = (u64, f64)>, middle: u64) -> Option<(u64, f64)> {
    costs.into_iter().min_by_key(|&(probe, cost)| (cost.to_bits(), probe.abs_diff(middle)))
}
