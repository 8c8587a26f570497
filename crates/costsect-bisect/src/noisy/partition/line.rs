//! The groups on a line: the stretches from one site to the next.

use super::prior::LinePrior;
use super::{Group, Stretch, add_scaled, around_skips};
use crate::candidates::Line;
use crate::{Candidate, CandidateSet, Candidates, Result, Spec};

pub(in crate::noisy) struct LinePartition {
    line: Line,
    prior: LinePrior,
    weighted: LinePrior,
    /// The first rank that may be probed: a list has no good end.
    first_rank: u64,
    /// Group `i` holds the ranks after `edges[i]`, up to `edges[i + 1]`.
    edges: Vec<u64>,
    pub(super) groups: Vec<Group>,
    /// The rank of each site.
    pub(super) depths: Vec<u64>,
    /// The sites, from the highest rank down.
    descending: Vec<usize>,
}

impl LinePartition {
    pub(super) fn new(spec: &Spec, line: Line) -> Result<LinePartition> {
        let mut new = LinePartition {
            line,
            prior: LinePrior::new(spec, line, None)?,
            weighted: LinePrior::new(spec, line, spec.weights.as_ref())?,
            first_rank: u64::from(matches!(spec.candidates, Candidates::List { .. })),
            edges: Vec::new(),
            groups: Vec::new(),
            depths: Vec::new(),
            descending: Vec::new(),
        };
        new.clear();
        Ok(new)
    }

    pub(super) fn clear(&mut self) {
        self.edges = vec![0, self.line.len()];
        self.groups = vec![self.group(0)];
        self.depths.clear();
        self.descending.clear();
    }

    pub(super) fn add_site(&mut self, site: Candidate) -> Vec<usize> {
        let mut origins = Vec::from_iter(0..self.groups.len());
        let rank = self.line.rank(site);
        let place = self.descending.partition_point(|&other| self.depths[other] > rank);
        self.descending.insert(place, self.depths.len());
        self.depths.push(rank);
        if let Err(edge) = self.edges.binary_search(&rank) {
            self.edges.insert(edge, rank);
            self.groups[edge - 1] = self.group(edge - 1);
            self.groups.insert(edge, self.group(edge));
            origins.insert(edge, edge - 1);
        }
        origins
    }

    pub(super) fn is_after(&self, site: usize, group: usize) -> bool {
        self.depths[site] > self.edges[group]
    }

    pub(super) fn sums_after<const N: usize>(&self, values: &[[f64; N]]) -> Vec<[f64; N]> {
        let (mut sums, mut sum) = (vec![[0.0; N]; self.groups.len()], [0.0; N]);
        let mut sites = self.descending.iter().peekable();
        for group in (0..sums.len()).rev() {
            while let Some(&site) = sites.next_if(|&&site| self.is_after(site, group)) {
                add_scaled(&mut sum, &values[site], 1.0);
            }
            sums[group] = sum;
        }
        sums
    }

    pub(super) fn sums_before<const N: usize>(
        &self,
        probes: &[Candidate],
        values: &[[f64; N]],
    ) -> Vec<[f64; N]> {
        let mut totals = vec![[0.0; N]; values.len()];
        for group in 1..values.len() {
            totals[group] = totals[group - 1];
            add_scaled(&mut totals[group], &values[group - 1], 1.0);
        }
        let sum = |&probe: &Candidate| {
            let rank = self.line.rank(probe);
            let group = self.edges.partition_point(|&edge| edge < rank).max(1) - 1;
            let share = self.weighted.mass(self.edges[group], rank) / self.groups[group].weighted;
            let mut sum = totals[group];
            add_scaled(&mut sum, &values[group], share);
            sum
        };
        probes.iter().map(sum).collect()
    }

    pub(super) fn quantiles(&self, masses: &[f64], levels: &[f64]) -> Vec<Candidate> {
        let (mut group, mut total) = (0, 0.0);
        let quantile = |level: &f64| {
            while group + 1 < masses.len() && total + masses[group] < *level {
                total += masses[group];
                group += 1;
            }
            let share = (level - total) / masses[group].max(f64::MIN_POSITIVE);
            let (from, to) = (self.edges[group], self.edges[group + 1]);
            self.line.candidate(self.weighted.quantile(from, to, share.min(1.0)))
        };
        levels.iter().map(quantile).collect()
    }

    pub(super) fn predecessors(&self, candidate: Candidate) -> Vec<Candidate> {
        let rank = self.line.rank(candidate);
        Vec::from_iter((rank > self.first_rank).then(|| self.line.candidate(rank - 1)))
    }

    pub(super) fn splitter(&self, group: usize, skips: &CandidateSet) -> Option<Candidate> {
        let (first, last) = (self.edges[group] + 1, self.edges[group + 1] - 1);
        self.unskipped(first, last, skips).map(|[lowest, _]| lowest)
    }

    pub(super) fn splitting(&self, probes: &[Candidate], group: usize) -> Vec<Candidate> {
        let ranks = self.edges[group] + 1..self.edges[group + 1];
        probes.iter().copied().filter(|&probe| ranks.contains(&self.line.rank(probe))).collect()
    }

    pub(super) fn extremes(&self, skips: &CandidateSet) -> Option<[Candidate; 2]> {
        let mut extremes = self.unskipped(self.first_rank, self.line.len(), skips)?;
        extremes.sort_by_key(|&extreme| self.line.rank(extreme));
        Some(extremes)
    }

    pub(super) fn members(&self, group: usize) -> CandidateSet {
        let (lowest, highest) = self.numbers(self.edges[group] + 1, self.edges[group + 1]);
        (Candidate::new(lowest)..=Candidate::new(highest)).into()
    }

    pub(super) fn stretches(&self) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        for (group, edges) in self.edges.windows(2).enumerate() {
            for (first, last, prior) in self.prior.blocks(edges[0], edges[1]) {
                let (lowest, highest) = self.numbers(first, last);
                stretches.push(Stretch { lowest, highest, group, prior });
            }
        }
        stretches
    }

    fn group(&self, group: usize) -> Group {
        let (from, to) = (self.edges[group], self.edges[group + 1]);
        let (prior, weighted) = (self.prior.mass(from, to), self.weighted.mass(from, to));
        Group { prior, weighted, size: to - from }
    }

    /// The lowest and highest numbers that are not skipped, from rank `first` to `last`.
    fn unskipped(&self, first: u64, last: u64, skips: &CandidateSet) -> Option<[Candidate; 2]> {
        let (lowest, highest) = (first <= last).then(|| self.numbers(first, last))?;
        let (lowest, highest) = (around_skips(skips, lowest)[1]?, around_skips(skips, highest)[0]?);
        (lowest <= highest).then_some([lowest, highest].map(Candidate::new))
    }

    fn numbers(&self, first: u64, last: u64) -> (u64, u64) {
        let (first, last) = (self.line.candidate(first).get(), self.line.candidate(last).get());
        (first.min(last), first.max(last))
    }
}
