//! Suspects in a row: a stretch of a range or a list, or commits that form a chain.
//!
//! A skipped suspect cannot be told from the one after it, so the two are planned as one group.
//! Groups count from 0. Each but the last ends in a probe, which has the group's number.

mod cheap_probes;
mod coarse;
mod exact;
mod halving;
mod open;
mod stretch;
mod weights;

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};

pub(super) use self::open::Reach;
pub(super) use self::stretch::Stretch;
use self::weights::Weights;
use super::costs::Costs;
use super::hazard::Hazard;
use super::plan::Plan;
use super::suspects::{ByVerdict, Suspects};
use crate::candidates::Line;
use crate::{Candidate, CandidateSet, Result};

/// The most probes for which a forecast follows every answer.
const MOST_FOLLOWED: u64 = 1 << 16;
/// How many answers it follows beyond that.
const PATHS: u64 = 2048;

/// Which candidate has each rank.
pub(super) enum Order {
    Line(Line),
    /// Commits, from rank 1. A probe may be another commit that gives the same verdict for less.
    Chain {
        suspects: Vec<Candidate>,
        probes: Vec<Candidate>,
    },
}

pub(super) struct Row<'a> {
    costs: Costs<'a>,
    order: Order,
    ranks: RangeInclusive<u64>,
    /// The ranks that can be probed, in order, each with the number of probes before it.
    open: Vec<(u64, Range<u64>)>,
    hazard: Hazard,
    weights: Weights,
    /// The cheapest probe of each block, once they have been looked for.
    cheap_probes: OnceCell<Vec<(u64, f64)>>,
}

/// The ranks of skips, and of those among them that may be part of a longer run.
#[derive(Default)]
pub(super) struct Skips {
    pub ranges: Vec<Range<u64>>,
    pub skipped_probes: Vec<u64>,
}

impl Skips {
    pub fn on(line: Line, skips: &CandidateSet, skipped_probes: &CandidateSet) -> Skips {
        let ranks = |range: RangeInclusive<Candidate>| {
            let (a, b) = (line.rank(*range.start()), line.rank(*range.end()));
            a.min(b)..a.max(b) + 1
        };
        let mut ranges: Vec<_> = skips.ranges().map(ranks).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        Skips {
            ranges,
            skipped_probes: skipped_probes.iter().map(|skip| line.rank(skip)).collect(),
        }
    }

    /// The stretches of `probes` that are not skipped.
    pub fn gaps(&self, probes: Range<u64>) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.ranges.iter().map(|range| range.end));
        let ends = self.ranges.iter().map(|range| range.start).chain([u64::MAX]);
        let gaps =
            starts.zip(ends).map(|(start, end)| start.max(probes.start)..end.min(probes.end));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }
}

impl<'a> Row<'a> {
    pub fn new(
        costs: Costs<'a>,
        order: Order,
        ranks: RangeInclusive<u64>,
        skips: &Skips,
    ) -> Result<Row<'a>> {
        let weights = Weights::new(&costs, ranks.clone(), |rank| match &order {
            Order::Line(line) => line.candidate(rank),
            Order::Chain { suspects, .. } => suspects[rank as usize - 1],
        })?;
        let probes = *ranks.start()..*ranks.end();
        Ok(Row::with_weights(costs, order, ranks, probes, skips, weights))
    }

    fn with_weights(
        costs: Costs<'a>,
        order: Order,
        ranks: RangeInclusive<u64>,
        probes: Range<u64>,
        skips: &Skips,
        weights: Weights,
    ) -> Row<'a> {
        let gaps = skips.gaps(probes.clone());
        let skipped_probes =
            skips.skipped_probes.iter().copied().filter(|skip| probes.contains(skip));
        let hazard = Hazard::new(&gaps, skipped_probes.collect());
        let mut count = 0;
        let numbered = |gap: Range<u64>| {
            count += gap.end - gap.start;
            (count - (gap.end - gap.start), gap)
        };
        let open = gaps.into_iter().map(numbered).collect();
        Row { costs, order, ranks, open, hazard, weights, cheap_probes: OnceCell::new() }
    }

    pub fn whole(&self) -> Stretch<'_> {
        Stretch { row: self, first: 0, last: self.probes_before(u64::MAX) }
    }

    /// The cheapest plan that can be found at once. Some probe must be left.
    pub fn plan(&self, spare_failures: Option<u32>) -> Result<Plan> {
        if let Some(plan) = exact::plan(self, spare_failures)? {
            return Ok(plan);
        }
        let ((offer, outlook), halving) = (coarse::plan(self)?, self.halving_outlook()?);
        Ok(match outlook.beats(halving, self.costs.objective) {
            true => Plan::new(offer, outlook),
            false => Plan::new(self.whole().halving_offer()?, halving),
        })
    }

    /// The rank of the last suspect of a group.
    fn rank(&self, group: u64) -> u64 {
        let at = self.open.partition_point(|(before, _)| *before <= group).checked_sub(1);
        let probe = at.map(|at| &self.open[at]).and_then(|(before, gap)| {
            Some(gap.start + (group - before)).filter(|rank| gap.contains(rank))
        });
        probe.unwrap_or(*self.ranks.end())
    }

    /// How many probes have a lower rank. That is also the group of `rank`.
    fn probes_before(&self, rank: u64) -> u64 {
        let at = self.open.partition_point(|(_, gap)| gap.start < rank).checked_sub(1);
        at.map(|at| &self.open[at])
            .map_or(0, |(before, gap)| before + rank.min(gap.end) - gap.start)
    }

    /// Whether no probe is skipped, and every suspect is as likely as any other.
    fn is_plain(&self) -> bool {
        matches!(self.weights, Weights::Equal) && self.whole().count() == self.whole().last + 1
    }

    /// Whether the costs are a linear function of the rank.
    fn is_linear(&self) -> bool {
        self.costs.is_constant() || self.costs.is_linear() && matches!(self.order, Order::Line(_))
    }

    fn candidate(&self, probe: u64) -> Candidate {
        match &self.order {
            Order::Line(line) => line.candidate(self.rank(probe)),
            Order::Chain { probes, .. } => probes[self.rank(probe) as usize - 1],
        }
    }

    fn cost(&self, probe: u64) -> Result<ByVerdict<f64>> {
        self.costs.rough(self.candidate(probe))
    }
}
