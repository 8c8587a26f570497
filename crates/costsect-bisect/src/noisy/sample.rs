//! The readings that count, arranged by site.

use std::collections::HashMap;

use super::partition::Partition;
use crate::evidence::Evidence;
use crate::{Candidate, CandidateSet, Observation, Reading, Result, Spec};

pub(super) struct Sample {
    pub partition: Partition,
    pub sites: Vec<Site>,
    /// In order. Those of a candidate that was skipped later are left out.
    pub runs: Vec<Run>,
    /// The candidates that a probe found it could not test.
    pub probed_skips: CandidateSet,
    site_numbers: HashMap<Candidate, usize>,
    /// The evidence that this reflects.
    revision: u64,
    observations: usize,
    skips: CandidateSet,
}

/// A candidate that has readings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub candidate: Candidate,
    pub runs: u32,
    pub failures: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub site: usize,
    /// A measurement, or else 1 for a failure and 0 for a pass.
    pub value: f64,
    pub host: u32,
    pub is_move: bool,
}

impl Sample {
    pub fn new(spec: &Spec) -> Result<Sample> {
        Ok(Sample {
            partition: Partition::new(spec)?,
            sites: Vec::new(),
            runs: Vec::new(),
            probed_skips: CandidateSet::default(),
            site_numbers: HashMap::new(),
            revision: 0,
            observations: 0,
            skips: CandidateSet::default(),
        })
    }

    /// Catches up with `evidence`, and says whether anything changed.
    pub fn update(&mut self, evidence: &Evidence) -> bool {
        let (observations, skips) = (evidence.observations(), evidence.skips());
        let (is_revised, has_new_skips) =
            (self.revision != evidence.revision(), self.skips != *skips);
        let has_changed = is_revised || has_new_skips || self.observations != observations.len();
        if is_revised || has_new_skips && self.sites.iter().any(|it| skips.contains(it.candidate)) {
            self.clear();
        }
        self.skips.clone_from(skips);
        observations[self.observations..].iter().for_each(|observation| self.add(observation));
        (self.revision, self.observations) = (evidence.revision(), observations.len());
        has_changed
    }

    pub fn skips(&self) -> &CandidateSet {
        &self.skips
    }

    pub fn site_number(&self, candidate: Candidate) -> Option<usize> {
        self.site_numbers.get(&candidate).copied()
    }

    pub fn site(&self, candidate: Candidate) -> Option<&Site> {
        self.site_number(candidate).map(|number| &self.sites[number])
    }

    pub fn runs_of(&self, candidate: Candidate) -> u32 {
        self.site(candidate).map_or(0, |site| site.runs)
    }

    /// The depth of the deepest site.
    pub fn reach(&self) -> u64 {
        (0..self.sites.len()).map(|site| self.partition.depth(site)).max().unwrap_or(0)
    }

    /// The deepest site that may be probed again.
    pub fn furthest(&self) -> Option<Candidate> {
        let open = (0..self.sites.len()).filter(|&site| self.is_open(self.sites[site].candidate));
        open.max_by_key(|&site| self.partition.depth(site)).map(|site| self.sites[site].candidate)
    }

    /// Whether a probe of `candidate` may be advised.
    pub fn is_open(&self, candidate: Candidate) -> bool {
        self.partition.may_probe(candidate) && !self.skips.contains(candidate)
    }

    fn add(&mut self, &Observation { candidate, reading, worker, is_move, .. }: &Observation) {
        let value = match reading {
            Reading::Skip => return self.probed_skips.insert(candidate..=candidate),
            _ if self.skips.contains(candidate) => return,
            Reading::Value(value) | Reading::AtLeast(value) => value,
            verdict => f64::from(verdict == Reading::Fail),
        };
        let site = *self.site_numbers.entry(candidate).or_insert_with(|| {
            self.partition.add_site(candidate);
            self.sites.push(Site { candidate, runs: 0, failures: 0 });
            self.sites.len() - 1
        });
        self.sites[site].runs += 1;
        self.sites[site].failures += u32::from(reading == Reading::Fail);
        self.runs.push(Run { site, value, host: worker.host(), is_move });
    }

    fn clear(&mut self) {
        self.partition.clear();
        self.sites.clear();
        self.runs.clear();
        self.site_numbers.clear();
        (self.probed_skips, self.observations) = Default::default();
    }
}
