//! Suspects in a row: a stretch of a range or a list, or commits that form a chain.
//!
//! A skipped suspect cannot be told from the one after it, so the two are planned as one group.
//! Groups count from 0. Each but the last ends in a probe, which has the group's number.

mod coarse;
mod exact;
mod open;
mod stretch;
mod weights;

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};

pub(super) use self::open::window;
pub(super) use self::stretch::Stretch;
use self::weights::Weights;
use super::costs::Costs;
use super::hazard::Hazard;
use super::suspects::{ByVerdict, Offer};
use super::walk::{Outlook, Step, walk};
use crate::candidates::Line;
use crate::{Candidate, CandidateSet, Result};

/// How many answers a forecast follows, where there are too many to follow all.
const PATHS: u64 = 8192;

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
    bargains: OnceCell<Vec<(u64, f64)>>,
}

/// The next probe for one worker, and what it costs to finish by way of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub offer: Offer,
    pub outlook: Outlook,
}

/// The ranks of skips, and of those among them that may be part of a longer run.
#[derive(Default)]
pub(super) struct Skips {
    pub ranges: Vec<Range<u64>>,
    pub omens: Vec<u64>,
}

impl Skips {
    pub fn on(line: Line, skips: &CandidateSet, omens: &CandidateSet) -> Skips {
        let ranks = |range: RangeInclusive<Candidate>| {
            let (a, b) = (line.rank(*range.start()), line.rank(*range.end()));
            a.min(b)..a.max(b) + 1
        };
        let mut ranges: Vec<_> = skips.ranges().map(ranks).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        Skips { ranges, omens: omens.iter().map(|omen| line.rank(omen)).collect() }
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
        let omens = skips.omens.iter().copied().filter(|omen| probes.contains(omen));
        let hazard = Hazard::new(&gaps, omens.collect());
        let mut count = 0;
        let numbered = |gap: Range<u64>| {
            count += gap.end - gap.start;
            (count - (gap.end - gap.start), gap)
        };
        let open = gaps.into_iter().map(numbered).collect();
        Row { costs, order, ranks, open, hazard, weights, bargains: OnceCell::new() }
    }

    pub fn whole(&self) -> Stretch<'_> {
        Stretch { row: self, first: 0, last: self.probes_before(u64::MAX) }
    }

    /// Whether `candidate`, on a line, is a suspect other than the last. A window has no last.
    pub fn is_within(&self, candidate: Candidate) -> bool {
        let Order::Line(line) = self.order else { return false };
        let is_window = matches!(self.weights, Weights::Logarithmic);
        let end = if is_window { u64::MAX } else { *self.ranks.end() };
        (*self.ranks.start()..end).contains(&line.rank(candidate))
    }

    /// The cheapest plan that can be found at once. Some probe must be left.
    pub fn plan(&self, max_failures: Option<u32>) -> Result<Plan> {
        if let Some(plan) = exact::plan(self, max_failures)? {
            return Ok(plan);
        }
        let (coarse, halving) = (coarse::plan(self)?, self.halving()?);
        let score = |plan: Plan| plan.outlook.score(self.costs.objective);
        Ok(if score(coarse) < score(halving) { coarse } else { halving })
    }

    /// The plan of midpoint search.
    pub fn halving(&self) -> Result<Plan> {
        let whole = self.whole();
        let paths = (whole.last > 8 * PATHS).then_some(PATHS);
        let outlook = walk(whole, paths, |stretch| {
            if stretch.first == stretch.last {
                return Ok(Step::Known(Outlook::default()));
            }
            let probe = stretch.middle();
            let Offer { cost, chance, .. } = stretch.offer(probe)?;
            Ok(Step::Probe { cost, chance, next: stretch.split(probe) })
        })?;
        Ok(Plan { offer: whole.offer(whole.middle())?, outlook })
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
