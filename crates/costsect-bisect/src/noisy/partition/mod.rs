//! The groups of candidates that no probe has told apart.
//!
//! A site is *after* a group if the answer's being in that
//! group would put the site on the bad side. The members of a group agree on that for every site,
//! so they share one likelihood, and the state grows with the sites and not with the candidates.

mod graph;
mod line;
mod prior;

use std::ops::RangeInclusive;

use self::graph::GraphPartition;
use self::line::LinePartition;
use crate::{Candidate, CandidateSet, Candidates, Result, Spec};

#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    /// The probability before any reading. It ignores the weights, so no confidence rests on them.
    pub prior: f64,
    /// The same with the weights, for choosing probes.
    pub weighted: f64,
    pub size: u64,
}

/// Sites are numbered in the order in which they are added.
pub(super) enum Partition {
    Line(LinePartition),
    Graph(GraphPartition),
}

/// Calls the method of whichever kind of partition this is.
macro_rules! either {
    ($self:ident.$($call:tt)*) => {
        match $self {
            Partition::Line(line) => line.$($call)*,
            Partition::Graph(graph) => graph.$($call)*,
        }
    };
}

impl Partition {
    pub fn new(spec: &Spec) -> Result<Partition> {
        Ok(match (&spec.candidates, spec.candidates.line()) {
            (Candidates::Graph(graph), _) => Partition::Graph(GraphPartition::new(spec, graph)?),
            (_, line) => {
                let line = line.expect("all but a graph are a line");
                Partition::Line(LinePartition::new(spec, line)?)
            }
        })
    }

    /// Forgets every site.
    pub fn clear(&mut self) {
        either!(self.clear());
    }

    /// Returns, for each group, the one that it was part of before.
    pub fn add_site(&mut self, site: Candidate) -> Vec<usize> {
        either!(self.add_site(site))
    }

    /// How many candidates may be the answer.
    pub fn size(&self) -> u64 {
        self.groups().iter().map(|group| group.size).sum()
    }

    pub fn groups(&self) -> &[Group] {
        either!(self.groups.as_slice())
    }

    pub fn is_after(&self, site: usize, group: usize) -> bool {
        either!(self.is_after(site, group))
    }

    /// How many answers would put `site` on the bad side.
    pub fn depth(&self, site: usize) -> u64 {
        either!(self.depths[site])
    }

    /// For each group, the sum of the values of the sites that are after it.
    pub fn sums_after<const N: usize>(&self, values: &[[f64; N]]) -> Vec<[f64; N]> {
        either!(self.sums_after(values))
    }

    /// For each probe, the sum over the groups of their values, each times the share of the group's
    /// probability that would put the probe on the bad side.
    pub fn sums_before<const N: usize>(
        &self,
        probes: &[Candidate],
        values: &[[f64; N]],
    ) -> Vec<[f64; N]> {
        either!(self.sums_before(probes, values))
    }

    /// The candidates at which the running total of `masses` reaches each of `levels`, which rise.
    pub fn quantiles(&self, masses: &[f64], levels: &[f64]) -> Vec<Candidate> {
        either!(self.quantiles(masses, levels))
    }

    /// What comes just before `candidate`, or the good end that stands for it.
    pub fn predecessors(&self, candidate: Candidate) -> Vec<Candidate> {
        either!(self.predecessors(candidate))
    }

    /// Whether a probe of `candidate` may be advised, unless it is skipped.
    pub fn may_probe(&self, candidate: Candidate) -> bool {
        match self {
            Partition::Line(_) => true,
            Partition::Graph(graph) => graph.may_probe(candidate),
        }
    }

    /// A candidate that is not skipped, and whose probe would split `group`.
    pub fn splitter(&self, group: usize, skips: &CandidateSet) -> Option<Candidate> {
        either!(self.splitter(group, skips))
    }

    /// Those of `probes` that would split `group`.
    pub fn splitting(&self, probes: &[Candidate], group: usize) -> Vec<Candidate> {
        either!(self.splitting(probes, group))
    }

    /// The outermost candidates that are not skipped: on the good side, and on the bad.
    pub fn extremes(&self, skips: &CandidateSet) -> Option<[Candidate; 2]> {
        either!(self.extremes(skips))
    }

    pub fn members(&self, group: usize) -> CandidateSet {
        either!(self.members(group))
    }

    /// Every candidate, in stretches of one group and one prior probability.
    pub fn stretches(&self) -> Vec<Stretch> {
        either!(self.stretches())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub lowest: u64,
    pub highest: u64,
    pub group: usize,
    /// The prior probability of each of its candidates.
    pub prior: f64,
}

impl Stretch {
    pub fn candidates(&self) -> RangeInclusive<Candidate> {
        Candidate::new(self.lowest)..=Candidate::new(self.highest)
    }
}

/// The nearest numbers below and above `number` that are not skipped, or else itself.
pub(super) fn around_skips(skips: &CandidateSet, number: u64) -> [Option<u64>; 2] {
    match skips.stretch_around(Candidate::new(number)) {
        Some((first, last)) => [first.checked_sub(1), last.checked_add(1)],
        None => [Some(number); 2],
    }
}

fn add_scaled<const N: usize>(sum: &mut [f64; N], values: &[f64; N], scale: f64) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}
